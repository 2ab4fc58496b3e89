import numpy as np
import pytest
from scipy import stats

import sampling_core as sc
from sampling_core.darts.ball import dart_distances
from sampling_core.darts.coin import coin_sample
from sampling_core.darts.contest import grid_against_darts
from sampling_core.darts.shapes import BLOB, Shape
from sampling_core.darts.tails import tails_sample
from sampling_lab.lessons.monte_carlo import LESSON, ball, coin, darts, grid, questions, runs, tails
from sampling_lab.scene import Points, pack, value_at
from tests.lessons.looking import last, notes, readouts

SEEDS = range(40)


def over_seeds(experiment, measure, **settings):
    """The default seed's value, and those of many others."""
    values = [measure(LESSON.scene(experiment, seed=seed, **settings)) for seed in SEEDS]
    return measure(LESSON.scene(experiment, **settings)), np.array(values)


@pytest.mark.parametrize(("name", "shape"), [("circle", sc.CIRCLE), ("irregular-shape", BLOB)])
def test_each_dart_is_shown_as_it_was_judged(name, shape):
    scene = LESSON.scene(name, darts=100)
    darts = next(mark for mark in scene.panels["board"].marks if isinstance(mark, Points))
    inside = shape.contains(np.column_stack([darts.x, darts.y]))
    for dart, step in enumerate(darts.born):
        assert darts.color[dart] == ("kept" if inside[dart] else "rejected")
        assert ("a hit" in scene.text_at(scene.caption, step)) == inside[dart]
        area = value_at(scene.values["area"], step + 1)
        assert area == pytest.approx(4 * inside[: dart + 1].mean())


