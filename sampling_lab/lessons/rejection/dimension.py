"""The share of darts kept, as the dimension grows."""

from dataclasses import dataclass

import numpy as np

import sampling_core as sc
from sampling_core.densities.dimension import (
    RejectionByDimension,
    gaussian_rejection,
    rejection_by_dimension,
)
from sampling_core.densities.rejection import accept_reject
from sampling_core.estimates import counted_share
from sampling_core.type_aliases import Bools, Floats, Ints
from sampling_lab import kit
from sampling_lab.kit.many_dimensions import INTRODUCTION, WIDTH_HELP, decay_panel, dimensions_up_to
from sampling_lab.scene import (
    Axis,
    Coded,
    Mark,
    Panel,
    Phase,
    Points,
    Readout,
    Scene,
    Segments,
    Timeline,
    Track,
)
from sampling_lab.scene.numbers import from_log

DARTS = 100_000
SIDE = 32
"""Of the square board that shows the first batch."""

PHASES = {
    "start": INTRODUCTION,
    "add": Phase(
        "add dimensions; find the smallest valid k",
        "The number of dimensions is now D = {dimension:,}. We need a constant k such that k q is "
        "never below p. The smallest such k is sᴰ = {k}.",
    ),
    "throw": Phase(
        "accept or reject many proposals",
        "So far, we have accepted {kept:,.0f} of {thrown:,.0f} proposals.",
    ),
    "mark": Phase(
        "plot the acceptance rate",
        "With D = {dimension:,}, we accepted {kept:,.0f} of {thrown:,.0f} proposals. On average, "
        "we need {k} proposals for each accepted sample.",
        when={
            "none": "With D = {dimension:,}, we accepted none of the {thrown:,.0f} proposals. On "
            "average, we need {k} proposals for each accepted sample."
        },
    ),
}


@dataclass(frozen=True)
class Settings:
    dimension: int = kit.slider("Largest dimension D", 1000, 1, 1000)
    width: float = kit.slider("Standard deviation s of q", 1.01, 1.001, 1.1, 0.001, help=WIDTH_HELP)
    seed: int = kit.random_seed()


def run(settings: Settings) -> RejectionByDimension:
    dimensions = dimensions_up_to(settings.dimension, 11)
    return rejection_by_dimension(dimensions, settings.width, n=DARTS, rng=settings.seed)


def draw(trace: RejectionByDimension) -> Scene:
    dimensions, s, (count, darts) = trace.dimensions, trace.width, trace.kept.shape
    batches = [*(size for size in (SIDE**2, 10_000) if size < darts), darts]
    timeline = Timeline.repeating(PHASES, count, ["add", *["throw"] * len(batches), "mark"])
    now, marked = timeline.track(dimensions), timeline.at("mark")
    kept = np.array([np.count_nonzero(trace.kept[:, :size], axis=1) for size in batches]).T
    exact = np.array([sc.gaussian_acceptance(d, s) for d in dimensions])

    # The counts are blank when dimensions are added, and then follow the batches.
    counting, thrown = timeline.at("add", "throw"), np.tile([np.nan, *batches], count)
    so_far = np.c_[np.full(count, np.nan), kept].ravel()
    share, exact_share = counted_share(so_far, thrown), exact.repeat(1 + len(batches))
    return Scene(
        timeline,
        {
            "decay": _decay(now, marked, kept[:, -1], darts, exact),
            "board": _board(timeline, trace.kept[:, : batches[0]]),
        },
        grid=["decay decay decay board board"],
        phone_grid=["decay", "board"],
        opening=timeline.after(1),
        setup=["board"],
        stops={int(at): f"D = {d:,}" for at, d in zip(marked[::2], dimensions[::2], strict=True)},
        readouts=[
            Readout("number of dimensions D", "{dimension:,}"),
            kit.estimate_readout("acceptance rate", "share", share, counting, exact_share),
        ],
        fields={
            "s": f"{s:g}",
            "excess": f"{100 * (s - 1):.2g}%",
            "dimension": now,
            "k": timeline.track([from_log(d * np.log(s)) for d in dimensions]),
            "thrown": Track(thrown, counting),
            "kept": Track(so_far, counting),
            "none": timeline.track(kept[:, -1] == 0),
        },
        samples={"dimension": dimensions, "thrown": np.full(count, darts), "kept": kept[:, -1]},
        code=[gaussian_rejection, accept_reject],
    )


