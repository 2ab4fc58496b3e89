"""Counting a formula's solutions in two sample spaces."""

from dataclasses import dataclass
from functools import cache

import sampling_core as sc
from sampling_core.guarantees.chernoff import chernoff_samples
from sampling_core.guarantees.dnf import DnfDraws
from sampling_lab import kit
from sampling_lab.lessons.guarantees.dnf_table import formula_table
from sampling_lab.scene import (
    Axis,
    Curve,
    Mark,
    Panel,
    Path,
    Phase,
    Readout,
    Scene,
    Timeline,
    label,
)

LENGTHS = range(2, 21)
FIRST_VARIABLES = (1, 2, 4, 5)
EPSILON, DELTA = 0.1, 0.05

ESTIMATE = Phase(
    "share counted × sample space",
    "{counted:,} of {n:,} samples count. That share of {space:,} is {count:,.0f} solutions.",
    stop="Estimate",
)
NAIVE_PHASES = {
    "start": Phase(
        "", "The formula is true if any one clause is. How many assignments make it true?"
    ),
    "draw": Phase(
        "toss a coin for every variable",
        "Sample {n:,}: every variable is set by a coin toss.",
        stop="Draw",
    ),
    "test": Phase(
        "count it if any clause is true",
        "No clause is true, so this is no solution.",
        when={"counts": "Clause {first} is true, so this is a solution. It counts."},
        stop="Test",
    ),
    "estimate": ESTIMATE,
}
KARP_LUBY_PHASES = {
    "start": Phase(
        "", "The sample space holds pairs: a clause, and an assignment that makes it true."
    ),
    "pick": Phase("pick a clause, by its size", "Sample {n:,} picks clause {picked}.", stop="Pick"),
    "draw": Phase(
        "obey it; toss coins for the rest",
        "Clause {picked} sets its own variables. Coin tosses set the others.",
        stop="Draw",
    ),
    "test": Phase(
        "count it, unless a duplicate",
        "Clause {first} is true as well, and comes earlier. This pair is a duplicate: discard it.",
        when={"counts": "Clause {picked} is the first that is true, so this pair counts."},
        stop="Test",
    ),
    "estimate": ESTIMATE,
}


@dataclass(frozen=True)
class Settings:
    method: str = kit.choice(
        "Sample space", {"naive": "All assignments", "karp-luby": "Karp and Luby's pairs"}
    )
    length: int = kit.slider(
        "Literals in a clause", 4, LENGTHS[0], LENGTHS[-1], help="A literal sets one variable."
    )
    samples: int = kit.ladder("Samples", 1000, [100, 200, 500, 1000, 2000])
    seed: int = kit.random_seed()


def overlapping_formula(length: int) -> sc.Dnf:
    """Clauses that agree wherever they overlap, so that many solutions satisfy several."""
    clauses = [range(first, first + length) for first in FIRST_VARIABLES]
    return sc.Dnf(2 * length + 2, [[v if v % 3 else -v for v in clause] for clause in clauses])


def run(settings: Settings) -> DnfDraws:
    sampler = sc.naive_dnf_count if settings.method == "naive" else sc.karp_luby
    return sampler(overlapping_formula(settings.length), n=settings.samples, rng=settings.seed)


