"""A regression's sum of squares is the same, whether or not its residuals are shortened."""

import numpy as np
import pytest
from scipy import stats

import sampling_core as sc
from sampling_core.models.posterior import Posterior
from sampling_core.tape import residuals
from sampling_core.tape.slots import needed_for

ROWS = 2 * residuals.ROWS_AT_ONCE + 1
PRIORS = "a ~ normal(0, 1); b ~ normal(0, 1); c[6] ~ normal(0, 1); s ~ half_normal(1); "
LINEAR = [
    "a",
    "a * x",
    "a + b * x",
    "a - b * x - c[1] * w + c[1] * x",
    "a + b + a * x + b * x",
    "c[g]",
    "c[g] + c[h]",
    "a + s * c[g] + b * x * w",
    "(a + c[g]) * x + w",
    "exp(a) * (x + c[h] * w) + 3",
    "c[h] + if_else(a > 0, sqrt(a), b) * x",
    "2 * (a + b * x) + c[2] + c[4] * w",
]
OTHERS = ["exp(a * x)", "a + c[g] * c[h]", "a + sin(b * x)"]


def posterior_of(mean, sd="s"):
    rng = np.random.default_rng(0)
    data = dict(zip("xwy", rng.normal(1, 1, (3, ROWS)), strict=True))
    data |= {"g": rng.integers(1, 7, ROWS), "h": rng.choice([2, 3, 5], ROWS)}
    text = f"{PRIORS}y ~ normal({mean}, {sd})".replace("; ", "\n")
    return Posterior(sc.parse_model(text, data=data))


@pytest.mark.parametrize("sd", ["s", "2", "s * exp(w)"])
@pytest.mark.parametrize("mean", LINEAR + OTHERS)
@np.errstate(all="ignore")
def test_the_density_and_its_gradient_are_unchanged(mean, sd, monkeypatch):
    short, z = posterior_of(mean, sd), np.random.default_rng(1).normal(size=(5, 9))
    monkeypatch.setattr(residuals, "FEWEST_ROWS", np.inf)
    plain = posterior_of(mean, sd)
    assert short.log_p(z) == pytest.approx(plain.log_p(z), rel=1e-11)
    assert short.gradient(z) == pytest.approx(plain.gradient(z), rel=1e-9)


@pytest.mark.parametrize("mean", LINEAR)
def test_a_linear_mean_takes_no_work_for_each_row(mean):
    model = posterior_of(mean).model
    calls = needed_for([model.natural.log_density(model.observed)])
    assert max(slot.length for slot in calls) < 20


def test_an_undefined_entry_that_no_row_uses_does_no_harm():
    text = "c[3] ~ normal(0, 1)\nm = log(c)\ny ~ normal(m[g], 1)"
    g, y = np.tile([1, 3], 50), np.linspace(0, 1, 100)
    c = np.array([2.0, -1.0, 3.0])
    with np.errstate(all="ignore"):
        found = sc.parse_model(text, data={"g": g, "y": y}).log_likelihood(c)
    assert found == pytest.approx(stats.norm.logpdf(y, np.log(c[g - 1])).sum())


def test_no_digits_are_lost_far_from_zero():
    """The normal equations would square the condition number, and lose them all."""
    x = 1e6 + np.arange(500.0)
    y = 1e9 + 3 * x + np.random.default_rng(0).normal(size=500)
    text = "a ~ flat()\nb ~ flat()\ny ~ normal(a + b * x, 1)"
    found = sc.parse_model(text, data={"x": x, "y": y}).log_likelihood(np.array([1e9, 3]))
    assert found == pytest.approx(stats.norm.logpdf(y, 1e9 + 3 * x).sum(), abs=1e-3)


@pytest.mark.parametrize(
    ("mean", "y"),
    [("a + b", "w"), ("a * x + b * (x / 3)", "w"), ("a + b * x", "2 * x + 1")],
    ids=["a sum", "equal predictors", "a perfect fit"],
)
@pytest.mark.parametrize("seed", range(3))
def test_rounding_makes_no_improper_posterior_proper(mean, y, seed):
    text = f"a ~ flat()\nb ~ flat()\ns ~ half_flat()\ny = {y}\ny ~ normal({mean}, s)"
    data = {"x": np.arange(300), "w": np.random.default_rng(0).normal(size=300)}
    assert sc.sample(sc.parse_model(text, data=data), draws=200, rng=seed).fault
