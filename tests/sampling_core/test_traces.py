"""The calls that every sampler's trace shares."""

import re
import sys
from functools import cache
from pathlib import Path
from types import ModuleType

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import sampling_core as sc
from tests.sampling_core.runs import ASIA, BELL, LUNG, PLANE, RUNS, X_RAY, is_near

HOUSE, CALLS = sc.example_network("burglary"), {"JohnCalls": "yes", "MaryCalls": "yes"}
NETWORK_RUNS = ["ancestral", "weighting", "network gibbs"]


@cache
def run_of(name):
    return RUNS[name][0](1)


def test_the_reference_lists_the_top_level_and_nothing_else():
    page = (Path(__file__).parents[2] / "docs/reference.md").read_text(encoding="utf-8")
    public = {n for n, x in vars(sc).items() if n[0] != "_" and not isinstance(x, ModuleType)}
    assert set(re.findall(r"`sc\.(\w+)", page)) == set(sc.__all__) == public
    assert len(sc.__all__) <= 90


@pytest.mark.parametrize("name", RUNS)
def test_every_trace_has_the_same_calls(name):
    run, (_, f, exact) = run_of(name), RUNS[name]
    assert is_near(run.estimate(f), exact)
    assert "±" in repr(run.estimate(f)) and len(repr(run)) < 200 and run.samples.size
    summary = run.summary()
    assert np.isfinite(summary["standard error"]).any()
    assert all(label in repr(summary) for label in summary.index)
    assert summary._repr_html_().count("<tr") == len(summary) + 1


@pytest.mark.parametrize("name", ["rejection", "importance", "inverse", "metropolis", "tempered"])
def test_a_summary_describes_the_target_and_not_the_proposal(name):
    row = run_of(name).summary().loc["z"]
    assert abs(row["mean"] - 1) < 4 * row["standard error"]
    assert [row["sd"], row["2.5%"], row["97.5%"]] == pytest.approx([1, -0.96, 2.96], abs=0.25)
    assert run_of(name).estimate(np.square).value == pytest.approx(
        run_of(name).estimate("z^2").value
    )


@pytest.mark.parametrize("name", RUNS)
def test_arviz_gets_the_means_of_the_summary(name):
    pytest.importorskip("arviz")
    run = run_of(name)
    posterior, summary = run.to_arviz().posterior, run.summary()
    for variable in run.variables:
        draws = posterior[variable.name]
        rows = [f"{variable.name} = {state}" for state in variable.states] or [variable.name]
        expected = summary.loc[rows, "probability" if variable.states else "mean"]
        slack = (
            0 if variable.log_weights is None else 4 * draws.std().item() / draws.shape[1] ** 0.5
        )
        means = np.atleast_1d(draws.mean(["chain", "draw"]))
        assert means == pytest.approx(expected.to_numpy(), abs=slack + 1e-9)


def test_without_arviz_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "arviz", None)
    with pytest.raises(sc.InputError, match="pip install arviz"):
        run_of("rejection").to_arviz()


def test_a_formula_names_a_coordinate_in_any_of_the_usual_ways():
    run = sc.metropolis(sc.Regression((0, 1, 2), (1, 2, 2)), draws=200, step=0.3, rng=1)
    expected = (run.samples[..., 0] * run.samples[..., 1] ** 2).mean()
    for f in ("x y^2", "z1 * z2^2", "z_1 z₂²", "slope intercept^2"):
        assert run.estimate(f).value == pytest.approx(expected)
    each = run_of("hamiltonian").estimate("z^2", burn_in=10)
    assert each.labels == ("z1", "z2", "z3") and is_near(each, [1, 1, 1])
    assert each["z3"].value == run_of("hamiltonian").estimate("z3^2", burn_in=10).value
    for f, message in [("z4", "no z4"), ("z0", "no z0"), ("z z1", "its number"), ("a", "no value")]:
        with pytest.raises(sc.InputError, match=message):
            run_of("hamiltonian").estimate(f)
    assert PLANE.expectation("x y") == pytest.approx(0.5, abs=1e-3)


def test_a_summary_leaves_out_the_burn_in():
    run = sc.metropolis(BELL, draws=400, start=[50, 0, 0], rng=1)
    late = run.summary(burn_in=300).loc["z1"]
    assert late["mean"] == pytest.approx(run.samples[:, 300:, 0].mean())
    assert late["97.5%"] < 5 < run.summary().loc["z1", "97.5%"]
    with pytest.raises(sc.InputError, match="takes no burn_in"):
        run_of("rejection").summary(burn_in=10)


@pytest.mark.parametrize("name", NETWORK_RUNS)
def test_a_network_takes_a_variable_an_event_or_a_function(name):
    run = run_of(name)
    by_state = run.estimate("lung")
    assert repr(by_state).startswith("yes: 0.") and is_near(by_state["yes"], LUNG)
    for f in ("lung = yes", "lung == 'yes'", lambda samples: samples["lung"] == "yes"):
        assert run.estimate(f).value == pytest.approx(by_state["yes"].value)
        assert run.estimate(f).error == pytest.approx(by_state["yes"].error)
    both = LUNG * sc.exact_posterior(ASIA, "smoke", X_RAY | {"lung": "yes"})["no"]
    assert is_near(run.estimate("lung = yes and smoke = no"), both)
    assert set(pd.DataFrame(run.samples.ravel())["xray"]) == {"yes"}
    for f, message in [
        ("z^2", "no variable"),
        ("lung = maybe", "no state"),
        (len, "a number for each"),
    ]:
        with pytest.raises(sc.InputError, match=message):
            run.estimate(f)


