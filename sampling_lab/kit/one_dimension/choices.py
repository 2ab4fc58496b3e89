"""The settings that choose a target p and a proposal q."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

import sampling_core as sc
from sampling_core.densities.inputs import Distribution
from sampling_core.densities.own_proposal import as_proposal
from sampling_core.densities.pairing import Pairing
from sampling_lab.kit.one_dimension.drawn_target import Drawn, drawn_target
from sampling_lab.kit.one_dimension.typed_target import cut_off_note, read_range, typed_target
from sampling_lab.kit.settings import (
    Choice,
    Earlier,
    checked_by,
    choice,
    extra,
    setting,
    slider,
    typed,
)
from sampling_lab.kit.typed_numbers import read_point

TYPED, DRAWN = "typed", "drawn"
FAMILIES = {
    "gaussian": "Gaussian",
    "student": "Student t (heavier tails)",
    "cauchy": "Cauchy (heaviest tails)",
    "uniform": "Uniform (no tails)",
}


class Proposal(NamedTuple):
    family: str = "gaussian"
    centre: float = 0
    width: float = 2


SUITED = {
    "skewed": Proposal("student", 1, 1),
    "cauchy": Proposal("cauchy"),
    "far-modes": Proposal(width=5),
    "gamma": Proposal("cauchy", 9, 4.35),
    DRAWN: Proposal(width=3),
}
"""For the targets that the usual proposal would miss, or could not cover with any k."""


def _suited(earlier: Earlier) -> Proposal:
    if _is_typed(earlier) and np.isinf(read_range(earlier.range)).any():
        return Proposal("cauchy")  # Its tails cover those of nearly any formula.
    return SUITED.get(earlier.target, Proposal())


OUR_FORMULA = "exp(-z^2/2)(1 + sin(3z)^2)"
OUR_PROPOSAL = "exp(-|z|/2)"


@dataclass(frozen=True, kw_only=True)
class FollowingChoice(Choice):
    """A choice whose default depends on the settings before it."""

    default: Callable[[Earlier], str]  # type: ignore[assignment]

    def initial(self, earlier: Earlier) -> str:
        return self.default(earlier)


def _is_typed(earlier: Earlier) -> bool:
    return bool(earlier.target == TYPED)


def _is_q_typed(earlier: Earlier) -> bool:
    return bool(earlier.proposal == TYPED)


def _has_own_place(earlier: Earlier) -> bool:
    return not (_is_typed(earlier) or _is_q_typed(earlier))


def _may_follow_target(earlier: Earlier) -> bool:
    return _is_typed(earlier) and earlier.proposal not in ("uniform", TYPED)


def _follows_target(earlier: Earlier) -> bool:
    return _may_follow_target(earlier) and not earlier.placed


def _normalised_latex(text: str, earlier: Earlier) -> str:
    q = typed_target(text, earlier.q_range)
    if abs(q.log_z) < 1e-6:
        return f"q = {q.latex}"
    factor = f"{np.exp(-q.log_z):.4g}" if abs(q.log_z) < 9 else f"e^{{{-q.log_z:.6g}}}"
    return rf"q = {factor} \times \left({q.latex}\right)"


def _read_placement(text: str) -> tuple[float, float]:
    centre, width = read_point(text, 2)
    if not (abs(centre) <= 1e6 and 1e-6 <= width <= 1e6):
        raise sc.InputError(
            "The centre must be between −1,000,000 and 1,000,000, and the width must be between "
            "0.000001 and 1,000,000."
        )
    return centre, width


def range_setting(when: Callable[[Earlier], bool]) -> Any:
    return typed(
        "Range of z",
        "-6 to 6",
        checked_by(read_range),
        when=when,
        help="For example, type `0 to 1`, `0 to inf` or `-inf to inf`. "
        "The target density is zero outside this range.",
    )


def formula_setting(when: Callable[[Earlier], bool], help: str) -> Any:
    return typed(
        "Unnormalised density p̃(z)",
        OUR_FORMULA,
        lambda text, earlier: typed_target(text, earlier.range).latex,
        when=when,
        help=help,
    )


@dataclass(frozen=True)
class ChosenTarget:
    target: str = choice(
        "Target p",
        {key: each.name for key, each in sc.TARGETS.items()}
        | {TYPED: "Type your own", DRAWN: "Draw your own"},
    )
    drawn: str = setting(
        Drawn(label="Hand-drawn target", when=lambda earlier: earlier.target == DRAWN)
    )
    range: str = range_setting(_is_typed)
    formula: str = formula_setting(
        _is_typed,
        help="For example, type `e^-|z|`, `θ^2 (1-θ)^5` or `max(0, 1 - x²)`, or paste LaTeX. The "
        "area under the curve does not have to be 1. You can use any single letter as the "
        "variable.",
    )

    @property
    def p(self) -> sc.Density:
        return density_of(self)

    def range_note(self) -> str:
        """What a typed range leaves out. It is a view's `caveat`: a trace knows only the rest."""
        return cut_off_note(self.formula, self.range) if self.target == TYPED else ""


