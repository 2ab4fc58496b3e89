"""A filter follows a drifting position, beside the Kalman filter's exact answer."""

from dataclasses import dataclass, replace

import numpy as np

import sampling_core as sc
from sampling_core.estimates import Z_95
from sampling_core.particles.linear import Kalman
from sampling_core.particles.trace import FilterTrace
from sampling_core.randomness import streams
from sampling_core.type_aliases import Floats
from sampling_lab import kit
from sampling_lab.lessons.particles import loop
from sampling_lab.lessons.particles.loop import MOVE, RESAMPLE, WEIGH, Cloud, by_phase
from sampling_lab.scene import (
    Axis,
    Curve,
    Knob,
    Mark,
    Panel,
    Path,
    Phase,
    Points,
    Readout,
    Scene,
    Timeline,
    band,
    label,
    value_at,
)

STEPS, ODD_TIME = 40, 20
PHASES = {
    "start": Phase(
        "",
        "An object moves up and down at random. Each cross is a noisy observation of its position.",
    ),
    "move": Phase(
        MOVE,
        "Time {n}. Each particle makes a random move. The particles move by the same rule as the "
        "object itself. This rule is called the transition model.",
        when={
            "is_first": "Time 1. We sample the particles from the initial distribution of the "
            "object's position."
        },
        stop="Move",
    ),
    "weigh": Phase(
        WEIGH,
        "The sensor observes the position {reading:.2f}. Particles nearer to this observation get "
        "larger weights. The weighted mean of the particles is {mean:.2f}.",
        stop="Weight",
    ),
    "resample": Phase(
        RESAMPLE,
        "We resample: we replace the particles with {size:,} equally weighted copies. A particle "
        "with a larger weight is more likely to be copied. Here {distinct:,} of the old particles "
        "got at least one copy.",
        when={
            "is_skipped": "This filter does not resample. Each particle keeps its weight. At the "
            "next observation, each weight is multiplied by a number. This number is larger for "
            "particles nearer to the observation."
        },
        stop="Resample",
    ),
}


@dataclass(frozen=True)
class Settings:
    particles: int = kit.ladder("Number of particles N", 200, [10, 20, 50, 100, 200, 500])
    sensor: float = kit.ladder(
        "Sensor noise", 1.5, [0.002, 0.01, 0.03, 0.1, 0.3, 0.5, 1.0, 1.5, 2.0, 3.0],
        help="The standard deviation of the error in each observation.",
    )  # fmt: skip
    drift: float = kit.slider(
        "Transition noise",
        0.6,
        0.1,
        2.0,
        0.1,
        help="The standard deviation of each random move of the object.",
    )
    never: bool = kit.switch("Never resample (broken)")
    outlier: float = kit.slider(
        f"Add an error to observation {ODD_TIME}", 0, -10.0, 10.0, 0.25, tucked=True
    )
    seed: int = kit.random_seed()


@dataclass(frozen=True)
class Tracked:
    trace: FilterTrace
    truth: Floats


def run(settings: Settings) -> Tracked:
    model = sc.LinearGaussian(settings.drift, settings.sensor, persistence=0.97)
    for_world, for_filter = streams(settings.seed, 2)
    truth, readings = model.simulate(STEPS, rng=for_world)
    readings[ODD_TIME - 1] += settings.outlier
    n, threshold = settings.particles, 0 if settings.never else 1
    trace = sc.particle_filter(model, readings, n=n, threshold=threshold, rng=for_filter)
    return Tracked(trace, truth)