@pytest.mark.parametrize("name", ["circle", "irregular-shape"])
def test_four_times_the_darts_halve_the_error(name):
    def ratio(scene):
        return value_at(scene.values["area_error"], scene.steps // 4) / last(scene, "area_error")

    default, others = over_seeds(name, ratio)
    assert np.append(others, default) == pytest.approx(2, rel=0.15)


def test_the_circle_has_the_known_spread():
    assert LESSON.scene("circle").facts["spread"] == pytest.approx(1.6422, abs=1e-4)


def test_about_five_of_a_hundred_intervals_miss():
    default, others = over_seeds("hundred-runs", lambda scene: scene.facts["missed"])
    assert 2 <= default <= 9
    assert others.mean() == pytest.approx(5, abs=4 * (4.75 / len(SEEDS)) ** 0.5)
    scene = LESSON.scene("hundred-runs")
    assert np.isnan(value_at(scene.values["covered"], scene.opening))  # made, but not yet judged
    bars = scene.panels["intervals"].marks[0]
    low, high, color = (value_at(each, scene.steps) for each in (bars.y0, bars.y1, bars.color))
    assert ((color == "kept") == ((low <= np.pi) & (np.pi <= high))).all()
    assert (color == "wrong").sum() == default == 100 - last(scene, "covered")


def test_the_three_questions_meet_their_exact_answers():
    exact = {"probability": 0.300555, "mean": -0.682815, "given": 1.163523, "mode": -1.752332}
    for seed in SEEDS:
        scene = LESSON.scene("three-questions", seed=seed)
        assert {name: scene.facts[f"{name}_exact"] for name in exact} == pytest.approx(
            exact, abs=1e-6
        )
        assert last(scene, "mode") == pytest.approx(exact["mode"], abs=0.02)
        for name in ("probability", "mean", "given"):
            assert abs(last(scene, name) - exact[name]) < 4 * last(scene, f"{name}_error")


def test_scaling_p_changes_z_and_no_sample():
    plain, scaled = (LESSON.scene("three-questions", scale=scale) for scale in (1, 100))
    assert (plain.facts["total_area"], scaled.facts["total_area"]) == pytest.approx(
        (7.852178, 785.2178)
    )
    assert np.array_equal(plain.samples["z"], scaled.samples["z"])


def test_mode_mean_and_maximum_likelihood_differ_unless_the_prior_is_flat():
    scene = LESSON.scene("mode-or-likelihood")
    assert [scene.facts[n] for n in ("likeliest", "mode_exact", "mean_exact")] == pytest.approx(
        [1, 0.8, 5 / 7]
    )
    assert last(scene, "mode") == pytest.approx(0.8, abs=0.005)
    assert abs(last(scene, "mean") - 5 / 7) < 4 * last(scene, "mean_error")
    flat = LESSON.scene("mode-or-likelihood", prior=1, tails=2).facts
    assert flat["mode_exact"] == flat["likeliest"] == 0.6
    with pytest.raises(sc.InputError, match="no tosses"):
        LESSON.scene("mode-or-likelihood", heads=0)


def test_the_grid_wins_and_then_loses():
    def winners(scene):
        table = scene.samples
        grid_wins = abs(table["grid"] - table["exact"]) < abs(table["darts"] - table["exact"])
        return grid_wins[0] and not grid_wins[table["dimension"] >= 9].any()

    default, others = over_seeds("grid-or-darts", winners)
    assert default and others.mean() > 0.8
    assert round(LESSON.scene("grid-or-darts").facts["grid_10"], 2) == 0.61
    _, misses = over_seeds("grid-or-darts", lambda scene: scene.facts["darts_10"])
    assert stats.kstest(misses / 0.0195, "halfnorm").pvalue > 1e-4


def test_darts_see_nothing_in_twenty_dimensions_and_claim_no_error_bar():
    default, others = over_seeds("vanishing-volume", lambda scene: last(scene, "hits"))
    assert default == 0 and not others.any()
    assert np.isnan(last(LESSON.scene("vanishing-volume"), "share_error"))


def test_cauchy_averages_stay_apart_while_gaussian_ones_meet():
    def apart(scene):
        light, heavy = (
            last(scene, f"{n}_high") - last(scene, f"{n}_low") for n in ("light", "heavy")
        )
        return heavy > 10 * light

    default, others = over_seeds("infinite-variance", apart)
    assert default and others.mean() > 0.8


def test_the_darts_read_out_is_blank_in_each_dimension_until_they_are_thrown():
    scene = LESSON.scene("grid-or-darts", budget=10_000)
    for step in scene.timeline.at("fit", "grid"):
        assert readouts(scene, step)["Monte Carlo estimate"] == "–" and not notes(scene, step)
    assert all(
        "–" not in readouts(scene, step)["Monte Carlo estimate"]
        for step in scene.timeline.at("darts")
    )


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("probability", "estimate of P(z > 0)"),
        ("mean", "average of the samples"),
        ("given", "only the samples with z > 0"),
        ("mode", "highest"),
    ],
)
def test_the_caption_answers_the_question_that_is_plotted(question, words):
    scene = LESSON.scene("three-questions", question=question)
    caption = scene.text_at(scene.caption, scene.steps)
    assert words in caption and scene.text_at(f"{{{question}:.3f}}", scene.steps) in caption


@pytest.mark.parametrize(
    ("view", "trace", "words"),
    [
        (darts, sc.throw_darts(Shape(0.5), n=30, runs=2, rng=0), " / 30."),
        (runs, sc.throw_darts(Shape(0.5), n=30, runs=7, rng=0), "of the 7 intervals"),
        (coin, coin_sample(30, 50, prior=1.5, n=10, rng=0), "After sample 10,"),
        (grid, grid_against_darts(1000, [3], rng=0), "1,000 random samples"),
        (ball, ball.Trace(3, dart_distances(3, n=10, rng=0)), "N = 10 "),
        (tails, tails_sample(3, n=10, rng=0), "After sample 10,"),
    ],
)
def test_a_trace_from_a_notebook_is_drawn(view, trace, words):
    scene = view.draw(trace)
    assert pack(scene) and words in scene.text_at(scene.caption, scene.steps)


def test_the_exact_answers_are_those_of_the_traces_own_target():
    thrown = sc.rejection_sample(stats.norm(1, 1), stats.norm(0, 3), n=100, rng=0)
    facts = questions.draw(questions.Trace(thrown, 1, "mean")).facts
    exact = [facts[f"{name}_exact"] for name in ("probability", "mean", "given", "mode")]
    assert exact == pytest.approx([0.5, 1, 1 + (2 / np.pi) ** 0.5, 1])
