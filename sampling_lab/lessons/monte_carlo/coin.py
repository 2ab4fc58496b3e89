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
        "The coin lands heads with an unknown probability θ. The posterior density of θ is "
        "proportional to the prior times the likelihood.",
    ),
    "draw": Phase(
        "sample θ from the posterior",
        "Sample {n:,} from the posterior is θ = {theta:.3f}.",
        stop="Sample",
    ),
    "mode": Phase(
        "mode ≈ sample with the highest density",
        "An earlier sample has a higher posterior density than this sample, so the estimate of "
        "the mode stays at {mode:.3f}.",
        when={
            "best": "This sample has the highest posterior density so far, so the estimate of the "
            "mode becomes {mode:.3f}."
        },
        stop="Mode",
    ),
    "mean": Phase(
        "mean ≈ average of the samples",
        "After sample {n:,}, the average of the samples is {mean:.3f}. This average estimates the "
        "posterior mean of θ.",
        stop="Mean",
    ),
}


@dataclass(frozen=True)
class Settings:
    heads: int = kit.slider("Number of heads observed", 3, 0, 20)
    tails: int = kit.slider("Number of tails observed", 0, 0, 20)
    prior: int = kit.slider(
        "Parameter a of the Beta(a, a) prior",
        2,
        1,
        10,
        help="With a = 1, the prior is uniform. A larger a means a stronger belief that the coin "
        "is fair.",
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
        Text(0.5, 0.6 * top, "The posterior density will appear here", color="muted", until=1),
        Histogram(theta, (0, 1), bins=25, born=timeline.at("draw"), color="kept", opacity=0.25),
        *kit.revealed(1, Path(CHANCES, posterior, color="target", width=3)),
        Segments(now_mode, 0, now_mode, 1.15 * top, color="target", width=3),
        Segments(now_mean, 0, now_mean, 0.5 * top, color="estimate", width=3, dash=True),
        kit.pointer(now, 0.05 * top),
        label(now_mode, 1.15 * top, "mode", "target"),
        label(now_mean, 0.5 * top, "mean", "estimate"),
    ]
    axes = Axis(-0.02, 1.02, "θ, the probability of heads"), Axis(0, 1.4 * top, ticks=False)
    grid = ["ingredients"] * 2 + ["posterior"] * 3
    return Scene(
        timeline,
        {
            "ingredients": _ingredients_panel(coin),
            "posterior": Panel(result, *axes, "Posterior density, and a histogram of the samples"),
        },
        grid=grid,
        phone_grid=grid,
        stops=timeline.milestones("samples", 100),
        readouts=[
            Readout("maximum likelihood estimate", "{likeliest:.3f}"),
            kit.estimate_readout(
                "posterior mode (MAP estimate)", "mode", mode, timeline.at("mode"), coin.exact_mode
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
    title = f"Prior and likelihood (heads: {coin.heads}, tails: {coin.tails})"
    return Panel(
        marks, Axis(-0.02, 1.02), Axis(0, 1.3 * max(prior.max(), peak), ticks=False), title
    )


VIEW = kit.View(
    id="coin",
    tagline="We toss a coin a few times, and estimate its probability of heads **θ**. The maximum "
    "likelihood estimate of θ uses only the tosses. The posterior distribution also uses our prior "
    "belief about θ. The posterior's mode (highest point) and mean are two more estimates of θ.",
    settings=Settings,
    run=run,
    draw=draw,
    why=r"""
        The **likelihood** is the probability of the observed tosses, as a function of $\theta$. The
        value of $\theta$ with the highest likelihood is the **maximum likelihood estimate**, which
        is {likeliest:.3g} here.

        The **prior** describes what we believe about $\theta$ before the tosses, and the
        **posterior** describes what we believe after them. The posterior is proportional to the
        prior times the likelihood. The **mode** of the posterior is the value of $\theta$ with the
        highest posterior density, which is {mode_exact:.3g} here. This value is called the
        **maximum a posteriori (MAP) estimate**.

        If the prior is uniform, the MAP estimate equals the maximum likelihood estimate. With any
        other prior, the two estimates can differ.

        The **posterior mean**, {mean_exact:.3g}, is the probability that the next toss is heads.
        Most other predictions are also expectations under the posterior distribution. So we usually
        use samples to estimate an expectation, and not a mode.
    """,
    fails=r"""
        The maximum likelihood estimate is unreliable when there are only a few tosses. If every
        toss was heads, the estimate is $\theta = 1$, which predicts that the coin can never land
        tails.

        With many tosses, the prior has little effect, and the maximum likelihood estimate is close
        to the posterior mode and the posterior mean.
    """,
)
