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
