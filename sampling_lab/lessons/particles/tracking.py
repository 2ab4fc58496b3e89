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
    "start": Phase("", "Something drifts up and down. The crosses are a sensor's readings of it."),
    "move": Phase(
        MOVE,
        "Time {n}. Each particle drifts at random, as the thing itself does.",
        when={"is_first": "Time 1. The particles start where the thing might."},
        stop="Move",
    ),
    "weigh": Phase(
        WEIGH,
        "The sensor reads {reading:.2f}. Particles near that gain weight, and their weighted mean "
        "is {mean:.2f}.",
        stop="Weigh",
    ),
    "resample": Phase(
        RESAMPLE,
        "Resampling keeps {distinct:,} different particles, and copies them up to {size:,}.",
        when={
            "is_skipped": "No resampling. Each particle keeps its weight, to be multiplied again."
        },
        stop="Resample",
    ),
}


@dataclass(frozen=True)
class Settings:
    particles: int = kit.ladder("Particles N", 200, [10, 20, 50, 100, 200, 500])
    sensor: float = kit.ladder(
        "Sensor's error", 1.5, [0.002, 0.01, 0.03, 0.1, 0.3, 0.5, 1.0, 1.5, 2.0, 3.0],
        help="Its standard deviation.",
    )  # fmt: skip
    drift: float = kit.slider("Size of a drift", 0.6, 0.1, 2.0, 0.1, help="Its standard deviation.")
    never: bool = kit.switch("Broken: never resample")
    outlier: float = kit.slider(f"Add to reading {ODD_TIME}", 0, -10.0, 10.0, 0.25, tucked=True)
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
        label(timeline.track(times - 1), timeline.track(truth), "truth", "target", align="right"),
        kit.end_label(len(times), exact.mean[-1], "Kalman", "exact"),
        label(times[readings.argmax()], readings.max(), "readings", "evidence"),
    ]
    x, every = Axis(0, 1.15 * len(times), "time"), np.r_[readings, truth, low, high]
    y = Axis(every.min() - 1.5, every.max() + 1.5, "position")
    never = not cloud.is_resampled.any()
    grid = ["track"] * 7 + ["ess"] * 3
    return Scene(
        timeline,
        {
            "track": Panel(
                marks, replace(x, title=""), y, "95% bands: exact in grey, the particles' in green"
            ),
            "ess": loop.ess_panel(trace, timeline, x),
        },
        grid=grid,
        phone_grid=grid,
        opening=1,
        entrances={"ess": timeline.after(2)},
        stops=timeline.milestones("readings", 10),
        readouts=[
            kit.estimate_readout("mean position", "mean", trace.running(), weighed, exact.mean),
            Readout("its spread (sd)", "{sd:.3g}", "{exact_sd:.3g}").since(2),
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
        warning="Broken on purpose: the particles are never resampled." * never,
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
            Knob("outlier", "a reading", ODD_TIME, reading, up=up, label="", color="evidence")
        ]
    }


VIEW = kit.View(
    id="tracking",
    tagline="Something drifts at random, and a noisy sensor reads its position. Here all the noise "
    "is Gaussian, so the **Kalman filter** gives the exact answer to compare with.",
    settings=Settings,
    run=run,
    draw=draw,
    handles=handles,
    why=r"""
        The position moves as $x_t = 0.97\,x_{t-1} + \text{drift}$, and the sensor reads
        $y_t = x_t + \text{error}$. The belief then stays Gaussian, and the Kalman filter updates
        its mean and spread by formula. The particles get there with no formula, so they would do as
        well with any other motion or sensor.

        There are two uncertainties. The **band** says where the thing may be, and more particles do
        not narrow it. The **±** says how far the particles' mean may be from the exact one, and
        falls as $1/\sqrt{N}$. It comes from reruns, since particles that share ancestors are not
        independent.
    """,
    fails="""
        Watch the **effective sample size** (ESS): how many equal particles these are worth.

        - [Without resampling](particles?experiment=never-resample) the weights multiply, and one
          particle soon has them all.
        - [A very sharp sensor](particles?experiment=sharp-sensor) is hard, not easy. The particles
          move before they look, so few land near the reading. The cure is a proposal that looks.
        - **An outlier** does the same for a step. Drag the marked reading far off, and see the
          particles fall short of the exact band.
    """,
)
