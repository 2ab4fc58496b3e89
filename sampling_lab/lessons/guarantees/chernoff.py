"""A thousand runs against an (ε, δ) promise."""

from dataclasses import asdict, dataclass, replace
from functools import lru_cache

import numpy as np

import sampling_core as sc
from sampling_core.estimates import log_spaced
from sampling_core.guarantees.chernoff import GuaranteeRuns
from sampling_lab import kit
from sampling_lab.scene import (
    Axis,
    Curve,
    Mark,
    Panel,
    Path,
    Phase,
    Points,
    Readout,
    Scene,
    Segments,
    Timeline,
    Track,
    band,
    label,
)
from sampling_lab.scene.numbers import large_count

RUNS = 1000
REVEAL = 100
DART_HITS_CIRCLE = 0.7854
BOTH_NEIGHBOURS_CALL = 0.0020841
PROBABILITIES = [
    1e-9,
    1e-6,
    1e-4,
    BOTH_NEIGHBOURS_CALL,
    0.01,
    0.1,
    0.25,
    0.5,
    DART_HITS_CIRCLE,
    0.9,
]
CHANCES = {10.0**-power: f"{10.0 ** (2 - power):g}%" for power in range(6)}
SAMPLE_SIZES = {
    "chernoff": "From the Chernoff bound",
    "enough": "The number really needed",
    "few": "A quarter of the number needed",
}

PHASES = {
    "start": Phase(
        "",
        "An event has probability μ. Each run takes m independent samples, and counts the samples "
        "in which the event occurs. This count divided by m is the run's estimate of μ.",
    ),
    "sample": Phase(
        "take m samples, and count the hits",
        "Run {n:,} takes m = {m:,} samples. The event occurs in {hits:,} of them, and we call "
        "these samples hits.",
        stop="Sample",
    ),
    "estimate": Phase(
        "estimate μ by hits / m",
        "Run {n:,} estimates that μ is {estimate:.4g}. We plot its relative error as {off:+.1%}. A "
        "plus sign means that the estimate is too high, and a minus sign means that it is too low.",
        stop="Estimate",
    ),
    "judge": Phase(
        "test whether |estimate − μ| < εμ",
        "Run {n:,} is plotted at {off:+.1%}, inside the shaded band from −ε to ε. Its relative "
        "error is less than ε, so the run succeeds.",
        when={
            "fails": "Run {n:,} is plotted at {off:+.1%}, which is not inside the shaded band from "
            "−ε to ε. Its relative error is ε or more, so the run fails."
        },
        stop="Test",
    ),
}


@dataclass(frozen=True)
class Settings:
    epsilon: float = kit.ladder("Relative error ε", 0.1, [0.01, 0.02, 0.05, 0.1, 0.2, 0.5])
    delta: float = kit.ladder("Allowed failure probability δ", 0.05, [0.001, 0.01, 0.05, 0.1, 0.25])
    mu: float = kit.ladder("True probability μ", DART_HITS_CIRCLE, PROBABILITIES)
    samples: str = kit.choice("Number of samples m in each run", SAMPLE_SIZES)
    seed: int = kit.random_seed()


_enough_samples = lru_cache(maxsize=512)(sc.Guarantee.enough_samples)


