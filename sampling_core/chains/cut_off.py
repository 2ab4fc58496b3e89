"""What the bounds leave out of a formula in x and y that plainly goes on as a density."""

from itertools import product

import numpy as np

from sampling_core.chains.typed import Typed

INNER, OUTER, REACH = 200, 100, 100
"""Cells between the bounds, and beyond each. Those grow, and reach so many widths."""


@np.errstate(all="ignore")
def share_cut_off(target: Typed) -> float:
    """A side does not count if the formula needs it: it is zero there, or does not fade beyond."""
    assert target.bounds is not None
    beyond = np.geomspace(1 / INNER, REACH, OUTER)
    unit = np.r_[-beyond[::-1], np.linspace(0, 1, INNER + 1), 1 + beyond]
    edges = [low + (high - low) * unit for low, high in target.bounds]
    middles = [(each[1:] + each[:-1]) / 2 for each in edges]
    logs = target.log_formula(np.stack(np.meshgrid(*middles, indexing="ij"), axis=-1))
    inside = slice(OUTER, -OUTER)
    masses = np.exp(logs - np.nanmax(logs[inside, inside])) * np.outer(*map(np.diff, edges))
    kept = [[OUTER, OUTER + INNER], [OUTER, OUTER + INNER]]
    for axis, side in product(range(2), repeat=2):
        strips = np.moveaxis(masses, axis, 0)[:, inside].sum(axis=1)
        outward = strips[-OUTER:] if side else strips[OUTER - 1 :: -1]
        edge = np.full((INNER, 2), target.bounds[axis, side])
        edge[:, 1 - axis] = middles[1 - axis][inside]
        goes_on = np.isfinite(target.log_formula(edge)).any()
        if goes_on and outward[-OUTER // 10 :].sum() < outward.sum() / 20 < np.inf:
            kept[axis][side] = side * len(strips)
    whole = np.nansum(masses[*(slice(*ends) for ends in kept)])
    return float(1 - np.nansum(masses[inside, inside]) / whole) if whole < np.inf else 0
