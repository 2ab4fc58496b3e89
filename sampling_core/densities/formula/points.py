"""A formula in several letters, as a function of points."""

from dataclasses import dataclass

import numpy as np

from sampling_core.densities.formula.evaluate import evaluate
from sampling_core.densities.formula.intervals import Bounds
from sampling_core.densities.formula.tree import Node
from sampling_core.type_aliases import Floats


@dataclass(frozen=True)
class PointFormula:
    """The coordinates of the points lie along the last axis."""

    tree: Node
    places: tuple[tuple[str, int], ...]
    """Each letter, with its coordinate."""

    @property
    def axes(self) -> set[int]:
        return {place for letter, place in self.places if letter in self.tree.variables}

    @np.errstate(all="ignore")
    def __call__(self, z: Floats) -> Floats:
        columns = {letter: z[..., i].ravel().astype(float, copy=False) for letter, i in self.places}
        values = evaluate(self.tree, columns).plain
        return np.full(z[..., 0].size, values, dtype=float).reshape(z.shape[:-1])

    def bounds(self, low: Floats, high: Floats) -> Bounds:
        """For cells with these corners. A slope is the most that f can differ from its middle."""
        half = (high - low) / 2
        cells = {
            letter: Bounds((low + half)[:, i], (low[:, i], high[:, i]), (-half[:, i], half[:, i]))
            for letter, i in self.places
        }
        found: Bounds = evaluate(self.tree, cells).plain
        return found
