import numpy as np
import pytest
from scipy import stats

import sampling_core as sc
from sampling_lab.lessons.importance import LESSON
from sampling_lab.scene import Histogram, Points, value_at
from sampling_lab.scene.numbers import typeset
from tests.lessons.looking import last, layers, notes

SEEDS = range(1, 21)


def mark(scene, panel, kind):
    return layers(scene, panel, kind)[0]


def estimate_is_right(scene):
    return abs(last(scene, "mean") - scene.facts["mean_exact"]) < 3 * last(scene, "mean_error")


def narrowing(scene):
    return value_at(scene.values["claimed"], scene.opening) / last(scene, "claimed")


CLAIMS = {
    "weights": estimate_is_right,
    "typed": estimate_is_right,
    "repeats": lambda scene: scene.facts["hits"] >= 53 and 6 < narrowing(scene) < 8.5,
    "narrow": lambda scene: scene.facts["low"] > 45 and 18 < scene.facts["hits"] < 40,
    "missed-mode": lambda scene: scene.facts["ess"] > 990 and scene.facts["mean"].value < -4.8,
    "uncovered": lambda scene: scene.facts["mean"].value > scene.facts["mean_exact"] + 1,
    "rare": lambda scene: last(scene, "shifted") < 0.03 and last(scene, "blind") > 15,
    "dimension": lambda scene: scene.facts["few"] < 15,
    "resampling": lambda scene: 4 <= last(scene, "multinomial") <= 9,
    "equal-weights": lambda scene: abs(last(scene, "multinomial") - 632) < 30,
}


@pytest.mark.parametrize("experiment", [each.id for each in LESSON.experiments])
def test_each_answer_holds_on_the_default_seed_and_most_others(experiment):
    holds = [CLAIMS[experiment](LESSON.scene(experiment, seed=seed)) for seed in SEEDS]
    assert holds[0] and sum(holds) >= 17


def test_the_scene_shows_each_draw_and_weight_of_the_trace():
    scene, target = LESSON.scene(seed=5, draws=100), sc.TARGETS["two-humps"]
    trace = sc.importance_sample(target, stats.norm(0, 2), 100, rng=5)
    weights = target.pdf(trace.z) / stats.norm.pdf(trace.z, 0, 2)
    discs, visible = mark(scene, "curves", Points), weights > 0.05
    assert np.array_equal(discs.x, trace.z)
    areas = value_at(discs.size, scene.steps)[visible] ** 2
    np.testing.assert_allclose(areas / areas.max(), weights[visible] / weights.max())
    for weight, step in zip(weights, discs.born, strict=True):
        assert scene.text_at(scene.caption, step).endswith(typeset(f"w = {weight:.3g}."))
    assert mark(scene, "unweighted", Histogram).log_weights is None
    np.testing.assert_allclose(np.exp(mark(scene, "weighted", Histogram).log_weights), weights)
    assert last(scene, "mean") == pytest.approx(trace.expectation("z"))
    assert last(scene, "plain") == pytest.approx(np.mean(weights * trace.z))
    assert last(scene, "mean_weight") == pytest.approx(weights.mean())
    assert last(scene, "ess") == pytest.approx(trace.ess)
    assert last(scene, "largest") == pytest.approx(trace.shares.max())


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"experiment": "uncovered"}, "q is zero in a region"),
        ({"experiment": "missed-mode"}, "the run is too short"),
        ({"target": "gaussian", "width": 0.7}, "infinite variance"),
        ({"target": "cauchy", "proposal": "cauchy"}, "no finite mean"),
    ],
)
def test_no_error_bar_is_shown_where_none_holds(settings, cause):
    scene = LESSON.scene(**settings)
    assert [cause in note for note in notes(scene)] == [True, True]
    assert np.isnan([last(scene, "mean_error"), last(scene, "plain_error")]).all()


def test_only_the_plain_estimate_has_an_error_bar_for_a_rare_event():
    scene = LESSON.scene(target="gaussian", centre=4, width=1, f="typed", f_formula="z > 4")
    assert np.isnan(last(scene, "mean_error")) and len(notes(scene)) == 1
    assert abs(last(scene, "plain") - 3.167124e-5) < 4 * last(scene, "plain_error")


def test_intervals_that_lie_are_labelled():
    scene = LESSON.scene("narrow")
    assert "not reliable" in scene.warning
    assert not LESSON.scene("repeats").warning
    assert np.isnan(last(scene, "one_error"))


def test_known_values():
    rare = LESSON.scene("rare").facts
    assert rare["chance_exact"] == pytest.approx(3.167124e-5, rel=1e-6)
    assert (rare["chance_of_no_hit"], last(LESSON.scene("rare"), "shifted_exact")) == pytest.approx(
        (0.729, 0.021), abs=5e-4
    )
    share = LESSON.scene("dimension", dimension=100).facts["share"]
    assert share == pytest.approx(0.007441, abs=1e-6)
