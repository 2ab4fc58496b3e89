"""A probability, an expectation and the mode, from samples of one unnormalised density."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np
from scipy import optimize, stats

import sampling_core as sc
from sampling_core.darts.mode import best_so_far, running_mode
from sampling_core.densities.rejection import RejectionTrace, accept_reject
from sampling_core.estimates import Running, after_each_draw, running_mean
from sampling_lab import kit
from sampling_lab.scene import (
    Axis,
    Coded,
    Curve,
    Knob,
    Mark,
    Panel,
    Path,
    Phase,
    Points,
    Scene,
    Timeline,
    band,
    label,
)

TARGET, PROPOSAL = sc.TARGETS["two-humps"], stats.norm(0, 2)
IDENTITY = sc.parse_function("z")
QUESTIONS = {
    "probability": "Probability P(z > t)",
    "mean": "Expectation E[z]",
    "given": "Conditional expectation E[z | z > t]",
    "mode": "Mode (the z with the highest density)",
}

PHASES = {
    "start": Phase(
        "",
        "We can calculate the unnormalised density p̃(z) at any z. To find the normalising "
        "constant Z, we would have to integrate p̃ over all z.",
    ),
    "draw": Phase(
        "sample z from the density p = p̃ / Z",
        "Sample {n:,} is z = {z:.2f}. We plot each sample at a random height under the curve, so "
        "that the dots are easier to see.",
        stop="Sample",
    ),
    "judge": Phase(
        "test whether z > t",
        "The sample z = {z:.2f} is not greater than {t:g}, so the event z > {t:g} does not occur.",
        when={
            "is_inside": "The sample z = {z:.2f} is greater than {t:g}, so the event z > {t:g} "
            "occurs."
        },
        stop="Test",
    ),
    "update": Phase(
        "update the estimates",
        "So far, the fraction of samples with z > {t:g} is {inside:,}/{n:,}. This fraction, "
        "{probability:.3f}, is our estimate of P(z > {t:g}).",
        when={
            "asks_mean": "After sample {n:,}, the average of the samples is {mean:.3f}. This is "
            "our estimate of the expectation E[z].",
            "asks_given": "We use only the samples with z > {t:g}. After sample {n:,}, the number "
            "of such samples is {inside:,}. Their average, {given:.3f}, is our estimate of E[z | z "
            "> {t:g}].",
            "asks_mode": "So far, the sample with the highest density is z = {mode:.3f}. This "
            "value is our estimate of the mode.",
        },
        stop="Update",
    ),
}


@dataclass(frozen=True)
class Settings:
    question: str = kit.choice("Estimate to plot", QUESTIONS)
    threshold: float = kit.slider("Threshold t", 0, -2.0, 2.0, 0.1)
    scale: int = kit.ladder(
        "Multiply p̃ by",
        1,
        [1, 2, 5, 10, 100],
        help="The normalising constant Z is multiplied by the same number.",
    )
    seed: int = kit.random_seed()


@dataclass(frozen=True)
class Trace:
    darts: RejectionTrace
    threshold: float
    question: str


@dataclass(frozen=True)
class Answer:
    title: str
    running: Running
    exact: float
    reach: float
    """How far its plot goes to each side of the exact answer."""


def run(settings: Settings) -> Trace:
    darts = sc.rejection_sample(_scaled(settings.scale), PROPOSAL, n=4000, rng=settings.seed)
    return Trace(darts, settings.threshold, settings.question)


def draw(trace: Trace) -> Scene:
    darts, z, t = trace.darts, trace.darts.samples, trace.threshold
    timeline, answers = Timeline.repeating(PHASES, len(z)), _answers(darts, t)
    asked, updated = answers[trace.question], timeline.at("update")
    inside, total_area = z > t, np.exp(darts.target.log_z)

    running: list[Mark] = [
        Path(timeline.shown, asked.running.value, born=updated, color="estimate", width=3),
        *kit.limit_level(asked.exact, len(z)),
    ]
    counts = kit.count_axis(1, len(z), "number of samples", spare=0.14)
    values = Axis(asked.exact - asked.reach, asked.exact + asked.reach)
    grid = ["density"] * 4 + ["running"] * 3
    return Scene(
        timeline,
        {
            "density": _density_panel(darts, t, timeline),
            "running": Panel(running, counts, values, f"Estimate of {asked.title}"),
        },
        grid=grid,
        phone_grid=grid,
        opening=timeline.after(30),
        stops=timeline.milestones("samples", 200),
        readouts=[
            kit.estimate_readout(answer.title, name, answer.running, updated, answer.exact)
            for name, answer in answers.items()
        ],
        fields={
            "t": t,
            "z": timeline.track(z),
            "is_inside": timeline.track(inside),
            "inside": timeline.track(inside.cumsum(), "judge"),
            "total_area": total_area,
            "area": total_area * answers["probability"].exact,
            **{f"asks_{name}": name == trace.question for name in answers},
        },
        samples={"z": z, "in_event": inside, "log_p": darts.log_p[darts.kept]},
        code=[accept_reject, running_mean, best_so_far],
    )


def handles(settings: Settings, scene: Scene) -> kit.Handles:
    t, places = settings.threshold, kit.notches(settings, "threshold")
    height = np.exp(_scaled(settings.scale).log_p(t))
    return {"density": [Knob("threshold", "t", t, float(height), across=places, color="evidence")]}


def _answers(darts: RejectionTrace, t: float) -> dict[str, Answer]:
    target, beyond, z = darts.target, _beyond(darts.target, t), darts.samples
    given = after_each_draw(beyond.running_mean(IDENTITY, z[z > t]), z > t)
    mode = running_mode(z, darts.log_p[darts.kept])
    probability = 1 - float(target.cdf(t))
    return {
        "probability": Answer(f"P(z > {t:g})", sc.running_share(z > t), probability, reach=0.25),
        "mean": Answer("E[z]", target.running_mean(IDENTITY, z), target.mean, reach=0.9),
        "given": Answer(f"E[z | z > {t:g}]", given, beyond.mean, reach=0.6),
        "mode": Answer("mode", mode, _exact_mode(target), reach=0.3),
    }


def _density_panel(darts: RejectionTrace, t: float, timeline: Timeline) -> Panel:
    target, z, height = darts.target, darts.samples, np.exp(darts.log_u[darts.kept])
    grid, right = np.linspace(-4, 4, 200), np.linspace(t, 4, 120)
    p, name = np.exp(target.log_p(grid)), f"p̃(z), with area Z = {np.exp(target.log_z):.3g}"
    color, symbol = Coded(["muted", "evidence"], z > t), Coded(["ring", "dot"], z > t)
    marks: list[Mark] = [
        band(right, 0, np.exp(target.log_p(right)), "evidence"),
        Curve(grid, p, "target"),
        Points(
            z, height, born=timeline.at("judge"), color=color, symbol=symbol, size=5, opacity=0.7
        ),
        kit.pointer(timeline.track(z), timeline.track(height)),
        label(_exact_mode(target), p.max(), name, "target"),
        label(max(t, 1.2), 0.42 * p.max(), f"event z > {t:g}", "evidence", align="left"),
    ]
    return Panel(marks, Axis(-4, 4, "z"), Axis(0, 1.2 * p.max()))


@cache
def _scaled(scale: int) -> sc.Density:
    return replace(TARGET, log_formula=lambda z: TARGET.log_formula(z) + np.log(scale))


@lru_cache(maxsize=64)
def _beyond(target: sc.Density, t: float) -> sc.Density:
    return replace(target, support=(t, target.support[1]), edges=np.unique(target.edges.clip(t)))


@lru_cache(maxsize=8)
def _exact_mode(target: sc.Density) -> float:
    near = target.edges[target.log_p(target.edges).argmax()]
    return float(optimize.minimize_scalar(lambda z: -float(target.log_p(z)), (near - 0.1, near)).x)


VIEW = kit.View(
    id="questions",
    tagline="The curve **p̃** has the shape of a density, but the area under it is not 1. This "
    "area is the **normalising constant Z**. Without knowing Z, we use samples to estimate a "
    "probability, an expectation and the mode (the z at which the curve is highest).",
    settings=Settings,
    run=run,
    draw=draw,
    handles=handles,
    why=r"""
        A model often gives us only an **unnormalised density** $\tilde p(z)$. The normalised
        density is $p(z) = \tilde p(z)/Z$, where the **normalising constant** $Z$ is the area under
        $\tilde p$.

        The most common example is Bayes' rule. In Bayes' rule, $p$ is the posterior distribution,
        and $\tilde p$ is the prior times the likelihood. This product is easy to calculate. To find
        $Z$, we must sum or integrate $\tilde p$ over all values of the unknown variables. On this
        page there is only one variable, and one integral gives $Z$ = {total_area:.3f}. With 100
        binary variables, $Z$ would be a sum of $2^{100}$ terms.

        If we have samples from $p$, we do not need $Z$. The samples on this page come from
        rejection sampling, which uses only $\tilde p$.

        - To estimate **the probability of an event**, calculate the fraction of the samples in
          which the event occurs.
        - To estimate **the expectation** $E[z]$, calculate the average of the samples.
        - To estimate **a conditional expectation**, such as $E[z \mid z > t]$, average only the
          samples in which the event occurs.
        - To estimate **the mode**, choose the sample with the highest value of $\tilde p$. Dividing
          by $Z$ would not change which sample is highest.
    """,
    fails=r"""
        The estimate of $E[z \mid z > t]$ uses only the samples with $z > t$. If you increase the
        threshold $t$, fewer samples are used, and the estimate becomes less reliable.

        Our formula for the standard error applies only to averages. The estimate of the mode is a
        single sample, so we show no standard error for it. In many dimensions, samples are rarely
        close to the mode. It is then better to search for the maximum of $\tilde p$ with an
        optimisation algorithm.
    """,
)
