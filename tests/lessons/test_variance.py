"""The variance lesson shows the runs that it made, and the textbook's factors."""

import numpy as np
import pytest
from scipy import special

from sampling_lab.kit.settings import Earlier
from sampling_lab.lessons.variance import LESSON
from sampling_lab.lessons.variance.integrand import as_integral, integrand
from sampling_lab.scene import Bars, Points, value_at
from sampling_lab.ui.visit import Visit
from tests.lessons.looking import layers, place, readouts
from tests.lessons.test_every_lesson import check


@pytest.mark.parametrize(
    ("view", "gain"), [("antithetic", 30.93), ("control", 61.43), ("stratified", 232.8)]
)
def test_the_picture_shows_the_values_that_are_averaged(view, gain):
    scene = LESSON.scene(view)
    for run in (1, 2, 200):
        step = scene.timeline.after(run)
        heights = place(layers(scene, "graph", Points)[-1], step)[1]
        assert heights.mean() == pytest.approx(value_at(scene.values["estimate"], step))
    gains = [LESSON.scene(view, seed=seed).facts["gain"] for seed in range(20)]
    assert scene.facts["exact_gain"] == pytest.approx(gain, rel=1e-3)
    assert np.mean(gains) == pytest.approx(gain, rel=0.11)


def test_only_plain_sampling_leaves_cells_empty():
    scene = LESSON.scene("sobol")
    assert not any(np.size(bars.born) for bars in layers(scene, "sobol", Bars)[:3])
    shaded, step = layers(scene, "plain", Bars)[0], scene.timeline.at("squares")[0]
    x, y = place(layers(scene, "plain", Points)[0], step)
    now = shaded.born == step
    filled = {*zip(x // 0.25, y // 0.25, strict=True)}
    assert filled.isdisjoint(zip(4 * shaded.x0[now], 4 * shaded.y0[now], strict=True))
    assert f"leaves {16 - len(filled)} of" in scene.text_at(scene.caption, step)
    assert now.sum() == 16 - len(filled)


def test_a_jump_flattens_the_slope_and_symmetry_doubles_the_variance():
    assert LESSON.scene("race", integrand="u > 0.3").facts["stratified_slope"] == pytest.approx(
        -1, abs=0.1
    )
    ratios = [LESSON.scene("symmetric", seed=seed).facts["antithetic_ratio"] for seed in range(8)]
    assert np.mean(ratios) == pytest.approx(2, rel=0.2)


@pytest.mark.parametrize("f", ["u", "u > 0.5", "u > 0.999", "sin(2 pi x)", "log u", "-exp(25u)"])
@pytest.mark.filterwarnings("error")
def test_awkward_integrands_give_a_scene_in_every_view(f):
    for view in LESSON.views:
        selection = LESSON.select({"view": view.id, "integrand": f})
        assert not selection.problems
        check(selection)


def test_a_method_that_is_exact_says_so():
    for view, f in [("antithetic", "2u + 1"), ("control", "900000 + u"), ("sobol", "u > 0.5")]:
        scene = LESSON.scene(view, integrand=f)
        assert [*readouts(scene).values()][-2:] == ["0", "∞"]
        assert "The variance is 0" in scene.readouts[-1].note
    race = LESSON.scene("race", integrand="u > 0.5")
    assert "0 (antithetic, stratified, Sobol)" in race.text_at(race.caption, race.steps)
    assert "no slope" in race.facts["strata_slopes"]
    assert np.isnan(layers(race, "errors", Points)[-1].y).all()


@pytest.mark.parametrize(("f", "words"), [("u > 0.7", "0 at every point"), ("u > 0.5", "is 0.")])
def test_a_dimension_with_no_factor_says_why(f, words):
    scene = LESSON.scene("dimensions", integrand=f)
    captions = " ".join(scene.text_at(scene.caption, step) for step in range(scene.steps + 1))
    assert words in captions and not {"–", "∞"} & set(captions)


@pytest.mark.parametrize("a", [0.25, 0.4, 0.45])
@pytest.mark.parametrize(("base", "sign"), [("u", 1), ("(1 - u)", -1)])
def test_the_correlations_of_a_singular_integrand_are_exact(a, base, sign):
    f, mean = f"{base}^(-{a})", 1 / (1 - a)
    variance = 1 / (1 - 2 * a) - mean**2
    pairs, control = (LESSON.scene(view, integrand=f) for view in ("antithetic", "control"))
    rho = (special.beta(1 - a, 1 - a) - mean**2) / variance
    assert pairs.facts["rho"] == pytest.approx(rho, abs=1e-4)
    assert pairs.readouts[-1].exact == f"{1 / (1 + rho):.3g}"
    assert "unreliable" in pairs.readouts[-1].note
    rho = sign * (1 / (2 - a) - mean / 2) / (variance / 12) ** 0.5
    assert control.facts["rho"] == pytest.approx(rho, abs=1e-4)


def test_exact_factors_stand_beside_the_measured_ones():
    waves = LESSON.scene("stratified", integrand="sin(10 pi u)")
    assert waves.facts["exact_gain"] == pytest.approx(1 / (1 - np.sinc(5 / 16) ** 2))
    assert waves.readouts[-1].entrance == waves.timeline.after(20)
    useless = LESSON.scene("control", integrand="sin(pi u)").facts
    assert (useless["factor"], useless["exact_factor"], useless["beta"]) == ("1", "1", 0)
    symmetric, race = (LESSON.scene(name).facts for name in ("symmetric", "race"))
    assert (symmetric["antithetic_exact"], symmetric["control_exact"]) == ("0.5", "1")
    assert (race["importance_exact"], race["sobol_exact"]) == ("8.99", "953,000")


def test_a_condition_is_typeset_as_an_indicator():
    assert r"\left[u > 0.5\right] \, du" in as_integral("u > 0.5", Earlier(limits="0 to 1"))


@pytest.mark.parametrize(
    ("f", "message"),
    [
        ("2", "constant"),
        ("1/sqrt(u)", "infinite"),
        ("1/(u - 0.3)", "u = 0.3"),
        ("ln(abs(u - 0.5))", "at a limit that is 0"),
        ("u^(-0.4) ln u", "too fast"),
        ("log(-u)", "no val"),
    ],
)
def test_an_integrand_with_no_variance_to_compare_is_refused(f, message):
    assert message in LESSON.select({"integrand": f}).problems["integrand"]


def test_in_one_dimension_sobol_points_race_level_with_strata():
    errors = LESSON.scene("race").samples
    for method in ("stratified", "sobol"):
        exact = np.sqrt(0.266211 / errors["evaluations"] ** 3)
        assert errors[method] == pytest.approx(exact, rel=0.2)


def test_a_typed_integrand_goes_to_every_experiment_that_has_none_of_its_own():
    visit = Visit(LESSON)

    def after(**changes):
        visit.changes = changes
        return visit.selection(visit.link, {})

    assert after(experiment="symmetric").experiment and after(experiment="race").experiment
    after(integrand="sqrt(u)")
    assert after(experiment="symmetric").experiment.id == "symmetric"
    for name in ("control", "dimensions"):
        assert after(experiment=name).settings.integrand == "sqrt(u)"
    after(experiment="control"), after(g="u^2"), after(experiment="race")
    assert after(experiment="control").settings.g == "u^2"
    after(g="u"), after(integrand="e^u")
    assert after(experiment="sobol").experiment.id == "sobol"


@pytest.mark.parametrize(
    ("f", "limits", "exact"),
    [
        ("sin x", "0 to pi", 2),
        ("1/t", "[1, 3]", np.log(3)),
        ("x^2", "-2 to -1", 7 / 3),
        ("sqrt(1 - x^2)", "-1 to 1", np.pi / 2),
        ("sqrt(x - 0.1) + sqrt(0.7 - x)", "0.1 to 0.7", 4 / 3 * 0.6**1.5),
        ("x > 5", "2 to 12", 7),
        ("x^(-0.25)", "0 to 16", 32 / 3),
    ],
)
def test_an_integral_may_have_any_finite_limits(f, limits, exact):
    read = integrand(f, limits)
    assert read.exact == pytest.approx(exact, rel=1e-5)
    estimates = LESSON.scene("stratified", integrand=f, limits=limits).samples["plain"]
    assert abs(estimates.mean() - exact) < 4 * np.sqrt(read.variance / 16 / len(estimates))


def test_a_control_has_the_integrands_limits():
    facts = LESSON.scene("control", integrand="3 x^2 + 1", g="x^2", limits="1 to 4").facts
    assert (facts["beta"], facts["rho"]) == pytest.approx((3, 1))


def test_infinite_limits_are_refused_with_a_substitution():
    assert "substitute" in LESSON.select({"limits": "0 to inf"}).problems["limits"]
