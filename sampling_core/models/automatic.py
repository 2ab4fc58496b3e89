"""Chooses the method: independent proposals where they fit the posterior, and otherwise HMC."""

import math
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from numpy.random import Generator

from sampling_core.chains.kernels.momentum import hamiltonian_step
from sampling_core.models import doubts, independence
from sampling_core.models.gaussian import Gaussian, climb
from sampling_core.models.model import Model
from sampling_core.models.names import listed
from sampling_core.models.pilot import Proposal
from sampling_core.models.posterior import Posterior, has_non_centred_form
from sampling_core.models.running import Goal, Outcome, run_until
from sampling_core.models.simulate import improper_priors
from sampling_core.models.starts import find_starts, prior_points
from sampling_core.models.stretched import Stretched
from sampling_core.models.trace import ModelChains
from sampling_core.models.updates import discrete_updates, scale_updates, with_updates
from sampling_core.models.warm_up import Warm, warm_up
from sampling_core.type_aliases import Bools, Floats

WIDEST_PROPOSAL, CLIMBERS = 30, 8
NEAR_THE_PRIOR = 25
"""The prior is a start for the proposal if its better samples differ by less in log likelihood."""
MOST_LEAPFROGS, RETRIES = 64, 3
LONGEST, MOST_GRADIENTS = 8_000, 64_000
"""Limits on each chain of HMC, for an ESS of 400."""


class SeveralModes(Exception):
    def __init__(self, points: Floats) -> None:
        self.points = points


def automatic(model: Model, goal: Goal, chains: int | None, rng: Generator) -> ModelChains:
    from_prior = prior_points(model, rng)
    forms = [Posterior(model, names) for names in doubts.relative_names(model)]
    is_small, modes = model.dimension <= WIDEST_PROPOSAL, None

    pilot = 100 + 50 * model.dimension + 500 * (model.rows < 200)

    def by_proposals(posterior: Posterior, fit: Gaussian | None) -> ModelChains | None:
        with suppress(np.linalg.LinAlgError):  # No Gaussian fits a posterior that has no width.
            if found := independence.adapt(Stretched(posterior), fit, pilot, rng):
                run = _by_proposals(posterior, *found, goal, chains or 4, from_prior, rng)
                return run if _is_final(run) else None
        return None

    try:
        for posterior in reversed(forms) if is_small else ():
            for fit in _first_fits(posterior, from_prior, rng):
                if (run := by_proposals(posterior, fit)) and run.fault and run.fault.point:
                    points = np.array([run.fault.point, run.samples[0, -1]])
                    raise SeveralModes(posterior.coordinates(points))
                if run:
                    return run
    except SeveralModes as several:
        forms, modes = [posterior], several.points

    count = chains or (8 if model.rows + model.dimension < 2000 else 4)
    for posterior in forms:
        z = find_starts(posterior, from_prior, count, rng) if modes is None else modes
        warm = warm_up(posterior, z[np.arange(count) % len(z)], rng, goal.progress)
        if posterior is not forms[-1] and (
            led := doubts.led_by_priors(posterior, warm.points, rng)
        ):
            points = posterior.values(warm.state.z)
            posterior = Posterior(model, posterior.relative | led)
            warm = warm_up(posterior, posterior.coordinates(points), rng, goal.progress)
        # A posterior that is highest at a wall has no Laplace's approximation, but this will do.
        if (
            is_small
            and modes is None
            and (run := by_proposals(posterior, _cloud(posterior, warm, rng)))
        ):
            return run
        run = _by_trajectories(posterior, warm, goal, from_prior, rng)
        if _is_final(run) or posterior.relative == forms[-1].relative:
            break
    assert run
    return run


def _is_final(run: ModelChains) -> bool:
    """Whether it has error bars, or a fault that another method would only hide."""
    return not run.fault or run.fault.reason in (doubts.IMPROPER, doubts.MISSED)


def _cloud(posterior: Posterior, warm: Warm, rng: Generator) -> Gaussian | None:
    """A discrete parameter's value stands for an interval of the width 1."""
    z = warm.points + posterior.is_discrete * rng.uniform(-0.5, 0.5, warm.points.shape)
    return independence.refit(Stretched(posterior).from_posterior(z), np.zeros(len(z)))


