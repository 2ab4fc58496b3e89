"""What the two views of the 64×64 lattice share."""

import numpy as np

from sampling_core.chains.ising import IsingTrace
from sampling_lab.scene import Axis, Cells, Panel, Timeline

SIZE = 64
SWEEP = "resample every spin (one sweep)"
ORDER = Axis(0, 1.2, ticks={0: "0", 0.5: "0.5", 1: "1"})


def lattice(trace: IsingTrace, timeline: Timeline, title: str) -> Panel:
    cells = Cells(trace.spins[np.r_[0, timeline.shown]], np.r_[0, timeline.ends])
    side = Axis(0, trace.size, ticks=False)
    return Panel([cells], side, side, title, to_scale=True)
