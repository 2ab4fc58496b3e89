"""A typed target of an unusual size still gets true captions and a usable step size."""

import numpy as np
import pytest

from sampling_lab.lessons import LESSONS
from sampling_lab.scene.numbers import from_log
from tests.lessons.test_replay import captions


@pytest.mark.parametrize("more", [{}, {"numbers": "0.3 0.6 0.5 0.2"}])
def test_a_caption_gives_true_heights_when_the_axis_is_scaled(more):
    typed = {"target": "typed", "formula": "1e7 exp(-z^2/2)", "range": "-6 to 6", **more}
    scene = LESSONS["rejection"].select(typed).build()
    z, step = scene.samples["z"][0], scene.timeline.at("decide")[0]
    assert f"p̃(z) = {from_log(np.log(1e7) - z**2 / 2)}," in captions(scene)[step]


def test_metropolis_moves_on_a_unit_triangle():
    typed = {"target": "typed", "x_range": "0 to 1", "y_range": "0 to 1", "joint": "8xy, 0<x<y<1"}
    assert 0.2 < LESSONS["metropolis"].select(typed).settings.stride < 0.5
    assert LESSONS["metropolis"].select({"target": "typed"}).settings.stride == 2.4
