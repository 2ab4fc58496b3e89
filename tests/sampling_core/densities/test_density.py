import numpy as np
import pytest
from scipy import special, stats

import sampling_core as sc

GAUSSIAN, CAUCHY, SKEWED = (sc.TARGETS[name] for name in ("gaussian", "cauchy", "skewed"))


@pytest.mark.parametrize(
    ("target", "twin"),
    [(GAUSSIAN, stats.norm()), (CAUCHY, stats.cauchy()), (SKEWED, stats.gamma(2, 0, 1 / 1.5))],
)
def test_pdf_and_cdf_match_scipy(target, twin):
    z = np.linspace(-30, 30, 601)
    np.testing.assert_allclose(target.pdf(z), twin.pdf(z), rtol=1e-7, atol=1e-300)
    np.testing.assert_allclose(target.cdf(z), twin.cdf(z), atol=1e-8)


@pytest.mark.parametrize(
    ("target", "f", "mean"),
    [
        (GAUSSIAN, "z", 0),
        (GAUSSIAN, "7", 7),
        (GAUSSIAN, "z^4", 3),
        (GAUSSIAN, "|z - 0.1|", stats.foldnorm(0.1).mean()),
        (GAUSSIAN, "cos(3z)", np.exp(-4.5)),
        (GAUSSIAN, "exp(0.45z^2)", 10**0.5),
        (GAUSSIAN, np.exp, np.exp(0.5)),
        (GAUSSIAN, lambda z: z > 4.01, stats.norm.sf(4.01)),
        (GAUSSIAN, "z > 30", stats.norm.sf(30)),
        (GAUSSIAN, "0.3 < z < 0.300001", stats.norm.pdf(0.3000005) * 1e-6),
        (GAUSSIAN, "exp(-1e12(z - 0.3)^2)", stats.norm.pdf(0.3) * np.pi**0.5 * 1e-6),
        (CAUCHY, "sqrt|z|", 2**0.5),
        (CAUCHY, "z > 1000", stats.cauchy.sf(1000)),
        (SKEWED, "ln z", special.digamma(2) - np.log(1.5)),
        (SKEWED, "1/z", 1.5),
        (sc.parse_density("z^3/(e^z - 1)", (0, 60)), "z", 360 * special.zeta(5) / np.pi**4),
    ],
)
def test_expectations_meet_closed_forms(target, f, mean):
    assert target.expectation(f) == pytest.approx(mean, rel=1e-5, abs=0)


@pytest.mark.parametrize(
    ("target", "f"),
    [
        (CAUCHY, "z"),
        (CAUCHY, "z sin z"),
        (CAUCHY, np.square),
        (GAUSSIAN, "exp(z^2/2)"),
        (GAUSSIAN, "exp(z^3/1000)"),
        (SKEWED, "1/z^2"),
    ],
)
def test_a_mean_that_does_not_exist_is_nan(target, f):
    assert np.isnan(target.expectation(f))


@pytest.mark.parametrize(
    ("f", "cause"),
    [
        ("1/(z - 0.3)", "unbounded .* near z = 0.3"),
        ("1/z^2", "unbounded"),
        ("tan z", "unbounded"),
        ("ln z", "no value"),
        (np.sqrt, "undefined"),
        ("sin(1e7z)", "too quickly"),
        (3, "must be a function"),
    ],
)
def test_a_bad_f_is_refused(f, cause):
    with pytest.raises(sc.InputError, match=cause):
        GAUSSIAN.expectation(f)