def draw(tracked: Tracked) -> Scene:
    trace, truth, readings = tracked.trace, tracked.truth, np.array(tracked.trace.observations)
    timeline, cloud = Timeline.repeating(PHASES, len(readings)), Cloud(trace)
    exact: Kalman = trace.model.kalman(readings)
    times, weighed, mean = timeline.shown, timeline.at("weigh"), trace.filtered
    sd = np.sqrt((cloud.shares * (cloud.moved - mean[:, None]) ** 2).sum(axis=1))
    low, high = exact.mean - Z_95 * exact.sd, exact.mean + Z_95 * exact.sd
    edges = np.array([mean - Z_95 * sd, mean + Z_95 * sd])
    marks: list[Mark] = [
        band(times, low, high, "exact", 0.13),
        Curve(times, exact.mean, "exact", width=1.5, dash="dash"),
        Points(times, readings, symbol="cross", size=9, color="evidence"),
        Points(
            timeline.track(times),
            by_phase(timeline, cloud.moved, cloud.moved, cloud.copied),
            size=cloud.sizes(timeline, 7),
            color="estimate",
            opacity=0.3,
        ),
        Path(times, edges, born=weighed, color="estimate", width=1),
        Path(times, mean, born=weighed, color="estimate", width=3),
        Path(times, truth, born=weighed, color="target", width=2),
        kit.end_label(len(times), exact.mean[-1], "Kalman", "exact"),
        label(0.3 * len(times), np.inf, "× observations", "evidence"),
        label(0.8 * len(times), np.inf, "— true position", "target"),
    ]
    x, every = Axis(0, 1.22 * len(times), "time"), np.r_[readings, truth, low, high]
    y = Axis(every.min() - 1.5, every.max() + 1.5 + 0.1 * np.ptp(every), "position")
    never = not cloud.is_resampled.any()
    grid = ["track"] * 7 + ["ess"] * 3
    return Scene(
        timeline,
        {
            "track": Panel(
                marks, replace(x, title=""), y, "95% intervals: exact (grey), particles (green)"
            ),
            "ess": loop.ess_panel(trace, timeline, x),
        },
        grid=grid,
        phone_grid=grid,
        opening=1,
        entrances={"ess": timeline.after(2)},
        stops=timeline.milestones("observations", 10),
        readouts=[
            kit.estimate_readout("mean position", "mean", trace.running(), weighed, exact.mean),
            Readout("standard deviation of the position", "{sd:.3g}", "{exact_sd:.3g}").since(2),
            loop.ess_readout(trace, timeline).since(2),
        ],
        fields={
            "size": trace.n,
            "is_first": timeline.track(times == 1),
            "is_skipped": timeline.track(~cloud.is_resampled),
            "reading": timeline.track(readings),
            "distinct": timeline.track([len(set(row)) for row in cloud.parents.tolist()]),
            "sd": timeline.track(sd, "weigh"),
            "exact_sd": timeline.track(exact.sd, "weigh"),
            "usual_ess": float(np.median(trace.ess)),
            "sensor_off": _typical(readings - truth),
            "filter_off": _typical(mean - truth),
            "kalman_off": _typical(exact.mean - truth),
        },
        warning="Broken on purpose: this filter never resamples the particles." * never,
        samples=loop.columns(trace),
        code=[*loop.CODE, sc.LinearGaussian],
    )


def _typical(errors: Floats) -> float:
    return float(np.sqrt(np.mean(errors**2)))


def handles(settings: Settings, scene: Scene) -> kit.Handles:
    reading = value_at(scene.values["reading"], scene.timeline.after(ODD_TIME))
    up = kit.notches(settings, "outlier", lambda added: reading - settings.outlier + added)
    return {
        "track": [
            Knob("outlier", "an observation", ODD_TIME, reading, up=up, label="", color="evidence")
        ]
    }


VIEW = kit.View(
    id="tracking",
    tagline="An object moves at random, and a noisy sensor observes its position. A particle "
    "filter estimates the position with weighted samples, called **particles**. Here the moves "
    "and the noise are Gaussian, so a formula called the **Kalman filter** gives the exact "
    "distribution of the position, for comparison.",
    settings=Settings,
    run=run,
    draw=draw,
    handles=handles,
    why=r"""
        Let $x_t$ be the position at time $t$, and let $y_t$ be the observation. The **transition
        model** is $x_t = 0.97\,x_{t-1} + \text{noise}$, and the **sensor model** is $y_t = x_t +
        \text{noise}$. Both noise terms are Gaussian.

        The **filtering distribution** is the distribution of $x_t$, given the observations so far.
        In this model, the filtering distribution is always Gaussian. The Kalman filter calculates
        its mean and variance exactly. The particle filter does not assume a Gaussian distribution,
        so it can also be used with other transition models and sensor models.

        The screen shows two different kinds of uncertainty.

        - The **95% interval** in the picture shows our uncertainty about the position of the
          object. Using more particles does not make this interval narrower.
        - The **standard error**, after the ± sign, shows how far the mean of the particles may be
          from the exact mean. With $N$ particles, the standard error is proportional to
          $1/\sqrt{N}$. The usual formula for a standard error needs independent samples, but copies
          of the same particle are not independent. So we run the filter several times instead, and
          measure how much its mean varies.
    """,
    fails="""
        When the weights are very unequal, most particles hardly affect the estimate. The
        **effective sample size** (ESS) measures how equal the current weights are. With $N$
        particles, the ESS is $N$ if the weights are equal, and 1 if one particle has all the
        weight.

        A large ESS does not prove that the estimate is accurate. The ESS uses only the current
        weights, so it cannot show that many particles are copies of the same earlier particle. But
        a small ESS does show that the filter is unreliable. The ESS becomes small in three
        situations.

        - **The filter [never resamples](particles?experiment=never-resample).** Each observation
          then multiplies a particle's weight by the likelihood of that observation, and the weights
          are never reset. The weights become more and more unequal, and soon one particle has
          almost all the weight.
        - **The sensor is [very accurate](particles?experiment=sharp-sensor).** Only particles very
          near the new observation get a large weight. The particles move at random, so few of them
          land there. A better filter samples the moves from a proposal distribution that favours
          positions near the new observation. That filter must correct the weights, because its
          moves differ from the object's moves.
        - **An observation is an outlier**, far from where we expected it. Few particles are near
          such an observation, so the ESS is small at that time. To see the effect, drag the marked
          observation far from the others. The exact 95% interval (grey) moves towards that
          observation. The interval from the particles (green) does not move as far.
    """,
)
