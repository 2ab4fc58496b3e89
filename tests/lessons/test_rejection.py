import numpy as np
import pytest
from scipy import stats

import sampling_core as sc
from sampling_lab.kit.one_dimension.typed_target import read_range
from sampling_lab.lessons.rejection import LESSON
from sampling_lab.scene import Curve, Histogram, Points, value_at
from sampling_lab.scene.numbers import from_log, typeset
from sampling_lab.ui.visit import Visit
from tests.lessons.looking import last, layers, notes

SEEDS = range(1, 21)


def near(scene, truth):
    return abs(last(scene, "mean") - truth) < 3 * last(scene, "mean_error")


def test_the_scene_shows_each_decision_of_the_trace():
    scene = LESSON.scene(seed=5, draws=200)
    trace = sc.rejection_sample(sc.TARGETS["two-humps"], stats.norm(0, 2), 200, rng=5)
    darts = next(each for each in layers(scene, "darts", Points) if each.born is not None)
    assert np.array_equal(darts.x, trace.z)
    np.testing.assert_allclose(darts.y, np.exp(trace.log_u))
    for i, step in enumerate(darts.born):
        verdict = "kept" if trace.kept[i] else "rejected"
        assert darts.color[i] == verdict
        caption = scene.text_at(scene.caption, step)
        assert typeset(f"z = {trace.z[i]:.2f}.") in caption
        assert caption.endswith("accepted." if trace.kept[i] else "rejected.")
        assert [value_at(scene.line, step + back) for back in (-2, -1, 0)] == [0, 1, 2]
    (histogram,) = layers(scene, "kept", Histogram)
    assert np.array_equal(histogram.values, trace.samples)
    assert np.array_equal(histogram.born, darts.born[trace.kept])


def test_the_default_envelope_touches_where_it_is_marked():
    scene = LESSON.scene()
    touch = next(each for each in layers(scene, "darts", Points) if each.symbol == "diamond")
    assert touch.x == pytest.approx(-1.948, abs=1e-3)
    assert touch.y == pytest.approx(23.096545 * stats.norm.pdf(touch.x, 0, 2))
    assert scene.facts["share_exact"] == pytest.approx(0.339972, abs=1e-6)


@pytest.mark.parametrize("experiment", ["envelope", "loose", "typed"])
def test_a_high_enough_envelope_is_right_on_most_seeds(experiment):
    scenes = [LESSON.scene(experiment, seed=seed) for seed in SEEDS]
    right = [near(scene, scene.facts["mean_exact"]) for scene in scenes]
    assert right[0] and sum(right) >= 18


def test_a_low_envelope_is_labelled_and_wrong_on_every_seed():
    scenes = [LESSON.scene("low", seed=seed) for seed in SEEDS]
    assert scenes[0].warning.startswith("Broken on purpose")
    assert notes(scenes[0]) == [
        "No standard error: this sampler is broken, so its samples may not follow the target"
    ]
    kept = [scene.samples["z"][scene.samples["kept"]] for scene in scenes]
    assert all(abs(z.mean() + 0.682815) > 3 * stats.sem(z) for z in kept)
    assert sum(abs(z.mean() - scenes[0].facts["limit"]) < 3 * stats.sem(z) for z in kept) >= 18
    facts = LESSON.scene("low", cut=10 / 23.096545).facts
    assert (facts["share_exact"], facts["limit"]) == pytest.approx((0.610490, -0.366456), abs=2e-6)


def test_a_constant_in_front_of_a_formula_changes_no_decision():
    plain, scaled = (LESSON.scene("typed", formula=f"{c} e^-|z|") for c in ("", "exp(-900)"))
    assert np.array_equal(plain.samples["kept"], scaled.samples["kept"])


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"target": "cauchy", "proposal": "gaussian"}, "on both sides"),
        ({"target": "gaussian", "centre": -1, "width": 1}, "to the right"),
        ({"proposal": "uniform"}, "q is zero"),
    ],
)
def test_without_a_k_every_try_fails_at_a_real_place(settings, cause):
    scene = LESSON.scene(**settings)
    chosen = LESSON.select({name: str(value) for name, value in settings.items()}).settings
    z = scene.samples["fails_at"]
    assert cause in scene.warning
    assert (chosen.p.log_p(z) > np.log(scene.samples["k"]) + chosen.q.logpdf(z)).all()
    assert (np.diff(np.abs(z)) >= -0.02).all()


