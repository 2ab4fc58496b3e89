"""Any chain: one walker, and the whole distribution flowing to its limit."""

from dataclasses import dataclass
from urllib.parse import urlencode

import numpy as np

import sampling_core as sc
from sampling_core.chains.finite import Walk
from sampling_lab import kit
from sampling_lab.kit.settings import Choice, Earlier, setting
from sampling_lab.kit.typed_numbers import written
from sampling_lab.lessons.markov.picture import FEW, Circle
from sampling_lab.lessons.markov.settling_panels import (
    WATCHED,
    bars_panel,
    distance_panel,
    matrix_panel,
    visits_panel,
    written_factor,
)
from sampling_lab.lessons.markov.typed import NAMES, matrix_note, read_matrix
from sampling_lab.scene import (
    Knob,
    Notches,
    Phase,
    Points,
    Readout,
    Scene,
    Spot,
    Timeline,
    Track,
)

DETAILED, STEPS = 8, 2000
ARROWS = ["Arrows: transition probabilities", "Arrows: flows in this iteration"]
PHASES = {
    "start": Phase(
        "",
        "We simulate one run of the chain, starting in {state}. The diamond ◆ marks where this "
        "run is now. Each circle is a state, and shows the probability of being in that state.",
    ),
    "walk": Phase(
        "sample the next state from the current row",
        "Iteration {n}: the chain is in {before}, so we use the bar “from {before}” of the "
        "transition matrix. The uniform random number u = {u:.2f} falls in the bar's part for "
        "{state}. So the next state is {state}.",
        stop="Next state",
    ),
    "flow": Phase(
        "update the probabilities of all the states",
        "For each state, multiply the probability of being there by the probability of moving "
        "from there to A. These products add up to {chance:.3f}, the probability of being in A "
        "after iteration {n}.",
        when={
            "late": "After iteration {n:,}, this run is in state {state}. The probability that a "
            "new run is in A after iteration {n:,} is {chance:.3f}. {no_limit}"
        },
        stop="Probabilities",
    ),
}


class Start(Choice):
    """One of the typed chain's states."""

    def offered(self, earlier: Earlier) -> list[str]:
        return list(NAMES[: len(read_matrix(earlier.matrix))])

    def read(self, text: str, earlier: Earlier) -> str:
        if text not in (states := self.offered(earlier)):
            raise sc.InputError(f"This chain has only the states A to {states[-1]}.")
        return text


@dataclass(frozen=True)
class Settings:
    matrix: str = kit.matrix(
        "Transition matrix",
        "0.6 0.3 0.1; 0.2 0.5 0.3; 0.4 0.1 0.5",
        read_matrix,
        help="Type one row for each of 2 to 20 states, each on its own line. A row "
        "lists the probabilities of moving to A, B, C and so on, and must add up to 1. You can "
        "type fractions such as 1/3, or paste the numbers from a spreadsheet, Python or LaTeX.",
    )
    start: str = setting(Start(label="Start in", options={n: n for n in NAMES}, default="A"))
    steps: int = kit.ladder("Iterations", STEPS, [100, 500, STEPS, 10_000])
    seed: int = kit.random_seed()


def run(settings: Settings) -> Walk:
    chain, start = read_matrix(settings.matrix), NAMES.index(settings.start)
    return chain.walk(settings.steps, start=start, rng=settings.seed)


def caveat(settings: Settings) -> str:
    return matrix_note(settings.matrix)


