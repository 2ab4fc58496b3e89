import itertools
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from sampling_core import InputError
from sampling_core.darts import ball
from sampling_core.darts.shapes import BLOB, CIRCLE, Shape, throw_darts


@pytest.mark.parametrize("shape", [CIRCLE, BLOB])
def test_area_agrees_with_the_polygon_along_the_rim(shape):
    x, y = shape.outline(20_000).T
    assert shape.area == pytest.approx((x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2, rel=1e-6)
    assert shape.contains(0.999 * shape.outline()).all()
    assert not shape.contains(1.001 * shape.outline()).any()


def test_darts_find_pi_with_the_known_standard_error():
    thrown = throw_darts(CIRCLE, n=100_000, rng=0)
    assert stats.kstest(thrown.points.ravel(), stats.uniform(-1, 2).cdf).pvalue > 1e-4
    assert thrown.area.error[0, -1] * 100_000**0.5 == pytest.approx(1.6422, rel=0.01)
    assert abs(thrown.area.value[0, -1] - np.pi) < 4 * thrown.area.error[0, -1]


@pytest.mark.parametrize("shape", [CIRCLE, BLOB])
def test_intervals_cover_the_area_95_times_in_100(shape):
    area = throw_darts(shape, n=500, runs=2000, rng=1).area
    covered = abs(area.value[:, -1] - shape.area) <= 1.96 * area.error[:, -1]
    assert stats.binomtest(covered.sum(), 2000, 0.95).pvalue > 1e-4


def test_more_darts_extend_every_run():
    short, long = (throw_darts(BLOB, n=n, runs=3, rng=2).points for n in (10, 50))
    assert (long[:, :10] == short).all()


@pytest.mark.parametrize(
    ("d", "share"), [(1, 1), (2, 0.785398), (10, 0.00249039), (20, 2.46114e-8)]
)
def test_ball_share(d, share):
    assert ball.ball_share(d) == pytest.approx(share, rel=1e-5)


@pytest.mark.parametrize(
    ("per_axis", "d", "grid_error", "dart_error"), [(100, 2, 0.0008, 0.0052), (4, 10, 0.61, 0.02)]
)
def test_the_grid_wins_in_the_plane_and_loses_in_ten_dimensions(
    per_axis, d, grid_error, dart_error
):
    share = ball.ball_share(d)
    assert abs(ball.grid_share(per_axis, d) / share - 1) == pytest.approx(grid_error, rel=0.07)
    assert ((1 / share - 1) / per_axis**d) ** 0.5 == pytest.approx(dart_error, rel=0.03)


@pytest.mark.parametrize(("per_axis", "d"), [(1, 3), (2, 4), (5, 3), (6, 4)])
def test_grid_share_counts_the_midpoints(per_axis, d):
    midpoints = [Fraction(2 * cell + 1, per_axis) - 1 for cell in range(per_axis)]
    points = np.array(list(itertools.product(midpoints, repeat=d)))
    assert ball.grid_share(per_axis, d) == np.mean((points**2).sum(axis=1) <= 1)


def test_points_per_axis_is_exact_at_whole_powers():
    assert [ball.points_per_axis(n, 3) for n in (1, 7, 8, 999, 1000)] == [1, 1, 2, 9, 10]


def test_darts_hit_the_ball_at_its_share():
    hits = (ball.dart_distances(5, n=100_000, rng=3) <= 1).sum()
    assert stats.binomtest(hits, 100_000, ball.ball_share(5)).pvalue > 1e-4


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: throw_darts(CIRCLE, n=0), "number of darts"),
        (lambda: throw_darts(CIRCLE, n=10**6, runs=10**6), "number of runs"),
        (lambda: throw_darts(Shape(2), n=5), "fit inside"),
        (lambda: ball.ball_share(float("nan")), "dimension"),
        (lambda: ball.grid_share(10, 20), "over the limit"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
