import numpy as np
import pytest

import sampling_core as sc
from sampling_core.networks.grid import grid_network
from sampling_core.networks.race import Race, Runner, race
from sampling_lab.lessons.compare import LESSON
from sampling_lab.lessons.compare import race as race_view
from sampling_lab.lessons.compare.grids import SIDES
from sampling_lab.lessons.compare.verdict import causes, outcome
from sampling_lab.scene import Path, Points, pack, value_at

SEEDS = range(1, 9)


def final_errors(scene):
    names = ("rejection", "weighting", "Gibbs")
    return [value_at(scene.values[name], scene.steps) for name in names]


@pytest.mark.parametrize(
    ("experiment", "claim"),
    [
        ("common", lambda rejection, *others: rejection < 1.7 * min(others)),
        ("rare-root", lambda rejection, *others: not rejection < 4 * max(others)),
        ("leaves", lambda rejection, weighting, gibbs: gibbs < min(rejection, weighting)),
        (
            "rare-leaves",
            lambda r, weighting, gibbs: weighting > 10 * gibbs and not r > 2 * weighting,
        ),
    ],
)
def test_each_answer_holds_on_its_own_seed_and_most_others(experiment, claim):
    held = [claim(*final_errors(LESSON.scene(experiment, seed=seed))) for seed in SEEDS]
    assert held[0]
    assert sum(held) >= 7


def test_the_scene_shows_the_race():
    scene = LESSON.scene("rare-leaves", seed=3)
    calls = {"JohnCalls": "yes", "MaryCalls": "yes"}
    result = race(sc.example_network("burglary"), "Burglary", calls, budget=20_000, rng=3)
    curves = [mark for mark in scene.panels["errors"].marks if isinstance(mark, Path)]
    rows = [mark for mark in scene.panels["runs"].marks if isinstance(mark, Points)]
    for line, (runner, curve, row) in enumerate(zip(result.runners, curves, rows, strict=True), 1):
        np.testing.assert_array_equal(curve.y, runner.error)
        for checkpoint, step in enumerate(curve.born):
            assert value_at(scene.line, step) == line
            np.testing.assert_array_equal(value_at(row.x, step), runner.estimates[:, checkpoint, 0])
            missing = "no error to plot" in scene.text_at(scene.caption, step)
            assert missing == np.isnan(runner.error[checkpoint])
    assert scene.text_at(scene.caption, scene.steps).startswith("Gibbs won")
    assert scene.facts["evidence"] == "0.21%"
    assert result.rejection.useful_share == pytest.approx(0.0021, abs=0.0004)
    assert result.weighting.useful_share == pytest.approx(0.0043, abs=0.0008)


def test_a_notebooks_own_race_is_drawn():
    scene = race_view.draw(race(sc.example_network("asia"), "lung", budget=1000, repeats=5, rng=0))
    assert pack(scene)["algorithm"][1] == "rejection: 5 runs"
    assert scene.panels["runs"].x.title == "each run's estimate of P(lung = yes)"
    assert len(scene.panels["network"].marks[0].names) == 8


def made_up_race(*misses):
    """Each method's 40 runs miss an exact answer of 0.5 by about this much."""
    exact, spread = np.array([0.5, 0.5]), np.linspace(-1, 1, 40)[:, None, None] * [1, -1]
    names = ("rejection", "likelihood weighting", "Gibbs")
    runners = [
        Runner(name, exact + miss * spread, exact, 1000, 0.1)
        for name, miss in zip(names, misses, strict=True)
    ]
    return Race(np.array([1000]), 0.1, *runners, sc.example_network("sprinkler"), "Rain", {})


@pytest.mark.parametrize(
    ("misses", "sentence"),
    [
        ((0.4, 0.1, 0.2), "Likelihood weighting won. Its error was 50% of the error of Gibbs,"),
        ((0.1, 0.4, 0.11), "There is no clear winner. The errors of rejection and Gibbs are so"),
        ((0.1, 0.1, 0.1), "There is no clear winner. The errors of the three methods"),
        ((np.nan, np.nan, 0.1), "Gibbs won, because no other method produced an estimate"),
        ((np.nan, np.nan, np.nan), "There is no winner"),
    ],
)
def test_the_sentence_follows_the_result(misses, sentence):
    assert outcome(made_up_race(*misses)).startswith(sentence)


def test_an_ess_that_flatters_weighting_is_not_given_as_the_cause():
    result = race(
        sc.example_network("burglary"), "Burglary", {"JohnCalls": "yes"}, budget=20_000, rng=0
    )
    assert result.weighting.useful_share > 0.5
    assert "a few large weights" in causes(result)


def test_impossible_evidence_is_named():
    with pytest.raises(sc.InputError, match="impossible"):
        LESSON.scene(network="asia", evidence="lung=yes,either=no", query="smoke")


def test_the_grid_scene_shows_the_cost_and_answer_of_each_grid():
    scene = LESSON.scene("grids")
    for side, step in zip(SIDES[:6].tolist(), range(3, 19, 3), strict=True):
        net, corner = grid_network(side), f"{side},{side}"
        now = {name: value_at(track, step) for name, track in scene.values.items()}
        exact = sc.exact_posterior(net, corner)["on"]
        assert now["work"] == sc.elimination_plan(net, corner).total_entries
        assert now["draws"] == 1000 * len(net)
        assert scene.text_at(scene.readouts[2].exact, step) == f"{exact:.3f}"
        assert abs(now["estimate"] - exact) < 4 * now["estimate_error"]
    assert 3e5 < scene.facts["work"] / scene.facts["draws"] < 3e6
