"""From a target to a chain: thin the larger flow on each edge, by refusing some of it."""

from dataclasses import dataclass
from urllib.parse import urlencode

import numpy as np

import sampling_core as sc
from sampling_core.type_aliases import Floats
from sampling_lab import kit
from sampling_lab.kit.typed_numbers import written
from sampling_lab.lessons.markov.picture import FEW, Circle
from sampling_lab.lessons.markov.typed import NAMES, read_weights
from sampling_lab.scene import (
    Axis,
    Bars,
    Knob,
    Mark,
    Notches,
    Panel,
    Phase,
    Readout,
    Scene,
    Segments,
    Timeline,
    Track,
    label,
)

STEPS = 30
ARROWS = ["Arrows: flows if the state follows the target", "Arrows: flows in this iteration"]
PHASES = {
    "start": Phase(
        "",
        "Suppose that each state has its target probability, and that we accept every proposed "
        "move. A number on an arrow is the flow along that arrow.",
    ),
    "compare": Phase(
        "compare the flows between two states",
        "The flow from {tail} to {head} is {more:.3g}, but the flow from {head} to {tail} is only "
        "{less:.3g}.",
        when={"is_even": "The flow between {tail} and {head} is {more:.3g} in each direction."},
        stop="Compare",
    ),
    "thin": Phase(
        "reject part of the larger flow",
        "To make the flows equal, we accept a move from {tail} to {head} with probability "
        "{less:.3g} / {more:.3g} = {chance:.3g}. If the move is rejected, the chain stays in "
        "{tail}.",
        when={
            "is_even": "The two flows are already equal, so we always accept moves between {tail} "
            "and {head}."
        },
        stop="Reject some",
    ),
    "run": Phase(
        "run the new chain, starting in A",
        "We start the new chain in A. At iteration {step}, the distance between the chain's "
        "distribution and the target is {distance:.3f}. A distance of 0 means that the two "
        "distributions are equal.",
        when={
            "is_periodic": "At iteration {step}, the distance from the target is {distance:.3f}. "
            "It will never reach 0, because this chain is periodic: it can return to A only after "
            "an even number of iterations. The target is still invariant."
        },
        stop="Run the chain",
    ),
}


@dataclass(frozen=True)
class Settings:
    weights: str = kit.typed(
        "Target weights",
        "2 3 5",
        kit.checked_by(read_weights),
        help="Type one positive number for each state. You can have 2 to 20 states. The weights "
        "do not need to add up to 1. For King Markov's ten islands, type `1 2 3 4 5 6 7 8 9 10`, "
        "and propose a neighbouring state.",
    )
    proposal: str = kit.choice(
        "Proposal distribution",
        {"any": "Any other state", "next": "A neighbouring state", "lopsided": "Mostly clockwise"},
    )
    seed: int = kit.random_seed(
        tucked=True, help="This view uses no random numbers, so the seed has no effect."
    )


@dataclass(frozen=True)
class Built:
    weights: Floats
    proposal: sc.MarkovChain


def run(settings: Settings) -> Built:
    weights = read_weights(settings.weights)
    stay = np.eye(len(weights))
    clockwise = 0.8 if settings.proposal == "lopsided" else 0.5
    around = clockwise * np.roll(stay, 1, axis=1) + (1 - clockwise) * np.roll(stay, -1, axis=1)
    return Built(
        weights,
        sc.MarkovChain((1 - stay) / (len(stay) - 1) if settings.proposal == "any" else around),
    )


def draw(built: Built) -> Scene:
    target, proposal = built.weights / built.weights.sum(), built.proposal
    accepting, proposed = proposal.accepting(target), proposal.flows(target)
    pairs = [
        (i, j) if proposed[i, j] >= proposed[j, i] else (j, i)
        for i, j in np.argwhere(np.triu(proposed, 1))
    ]
    steps = STEPS if len(target) <= FEW else 10 * len(target)
    events = [(n, phase, 0) for n in range(1, len(pairs) + 1) for phase in ("compare", "thin")]
    timeline = Timeline.of(
        PHASES, [*events, *((len(pairs) + 1 + n, "run", 0) for n in range(steps + 1))]
    )
    so_far, flows, lit = np.ones_like(accepting), [proposed], [np.zeros(proposed.shape, dtype=int)]
    for pair in pairs:
        marked = lit[0].copy()
        marked[pair[::-1]] = marked[pair] = 1
        so_far[pair] = accepting[pair]
        flows += [flows[-1], proposal.thinned(so_far).flows(target)]
        lit += [marked, marked]
    chain, running, at = proposal.thinned(accepting), timeline.at("run"), timeline.at("compare")
    shares = chain.distributions(0, steps)
    now = Track(np.vstack([target, shares]), np.r_[0, running])
    graph = Circle(np.maximum(proposal.matrix, chain.matrix.round(12))).panel(
        now,
        Track(np.array([*flows, *map(chain.flows, shares)])),
        Track(np.array([*lit, lit[0]])),
        Track(ARROWS, [0, running[0]]),
    )
    tails, heads = np.transpose(pairs)
    more, less = proposed[tails, heads], proposed[heads, tails]
    return Scene(
        timeline,
        {
            "graph": graph,
            "target": _target_panel(built.weights, Track(shares * built.weights.sum(), running)),
        },
        grid=["graph " * 5 + "target " * 3],
        phone_grid=["graph"] * 5 + ["target"] * 3,
        setup=["graph", "target"],
        readouts=[Readout("distance from the target", "{distance:.3f}").since(int(running[0]))],
        fields={
            "tail": Track([NAMES[i] for i in tails], at),
            "head": Track([NAMES[j] for j in heads], at),
            "more": Track(more, at),
            "less": Track(less, at),
            "chance": Track(less / more, at),
            "is_even": Track(np.isclose(more, less), at),
            "is_periodic": chain.period > 1,
            "step": Track(np.arange(steps + 1), running),
            "distance": Track(abs(shares - target).sum(axis=1) / 2, running),
            "downhill": np.count_nonzero((target[heads] < target[tails]) & (less < more)),
            "uphill": np.count_nonzero((target[heads] > target[tails]) & (less < more)),
        },
        samples={"from": list(NAMES[: len(target)])}
        | {f"to {NAMES[j]}": column for j, column in enumerate(chain.matrix.T)},
        samples_note="The file contains the transition matrix of the new chain.",
        code=[sc.MarkovChain.accepting, sc.MarkovChain.thinned],
    )


