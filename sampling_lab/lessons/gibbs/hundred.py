"""Rejection, importance and Gibbs on one correlated Gaussian in many dimensions."""

from dataclasses import dataclass
from typing import Any

import numpy as np

import sampling_core as sc
from sampling_core.chains.gibbs import GibbsTrace, sweep_in_turn
from sampling_core.chains.rivals import (
    RivalTrace,
    importance_rival,
    log_acceptance,
    rejection_rival,
)
from sampling_core.densities.importance import draw_and_weigh
from sampling_core.densities.rejection import accept_reject
from sampling_core.estimates import running_ess, running_largest_share
from sampling_core.randomness import streams
from sampling_core.type_aliases import Floats
from sampling_lab import kit
from sampling_lab.kit.chains.readings import read_gibbs
from sampling_lab.kit.chains.sweeps import turns
from sampling_lab.scene import Axis, Mark, Panel, Path, Phase, Scene, Timeline, Track, label
from sampling_lab.scene.tracks import Strings

DETAILED, UNBROKEN = 10, 40
COLORS = {"rejection": "rejected", "importance": "proposal", "Gibbs": "estimate"}

PROPOSED = (
    "Round {n}: rejection sampling proposes a point. The probability of accepting this point is "
    "{chance:.2g}."
)
PHASES = {
    "start": Phase(
        "",
        "Each plot shows all the values of one point. The horizontal axis gives the index i, and "
        "the vertical axis gives the value zᵢ. A line joins the values z₁, z₂, and so on.",
    ),
    "rejection": Phase(
        "rejection: propose a whole point",
        f"{PROPOSED} The proposal is rejected.",
        when={"is_kept": f"{PROPOSED} The proposal is accepted."},
        stop="Rejection",
    ),
    "importance": Phase(
        "importance: weight a whole point",
        "Importance sampling proposes a new point, and gives it a weight. We add up the weights of "
        "all the points so far. The largest weight makes up {share:.0%} of this total.",
        stop="Importance",
    ),
    "Gibbs": Phase(
        "Gibbs: update each variable in turn",
        "Gibbs sampling updates the variables one after another. It samples a new value for each "
        "variable, given the current values of its neighbours.",
        when={
            "late": "After {n:,} rounds, each method has produced {n:,} points. Each point has "
            "{dimensions} values, so each method has sampled {numbers:,} values in total."
        },
        stop="Gibbs",
    ),
}


@dataclass(frozen=True)
class Settings:
    dimensions: int = kit.ladder("Dimensions", 100, [2, 3, 5, 10, 20, 50, 100])
    correlation: float = kit.slider("Correlation of neighbours", 0.6, 0.0, 0.9, 0.05)
    rounds: int = kit.ladder("Rounds", 1000, [200, 500, 1000, 2000])
    seed: int = kit.random_seed()


@dataclass(frozen=True)
class Rivals:
    target: sc.CorrelatedGaussian
    rejection: RivalTrace
    importance: RivalTrace
    gibbs: GibbsTrace


def run(settings: Settings) -> Rivals:
    target, n = sc.CorrelatedGaussian(settings.correlation, settings.dimensions), settings.rounds
    darts, draws, chain = streams(settings.seed, 3)
    return Rivals(
        target,
        rejection_rival(target, n=n, rng=darts),
        importance_rival(target, n=n, rng=draws),
        sc.gibbs_sample(target, sweeps=n, chains=1, start=np.zeros(target.dimensions), rng=chain),
    )


def neighbour_product(z: Floats) -> Floats:
    """Its expectation is the correlation of neighbours."""
    return np.asarray((z[..., 1:] * z[..., :-1]).mean(axis=-1))


def draw(rivals: Rivals) -> Scene:
    rejection, importance, gibbs = rivals.rejection, rivals.importance, rivals.gibbs
    target, rho, log_weights = rivals.target, rivals.target.correlation, importance.log_weights
    timeline = Timeline.thinned(PHASES, gibbs.sweeps, detailed=DETAILED, unbroken=UNBROKEN, most=80)
    shown, weighed = timeline.shown - 1, turns(timeline, "importance")
    estimates = {
        "rejection": rejection.running(neighbour_product)[shown],
        "importance": importance.running(neighbour_product)[shown],
        "Gibbs": read_gibbs(timeline, gibbs, neighbour_product, errors_only=True).shown,
    }
    labels = ["rejection ({kept:,} accepted)", "importance ({ess:.1f} effective samples)", "Gibbs"]
    return Scene(
        timeline,
        {**_strips(rivals, timeline), "race": _race_panel(estimates, timeline, rho)},
        grid=[f"{side} race" for side in ["rejection"] * 5 + ["importance"] * 5 + ["gibbs"] * 6],
        phone_grid=["rejection importance"] * 2 + ["gibbs gibbs"] * 2 + ["race race"] * 3,
        opening=timeline.after(1),
        setup=["rejection", "importance", "gibbs"],
        stops=timeline.milestones("rounds", UNBROKEN),
        readouts=[
            kit.estimate_readout(text, method.lower(), estimate, turns(timeline, method), rho)
            for text, (method, estimate) in zip(labels, estimates.items(), strict=True)
        ],
        fields={
            "dimensions": target.dimensions,
            "correlation": rho,
            "acceptance": np.exp(log_acceptance(target)),
            "numbers": Track(timeline.shown * target.dimensions, timeline.starts),
            "chance": timeline.track(np.exp(rejection.log_weights), "rejection"),
            "is_kept": timeline.track(rejection.kept),
            "kept": Track(np.r_[0, rejection.kept.cumsum()[shown]], np.r_[0, timeline.starts]),
            "share": timeline.track(running_largest_share(log_weights), "importance"),
            "ess": Track(running_ess(log_weights)[shown], weighed),
        },
        samples={
            **{f"z{i + 1}": column for i, column in enumerate(gibbs.samples[0].T)},
            "rejection: mean product": neighbour_product(rejection.proposals),
            "rejection: kept": rejection.kept,
            "importance: mean product": neighbour_product(importance.proposals),
            "importance: log weight": log_weights,
        },
        samples_note="The columns z1, z2, … contain the samples of the Gibbs chain.",
        code=[sweep_in_turn, type(target).conditional, accept_reject, draw_and_weigh],
    )


