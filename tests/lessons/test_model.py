"""The pictures of a model show what its samplers did."""

import numpy as np
import pytest
from scipy import stats

import sampling_core as sc
import sampling_lab
from sampling_core.models.examples import EXAMPLES
from sampling_lab import kit
from sampling_lab.kit.packed_scene import PackedScene
from sampling_lab.lessons import LESSONS
from sampling_lab.lessons.model import gibbs
from sampling_lab.lessons.model.curves import Curves, Frame
from sampling_lab.lessons.model.graph import Drawing
from sampling_lab.scene import value_at
from tests.lessons.test_every_lesson import check

LESSON = LESSONS["model"]
AWKWARD = {
    "no data": ("n ~ poisson(3)\nx ~ normal(n, 1)", ""),
    "one value": ("p ~ uniform(0, 1)\nk = 0\nk ~ binomial(5, p)", ""),
    "flat": ("m ~ flat()\ns ~ half_flat()\ny ~ normal(m, s)", "y\n1\n2\n4\n3\n2\n5"),
    "improper": ("m ~ flat()\ny ~ bernoulli_logit(m)", "y\n1\n1"),
    "vague": ("r ~ gamma(0.001, 0.001)\ny ~ poisson(r)", "y\n3\n4"),
    "only discrete": ("n ~ discrete_uniform(1, 500)\ny ~ binomial(n, 0.1)", "y\n3\n4"),
    "labels": ("a[g] ~ cauchy(0, 1)\ny ~ bernoulli_logit(a[g])", "g,y\n{n},1\n<b>$,0\n{n},"),
}
FEW = {"samples": 200, "sweeps": 100, "iterations": 300, "draws": 100, "ess": 400}


def fit_of(**link):
    selection = LESSON.select({name: str(text) for name, text in link.items()})
    assert not selection.problems
    return selection.view.run(selection.settings)


def test_the_three_curves_are_the_coins():
    curves = Curves(fit_of(), with_prior=True)
    (x, prior), likelihood, posterior = curves.prior, curves.likelihood[1], curves.posterior[1]
    inside = (x > 0.01) & (x < 0.99)
    assert prior == pytest.approx(stats.beta(2, 2).pdf(x))
    assert posterior == pytest.approx(stats.beta(9, 15).pdf(x), abs=1e-3)
    assert likelihood[inside] == pytest.approx(stats.beta(8, 14).pdf(x[inside]), abs=0.01)


def test_a_conditional_curve_is_the_textbooks():
    fit = fit_of(view="gibbs", model="pumps", sweeps=100)
    update = list(gibbs.updates(fit))[1]
    x, heights = (each[1:-1] for each in gibbs.conditional(fit.model, update, Frame(0.01, 5)))
    alpha, _, *theta = update.before
    exact = stats.gamma(0.1 + 10 * alpha, scale=1 / (1 + sum(theta))).pdf(x)
    assert heights == pytest.approx(exact / exact.max())
    assert (
        update.before[0] == fit.trace.samples[0, 0, 0]
        and update.after[1] == fit.trace.samples[0, 0, 1]
    )


def test_a_markov_blanket_looks_through_definitions():
    drawing = Drawing(sc.parse_model(EXAMPLES["schools"].text, EXAMPLES["schools"].data))
    assert drawing.blanket("tau") == ["mu", "z", "y"]


def test_a_metropolis_ratio_is_of_prior_times_likelihood_with_the_jacobian():
    fit = fit_of(view="metropolis", model="midge", iterations=300)
    scene, record = LESSON.views[5].draw(fit), fit.trace.record
    for step, decision in zip(scene.timeline.at("decide"), record.details, strict=False):
        here, there = (record.target.values(each.z[0]) for each in decision[:2])
        ratio = np.exp(fit.model.log_joint(there) - fit.model.log_joint(here)) * there[1] / here[1]
        assert value_at(scene.fields["ratio"], step) == pytest.approx(ratio)
        assert ("is accepted" in scene.text_at(scene.caption, step)) == (decision.u[0] < ratio)


def test_rejection_accepts_what_matches_the_data():
    fit = fit_of(experiment="matching")
    is_kept = (fit.trace.simulated == [1, 0, 0, 1, 0]).all(axis=1)
    assert is_kept.any() and np.array_equal(is_kept, fit.trace.log_weights[:200] == 0)


def test_the_table_and_the_download_have_the_users_names():
    scene = LESSON.scene(model="schools", quantity="theta[1] > theta[2]")
    results = PackedScene.of(scene).facts["results"]
    assert results.heads[1:] == [
        "mean",
        "sd",
        "2.5%",
        "50%",
        "97.5%",
        "Monte Carlo error",
        "ESS",
        "R-hat",
    ]
    assert [row[0] for row in results.rows[:3]] == ["theta[1] > theta[2]", "mu", "tau"]
    assert float(results.rows[2][1]) == pytest.approx(scene.samples["tau"].mean(), abs=1e-3)


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.slow
def test_awkward_models_give_a_picture_or_a_reason(name):
    for view in LESSON.views:
        link = {"view": view.id, "model": kit.model_setting("Mine", *AWKWARD[name])}
        selection = LESSON.select(link | {n: str(v) for n, v in FEW.items()})
        assert not selection.problems
        try:
            check(selection)
        except sc.InputError as error:
            reasons = "is flat", "is continuous", "Add some data", "no continuous parameter"
            assert any(reason in str(error) for reason in reasons), (view.id, error)


@pytest.mark.parametrize(
    "method", ["auto", "ancestral", "rejection", "importance", "gibbs", "metropolis", "nuts"]
)
def test_a_notebook_shows_and_plots_every_method(method):
    model = sc.parse_model(EXAMPLES["bioassay"].text, EXAMPLES["bioassay"].data)
    run = sc.sample(model, method=method, draws=150, rng=0)
    assert "mean of beta" in sampling_lab.show(run, query="beta").page
    assert list(sampling_lab.plot(run, "predictions").data[1].y) == [0, 1, 3, 5]
    assert len(sampling_lab.plot(run, "histogram", variable="beta > 9").data[0].x) == 2


def test_pairs_mark_the_divergences():
    run = fit_of(view="nuts", model="bioassay", draws=100).trace
    run.diverged[0, :3] = True
    crosses = sampling_lab.plot(run, "pairs").data[-1]
    assert crosses.name == "divergences" and list(crosses.x) == list(run["alpha"][0, :3])
