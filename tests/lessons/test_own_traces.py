"""The Rejection and Importance views draw a notebook's traces as well as their own."""

import math

import numpy as np
import pytest
from scipy import stats

import sampling_core as sc
from sampling_core.densities.dimension import importance_by_dimension, rejection_by_dimension
from sampling_core.densities.rare_event import rare_event_runs
from sampling_core.estimates import running_ess
from sampling_lab.lessons import importance, rejection
from sampling_lab.lessons.importance import rare, repeats, weights
from sampling_lab.lessons.rejection import darts
from sampling_lab.scene import Curve, Points, Text
from sampling_lab.scene.numbers import fill
from sampling_lab.scene.packing import to_json
from tests.lessons.looking import last, layers, readouts

pytestmark = pytest.mark.filterwarnings("error")
HUMPS, WIDE = sc.TARGETS["two-humps"], stats.norm(0, 2)
PAIRS = {
    "built in": (HUMPS, stats.laplace(-1, 2)),
    "typed": (sc.parse_density("x^2 e^-x", (0, np.inf)), stats.expon(scale=3)),
    "bounded": (stats.beta(2, 5), stats.triang(0.2)),
    "with shapes": (stats.gamma(10), stats.gamma(4, 0, 3)),
    "far and narrow": (stats.norm(1e6, 0.01), stats.t(df=4, loc=1e6, scale=0.01)),
    "poles in both": (stats.beta(0.7, 0.7), stats.arcsine()),
    "a pole in q": (stats.uniform(), stats.powerlaw(0.5)),
    "a pole inside q": (stats.norm(), stats.dgamma(0.5, 0, 2)),
}


def shown(view, trace):
    """The scene, once it is known to pack, to have sound axes and to fill the view's prose."""
    scene = view.VIEW.draw(trace)
    assert to_json(scene) and fill(view.VIEW.why + view.VIEW.fails, scene.facts)
    for panel in scene.panels.values():
        assert np.isfinite([panel.x.start, panel.x.end, panel.y.start, panel.y.end]).all()
    assert all(scene.text_at(scene.caption, step) for step in range(min(scene.steps, 9) + 1))
    return scene


def assert_the_target_is_in_plain_view(panel, target):
    curve = next(mark for mark in panel.marks if isinstance(mark, Curve))
    assert np.diff(target.cdf([panel.x.start, panel.x.end])) > 0.95
    assert np.interp(target.quantile(0.5), curve.x, curve.y) > panel.y.end / 30


@pytest.mark.parametrize(("target", "proposal"), PAIRS.values(), ids=PAIRS)
def test_darts_under_any_envelope(target, proposal):
    trace = sc.rejection_sample(target, proposal, n=500, rng=1)
    scene = shown(darts, trace)
    assert scene.steps == 1500 and not scene.warning
    assert np.array_equal(layers(scene, "darts", Points)[0].x, trace.z)
    assert last(scene, "mean") == pytest.approx(trace.samples.mean())
    assert any("curves touch" in text.text for text in layers(scene, "darts", Text))
    assert_the_target_is_in_plain_view(scene.panels["darts"], trace.target)


@pytest.mark.parametrize(("target", "proposal"), PAIRS.values(), ids=PAIRS)
def test_weights_from_any_proposal(target, proposal):
    trace = sc.importance_sample(target, proposal, n=500, rng=1)
    scene = shown(weights, trace)
    assert scene.steps == 1500 and not scene.warning
    assert np.array_equal(layers(scene, "curves", Points)[0].x, trace.z)
    assert last(scene, "mean") == pytest.approx(trace.expectation("z"))
    assert_the_target_is_in_plain_view(scene.panels["curves"], trace.pair.target)


def test_a_notebooks_run_is_the_lessons_scene():
    thrown = sc.rejection_sample(HUMPS, WIDE, n=2000, rng=1)
    weighed = sc.importance_sample(HUMPS, WIDE, n=1000, rng=1)
    for lesson, trace in (rejection.LESSON, thrown), (importance.LESSON, weighed):
        view, settings = lesson.views[0], lesson.select({}).settings
        assert to_json(view.draw(trace)) == to_json(view.draw(view.run(settings)))


@pytest.mark.parametrize(
    ("target", "k", "smallest", "is_broken"),
    [
        (stats.norm(), 2, "2", False),
        (stats.norm(), 5, "2", False),
        (stats.norm(), 1.5, "2", True),
        (stats.cauchy(), 5, "none", True),
    ],
)
def test_a_k_of_ones_own_is_set_against_the_smallest(target, k, smallest, is_broken):
    scene = shown(darts, sc.rejection_sample(target, WIDE, n=500, k=k, rng=1))
    assert scene.facts["smallest"] == smallest
    assert scene.warning.startswith("Broken: k is too small") == is_broken
    assert ("the estimate converges to" in readouts(scene)) == is_broken
    assert ("red region" in scene.text_at(scene.caption, 0)) == is_broken
    assert any("curves touch" in text.text for text in layers(scene, "darts", Text)) == (k == 2)


@pytest.mark.parametrize(
    ("f", "words"),
    [
        ("z^2", "the function f = z²"),
        ("cos z", "the function f = cos z"),
        (math.cos, "your function f"),
    ],
)
def test_the_picture_averages_the_traces_own_f(f, words):
    trace = sc.importance_sample(HUMPS, WIDE, n=200, f=f, rng=1)
    scene = shown(weights, trace)
    assert last(scene, "mean") == pytest.approx(trace.expectation(f))
    assert f"We use {words}, so" in scene.text_at(scene.caption, 3)


@pytest.mark.parametrize("n", [1, 2, 39])
def test_a_very_short_run(n):
    assert shown(darts, sc.rejection_sample(HUMPS, WIDE, n=n, rng=1)).steps == 3 * n
    assert shown(weights, sc.importance_sample(HUMPS, WIDE, n=n, rng=1)).steps == 3 * n


@pytest.mark.parametrize("n", [30, 500])
def test_the_other_views_take_runs_of_any_size(n):
    runs = [sc.importance_sample(HUMPS, stats.norm(0, 0.5), n=n, rng=seed) for seed in range(5)]
    scene = shown(repeats, runs)
    assert scene.samples["estimate"] == pytest.approx([run.estimate("z").value for run in runs])

    tail = rare_event_runs(2, stats.expon(2), n=n, runs=3, rng=1)
    assert shown(rare, tail).samples["from_p"] == pytest.approx(tail.hits.mean(axis=1))

    thrown = rejection_by_dimension([2, 30], 1.1, n=n, rng=1)
    assert last(shown(rejection.dimension, thrown), "kept") == thrown.kept[-1].sum()

    weighed = importance_by_dimension([2, 30], 1.1, n=n, rng=1)
    ess = running_ess(weighed.log_weights[-1, 0])[-1]
    assert last(shown(importance.dimension, weighed), "ess") == pytest.approx(ess)
