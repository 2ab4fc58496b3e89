"""Ten particles on a small hidden Markov model, with every number on show."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from urllib.parse import urlencode

import numpy as np

import sampling_core as sc
from sampling_core import resampling
from sampling_core.particles.steps import filter_steps
from sampling_core.type_aliases import Bools, Ints
from sampling_lab import kit
from sampling_lab.kit.decisions import is_clear_of_borders, landing, particle_share, rows
from sampling_lab.kit.typed_numbers import read_rows, rescaling_note, unrounded
from sampling_lab.lessons.particles import typed
from sampling_lab.lessons.particles.by_hand_panels import NamedRun, Picture
from sampling_lab.lessons.particles.loop import MOVE, RESAMPLE, SCHEMES, WEIGH, columns
from sampling_lab.scene import Coded, Phase, Readout, Scene, Spot, Timeline, Turn

PHASES = {
    "start": Phase("", "The state is hidden. Each particle will be one guess at it."),
    "first": Phase(
        MOVE,
        "Time {n}. Particle 1 was {was}, so it uses that row. Its u = {u:.3f} lands on {now}.",
        when={"is_first": "Time 1. Particle 1 draws u = {u:.3f}, which lands on {now}."},
        stop="One moves",
    ),
    "move": Phase(
        MOVE,
        "The others do the same, each with its own u. Now {count} of {size} are {state}. The exact "
        "chance, before looking, is {predicted:.3f}.",
        when={
            "is_first": "Time 1. Each particle draws a number u from 0 to 1. Below {predicted:.3g} "
            "it starts as {state}, as {count} of {size} do."
        },
        stop="All move",
    ),
    "weigh": Phase(
        WEIGH,
        "We see {seen}. A particle's weight is the chance of that in its state. Those that are "
        "{state} hold {held:.3g} of the total {total:.3g}, which is {belief:.3f}.",
        stop="Weigh",
    ),
    "resample": Phase(
        RESAMPLE,
        "The weights lie end to end on a bar. {size} arrows land on it, and each copies the "
        "particle under it. Of the copies, {copied} are {state}. "
        "All count the same again.",
        stop="Resample",
    ),
}
ROWS = "A row for each state (rain, then dry, unless you rename them), with semicolons between."


@dataclass(frozen=True)
class Settings:
    """Each box is checked alone, since a new state takes a change to several of them."""

    observations: str = kit.typed(
        "Observations",
        "umbrella, umbrella, none, umbrella, umbrella",
        kit.checked_by(typed.read_words),
        help="You can also click one in the picture, to change it.",
    )
    transition: str = kit.typed(
        "Transition table", "0.7 0.3; 0.3 0.7", kit.checked_by(read_rows),
        help=f"{ROWS} It holds the chances of the next state.",
    )  # fmt: skip
    emission: str = kit.typed(
        "Emission table", "0.9 0.1; 0.2 0.8", kit.checked_by(read_rows),
        help=f"{ROWS} It holds the chances of each observation.",
    )  # fmt: skip
    prior: str = kit.typed("Chances at time 1", "0.5 0.5", kit.checked_by(read_rows), tucked=True)
    states: str = kit.typed(
        "Names of the states", "rain, dry", kit.checked_by(typed.read_names), tucked=True
    )
    signs: str = kit.typed(
        "Names of the observations", "umbrella, none", kit.checked_by(typed.read_names), tucked=True
    )
    particles: int = kit.slider("Particles N", 10, 2, 20, tucked=True)
    scheme: str = kit.choice(
        "Pointers",
        SCHEMES,
        tucked=True,
    )
    seed: int = kit.random_seed()


def _tables(settings: Settings) -> dict[str, typed.Rows]:
    shape = len(typed.read_names(settings.states)), len(typed.read_names(settings.signs))
    return typed.read_tables(settings.prior, settings.transition, settings.emission, shape)


def rescaling(settings: Settings) -> str:
    rows = ((name, *row) for name, rows in _tables(settings).items() for row in enumerate(rows, 1))
    return rescaling_note({f"Row {number} of the {name}": row for name, number, row in rows})


def run(settings: Settings) -> NamedRun:
    states, signs = typed.read_names(settings.states), typed.read_names(settings.signs)
    (prior,), transition, emission = map(unrounded, _tables(settings).values())
    model = sc.HiddenMarkovModel(prior, transition, emission)
    seen = typed.read_observations(settings.observations, signs)
    n, scheme = settings.particles, settings.scheme
    trace = sc.particle_filter(model, seen, n=n, scheme=scheme, rng=settings.seed)
    return NamedRun(trace, states, signs)


def draw(named: NamedRun) -> Scene:
    trace, states = named.trace, named.states
    timeline = Timeline.repeating(PHASES, len(trace.steps))
    picture = Picture(named, timeline)
    cloud, exact, weighed = picture.cloud, picture.exact, timeline.at("weigh")
    is_it = cloud.moved == 0
    gaps = abs(trace.filtered - exact.filtered)[:, 0]
    chance = trace.running(_is_first_state)
    return Scene(
        timeline,
        {
            "particles": picture.particles(),
            "model": picture.model(),
            "forward": picture.forward(),
            "bar": picture.bar(),
            "times": picture.times(),
        },
        grid=["particles model"] * 4
        + ["particles forward"] * 4
        + ["particles bar"] * 2
        + ["times times"] * 4,
        phone_grid=["particles"] * 10 + ["model"] * 4 + ["bar"] * 2 + ["times"] * 4,
        opening=2,
        entrances={"forward": 2, "bar": int(weighed[0]) + 1},
        readouts=[
            kit.estimate_readout(
                "chance of {state}", "chance", chance, weighed, exact.filtered[:, 0]
            ),
            Readout("largest gap so far", "{gap:.3f}").since(int(weighed[0])),
        ],
        fields={
            "state": states[0],
            "size": trace.n,
            "is_first": timeline.track(timeline.shown == 1),
            "u": timeline.track(picture.u[:, 0]),
            "was": timeline.track(Coded(states, picture.was[:, 0])),
            "now": timeline.track(Coded(states, cloud.moved[:, 0])),
            "seen": timeline.track(Coded(named.signs, trace.observations)),
            "count": timeline.track(is_it.sum(axis=1)),
            "predicted": timeline.track(exact.predicted[:, 0]),
            "held": timeline.track((picture.weights * is_it).sum(axis=1)),
            "total": timeline.track(picture.weights.sum(axis=1)),
            "belief": timeline.track(trace.filtered[:, 0]),
            "copied": timeline.track((cloud.copied == 0).sum(axis=1)),
            "gap": timeline.track(np.maximum.accumulate(gaps), "weigh"),
        },
        turns=lambda: _turns(picture),
        samples=columns(trace, state=np.take(states, cloud.moved), u=trace.uniforms),
        code=[
            filter_steps,
            resampling.multinomial,
            sc.HiddenMarkovModel.move,
            sc.HiddenMarkovModel._forward,
        ],
    )


def _turns(picture: Picture) -> Iterator[Turn]:
    hmm, moved, states = picture.hmm, picture.cloud.moved, picture.states
    for time, step in enumerate(picture.timeline.starts.tolist()):
        was, u, sign = picture.was[time, 0], picture.u[time, 0], picture.seen[time]
        if time and is_clear_of_borders(u, hmm.transition[was]):
            task = landing("its next state", states, hmm.transition[was], u, moved[time, 0])
            yield Turn(step - 1, step, replace(task, setting=f"Particle 1 is now {states[was]}."))
        share = picture.trace.filtered[time, 0]
        task = particle_share(states[0], moved[time] == 0, picture.weights[time], share)
        table = rows(
            ["state", *states], **{f"chance of {picture.signs[sign]}": hmm.emission[:, sign]}
        )
        setting = f"The observation is: {picture.signs[sign]}."
        yield Turn(step + 1, step + 2, replace(task, setting=setting, tables=[table]))


def _is_first_state(states: Ints) -> Bools:
    return np.asarray(states == 0)


def handles(settings: Settings, scene: Scene) -> kit.Handles:
    """A click changes an observation to the next kind."""
    signs, spots = typed.read_names(settings.signs), []
    seen = typed.read_observations(settings.observations, signs)
    for time in range(len(seen)):
        changed = [signs[(kind + (i == time)) % len(signs)] for i, kind in enumerate(seen)]
        link = urlencode({"observations": ", ".join(changed)})
        side = 0.055 * len(seen)
        spots.append(
            Spot(
                "observations",
                f"time {time + 1}",
                time + 1,
                1.25,
                ["Change"],
                [link],
                side=side,
            )
        )
    return {"times": spots}


VIEW = kit.View(
    id="by-hand",
    tagline="A hidden **state**, such as the weather, changes with time, and we get only clues: "
    "**observations**, such as an umbrella, which is likelier in rain. A **particle filter** "
    "follows it with a crowd of "
    "guesses, the **particles**.",
    settings=Settings,
    caveat=rescaling,
    run=run,
    draw=draw,
    handles=handles,
    why=r"""
        We want the chance of each state $x_t$, given the observations $y_1, \dots, y_t$ so far. The
        exact **forward algorithm** gets it from the last such chances, $b(x_{t-1})$, in two steps.
        **Move** them one step on:

        $$
        m(x_t) = \sum_{x_{t-1}} P(x_t \mid x_{t-1})\, b(x_{t-1}).
        $$

        Then **weigh** them by the new observation, and normalise:

        $$
        b(x_t) \;\propto\; P(y_t \mid x_t)\, m(x_t).
        $$

        The **transition table** holds $P(x_t \mid x_{t-1})$, and the **emission table**
        $P(y_t \mid x_t)$. A particle filter does the same two steps on samples. Moving is
        [a draw from a table](monte-carlo?experiment=table), and weighing is
        [likelihood weighting](ancestral?experiment=weighting). Then it
        [resamples](importance?experiment=resampling), so that the next step spends its particles
        where the state is likely to be.

        The forward algorithm needs a sum over every state. The filter never lists them, so it works
        as well for a position, which has infinitely many.
    """,
    fails=r"""
        - **{size} particles are rough.** The error falls as $1/\sqrt{N}$. With so few, the
          estimate is also biased, since it is a ratio.
        - **All may die.** If no particle's state can cause an observation, every weight is 0. Put
          a 0 in the emission table, use 2 particles, and try some seeds.
        - With a few states, as here, the forward algorithm is both exact and cheaper.
    """,
)
