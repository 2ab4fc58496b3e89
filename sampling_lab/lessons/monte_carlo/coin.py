"""A coin's posterior, whose mode, mean and maximum-likelihood value all differ."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from sampling_core.darts.coin import CoinDraws, coin_sample
from sampling_core.darts.mode import best_so_far, running_mode
from sampling_core.estimates import running_mean
from sampling_lab import kit
from sampling_lab.scene import (
    Axis,
    Curve,
    Histogram,
    Mark,
    Panel,
    Path,
    Phase,
    Points,
    Readout,
    Scene,
    Segments,
    Text,
    Timeline,
    label,
)

CHANCES = np.linspace(0, 1, 201)

PHASES = {
    "start": Phase(
        "",
        "θ is the coin's chance of heads. The posterior is the prior times the likelihood, "
        "rescaled.",
    ),
    "draw": Phase(
        "draw θ from the posterior",
        "Draw {n:,} of the coin's chance of heads is θ = {theta:.3f}.",
        stop="Draw",
    ),
    "mode": Phase(
        "mode ≈ the most probable draw",
        "The posterior is higher at an earlier draw, so the mode stays at {mode:.3f}.",
        when={"best": "The posterior is at its highest yet here, so the mode moves to {mode:.3f}."},
        stop="Mode",
    ),
    "mean": Phase(
        "mean ≈ the draws' average", "After draw {n:,}, the average is {mean:.3f}.", stop="Mean"
    ),
}


@dataclass(frozen=True)
class Settings:
    heads: int = kit.slider("Heads seen", 3, 0, 20)
    tails: int = kit.slider("Tails seen", 0, 0, 20)
    prior: int = kit.slider(
        "Prior Beta(a, a): a", 2, 1, 10, help="1 is flat. More trusts a fair coin."
    )
    seed: int = kit.random_seed()


def run(settings: Settings) -> CoinDraws:
    heads, tails = settings.heads, settings.tails
    return coin_sample(heads, tails, prior=settings.prior, n=2000, rng=settings.seed)


def draw(coin: CoinDraws) -> Scene:
    theta, timeline = coin.theta, Timeline.repeating(PHASES, len(coin.theta))
    mode = running_mode(theta, stats.beta.pdf(theta, *coin.posterior))
    mean, posterior = running_mean(theta), stats.beta.pdf(CHANCES, *coin.posterior)
    now_mode, now_mean = timeline.track(mode.value, "mode"), timeline.track(mean.value, "mean")
    top, now = posterior.max(), timeline.track(theta)

    result: list[Mark] = [
        Text(0.5, 0.6 * top, "Where will prior × likelihood peak?", color="muted", until=1),
        Histogram(theta, (0, 1), bins=25, born=timeline.at("draw"), color="kept", opacity=0.25),
        *kit.revealed(1, Path(CHANCES, posterior, color="target", width=3)),
        Segments(now_mode, 0, now_mode, 1.15 * top, color="target", width=3),
        Segments(now_mean, 0, now_mean, 0.5 * top, color="estimate", width=3, dash=True),
        kit.pointer(now, 0.05 * top),
        label(now_mode, 1.15 * top, "mode", "target"),
        label(now_mean, 0.5 * top, "mean", "estimate"),
    ]
    axes = Axis(-0.02, 1.02, "θ, the chance of heads"), Axis(0, 1.4 * top, ticks=False)
    grid = ["ingredients"] * 2 + ["posterior"] * 3
    return Scene(
        timeline,
        {
            "ingredients": _ingredients_panel(coin),
            "posterior": Panel(result, *axes, "Posterior, and its draws"),
        },
        grid=grid,
        phone_grid=grid,
        stops=timeline.milestones("draws", 100),
        readouts=[
            Readout("maximum likelihood", "{likeliest:.3f}"),
            kit.estimate_readout(
                "posterior mode", "mode", mode, timeline.at("mode"), coin.exact_mode
            ),
            kit.estimate_readout(
                "posterior mean", "mean", mean, timeline.at("mean"), coin.exact_mean
            ),
        ],
        fields={
            "theta": now,
            "best": timeline.track(mode.value == theta),
            "likeliest": coin.maximum_likelihood,
        },
        samples={"theta": theta},
        code=[coin_sample, best_so_far, running_mean],
    )


def _ingredients_panel(coin: CoinDraws) -> Panel:
    prior = stats.beta.pdf(CHANCES, coin.prior, coin.prior)
    likelihood = stats.beta.pdf(CHANCES, coin.heads + 1, coin.tails + 1)
    likeliest, peak = coin.maximum_likelihood, likelihood.max()
    marks: list[Mark] = [
        Curve(CHANCES, prior, "muted", dash="dot"),
        Curve(CHANCES, likelihood, "evidence", dash="dash"),
        Points(likeliest, peak, color="evidence", symbol="diamond", size=12),
        label(0.3 if likeliest >= 0.5 else 0.7, prior[60], "prior", "muted", align="right"),
        label(likeliest, peak, f"maximum likelihood: θ = {likeliest:.3g}", "evidence"),
    ]
    title = f"Prior, and likelihood of {coin.heads} heads in {coin.heads + coin.tails} tosses"
    return Panel(
        marks, Axis(-0.02, 1.02), Axis(0, 1.3 * max(prior.max(), peak), ticks=False), title
    )


VIEW = kit.View(
    id="coin",
    tagline="Three ways to sum up a coin's chance of heads θ, after a few tosses.",
    settings=Settings,
    run=run,
    draw=draw,
    why=r"""
        The **likelihood** is the probability of the tosses, as a function of $\theta$. It peaks
        at the **maximum-likelihood** value, {likeliest:.3g}.

        The **posterior** is proportional to the prior times the likelihood. Its mode,
        {mode_exact:.3g}, is the **MAP** estimate (maximum a posteriori). You may have read that
        finding the mode is maximum likelihood. The two agree under a flat prior, and need not
        otherwise.

        The posterior mean, {mean_exact:.3g}, is the probability that the next toss is heads.
        Predictions are expectations, which is why sampling aims at those.
    """,
    fails="""
        Maximum likelihood trusts a few tosses completely: after only heads it calls tails
        impossible. With many tosses the prior fades, and the three values draw together.
    """,
)
