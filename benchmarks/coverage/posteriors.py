"""Posteriors as users write them: Python functions of made-up data, with no grid to check them."""

from collections.abc import Iterator

import numpy as np

import sampling_core as sc
from benchmarks.coverage.kernels import last, problem
from benchmarks.coverage.tally import Family, Problem
from sampling_core.type_aliases import Floats


def hierarchy(effects: Floats, errors: Floats) -> tuple[sc.Target, float]:
    """A centred normal hierarchy, and the exact mean of its last coordinate, log τ.

    The priors are μ ~ N(0, 5²) and τ ~ half-Cauchy(5).
    """

    def log_prior(mu: Floats, log_tau: Floats) -> Floats:
        return np.asarray(log_tau - mu**2 / 50 - np.log1p(np.exp(2 * log_tau) / 25))

    def log_posterior(z: Floats) -> Floats:
        theta, mu, log_tau = z[..., :-2], z[..., -2], z[..., -1]
        misses, offsets = (effects - theta) / errors, theta - mu[..., None]
        squares = np.vecdot(misses, misses) + np.vecdot(offsets, offsets) * np.exp(-2 * log_tau)
        return np.asarray(log_prior(mu, log_tau) - len(effects) * log_tau - squares / 2)

    # With the groups' means summed out, two coordinates are left for a grid.
    mu, log_tau = np.meshgrid(np.linspace(-30, 30, 600), np.linspace(-12, 7, 400))
    variances = errors**2 + np.exp(2 * log_tau)[..., None]
    fit = ((effects - mu[..., None]) ** 2 / variances + np.log(variances)).sum(axis=-1)
    logs = log_prior(mu, log_tau) - fit / 2
    exact = float(np.average(log_tau, weights=np.exp(logs - logs.max())))
    return sc.Target(log_posterior, len(effects) + 2), exact


def regression(design: Floats, y: Floats) -> tuple[sc.Target, Floats]:
    """With flat priors and unit noise, and the exact means of its coefficients."""

    def log_posterior(z: Floats) -> Floats:
        residuals = y - z @ design.T
        return np.asarray(-np.vecdot(residuals, residuals) / 2)

    return sc.Target(log_posterior, design.shape[1]), np.asarray(np.linalg.lstsq(design, y)[0])


def hierarchies(seed: int = 0) -> Iterator[Problem]:
    dice = np.random.default_rng(seed)
    for groups in (3, 4, 5, 6, 8, 10):
        for noise in (0.3, 3):  # Weak data leave τ free to vanish, which makes a funnel.
            errors = noise * dice.uniform(0.7, 1.4, groups)
            effects = dice.normal(1, dice.uniform(1.5, 3), groups) + dice.normal(0, errors)
            target, exact = hierarchy(effects, errors)
            step = dice.uniform(1, 2) * min(noise, 1.5) / groups**0.5
            yield problem(sc.metropolis, target, last, exact, burn_in=2000, step=step, draws=20_000)


def regressions(seed: int = 0) -> Iterator[Problem]:
    dice = np.random.default_rng(seed)
    for columns in (2, 3, 5):
        for offset in (0, 3, 100, 2000):  # An uncentred column ties its slope to the intercept.
            design = dice.normal(size=(40, columns)) + offset * (np.arange(columns) == columns - 1)
            design[:, 0] = 1
            y = (design - design.mean(axis=0)) @ dice.normal(size=columns) + dice.normal(size=40)
            target, exact = regression(design, y)
            step = 2 / np.linalg.norm(design, axis=0).max() / columns**0.5
            how = {"burn_in": 1000, "step": step, "draws": 6000, "start": np.zeros(columns)}
            yield problem(sc.metropolis, target, last, exact[-1], offset == 0, **how)


def poles() -> Iterator[Problem]:
    """Gamma densities. Below the shape 1 they are infinite at 0, as under a vague prior."""

    def gamma(shape: float, end: float) -> sc.Target:
        return sc.Target(lambda z: (shape - 1) * np.log(last(z)) - last(z), 1, bounds=[(0, end)])

    for shape in (0.15, 0.3, 0.45, 0.6, 0.8):
        for step, end in (0.3, np.inf), (1.5, np.inf), (1, 30):
            how = {"burn_in": 500, "step": step, "draws": 8000}
            yield problem(sc.metropolis, gamma(shape, end), last, shape, **how)  # type: ignore[arg-type]


def families() -> list[Family]:
    return [
        Family("Random hierarchical models", hierarchies, 50),
        Family("Random regressions", regressions, 100),
        Family("Poles at a bound", poles, 60),
    ]
