import contextlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats

import sampling_core as sc
from sampling_core.densities.formula.grammar import parse_pair
from sampling_core.densities.formula.intervals import Bounds

Z = np.linspace(0.1, 2.9, 15)
BELL = np.exp(-(Z**2) / 2)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("exp(-x^2/2)(1+sin(3x)^2)", BELL * (1 + np.sin(3 * Z) ** 2)),
        ("e^-|z-1|", np.exp(-abs(Z - 1))),
        ("np.exp(-z**2 / 2)", BELL),
        ("p(x) = E^{−X²/2}", BELL),
        ("exp(–0.5·𝑧²)\n", BELL),
        ("1/√(2π) exp(-1/2 z^2)", BELL / np.sqrt(2 * np.pi)),
        ("exp(-1/2(z-1)^2)", np.exp(-((Z - 1) ** 2) / 2)),
        ("1/√(2π)e^(-z²/2)", BELL / np.sqrt(2 * np.pi)),
        ("e^-z/(1+e^-z)^2", stats.logistic.pdf(Z)),
        ("e^(-z)/2 + z^2/2", (np.exp(-Z) + Z**2) / 2),
        ("2πz", 2 * np.pi * Z),
        ("xe^-x", Z * np.exp(-Z)),
        ("xexp(-x)", Z * np.exp(-Z)),
        ("z^2e^-z", Z**2 * np.exp(-Z)),
        ("z^2(3-z)", Z**2 * (3 - Z)),
        ("2e-z", 2 * np.e - Z),
        ("2e-1z", 0.2 * Z),
        ("-z^2", -(Z**2)),
        ("2^3^2", 512),
        ("8/4/2 - 1 - 1", -1),
        ("z⁻²", Z**-2),
        ("2*-z", -2 * Z),
        ("sin 3z cos z", np.sin(3 * Z) * np.cos(Z)),
        ("sin πz", np.sin(np.pi * Z)),
        ("sin z^2", np.sin(Z**2)),
        ("sin²z + cos^2(z)", 1),
        ("ln|z| + log10(100) + log2(8)", np.log(Z) + 5),
        ("||z-1|-1|", abs(abs(Z - 1) - 1)),
        ("|z-1||z-2|", abs((Z - 1) * (Z - 2))),
        ("|2(z-|z-1|)|", abs(2 * (Z - abs(Z - 1)))),
        ("(z-2)^9 + (z-2)^10", (Z - 2) ** 9 + (Z - 2) ** 10),
        ("min(z, 1) + max(z, 2)", np.minimum(Z, 1) + np.maximum(Z, 2)),
        ("sinh z / cosh z + tanh z + tan z + atan z", 2 * np.tanh(Z) + np.tan(Z) + np.arctan(Z)),
        ("1 < z ≤ 2", (Z > 1) & (Z <= 2)),
        ("log(1 + exp(1000z))", 1000 * Z),
        ("exp(-z^2/4)^2", BELL),
        ("T e^-t", Z * np.exp(-Z)),
        ("p(θ | y) ∝ θ(3-θ)", Z * (3 - Z)),
        ("lambda^2 exp(-lambda)", Z**2 * np.exp(-Z)),
        ("etan(z)", np.e * np.tan(Z)),
        ("p(3-p) pi", Z * (3 - Z) * np.pi),
        ("x_1 e^-x₁", Z * np.exp(-Z)),
        ("max(1, z, z^2 - 2) - min(2, 3, z, 4)", np.maximum(Z, Z**2 - 2).clip(1) - Z.clip(None, 2)),
        ("z^4 e^-z / 4!", stats.gamma(5).pdf(Z)),
        ("Γ(γ) + gamma(γ + 1)/γ!", special.gamma(Z) + 1),
        ("ln z! + factorial(3) + gamma(-0.5)", special.gammaln(Z + 1) + 6 - 2 * np.pi**0.5),
        ("binom(5, k) + 1000!/999!/1000", special.binom(5, Z) + 1),
        ("b(3-b) / B(2, 3)", 12 * Z * (3 - Z)),
        ("sech z + sec z", 1 / np.cosh(Z) + 1 / np.cos(Z)),
        ("sqrt(z - 1) if z > 1 else 7", np.where(Z > 1, abs(Z - 1) ** 0.5, 7)),
        ("1 + z, z > 1", (1 + Z) * (Z > 1)),
        (r"\frac{1}{\sqrt{2\pi}} e^{-x^2/2}", stats.norm.pdf(Z)),
        (r"$\tilde p(z) \propto \exp\left\{-\tfrac12 z^2\right\}$.", BELL),
        (
            r"\(\mathrm{e}^{-\lvert\tau-1\rvert}\cdot\sin^{2}\tau\)",
            np.exp(-abs(Z - 1)) * np.sin(Z) ** 2,
        ),
        (r"\[ \binom{4}{2}\varphi + {4 \choose 1} + {1 \over \varphi} \]", 6 * Z + 4 + 1 / Z),
        (r"{\displaystyle f_{X}(x;3)={\frac {x^{2}e^{-x}}{\Gamma (3)}}\,,}", stats.gamma(3).pdf(Z)),
        (r"e − x 2 / 2 {\displaystyle e^{-x^{2}/2}}", BELL),
        (r"x {\displaystyle e^{-x}}", Z * np.exp(-Z)),
        (r"\sqrt[3]{a}\tan a \log_{2} a", np.cbrt(Z) * np.tan(Z) * np.log2(Z)),
        (r"\max\{0, 1, x\} \mathbb{1}_{x \leq 2}", Z.clip(1) * (Z <= 2)),
        (r"x^2 \quad x \geq 1", Z**2 * (Z >= 1)),
        (r"x^2, \qquad x \in [1, \infty)", Z**2 * (Z >= 1)),
        (r"x^2 \text{ for } x \in \mathbb{R}", Z**2),
        (
            r"\begin{cases} x, & \text{if } 0 < x < 1 \\ 3 - x & x < 2, \\ 0 & \text{otherwise.}"
            r"\end{cases}",
            np.select([Z < 1, Z < 2], [Z, 3 - Z]),
        ),
    ],
)
def test_formulas_read_as_people_mean_them(text, values):
    np.testing.assert_allclose(sc.parse_function(text)(Z), values, rtol=1e-12, atol=1e-14)


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("e^(-z^2)/2", r"\frac{e^{-z^{2}}}{2}"),
        ("(-z)^2 - (1 - z)", r"\left(-z\right)^{2} - \left(1 - z\right)"),
        ("(-2) * z", r"-2\,\allowbreak z"),
        ("1 - (-2) * z", r"1 - \left(-2\,\allowbreak z\right)"),
        (r"\frac\theta{3!}", r"\frac{θ}{3!}"),
        ("gamma(t) binom(4, t)", r"\Gamma\left(t\right)\,\allowbreak \binom{4}{t}"),
        ("2*3", r"2\cdot 3"),
        ("(z^2)^3", r"\left(z^{2}\right)^{3}"),
        ("2e-3^z", r"\left(2\times 10^{-3}\right)^{z}"),
    ],
)
def test_the_echo_shows_the_reading(text, latex):
    assert sc.parse_function(text).latex == latex


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" ", "empty"),
        (None, "is text"),
        ("z+" * 200 + "z", "too long"),
        ("(" * 30 + "z" + ")" * 30, "nested"),
        ("exp(-z^2", "character 4 is never closed"),
        ("z)", "character 2 has no opening bracket"),
        ("(|z)", "character 2 is never closed"),
        ("z + * 2", "character 5 is out of place"),
        ("z^", "ends too soon"),
        ("2 erf(z)", "“erf” at character 3"),
        ("__import__('os')", "character 1"),
        ("0,5z", "decimals"),
        ("z2", "missing before 2"),
        ("x + z", "both x and z"),
        ("max(z)", "two values"),
        ("binom(3, 2, z)", "two values"),
        ("exp(-kx)", "both k and x"),
        ("acos(x)", "“acos” at character 1"),
        (r"\frac{1}{\sigma} e^{-(x-\mu)^2}", "σ, x and μ .*character 23"),
        (r"\frac12 \int x", r"“.int” at character 9"),
        (r"\frac{1}{x", "character 9 is never closed"),
        (r"\frac{1}{2} \cdot (x", "character 19 is never closed"),
        (r"\frac{1}", "lacks an argument"),
        (r"\sqrt" * 50 + " x", "nested"),
        ("z if 2", "must be a comparison"),
        ("z == 1", "character 4"),
        ("0,5z > 1", "decimals"),
        ("z!!", "two readings"),
        ("e^-2t", "two readings"),
        (r"1/2\theta", r"“/2.theta” at character 2 has two readings"),
        (r"\sin\frac{\pi}{2}x", "two readings"),
        ("gamma(t)", "no value at t = -"),
        ("1/2z", "two readings"),
        ("e^-2z", "two readings"),
        ("e^-2 z", "two readings"),
        ("e^-2|z|", "two readings"),
        ("e^-2(z-1)^2", "two readings"),
        ("2^3z", "two readings"),
        ("3 + e^-z^2/2", "character 5 has two readings"),
        ("e**-(z-1)²/2", "two readings"),
        ("1/π(1+z^2)", "two readings"),
        ("1/(7+z)(8+z)", "two readings"),
        ("exp(-(z-1)^2/2(0.5)^2)", "two readings"),
        ("|z|^1/2", "two readings"),
        ("2 + sin z/2", "two readings"),
        ("sin⁻¹z", "two readings"),
        ("1e999", "out of range"),
        ("9**9**9", "too large"),
        ("9**9**9**9", "too large"),
        ("sin z", "negative at"),
        ("1 - 2exp(-1e12(z-1)^2)", "negative at z = 1"),
        ("z - z", "zero everywhere"),
        ("z > 7", "zero everywhere"),
        ("sqrt(z)", "no value at z = -"),
        ("1/z^2", "unbounded near z = 0"),
        ("1 + 1e-30/|z - 0.3|", "unbounded near z = 0.3"),
        ("-ln(|z|/7)", "unbounded near z = 0"),
        ("tan(z)^2", "unbounded"),
        ("1 + exp(-1e40(z - pi)^2)", "3.141593 .* too narrow"),
        ("1 + (|z - 0.3| < 1e-20)", "too narrow"),
        ("2 + sin(1e6z)", "too quickly"),
        ("(1 - cos z)/z^2", "rounding"),
        ("1e15 + z^2 - 1e15", "rounding"),
    ],
)
def test_a_bad_target_is_refused_with_its_place_or_cause(text, cause):
    with pytest.raises(sc.InputError, match=cause):
        sc.parse_density(text, (-6, 6))