@pytest.mark.parametrize("target", sc.TARGETS)
def test_every_target_comes_with_a_proposal_that_keeps_darts(target):
    assert LESSON.scene(target=target).facts["share_exact"] > 0.05


def test_the_gamma_target_comes_with_bishops_proposal():
    assert LESSON.scene(target="gamma").facts["share_exact"] == pytest.approx(0.554248, abs=2e-3)


def test_the_wrong_limit_is_withheld_until_the_run_is_under_way():
    scene = LESSON.scene("low")
    shown = [scene.text_at(scene.readouts[-1].value, step) for step in (scene.opening, scene.steps)]
    assert shown == ["?", f"{scene.facts['limit']:.3f}"]
    assert scene.facts["limit"] > scene.facts["mean_exact"]


def test_a_target_with_no_mean_gets_no_error_bar():
    scene = LESSON.scene(target="cauchy", proposal="cauchy")
    assert np.isnan(last(scene, "mean_error"))
    assert scene.readouts[3].exact == "undefined"


def test_the_picture_keeps_a_narrow_spike():
    scene = LESSON.scene("typed", formula="1 + 9exp(-1e12(z - 0.3)^2)", proposal="uniform")
    assert layers(scene, "darts", Curve)[0].y.max() == pytest.approx(10)
    assert scene.facts["k"] == "120"


def test_heights_beyond_float_range_are_drawn_in_units():
    scene = LESSON.scene("typed", formula="exp(-z^2/2)", range="40 to 41", proposal="uniform")
    assert scene.facts["k"] == "3.67×10⁻³⁴⁸"
    assert scene.panels["darts"].y.title == "unnormalised density / 10⁻³⁴⁸"
    assert layers(scene, "darts", Curve)[0].y.max() == pytest.approx(3.668, abs=1e-3)
    kept = scene.samples["z"][scene.samples["kept"]]
    assert abs(last(scene, "mean") - stats.truncnorm(40, 41).mean()) < 3 * stats.sem(kept)


def test_a_thousand_dimensions_keep_under_one_dart_in_ten_thousand():
    scenes = [LESSON.scene("dimension", seed=seed) for seed in SEEDS[:10]]
    few = [last(scene, "share") < 1e-4 for scene in scenes]
    assert scenes[0].facts["k"] == "20,959"
    assert few[0] and sum(few) >= 8


@pytest.mark.parametrize(
    "text", ["-1 to 2.5", "[-1, 2.5]", "(−1; 2.5)", "-1..2.5", "-1 2.5", "From -1 to 5/2"]
)
def test_a_range_is_read_as_people_type_it(text):
    assert read_range(text) == (-1, 2.5)


@pytest.mark.parametrize("text", ["", "5", "2 to 1", "inf to 0", "0 to z", "0,5,1", "0 to 1/0"])
def test_a_bad_range_is_refused(text):
    with pytest.raises(sc.InputError, match="range"):
        read_range(text)


@pytest.mark.parametrize("text", ["0 to inf", "[0, ∞)", "0..+Infinity", r"$0 \to \infty$"])
def test_a_range_may_be_endless(text):
    assert read_range(text) == (0, np.inf)


def test_numbers_of_any_size_are_written_to_three_digits():
    logs = np.log(10) * np.array([-400, np.log10(0.0123), np.log10(999.7), 9 - 1e-6])
    assert list(map(from_log, logs)) == ["1.00×10⁻⁴⁰⁰", "0.0123", "1,000", "1.00×10⁹"]


def test_the_proposal_follows_the_target_until_it_is_chosen():
    visit = Visit(LESSON)

    def change(**changes):
        visit.changes = changes
        return visit.selection({}, {}).settings

    assert change(target="skewed").proposal == "student"
    assert change(target="gamma").centre == 9
    change(proposal="uniform")
    assert change(target="two-humps").proposal == "uniform"
