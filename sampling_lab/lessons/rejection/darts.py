"""Darts under an envelope, one at a time."""

from dataclasses import dataclass, replace

import numpy as np

import sampling_core as sc
from sampling_core.densities.no_envelope import FailingEnvelopes
from sampling_core.densities.rejection import RejectionTrace, accept_reject
from sampling_lab import kit
from sampling_lab.kit.one_dimension.choices import TargetAndProposal
from sampling_lab.kit.one_dimension.drawing import with_z_format
from sampling_lab.kit.one_dimension.handles import curve_handles
from sampling_lab.lessons.rejection import no_envelope
from sampling_lab.lessons.rejection.board import Board
from sampling_lab.lessons.rejection.turns import turns
from sampling_lab.scene import Knob, Notches, Phase, Readout, Scene, Timeline
from sampling_lab.scene.numbers import exact_text, from_log, percent

SHARE, SHAPE, MEAN = 5, 20, 200
"""The darts after which the share kept, the histogram and the mean come in."""
FACTORS = np.r_[np.arange(5, 96), np.arange(100, 200, 2), np.arange(200, 1001, 5)] / 100
"""Where the envelope's knob rests. The gap below 1 makes the smallest k easy to find."""
IDENTITY = sc.parse_function("z")

PHASES = {
    "start": Phase(
        "",
        "With k = {k}, the envelope k q is never below p.",
        when={"is_too_low": "With k = {k}, the envelope k q is below p in the shaded part."},
    ),
    "draw z": Phase(
        "draw z from q", "Dart {n:,}: the proposal q gives z = {z}{where}.", stop="Draw z"
    ),
    "draw u": Phase(
        "draw a height u under k q(z)",
        "The envelope is {kq:.3g} high there. The height drawn is u = {u:.3g}.",
        stop="Draw u",
    ),
    "decide": Phase(
        "keep z if u ≤ p(z)",
        "Dart {n:,} is at z = {z}. Its height u = {u:.3g} is above p(z) = {p:.3g}, so it is "
        "rejected.",
        when={
            "is_kept": "Dart {n:,} is at z = {z}. Its height u = {u:.3g} is under p(z) = {p:.3g}, "
            "so z is kept."
        },
        stop="Decide",
    ),
}


@dataclass(frozen=True)
class Settings(TargetAndProposal):
    broken: bool = kit.switch("Lower k too far (broken)", tucked=True)
    lift: float = kit.ladder(
        "k, times the smallest",
        1,
        [1.0, 1.25, 1.5, 2, 3, 5, 10],
        when=lambda earlier: not earlier.broken,
        help="k scales q up to an envelope. The smallest k just keeps k q above p everywhere.",
    )
    cut: float = kit.slider(
        "k, times the smallest", 0.43, 0.05, 0.99, 0.01, when=lambda earlier: earlier.broken
    )
    draws: int = kit.ladder("Darts", 2000, [100, 200, 500, 1000, 2000, 5000], tucked=True)
    seed: int = kit.random_seed()


def run(settings: Settings) -> RejectionTrace | FailingEnvelopes:
    p, q, lift = settings.p, settings.q, settings.cut if settings.broken else settings.lift
    try:
        return sc.rejection_sample(p, q, settings.draws, lift=lift, rng=settings.seed)
    except sc.NoEnvelopeError as reason:
        return FailingEnvelopes(p, q, str(reason))


