"""Darts under an envelope, one at a time."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

import sampling_core as sc
from sampling_core.densities.no_envelope import FailingEnvelopes
from sampling_core.densities.rejection import RejectionTrace, accept_reject
from sampling_core.randomness import Listed
from sampling_lab import kit
from sampling_lab.kit.decisions import in_full, said
from sampling_lab.kit.one_dimension import on_paper
from sampling_lab.kit.one_dimension.choices import TYPED, TargetAndProposal
from sampling_lab.kit.one_dimension.drawing import with_z_format
from sampling_lab.kit.one_dimension.handles import curve_handles
from sampling_lab.kit.replay import (
    IN_ORDER,
    in_rounds,
    is_seeded,
    numbers_setting,
    replayed,
    used_by,
)
from sampling_lab.kit.typed_numbers import read_point, read_uniforms
from sampling_lab.lessons.rejection import no_envelope
from sampling_lab.lessons.rejection.board import Board
from sampling_lab.lessons.rejection.turns import replayed_turns, turns
from sampling_lab.scene import Knob, Notches, Phase, Readout, Scene, Timeline
from sampling_lab.scene.numbers import exact_text, from_log, percent
from sampling_lab.scene.timeline import reworded

SHARE, SHAPE, MEAN = 5, 20, 200
"""The darts after which the share kept, the histogram and the mean come in."""
FACTORS = np.r_[np.arange(5, 96), np.arange(100, 200, 2), np.arange(200, 1001, 5)] / 100
"""Where the envelope's knob rests. The gap below 1 makes the smallest k easy to find."""
CLEAR_OF_TICKS = 0.08
"""The height of the centre's knob, as a fraction of its panel."""
IDENTITY = sc.parse_function("z")

PHASES = {
    "start": Phase(
        "",
        "With k = {k}, the envelope k q is never below the target curve p̃.",
        when={
            "is_too_low": "With k = {k}, the envelope k q is below the target curve p̃ in the "
            "red region."
        },
    ),
    "draw z": Phase(
        "sample a proposal z from q",
        "Proposal {n:,}: we sample from q, and get z = {z}{where}.",
        stop="Sample z",
    ),
    "draw u": Phase(
        "sample a height u in [0, k q(z)]",
        "At this z, the envelope is k q(z) = {kq:.3g}. We sample the dart's height u uniformly "
        "between 0 and {kq:.3g}, and get u = {u:.3g}.",
        stop="Sample u",
    ),
    "decide": Phase(
        "accept z if u ≤ p̃(z)",
        "Proposal {n:,} is z = {z}. The dart's height u = {u:.3g} is above p̃(z) = {p:.3g}, so the "
        "proposal is rejected.",
        when={
            "is_kept": "Proposal {n:,} is z = {z}. The dart's height u = {u:.3g} is at most "
            "p̃(z) = {p:.3g}, so the proposal is accepted."
        },
        stop="Decide",
    ),
}
IN_FULL = {f"{{{name}:.3g}}": f"{{{name}_text}}" for name in ("u", "kq", "p")}
"""The picture's heights may be in a unit such as 10⁶. The captions then need the true values."""

RULE = (
    f"{IN_ORDER} Each proposal takes two. The first goes through the inverse CDF of q, to give z. "
    "The second, v, gives the height u = v k q(z). We accept z if u ≤ p̃(z), which means that "
    "v ≤ p̃(z) / (k q(z))."
)
TYPED_HEIGHT = (
    "At this z, the envelope is k q(z) = {kq:.3g}. We multiply it by the next number v to get the "
    "dart's height: u = v k q(z) = {v} × {kq:.3g} = {u:.3g}."
)


def _read_k(text: str) -> float:
    if not 1e-12 <= (k := read_point(text, 1)[0]) <= 1e12:
        raise sc.InputError("k must be a positive number, between 10⁻¹² and 10¹².")
    return k


@dataclass(frozen=True)
class Settings(TargetAndProposal):
    numbers: str = numbers_setting()
    k: str = kit.extra("Exact value of k", _read_k, help="Type a number, such as `2.5`, to fix k.")
    broken: bool = kit.switch("Make k too small (broken)", tucked=True, when=lambda e: not e.k)
    lift: float = kit.ladder(
        "k ÷ smallest valid k",
        1,
        [1.0, 1.25, 1.5, 2, 3, 5, 10],
        when=lambda earlier: not (earlier.broken or earlier.k),
        help="The envelope is k times q. A value of k is valid if the envelope is never below "
        "the target curve p̃. Choose 1 for the smallest valid k, or 2 for twice that value.",
    )
    cut: float = kit.slider(
        "k ÷ smallest valid k", 0.43, 0.05, 0.99, 0.01, when=lambda earlier: earlier.broken
    )
    draws: int = kit.ladder(
        "Number of proposals", 2000, [100, 200, 500, 1000, 2000, 5000], tucked=True, when=is_seeded
    )
    seed: int = kit.random_seed(when=is_seeded)


