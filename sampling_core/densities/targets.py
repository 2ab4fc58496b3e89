"""The built-in targets. None is cut off: each has its true tails."""

import numpy as np

from sampling_core.densities.density import Density, spread_edges
from sampling_core.densities.quadrature import Function

_LINE = (-np.inf, np.inf)


def smooth_density(
    name: str,
    latex: str,
    log_formula: Function,
    bulk: tuple[float, float],
    support: tuple[float, float] = _LINE,
) -> Density:
    return Density(name, log_formula, support, spread_edges(*bulk, support), latex, (), log_formula)


TARGETS = {
    # MacKay, Information Theory, Inference, and Learning Algorithms, chapter 29.
    "two-humps": smooth_density(
        "Two close modes",
        r"e^{0.4(z-0.4)^2 - 0.08z^4}",
        lambda z: 0.4 * (z - 0.4) ** 2 - 0.08 * z**2 * z**2,
        (-4, 4),
    ),
    "skewed": smooth_density(
        "Skewed", r"z\,e^{-1.5z},\ z > 0", lambda z: np.log(z) - 1.5 * z, (0, 8), (0, np.inf)
    ),
    "peaked": smooth_density(
        "Sharp peak",
        r"e^{-z^2/2} + 8e^{-50(z-1)^2}",
        lambda z: np.logaddexp(-(z**2) / 2, np.log(8) - 50 * (z - 1) ** 2),
        (-4, 4),
    ),
    "gaussian": smooth_density("Gaussian", r"e^{-z^2/2}", lambda z: -(z**2) / 2, (-8, 8)),
    "cauchy": smooth_density(
        "Cauchy (heavy tails)", r"\frac{1}{1+z^2}", lambda z: -np.log1p(z**2), (-8, 8)
    ),
    "far-modes": smooth_density(
        "Two far modes",
        r"e^{-(z+5)^2/2} + e^{-(z-5)^2/2}",
        lambda z: np.logaddexp(-((z + 5) ** 2) / 2, -((z - 5) ** 2) / 2),
        (-10, 10),
    ),
    # Bishop, Pattern Recognition and Machine Learning, figure 11.5.
    "gamma": smooth_density(
        "Gamma(10)", r"z^9 e^{-z},\ z > 0", lambda z: 9 * np.log(z) - z, (0, 32), (0, np.inf)
    ),
}
