"""Every method at the same cost, on a log-log plot of the error."""

import math
from dataclasses import dataclass, replace

import numpy as np

from sampling_core.integration import contest
from sampling_core.type_aliases import Floats
from sampling_lab import kit
from sampling_lab.lessons.variance import exact
from sampling_lab.lessons.variance.integrand import Integrand, WithIntegrand, integrand
from sampling_lab.lessons.variance.runs import UNRELIABLE, gain_text, graph
from sampling_lab.scene import Axis, Mark, Panel, Phase, Points, Readout, Scene, Timeline
from sampling_lab.scene.numbers import power_of_ten, typeset

COUNTS, RUNS = [16, 32, 64, 128, 256, 512, 1024], 200
LOOKS = {
    "plain": ("plain", "muted", "ring"),
    "importance": ("importance", "proposal", "cross"),
    "antithetic": ("antithetic", "chain4", "up"),
    "control": ("control", "chain3", "diamond"),
    "stratified": ("stratified", "target", "square"),
    "sobol": ("Sobol", "chain1", "dot"),
}
PHASES = {
    "start": Phase("", "Every method will estimate the integral of this curve."),
    "measure": Phase(
        "measure the errors at this n",
        "With n = {count:,} evaluations of f, plain sampling has the error {plain:.2g}. The "
        "smallest error is {least:.2g} ({leader}).",
        when={
            "is_exact": "With n = {count:,} evaluations of f, plain sampling has the error "
            "{plain:.2g}. Some errors are exactly 0 ({exact_methods}), so the logarithmic axis "
            "cannot show them."
        },
    ),
}


@dataclass(frozen=True)
class Settings(WithIntegrand):
    seed: int = kit.random_seed()


def run(settings: Settings) -> tuple[Integrand, contest.Race]:
    read = integrand(settings.integrand, settings.limits)
    return read, contest.race(read.f, read.exact, COUNTS, RUNS, rng=settings.seed)


