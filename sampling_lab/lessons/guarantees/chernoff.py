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
    "chernoff": "Chernoff's m",
    "enough": "The m that would really do",
    "few": "A quarter of that: too few",
}

PHASES = {
    "start": Phase("", "Each run estimates the probability μ from m samples of its own."),
    "sample": Phase(
        "draw m samples; count hits",
        "Run {n:,} draws m = {m:,} samples, and {hits:,} of them are hits.",
        stop="Sample",
    ),
    "estimate": Phase(
        "probability μ ≈ hits / m",
        "It estimates μ as {estimate:.4g}, which is {off:+.1%} off.",
        stop="Estimate",
    ),
    "judge": Phase(
        "is it off by less than εμ?",
        "Run {n:,} is {off:+.1%} off. That is inside the band, so it succeeds.",
        when={"fails": "Run {n:,} is {off:+.1%} off. That is not inside the band, so it fails."},
        stop="In the band?",
    ),
}


@dataclass(frozen=True)
class Settings:
    epsilon: float = kit.ladder("Relative error ε", 0.1, [0.01, 0.02, 0.05, 0.1, 0.2, 0.5])
    delta: float = kit.ladder("Chance of failing δ", 0.05, [0.001, 0.01, 0.05, 0.1, 0.25])
    mu: float = kit.ladder("True probability μ", DART_HITS_CIRCLE, PROBABILITIES)
    samples: str = kit.choice("Samples m in each run", SAMPLE_SIZES)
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
        label(np.inf, epsilon, f"ε = {100 * epsilon:g}%", "target", align="right"),
    ]
    title = "Each run's error: ● in the band   × fails"
    promise = "promised at most" if m >= enough else "wanted at most"
    return Scene(
        timeline,
        {
            "landings": Panel(
                landings, Axis(*sides, "run"), Axis(-reach, reach, percent=True), title
            ),
            "failure": _failure_panel(wish, enough, m, timeline.after(REVEAL)),
        },
        grid=["landings"] * 6 + ["failure"] * 5,
        phone_grid=["landings", "failure"],
        opening=timeline.after(1),
        entrances={"failure": timeline.after(REVEAL)},
        stops={timeline.after(REVEAL): "The exact chance"},
        readouts=[
            Readout("samples m", large_count(m), large_count(enough), "enough:"),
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
        label(asked, 1, f"Chernoff: m = {large_count(asked)}", "proposal", side="middle"),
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
        Axis(first, last, "samples m", log=True),
        Axis(floor, 2.5, log=True, ticks=CHANCES),
        "The chance that a run fails",
    )


VIEW = kit.View(
    id="chernoff",
    tagline="We estimate a probability **μ** from **m** samples, and want to be off by less than a "
    "share **ε** of it. Chernoff's bound gives an m for which at most a share **δ** of runs fail.",
    settings=Settings,
    run=run,
    draw=draw,
    why=r"""
        An estimate of $\mu$ is an **$(\varepsilon, \delta)$-approximation** if it is off by
        $\varepsilon\mu$ or more with probability at most $\delta$.

        Average $m$ independent samples that lie in $[0, 1]$ and have mean $\mu$. For
        $0 < \varepsilon < 1$, **Chernoff's bound** says that the average fails with probability
        at most $2e^{-m\mu\varepsilon^2/3}$. So this many samples are enough:

        $$
        m \ge \frac{3 \ln(2/\delta)}{\varepsilon^2 \mu}
        $$

        Here that is {chernoff:,}. Confidence is cheap, as $\delta$ is inside a logarithm. Precision
        is dear: half the $\varepsilon$ takes four times the samples.

        Our samples are hits or misses, so a run's hits are binomial. That gives the exact failure
        rate, which is jagged because hits are whole numbers. It also lets one random number stand
        for a run of any length.
    """,
    fails=r"""
        The bound is sufficient, not necessary: here every $m$ from {enough:,} on would do.

        It contains $\mu$, the very thing that we want to estimate. In practice you need a number
        that $\mu$ is known to be above.

        It grows like $1/\mu$. If $\mu$ is exponentially small, so that hits are rare, the number
        of samples is exponentially large. And it needs independent samples, which the steps of
        a Markov chain are not.
    """,
)
