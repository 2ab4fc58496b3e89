"""What to change in a model whose chains have not mixed."""

import numpy as np

from sampling_core.models.doubts import Fault, flat_axes
from sampling_core.models.gaussian import climb
from sampling_core.models.names import listed
from sampling_core.models.posterior import Posterior
from sampling_core.models.simulate import improper_priors, simulate
from sampling_core.models.unexplored import WIDEST_SEARCH
from sampling_core.randomness import generator
from sampling_core.type_aliases import Floats

NEGLIGIBLE = 1e-6
STRIDE = 1e10
"""In conditional standard deviations. Even a cubic in years has a narrower posterior."""


def exact_fit(posterior: Posterior, z: Floats) -> Fault | None:
    """Made-up data often have no noise. Data that are simulated from the best fit equal them."""
    model = posterior.model
    # With a parameter for each row, any data can be fitted exactly.
    columns = [y for y in model.observed if not y.family.is_discrete and y.size >= model.dimension]
    if not columns or model.dimension > WIDEST_SEARCH or posterior.is_discrete.any():
        return None
    best = posterior.values(climb(posterior, z[:2]).ends)
    for each in columns:
        y = model.data_of(each)
        misses = abs(simulate(model, each, best, generator(0)) - y).max(axis=1)
        if each.size > 1 and (misses < NEGLIGIBLE * (np.ptp(y) or abs(y[0]) or 1)).any():
            return Fault(
                f"the model fits {each.shown} exactly",
                "The data have no noise, so the likelihood grows without limit as its scale "
                "shrinks to 0. Use data with some noise, or give the scale a fixed value.",
            )
    return None


def on_mixing(posterior: Posterior, z: Floats, name: str) -> str:
    if names := _confounded(posterior, z):
        return (
            f"The data cannot tell {listed(names)} apart, because these can change together "
            "without changing the likelihood. With flat priors, the posterior is then improper. "
            "Remove one of them, or give them proper priors."
        )
    flat = " A flat prior may have made it improper." * bool(improper_priors(posterior.model))
    return (
        f"The posterior may have several modes, or {name} may be strongly correlated with another "
        f"parameter.{flat} Look at the traces and the pairs. Check that the data can tell the "
        "parameters apart, centre the predictors, and try narrower priors or another method."
    )


def _confounded(posterior: Posterior, z: Floats) -> list[str]:
    """The flat parameters in a direction along which the density never changes.

    Every gradient is at right angles to such a direction, so it is a singular vector of theirs.
    """
    model = posterior.model
    axes = np.setdiff1d(flat_axes(model), np.flatnonzero(posterior.is_log))
    if not 1 < len(axes) <= WIDEST_SEARCH:
        return []
    slopes = posterior.gradient(z[:: len(z) // 400 + 1])[:, axes]
    scales = slopes.std(axis=0)
    if not (np.isfinite(scales) & (scales > 0)).all():
        return []
    directions = np.linalg.svd(slopes / scales, full_matrices=False).Vh
    moves = np.zeros((len(directions), model.dimension))
    moves[:, axes] = STRIDE * directions / scales
    is_level = abs(posterior.log_p(z[-1] + moves) - posterior.log_p(z[-1:])) < 0.1
    is_involved = (abs(directions[is_level]) > NEGLIGIBLE).any(axis=0)
    return [model.names[axis] for axis in axes[is_involved]]