def _first_fits(
    posterior: Posterior, from_prior: Floats, rng: Generator
) -> Iterator[Gaussian | None]:
    """Guesses at the posterior, the cheapest first: the weighted prior, and Laplace's."""
    model, z = posterior.model, posterior.coordinates(from_prior)
    is_finite = np.isfinite(z).all(axis=1)
    if not improper_priors(model) and is_finite.mean() > 0.5 and len(z) > 100:
        logs = np.sort(log_likelihood := model.log_likelihood(from_prior[is_finite]))
        if logs[-1] - logs[-len(logs) // 10] < NEAR_THE_PRIOR or posterior.is_discrete.any():
            u = Stretched(posterior).from_posterior(z[is_finite])
            yield independence.refit(u, log_likelihood)
    if not posterior.is_discrete.any():
        modes = climb(posterior, find_starts(posterior, from_prior, CLIMBERS, rng)).modes
        if len(modes) > 1:
            raise SeveralModes(np.array([mode.mean for mode in modes]))
        yield from modes
        if not modes and posterior.relative:  # The non-centred form can do without a mode.
            yield Gaussian(np.zeros(model.dimension), np.eye(model.dimension))


def _by_proposals(
    posterior: Posterior,
    proposal: Proposal,
    thinning: int,
    goal: Goal,
    chains: int,
    from_prior: Floats,
    rng: Generator,
) -> ModelChains:
    # The first possible proposal replaces this start.
    z, log_weight = np.zeros((chains, posterior.dimension)), np.full(chains, -np.inf)
    target, burn_in = Stretched(posterior), 12 * thinning

    def advance(draws: int) -> tuple[Floats, Bools]:
        nonlocal z, log_weight, burn_in
        kept = range(burn_in + thinning - 1, burn_in + draws * thinning, thinning)
        path, logs = independence.independence_chains(target, proposal, z, log_weight, kept, rng)
        z, log_weight, burn_in = path[-1], logs[-1], 0
        return target.to_posterior(path), np.zeros((draws, chains), dtype=bool)

    outcome = run_until(posterior, advance, goal, 2000, rng, from_prior=from_prior)
    if not (outcome.is_done or goal.draws or outcome.fault):
        outcome = outcome._replace(fault=doubts.Fault("the proposals fit badly", ""))
    kept = f", keeping one iteration in {thinning}" * (thinning > 1)
    how = f"Metropolis–Hastings with independent proposals from fitted t distributions{kept}"
    return _trace(posterior, "independence", how, outcome)


def _by_trajectories(
    posterior: Posterior, warm: Warm, goal: Goal, from_prior: Floats, rng: Generator
) -> ModelChains:
    """A trajectory lasts about a quarter of a period, which ends far from where it began."""
    updates = discrete_updates(posterior) + scale_updates(posterior, warm.points)
    kernel, state = with_updates(hamiltonian_step, updates), warm.state
    widest = np.max(
        warm.points.std(axis=0) / warm.mass.scales, where=warm.mass.scales > 0, initial=1
    )
    # A trajectory sees the continuous parameters only given the discrete ones, which is narrower.
    duration, step = math.pi / 2 * min(widest, 1 if posterior.is_discrete.any() else 4), warm.step
    is_smooth = ~posterior.is_discrete

    def count_leapfrogs() -> int:
        return min(math.ceil(duration / step), MOST_LEAPFROGS)

    def advance(draws: int) -> tuple[Floats, Bools]:
        nonlocal state
        leapfrogs = count_leapfrogs()
        steps = min(step, duration / leapfrogs) * rng.uniform(0.6, 1.3, (draws, len(state.z), 1))
        path, diverged = np.empty((draws, *state.z.shape)), np.empty((draws, len(state.z)), bool)
        for i, size in enumerate(steps):
            state, info = kernel(
                posterior, state, rng, step=size, leapfrogs=leapfrogs, mass=warm.mass
            )
            path[i], diverged[i] = state.z, info.diverged
        return path, diverged

    # A long trajectory is rejected if it ends beyond a wall, however small its steps are.
    while (
        duration > step and np.diff(advance(4)[0], axis=0)[..., is_smooth].all(axis=2).mean() < 0.4
    ):
        duration = min(duration, MOST_LEAPFROGS * step) / 2
    for retry in reversed(range(RETRIES + 1)):
        can_retry = retry > 0 and count_leapfrogs() < MOST_LEAPFROGS
        most = min(LONGEST, MOST_GRADIENTS // count_leapfrogs())
        outcome = run_until(
            posterior, advance, goal, most, rng, ends_at_divergence=can_retry, from_prior=from_prior
        )
        is_improper = outcome.fault and outcome.fault.reason == doubts.IMPROPER
        if not (can_retry and 0 < outcome.diverged.mean() < 1) or is_improper:
            break
        step /= 2
    shape = "dense" if warm.mass.is_dense else "diagonal"
    how = f"Hamiltonian Monte Carlo with a {shape} mass matrix"
    return _trace(
        posterior,
        "hamiltonian",
        how + ", and Gibbs updates of the discrete parameters" * bool(posterior.is_discrete.any()),
        outcome,
    )


def _trace(posterior: Posterior, method: str, how: str, outcome: Outcome) -> ModelChains:
    model = posterior.model
    shifted = [
        p.shown
        for p in model.parameters
        if p.name in posterior.relative and has_non_centred_form(p)
    ]
    form = f" It sampled {listed(shifted)} in the non-centred form." * bool(shifted)
    return ModelChains(
        model=model,
        method=method,
        samples=outcome.samples,
        diverged=outcome.diverged,
        fault=outcome.fault,
        report=[f"The method was {how}.{form}", outcome.words],
    )
