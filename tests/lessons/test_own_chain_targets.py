"""A visitor's own target or proposal, in the lessons on chains."""

import re

import numpy as np
import pytest
from scipy import stats

import sampling_core as sc
from sampling_lab.kit.one_dimension.typed_target import read_range
from sampling_lab.lessons import LESSONS
from sampling_lab.lessons.metropolis.fixed_q import read_q
from sampling_lab.scene import value_at
from tests.lessons.test_every_lesson import check

GLOBE = {"target": "typed-1d", "formula": "θ^6 (1-θ)^3", "range": "0 to 1"}
GAMMA = {"target": "typed-1d", "formula": "x e^-x", "range": "0 to inf"}
GAP = {"target": "drawn", "drawn": "_".join("0" * 12 + "12321" + "000" + "14441" + "0" * 16)}
WEDGE = {"target": "typed", "joint": "(x < y) x y", "x_range": "0 to 1", "y_range": "0 to 1"}
POSTERIOR = WEDGE | {"joint": "sigma^-6 exp(-(4 + 5(mu-2)^2)/(2 sigma^2))"}
POSTERIOR |= {"x_range": "-5 to 9", "y_range": "0 < σ < 9"}
VIEWS = [
    *(("metropolis", view) for view in ("walk", "steps", "slice", "tempering", "annealing")),
    *(("hamiltonian", view) for view in ("langevin", "leapfrog", "nuts")),
]


def chosen(path, **link):
    selection = LESSONS[path].select({name: str(value) for name, value in link.items()})
    assert not selection.problems
    return selection


def built(path, **link):
    return check(chosen(path, **link))[0]


@pytest.mark.parametrize(("path", "view"), VIEWS)
def test_each_view_samples_a_typed_target_of_any_width(path, view):
    scene = built(path, view=view, **GLOBE | {"formula": "θ^6000 (1-θ)^3000"})
    if view == "annealing":
        assert [scene.facts[n] for n in ("mode", "there_x")] == pytest.approx([2 / 3] * 2, abs=1e-4)
    elif view == "steps":
        assert scene.facts["middle"] == pytest.approx(0.44, abs=0.08)
    else:
        assert scene.facts["mean_exact"] == pytest.approx(6001 / 9002)
        assert scene.samples["z"].mean() == pytest.approx(6001 / 9002, abs=0.002)
        assert scene.samples["z"].std() == pytest.approx(0.005, rel=0.25)


@pytest.mark.parametrize(("path", "view"), VIEWS)
def test_each_view_stays_where_a_drawn_curve_is_positive(path, view):
    selection = chosen(path, view=view, **GAP)
    scene = check(selection)[0]
    for z in (column for name, column in scene.samples.items() if name.startswith("z")):
        assert (selection.settings.p.density.pdf(z) > 0).all()
    assert ("may never leave" in scene.warning) == (view == "nuts")
    assert "drawn" in [getattr(mark, "setting", "") for mark in scene.panels["target"].marks]


@pytest.mark.parametrize(
    "link",
    [GLOBE, GAMMA, GAP, GLOBE | {"formula": "e^-|z|", "range": "-1 to 2"}],
    ids=["globe", "gamma", "gap", "kink"],
)
@pytest.mark.parametrize("sampler", [sc.langevin, sc.hamiltonian])
def test_gradients_keep_exact_samples_exact(link, sampler):
    p = chosen("hamiltonian", **link).settings.p
    start = p.density.inverse_cdf(np.random.default_rng(0).random(10_000))
    run = sampler(p, draws=10, chains=10_000, step=0.4 * p.density.sd, start=start, rng=1)
    assert run.acceptance > 0.2
    assert stats.kstest(run.samples[:, -1, 0], p.density.cdf).pvalue > 1e-4


def test_a_leapfrog_step_in_one_variable_can_be_checked_by_hand():
    scene = built("hamiltonian", view="leapfrog", own_stride=0.5, flick_x=1, **GAMMA)
    z, new = (value_at(scene.readouts[0].fields["z_new_0"], step) for step in (1, 2))
    assert new == pytest.approx(z + 0.5 * (1 + 0.25 * (1 / z - 1)))


