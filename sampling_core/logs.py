"""Arithmetic on numbers held as logs, so that neither exp(800) nor exp(−800) is a problem."""

import numpy as np

from sampling_core.type_aliases import Floats


@np.errstate(divide="ignore")
def log(values: Floats) -> Floats:
    """The log of 0 is −inf, and no cause for a warning."""
    return np.log(values)


def log_sum(logs: Floats) -> float:
    """log Σ exp(logs), without the overhead of SciPy's general version."""
    top = logs.max(initial=-np.inf)
    return float(top + np.log(np.exp(logs - top).sum()) if np.isfinite(top) else top)


def log_sum_along(logs: Floats, axis: int) -> Floats:
    if logs.size < 500:  # One call is then the quicker, although each number costs more.
        return np.asarray(np.logaddexp.reduce(logs, axis))
    peak = logs.max(axis, keepdims=True, initial=-1e300)  # Finite, even for zeros.
    return np.asarray(log(np.exp(logs - peak).sum(axis)) + peak.squeeze(axis))


def log_mean(logs: Floats) -> float:
    return log_sum(logs) - float(np.log(logs.size))


def effective_size(log_weights: Floats) -> float:
    """The effective sample size (Σw)² / Σw², or 0 if every weight is 0."""
    heaviest = log_weights.max(initial=-np.inf)
    if heaviest == -np.inf:
        return 0.0
    weights = np.exp(log_weights - heaviest)
    return float(weights.sum() ** 2 / (weights**2).sum())
