"""A control variate: subtract the part of f whose integral is known."""

from dataclasses import dataclass, replace

from sampling_core.integration import methods
from sampling_lab import kit
from sampling_lab.lessons.variance import exact
from sampling_lab.lessons.variance import runs as shared
from sampling_lab.lessons.variance.integrand import (
    GRID,
    Integrand,
    WithIntegrand,
    as_integral,
    integrand,
)
from sampling_lab.scene import Path, Phase, Points, Scene, Segments, label

PHASES = {
    "start": Phase("", "We know that the integral of the control variate g is {known:.4g}."),
    "sample": Phase(
        "sample u, and evaluate f(u)",
        "We sample {points} uniform numbers u, and evaluate f at each of them (dots).",
        stop="Sample",
    ),
    "correct": Phase(
        "subtract β (g(u) − E[g])",
        "From each value, we subtract β (g(u) − E[g]), where β = {beta:.3g}. The corrected "
        "values (diamonds) have the same expected value as f(u).",
        stop="Correct",
    ),
    "average": shared.AVERAGE,
}


@dataclass(frozen=True)
class Settings(WithIntegrand):
    g: str = kit.typed("Control variate g", "u", as_integral)
    points: str = shared.points_setting()
    seed: int = kit.random_seed()


@dataclass(frozen=True)
class Controlled:
    runs: shared.Runs
    control: Integrand
    gain: float
    rho: float
    beta: float


def run(settings: Settings) -> Controlled:
    runs, g = shared.beside_plain(settings, methods.plain), integrand(settings.g, settings.limits)
    gain, rho, beta = exact.control(runs.integrand, g)
    corrected = methods.controlled(runs.values, g.f(runs.u[0]), g.exact, beta)
    # Plain sampling gets the same points, so that only the correction makes a difference.
    runs = replace(runs, values=corrected, plain_u=runs.u, plain_values=runs.values)
    return Controlled(runs, g, gain, rho, beta)


def draw(trace: Controlled) -> Scene:
    runs, g, timeline = trace.runs, trace.control, shared.timeline_of(PHASES)
    read, corrected = runs.integrand, timeline.since("correct")
    u, before, after = map(timeline.track, (runs.u[0], read.f(runs.u[0]), runs.values))
    curve = methods.controlled(read.heights, g.heights, g.exact, trace.beta)[shared.DRAWN]
    name = label(0.02, curve[8], "corrected f", "estimate", align="left")
    marks = [
        Path(GRID[shared.DRAWN], curve, color="estimate", shown=corrected),
        Segments(u, before, u, after, color="muted", width=1, shown=corrected),
        Points(u, before, color="proposal", size=9),
        Points(u, after, color="estimate", symbol="diamond", size=10, shown=corrected),
        replace(name, shown=corrected),
    ]
    return shared.compared(
        runs,
        timeline,
        "control variate",
        {"graph": shared.graph(read, marks, curve)},
        [methods.best_coefficient, methods.controlled],
        trace.gain,
        known=g.exact,
        beta=trace.beta if abs(trace.rho) > 1e-7 else 0.0,
        rho=trace.rho,
    )


VIEW = kit.View(
    id="control",
    tagline="A **control variate** is a function g that resembles f, and whose mean E[g] we know. "
    "If a sample makes g too high, it probably makes f too high as well. So we use the error of g "
    "to correct f.",
    settings=Settings,
    run=run,
    draw=draw,
    why=r"""
        Choose any number $\beta$, and replace $f(u)$ by the corrected value

        $$
        h(u) = f(u) - \beta \, (g(u) - E[g]).
        $$

        The term that we subtract has mean 0, so $h$ has the same mean as $f$. Its variance is

        $$
        \text{Var}(f) - 2\beta \, \text{Cov}(f, g) + \beta^2 \, \text{Var}(g).
        $$

        The derivative with respect to $\beta$ is 0 at $\beta = \text{Cov}(f, g) / \text{Var}(g)$.
        Let $\rho$ be the correlation between $f(u)$ and $g(u)$. With this best $\beta$,

        $$
        \text{Var}(h) = (1 - \rho^2) \, \text{Var}(f).
        $$

        Here $\rho$ is {rho:.3f}, and the best $\beta$ is {beta:.3g}. This page calculates $\beta$
        by numerical integration. In practice, we estimate $\beta$ from the samples, as
        [the race](variance?experiment=race) does. That adds a bias, which shrinks like $1/n$ with
        the number of samples $n$.
    """,
    fails=r"""
        A control variate that is [uncorrelated with $f$](variance?experiment=symmetric) is useless.
        Even a correlation of 0.5 removes only a quarter of the variance.

        We must know $E[g]$ exactly. If our value is wrong by $\delta$, the estimate has the bias
        $\beta\delta$, however many samples we take. Evaluating $g$ also takes time, which this page
        does not count.
    """,
)
