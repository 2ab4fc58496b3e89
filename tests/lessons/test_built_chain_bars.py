import numpy as np
import pytest

from sampling_lab.lessons.markov import building


@pytest.mark.parametrize(("states", "first"), [(2, 0), (4, 0), (20, -10)])
def test_a_periodic_chains_bars_stay_on_their_axis(states, first):
    scene = building.draw(building.run(building.Settings("1 " * states, "next", 1)))
    panel = scene.panels["target"]
    assert scene.fields["is_periodic"]
    assert np.max(panel.marks[0].y1.values[first:]) < panel.y.end
