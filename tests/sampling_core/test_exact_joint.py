"""A typed density of two variables has the right exact values, or is refused."""

import numpy as np
import pytest

import sampling_core as sc


@pytest.mark.parametrize("variance", 10.0 ** np.arange(-11, 0))
@pytest.mark.parametrize("centre", [2.013, -5.5])
def test_half_of_the_probability_is_never_missed(centre, variance):
    peak = f"exp(-((x - ({centre}))^2 + (y - 1.7)^2) / {2 * variance:.12f}) / {variance:.12f}"
    try:
        target = sc.parse_joint(f"exp(-x^2/2 - y^2/2) + {peak}", [(-8, 8)] * 2)
    except sc.InputError as error:
        assert variance < 0.01 and "narrower bounds" in str(error)
    else:
        assert target.expectation("x") == pytest.approx(centre / 2, abs=0.02)


def test_a_small_plateau_is_named():
    with pytest.raises(sc.InputError, match=r"Near \(a, b\) = \(0.3, 0.7\)"):
        sc.parse_joint("1 + 1e9 * (abs(a - 0.3) < 0.00001) * (abs(b - 0.7) < 0.00001)")


UNIT = [(0, 1)] * 2


@pytest.mark.parametrize(
    ("formula", "bounds", "mean"),
    [
        ("(y < x) / x", UNIT, 1 / 2),
        ("e^(-x/y) e^(-y) / y", [(0, 150), (0, 25)], 1),
        ("2 (x y)^(-2) (1/x + 1/y - 1)^(-3)", UNIT, 1 / 2),
        ("1 / (x + y)", UNIT, 0.5 / np.log(4)),
        ("1 / sqrt(x y)", UNIT, 1 / 3),
        ("(1 - x)^(-0.7) y", UNIT, 1 / 1.3),
        ("(x - 1000)^(-0.5)", [(1000, 1001), (0, 1)], 1000 + 1 / 3),
        ("(x y (1 - x - y))^(-0.5), x + y < 1", UNIT, 1 / 3),
        ("(y - x)^(-0.6), x < y", UNIT, 1 / 2.4),
        ("abs(x - y) < 0.05", UNIT, 1 / 2),
        ("2 (0 < x < y < 1)", [(-1, 2)] * 2, 1 / 3),
        ("(x + y < 1) x sqrt(1 - x - y)", UNIT, 2 / 4.5),
    ],
)
def test_a_pole_or_an_edge_does_not_spoil_the_exact_mean(formula, bounds, mean):
    target = sc.parse_joint(formula, bounds)
    assert (target.means[0], target.expectation("x")) == pytest.approx([mean] * 2, abs=4e-4)


def test_a_python_function_may_have_a_pole_too():
    target = sc.Target(lambda z: -np.log(z.sum(axis=-1)), 2, bounds=UNIT)
    assert target.expectation("x") == pytest.approx(0.5 / np.log(4), abs=1e-4)


@pytest.mark.parametrize(
    "formula", ["1/x", "x^(-0.9) y", "1 / (1 - y)", "1/(y - x), x < y", "1/(1 - x - y), x + y < 1"]
)
def test_a_pole_that_is_too_strong_is_refused(formula):
    with pytest.raises(sc.InputError, match="too quickly"):
        sc.parse_joint(formula, UNIT)


def test_a_mean_that_does_not_exist_is_nan():
    target = sc.parse_joint("x + y", UNIT)
    assert np.isnan([target.expectation(f) for f in ("1/x", "1/(x - 0.3)", "1/(y - 1)")]).all()
    assert target.expectation("1/sqrt(x)") == pytest.approx(5 / 3, abs=1e-4)
    assert target.expectation("x + y > 1.99") == pytest.approx(1e-4, rel=0.1)


def test_a_symmetric_disc_with_a_pole_at_its_edge_has_the_mean_0():
    target = sc.parse_joint("1/sqrt(1 - x^2 - y^2), x^2 + y^2 < 1", [(-1, 1)] * 2)
    assert target.means.tolist() == [0, 0]


@pytest.mark.parametrize(
    "formula",
    [
        "24xy, x>0, y>0, x+y<1",
        "24xy, x>0, y>0, x+y<1, 0 otherwise",
        "24xy for x>0 and y>0 and x+y<1; 0 otherwise",
        "24xy if x>0 & y>0 & x+y<1",
        "24xy (x>0 and y>0), x+y<1",
        "24xy, 0<x<1, 0<y<1-x",
    ],
)
def test_conditions_are_read_as_exams_write_them(formula):
    assert sc.parse_joint(formula, [(-1, 2)] * 2).means == pytest.approx([0.4, 0.4], abs=4e-4)


@pytest.mark.parametrize("between", ["; ", ", ", " else "])
def test_cases_are_read_in_turn(between):
    f = sc.parse_function(between.join(["x, 0<x<1", "2-x, 1<=x<2", "7 otherwise"]))
    assert f([0.25, 1.5, 3, -1]).tolist() == [0.25, 0.5, 7, 7]


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("x+y, 0<x,y<1", "two readings"),
        ("x+y, x,y>0", "two comparisons"),
        ("x y, x<0,5", "decimals"),
        ("x and y", "two comparisons"),
        ("x y dx", "Leave out the “dx”"),
    ],
)
def test_a_doubtful_condition_is_refused(formula, message):
    with pytest.raises(sc.InputError, match=message):
        sc.parse_joint(formula, UNIT)


@pytest.mark.parametrize(("edge", "power"), [("y - x", 0.75), ("y - x", 0.5), ("1 - x - y", 0.6)])
def test_a_pole_on_a_diagonal_spoils_neither_the_picture_nor_gibbs(edge, power):
    target = sc.parse_joint(f"({edge})^(-{power}), {edge} > 0", UNIT)
    points, chances = target.nodes()
    assert chances @ points == pytest.approx(target.means, abs=0.015)
    estimate = sc.gibbs_sample(target, sweeps=300, rng=0).estimate("x")
    assert abs(estimate.value - 1 / (3 - power)) < 0.1
