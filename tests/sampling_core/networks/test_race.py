import numpy as np
import pytest

import sampling_core as sc
from sampling_core.networks.grid import grid_network
from sampling_core.networks.race import race

BURGLARY = sc.example_network("burglary")
CALLS = {"JohnCalls": "yes", "MaryCalls": "yes"}


@pytest.fixture(scope="module")
def sprinkler():
    net = sc.example_network("sprinkler")
    return race(net, "Rain", {"Sprinkler": "yes"}, budget=12_000, repeats=200, rng=0)


def test_each_method_gets_what_the_budget_pays_for(sprinkler):
    # WetGrass is dropped. A rejected sample costs 2 and a kept one 3; a sweep redraws 2.
    assert sprinkler.rejection.samples == pytest.approx(12_000 / 2.3, rel=0.002)
    assert sprinkler.weighting.samples == 4_000
    assert 12_000 - 2 * 16 < sprinkler.gibbs.samples * 2 + 16 * 4 * 3 <= 12_000


def test_errors_meet_theory(sprinkler):
    # An RMS over 200 repeats has a relative standard error of 1/√400.
    within = 4 / np.sqrt(400)
    kept = 0.3 * 12_000 / 2.3
    assert sprinkler.rejection.error[-1] == pytest.approx(np.sqrt(0.21 / kept), rel=within)
    # E[w² (f − 0.3)²] / E[w]², with w = 0.1 if cloudy and 0.5 if not.
    variance = 0.5 * (0.01 * (0.8 * 0.49 + 0.2 * 0.09) + 0.25 * (0.2 * 0.49 + 0.8 * 0.09)) / 0.09
    assert sprinkler.weighting.error[-1] == pytest.approx(np.sqrt(variance / 4_000), rel=within)
    assert sprinkler.rejection.useful_share == pytest.approx(0.3, abs=0.002)
    assert sprinkler.weighting.useful_share == pytest.approx(0.09 / 0.13, abs=0.002)


def test_every_method_centres_on_the_exact_answer(sprinkler):
    for runner in sprinkler.runners:
        final = runner.estimates[:, -1, 0]
        assert abs(final.mean() - 0.3) < 4 * final.std() / np.sqrt(len(final))


def test_rare_evidence_at_the_leaves_defeats_both_one_pass_methods():
    result = race(BURGLARY, "Burglary", CALLS, budget=20_000, rng=0)
    assert result.winners == [result.gibbs]
    assert result.evidence_probability == pytest.approx(0.0020841, rel=1e-4)
    assert np.isnan(result.rejection.error[0])


def test_a_method_with_a_run_that_kept_nothing_is_not_ranked():
    result = race(BURGLARY, "Alarm", {"Burglary": "yes", "Earthquake": "yes"}, budget=2_000, rng=0)
    assert result.rejection.unfinished > 30
    assert result.rejection not in result.ranking


def test_two_methods_that_are_the_same_tie():
    """With no evidence, rejection and weighting both draw plain samples."""
    results = [race(BURGLARY, "JohnCalls", budget=1_000, rng=seed) for seed in range(10)]
    assert sum({r.rejection, r.weighting} <= set(r.winners) for r in results) >= 9


def test_gibbs_stays_out_where_its_start_takes_the_whole_budget():
    result = race(BURGLARY, "Burglary", CALLS, budget=200, rng=0)
    assert "use up the whole budget" in result.gibbs.declined
    assert result.gibbs not in result.ranking


@pytest.mark.parametrize(
    ("query", "evidence", "budget", "message"),
    [
        ("either", {"lung": "yes"}, 1_000, "certain to be yes"),
        ("xray", {"lung": "yes", "either": "no"}, 1_000, "impossible"),
        ("cough", {}, 1_000, "no variable"),
        ("xray", {}, 0, "budget"),
    ],
)
def test_a_race_that_cannot_be_run_says_why(query, evidence, budget, message):
    with pytest.raises(sc.InputError, match=message):
        race(sc.example_network("asia"), query, evidence, budget=budget)


@pytest.mark.parametrize("side", [2, 5, 12])
def test_elimination_on_a_grid_needs_a_table_over_a_whole_row(side):
    plan = sc.elimination_plan(grid_network(side), f"{side},{side}")
    assert plan.largest_factor >= 2 ** (side + 1)