def run(settings: Settings, rng: Listed | None = None) -> RejectionTrace | FailingEnvelopes:
    p, q, lift = settings.p, settings.q, settings.cut if settings.broken else settings.lift
    k = _read_k(settings.k) if settings.k else None
    try:
        return sc.rejection_sample(p, q, settings.draws, k=k, lift=lift, rng=rng or settings.seed)
    except sc.NoEnvelopeError as reason:
        return FailingEnvelopes(p, q, str(reason))


def replay(settings: Settings) -> Scene:
    numbers = read_uniforms(settings.numbers)
    for_z, for_v = in_rounds(numbers, 2, "proposal").T
    with np.errstate(divide="ignore"):  # The sampler takes the log of 1 minus its number.
        trace = run(replace(settings, draws=len(for_z)), Listed(for_z, 1 - for_v))
    if isinstance(trace, FailingEnvelopes):
        raise sc.InputError(
            f"{trace.reason} So the numbers cannot be used. Choose another proposal distribution, "
            "or type an exact value of k under More settings."
        )
    scene, k = (
        draw(trace),
        in_full(_read_k(settings.k)) if settings.k else said(np.exp(trace.log_k)),
    )
    phases = scene.timeline.phases
    phases = reworded(phases, {phases["draw u"].caption: TYPED_HEIGHT})
    phases = reworded(phases, IN_FULL if "u_text" in scene.fields else {})
    fields = {**scene.fields, "v": scene.timeline.track(list(map(in_full, for_v)))}
    scene = replace(scene, timeline=replace(scene.timeline, phases=phases), fields=fields)
    task = f"We use rejection sampling with k = {k}."
    used = used_by(scene.timeline, {"draw z": 1, "draw u": 1})
    problem = on_paper.problem(settings, numbers, RULE, task, for_z)
    asked = partial(replayed_turns, settings, Board(trace), scene.timeline, numbers)
    return replayed(scene, problem, used, asked, another="another proposal")