def log_axis(values: Floats) -> Axis:
    """Whole powers of ten, around these values."""
    low, high = math.floor(np.log10(values.min())), math.ceil(np.log10(values.max()) + 1e-9)
    powers = range(low, high + 1, 1 + (high - low) // 8)
    ticks = {10.0**k: power_of_ten(k) if k else "1" for k in powers}
    return Axis(10.0**low / 1.5, 10.0**high, log=True, ticks=ticks)


def _exact_gains(read: Integrand) -> dict[str, Floats]:
    """For each method and each n. That of the control variate assumes the best β."""
    strata = [exact.stratified(read, n) for n in COUNTS]
    gains = {
        "plain": 1,
        "importance": exact.importance(read),
        "antithetic": exact.antithetic(read),
        "control": exact.control(read, integrand("u"))[0],
        "stratified": strata,
        "sobol": strata,
    }
    return {method: np.full(len(COUNTS), gain, dtype=float) for method, gain in gains.items()}


@np.errstate(all="ignore")
def draw(trace: tuple[Integrand, contest.Race]) -> Scene:
    read, race = trace
    counts, timeline = race.counts, Timeline.repeating(PHASES, len(race.counts))
    exact_gains = _exact_gains(read)
    errors = {m: np.where(exact_gains[m] < np.inf, race.errors[m], 0) for m in LOOKS}
    table, born = np.array([*errors.values()]), timeline.starts
    gains = {method: (errors["plain"] / each) ** 2 for method, each in errors.items()}
    slopes = {m: np.polyfit(np.log(counts), np.log(errors[m]), 1)[0] for m in LOOKS}
    strata = "Here their measured slopes are {stratified:.2f} and {sobol:.2f}.".format(**slopes)
    if not errors["stratified"].all():
        strata = "For this f, their errors reach 0, so they have no slope."
    marks: list[Mark] = []
    for method, (name, color, symbol) in LOOKS.items():
        heights = np.where(errors[method] > 0, errors[method], np.nan)
        marks += kit.named_line(counts, heights, born, name, color)
        marks.append(Points(counts, heights, born=born, color=color, symbol=symbol, size=9))
    ticks: dict[float, str] = {n: f"{n:,}" for n in counts[::2].tolist()}
    across = Axis(counts[0] / 1.3, counts[-1] * 7, "evaluations of f, n", log=True, ticks=ticks)
    names = np.array([name for name, *_ in LOOKS.values()])
    title = f"Error, measured over {RUNS} runs"
    return Scene(
        timeline,
        {
            "graph": replace(graph(read, []), title="The integrand"),
            "errors": Panel(marks, across, log_axis(table[table > 0]), title),
        },
        grid=["graph errors errors errors"],
        phone_grid=["graph"] + ["errors"] * 3,
        entrances={"errors": 1},
        stops={int(step): f"n = {n:,}" for step, n in zip(born, counts, strict=True)},
        readouts=[
            Readout(f"{LOOKS[m][0]} divides the variance by", f"{{{m}_factor}}", f"{{{m}_exact}}")
            for m in list(LOOKS)[1:]
        ],
        warning=UNRELIABLE.strip() * read.is_wild,
        fields={
            "count": timeline.track(counts),
            "plain": timeline.track(errors["plain"]),
            "least": timeline.track(table.min(axis=0)),
            "leader": timeline.track(names[table.argmin(axis=0)]),
            "is_exact": timeline.track((table == 0).any(axis=0)),
            "exact_methods": timeline.track([", ".join(names[each == 0]) for each in table.T]),
            "strata_slopes": typeset(strata),
            **{f"{m}_factor": timeline.track([*map(gain_text, gains[m])]) for m in LOOKS},
            **{
                f"{m}_exact": timeline.track([gain_text(g, 3) for g in exact_gains[m]])
                for m in LOOKS
            },
            **{f"{m}_ratio": 1 / gains[m][-1] for m in LOOKS},
            **{f"{m}_slope": slope for m, slope in slopes.items()},
        },
        samples={"evaluations": counts, **errors},
        code=[contest.race, contest.repeated],
    )


VIEW = kit.View(
    id="race",
    tagline="Six methods get the same number n of evaluations of f. We repeat each method many "
    "times, and plot its typical (root mean square) error. Both axes are logarithmic, so a steeper "
    "line means that the error falls faster.",
    settings=Settings,
    run=run,
    draw=draw,
    why=r"""
        Suppose that the error is $c / n^a$. Then

        $$
        \log(\text{error}) = \log c - a \log n,
        $$

        which is a straight line with the slope $-a$ on this plot. Plain sampling has $a = 1/2$.
        Here its measured slope is {plain_slope:.2f}.

        Antithetic pairs, a control variate and importance sampling still average independent
        values. They change the variance of each value, and so they change only $c$. Their lines are
        parallel to the line of plain sampling. The control variate here is $g(u) = u$, with $\beta$
        estimated in each run. Its exact factor assumes the best $\beta$, so its measured factor is
        lower for a small $n$. Importance sampling takes its samples from the density
        $q(u) = 2(1 + u)/3$, and averages $f(u)/q(u)$. That helps if $q$ has a similar shape to $f$.

        Stratified sampling and Sobol points use smaller strata as $n$ grows. For a smooth $f$, they
        have $a = 3/2$. {strata_slopes}

        In one dimension, $n$ scrambled Sobol points have one point in each of $n$ equal strata. So
        they are the same as stratified sampling, and the two lines differ only by chance. Sobol
        points have their advantage in [two or more dimensions](variance?experiment=sobol).
    """,
    fails=r"""
        No method is best for every integrand. For [a symmetric one](variance?experiment=symmetric),
        antithetic pairs are worse than plain sampling. For an integrand with a jump, such as
        `u > 0.3`, the slope of stratified sampling and Sobol points is only about $-1$.

        We count only the evaluations of $f$. That is fair if $f$ takes most of the time. If $f$ is
        quick to evaluate, the time to place the points or to evaluate $g$ and $q$ matters too.
    """,
)
