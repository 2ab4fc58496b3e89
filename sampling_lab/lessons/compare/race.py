"""Rejection, likelihood weighting and Gibbs on one query, at equal cost."""

from dataclasses import dataclass
from functools import partial

import numpy as np

import sampling_core as sc
from sampling_core.networks.race import CHAINS, START_DRAWS, Race, Runner, race
from sampling_lab import kit
from sampling_lab.kit.networks import control
from sampling_lab.kit.networks.graph import SMALL, graph_panel
from sampling_lab.kit.networks.handles import node_spots
from sampling_lab.lessons.compare.race_panels import errors_panel, methods, runs_panel
from sampling_lab.lessons.compare.verdict import causes, outcome
from sampling_lab.scene import Phase, Phases, Readout, Scene, Timeline
from sampling_lab.scene.numbers import percent

REPEATS = 40
QUICK_BUDGET = 20_000


@dataclass(frozen=True)
class Settings:
    network: sc.Network = control.network("sprinkler")
    evidence: control.Observations = control.evidence("WetGrass=yes")
    query: str = control.query("Rain")
    cost: int = kit.ladder(
        "Cost of a run",
        QUICK_BUDGET,
        [2_000, 5_000, 10_000, 20_000, 50_000, 100_000, 200_000],
        help="How many times a run may draw, weight or redraw a variable.",
    )
    seed: int = kit.random_seed()


def heavy(settings: Settings) -> bool:
    small = len(settings.network) <= 8 and settings.network.entries <= 100
    return settings.cost > QUICK_BUDGET or not small


def run(settings: Settings) -> Race:
    return race(
        settings.network,
        settings.query,
        dict(settings.evidence),
        budget=settings.cost,
        repeats=REPEATS,
        rng=settings.seed,
        progress=kit.report_progress,
    )


def _phases(result: Race) -> Phases:
    def turn(method: str, runner: Runner) -> Phase:
        """A method's error is the field of its name."""
        name, waiting = runner.name, f"{method}_waiting"
        lack = f"{{{waiting}}} of the {{repeats}} runs of {name} have no usable sample"
        lack = "Gibbs has not finished a sweep" if runner is result.gibbs else lack
        return Phase(
            f"{name}: {result.repeats} runs",
            f"At cost {{cost:,}}, the runs of {name} miss the exact answer by about "
            f"{{{method}:.2g}}.",
            when={waiting: f"At cost {{cost:,}}, {lack}, so there is no error to plot."},
        )

    return {
        "start": Phase("", "Three samplers estimate the same probability, {repeats} times each."),
        "raise": Phase(
            "raise the cost of a run",
            "Each run may now visit {cost:,} variables. "
            "Every draw, weighting or redraw is one visit.",
        ),
        **{method: turn(method, runner) for method, runner in methods(result).items()},
        "verdict": Phase("", "{outcome} {causes}"),
    }


def draw(result: Race) -> Scene:
    costs, runners, declined = result.costs, methods(result), result.gibbs.declined
    checkpoints = Timeline.repeating(_phases(result), len(costs), ["raise", *runners])
    timeline = checkpoints.then(checkpoints.shown[-1:], "verdict")
    later = np.searchsorted(costs, [costs[-1] // 20, costs[-1] // 4])
    panels = {"errors": errors_panel(result, timeline), "runs": runs_panel(result, timeline)}
    top = "errors " * 5
    if len(result.net) <= SMALL:  # A larger graph would be unreadable in a corner.
        panels["network"] = graph_panel(result.net, result.query, result.evidence)
        top = "network " * 2 + "errors " * 3
    return Scene(
        timeline,
        panels,
        grid=[top, top, "runs " * 5],
        phone_grid=["errors", "errors", "runs"],
        setup=["network"] if "network" in panels else [],
        stops={timeline.after(i + 1): f"Cost {costs[i]:,}" for i in later},
        readouts=[
            Readout("P(evidence)", "{evidence}"),
            *(Readout(f"error of {method}", f"{{{method}:.2g}}") for method in runners),
        ],
        fields={
            "cost": timeline.track(costs),
            **{method: timeline.track(each.error, method) for method, each in runners.items()},
            **{f"{m}_waiting": timeline.track(each.waiting) for m, each in runners.items()},
            "repeats": result.repeats,
            "chains": CHAINS,
            "start_draws": START_DRAWS,
            "outcome": outcome(result),
            "causes": causes(result),
            "evidence": percent(result.evidence_probability),
            "kept": percent(result.rejection.useful_share),
            "ess": percent(result.weighting.useful_share),
            "winners": [result.runners.index(runner) for runner in result.winners],
            # A method that ends some runs with no estimate is as far off as can be.
            "errors": np.nan_to_num([runner.error[-1] for runner in result.runners], nan=1),
        },
        warning=f"Gibbs is out of this race. {declined}" if declined else "",
        samples={"cost": costs, **{f"error of {each.name}": each.error for each in result.runners}},
        code=[race],
    )


VIEW = kit.View(
    id="race",
    tagline="Which sampler should answer a question about a network, given some evidence? Here "
    "three race at equal cost, and the one with the lowest error wins.",
    settings=Settings,
    run=run,
    draw=draw,
    handles=partial(node_spots, panel="network"),
    heavy=heavy,
    why="""
        **{outcome}** {causes}

        One run can be lucky, so each method runs {repeats} times. Its *typical error* is the root
        mean square of the gaps between those runs and the exact answer. With more than two
        states, a run's squared gaps are summed over the states and halved.

        A run's *cost* is the number of times it draws, weights or redraws a variable.

        - **Rejection** stops a sample at the first variable that contradicts the evidence. It keeps
          a share P(evidence) of its samples, which is {evidence} here.
        - **Likelihood weighting** keeps every sample, but the evidence steers only the variables
          below it. The effective sample size (ESS) says how many equal weights its uneven ones are
          worth: {ess} of the samples here.
        - **Gibbs** lets the evidence steer every variable, but each sweep resembles the last. A run
          has {chains} chains. It pays for {start_draws} weighted draws to start each one, and for
          the first fifth of its sweeps, which it leaves out.

        In the end the curves fall at the same slope: a hundred times the cost gives a tenth of the
        error. The methods differ in how high they start.
    """,
    fails="""
        A winner here need not win on another network, or with other evidence.

        A visit is not a fixed time. A Gibbs redraw reads the tables of a variable's children too,
        so it takes longer than a plain draw. All three methods skip the variables that are no
        ancestor of the query or the evidence.

        A curve begins only once all {repeats} runs have an estimate. With very rare evidence,
        rejection may never appear.

        A flat Gibbs curve means that its chains have not forgotten where they started. The race
        plots their error all the same, since it knows the exact answer. In real use nobody does,
        and [the Gibbs lesson](gibbs?experiment=markov-blanket) checks whether the chains agree.
    """,
)
