"""Metropolis–Hastings, one decision at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

import sampling_core as sc
from sampling_core.chains import wrong_limits
from sampling_core.chains.kernels.hastings import PROPOSALS, SYMMETRIC, independent, metropolis_step
from sampling_core.chains.target import Line
from sampling_core.chains.targets import JointTarget
from sampling_core.chains.trace import ChainTrace
from sampling_core.randomness import Listed
from sampling_core.type_aliases import Floats
from sampling_lab import kit
from sampling_lab.kit.chains.choices import (
    DENSITIES,
    LINES,
    Chosen,
    ChosenShape,
    has_usual_size,
    own_size,
    suiting_target,
    usual_step,
)
from sampling_lab.kit.chains.deciding import CORRECTED, DECIDE, DETAILED, Proposals
from sampling_lab.kit.chains.shapes import outline
from sampling_lab.kit.chains.stage import (
    ACCEPTED,
    RECORD,
    START,
    Stage,
    first_chain,
    with_late_draws,
    worded,
)
from sampling_lab.kit.decisions import acceptance, under_the_bar
from sampling_lab.kit.replay import (
    is_seeded,
    numbers_setting,
    replayed,
    used_by,
)
from sampling_lab.kit.settings import Earlier, Extra, setting
from sampling_lab.kit.typed_numbers import read_point, read_uniforms
from sampling_lab.lessons.metropolis import replay
from sampling_lab.lessons.metropolis.fixed_q import FORMS, read_q, suited_q
from sampling_lab.scene import (
    Curve,
    Mark,
    Phase,
    Phases,
    Scene,
    Timeline,
    Track,
    Turn,
    label,
    value_at,
)

WAYS = {
    "walk": "Add Gaussian noise",
    "uniform": "Add uniform noise",
    "independent": "Independent of z",
    "scale": "Multiply by a random factor",
    "conditional": "Conditional, as in Gibbs",
}
PROPOSING = {
    "walk": "we add Gaussian noise to the current state z = {here}. This gives the proposal z′ = "
    "{there}.",
    "uniform": "we add uniform noise to the current state z = {here}. This gives the proposal z′ = "
    "{there}.",
    "independent": "the current state is z = {here}. We sample the proposal z′ = {there} from the "
    "distribution q, which does not depend on the current state.",
    "scale": "we multiply the current state z = {here} by a random factor. This gives the "
    "proposal z′ = {there}.",
    "conditional": "the current state is z = {here}. We resample one of its two variables, given "
    "the other. This gives the proposal z′ = {there}.",
}
STEP_HELP = (
    "This is the standard deviation of Gaussian noise. Uniform noise is between minus the step "
    "size and plus the step size. You can choose the kind of proposal under More settings."
)
FAULTS = {
    "none": "Nothing",
    "repeats": "Repeated samples (broken)",
    "hastings": "Hastings correction (broken)",
}
WARNINGS = {
    "repeats": "Broken on purpose: no sample is recorded when a proposal is rejected.",
    "hastings": "Broken on purpose: the Hastings correction is left out. This factor is needed if "
    "proposing z′ from z is more or less likely than proposing z from z′.",
}
OF_HEIGHTS = (
    "The ratio of the densities is p̃(z′) / p̃(z) = {p_there:.3g} / {p_here:.3g} = {ratio:.3g}."
)
OF_UNIFORM = "Uniform noise is symmetric, so the Hastings correction is 1. "
INDEPENDENT = replace(
    CORRECTED,
    caption="For an independence proposal, the Hastings correction is q(z) / q(z′) = {q_here:.3g} "
    "/ {q_there:.3g} = {hastings:.3g}. We multiply it by p̃(z′) / p̃(z) = {p_there:.3g} / "
    "{p_here:.3g}. The acceptance ratio is {ratio:.3g}.",
)


def _phases(proposal: str, fault: str) -> Phases:
    ratio = Phase(
        "ratio = p̃(z′) / p̃(z)",
        f"{OF_HEIGHTS} When this ratio is below 1, we use it as the probability of accepting z′.",
        when={"is_uphill": f"{OF_HEIGHTS} When this ratio is at least 1, we always accept z′."},
        stop="Ratio",
    )
    if proposal == "uniform":
        ratio = replace(ratio, caption=OF_UNIFORM + OF_HEIGHTS, when={})
    elif proposal != "walk" and fault != "hastings":
        ratio = INDEPENDENT if proposal == "independent" else CORRECTED
    refused = (
        "The proposal was rejected, and this chain records nothing. A correct chain would record "
        "its current state again."
    )
    repeated = (
        "The proposal was rejected, so the old state {now} is recorded again, as sample {n:,}."
    )
    if fault == "repeats":
        counted = (
            "The proposal in iteration {n:,} was accepted, so {now} is recorded as sample "
            "{recorded:,}."
        )
        record = replace(RECORD, caption=counted, when={"stayed": refused})
    else:
        record = replace(RECORD, when={"stayed": repeated, **RECORD.when})
    return {
        "start": START,
        "propose": Phase(
            "propose a new state z′", "Iteration {n}: " + PROPOSING[proposal], stop="Propose"
        ),
        "ratio": ratio,
        "decide": DECIDE,
        "record": record,
    }


@dataclass(frozen=True)
class _Typed(ChosenShape):
    """These come before the sliders that they hide."""

    numbers: str = numbers_setting()
    origin: str = kit.extra(
        "Exact starting point",
        read_point,
        help="Type one number for a 1-D target, such as `0.5`, or two for a 2-D target.",
    )


def _takes_steps(earlier: Earlier) -> bool:
    return earlier.proposal not in ("conditional", "independent")


def _is_own(earlier: Earlier) -> bool:
    """A factor has no units, so the same slider suits it on any target."""
    return not has_usual_size(earlier) and earlier.proposal != "scale"


def _usual_q(earlier: Earlier) -> str:
    if earlier.proposal != "independent":
        return ""
    return str(suiting_target(suited_q, earlier, otherwise="cauchy(0, 1)"))


@dataclass(frozen=True)
class Settings(Chosen, _Typed):
    proposal: str = kit.choice("Proposal distribution", WAYS, tucked=True)
    stride: float = kit.slider(
        "Step size",
        partial(usual_step, 2.4),
        0.05,
        10.0,
        0.05,
        help=STEP_HELP,
        when=lambda e: _takes_steps(e) and not _is_own(e),
    )
    own_stride: float = own_size(
        "Step size", 2.4, help=STEP_HELP, when=lambda e: _takes_steps(e) and _is_own(e)
    )
    q: str = setting(
        Extra(
            label="Proposal distribution q",
            default=_usual_q,
            check=kit.checked_by(read_q),
            when=lambda e: e.proposal == "independent",
            help=f"Type one of these, with numbers in the brackets: {FORMS}. If the target has two "
            "variables, each is sampled from q separately.",
        )
    )
    omit: str = kit.choice("Leave out", FAULTS, tucked=True)
    draws: int = kit.ladder("Iterations", 1200, [300, 1200, 5000, 20_000], when=is_seeded)
    seed: int = kit.random_seed(2, when=is_seeded)

    def size(self, name: str = "stride") -> float:
        return self.stride if self.proposal == "scale" else super().size(name)

    @property
    def start(self) -> Floats:
        if not self.origin:
            return super().start
        try:
            return np.array(read_point(self.origin, self.p.dimension))
        except sc.InputError as error:
            raise sc.InputError(
                f"The starting point under More settings does not fit this target. {error}"
            ) from None


@dataclass(frozen=True)
class Run:
    trace: ChainTrace
    omit: str = "none"
    step: float = 1

    @property
    def proposal(self) -> str:
        return way if isinstance(way := self.trace.proposal, str) else "independent"


def run(settings: Settings, rng: Listed | None = None) -> Run:
    proposal, omit, step = settings.proposal, settings.omit, settings.size()
    if proposal == "conditional" and not isinstance(settings.p, JointTarget):
        raise sc.InputError(
            "The Gibbs proposal needs a target whose conditional distributions are known. Choose "
            "one of these 2-D targets: Gaussian, Banana or Two modes."
        )
    if omit == "hastings" and proposal in SYMMETRIC:
        raise sc.InputError(
            "Adding this noise is symmetric, so there is no Hastings correction to leave out. "
            "Choose “Multiply by a random factor” or “Independent of z” as the proposal "
            "distribution."
        )
    q = read_q(settings.q).law if proposal == "independent" else None
    if omit == "hastings" and q and q.dist.name == "uniform":
        raise sc.InputError(
            "A uniform q has the same density at z and at z′, so there is no Hastings correction "
            "to leave out."
        )
    if omit == "repeats" and (settings.target not in LINES or proposal != "walk"):
        raise sc.InputError(
            "To leave out the repeated samples, choose a 1-D target and the proposal distribution "
            "“Add Gaussian noise”."
        )
    trace = sc.metropolis(
        settings.p,
        draws=settings.draws,
        chains=1,
        step=step,
        proposal=q or proposal,
        hastings=omit != "hastings",
        start=settings.start,
        rng=rng or settings.seed,
    )
    return Run(trace, omit, step)


def _replay(settings: Settings) -> Scene:
    numbers, way, omit = read_uniforms(settings.numbers), settings.proposal, settings.omit
    rounds = replay.dealt(numbers, way, settings.p.dimension)
    scene = draw(run(replace(settings, draws=len(rounds)), Listed([], rounds)))
    problem = replay.problem(settings, numbers, rounds, way=way, omit=omit, typed_q=settings.q)
    used = used_by(scene.timeline, {"propose": rounds.shape[1] - 1, "decide": 1})
    asked = partial(replay.turns, scene, rounds, way, settings.size(), omit)
    return replayed(scene, problem, used, asked, without=["ess"], another="another iteration")


def _fixed_q(proposals: Proposals) -> tuple[list[Mark], dict[str, Track]]:
    """The curve of an independence proposal, and its density at z and at z′."""
    stage, q = proposals.stage, proposals.stage.trace.proposal
    at = stage.timeline.starts[: len(proposals.here)]
    points = {"q_here": proposals.here, "q_there": proposals.there}
    fields = {name: Track(q.pdf(z).prod(axis=1), at) for name, z in points.items()}
    if not isinstance(stage.target, Line):
        return [], fields
    z = np.asarray(outline(stage.target).x)
    heights = np.fmin(q.pdf(z), 2 * stage.height)
    flank = int((heights - stage.place(z[:, None])[1])[20:-40].argmax()) + 20
    name = label(z[flank], min(heights[flank], 1.3 * stage.height), "q", "proposal", side="above")
    return [Curve(z, heights, "proposal", width=2, dash="dash"), name], fields


def draw(given: Run | ChainTrace) -> Scene:
    run = given if isinstance(given, Run) else Run(given)
    trace, target, limit = first_chain(run.trace), run.trace.target, None
    # On a typed target, a broken chain may have no limit at all.
    if not isinstance(target, Line) or target.density not in DENSITIES.values():
        limit = None
    elif run.omit == "repeats":
        limit = wrong_limits.without_repeats(target, run.step)
    elif run.omit == "hastings" and run.proposal == "independent":
        limit = wrong_limits.without_hastings_of(target, trace.proposal)
    elif run.omit == "hastings":
        limit = wrong_limits.without_hastings(target)
    phases = worded(_phases(run.proposal, run.omit), target)
    opening = Timeline.repeating(phases, min(DETAILED, len(trace.details)))
    timeline, accepted = with_late_draws(opening, trace.draws), trace.accepted[0]
    stage = Stage(trace, timeline, "decide", accepted if run.omit == "repeats" else None, limit)
    proposals, is_downhill = Proposals(stage), trace.chances[0] < 1
    downhill = np.count_nonzero(accepted & is_downhill)
    q_marks, q_fields = _fixed_q(proposals) if run.proposal == "independent" else ([], {})
    scene = stage.scene(
        [*q_marks, *proposals.marks()],
        beside=proposals.panels(),
        readouts=[ACCEPTED.since(timeline.after(3))],
        fields={
            **proposals.fields(),
            **q_fields,
            "stayed": Track(~accepted[timeline.shown - 1], timeline.starts),
            "recorded": Track(accepted.cumsum()[timeline.shown - 1], timeline.starts),
            "downhill": downhill,
            "downhill_rate": downhill / max(int(is_downhill.sum()), 1),
            "spread": stage.states[1:, stage.axis].std(),
            "refused": np.count_nonzero(~accepted),
        },
        opening=1,
        warning=WARNINGS.get(run.omit, ""),
        code=[metropolis_step, PROPOSALS.get(run.proposal, independent), sc.metropolis],
    )
    return replace(scene, turns=lambda: _turns(scene, run.omit == "hastings"))


def _turns(scene: Scene, is_broken: bool) -> Iterator[Turn]:
    names = "p_here", "p_there", "hastings", "ratio", "u", "is_accepted"
    for step in scene.timeline.at("propose").tolist():
        *numbers, ratio, u, moved = (float(value_at(scene.fields[n], step)) for n in names)
        if numbers[0] > 0 and np.isfinite([*numbers, ratio]).all():
            here, there, hastings = numbers
            task = acceptance(here, there, hastings, ratio, omits_hastings=is_broken)
            yield Turn(step, step + 1, task)
            outcomes = ["The chain moves to z′", "The chain stays at z"]
            yield Turn(
                step + 1, step + 2, under_the_bar(u, "the ratio", ratio, bool(moved), outcomes)
            )


def handles(settings: Settings, scene: Scene) -> kit.Handles:
    knobs = settings.knobs(*[settings.step_knob()] * (settings.proposal in SYMMETRIC))
    hidden = "start_x" * bool(settings.origin)
    return {panel: [k for k in each if k.setting != hidden] for panel, each in knobs.items()}


VIEW = kit.View(
    id="walk",
    tagline="We want samples from a **target p**. We know only its unnormalised density **p̃**, "
    "which is p times an unknown constant. A **chain** is a sequence of values, called states. "
    "From its current state z, the chain proposes a new state **z′**. It compares p̃(z′) with "
    "p̃(z), and accepts or rejects z′.",
    settings=Settings,
    caveat=Settings.range_note,
    run=run,
    draw=draw,
    replay=_replay,
    handles=handles,
    main=["stride", "own_stride"],
    heavy=lambda settings: settings.draws > (1200 if settings.proposal == "independent" else 5000),
    why=r"""
        From the current state $z$, we sample a proposal $z'$ from the proposal distribution
        $q(z' \mid z)$. The **acceptance probability** is

        $$
        A = \min\Big(1,\ \frac{\tilde p(z')}{\tilde p(z)}
        \cdot \frac{q(z \mid z')}{q(z' \mid z)}\Big).
        $$

        If the proposal is rejected, we record $z$ again. In the formula for $A$, the target appears
        only in the ratio $\tilde p(z') / \tilde p(z)$. The normalising constant cancels in this
        ratio, so the unnormalised density $\tilde p$ is enough. In this run, {acceptance:.0%} of
        the proposals were accepted.

        The fraction $q(z \mid z') / q(z' \mid z)$ is the **Hastings correction**. The correction
        equals 1 if $q$ is symmetric. Symmetric means that proposing $z'$ from $z$ is as likely as
        proposing $z$ from $z'$. For example, adding Gaussian noise is symmetric. With a symmetric
        $q$, the method is called the **Metropolis** algorithm.

        An **independence proposal** samples $z'$ from a fixed distribution $q$, whatever the
        current state is. Its Hastings correction is $q(z) / q(z')$. You can choose this proposal,
        or uniform noise, under More settings.

        Suppose that the current state is a sample from $p$. The formula for $A$ then makes two
        events equally likely. In one event, the chain is at $z$ and moves to $z'$. In the other
        event, the chain is at $z'$ and moves to $z$. This equality is called **detailed balance**.
        Detailed balance implies that the next state is also a sample from $p$: we say that $p$ is
        invariant. Read [the chapter](read?chapter=metropolis) for the proof, or
        [see an example with three states](markov?experiment=build).

        Detailed balance shows only that $p$ is invariant. To get correct averages from any starting
        state, the chain must also be **irreducible**: it must be able to reach every region where
        $p$ is positive.
    """,
    fails="""
        - **The step size must suit the target.** The step size is the standard deviation of the
          noise that we add. If it is [too small](metropolis?experiment=steps), the chain hardly
          moves. If it is too large, most proposals are rejected. In both cases, each sample is very
          similar to the previous sample.
        - **A random walk explores slowly.** A random walk is a sequence of moves in random
          directions, so its moves partly cancel each other. To travel ten times as far as one move,
          the chain needs about a hundred moves.
          [Hamiltonian Monte Carlo](hamiltonian?experiment=leapfrog) travels faster, because it
          keeps moving in a similar direction for many steps.
        - **The chain can miss a mode.** The chain rarely passes through a wide region of low
          density, so it may never reach a mode on the other side. A plot of its samples
          [may give no sign of the missing mode](metropolis?experiment=stuck). This page knows the
          exact target, so it can check which regions the chain has visited. The page shows a
          standard error only after the chain has visited every mode several times. The chain must
          also have visited the far left and the far right of the target several times.
        - **An independence proposal must cover the target.** Suppose that $q$ is much lower than
          $p$ in some region. The chain rarely proposes a state in that region. When it does get
          there, it rejects almost every proposal, and stays for a very long time.
        - **Repeated samples must be recorded.** At some states, the chain rejects many proposals
          and so records the same state many times. If we leave out these repeats, those states get
          too few samples.
    """,
)