def _decay(now: Track, marked: Ints, kept: Ints, darts: int, exact: Floats) -> Panel:
    dimensions, some = np.asarray(now.values), kept > 0
    share, error = kept / darts, counted_share(kept, darts).error
    floor = max(exact[-1] / 6, 0.2 / darts)
    measured: list[Mark] = [
        Segments(dimensions, share - error, dimensions, share + error, born=marked, color="kept"),
        Points(
            dimensions,
            np.where(some, share, floor * 1.4),
            born=marked,
            size=13,
            color=Coded(["rejected", "kept"], some),
            symbol=Coded(["down", "dot"], some),
        ),
    ]
    y = Axis(floor, 1.8, "acceptance rate", log=True)
    title = "" if some.all() else "▼ means that no proposal was accepted"
    return decay_panel(measured, now, exact, "exact rate 1/sᴰ", y, title)


def _board(timeline: Timeline, kept: Bools) -> Panel:
    """The fate of the first batch. A dart's place on the board means nothing."""
    row, column = np.divmod(np.arange(kept.shape[1]), SIDE)
    marks = [
        Points(column, row, size=4, color="faint", shown=timeline.during("start", "add")),
        Points(
            column,
            row,
            color=timeline.track(Coded(["rejected", "kept"], kept)),
            symbol=timeline.track(Coded(["cross", "dot"], kept)),
            size=timeline.track(np.where(kept, 7, 4)),
            shown=timeline.since("throw"),
        ),
    ]
    x, y = Axis(-1, SIDE, ticks=False), Axis(SIDE, -1, ticks=False)
    return Panel(marks, x, y, f"First {len(row):,} proposals (● accepted)")


VIEW = kit.View(
    id="dimension",
    tagline="We use rejection sampling in D dimensions, for larger and larger D. The **target** p "
    "and the **proposal distribution** q are Gaussians with the same mean. In every dimension, p "
    "has standard deviation 1, and q has a slightly larger standard deviation s. A **proposal** is "
    "a sample from q.",
    settings=Settings,
    run=run,
    draw=draw,
    why=r"""
        The target $p$ is a Gaussian in $D$ dimensions, with standard deviation 1 in every
        dimension. The proposal distribution $q$ has the same mean, but its standard deviation $s$
        is {excess} larger than that of $p$.

        Rejection sampling needs a constant $k$ with $k\,q \ge p$ everywhere. So the smallest valid
        $k$ is the maximum of the ratio $p/q$. In one dimension, this maximum is at the mean, where
        $p/q = s$. In $D$ dimensions, $p/q$ is a product of $D$ one-dimensional ratios, one for each
        coordinate. Each of these ratios has maximum $s$, so the smallest valid $k$ is $s^D$.

        The acceptance rate is the fraction of proposals that are accepted. On average, it equals
        the integral of $p$ divided by the integral of $k\,q$. Both $p$ and $q$ integrate to 1, so
        the acceptance rate is $1/k = 1/s^D$. This rate falls exponentially as $D$ grows. The graph
        has a logarithmic vertical axis, so an exponential fall appears as a straight line.

        The probability of accepting a proposal depends only on the distance between the proposal
        and the mean. To save time, this page samples that distance directly, instead of sampling
        all $D$ coordinates. This shortcut does not change the acceptance rate.
    """,
    fails="""
        With $D$ = {dimension:,}, we need {k} proposals on average for each accepted sample. Here
        $q$ is very similar to the target in each dimension: $p$ and $q$ are Gaussians with the same
        mean. In a real problem, $q$ usually differs much more from the target, so we need even more
        proposals.

        Importance sampling keeps every sample and gives it a weight, but it
        [also fails in many dimensions](importance?experiment=dimension). Some other methods make
        each new sample by changing one coordinate of the previous sample. These methods can work
        well in many dimensions. For an example, see
        [Gibbs sampling in 100 dimensions](gibbs?experiment=hundred-dimensions).
    """,
)