def draw(trace: RejectionTrace | FailingEnvelopes) -> Scene:
    if isinstance(trace, FailingEnvelopes):
        return no_envelope.draw(trace)
    p, count, board = trace.target, len(trace.z), Board(trace)
    timeline = Timeline.repeating(with_z_format(PHASES, board.window.format), count)
    decided, share = timeline.at("decide"), sc.running_share(trace.kept)
    counting = timeline.after(SHARE)
    reveal = timeline.after(count // 10)  # Until then, a wrong limit is the student's to predict.
    smallest = trace.smallest
    kept = kit.share_readout("share kept", "share", share, decided, trace.exact_acceptance)
    mean = kit.estimate_readout("mean of z", "mean", trace.running(IDENTITY), decided, p.mean)
    readouts = [
        Readout("area under the envelope, k", "{k}", "{smallest}", "least that covers p:"),
        Readout("area under the target, Z", "{area}"),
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
        stops=timeline.milestones("darts", SHAPE, max(count // 2, 2)),
        readouts=readouts,
        fields={
            **board.window.fields(timeline, trace.z),
            "u": timeline.track(board.height(trace.log_u)),
            "kq": timeline.track(board.height(trace.log_kq)),
            "p": timeline.track(board.height(trace.log_p)),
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
            "envelope": f"Here that is {percent(trace.exact_acceptance)}. "
            f"This run kept {percent(trace.acceptance)}.",
        },
        warning=_warning(trace, is_too_low=board.is_too_low),
        samples={"z": trace.z, "log_u": trace.log_u, "kept": trace.kept, "log_p": trace.log_p},
        code=[sc.rejection_sample, accept_reject],
        turns=lambda: turns(board, timeline),
    )


def handles(settings: Settings, scene: Scene) -> kit.Handles:
    if "darts" not in scene.panels:
        return {"curves": curve_handles(settings, settings.p.log_z, 0)}
    unit, log_k, centre = scene.fields["log_unit"], scene.fields["log_k"], settings.placement()[0]
    peak = np.exp(log_k + settings.q.logpdf(centre) - unit)
    lowest = peak / (settings.cut if settings.broken else settings.lift)
    links = [f"broken=true&cut={f:g}" if f < 1 else f"broken=false&lift={f:g}" for f in FACTORS]
    height = Knob("lift", "k", centre, peak, up=Notches(lowest * FACTORS, links), color="proposal")
    return {"darts": [*curve_handles(settings, unit, unit - log_k), height]}


def _warning(trace: RejectionTrace, *, is_too_low: bool) -> str:
    if is_too_low:
        broken = "Broken on purpose" if trace.found else "Broken"
        return f"{broken}: k is too small, so the kept darts follow min(p, k q), not p."
    if not trace.kept.any():
        return "No dart is kept, so there is no estimate. Try a Cauchy q, or a wider one."
    if np.isnan(trace.target.mean):
        return "This target has no mean. The darts follow it, but their average never settles."
    return ""


VIEW = kit.View(
    id="darts",
    tagline="We want random numbers z that follow a curve, the **target p**, but can only draw "
    "them from an easy one, the **proposal q**. So we scale q up by a number **k** until it covers "
    "p, throw darts under that **envelope**, and keep those that land under p.",
    settings=Settings,
    run=run,
    draw=draw,
    caveat=Settings.range_note,
    handles=handles,
    main=["lift", "cut"],
    why=r"""
        We can compute the **target** $p(z)$ but not draw from it, and we need not know its area
        $Z$. A computer has recipes for drawing from only a few shapes, such as the Gaussian.
        One of those is our **proposal** $q(z)$. A number $k$ scales $q$ up to an **envelope**
        with $k\,q(z) \ge p(z)$ for every $z$.

        Drawing $z$ from $q$, and a height $u$ between $0$ and $k\,q(z)$, spreads darts evenly
        under the envelope. Those that are also under $p$ are spread evenly there. So their
        positions $z$ follow $p$ exactly, and are independent. It is $z$ that is kept, not $u$.

        The share **kept** is the ratio of the two areas, $Z/k$. {envelope}
    """,
    fails=r"""
        - **A loose envelope** is right but slow: each kept dart costs $k/Z$ throws on average.
        - **A low envelope** is fast but wrong. The kept darts follow $\min(p, k\,q)$, and more
          darts do not help.
        - **There may be no $k$ at all.** If the tails of $q$ fall faster than those of $p$, then
          $p/q$ grows without bound. A search over the plotted range still finds a $k$, a false one.
          Nor can an envelope of finite height cover a $p$ that rises to infinity.
        - **In many dimensions** even a close fit
          [keeps almost nothing](rejection?experiment=dimension).
    """,
)