def draw(draws: DnfDraws) -> Scene:
    formula, n, is_naive = draws.formula, len(draws.counted), draws.picked is None
    timeline = Timeline.repeating(NAIVE_PHASES if is_naive else KARP_LUBY_PHASES, n)
    count, exact, estimated = draws.running, formula.exact_count(), timeline.at("estimate")
    clauses, naive_mu = len(formula.signs), exact / 2**formula.n_variables
    naive_m, karp_luby_m = (chernoff_samples(EPSILON, DELTA, mu) for mu in (naive_mu, 1 / clauses))
    length = formula.signs.astype(bool).sum(axis=1).min()

    estimate: list[Mark] = [
        *kit.limit_level(1, n),
        Path(timeline.shown, count.value / exact, born=estimated, color="estimate", width=3),
    ]
    axes = kit.count_axis(1, n, "samples", spare=0.3), Axis(-0.1, 2.1)
    grid = ["formula formula", "estimate cost"]
    return Scene(
        timeline,
        {
            "formula": formula_table(draws, timeline),
            "estimate": Panel(estimate, *axes, "Estimate ÷ exact count"),
            "cost": _cost_panel(length, naive_m if is_naive else karp_luby_m),
        },
        grid=grid,
        phone_grid=grid,
        opening=timeline.after(1) - 1,  # The clauses have just been tested.
        stops=timeline.milestones("samples", 100),
        readouts=[
            Readout("sample space", "{space:,}"),
            Readout("share counted μ", "{share:.3g}", "{mu:.3g}"),
            kit.estimate_readout("solutions", "count", count, estimated, exact),
        ],
        fields={
            **({} if draws.picked is None else {"picked": timeline.track(draws.picked + 1)}),
            "first": timeline.track(draws.satisfied.argmax(axis=1) + 1, "test"),
            "counts": timeline.track(draws.counted),
            "counted": timeline.track(draws.counted.cumsum(), "test"),
            "share": timeline.track(count.value / draws.space, "estimate"),
            "space": draws.space,
            "mu": exact / draws.space,
            "epsilon": EPSILON,
            "delta": DELTA,
            "clauses": clauses,
            "naive_mu": naive_mu,
            "one_in": 1 / naive_mu,
            "naive_m": naive_m,
            "karp_luby_m": karp_luby_m,
        },
        samples={f"x{i + 1}": column for i, column in enumerate(draws.assignments.T)}
        | {"counted": draws.counted},
        code=[sc.naive_dnf_count if is_naive else sc.karp_luby, sc.Dnf.exact_count],
    )


@cache
def _naive_cost(length: int) -> int:
    formula = overlapping_formula(length)
    return chernoff_samples(EPSILON, DELTA, formula.exact_count() / 2**formula.n_variables)


def _cost_panel(length: int, cost: int) -> Panel:
    """What Chernoff asks for the overlapping formulas, with a ring at the formula on screen."""
    naive = [_naive_cost(each) for each in LENGTHS]
    karp_luby = chernoff_samples(EPSILON, DELTA, 1 / len(FIRST_VARIABLES))
    marks: list[Mark] = [
        Curve(LENGTHS, naive, "wrong", dash="dash"),
        Curve(LENGTHS, [karp_luby] * len(LENGTHS), "kept"),
        kit.pointer(length, float(cost)),
        label(LENGTHS[-5], naive[-4], "all assignments", "wrong", align="right"),
        label(LENGTHS[-2], karp_luby, "Karp–Luby", "kept", align="right"),
    ]
    axes = Axis(1, LENGTHS[-1] + 1, "literals in a clause"), Axis(500, 4 * naive[-1], log=True)
    return Panel(marks, *axes, "Samples for a guarantee")


VIEW = kit.View(
    id="dnf",
    tagline="To count a set, sample a space of known size around it. The choice of space matters.",
    settings=Settings,
    run=run,
    draw=draw,
    why=r"""
        A **DNF formula** is an OR of clauses. A clause is an AND of **literals**, each of which
        sets one variable to 1 (true) or 0 (false). Grey cells are free.

        A **randomised approximation scheme (RAS)** gives an $(\varepsilon, \delta)$-approximation
        for any $\varepsilon$ and $\delta$. It is **fully polynomial (an FPRAS)** if its time is
        polynomial in the input's size, $1/\varepsilon$ and $\ln(1/\delta)$. Chernoff's $m$ is
        polynomial only when $1/\mu$ is, where $\mu$ is the share of the space that counts.

        **Karp and Luby** sample pairs: a clause, and an assignment that makes it true. A clause
        with $f$ free variables is in $2^f$ pairs, its size, so the number of pairs is known. A
        solution is in one pair for each clause that it satisfies, and only the first counts.
        With $t$ clauses, $\mu \ge 1/t$. So $3t \ln(2/\delta) / \varepsilon^2$ samples are
        enough: {karp_luby_m:,} for the plot's $\varepsilon$ = {epsilon} and $\delta$ = {delta}.
    """,
    fails=r"""
        Sampling all assignments is a RAS but no FPRAS. Here Chernoff asks it for {naive_m:,}
        samples, and each further literal about doubles that. A run with no hit says 0.

        The trick needs clauses whose solutions are easy to count and to draw. For an AND of ORs
        it is NP-hard even to tell whether there is a solution.

        The exact count is easy here only because there are {clauses} clauses. The cost of our
        method, inclusion and exclusion, doubles with each one.
    """,
)
