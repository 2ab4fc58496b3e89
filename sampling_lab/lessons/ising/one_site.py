"""A 4×4 lattice, one site at a time, against the exact answer."""

from dataclasses import dataclass, replace

import numpy as np

import sampling_core as sc
from sampling_core.chains.ising import (
    IsingTrace,
    chance_up,
    checkerboard,
    exact_magnetisation,
    sweeps_needed,
)
from sampling_lab import kit
from sampling_lab.kit.chains.readings import Reading, checkpoints
from sampling_lab.kit.chains.sweeps import later_sweeps
from sampling_lab.lessons.ising import site_panels
from sampling_lab.lessons.ising.site_panels import SITES, SIZE, UPDATE, Updates
from sampling_lab.scene import Phase, Scene, Spot, Timeline, Track

DETAILED = 2
OPENING_SITE = 2
"""The first whose neighbours do not wrap round the edges."""
STOPS = {"add": "Neighbours", "chance": "P(up)", "draw": "Draw"}

PHASES = {
    "start": Phase("", "Each site holds a spin: up is +1 and down is −1. The edges wrap round."),
    "add": Phase(
        "add up the site's 4 neighbours",
        "Up is +1 and down is −1, so the four neighbours add up to h = {pull}. "
        "The edges wrap round.",
    ),
    "chance": Phase(
        "turn that into P(up)",
        "With h = {pull}, at coldness β = {beta:g}, P(up) = 1 / (1 + exp(−2βh)) = {chance:.2f}.",
    ),
    "draw": Phase(
        "draw u; spin up if u < P(up)",
        "The uniform number u = {u:.2f} is not below {chance:.2f}, so the spin is down.",
        when={"is_up": "The uniform number u = {u:.2f} is below {chance:.2f}, so the spin is up."},
    ),
    "record": Phase(
        "after all 16 sites, record |m|",
        "Sweep {n:,} is over. The mean spin m is {m:.2f}, and |m| is its size.",
    ),
}


@dataclass(frozen=True)
class Settings:
    beta: float = kit.slider("Coldness β", 0.3, 0.0, 1.0, 0.01, help="One over the temperature.")
    sweeps: int = kit.ladder("Sweeps", 500, [200, 500, 1000, 2000, 5000, 10_000])
    seed: int = kit.random_seed()
    flipped: int = kit.number(
        "Spins flipped by hand", 0, 0, 2**SITES - 1, tucked=True, help="One bit for each site."
    )


def run(settings: Settings) -> IsingTrace:
    beta, flipped = settings.beta, [s for s in range(SITES) if settings.flipped >> s & 1]
    return sc.ising_gibbs(SIZE, beta, sweeps=settings.sweeps, flipped=flipped, rng=settings.seed)


def handles(settings: Settings, scene: Scene) -> kit.Handles:
    """A click flips a spin of the starting lattice, for as long as it has not been redrawn."""
    spots = []
    for site, redrawn in zip(checkerboard(SIZE).flat, scene.timeline.at("draw"), strict=False):
        row, column = divmod(int(site), SIZE)
        name = f"spin in row {SIZE - row}, column {column + 1}"
        flip = ["Flip"], [f"flipped={settings.flipped ^ 1 << site}"]
        spot = Spot("flipped", name, column + 0.5, row + 0.5, *flip, side=1, until=redrawn)
        spots.append(replace(spot, hint="Click a spin"))
    return {"lattice": spots}


def draw(trace: IsingTrace) -> Scene:
    if trace.size != SIZE or np.ptp(trace.beta):
        raise sc.InputError(f"To draw site by site, run a lattice of size {SIZE} at one β.")
    beta, m, detailed = float(trace.beta[0]), trace.magnetisation, min(DETAILED, trace.sweeps)
    opening = Timeline.repeating(PHASES, detailed, [*UPDATE * SITES, "record"])
    timeline = opening.then(later_sweeps(opening, trace.sweeps, unbroken=100, most=2000), "record")
    updates = Updates.of(trace, detailed)
    values, chances = exact_magnetisation(beta)
    exact, shares = float(abs(values) @ chances), np.r_[chances[8], 2 * chances[9:]]
    reading = Reading(
        timeline, trace.running(checks=checkpoints(trace.sweeps, sweeps_needed(beta)))
    )
    stops = {int(timeline.at(phase)[OPENING_SITE]): name for phase, name in STOPS.items()}
    counting = timeline.after(1)
    return Scene(
        timeline,
        {
            "lattice": site_panels.lattice(trace, updates, timeline),
            "conditional": site_panels.conditional(updates, timeline),
            "sizes": site_panels.tally(abs(m[timeline.shown - 1]), shares, timeline),
        },
        grid=["lattice " * 4 + f"{side} " * 3 for side in ("conditional", "sizes", "sizes")],
        phone_grid=["lattice lattice"] * 3 + ["conditional sizes"] * 2,
        opening=min(stops),
        entrances={"sizes": counting},
        stops=stops | timeline.milestones("sweeps", DETAILED, 100),
        readouts=[
            reading.mean("average size of the mean spin, |m|", "size", exact).since(counting),
            reading.ess().since(counting),
        ],
        fields={
            "beta": beta,
            "pull": Track(updates.pull, timeline.at("add")),
            "chance": Track(updates.chance, timeline.at("chance")),
            "u": Track(updates.u, timeline.at("draw")),
            "is_up": Track(updates.spin > 0, timeline.at("draw")),
            "m": timeline.track(m, "record"),
            "updates": len(updates.u),
            "defiant": (updates.pull * updates.spin < 0).sum(),
            "lattices": 2**SITES,
            "largest_share": shares[-1],
        },
        samples={"m": m},
        code=[chance_up, sc.ising_gibbs],
    )


VIEW = kit.View(
    id="one-site",
    tagline="Tiny magnets, or **spins**, point up or down and like to match their neighbours, the "
    "more so the larger the **coldness β**. None comes first, so Gibbs redraws one at a time.",
    settings=Settings,
    run=run,
    draw=draw,
    handles=handles,
    why=r"""
        Each site $i$ holds a spin $s_i = \pm 1$. A lattice is more probable the more neighbours
        agree, and $\beta$, one over the temperature, says how much:

        $$
        p(s) = \frac{1}{Z} \exp\Big(\beta \sum_{\text{neighbours } i, j} s_i s_j\Big)
        $$

        This model is **undirected**. No site comes first and none has parents, so ancestral
        sampling has nowhere to start. The constant $Z$ is a sum over every lattice.

        Gibbs needs neither an order nor $Z$. Compare a site up with the same site down: all cancels
        but its four neighbours, whose spins add up to $h$.

        $$
        P(s_i = +1 \mid \text{the rest}) = \frac{1}{1 + e^{-2\beta h}}
        $$

        The exact answer here comes from listing all {lattices:,} lattices.
    """,
    fails="""
        Up and down are equally probable, so the true mean of m is 0. A cold chain seldom turns the
        whole lattice over, and would report nearly +1 or −1. That is why this page follows |m|.

        Even |m| gets hard in the cold. Here all the spins agree {largest_share:.1%} of the time.
        The nearer that is to 100%, the more the mean rests on rare excursions, and the longer the
        run that an error bar needs. A chain that never moves has no effective sample size at all.
    """,
)