@pytest.mark.parametrize(
    "support", [(1, 1), (2, 1), (np.inf, np.inf), (0, 1e13), (np.nan, 1), (1,), "ab", None]
)
def test_a_bad_range_is_refused(support):
    with pytest.raises(sc.InputError, match="range"):
        sc.parse_density("1", support)


@pytest.mark.parametrize(
    ("text", "support", "log_z", "log_peak"),
    [
        ("exp(-z^2/2)", (40, 41), special.log_ndtr(-40) + np.log(2 * np.pi) / 2, -800),
        ("exp(z)", (1000, 1001), 1000 + np.log(np.e - 1), 1001),
        ("exp(-z)", (0, 1e6), 0, 0),
        ("z^5000 (1-z)^3000", (0, 1), special.betaln(5001, 3001), -8000 * stats.entropy([5, 3])),
        ("sqrt(1 - z^2)", (-1, 1), np.log(np.pi / 2), 0),
        ("sin(100z)^2", (-6, 6), np.log(6 - np.sin(1200) / 200), 0),
        ("-z ln z", (0, 1), np.log(1 / 4), -1),
        ("z^z", (0, 1), np.log(0.78343051), 0),
        ("sin(πz)", (2, 3), np.log(2 / np.pi), 0),
        ("sin(z)/z", (-np.pi, np.pi), np.log(2 * special.sici(np.pi)[0]), 0),
        ("z/(e^z - 1)", (0, 50), np.log(np.pi**2 / 6), 0),
        ("exp(-1/(1 - z^2))", (-1, 1), np.log(0.44399382), -1),
        ("(z < 0.3) + 2(z >= 0.3)", (0, 1), np.log(1.7), np.log(2)),
        ("z + |z|", (-1, 1), 0, np.log(2)),
        ("z^2 - 2z + 1", (0, 3), np.log(3), np.log(4)),
    ],
)
def test_hard_targets_get_the_right_z_and_k(text, support, log_z, log_peak):
    target = sc.parse_density(text, support)
    width = support[1] - support[0]
    envelope = sc.smallest_envelope(target, stats.uniform(support[0], width))
    assert target.log_z == pytest.approx(log_z, abs=1e-6)
    assert envelope.log_k == pytest.approx(log_peak + np.log(width), abs=1e-6)