def _strips(rivals: Rivals, timeline: Timeline) -> dict[str, Panel]:
    dimensions, importance = rivals.target.dimensions, rivals.importance

    def strip(points: Track, color: Strings, title: str, name: str = "") -> Panel:
        line = Path(np.arange(1, dimensions + 1), points, color=color)
        across = Axis(1, dimensions, name, ticks={1: "1", dimensions: str(dimensions)})
        return Panel([line], across, Axis(-6, 6, "zᵢ", ticks={-4: "−4", 0: "0", 4: "4"}), title)

    latest = timeline.track(rivals.rejection.proposals)
    verdict = timeline.track(np.where(rivals.rejection.kept, "kept", "rejected"))
    leaders = [importance.log_weights[:n].argmax() for n in timeline.shown]
    records, record = np.unique(leaders, return_inverse=True)
    heaviest = Track(importance.proposals[records], turns(timeline, "importance"), pick=record)
    current = Track(rivals.gibbs.states[0, np.r_[0, timeline.shown]], np.r_[0, timeline.ends])
    return {
        "rejection": strip(latest, verdict, "Rejection: latest proposal"),
        "importance": strip(heaviest, "proposal", "Importance: sample with the largest weight"),
        "gibbs": strip(current, "estimate", "Gibbs: current point", "index i of the variable"),
    }


def _race_panel(
    estimates: dict[str, sc.Estimate[Floats]], timeline: Timeline, exact: float
) -> Panel:
    rounds = timeline.shown
    marks: list[Mark] = [*kit.limit_level(exact, rounds[-1])]
    for method, color in COLORS.items():
        means, at = estimates[method].value, turns(timeline, method)
        missing = Track(np.where(np.isfinite(means), "", f"{method}: no estimate yet"), at)
        marks += [
            *kit.named_line(rounds, means, at, method, color, width=2.5),
            label(1.2, exact - 0.85, missing, color, align="left"),
        ]
    across = kit.count_axis(1, rounds[-1], "round (log scale)", spare=0.25)
    return Panel(
        marks, across, Axis(exact - 0.9, exact + 0.5), "Estimated correlation of neighbours"
    )


def methods_that_found_it(run: Any) -> int | None:
    """0 for Gibbs alone, 1 for importance too, and 2 for all three."""
    estimates = run.gibbs, run.importance, run.rejection
    found = [abs(each.value - run.correlation) < 0.05 for each in estimates]
    return sum(found) - 1 if found[0] and found == sorted(found, reverse=True) else None


VIEW = kit.View(
    id="many-dimensions",
    tagline="The target is a Gaussian with many variables. A **point** is a list of all their "
    "values. Each variable zᵢ is correlated with its **neighbours**, zᵢ₋₁ and zᵢ₊₁. Rejection "
    "sampling, importance sampling and Gibbs sampling each try to estimate this correlation.",
    shows="rejection importance gibbs",
    settings=Settings,
    run=run,
    draw=draw,
    why=r"""
        The target has {dimensions} variables $z_1, z_2, \dots$, each with mean 0 and variance 1.
        Neighbouring variables have correlation {correlation:g}. With these means and variances, the
        correlation equals the expectation of $z_i z_{i+1}$. So each method estimates the
        correlation by averaging $z_i z_{i+1}$. In one round, each method samples every variable
        once.

        **Rejection sampling** and **importance sampling** must propose a whole point at once. Their
        proposal distributions treat the variables as independent. So two neighbours often get very
        different values. But if the correlation is positive, the target density is high only when
        neighbours have similar values. With many variables, almost every proposed point has many
        neighbours with very different values. The target density at such a point is tiny.

        - Rejection sampling needs an envelope: a function that is never below the target density.
          Our envelope has the shape of a Gaussian with independent variables. We choose the
          variance of this Gaussian to make the acceptance rate as high as possible. The acceptance
          rate is then {acceptance:.2g}.
        - Importance sampling samples each variable separately, from a Gaussian with mean 0 and
          variance 1. Its {n:,} samples have an effective sample size (ESS) of {ess:.1f}.

        **Gibbs sampling** starts from its current point, and changes only one variable at a time.
        Each update is an easy problem in one dimension. Reduce the setting “Dimensions” to see when
        rejection and importance sampling start to work.
    """,
    fails="""
        **Strong correlation makes Gibbs sampling slow.** When the correlation is close to 1, the
        neighbours of a variable almost determine its value. Each update then changes the value very
        little. For this target, adding more variables has almost no effect on the size of each
        change.

        **Rejection and importance sampling need a better proposal distribution.** They would work
        if the proposal distribution had the same correlations as the target. For a Gaussian target,
        such a proposal distribution is easy to find. In a real problem, finding a good proposal
        distribution can be as hard as sampling from the target.

        **The importance weights can have infinite variance.** The proposal distribution has
        variance 1 in every direction. But correlation makes the target wider in some directions,
        such as the direction in which all the variables increase together. If the target has
        variance 2 or more in some direction, the weights have infinite variance. The standard error
        is then not valid, even with very many samples. Even if the weights have finite variance, a
        few huge weights can make the estimate inaccurate.
    """,
)
