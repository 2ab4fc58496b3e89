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
    "start": Phase(
        "",
        "We use two densities that are symmetric about 0. One is Gaussian, and the other has heavy "
        "tails. A run is one sequence of samples. Each line will show the average of one run.",
    ),
    "draw": Phase(
        "take one more sample in every run",
        "In each plot, the thick line shows one of the runs. On the thick lines, sample {n:,} is "
        "{light:.2f} in the Gaussian run, and {heavy:.2f} in the heavy-tailed run.",
        stop="Sample",
    ),
    "average": Phase(
        "update the average of every run",
        "After sample {n:,}, the two runs shown with thick lines have the averages "
        "{light_mean:.2f} (Gaussian) and {heavy_mean:.2f} (heavy-tailed).",
        stop="Average",
    ),
}


@dataclass(frozen=True)
class Settings:
    tails: str = kit.choice("Heavy-tailed distribution", NAMES)
    draws: int = kit.ladder("Number of samples N", 2000, [100, 200, 500, 1000, 2000])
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
            "light": averages(
                "light", "estimate", f"Gaussian: {runs} runs (band: 95% of runs, at each N)"
            ),
            "heavy": averages(
                "heavy",
                "wrong",
                f"{name}: {runs} runs, with the same shaded band",
                "number of samples N",
            ),
        },
        grid=grid,
        phone_grid=grid,
        opening=timeline.after(4),
        setup=["light", "heavy"],
        stops=timeline.milestones("samples", 100)
        | {timeline.at("draw")[wildness.argmax()]: "The most extreme sample"},
        readouts=[
            Readout("Gaussian averages", "{light_low:.2f} to {light_high:.2f}", "0", "exact mean:"),
            Readout(
                "heavy-tailed averages", "{heavy_low:.2f} to {heavy_high:.2f}", limit, "exact mean:"
            ),
            Readout("most extreme sample (thick line)", "{largest:,.1f} from 0"),
        ],
        fields=fields,
        samples={"gaussian": trace.light[0], "heavy_tailed": trace.heavy[0]}
        | {f"gaussian, run {i + 1}": trace.light[i] for i in range(1, runs)}
        | {f"heavy_tailed, run {i + 1}": trace.heavy[i] for i in range(1, runs)},
        code=[tails_sample, running_mean],
    )


VIEW = kit.View(
    id="tails",
    tagline="A distribution has **heavy tails** if values very far from its centre are much more "
    "probable than for a Gaussian. We compare the average of Gaussian samples with the average of "
    "heavy-tailed samples, as the number of samples grows.",
    settings=Settings,
    run=run,
    draw=draw,
    why=r"""
        The standard error of an average is $\sqrt{\operatorname{Var} f / N}$, where $f$ is the
        quantity that we average and $N$ is the number of samples. The standard Gaussian has
        variance 1, so the average of its samples has the standard error $1/\sqrt{N}$.

        The shaded band extends 1.96 standard errors above and below 0. At each value of $N$, the
        average of a Gaussian run is inside this band with probability 95%. For comparison, the plot
        of the heavy-tailed runs shows the same band.
    """,
    fails=r"""
        This page offers two heavy-tailed distributions: Cauchy and Student's $t$. Neither has a
        finite variance. The formula for the standard error needs a finite variance, so we show no
        standard error. A standard error calculated from the variance of the samples would be
        misleading.

        The Student's $t$ distribution on this page has 1.5 degrees of freedom (a parameter that
        sets how heavy the tails are). Its mean is 0, and the average of its samples converges to 0.
        But the average makes sudden jumps, and its error falls more slowly than $1/\sqrt{N}$.

        The Cauchy distribution has no mean. The average of $N$ Cauchy samples has the same
        distribution as one sample, so more samples do not help.

        Heavy tails also occur in practice. For example, importance sampling gives each sample a
        weight, and these weights can have heavy tails.
    """,
)
