"""The settings that choose a chain's target and its start, and the knobs that move them."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import numpy as np

import sampling_core as sc
from sampling_core.chains.cut_off import share_cut_off
from sampling_core.chains.grid import mean_and_sd
from sampling_core.chains.target import Line, as_target
from sampling_core.chains.typed import Typed, finite_range
from sampling_core.densities.targets import smooth_density
from sampling_core.type_aliases import Floats
from sampling_lab.kit.chains.plane import shape_knobs
from sampling_lab.kit.chains.shapes import OwnLine, Sketched, frame, levels
from sampling_lab.kit.handles import Handles, notches
from sampling_lab.kit.one_dimension.choices import formula_setting, range_setting
from sampling_lab.kit.one_dimension.drawn_target import PLACES, Drawn, drawn_target
from sampling_lab.kit.one_dimension.typed_target import (
    WORTH_A_NOTE,
    cut_off_note,
    read_range,
    typed_target,
)
from sampling_lab.kit.settings import (
    Earlier,
    Ladder,
    checked_by,
    choice,
    setting,
    slider,
    typed,
    worked_out,
)
from sampling_lab.scene import Handle, Knob, Notches, Sketch

_GAMMA = smooth_density(
    "Gamma(3)", r"z^2 e^{-z},\ z > 0", lambda z: 2 * np.log(z) - z, (0, 16), (0, np.inf)
)
DENSITIES = {**sc.TARGETS, "gamma-3": _GAMMA}
LINES = {key: each.name for key, each in DENSITIES.items()}
LINES |= {"typed-1d": "Type your own", "drawn": "Draw your own"}
PLANES = {
    "correlated": "Gaussian",
    "banana": "Banana",
    "ring": "Ring",
    "two-modes": "Two modes",
    "funnel": "Neal's funnel",
    "regression": "Fit a line to data",
    "typed": "Type your own",
}
NAMES = {key: f"1-D: {name}" for key, name in LINES.items()}
NAMES |= {key: f"2-D: {name}" for key, name in PLANES.items()}
DATA_X = np.array([-2.5, -1.5, -0.5, 0.5, 1.5, 2.5])
POINTS = [f"y{number}" for number in range(1, len(DATA_X) + 1)]
SIZES = [float(f"{m}e{e}") for e in range(-6, 6) for m in (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)]


def targets(default: str, among: Iterable[str] = NAMES) -> Any:
    return choice("Target p", {key: NAMES[key] for key in among}, default)


def target_of(chosen: Any) -> sc.Target:
    """The same object for the same settings, since it remembers its quadrature."""
    match chosen.target:
        case "typed":
            return typed_joint(chosen.joint, chosen.x_range, chosen.y_range)
        case "typed-1d":
            return _typed_line(chosen.formula, chosen.range)
        case "drawn":
            return _sketched(chosen.drawn)
        case "regression":
            return _built_in("regression", *(getattr(chosen, name) for name in POINTS))
        case "correlated":
            return _built_in("correlated", chosen.correlation)
        case "two-modes":
            return _built_in("two-modes", chosen.offset)
    return _built_in(chosen.target)


@lru_cache(maxsize=32)
def _built_in(key: str, *numbers: float) -> sc.Target:
    if key == "regression":
        return sc.Regression(DATA_X, numbers)
    kinds: dict[str, Any] = {"ring": sc.Ring, "funnel": sc.Funnel, "banana": sc.Banana}
    kinds |= {"correlated": sc.CorrelatedGaussian, "two-modes": sc.TwoModes}
    return as_target(kinds[key](*numbers) if key in kinds else DENSITIES[key])


@lru_cache(maxsize=8)
def typed_joint(text: str, x_range: str, y_range: str) -> Typed:
    return sc.parse_joint(text, [_read_side(x_range), _read_side(y_range)])


def _read_side(text: str) -> tuple[float, float]:
    return finite_range(read_range(text, example="0 to 10"))


@lru_cache(maxsize=8)
def _typed_line(text: str, span: str) -> Line:
    return OwnLine(typed_target(text, span))


@lru_cache(maxsize=8)
def _sketched(heights: str) -> Line:
    return Sketched(drawn_target(heights))


def _is(key: str) -> Any:
    return lambda earlier: earlier.target == key


def joint_range(name: str) -> Any:
    return typed(
        f"Range of {name}",
        "-5 to 5",
        checked_by(_read_side),
        when=_is("typed"),
        help="For example, type `0 to 10`. Both ends must be finite. The target density is zero "
        "outside this range.",
    )


def joint_formula() -> Any:
    """Declare it after `x_range` and `y_range`."""
    return typed(
        "Unnormalised density p̃(x, y)",
        "exp(-x^2/2 - 2(y - sin(2x))^2)",
        lambda text, earlier: typed_joint(text, earlier.x_range, earlier.y_range).latex,
        when=_is("typed"),
        help="You can use any two letters. The volume under the surface does not have to be 1.",
    )


def suiting_target(
    function: Callable[..., Any], earlier: Earlier, *arguments: Hashable, otherwise: Hashable
) -> Any:
    """A default that suits the target. If a typed one cannot be made, its own box says why."""
    return worked_out(_attempt, earlier, otherwise, function, *arguments)


def _attempt(otherwise: object, function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return function(*arguments)
    except sc.InputError:
        return otherwise


def has_usual_size(earlier: Earlier) -> bool:
    """Whether the target is sure to be a few units wide, as the sliders for a step size assume."""
    return bool(earlier.target != "typed-1d")


def spread_of(target: Line) -> float:
    """For a Gaussian this is the standard deviation. Unlike that, it always exists."""
    return float(np.ptp(target.density.quantile([0.1587, 0.8413])) / 2)


def own_size(label: str, spreads: float, **more: Any) -> Any:
    """A typed target may have any width. Its step size `own_NAME` replaces the slider `NAME`."""

    def suited(earlier: Earlier) -> float:
        if has_usual_size(earlier):
            return 1
        chosen = Earlier(target=earlier.target, formula=earlier.formula, range=earlier.range)
        return float(suiting_target(_suited_size, chosen, spreads, otherwise=1))

    more = {"when": _is("typed-1d"), "low": SIZES[0], "high": SIZES[-1]} | more
    return setting(Ladder(label=label, default=suited, rungs=SIZES, **more))


def _suited_size(spreads: float, chosen: Earlier) -> float:
    wanted = spreads * spread_of(_typed_line(chosen.formula, chosen.range))
    return min(SIZES, key=lambda size: abs(np.log(size / wanted)))


def usual_step(step: float, earlier: Earlier) -> float:
    """A typed density of two variables may be far narrower than ours."""
    if earlier.target != "typed":
        return step
    return float(suiting_target(_suited_step, earlier, step, otherwise=step))


def _suited_step(step: float, earlier: Earlier) -> float:
    spread = mean_and_sd(target_of(earlier).nodes())[1].min()
    return step if spread > 0.5 else max(round(14 * step * spread), 1) / 20


def _point(number: int, default: float) -> Any:
    label = f"y value of point {number}"
    return slider(label, default, -4.0, 4.0, 0.1, when=_is("regression"), tucked=True)


def place(target: sc.Target, percent: Any) -> Floats:
    box = frame(target)
    return np.asarray(box[:, 0] + np.diff(box)[:, 0] * percent / 100)


@lru_cache(maxsize=32)
@np.errstate(all="ignore")
def _usual_start(target: sc.Target) -> Floats:
    """In percent of the picture: toward the lower left, but well within the target."""
    lattice = np.stack(np.meshgrid(*[np.arange(0, 101, 2)] * target.dimension), axis=-1)
    lattice = lattice.reshape(-1, target.dimension)
    log_p = target.log_p(place(target, lattice))
    log_p[log_p == np.inf] = -np.inf  # No chain can start at a pole.
    inside = lattice[log_p >= min(levels(target)[1], log_p.max())]
    return np.asarray(inside[((inside - 30) ** 2).sum(axis=1).argmin()])


def usual_percent(axis: int, earlier: Earlier) -> float:
    if "typed" in earlier.target:
        return float(suiting_target(_percent, earlier, axis, otherwise=50))
    return _percent(axis, earlier)


def _percent(axis: int, earlier: Earlier) -> float:
    return float(_usual_start(target_of(earlier))[min(axis, _last_axis(earlier))])


def _start(axis: int, name: str) -> Any:
    return slider(
        f"Start: {name} position (%)",
        partial(usual_percent, axis),
        0,
        100,
        when=lambda earlier: axis <= _last_axis(earlier) and not getattr(earlier, "origin", ""),
        tucked=True,
    )


def _last_axis(earlier: Earlier) -> int:
    return int(earlier.target not in LINES)


@dataclass(frozen=True)
class ChosenShape:
    target: str = targets("two-humps")
    drawn: str = setting(Drawn(label="Hand-drawn target", when=_is("drawn")))
    range: str = range_setting(_is("typed-1d"))
    formula: str = formula_setting(
        _is("typed-1d"),
        help="For example, type `θ^6 (1-θ)^3` or `x e^-x`, or paste LaTeX. The area under the "
        "curve does not have to be 1.",
    )
    x_range: str = joint_range("x")
    y_range: str = joint_range("y")
    joint: str = joint_formula()
    correlation: float = slider("Correlation", 0.8, -0.99, 0.99, 0.01, when=_is("correlated"))
    offset: float = slider("Modes at ±", 2, 0.0, 5.0, 0.1, when=_is("two-modes"))
    y1: float = _point(1, -1.6)
    y2: float = _point(2, -0.4)
    y3: float = _point(3, -0.3)
    y4: float = _point(4, 0.9)
    y5: float = _point(5, 1.0)
    y6: float = _point(6, 2.1)

    @property
    def p(self) -> sc.Target:
        return target_of(self)

    def range_note(self) -> str:
        if self.target == "typed-1d":
            return cut_off_note(self.formula, self.range)
        return volume_note(self.p) if self.target == "typed" else ""

    def size(self, name: str = "stride") -> float:
        """The step size with this name, from whichever of its two controls is in use."""
        return float(getattr(self, "own_" * (self.target == "typed-1d") + name))


@lru_cache(maxsize=8)
def volume_note(target: sc.Target) -> str:
    if not isinstance(target, Typed) or (share := share_cut_off(target)) < WORTH_A_NOTE:
        return ""
    return (
        f"The ranges leave out {f'about {share:.0%}' if share < 0.99 else 'over 99%'} of the "
        "volume under this formula. The target p is only the part inside the ranges."
    )


def start_knob(chosen: Any) -> Knob:
    ways = [
        notches(chosen, name, partial(np.interp, xp=[0, 100], fp=ends))
        for name, ends in zip(["start_x", "start_y"], frame(chosen.p), strict=False)
    ]
    x, y = np.append(chosen.start, 0)[:2]
    return Knob("start_x", "start", x, y, across=ways[0], up=ways[1] if ways[1:] else None)


@dataclass(frozen=True)
class Chosen(ChosenShape):
    """A view's settings extend these, and may declare `target` again with other options."""

    start_x: int = _start(0, "horizontal")
    start_y: int = _start(1, "vertical")

    @property
    def start(self) -> Floats:
        return place(self.p, np.array([self.start_x, self.start_y][: self.p.dimension]))

    def knobs(self, *more: Handle) -> Handles:
        """For the start, the target's shape and its data, in the panels of a `Stage`."""
        data = [
            Knob(
                name, f"point {name[1:]}", at, getattr(self, name), up=notches(self, name), label=""
            )
            for name, at in zip(POINTS, DATA_X, strict=True)
        ]
        shape = [*shape_knobs(self, self.p), *self.sketch()]
        return {"target": [*shape, start_knob(self), *more], "data": data}

    def sketch(self) -> list[Handle]:
        if not isinstance(self.p, Sketched):
            return []
        heights = self.p.density.pdf(PLACES)
        return [Sketch("drawn", "draw the target here", PLACES, heights, color="target")]

    def step_knob(self, name: str = "stride") -> Knob:
        """One step to the right of the start."""
        x, y, *_ = *self.start, 0
        at, words = (x + self.size(name), y), name.replace("stride", "step size")
        if self.target == "typed-1d":
            name = f"own_{name}"
            sizes = Notches(x + np.array(SIZES), [f"{name}={size:g}" for size in SIZES])
        else:
            sizes = notches(self, name, lambda steps: x + steps)
        return Knob(name, words, *at, across=sizes, color="proposal", label=words)
