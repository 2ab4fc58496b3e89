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
from sampling_lab.lessons.compare.verdict import causes, final_errors, outcome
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
        help="The cost limits the work of a run. Sampling one variable costs 1. Looking up the "
        "probability of one observed value also costs 1.",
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
        lack = f"there is no usable sample in {{{waiting}}} of the {{repeats}} runs of {name}"
        lack = "the Gibbs sampler has not produced a sample yet" if runner is result.gibbs else lack
        return Phase(
            f"{name}: {result.repeats} runs",
            f"We run {name} {{repeats}} times, at a cost of {{cost:,}} per run. The typical error "
            f"of a run is {{{method}:.2g}}.",
            when={waiting: f"At a cost of {{cost:,}}, {lack}, so there is no error to plot."},
        )

    return {
        "start": Phase(
            "",
            "Three sampling methods estimate the same probability. We run each method {repeats} "
            "times, and compare its estimates with the exact value.",
        ),
        "raise": Phase(
            "increase the cost of each run",
            "Each run may now do {cost:,} units of work. We call this amount the cost of the run. "
            "It takes one unit to sample a variable, or to look up the probability of an observed "
            "value.",
        ),
        **{method: turn(method, runner) for method, runner in methods(result).items()},
        "verdict": Phase("", "{outcome}"),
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
            *(Readout(f"error of {each.name}", f"{{{m}:.2g}}") for m, each in runners.items()),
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
            "final_errors": final_errors(result),
            "evidence": percent(result.evidence_probability),
            "kept": percent(result.rejection.useful_share),
            "ess": percent(result.weighting.useful_share),
            "winners": [result.runners.index(runner) for runner in result.winners],
            # A method that ends some runs with no estimate is as far off as can be.
            "errors": np.nan_to_num([runner.error[-1] for runner in result.runners], nan=1),
        },
        warning=f"Gibbs sampling could not run. {declined}" if declined else "",
        samples={"cost": costs, **{f"error of {each.name}": each.error for each in result.runners}},
        code=[race],
    )


VIEW = kit.View(
    id="race",
    tagline="Rejection sampling, likelihood weighting and Gibbs sampling can all estimate a "
    "probability in a Bayesian network, given some observed values (the evidence). Each method may "
    "do the same amount of work, called the cost. The method with the smallest error wins.",
    settings=Settings,
    run=run,
    draw=draw,
    handles=partial(node_spots, panel="network"),
    heavy=heavy,
    why="""
        **{outcome}**

        A single run can be accurate by luck, so we run each method {repeats} times. The **error**
        of a method is its root mean square error. To calculate it, we square the difference between
        each run's estimate and the exact value, average these squares, and take the square root. If
        the query variable has more than two values, a run estimates one probability for each value.
        The run's squared difference is then half the sum of the squared differences for these
        probabilities.

        The **cost** of a run measures its work. Sampling one variable costs 1. Looking up the
        probability of one observed value, to weight a sample, also costs 1.

        - **Rejection sampling** rejects a sample as soon as one variable disagrees with the
          evidence. Its acceptance rate is the probability of the evidence, which is {evidence}
          here.
        - **Likelihood weighting** rejects no samples. It fixes the observed variables, and samples
          each unobserved variable given its parents (the variables with an arrow to it). This step
          ignores any evidence that comes later along the arrows. To take that evidence into
          account, the method gives each sample a weight. The weight is large if the sample makes
          the evidence probable. The effective sample size (ESS) is roughly the number of equally
          weighted samples that would give the same accuracy. Here the ESS is {ess} of the number of
          samples.
        - **Gibbs sampling** takes the evidence into account whenever it samples a variable. But it
          makes each sample by changing the previous one, so the samples are correlated. Such a
          sequence of samples is called a chain, and each run has {chains} chains. To start a chain,
          we make {start_draws} samples by likelihood weighting, and choose one of them. A sweep
          updates each unobserved variable once. We discard the first fifth of the sweeps (the
          burn-in), because their samples depend most on where the chain started. The starting
          samples and the discarded sweeps both count towards the cost.

        Here is what happened with the current settings. {causes}

        When the cost is large, the three error curves normally fall with the same slope:
        multiplying the cost by 100 divides the error by 10. So, if one method has half the error of
        another, it will normally still have half the error at a higher cost.
    """,
    fails="""
        The method that wins here may lose with another network, or with other evidence.

        Equal cost does not mean exactly equal running time. To sample one variable, every method
        reads that variable's conditional probability table. Gibbs sampling also reads the tables of
        the variable's children (the variables that its arrows point to). So Gibbs sampling takes
        longer than the other methods at the same cost. All three methods skip the variables that
        cannot affect the answer.

        The curve of a method begins only when all {repeats} runs have an estimate. If the evidence
        is very improbable, some runs of rejection sampling may accept no samples, and then the
        curve for rejection sampling does not appear.

        Gibbs sampling makes sequences of samples, called chains. If the error of Gibbs sampling
        stops falling as the cost grows, the samples still depend on where each chain started. We
        say that the chains have not converged. We can see this problem here because we know the
        exact answer. In a real application the exact answer is unknown, so we must check whether
        several chains give similar estimates.
        [The lesson on Gibbs sampling](gibbs?experiment=markov-blanket) shows this check.
    """,
)
