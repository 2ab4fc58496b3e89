"""The coordinates in which independent proposals are fitted."""

import numpy as np

from sampling_core.chains.target import Target
from sampling_core.models.posterior import Posterior
from sampling_core.type_aliases import Floats

LINEAR = 4
"""Up to about this size, whole numbers stay evenly spaced."""


class Stretched(Target):
    """A posterior whose large whole numbers are on a log scale, as its positive parameters are.

    A population size trades off against a rate. That ridge is straight if both are on log scales.
    Otherwise it bends so sharply that fitted proposals miss the end with the small populations.
    """

    def __init__(self, posterior: Posterior) -> None:
        self.posterior, self._dimension = posterior, posterior.dimension
        self._axes = np.flatnonzero(posterior.is_discrete)

    def from_posterior(self, z: Floats) -> Floats:
        u = z.copy()
        u[..., self._axes] = np.arcsinh(z[..., self._axes] / LINEAR)
        return u

    def to_posterior(self, u: Floats) -> Floats:
        z = u.copy()
        z[..., self._axes] = LINEAR * np.sinh(u[..., self._axes])
        return z

    def log_p(self, z: Floats) -> Floats:
        if not len(self._axes):
            return self.posterior.log_p(z)
        log_jacobian = np.logaddexp(z[..., self._axes], -z[..., self._axes]).sum(axis=-1)
        return np.asarray(self.posterior.log_p(self.to_posterior(z)) + log_jacobian)

    log_density = log_p

    def gradient(self, z: Floats) -> Floats:
        """Along the continuous coordinates."""
        return self.posterior.gradient(self.to_posterior(z))