def draw(trace: RejectionTrace | FailingEnvelopes) -> Scene:
    if isinstance(trace, FailingEnvelopes):
        return no_envelope.draw(trace)
    p, count, board = trace.target, len(trace.z), Board(trace)
    phases = reworded(with_z_format(PHASES, board.window.format), IN_FULL if board.power else {})
    timeline = Timeline.repeating(phases, count)
    logs = {"u": trace.log_u, "kq": trace.log_kq, "p": trace.log_p}
    heights = {name: board.height(each) for name, each in logs.items()}
    if board.power:
        heights |= {f"{name}_text": np.array([*map(from_log, logs[name])]) for name in logs}
    decided, share = timeline.at("decide"), sc.running_share(trace.kept)
    counting = timeline.after(SHARE)
    reveal = timeline.after(count // 10)  # Until then, a wrong limit is the student's to predict.
    smallest = trace.smallest
    kept = kit.share_readout("acceptance rate", "share", share, decided, trace.exact_acceptance)
    mean = kit.estimate_readout(
        "mean of the accepted samples", "mean", trace.running(IDENTITY), decided, p.mean
    )
    readouts = [
        Readout("area under the envelope, k", "{k}", "{smallest}", "smallest valid k:"),
        Readout("area under the target curve, Z", "{area}"),
        replace(kept, exact_label="exact" if board.is_too_low else "Z/k =", entrance=counting),
        mean.since(timeline.after(min(MEAN, count // 2))),
    ]
    if trace.limit is not p:
        readouts.append(kit.wrong_limit(exact_text(trace.limit.mean), reveal).since(reveal))
    return Scene(
        timeline,
        {"darts": board.darts_panel(timeline), "kept": board.kept_panel(timeline, reveal)},
        grid=["darts"] * 5 + ["kept"] * 3,
        phone_grid=["darts"] * 5 + ["kept"] * 3,
        opening=timeline.after(1),
        entrances={"kept": timeline.after(SHAPE)},
        stops=timeline.milestones("proposals", SHAPE, max(count // 2, 2)),
        readouts=readouts,
        fields={
            **board.window.fields(timeline, trace.z),
            **{name: timeline.track(each) for name, each in heights.items()},
            "is_kept": timeline.track(trace.kept),
            "is_too_low": board.is_too_low,
            "k": from_log(trace.log_k),
            "smallest": from_log(smallest.log_k) if smallest else "none",
            "best": np.exp(p.log_z - smallest.log_k) if smallest else np.nan,
            "acceptance": trace.acceptance,
            "area": from_log(p.log_z),
            "limit": trace.limit.mean,
            "log_unit": board.power * np.log(10),
            "log_k": trace.log_k,
            "envelope": _summary(trace, is_too_low=board.is_too_low),
        },
        warning=_warning(trace, is_too_low=board.is_too_low),
        samples={"z": trace.z, "log_u": trace.log_u, "kept": trace.kept, "log_p": trace.log_p},
        code=[sc.rejection_sample, accept_reject],
        turns=lambda: turns(board, timeline),
    )


def handles(settings: Settings, scene: Scene) -> kit.Handles:
    name = "darts" if "darts" in scene.panels else "curves"
    floor = CLEAR_OF_TICKS * scene.panels[name].y.end
    if name == "curves":
        return {name: curve_handles(settings, settings.p.log_z, 0, floor)}
    unit, log_k = scene.fields["log_unit"], scene.fields["log_k"]
    if settings.proposal == TYPED:  # Its median may lie in a dip.
        centre = max(settings.q.density.quantile([0.5, 0.25, 0.75]), key=settings.q.logpdf)
    else:
        centre = settings.placement()[0]
    peak = np.exp(log_k + settings.q.logpdf(centre) - unit)
    lowest = peak / (settings.cut if settings.broken else settings.lift)
    links = [f"broken=true&cut={f:g}" if f < 1 else f"broken=false&lift={f:g}" for f in FACTORS]
    height = Knob("lift", "k", centre, peak, up=Notches(lowest * FACTORS, links), color="proposal")
    knobs = curve_handles(settings, unit, unit - log_k, floor)
    return {name: knobs if settings.k else [*knobs, height]}


def _summary(trace: RejectionTrace, *, is_too_low: bool) -> str:
    expected, found = percent(trace.exact_acceptance), percent(trace.acceptance)
    if is_too_low:
        return (
            "Here the envelope is below p̃ in some places, so the formula Z/k does not apply. The "
            f"expected acceptance rate is {expected}, and this run accepted {found} of its "
            "proposals."
        )
    return f"Here Z/k is {expected}, and this run accepted {found} of its proposals."


def _warning(trace: RejectionTrace, *, is_too_low: bool) -> str:
    if is_too_low:
        broken = "Broken on purpose" if trace.found else "Broken"
        cause = "k is too small" + ", and no k is large enough for this q" * (not trace.smallest)
        return (
            f"{broken}: {cause}. The density of the accepted samples is proportional to "
            "min(p̃, k q), the lower of the two curves. It should be proportional to p̃."
        )
    if not trace.kept.any():
        return (
            "No proposal was accepted, so there is no estimate. Try a Cauchy proposal "
            "distribution, or change the width of q."
        )
    if np.isnan(trace.target.mean):
        return (
            "This target has no mean. The accepted samples follow the target, but their average "
            "does not converge."
        )
    return ""


VIEW = kit.View(
    id="darts",
    tagline="We want samples from a **target** with unnormalised density p̃. We multiply a simple "
    "**proposal distribution** q by a constant k to get an **envelope** k q above p̃. We sample a "
    "**proposal** z from q, and put a dart (a dot) at z, at a random height under k q. We accept "
    "z if the dart is under p̃.",
    settings=Settings,
    run=run,
    draw=draw,
    replay=replay,
    caveat=Settings.range_note,
    handles=handles,
    main=["lift", "cut"],
    shows="darts kept share mean",
    why=r"""
        The darts are spread uniformly over the region under the envelope $k\,q(z)$. Suppose that
        the envelope is never below the curve $\tilde p(z)$. Then the accepted darts are spread
        uniformly over the region under $\tilde p(z)$. Where this region is twice as high, we expect
        twice as many accepted darts. So the accepted values of $z$ have a density proportional to
        $\tilde p(z)$: they are samples from the target. The samples are also independent, because
        each dart uses new random numbers.

        The area under $\tilde p$ is the **normalising constant** $Z$. The area under $q$ is 1, so
        the area under the envelope is $k$. The **acceptance rate** is the fraction of proposals
        that are accepted. The expected acceptance rate is the ratio of the two areas, $Z/k$.
        {envelope}

        The sampler never uses the value of $Z$. For the proof that the method is correct, read
        [the chapter on rejection sampling](read?chapter=rejection).
    """,
    fails=r"""
        - **If $k$ is larger than necessary,** the samples are correct, but the method is slow. More
          darts land above $\tilde p$, so more proposals are rejected. On average, each accepted
          sample needs $k/Z$ proposals, where $Z$ is the area under $\tilde p$.
        - **If $k$ is too small,** the samples do not follow the target. Their density is
          proportional to the lower of the two curves, $\min(\tilde p, k\,q)$. Taking more samples
          does not remove this error.
        - **Sometimes no $k$ is large enough.** To keep the envelope above $\tilde p$, the constant
          $k$ must be at least $\tilde p(z)/q(z)$ at every $z$, even outside the picture. But for
          some $\tilde p$ and $q$, the ratio $\tilde p/q$ has no upper limit. For example, $q$ may
          fall to zero faster than $\tilde p$ as $|z|$ grows. Or $\tilde p$ may go to infinity at a
          point where $q$ is finite.
        - **In many dimensions,**
          [almost every proposal is rejected](rejection?experiment=dimension), even when $q$ is
          very similar to the target in each dimension.
    """,
)
