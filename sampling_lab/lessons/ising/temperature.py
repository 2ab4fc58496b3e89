"""The 64×64 lattice, heated or cooled through the critical temperature."""

from dataclasses import dataclass

import numpy as np

import sampling_core as sc
from sampling_core.chains.ising import CRITICAL_BETA, IsingTrace
from sampling_core.type_aliases import Floats
from sampling_lab import kit
from sampling_lab.lessons.ising.large import ORDER, SIZE, SWEEP, lattice
from sampling_lab.scene import (
    Axis,
    Mark,
    Panel,
    Path,
    Phase,
    Points,
    Readout,
    Scene,
    Timeline,
    Track,
    label,
)

COLD, HOT = 0.6, 0.25
LANDMARKS = {0.5: "Cold", CRITICAL_BETA: "Critical", 0.4: "Warm", 0.35: "Hot"}
WORDS = [
    [
        "Hot: the patches are small, and up and down nearly cancel",
        *["Hot, but at this moment one direction has the lead"] * 2,
    ],
    [
        "Near the critical point: there are patches of every size, and the chain is slow",
        "Near the critical point: one direction leads, and the chain is slow",
        "Near the critical point, but one direction fills most of the lattice: the chain is slow",
    ],
    [
        "Cold, but neither direction has won: the patches grow slowly",
        "Cold: one direction leads, but large patches of the other are left",
        "Cold: one direction holds, but for small islands",
    ],
]
"""By the temperature, and then by how large |m| really is."""


@dataclass(frozen=True)
class Settings:
    direction: str = kit.choice("Temperature", {"heat": "Rises", "cool": "Falls"})
    sweeps: int = kit.ladder("Sweeps", 2000, [100, 200, 400, 1000, 2000])
    seed: int = kit.random_seed()


def run(settings: Settings) -> IsingTrace:
    first, last, start = (
        (COLD, HOT, "up") if settings.direction == "heat" else (HOT, COLD, "random")
    )
    betas = np.linspace(first, last, settings.sweeps)
    return sc.ising_gibbs(SIZE, betas, sweeps=settings.sweeps, start=start, rng=settings.seed)


def draw(trace: IsingTrace) -> Scene:
    betas, m, heating = trace.beta, trace.magnetisation, trace.beta[0] > trace.beta[-1]
    start = "up" if trace.spins[0].min() > 0 else "at random"
    phases = {
        "start": Phase("", f"All {{sites:,}} spins start {start}."),
        # A step is a whole sweep, so this line is listed but never lit.
        "change": Phase("lower β a little" if heating else "raise β a little", ""),
        "sweep": Phase(SWEEP, "Sweep {n:,}, β = {beta:.3f}. {words}."),
    }
    timeline = Timeline.thinned(phases, trace.sweeps, detailed=0, unbroken=1, most=400)
    sizes, shown = abs(m), timeline.shown - 1
    half_way = np.argmax((sizes < 0.5) == heating)
    coldness = np.digitize(betas[shown], CRITICAL_BETA + np.array([-0.03, 0.02]))
    order = np.digitize(sizes[shown], [0.25, 0.8])
    return Scene(
        timeline,
        {
            "lattice": lattice(trace, timeline, "Spins: blue is up, grey is down"),
            "order": _order_panel(betas[shown], sizes[shown], timeline),
        },
        grid=["lattice lattice lattice order order"],
        phone_grid=["lattice"] * 5 + ["order"] * 3,
        opening=_step_at(0.53 if heating else 0.32, betas[shown], timeline),
        stops={_step_at(beta, betas[shown], timeline): name for beta, name in LANDMARKS.items()},
        readouts=[
            Readout("coldness β", "{beta:.3f}", "{critical:.3f}", "critical"),
            Readout("|m| now", "{size:.2f}", "{limit:.2f}", "infinite lattice"),
        ],
        fields={
            "beta": timeline.track(betas),
            "size": timeline.track(sizes),
            "limit": Track([*map(sc.infinite_magnetisation, betas[shown].tolist())], timeline.ends),
            "words": Track(np.ravel(WORDS), timeline.ends, pick=3 * coldness + order),
            "critical": CRITICAL_BETA,
            "sites": trace.size**2,
            "half_way": betas[half_way],
            "earlier": betas[half_way // 2],
            "size_earlier": sizes[half_way // 2],
            "alike": (np.diff(trace.spins[-1]) == 0).mean(),
        },
        samples={"beta": betas, "m": m},
        code=[sc.ising_gibbs],
    )


def _step_at(beta: float, betas: Floats, timeline: Timeline) -> int:
    return int(timeline.ends[abs(betas - beta).argmin()])


def _order_panel(betas: Floats, sizes: Floats, timeline: Timeline) -> Panel:
    """The exact curve is drawn only as far as the run has come, or it would tell the ending."""
    grid = np.r_[
        np.linspace(HOT, CRITICAL_BETA, 40),
        CRITICAL_BETA + (COLD - CRITICAL_BETA) * np.linspace(0, 1, 60) ** 4,
    ]
    grid = grid[::-1] if betas[0] > betas[-1] else grid
    reached = timeline.ends[abs(betas - grid[:, None]).argmin(axis=1)]
    marks: list[Mark] = [
        Path(betas, sizes, born=timeline.ends, color="estimate"),
        Path(grid, [*map(sc.infinite_magnetisation, grid)], born=reached, color="exact", dash=True),
        Points(Track(betas, timeline.ends), Track(sizes, timeline.ends), color="estimate", size=11),
        *kit.revealed(
            _step_at(CRITICAL_BETA, betas, timeline),
            label(COLD, 1.02, "infinite lattice", "exact", align="right"),
            label(CRITICAL_BETA + 0.005, 0.5, " critical β", "exact", align="left"),
        ),
    ]
    across = Axis(HOT, COLD, "← hot    β    cold →")
    return Panel(marks, across, ORDER, "Size of the mean spin, |m|")


VIEW = kit.View(
    id="temperature",
    tagline="Change the temperature while the chain runs. β is one over the temperature.",
    settings=Settings,
    run=run,
    draw=draw,
    why="""
        Each of the {sites:,} spins sees only four others. Yet past the **critical** value
        β = {critical:.4f}, one direction takes over the whole lattice. The mean spin m shows it:
        its size |m| is near 0 in the heat and near 1 in the cold. The dashed curve is exact for an
        infinite lattice.

        Colour the lattice like a checkerboard. No site has a neighbour of its own colour, so all
        the sites of one colour can be redrawn together. That is still exact Gibbs sampling.
    """,
    fails="""
        Near the critical point the patches are huge, and flipping single spins moves them slowly.
        The chain lags behind the temperature. Cool it fast, and it freezes into patches that the
        target would hardly ever show.

        Each point of the curve is one lattice, not an average, so it has no error bar. A finite
        lattice also rounds off the sharp corner of the infinite one.
    """,
)