def draw(walk: Walk) -> Scene:
    chain, states, count = walk.chain, walk.states, len(walk.uniforms)
    if not 2 <= len(chain) <= len(NAMES):
        raise sc.InputError(f"To be plotted, a chain must have 2 to {len(NAMES)} states.")
    timeline = Timeline.thinned(
        PHASES, count, detailed=min(DETAILED, count), unbroken=WATCHED, most=60
    )
    shown, walked, flowed = timeline.shown, timeline.starts, np.r_[0, timeline.ends]
    every, limit = chain.distributions(states[0], count), chain.long_run(states[0])
    shares, names = every[np.r_[0, shown]], np.array(list(NAMES))
    flows = every[timeline.iteration - 1, :, None] * chain.matrix
    is_flowing = timeline.is_in("flow")
    taken = np.zeros(flows.shape, dtype=int)
    taken[range(len(taken)), states[timeline.iteration - 1], states[timeline.iteration]] = (
        timeline.is_in("walk")
    )
    circle = Circle(chain.matrix)
    graph = circle.panel(
        Track(shares, flowed),
        Track(np.where(is_flowing[:, None, None], flows, chain.matrix)),
        Track(taken),
        Track(ARROWS, pick=is_flowing.astype(int)),
        Points(
            *circle.at(states[np.r_[0, shown]], np.r_[0, walked]),
            symbol="diamond",
            size=14 if circle.is_crowded else 20,
            color="active",
        ),
    )
    visits = np.cumsum(np.eye(len(chain))[states[1:]], axis=0)[shown - 1] / shown[:, None]
    distance = abs(every - limit).sum(axis=1) / 2
    balance, rate = chain.flows(limit), chain.rate_from(states[0])
    cycles = chain.period > 1 and rate > 1 - 1e-9
    exact_label = "time average:" if cycles else "limit:"
    no_limit = "The distribution does not converge, because the chain is periodic." * cycles
    sides, phone = (
        ["matrix", "distance", "visits"],
        ["graph"] * 5 + ["matrix"] * 3 + ["distance"] * 3,
    )
    entrances = {"distance": timeline.after(3), "visits": timeline.after(WATCHED // 2)}
    visited = Track(visits, timeline.ends)
    if circle.is_crowded:  # The circles have no numbers, so the bars come at once.
        sides = ["matrix"] * 2 + ["visits"] * 5 + ["distance"] * 4
        phone = ["graph"] * 7 + ["matrix"] * 2 + ["visits"] * 4
        del entrances["visits"]
    watched = WATCHED if not circle.is_crowded else min(count, 10 * len(chain))
    return Scene(
        timeline,
        {
            "graph": graph,
            "matrix": matrix_panel(walk, timeline),
            "distance": distance_panel(distance[: watched + 1], rate, cycles, timeline),
            "visits": bars_panel(Track(shares, flowed), visited, limit)
            if circle.is_crowded
            else visits_panel(visited, limit),
        },
        grid=[f"{'graph ' * 4}{f'{side} ' * 3}" for side in sides],
        phone_grid=phone,
        entrances=entrances,
        stops=timeline.milestones("iterations", DETAILED, WATCHED),
        readouts=[
            Readout(
                "probability of being in A", "{chance:.3f}", "{limit:.3f}", exact_label, no_limit
            ),
            _rate_readout(chain, rate).since(timeline.after(3)),
            kit.estimate_readout(
                "fraction of this run spent in A",
                "share",
                walk.running(0)[shown - 1],
                timeline.ends,
                limit[0],
                # With several closed classes, a run's fraction depends on the one that it enters.
                exact_label="average over runs:" * (len(chain.closed_classes) > 1),
            ).since(timeline.after(WATCHED // 2)),
        ],
        fields={
            "state": Track(names[states[np.r_[0, shown]]], np.r_[0, walked]),
            "before": timeline.track(names[states[:-1]]),
            "u": timeline.track(walk.uniforms),
            "chance": Track(shares[:, 0], flowed),
            "limit": limit[0],
            "limits": ", ".join(f"{n} {p:.3g}" for n, p in zip(NAMES, limit, strict=False)),
            "eigenvalue": chain.second_eigenvalue,
            "size": written_factor(chain.second_eigenvalue),
            "factor": written_factor(rate),
            "no_limit": no_limit,
            "distance": distance[-1],
            "steps_to_settle": np.argmax(np.append(distance, 0) < 0.01),
            "spread": max(abs(chain.long_run(s)[0] - limit[0]) for s in range(len(chain))),
            "classes": len(chain.closed_classes),
            "period": chain.period,
            "there": balance[0, 1],
            "back": balance[1, 0],
        },
        samples={"u": walk.uniforms, "state": names[states[1:]]},
        code=[sc.MarkovChain.walk, sc.MarkovChain.distributions],
    )


def _rate_readout(chain: sc.MarkovChain, rate: float) -> Readout:
    """It has the number that the plot of the distance has."""
    if written_factor(rate) == written_factor(chain.second_eigenvalue):
        return Readout("absolute value of 2nd eigenvalue", "{size}")
    return Readout("rate of convergence", "× {factor} per iteration")


def handles(settings: Settings, scene: Scene) -> kit.Handles:
    """A knob is the border between two pieces of a row. Of 4 to 6 rows, the start's has them."""
    matrix, knobs = read_matrix(settings.matrix).matrix, []
    starting = [NAMES.index(settings.start)] * (len(matrix) <= FEW)
    for row in range(len(matrix)) if len(matrix) <= 3 else starting:
        ends = np.r_[0, matrix[row].cumsum()]
        for piece in range(len(matrix) - 1):
            low, now, high = ends[piece : piece + 3]
            places = np.unique(np.r_[np.linspace(0, 1, 21), now].clip(low, high).round(9))
            links, changed = [], matrix.copy()
            for place in places:
                changed[row, piece : piece + 2] = place - low, high - place
                links.append(urlencode({"matrix": written(changed)}))
            name = f"from {NAMES[row]}, between {NAMES[piece]} and {NAMES[piece + 1]}"
            knobs += [
                Knob("matrix", name, now, row + 0.36, across=Notches(places, links), label="")
            ] * (len(places) > 1)
    centres = zip(NAMES, Circle(matrix).centres, strict=False)
    spots = [
        Spot(
            "start",
            name,
            at.real,
            at.imag,
            ["Start in"],
            [f"start={name}"],
            side=0.5,
            hint="Click a state to start there",
        )
        for name, at in centres
        if name != settings.start
    ]
    return {"matrix": knobs, "graph": spots}


VIEW = kit.View(
    id="chain",
    tagline="A **Markov chain** moves at random between **states**, such as A and B. Its next "
    "move depends only on its current state. Each row of the **transition matrix** gives the "
    "probabilities of the moves from one state. We ask whether the probability of being in each "
    "state converges, and how quickly.",
    settings=Settings,
    run=run,
    draw=draw,
    handles=handles,
    caveat=caveat,
    why=r"""
        Given the current state, the next state does not depend on any earlier state. This rule is
        called the **Markov property**.

        Row $i$ of the **transition matrix** $T$ lists the probabilities of moving from state $i$ to
        each state. Let $\pi_i$ be the probability that the chain is now in state $i$. Together,
        these probabilities form a row vector $\pi$ (here $\pi$ is not the number 3.14). After one
        more iteration, the probabilities are given by the product $\pi T$. The **flow** from state
        $i$ to state $j$ is $\pi_i T_{ij}$, the probability of being in $i$ and then moving to $j$.

        If $\pi T = \pi$, an iteration does not change the probabilities. The distribution $\pi$ is
        then called **invariant**, or **stationary**. Not every Markov chain converges to an
        invariant distribution. If there are finitely many states, the probabilities are sure to
        converge when two conditions are true:

        - The chain is **irreducible**: it can reach every state from every other state.
        - The chain is **aperiodic**: it is not periodic. A chain is **periodic** if it can return
          to a state only after a multiple of $d$ iterations, where $d$ is 2 or more. For example,
          with $d = 2$, it can return only after an even number of iterations.

        Under these two conditions, the chain has exactly one invariant distribution. The
        probabilities converge to this distribution from any starting state.

        Now take any irreducible chain with finitely many states, even a periodic one. The fraction
        of time that a single run spends in state $i$ converges to the invariant probability
        $\pi_i$. So we can estimate $\pi_i$ from one long run, without independent samples. Methods
        that make estimates in this way are called **Markov chain Monte Carlo** (MCMC). Gibbs
        sampling and Metropolis–Hastings are two examples.

        For the chain and starting state on this page, the expected fractions of time in the long
        run are: {limits}.

        The eigenvalues of $T$ tell us how quickly a chain converges. The largest eigenvalue is
        always 1. The eigenvalue with the next largest absolute value is called the **second
        eigenvalue**. It can be negative or complex. For this chain, its absolute value is {size}.

        The **total variation distance** measures how far the current distribution is from the
        invariant distribution. For each state, take the absolute difference between its current
        probability and its invariant probability. Then add up these differences, and divide by 2.

        If the chain is irreducible and aperiodic, the total variation distance shrinks towards 0.
        Each iteration multiplies the distance by some number, which can vary between iterations.
        The long-run average (geometric mean) of these multipliers is never larger than the absolute
        value of the second eigenvalue. For this chain and starting state, the long-run average is
        {factor}.

        This average is smaller than the absolute value of the second eigenvalue if that eigenvalue
        plays no part from this starting state. For example, in gambler's ruin there are two states
        that the chain never leaves, so the eigenvalue 1 occurs twice. The distance from the limit
        still shrinks, at a rate set by the largest absolute value among the other eigenvalues.

        A chain satisfies **detailed balance** if, for all states $i$ and $j$, the flow from $i$ to
        $j$ equals the flow from $j$ to $i$. Each state then gains as much probability as it loses,
        so the distribution is invariant. But a distribution can also be invariant without detailed
        balance.
    """,
    fails="""
        - **In a periodic chain, the probabilities may never converge.** But one long run can still
          estimate the invariant distribution, if the chain is irreducible and has finitely many
          states. The fraction of time that the run spends in a state converges to that state's
          invariant probability.
        - **A reducible chain can have several invariant distributions.** “Reducible” means that
          some state cannot be reached from another state. The limit of the probabilities can then
          depend on the starting state.
        - **A slowly mixing chain needs many iterations to converge.** A chain mixes slowly when the
          second largest eigenvalue of its transition matrix is close to 1. Consecutive states of a
          run are then strongly correlated. So even a long run may give no more information than a
          few independent samples.
    """,
)
