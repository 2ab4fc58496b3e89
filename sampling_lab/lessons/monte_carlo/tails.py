"""Running averages of light-tailed and heavy-tailed draws."""

from dataclasses import dataclass

import numpy as np

from sampling_core.darts.tails import TailDraws, tails_sample
from sampling_core.estimates import Z_95, running_mean
from sampling_lab import kit
from sampling_lab.scene import (
    Axis,
    Mark,
    Panel,
    Path,
    Phase,
    Readout,
    Scene,
    Segments,
    Timeline,
    band,
)

NAMES = {"cauchy": "Cauchy", "student": "Student's t"}
DEGREES_OF_FREEDOM = {"cauchy": 1, "student": 1.5}

PHASES = {
    "start": Phase("", "Both densities are symmetric about 0. One of them has heavy tails."),
    "draw": Phase(
        "draw one more value",
        "Draw {n:,} of the bold runs: {light:.2f} from the Gaussian, and {heavy:.2f} from heavy "
        "tails.",
        stop="Draw",
    ),
    "average": Phase(
        "update the average",
        "After {n:,} draws the bold runs average {light_mean:.2f} (Gaussian) and {heavy_mean:.2f}.",
        stop="Average",
    ),
}


@dataclass(frozen=True)
class Settings:
    tails: str = kit.choice("Heavy-tailed density", NAMES)
    draws: int = kit.ladder("Draws N", 2000, [100, 200, 500, 1000, 2000])
    seed: int = kit.random_seed()


def run(settings: Settings) -> TailDraws:
    freedom = DEGREES_OF_FREEDOM[settings.tails]
    return tails_sample(freedom, n=settings.draws, runs=4, rng=settings.seed)


def draw(trace: TailDraws) -> Scene:
    (runs, n), draws = trace.light.shape, {"light": trace.light, "heavy": trace.heavy}
    means = {tails: running_mean(each).value for tails, each in draws.items()}
    timeline, wildness = Timeline.repeating(PHASES, n), abs(trace.heavy[0])
    # Tall enough for most of each heavy run, but not for its wildest moments.
    reach = float(np.clip(1.2 * np.quantile(abs(means["heavy"]), 0.95), 1.5, 12))
    sizes, averaged = np.geomspace(1, n, 60), timeline.at("average")

    def averages(tails: str, color: str, title: str, x_title: str = "") -> Panel:
        bold, others = means[tails][0], means[tails][1:]
        marks: list[Mark] = [
            band(sizes, -Z_95 / np.sqrt(sizes), Z_95 / np.sqrt(sizes), "target"),
            Segments(-np.inf, 0, np.inf, 0, color="muted", dash=True, width=1),
            Path(timeline.shown, others, born=averaged, color=color, width=1.5, opacity=0.55),
            Path(timeline.shown, bold, born=averaged, color=color, width=3),
        ]
        return Panel(marks, kit.count_axis(1, n, x_title), Axis(-reach, reach, "average"), title)

    fields = {"largest": timeline.track(np.maximum.accumulate(wildness))}
    for tails, mean in means.items():
        fields |= {
            tails: timeline.track(draws[tails][0]),
            f"{tails}_mean": timeline.track(mean[0], "average"),
            f"{tails}_low": timeline.track(mean.min(axis=0), "average"),
            f"{tails}_high": timeline.track(mean.max(axis=0), "average"),
            f"{tails}_reach": timeline.track(abs(mean).max(axis=0), "average"),
        }
    name = NAMES["cauchy" if trace.degrees_of_freedom == 1 else "student"]
    limit = "0" if trace.degrees_of_freedom > 1 else "none"
    grid = ["light"] * 4 + ["heavy"] * 5
    return Scene(
        timeline,
        {
            "light": averages("light", "estimate", f"Gaussian: {runs} runs in their 95% band"),
            "heavy": averages(
                "heavy", "wrong", f"{name}: {runs} runs, and the same band", "draws N"
            ),
        },
        grid=grid,
        phone_grid=grid,
        opening=timeline.after(4),
        setup=["light", "heavy"],
        stops=timeline.milestones("draws", 100)
        | {timeline.at("draw")[wildness.argmax()]: "The largest draw"},
        readouts=[
            Readout("Gaussian averages", "{light_low:.2f} to {light_high:.2f}", "0", "mean:"),
            Readout("heavy-tailed averages", "{heavy_low:.2f} to {heavy_high:.2f}", limit, "mean:"),
            Readout("the bold run's wildest draw", "{largest:,.1f} from 0"),
        ],
        fields=fields,
        samples={"gaussian": trace.light[0], "heavy_tailed": trace.heavy[0]}
        | {f"gaussian, run {i + 1}": trace.light[i] for i in range(1, runs)}
        | {f"heavy_tailed, run {i + 1}": trace.heavy[i] for i in range(1, runs)},
        code=[tails_sample, running_mean],
    )


VIEW = kit.View(
    id="tails",
    tagline="More samples help only if no single sample can outweigh the rest.",
    settings=Settings,
    run=run,
    draw=draw,
    why=r"""
        The standard error is $\sqrt{\operatorname{Var} f / N}$, where $f$ is what we average and
        $N$ the number of draws. For the Gaussian the variance is 1, and at any $N$, 95% of runs
        are in the shaded band. The same band is drawn behind the heavy-tailed runs, to compare.
    """,
    fails=r"""
        With an infinite variance there is no standard error, so none is shown. The usual formula
        would still give a number, and that number would mislead.

        Student's $t$ with 1.5 degrees of freedom has a mean. Its average gets there, but in jumps
        and more slowly than $1/\sqrt{N}$. The Cauchy density has no mean to get to.

        This is no mere curiosity: the weights of importance sampling can have such tails.
    """,
)