def test_annealing_refuses_a_density_with_no_highest_point():
    with pytest.raises(sc.InputError, match="no highest point"):
        built("metropolis", view="annealing", **GLOBE | {"formula": "θ^-0.5"})


def test_a_quantity_with_no_variance_gets_no_standard_error():
    facts = built("metropolis", **GAMMA | {"formula": "(1 + x)^-4"}).facts
    assert "no finite variance" in facts["second"].withheld
    assert "no finite variance" not in facts["mean"].withheld


@pytest.mark.parametrize(
    ("path", "view"),
    [
        ("gibbs", "slices"),
        ("gibbs", "four-chains"),
        ("metropolis", "walk"),
        ("hamiltonian", "langevin"),
    ],
)
def test_both_coordinates_are_reported(path, view):
    facts = built(path, view=view, **WEDGE).facts
    assert [facts["mean_exact"], facts["other_exact"]] == pytest.approx([8 / 15, 4 / 5], abs=2e-4)
    assert [facts["mean"].value, facts["other"].value] == pytest.approx([8 / 15, 4 / 5], abs=0.07)


def test_gibbs_on_typed_numbers_inverts_each_conditional():
    samples = built("gibbs", numbers="0.25 0.5", origin="0.1, 0.8", **WEDGE).samples
    # Given y, the CDF of x is (x/y)². Given x, the CDF of y is (y² − x²) / (1 − x²).
    assert [*samples["z1"], *samples["z2"]] == pytest.approx([0.4, 0.58**0.5], abs=3e-4)


def test_gibbs_says_when_it_cannot_reach_the_whole_target():
    squares = {"target": "typed", "joint": "x y > 0"}
    assert "stays in the region" in built("gibbs", sweeps=200, **squares).warning
    assert not built("gibbs", sweeps=200, **WEDGE).warning


def test_a_uniform_proposal_by_hand():
    numbers = "0.25 0.6  0.9 0.99"
    scene = built(
        "metropolis", proposal="uniform", own_stride=0.2, origin=0.5, numbers=numbers, **GLOBE
    )
    down = 0.4**6 * 0.6**3 / 0.5**9
    assert scene.samples["z"] == pytest.approx([0.5, 0.66])
    answers = [turn.task.answer for turn in scene.turns()]
    assert [*answers[:2], *answers[3:5]] == pytest.approx([0.4, down, 0.66, 1])


def test_an_independence_proposal_by_hand():
    link = {"proposal": "independent", "q": "Exp(1/2)", "origin": 2, "numbers": "0.9 0.7 0.9 0.5"}
    scene, there = built("metropolis", **link, **GAMMA), -2 * np.log(0.1)
    hastings = np.exp((there - 2) / 2)
    ratio = there * np.exp(-there) / (2 * np.exp(-2)) * hastings
    assert 0.5 < ratio < 0.7 and ratio / hastings < 0.5
    assert scene.samples["z"] == pytest.approx([2, there])
    assert "q(z) / q(z′) = 0.184 / 0.05 = 3.68" in scene.text_at(scene.caption, 2)
    assert next(iter(scene.turns())).task.answer == pytest.approx(ratio)


def test_without_its_hastings_term_an_independence_chain_follows_p_times_q():
    link = {"target": "gamma-3", "proposal": "independent", "q": "exponential(1)"}
    scene = built("metropolis", omit="hastings", **link)
    assert scene.facts["mean"].value == pytest.approx(1.5, abs=0.1)
    assert scene.text_at(scene.readouts[-1].value, scene.steps) == "1.500 and 3.00"


@pytest.mark.parametrize(
    "text", ["Normal(-1, 2)", "cauchy(1; 0,5)", "exp(3)", "gamma(2, 3)", "beta(0.5, 3)"]
)
def test_the_printed_formula_is_q(text):
    q, z = read_q(text), np.array([0.2, 0.5, 0.7])
    ratios = sc.parse_function(re.sub(" for .*", "", q.formula))(z) / q.law.pdf(z)
    assert ratios == pytest.approx(ratios[0])