def simulation(settings: Settings) -> dict[str, str]:
    built = run(settings)
    chain = built.proposal.thinned(built.proposal.accepting(built.weights))
    return {"view": "chain", "matrix": written(chain.matrix)}


def _target_panel(weights: Floats, now: Track) -> Panel:
    x = np.arange(len(weights))
    # With many states, the first bars are so tall that room for them would flatten the target.
    # Such a bar says its height.
    heights = np.asarray(now.values)
    top = max(1.5 * weights.max(), 1.15 * heights[0 if len(x) <= FEW else -2 :].max())
    too_tall = Track(np.where(heights > top, 0.8 * top, np.nan), now.at)
    marks: list[Mark] = [
        Bars(x - 0.3, 0, x + 0.3, now, color="estimate", opacity=0.6),
        Bars(x - 0.4, 0, x + 0.4, weights, color="target", outline=True),
        Segments(x - 0.4, weights, x + 0.4, weights, color="target", width=4),
        label(
            -0.5,
            0.97 * top,
            "filled bars: the chain",
            "estimate",
            align="left",
            side="below",
        ),
        label(
            x,
            too_tall,
            Track(np.where(heights > top, np.strings.mod("↑%.3g", heights), ""), now.at),
        ),
    ]
    states = Axis(-0.6, len(x) - 0.4, ticks=dict(enumerate(NAMES[: len(x)])))
    return Panel(marks, states, Axis(0, top), "Target weights")


def handles(settings: Settings, scene: Scene) -> kit.Handles:
    weights, knobs = read_weights(settings.weights), []
    unit = 10 ** np.floor(np.log10(weights.max() / 2))
    for state, weight in enumerate(weights):
        places = np.unique(np.r_[unit * np.arange(0.25, 1.5 * weights.max() / unit, 0.25), weight])
        links = [
            urlencode({"weights": written(np.r_[weights[:state], x, weights[state + 1 :]])})
            for x in places
        ]
        knobs.append(
            Knob(
                "weights",
                f"weight of {NAMES[state]}",
                state,
                weight,
                up=Notches(places, links),
                color="target",
                label="",
            )
        )
    return {"target": knobs}


VIEW = kit.View(
    id="build",
    tagline="We want a Markov chain that converges to a given **target** distribution. The "
    "**flow** from A to B is the probability of being in A and then moving to B. We propose "
    "random moves, and reject some of them, to make each flow equal to the opposite flow. This "
    "equality is called **detailed balance**.",
    settings=Settings,
    run=run,
    draw=draw,
    handles=handles,
    leads_to=("Simulate this chain", simulation),
    why=r"""
        Suppose that the chain is in each state $i$ with its target probability $p_i$. When the
        chain is in state $i$, we propose state $j$ with probability $q_{ij}$. If we accepted every
        proposal, the **flow** of probability from $i$ to $j$ would be $p_i\,q_{ij}$. Instead, we
        accept the proposal with probability

        $$
        \min\Big(1,\ \frac{p_j\,q_{ji}}{p_i\,q_{ij}}\Big).
        $$

        If the proposal is rejected, the chain stays in state $i$. There are two flows between $i$
        and $j$, one in each direction. The acceptance rule reduces the larger flow until it equals
        the smaller flow. When this equality is true for every pair of states, we have **detailed
        balance**. Each state then gains as much probability as it loses, so the target $p$ is
        invariant.

        The target appears in the rule only as the ratio $p_j / p_i$. Multiplying every $p_i$ by the
        same number does not change this ratio. So we can give the target as weights that do not add
        up to 1.

        The formula above is the acceptance rule of
        [Metropolis–Hastings](metropolis?experiment=walk).

        The “distance from the target” on this page is the total variation distance. For each state,
        take the absolute difference between its current probability and its target probability.
        Then add up these differences, and divide by 2.
    """,
    fails="""
        Detailed balance makes the target invariant. But the probabilities of the states may still
        fail to converge to the target. The probabilities are sure to converge if the chain is also
        irreducible and aperiodic. Irreducible means that the chain can reach every state from every
        other state. Aperiodic means not periodic.

        A periodic chain can return to a state only after a multiple of $d$ iterations, where $d$ is
        2 or more. To see a chain with $d = 2$, type “1 1” as the target weights. Every move is then
        accepted, so the chain alternates between the two states for ever.

        Even an irreducible, aperiodic chain can converge slowly. Suppose that the only route
        between two probable states goes through an improbable state. Most moves into the improbable
        state are rejected, so the chain rarely completes this route.
    """,
)
