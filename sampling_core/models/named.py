"""Gibbs sampling, Metropolis and NUTS on a model as it was written, with the lessons' kernels."""

from collections.abc import Mapping
from functools import partial
from itertools import repeat

import numpy as np
from numpy.random import Generator

from sampling_core.chains.driver import Kernel, State, drive
from sampling_core.chains.kernels.hastings import metropolis_step, walk
from sampling_core.chains.kernels.no_u_turn import nuts_step
from sampling_core.chains.trace import ChainTrace
from sampling_core.checks import check_number, check_type
from sampling_core.errors import InputError
from sampling_core.models.gibbs import gibbs_sweep, guides
from sampling_core.models.model import Model
from sampling_core.models.names import listed
from sampling_core.models.posterior import Posterior
from sampling_core.models.running import Goal, run_until
from sampling_core.models.starts import find_starts, prior_points
from sampling_core.models.trace import ModelChains
from sampling_core.models.updates import discrete_updates, with_updates
from sampling_core.models.warm_up import Warm, state_at, warm_up
from sampling_core.type_aliases import Bools, Floats

LONGEST = {"gibbs": 6_000, "metropolis": 60_000, "nuts": 3_000}
MOST_DOUBLINGS = 4
"""With a fitted mass matrix, longer trajectories would only wander in a funnel."""
PIECE = 100
"""Iterations between two reports of progress."""
TITLES = {"gibbs": "Gibbs sampling", "metropolis": "random-walk Metropolis", "nuts": "NUTS"}


def named_chains(
    model: Model,
    method: str,
    goal: Goal,
    chains: int,
    asked: Mapping[str, float],
    step_factor: float,
    rng: Generator,
) -> ModelChains:
    posterior = Posterior(model)
    if method == "nuts" and posterior.is_discrete.all():
        raise InputError("NUTS follows a gradient, and this model has no continuous parameter.")
    starts = find_starts(posterior, prior_points(model, rng), chains, rng)
    warm = warm_up(posterior, starts, rng, goal.progress)
    state, steps, records = warm.state, None, list[ChainTrace]()
    kernel: Kernel
    if method == "gibbs":
        kernel = partial(gibbs_sweep, guides=guides(posterior, warm.fit))
    elif method == "nuts":
        kernel = partial(
            with_updates(nuts_step, discrete_updates(posterior)),
            step=0.9 * warm.step,
            mass=warm.mass,
            most_doublings=MOST_DOUBLINGS,
        )
    else:
        state, tuned = tune_steps(posterior, warm, rng)
        steps = _as_asked(model, tuned, asked, step_factor)
        kernel = partial(metropolis_step, propose=walk, step=steps)

    def advance(draws: int) -> tuple[Floats, Bools]:
        nonlocal state
        start = sum(run.draws for run in records)
        for done in range(0, draws, PIECE):
            kernels = repeat(kernel, min(PIECE, draws - done))
            records.append(ChainTrace.of(posterior, *drive(posterior, state, kernels, rng)))
            state = state_at(posterior, records[-1].states[:, -1])
            if goal.draws:
                goal.progress(0.1 + 0.9 * done / draws)
        run = records[0].followed_by(records[1:])
        return run.samples[:, start:].swapaxes(0, 1), run.diverged[:, start:].T

    outcome = run_until(posterior, advance, goal, LONGEST[method], rng)
    return ModelChains(
        model=model,
        method=method,
        samples=outcome.samples,
        diverged=outcome.diverged,
        fault=outcome.fault,
        steps=steps,
        record=records[0].followed_by(records[1:]),
        report=[f"The method was {TITLES[method]}.{_about(posterior, steps)}", outcome.words],
    )


def _about(posterior: Posterior, steps: Floats | None) -> str:
    if steps is None:
        return ""
    pairs = zip(posterior.names, steps, strict=True)
    return (
        f" Its step sizes were {listed(f'{size:.3g} for {name}' for name, size in pairs)}. A "
        "positive parameter moves on the log scale, and one between two bounds moves on the logit "
        "scale."
    )


def tune_steps(posterior: Posterior, warm: Warm, rng: Generator) -> tuple[State, Floats]:
    """Each step is in proportion to its parameter's conditional standard deviation.

    Their common factor aims at the best acceptance rate: 44% for one parameter, and 23% for many.
    """
    size, fit, state = posterior.dimension, warm.fit, State(*warm.state[:2])
    steps = np.concatenate([fit.regression(axis)[2] for axis in np.arange(size)[:, None]])
    steps, aim = steps * 2.38 / np.sqrt(size), 0.234 + 0.2 / size
    for n in range(1, 201):
        state, info = metropolis_step(posterior, state, rng, propose=walk, step=steps)
        steps = steps * np.exp((np.fmin(info.ratio, 1).mean() - aim) / np.sqrt(n))
    return state, steps


def _as_asked(model: Model, tuned: Floats, asked: Mapping[str, float], factor: float) -> Floats:
    check_number(factor, "The factor for the step sizes", 1e-6, 1e6)
    check_type(asked, Mapping, "The step sizes", '{"beta": 0.5}')
    steps = tuned * factor
    places = {each.shown: span for each, span in model.spans.items()}
    places |= {name: slice(i, i + 1) for i, name in enumerate(model.names)}
    for name, size in asked.items():
        if name not in places:
            raise InputError(f"There is no parameter {name!s:.40}, so it can have no step size.")
        check_number(size, f"The step size for {name}", 1e-12, 1e12)
        steps[places[name]] = size
    return steps
