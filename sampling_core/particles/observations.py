"""A series of observations, from whatever holds it. NaN stands for one that is missing."""

from collections.abc import Mapping, Set
from typing import Any

import numpy as np

from sampling_core.errors import InputError
from sampling_core.type_aliases import Floats


def in_order(observations: Any) -> list[Any]:
    """One entry for each time. A data frame gives its rows."""
    if isinstance(observations, Mapping | Set):
        raise InputError(
            f"Give the observations as a list, in the order of time. A "
            f"{type(observations).__name__} does not say which numbers they are, or in what order."
        )
    if hasattr(observations, "isna"):  # pandas has several marks for a missing value.
        observations = observations.astype(object).where(observations.notna(), np.nan)
        rows = np.array(observations.to_numpy().tolist())
        observations = rows[:, 0] if rows.shape[1:] == (1,) else rows
    elif hasattr(observations, "columns"):
        observations = np.asarray(observations)
    if np.ma.is_masked(observations):
        observations = observations.astype(float).filled(np.nan)
    if not np.iterable(observations) or not (seen := list(observations)):
        raise InputError("Give a list of at least one observation.")
    return [np.nan if each is np.ma.masked else each for each in seen]


def as_numbers(observations: Any) -> Floats:
    """For a model that observes one number at a time."""
    seen = in_order(observations)
    try:
        return np.array(seen, dtype=float).reshape(len(seen))
    except (TypeError, ValueError):
        raise InputError(
            "The observations must be one list or column of numbers. Write NaN or None for one "
            "that is missing."
        ) from None
