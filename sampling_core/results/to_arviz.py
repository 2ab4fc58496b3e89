"""A run's samples in ArviZ's own structure."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sampling_core.errors import InputError, NoEstimate
from sampling_core.logs import effective_size
from sampling_core.resampling import resample
from sampling_core.results.trace import Variable


def to_arviz(variables: Sequence[Variable]) -> Any:
    try:
        import arviz
    except ImportError:
        raise InputError("to_arviz needs ArviZ. Install it with: pip install arviz") from None
    picked = _unweighted(variables[0]) if variables else slice(None)
    posterior, dims, coords = {}, {}, {}
    for each in variables:
        name = each.name + "_" * (each.name in ("chain", "draw"))  # ArviZ would drop those.
        posterior[name] = draws = each.draws[:, picked]
        if each.states:  # ArviZ would average the states' numbers, so each gets a 0 or a 1.
            posterior[name] = (draws[..., None] == np.arange(len(each.states))).astype(np.int8)
            dims[name] = [f"{each.name} state"]
            coords[f"{each.name} state"] = list(each.states)
    is_before_1 = arviz.__version__.startswith("0.")
    groups = posterior if is_before_1 else {"posterior": posterior}
    return arviz.from_dict(groups, dims=dims, coords=coords)


def _unweighted(variable: Variable) -> Any:
    """ArviZ ignores weights. It gets as many samples as the weighted ones are worth."""
    logs = variable.log_weights
    if not (count := variable.draws.size if logs is None else round(effective_size(logs))):
        raise NoEstimate(
            "Every sample in this run was rejected or has weight 0, so there is nothing to convert."
        )
    return slice(None) if logs is None else resample(logs, count, rng=0).parents