@pytest.mark.parametrize("name", NETWORK_RUNS)
def test_the_error_of_a_count_in_a_network_is_its_scatter(name):
    diseases = "lung", "tub", "bronc"
    exact = 3 + sum(sc.exact_posterior(ASIA, each, X_RAY)["yes"] for each in diseases)
    runs = (RUNS[name][0](seed) for seed in range(60))
    counts = [
        run.estimate(lambda s: 3 + sum(s[each] == "yes" for each in diseases)) for run in runs
    ]
    assert 0.7 < np.sqrt(np.mean([((c.value - exact) / c.error) ** 2 for c in counts])) < 1.25


UNTRUSTED = {
    "weighting": (lambda: sc.likelihood_weighting(HOUSE, CALLS, n=100, rng=1), "Burglary"),
    "nothing kept": (lambda: sc.ancestral_sample(HOUSE, CALLS, n=10, rng=1), "Burglary"),
    "network gibbs": (lambda: sc.network_gibbs(HOUSE, CALLS, sweeps=5, rng=1), "Burglary"),
    "importance": (lambda: sc.importance_sample(stats.norm(), stats.norm(0, 0.4), 500, rng=1), "z"),
    "rejection": (lambda: sc.rejection_sample(stats.norm(), stats.norm(0, 2), 5, rng=1), "z"),
    "chain": (lambda: sc.metropolis(stats.norm(), draws=50, step=0.01, rng=1), "z"),
    "cold lattice": (lambda: sc.ising_gibbs(4, 0.6, sweeps=5000, start="up", rng=1), "m"),
    "filter": (lambda: sc.particle_filter(sc.LinearGaussian(1, 1, 1), [0, 9], n=9, rng=1), "z"),
}


@pytest.mark.parametrize(("sample", "f"), UNTRUSTED.values(), ids=list(UNTRUSTED))
def test_an_untrusted_run_says_why_and_gives_no_bare_number(sample, f):
    run = sample()
    estimate = run.estimate(f)
    assert np.isnan(estimate.error).all() and estimate.doubt in repr(estimate)
    assert estimate.doubt in repr(run.summary())
    for bare in ("posterior", "expectation"):
        if hasattr(run, bare):
            with pytest.raises(sc.NoEstimate):
                getattr(run, bare)(f)


def test_a_state_that_never_came_up_is_no_reason_to_refuse():
    run = sc.likelihood_weighting(ASIA, {"lung": "yes"}, n=5000, rng=1)
    assert run.posterior("either") == {"yes": 1, "no": 0}


@pytest.mark.parametrize(
    "sampler", [sc.ancestral_sample, sc.likelihood_weighting, sc.network_gibbs]
)
def test_a_huge_loss_at_a_rare_state_widens_the_error_bar_before_it_is_met(sampler):
    fire = sc.Node("fire", ("yes", "no"), (), np.array([1e-5, 1 - 1e-5]))
    net = sc.Network([fire, sc.Node("coin", ("h", "t"), (), np.array([0.5, 0.5]))])
    size = {"sweeps": 50} if sampler is sc.network_gibbs else {"n": 1000}
    for seed in range(10):
        run = sampler(net, **size, rng=seed)
        assert is_near(
            run.estimate(lambda s: 1e6 * (s["fire"] == "yes") + (s["coin"] == "h")), 10.5
        )


@pytest.mark.parametrize("name", RUNS)
def test_an_f_that_looks_at_the_whole_batch_is_refused(name):
    def numbers(z):
        if name in NETWORK_RUNS:
            return 1.0 * (z["smoke"] == "yes") + (z["bronc"] == "yes")
        return z[:, 0].sum(axis=-1) if name == "ising" else z[..., 0] if run.samples.ndim > 1 else z

    run = run_of(name)
    for f in (lambda z: (numbers(z) - numbers(z).mean()) ** 2, lambda z: np.var(numbers(z))):
        with pytest.raises(sc.InputError):
            run.estimate(f)


def test_an_equals_sign_is_an_event_and_an_index_is_refused():
    run = run_of("table")
    for f, exact in [("z = 1", 0.5), ("z == 2", 0.25), ("z != 0", 0.75), ("z > 0 and z < 2", 0.5)]:
        assert is_near(run.estimate(f), exact)
    assert (
        run.estimate("f(z) = z^2").value
        == run.estimate("y = x^2").value
        == float(run.estimate("z^2"))
    )
    assert is_near(run_of("gibbs").estimate("z1 > 0 and z2 > 0"), 1 / 3)
    for name, f, message in [
        ("hamiltonian", "z[2]", "no indices"),
        ("ising", "H", "magnetisation m"),
        ("weighting", "lung != yes", "An event has only"),
        ("weighting", lambda s: s["lung"] * 2, "States are text"),
    ]:
        with pytest.raises(sc.InputError, match=message):
            run_of(name).estimate(f)


@pytest.mark.parametrize("name", RUNS)
def test_a_burn_in_is_taken_or_refused_in_words(name):
    run, f = run_of(name), RUNS[name][1]
    if run.takes_burn_in:
        assert run.estimate(f, burn_in=50).value != run.estimate(f).value
    else:
        with pytest.raises(sc.InputError, match="takes no burn_in"):
            run.estimate(f, burn_in=50)