@dataclass(frozen=True)
class TargetAndProposal(ChosenTarget):
    proposal: str = setting(
        FollowingChoice(
            label="Proposal distribution q",
            options=FAMILIES | {TYPED: "Type your own"},
            default=lambda e: _suited(e).family,
        )
    )
    q_range: str = typed(
        "Range of q",
        "-inf to inf",
        checked_by(read_range),
        when=_is_q_typed,
        help="For example, type `0 to 1` or `0 to inf`. The density q is zero outside this range.",
    )
    q_formula: str = typed(
        "Formula for q(z)",
        OUR_PROPOSAL,
        _normalised_latex,
        when=_is_q_typed,
        help="For example, type `2x` with the range `0 to 1`, or `e^(-x)` with `0 to inf`. We "
        "normalise your formula, so that the area under q is 1, and show the result below. We "
        "sample from q with its inverse CDF.",
    )
    centre: float = slider(
        "Centre of q", lambda e: _suited(e).centre, -10.0, 10.0, 0.1, when=_has_own_place
    )
    width: float = slider(
        "Width of q",
        lambda e: _suited(e).width,
        0.3,
        8.0,
        0.05,
        when=_has_own_place,
        help="For a Gaussian q, the width is the standard deviation. For a Student t or Cauchy q, "
        "the width is the scale parameter, which stretches the curve sideways. For a uniform q, "
        "the width is half the length of the interval.",
    )
    placed: str = extra(
        "Exact centre and width of q",
        _read_placement,
        when=_may_follow_target,
        help="For example, type `0, 2` for a Gaussian with mean 0 and standard deviation 2.",
    )
    # A typed target may lie anywhere and have any width, so there q is placed relative to it.
    shift: float = slider(
        "Shift of q",
        0,
        -4.0,
        4.0,
        0.1,
        when=_follows_target,
        tucked=True,
        help="This is the distance from the mean of p to the centre of q, measured in standard "
        "deviations of p. If p has no finite standard deviation, we measure from its median "
        "instead. The unit is then half the distance between its 25th and 75th percentiles.",
    )
    stretch: float = slider(
        "Stretch of q",
        1.5,
        0.3,
        8.0,
        0.1,
        when=_follows_target,
        tucked=True,
        help="This is the width of q, measured in standard deviations of the target p.",
    )

    def placement(self) -> tuple[float, float]:
        """The centre and the width of q, unless q is typed."""
        p = self.p
        if self.target != TYPED:
            return self.centre, self.width
        if self.proposal == "uniform":
            low, high = _uniform_range(p)
            return (low + high) / 2, (high - low) / 2
        if self.placed:
            return _read_placement(self.placed)
        centre, spread = self.bulk()
        return centre + self.shift * spread, self.stretch * spread

    def coverage_note(self) -> str:
        """A `caveat` for importance sampling. With our own q, a gap is left to be predicted."""
        if self.proposal != TYPED or (pair := Pairing(self.p, self.q)).gap is None:
            return self.range_note()
        share = f"{100 * pair.uncovered:.3g}%" if pair.uncovered > 1e-4 else "less than 0.01%"
        return (
            f"The proposal distribution q does not cover p: q is zero {pair.gap_place}, "
            f"but p is not. No sample can come from {share} of the target's probability, and the "
            f"weights cannot correct this. {self.range_note()}"
        )

    def bulk(self) -> tuple[float, float]:
        """The centre and the spread of p."""
        if not np.isnan(self.p.sd):
            return self.p.mean, self.p.sd
        low, centre, high = self.p.quantile([0.25, 0.5, 0.75])
        return centre, (high - low) / 2

    @property
    def q(self) -> Distribution:
        if self.proposal == TYPED:
            return as_proposal(typed_target(self.q_formula, self.q_range))
        centre, width = self.placement()
        if self.proposal != "uniform":
            return _frozen(self.proposal, centre, width)
        start = _uniform_range(self.p)[0] if self.target == TYPED else centre - width
        return _frozen(self.proposal, start, 2 * width)


@lru_cache(maxsize=64)
def _frozen(family: str, loc: float, scale: float) -> Distribution:
    """SciPy takes longer to freeze a distribution than to draw a whole run from it."""
    if family == "student":
        return stats.t(3, loc, scale)
    families = {"gaussian": stats.norm, "cauchy": stats.cauchy, "uniform": stats.uniform}
    return families[family](loc, scale)


def _uniform_range(p: sc.Density) -> tuple[float, float]:
    """No uniform q covers an endless tail. There it stops where the picture does."""
    low, high = np.where(np.isinf(p.support), p.window, p.support)
    return float(low), float(high)


def density_of(chosen: ChosenTarget | Earlier) -> sc.Density:
    if chosen.target == TYPED:
        return typed_target(chosen.formula, chosen.range)
    return drawn_target(chosen.drawn) if chosen.target == DRAWN else sc.TARGETS[chosen.target]