@given(st.floats(-5, 5).map(lambda z: round(z, 15)), st.integers(1, 40), st.integers(-3, 12))
def test_a_spike_however_narrow_is_measured_or_refused(centre, narrowness, tallness):
    width, height = 10.0**-narrowness, 10.0**tallness
    try:
        target = sc.parse_density(f"1 + {height} exp(-((z - ({centre}))/{width})^2)", (-6, 6))
    except sc.InputError as error:
        assert narrowness > 7
        assert "too narrow" in str(error)
        return
    assert np.exp(target.log_z) == pytest.approx(12 + height * width * np.pi**0.5, rel=1e-6)
    k = sc.smallest_envelope(target, stats.uniform(-6, 12)).k
    assert k == pytest.approx(12 * (1 + height), rel=1e-6)


FUNCTIONS = "exp ln sqrt abs sin cos tan sinh cosh tanh atan gamma -".split()  # noqa: SIM905
SHAPES = ["({})+({})", "({})-({})", "({})({})", "({})/({})", "({})^({})", "max({},{})", "({})<({})"]
SHAPES += ["(({}) if z > 0.3 else ({}))", "min({},1,{})"]
formulas = st.recursive(
    st.sampled_from(["z", "z", "z", "(z-0.3)", "0", "0.5", "2", "3", "9", "1e6", "pi"]),
    lambda part: (
        st.builds("{}({})".format, st.sampled_from(FUNCTIONS), part)
        | st.builds(str.format, st.sampled_from(SHAPES), part, part)
    ),
    max_leaves=7,
)


