"""Where a denominator is 0. A ratio may then have no mean, although no sample comes near."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from sampling_core.densities.formula.tree import Node
from sampling_core.models.model import ByName, Model
from sampling_core.models.names import spelled
from sampling_core.type_aliases import Bools, Floats

Entries = Callable[[Floats], Floats]
"""From points to values, with its entries on the last axis."""
MOST_AXES, MOST_ENTRIES, MOST_STEPS, CROSSINGS, ZOOMS = 20, 200, 40, 3, 18
NEAR, NEARER = 1e-7, 1e-9
STEEPEST = -1e6
"""A log probability that falls by more than this falls faster than any power."""
OUTWARD = np.append(0, np.geomspace(0.1, 1e7, 40))
"""In standard deviations."""


def denominators(model: Model, node: Node) -> list[Entries]:
    """The factors of all that the expression divides by, here or in a definition that it uses."""
    seen: set[tuple[Node, bool]] = set()

    def factors(nodes: Iterable[Node], is_below: bool) -> Iterator[Node]:
        for each in nodes:
            if (each, is_below) in seen or model.is_fixed([each]):
                continue
            seen.add((each, is_below))
            if each.kind == "name" and (defined := model.layout.defined.get(spelled(each.text))):
                yield from factors(defined.args, is_below)
            elif each.kind == "/":
                yield from factors(each.args[:1], is_below)
                yield from factors(each.args[1:], True)
            elif each.kind == "^":
                yield from factors(each.args[:1], is_below or each.args[1].kind != "number")
                yield from factors(each.args[1:], False)
            elif is_below and each.kind in ("*", "abs", "sqrt", "negate"):
                yield from factors(each.args, True)
            else:
                yield from [each] * is_below
                yield from factors(each.args, False)

    def values_of(factor: Node) -> Entries:
        rows = model.layout.complete_rows([factor], model.layout.length([factor]))
        some = rows[:: len(rows) // MOST_ENTRIES + 1]
        return lambda points: model.evaluate([factor], some, points)[0]

    return [values_of(factor) for factor in factors([node], False)]


def intermediates(
    f: Callable[[dict[str, Floats]], Any], model: Model, points: Floats
) -> list[Entries]:
    """We cannot read a Python function, so any array that it computes with may be a denominator."""

    def operands(points: Floats) -> list[Floats]:
        seen: list[Floats] = []

        class Watched(np.ndarray):
            def __array_ufunc__(
                self, ufunc: np.ufunc, method: Any, *args: Any, **kwargs: Any
            ) -> Any:
                seen.extend(np.array(a, dtype=float) for a in args if isinstance(a, Watched))
                plain = [np.asarray(a) if isinstance(a, Watched) else a for a in args]
                if "out" in kwargs:
                    kwargs["out"] = tuple(map(np.asarray, kwargs["out"]))
                result = getattr(ufunc, method)(*plain, **kwargs)
                return result.view(Watched) if isinstance(result, np.ndarray) else result

        with suppress(Exception):  # What it computed until then is still of use.
            f(ByName(model, points, Watched))
        shape = points.shape[:2]
        return [a.reshape(*shape, -1)[..., :MOST_ENTRIES] for a in seen if a.shape[:2] == shape]

    def values_of(step: int) -> Entries:
        # A function that branches may take fewer steps at other points.
        return lambda points: [*operands(points), points][: step + 1][-1]

    steps = {each.tobytes(): step for step, each in enumerate(operands(points[None]))}
    return [values_of(step) for step in list(steps.values())[-MOST_STEPS:]]


@np.errstate(all="ignore")
def linked_moves(f: Entries, points: Floats) -> Floats:
    """Moves of one standard deviation, up and down, in each parameter on which f depends most."""
    values = f(points[None])[0]
    sizes = np.nan_to_num(np.log(abs(values))).clip(-99, 99).sum(axis=1)
    sd = points.std(axis=0)
    links = np.nan_to_num(abs((sizes - sizes.mean()) @ (points - points.mean(axis=0))) / sd)
    moves = (np.argsort(-links)[:MOST_AXES, None] == np.arange(len(sd))) * sd
    moves = moves[(f(points[0] + moves[None])[0] != values[0]).any(axis=1)]
    return np.vstack([moves, -moves])


@np.errstate(all="ignore")
def near_poles(
    denominator: Entries,
    points: Floats,
    log_p: Callable[[Floats], Floats],
    mirrors: Iterable[Bools],
) -> tuple[Floats, Floats]:
    """Pairs of points ever nearer a pole, and how the log probability changes between them.

    We move one parameter at a time, to where the denominator changes its sign or the density ends.
    The numerator's sign may matter, so we also negate the coordinates in each of the `mirrors`.
    """
    start, moves = points[0], linked_moves(denominator, points)

    def crossings(distances: Floats) -> Bools:
        line = start + distances[..., None] * moves[:, None]
        signs, is_inside = np.sign(denominator(line)), log_p(line) > -np.inf
        is_crossed = (signs[:, 1:] != signs[:, :-1]).any(axis=2) | ~is_inside[:, 1:]
        return np.asarray(is_crossed & is_inside[:, :-1])

    if len(moves):
        is_crossed = crossings(OUTWARD)
        lines, cells = np.nonzero(is_crossed & (is_crossed.cumsum(axis=1) <= CROSSINGS))
        moves, low, width = moves[lines], OUTWARD[cells], np.diff(OUTWARD)[cells]
    if not len(moves):
        return np.empty((2, 0, len(start))), np.empty(0)
    for _ in range(ZOOMS):
        width = width / 6
        low = low + width * crossings(low[:, None] + width[:, None] * np.arange(7)).argmax(axis=1)
    factors = np.array([[1 - NEAR, 1 + NEAR], [1 - NEARER, 1 + NEARER]])  # On each side.
    near = (start + np.multiply.outer(factors, low[:, None] * moves)).reshape(2, -1, len(start))
    near = np.hstack([near, *(np.where(each, -near, near) for each in mirrors)])
    logs, (first, second) = log_p(near), denominator(near)
    growth = logs[1] - logs[0] + np.log(NEARER / NEAR)
    # Where rounding alone has made a denominator 0, it no longer changes.
    is_pole = (abs(np.log(abs(second / first))) > 1).any(axis=1) & (growth > STEEPEST)
    return near[:, is_pole], growth[is_pole]
