"""Finds a formula's narrow features by interval arithmetic. No number of points could."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import count, product
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from sampling_core.densities.formula.points import PointFormula
from sampling_core.densities.formula.tree import Node
from sampling_core.type_aliases import Floats

HALVINGS, KEPT, FINEST = 6, 8, 2.0**-36
"""In each round, every cell is halved so often, and so many cells are kept by each measure."""
NEAR = 2.0**-24
"""A singularity within this fraction of the box counts as being at a point."""
TAME = 16
"""A term hides nothing if it cannot be so much steeper than the range of its values."""
CORNERS = np.array(list(product([0, 1], repeat=HALVINGS)))


class Suspect(NamedTuple):
    point: Floats
    is_bounded: bool


@lru_cache(maxsize=64)
@np.errstate(all="ignore")
def suspects(f: PointFormula, box: tuple[tuple[float, float], ...]) -> list[Suspect]:
    """The points of a finite box at which the terms of f change most abruptly."""
    low, high = np.array(box).T
    terms = (
        PointFormula(term, f.places) for term in _terms(f.tree) if term.args and term.variables
    )
    if not (points := [each for term in terms for each in _roughest(term, low, high)]):
        return []
    near = [(points + side * NEAR * (high - low)).clip(low, high) for side in (-1, 1)]
    return list(map(Suspect, points, np.isfinite(np.subtract(*f.bounds(*near).value))))


def _terms(node: Node, is_term: bool = True) -> Iterator[Node]:
    """Those of a sum, and of any sum that is a factor. One term then cannot hide another."""
    is_sum = node.kind in ("+", "-")
    if is_term and not is_sum:
        yield node
    for arg in node.args if is_sum or node.kind in ("*", "/", "negate") else ():
        yield from _terms(arg, is_sum)


def _roughest(f: PointFormula, low: Floats, high: Floats) -> list[Floats]:
    """Keep halving the cells in which f may vary most, and those in which it may be steepest."""
    axes = sorted(f.axes)
    corners, width, extremes = low[None], high - low, list[tuple[float, Floats]]()
    for first in count(0, HALVINGS):
        halves = np.zeros((HALVINGS, len(low)))
        for i in range(HALVINGS):
            axis = axes[(first + i) % len(axes)]
            halves[i, axis] = width[axis] = width[axis] / 2
        corners = (corners[:, None] + CORNERS @ halves).reshape(-1, len(low))
        bounds, fraction = f.bounds(corners, corners + width), (width / (high - low))[axes].max()
        spread, slope = bounds.value[1] - bounds.value[0], abs(np.array(bounds.slope)).max(axis=0)
        if not first and 2 * slope.max() / fraction <= TAME * np.ptp(bounds.middle):
            return []
        for end in (bounds.middle.argmin(), bounds.middle.argmax()):
            extremes.append((bounds.middle[end], corners[end] + width / 2))
        widest, steepest = np.argsort(-spread), np.lexsort([-spread, -slope])
        if fraction <= FINEST:
            break
        corners = corners[np.union1d(widest[:KEPT], steepest[:KEPT])]
    found = [corners[cell] + width / 2 for cell in {widest[0], steepest[0]}]
    if np.isinf(spread).any() or np.isfinite(slope).all():
        return found
    # There is a jump, and the last cells may all lie just outside a small plateau.
    return found + [best(extremes, key=itemgetter(0))[1] for best in (min, max)]