def run(settings: Settings) -> GuaranteeRuns:
    wish = sc.Guarantee(settings.epsilon, settings.delta, settings.mu)
    enough = _enough_samples(wish)
    sizes = {"chernoff": wish.chernoff_samples, "enough": enough, "few": max(1, enough // 4)}
    return wish.run(sizes[settings.samples], runs=RUNS, rng=settings.seed)


def draw(runs: GuaranteeRuns) -> Scene:
    wish, m, failed = runs.guarantee, runs.samples, runs.failed
    epsilon, enough, failure = wish.epsilon, _enough_samples(wish), float(wish.exact_failure(m))
    timeline = Timeline.repeating(PHASES, len(failed))
    number, judged, off = timeline.shown, timeline.at("judge"), runs.estimates / wish.mu - 1
    now_off, sides = timeline.track(off, "estimate"), (-10, len(failed) + 10)

    reach = max(1.5 * epsilon, 1.1 * abs(off).max())
    landings: list[Mark] = [
        band(sides, -epsilon, epsilon, "target"),
        kit.judged(number, off, ~failed, born=judged, size=np.where(failed, 8, 5)),
        kit.pointer(timeline.track(number, "estimate"), now_off),
        kit.end_label(sides[1], epsilon, f"ε = {100 * epsilon:g}%", "target"),
    ]
    title = "Relative error of each run: ● success   × failure"
    promise = "guaranteed limit on P(failure)" if m >= enough else "requested limit on P(failure)"
    return Scene(
        timeline,
        {
            "landings": Panel(
                landings,
                Axis(sides[0], 1.16 * sides[1], "run"),
                Axis(-reach, reach, percent=True),
                title,
            ),
            "failure": _failure_panel(wish, enough, m, timeline.after(REVEAL)),
        },
        grid=["landings"] * 6 + ["failure"] * 5,
        phone_grid=["landings", "failure"],
        opening=timeline.after(1),
        entrances={"failure": timeline.after(REVEAL)},
        stops={timeline.after(REVEAL): "The exact failure probability"},
        readouts=[
            Readout(
                "samples in each run, m", large_count(m), large_count(enough), "really needed:"
            ),
            Readout("runs that failed", "{failed:,} of {finished:,}"),
            kit.share_readout("failure rate", "rate", sc.running_share(failed), judged, failure),
            Readout(promise, f"δ = {100 * wish.delta:g}%"),
        ],
        fields={
            **asdict(wish),
            "m": m,
            "hits": timeline.track(runs.hits),
            "estimate": timeline.track(runs.estimates, "estimate"),
            "off": now_off,
            "fails": timeline.track(failed),
            "failed": Track(np.r_[0, failed.cumsum()], np.r_[0, judged]),
            "runs": len(failed),
            "allowed": wish.delta * len(failed),
            "chernoff": wish.chernoff_samples,
            "enough": enough,
            "for_darts": replace(wish, mu=DART_HITS_CIRCLE).chernoff_samples,
            "failure": failure,
        },
        samples={"hits": runs.hits, "estimate": runs.estimates, "failed": failed},
        code=[sc.Guarantee.run, sc.Guarantee.exact_failure, sc.Guarantee.enough_samples],
    )


def _failure_panel(wish: sc.Guarantee, enough: int, m: int, reveal: int) -> Panel:
    first, last, floor = max(1, enough / 10), 3 * wish.chernoff_samples, wish.delta / 300
    sizes = log_spaced(first, last, 120)
    exact, bound = wish.exact_failure(sizes).clip(floor / 10), wish.chernoff_failure(sizes)
    asked = wish.chernoff_samples
    marks: list[Mark] = [
        Curve(sizes, bound, "proposal", dash="dash"),
        Segments(m, -np.inf, m, 0.4, color="active", width=1.5),
        *kit.level(wish.delta, "δ"),
        Points(asked, wish.delta, color="proposal", size=11),
        label(asked, 1, f"Chernoff bound: m = {large_count(asked)}", "proposal"),
        label(m, floor, "these runs ", "active", align="right"),
        *kit.revealed(
            reveal,
            Path(sizes, exact, color="exact"),
            Points(enough, wish.delta, color="exact", size=11),
            label(
                enough / 1.1,
                wish.delta / 1.5,
                f"exact: m = {large_count(enough)}",
                "exact",
                align="right",
                side="below",
            ),
        ),
    ]
    return Panel(
        marks,
        Axis(first, last, "number of samples m", log=True),
        Axis(floor, 10, log=True, ticks=CHANCES),
        "Probability that a run fails",
    )


VIEW = kit.View(
    id="chernoff",
    tagline="One **run** estimates a probability **μ** from **m** samples. Its **relative error** "
    "is |estimate − μ| / μ. The run fails if this error reaches a chosen limit **ε**. We allow a "
    "failure probability of at most **δ**. The **Chernoff bound** is a formula that tells us how "
    "many samples are enough.",
    settings=Settings,
    run=run,
    draw=draw,
    why=r"""
        The **relative error** of an estimate of $\mu$ is the size of its error divided by $\mu$, or
        $|\text{estimate} - \mu| / \mu$. We say that a run fails if its relative error is
        $\varepsilon$ or more. A method gives an **$(\varepsilon, \delta)$-approximation** of $\mu$
        if it fails with probability at most $\delta$.

        Suppose that the estimate is the average of $m$ independent samples. Suppose also that each
        sample lies between 0 and 1, and has the mean $\mu$. For $0 < \varepsilon < 1$, the
        **Chernoff bound** says that the probability of failure is at most
        $2e^{-m\mu\varepsilon^2/3}$. This bound is at most $\delta$ when

        $$
        m \ge \frac{3 \ln(2/\delta)}{\varepsilon^2 \mu}
        $$

        With the current settings, the formula gives {chernoff:,} samples. As $\delta$ gets smaller,
        this number grows only slowly, because $\delta$ is inside a logarithm. As $\varepsilon$ gets
        smaller, the number grows quickly. If we halve $\varepsilon$, the formula asks for four
        times as many samples.

        On this page, a sample is 1 if the event occurs (a hit) and 0 otherwise. So the number of
        hits in a run has a binomial distribution, and we can calculate the exact failure
        probability. The plotted curve of this probability has small jumps, because the number of
        hits must be a whole number. To save time, this page samples the number of hits directly
        from the binomial distribution, instead of generating all $m$ samples.
    """,
    fails=r"""
        - **The bound asks for more samples than we really need.** With the current settings, any
          $m$ of {enough:,} or more is enough.
        - **The formula contains $\mu$**, which is the number that we want to estimate. In practice,
          we replace $\mu$ in the formula by a number that we know is at most $\mu$. A smaller $\mu$
          gives a larger $m$, so the guarantee is still true.
        - **Rare events need many samples.** The number of samples is proportional to $1/\mu$. If
          $\mu$ is 1,000 times smaller, we need 1,000 times as many samples.
        - **The samples must be independent.** So the bound does not apply to samples from a Markov
          chain, where each sample depends on the previous one.
    """,
)
