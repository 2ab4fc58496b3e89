"""What a page says is so on typed input, on broken samplers and on unusual seeds too."""

import re

import numpy as np
import pytest

import sampling_core as sc
from sampling_core.chains.race import cost_by_dimension
from sampling_lab.guide.summary import summary
from sampling_lab.kit.chains.choices import PLANES
from sampling_lab.lessons import LESSONS
from sampling_lab.own_samples.targets import PAGE
from sampling_lab.scene import value_at

MARKOV, METROPOLIS = LESSONS["markov"], LESSONS["metropolis"]


def test_the_summary_caps_each_acceptance_probability():
    rows = [row for row in summary().splitlines() if re.search(r"[Aa]ccept.*with probability", row)]
    rejection, *chains = rows
    assert rejection.startswith("| [Rejection]")  # The envelope keeps its ratio at or below 1.
    assert len(chains) == 2 and all(r"\min" in row for row in chains)


@pytest.mark.parametrize(
    ("matrix", "start", "rate"),
    [
        ("0 1; 1 0", "A", 1),
        ("1 0 0; 0.3 0.4 0.3; 0 0 1", "B", 0.4),
        ("0 1 0; 1 0 0; 0.5 0.5 0", "C", 0),  # Periodic, but both phases are equally likely.
        ("0.5 0.25 0.25; 0.05 0.95 0; 0.05 0 0.95", "A", 0.45),
        ("0.9 0.1; 0.5 0.5", "B", 0.4),
        ("0 1 0; 0 0 1; 0 0 1", "A", 0),
        ("0.999999 0.000001; 0.000002 0.999998", "A", 0.999997),
    ],
)
def test_a_chain_has_the_limit_and_the_rate_that_it_is_said_to_have(matrix, start, rate):
    scene = MARKOV.scene(matrix=matrix, start=start)
    assert scene.facts["factor"] == str(rate)
    assert ("does not converge" in scene.readouts[0].note) == (rate == 1)


@pytest.mark.parametrize("matrix", ["1 1e-17; 1e-17 1", "0 1 1e-17; 1 0 0; 0 0 1"])
def test_a_tiny_probability_is_no_fault(matrix):
    assert MARKOV.scene(matrix=matrix).facts["share"].withheld


def test_a_row_that_was_rescaled_is_named():
    assert "Row B sums to 0.99." in MARKOV.scene(matrix="0.5 0.5; 0.33 0.66").warning
    assert not MARKOV.scene(matrix="1/3 2/3; 0.5 0.5").warning
    by_hand = LESSONS["particles"].scene(emission="0.9 0.1; 0.2 0.79")
    assert "Row 2 of the sensor model sums to 0.99." in by_hand.warning


def test_hmc_costs_no_more_in_two_dimensions_than_in_twenty():
    low, high = cost_by_dimension([2, 20], rng=0).costs["HMC"]
    assert low < high


def test_a_leapfrog_can_be_checked_from_the_read_outs():
    scene = LESSONS["hamiltonian"].scene("leapfrog")
    for step in scene.timeline.at("leap")[:9]:
        (z, r, g), (new_z, new_r, new_g) = (
            [
                np.array([value_at(scene.values[f"{name}_{when}_{axis}"], step) for axis in (0, 1)])
                for name in "zrg"
            ]
            for when in ("old", "new")
        )
        assert new_z == pytest.approx(z + 0.3 * (r + 0.15 * g))
        assert new_r == pytest.approx(r + 0.15 * (g + new_g))


@pytest.mark.parametrize(
    ("joint", "x_range", "lost"),
    [
        ("exp(-x^2/18 - y^2/2)", "-3 to 3", "about 32%"),
        ("exp(-(x-20)^2/50 - y^2)", "-5 to 5", "over 99%"),
        ("x exp(-x - y^2)", "0 to 2", "about 41%"),
        ("exp(-x^2/2 - y^2/2)", "-5 to 5", ""),
        ("x^2 exp(-x^2 - y^2)", "0 to 5", ""),
        ("1 + x^2", "-1 to 1", ""),
    ],
)
def test_a_range_that_cuts_off_a_joint_density_says_how_much(joint, x_range, lost):
    warning = METROPOLIS.scene(target="typed", joint=joint, x_range=x_range, draws=300).warning
    assert lost in warning and bool(lost) == bool(warning)


def test_the_broken_chains_are_described_as_they_are():
    turn = next(iter(METROPOLIS.scene("no-hastings").turns()))
    assert "is asymmetric" in turn.task.question
    scene = METROPOLIS.scene("no-repeats", draws=300)
    numbers = [value_at(scene.values["recorded"], step) for step in scene.timeline.ends[:30]]
    assert numbers == scene.samples["accepted"].cumsum()[:30].tolist()


@pytest.mark.parametrize("seed", [2, 8])
def test_the_robots_results_are_about_the_last_picture(seed):
    rescued = LESSONS["particles"].question("rescued", seed)
    near = LESSONS["particles"].scene("rescued", seed=seed).facts["near"]
    assert f"{near:.0%}" in rescued.notice and rescued.answer == (near < 0.5)
    lost = LESSONS["particles"].question("corridor", seed)
    assert ("Even the exact filter gives only" in lost.notice) == (seed == 2)


@pytest.mark.parametrize("name", PLANES)
def test_the_formula_on_the_check_page_is_the_targets(name):
    target = PAGE.select({"view": "plane", "target": name}).settings.p
    shown = sc.parse_joint(target.latex.replace(r"\allowbreak", ""), [(-3, 3), (-3, 3)])
    z = np.random.default_rng(0).uniform(-2, 2, (20, 2))
    assert np.ptp(shown.log_p(z) - target.log_p(z)) < 1e-4
