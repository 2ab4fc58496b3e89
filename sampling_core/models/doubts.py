"""Faults of a model that chains which look healthy can hide."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from sampling_core.models.model import Model, Random
from sampling_core.models.names import listed
from sampling_core.models.posterior import Posterior, has_non_centred_form
from sampling_core.models.simulate import improper_priors, simulate
from sampling_core.type_aliases import Floats, Ints

IMPROPER, MISSED = "the posterior is improper", "the chains missed a mode of the posterior"
FUNNEL = "the posterior has the shape of a funnel"
FAR, FARTHER = 1e10, 1e12
STRETCHES = (1e20, 1e22)
"""No data are so many standard deviations from 0, because a number has only 16 digits."""
REPEATS = 24
NARROW, LEADING = 0.4, 0.7
"""Widths of a prior, as fractions of its posterior's: it makes a funnel, or it slows the chains."""


class Fault(NamedTuple):
    reason: str
    """Why there is no error bar, as a clause."""
    advice: str
    point: tuple[float, ...] = ()
    """The parameters' values at a mode that was missed."""


def improper(posterior: Posterior, z: Floats) -> Fault | None:
    """Only a flat prior can make the posterior improper.

    We multiply some parameters by a power of a large r, which multiplies the volume too. If the
    density does not fall faster than the volume grows, its integral is infinite.
    """
    model = posterior.model
    if not improper_priors(model):
        return None
    points, powers = posterior.values(z[:: len(z) // 2 + 1]), _stretches(posterior)
    # The axes are: the two values of r, its sign, the stretch, the point and the coordinate.
    logs = np.log(STRETCHES).reshape(2, 1, 1, 1, 1) * powers[:, None]
    signs = np.array([1, -1]).reshape(2, 1, 1, 1) ** (powers[:, None] > 0)
    for relative in relative_names(model):
        form = posterior if relative == posterior.relative else Posterior(model, relative)
        # A coordinate that is a log is shifted, and its Jacobian accounts for the volume.
        here, is_log = form.coordinates(points), form.is_log
        log_p = form.log_p(np.where(is_log, here + logs, here * signs * np.exp(logs)))
        growth = log_p[1] - log_p[0] + (powers @ ~is_log)[:, None] * np.diff(np.log(STRETCHES))
        is_exact = (abs(log_p) < FARTHER).all(axis=0)  # Beyond that, rounding hides the fall.
        if (is_endless := (is_exact & (growth > -0.2)).all(axis=2).any(axis=0)).any():
            names = listed(np.array(model.names)[powers[is_endless.argmax()] > 0].tolist())
            return Fault(
                IMPROPER,
                f"The posterior density does not fall quickly enough far from 0 in {names}, so "
                "its integral is infinite. Replace the flat prior with a proper one, such as "
                "normal(0, 10) or half_normal(10).",
            )
    return None


def flat_axes(model: Model) -> Ints:
    """The coordinates of the parameters that have flat priors."""
    axes = np.arange(model.dimension)
    return np.array([i for each in improper_priors(model) for i in axes[model.spans[each]]], int)


def _stretches(posterior: Posterior) -> Floats:
    """Powers of r: each flat parameter alone, all together, and each as another one shrinks."""
    model = posterior.model
    axes, flat = np.arange(model.dimension), flat_axes(model)
    alone = 1.0 * (flat[:50, None] == axes)
    single = [model.spans[p].start for p in model.parameters if p.size == 1]
    partners = [axes == axis for axis in single[:10] if not posterior.is_discrete[axis]]
    pairs = [row - other for row in alone[:10] for other in partners if not row @ other]
    return np.vstack([alone, np.isin(axes, flat), *pairs])


def hierarchical(model: Model) -> list[Random]:
    """The continuous parameters whose priors have a spread that depends on other parameters."""
    return [
        each
        for each in model.parameters
        if not each.family.is_discrete
        and not model.is_fixed(each.statement.args[-1 if has_non_centred_form(each) else 0 :])
    ]


def relative_names(model: Model) -> list[set[str]]:
    """For each form of the posterior: as it was written, and then non-centred if it can be."""
    bounded = {p.name for p in hierarchical(model) if p.family.name in ("uniform", "pareto")}
    scaled = {p.name for p in hierarchical(model) if has_non_centred_form(p)}
    return [bounded, *[bounded | scaled] * bool(scaled)]


def funnel(posterior: Posterior, z: Floats, rng: Generator) -> Fault | None:
    """Whether some prior pins its parameter down far more tightly in some samples than in most.

    The posterior then has a narrow neck. A chain enters it too seldom, and ESS and R-hat need not
    show that.
    """
    for parameter, least, usual, own in _spreads(posterior, z, rng):
        if least < NARROW * min(usual, own):
            return Fault(FUNNEL, funnel_advice(posterior.model, parameter))
    return None


def led_by_priors(posterior: Posterior, z: Floats, rng: Generator) -> set[str]:
    """Those whose prior can be narrower than their posterior. The non-centred form suits them."""
    return {
        parameter.name
        for parameter, least, _, own in _spreads(posterior, z, rng)
        if least < LEADING * own and has_non_centred_form(parameter)
    }


def _spreads(
    posterior: Posterior, z: Floats, rng: Generator
) -> Iterator[tuple[Random, float, float, float]]:
    """Of each centred prior: in its narrowest samples, and usually. And that of its posterior."""
    model, z = posterior.model, z[:: len(z) // 300 + 1]
    for parameter in hierarchical(model):
        if parameter.name in posterior.relative:
            continue
        span, repeats = model.spans[parameter], -(-REPEATS // parameter.size)
        pair = np.tile(posterior.values(z), (2 * repeats, 1))
        pair[:, span] = simulate(model, parameter, pair, rng)
        first, second = posterior.coordinates(pair)[:, span].reshape(2, repeats, len(z), -1)
        least, usual = np.nanquantile(np.nanmedian(abs(first - second), axis=(0, 2)), [0.01, 0.5])
        yield parameter, least, usual, float(np.median(z[:, span].std(axis=0)))


def funnel_advice(model: Model, parameter: Random) -> str:
    name, family = parameter.shown, parameter.family
    words = (
        f"When the prior of {name} is narrow, the posterior has a narrow neck, which the sampler "
        "cannot explore. "
    )
    if not family.is_location_scale:
        return words + "Use priors that rule out such a narrow distribution."
    *shape, location, scale = (arg.text or "(…)" for arg in parameter.statement.args)
    size = f"[{parameter.statement.size.text}]" if parameter.statement.size else ""
    z = "z" if "z" not in model.layout.shown else f"{name}_raw"
    return words + (
        f"Use the non-centred form: {z}{size} ~ {family.name}({', '.join([*shape, '0', '1'])}), "
        f"and {name} = {location} + {scale} * {z}."
    )