@settings(max_examples=300)
@given(formulas, st.floats(-3, 3), st.sampled_from([1e-3, 0.1, 2]))
def test_bounds_hold_every_value_in_their_cell(text, left, width):
    formula = sc.parse_function(text)
    logs = formula.factor_and_log(np.linspace(left, left + width, 41)[1:-1])[1]
    low, high = formula.bounds(Bounds.over(np.array([left]), np.array([left + width])))[1].value
    if np.isfinite(logs).all():
        slack = 1e-7 * (1 + np.abs(logs))
        assert ((low - slack <= logs) & (logs <= high + slack)).all()


@settings(max_examples=200)
@given(formulas)
def test_any_accepted_target_lies_under_its_envelope(text):
    try:
        target = sc.parse_density(f"abs({text})", (-2, 3))
    except sc.InputError:
        return
    log_k = sc.smallest_envelope(target, stats.uniform(-2, 5)).log_k
    z = np.random.default_rng(0).uniform(-2, 3, 20_000)
    assert target.log_p(z).max() + np.log(5) <= log_k + 1e-6
    assert target.log_z <= log_k + 1e-6


PIECES = [*"zxe()|^*/+-,.<=019 ²⁻√π", "sin", "max", "exp", "**", "1e9"]
PIECES += [*"{}$&!θ\\", r"\frac", r"\over", r"\begin{cases}", r"\end{cases}", " if ", " else "]


@settings(max_examples=500)
@given(st.text(max_size=20) | st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_gives_a_density_or_a_message(text):
    with contextlib.suppress(sc.InputError):
        assert np.isfinite(sc.parse_density(text).log_z)


@pytest.mark.parametrize(
    ("text", "letters"),
    [
        ("exp(-y^2 - x^2)", "x y"),
        ("exp(-b^2 - a^2)", "a b"),
        ("exp(-mu^2/sigma)", "μ σ"),
        ("x₂ + x_1", "x_1 x_2"),
        ("t + x", "x t"),
        ("y + z", "z y"),
        ("y", "x y"),
        ("1", "x y"),
    ],
)
def test_a_pair_may_have_any_two_letters(text, letters):
    assert parse_pair(text)[1] == tuple(letters.split())


def test_a_third_letter_is_named():
    with pytest.raises(ValueError, match=r"a, b and c \(the third at character 9\). Keep two"):
        parse_pair("a + b + c")