@pytest.mark.parametrize(
    ("text", "cause"),
    [("N(0.6,0.04)", r"variance.*normal\(0.6, 0.2\)"), ("e^-x", "not a formula"),
     ("", "Type one of"), ("poisson(2)", "Type one of"), ("normal(0)", "two numbers"),
     ("normal(0, 0)", "out of range"), ("U(1, 0)", "out of range"), ("exp(0)", "out of range")],
)  # fmt: skip
def test_a_bad_q_is_told_why(text, cause):
    with pytest.raises(sc.InputError, match=cause):
        read_q(text)


@pytest.mark.parametrize("path", ["gibbs", "metropolis", "hamiltonian"])
def test_the_two_ranges_are_in_view_under_the_typed_letters(path):
    controls = chosen(path, **POSTERIOR).view.controls
    boxes = [(controls[name].label, controls[name].tucked) for name in ("x_range", "y_range")]
    assert boxes == [("Range of μ", False), ("Range of σ", False)]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("y_range", "0 to inf", "must be finite"),
        ("y_range", "y > 0", "must be finite"),
        ("x_range", "wide", "such as -6 to 6 or 0 to 10"),
        ("joint", "a^2 b (1-b) exp(-a)", "first range is for a, and the second is for b"),
    ],
)
def test_the_box_at_fault_says_why(name, text, cause):
    problems = LESSONS["gibbs"].select({"target": "typed", name: text}).problems
    assert problems.keys() == {name} and cause in problems[name]


def test_a_joint_density_that_is_lost_in_rounding_is_refused():
    with pytest.raises(sc.InputError, match="lost in rounding"):
        sc.parse_joint("exp(-x^2 - y^2)", [(1e11, 1e12), (-5, 5)])


@pytest.mark.parametrize(
    ("text", "ends"),
    [("θ > 0", (0, np.inf)), ("x>=-1", (-1, np.inf)), ("0 < θ < 1", (0, 1)), ("x<2", (-np.inf, 2)),
     ("0 <= x <= 1", (0, 1)), ("1 ≥ x_1 > 0", (0, 1)), ("0 < sigma", (0, np.inf)),
     ("-pi < x ≤ pi", (-np.pi, np.pi)), ("x < pi", (-np.inf, np.pi)), ("0 < x < ∞", (0, np.inf))],
)  # fmt: skip
def test_a_range_may_be_an_inequality(text, ends):
    assert read_range(text) == ends


@pytest.mark.parametrize("text", ["2x > 1", "x^2 < 4", "1 < x > 0", "0 < 1", "x < y", "1 < x < 0"])
def test_other_inequalities_are_refused(text):
    with pytest.raises(sc.InputError, match="The range must"):
        read_range(text)


def test_the_burn_in_experiment_keeps_a_typed_target():
    own = {name: text for name, text in POSTERIOR.items() if name != "target"}
    selection = chosen("gibbs", **LESSONS["gibbs"].with_example("burn-in", own))
    assert selection.own_example == own
    assert check(selection)[0].facts["mean"].value == pytest.approx(2, abs=0.1)


@pytest.mark.parametrize("path", ["metropolis", "hamiltonian"])
def test_a_caption_names_the_coordinates_of_z(path):
    scene = built(path, **POSTERIOR)
    assert "z = (μ, σ) = (" in scene.worded(scene.text_at(scene.caption, 1))


def test_uncorrected_langevin_says_when_it_rejects():
    scene = built("hamiltonian", uncorrected=True, **GAMMA | {"formula": "exp(-x)"})
    captions = [scene.text_at(scene.caption, step) for step in scene.timeline.at("decide")]
    accepted = scene.samples["accepted"][: len(captions)].tolist()
    assert not all(accepted) and "unless its density is zero" in scene.warning
    assert ["accepts" in each for each in captions] == accepted


def test_the_potential_energy_can_be_checked_against_the_formula():
    selection = chosen("hamiltonian", view="leapfrog", **GAMMA | {"formula": "θ^2 e^-θ"})
    scene, (z,) = check(selection)[0], selection.settings.start
    level, bottom = z - 2 * np.log(z), round(2 - 2 * np.log(2), 2)
    assert (
        f"−log p̃ is {level:.2f} here and {bottom:.2f} at the bottom of the bowl. "
        f"The difference, {level - bottom:.2f}, is"
    ) in scene.text_at(scene.caption, 1)
