"""Signs that many short chains have not converged.

Arguments are the shares of a stretch of sweeps that each chain spent in one state, with the chains
along the last axis. R-hat would ask each chain alone to have seen the whole posterior. An average
of many needs less: that where they started no longer shows.
"""

import numpy as np
from scipy.special import stdtrit

from sampling_core.type_aliases import Bools, Floats

FALSE_ALARM = 2e-5
"""The chance that converged chains fail one comparison, on one side."""
ONE_SHORT_STAY = 0.2
"""Keeps a single visit to a rare state, which happens to span both stretches, from counting."""


def persistence(early: Floats, late: Floats) -> Floats:
    """How much of the differences between chains lasts from one stretch to the next.

    It is near 0 for chains that forget, and near 1 if even one is stuck apart from the rest.
    """
    before, after = (each - each.mean(axis=-1, keepdims=True) for each in (early, late))
    spread = (before**2 + after**2).sum(axis=-1) + ONE_SHORT_STAY
    return np.asarray(2 * (before * after).sum(axis=-1) / spread)


def linked(first: Floats, second: Floats) -> Bools:
    """Chains that differ in one share differ in the other too: they correlate by over 0.2."""
    a, b = (each - each.mean(axis=-1, keepdims=True) for each in (first, second))
    return np.asarray(
        (a * b).sum(axis=-1) ** 2 > 0.2**2 * (a**2).sum(axis=-1) * (b**2).sum(axis=-1)
    )


def lingering(whole: Floats, warming: Floats, kept: Floats) -> Floats:
    """How far the starts may still pull the average, going by how the burn-in differed from it.

    The factors are those of a pull that fades exponentially, with a `persistence` of 0.5. The
    whole burn-in measures it with less noise. Its later half shows when it had faded early.
    """
    shift = whole - kept
    beyond_noise = shift.mean(axis=-1) ** 2 - 2 * shift.var(axis=-1) / shift.shape[-1]
    by_whole = 2.5 * np.sqrt(np.maximum(beyond_noise, 0))
    return np.asarray(np.minimum(by_whole, 0.6 * abs((warming - kept).mean(axis=-1))))


def apart(chains: Floats, scouts: Floats) -> Bools:
    """The two kinds of chain differ by more than chance allows (Student's two-sample test)."""
    many, few = chains.shape[-1], scouts.shape[-1]
    if not few or many + few == 2:
        return np.zeros(chains.shape[:-1], dtype=bool)
    variance = (many * chains.var(axis=-1) + few * scouts.var(axis=-1)) / (many + few - 2)
    gap = chains.mean(axis=-1) - scouts.mean(axis=-1)
    return _beyond_chance(gap, np.sqrt(variance * (1 / many + 1 / few)), many + few - 2)


def drifting(early: Floats, late: Floats) -> Bools:
    """The chains moved the same way between two stretches of the run (Student's paired test)."""
    change, freedom = late - early, late.shape[-1] - 1
    error = change.std(axis=-1) / np.sqrt(max(freedom, 1))
    return _beyond_chance(change.mean(axis=-1), error, freedom)


def _beyond_chance(difference: Floats, error: Floats, freedom: int) -> Bools:
    """Chains that all agree exactly have no spread to judge by, so they never fail."""
    return np.asarray((error > 0) & (abs(difference) > stdtrit(freedom, 1 - FALSE_ALARM) * error))
