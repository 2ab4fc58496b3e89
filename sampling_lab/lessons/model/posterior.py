"""From the prior and the likelihood to the posterior, by whichever sampler suits the model."""

from dataclasses import dataclass

import numpy as np

import sampling_core as sc
from sampling_core.models.automatic import automatic
from sampling_core.models.independence import independence_chains
from sampling_core.models.predictions import evenly, plotted
from sampling_lab import kit
from sampling_lab.kit.networks.graph import short, some
from sampling_lab.lessons.model.curves import Curves
from sampling_lab.lessons.model.data_panel import MOST_ROWS, data_panel, intervals
from sampling_lab.lessons.model.fit import Chosen, Fit
from sampling_lab.lessons.model.graph import Drawing
from sampling_lab.lessons.model.stage import Stage, chain_readouts
from sampling_lab.scene import Phase, Scene, Track

PHASES = {
    "start": Phase("", "An arrow in the graph leads from each name to the lines that use it."),
    "prior": Phase(
        "prior: p(parameters)",
        "The prior says which values of the parameters are plausible before we see the data. The "
        "orange curve is the prior distribution of {name}.",
        when={
            "is_flat": "The prior says which values of the parameters are plausible before we see "
            "the data. This model has a flat prior, which prefers no value and does not integrate "
            "to 1."
        },
        stop="Prior",
    ),
    "likelihood": Phase(
        "likelihood: p(data | parameters)",
        "The likelihood says how well each value of {name} explains the observed {observed}. "
        "{averaged}The purple curve is rescaled to fit the picture.",
        when={
            "has_no_data": "This model has no data. So the likelihood is 1, and the posterior is "
            "the same as the prior.",
            "has_no_curve": "The likelihood says how well the parameters explain the observed "
            "{observed}. It is a function of all the parameters, and we cannot show it as a curve "
            "for {name} alone.",
        },
        stop="Likelihood",
    ),
    "posterior": Phase(
        "posterior ∝ prior × likelihood",
        "By Bayes' rule, the posterior is proportional to the prior times the likelihood. The blue "
        "curve is the exact posterior of {name}, which we computed on a grid.",
        when={
            "is_inexact": "By Bayes' rule, the posterior is proportional to the prior times the "
            "likelihood. A grid cannot give this posterior, so we sample from it."
        },
        stop="Posterior",
    ),
    "sample": Phase(
        "sample from the posterior",
        "The histogram shows the samples of {name} from {chains} Markov chains, after iteration "
        "{n:,}.",
        when={
            "is_counted": "The run has ended. The fraction of the samples with {name} estimates "
            "the posterior probability of this event.",
            "last": "The run has ended. The middle 95% of the samples of {name} lie between {low} "
            "and {high}. This range is a 95% credible interval.",
        },
    ),
}


@dataclass(frozen=True)
class Settings(Chosen):
    ess: int = kit.ladder(
        "Effective sample size to reach",
        1000,
        [400, 1000, 4000],
        help="The run goes on until every parameter has this effective sample size, and an R-hat "
        "under 1.01. A larger value gives a smaller Monte Carlo error.",
    )
    seed: int = kit.random_seed()


def run(s: Settings) -> Fit:
    return s.fitted("auto", s.seed, ess=s.ess)


def draw(fit: Fit) -> Scene:
    model, curves, drawing = fit.model, Curves(fit, with_prior=True), Drawing(fit.model)
    stage = Stage.of(fit, PHASES, [(1, phase, 0) for phase in list(PHASES)[1:]])
    timeline, since = (
        stage.timeline,
        {n: Track([False, True], [0, i]) for i, n in enumerate(PHASES)},
    )
    marks = [
        curves.samples(stage.born),
        *curves.line(curves.prior, "prior", "proposal", since["prior"], side=1),
        *curves.line(curves.likelihood, "likelihood", "evidence", since["likelihood"], side=-1),
        *curves.line(curves.posterior, "posterior", "target", since["posterior"]),
    ]
    lit = [[], model.parameters, model.observed, []]
    rings = Track([drawing.rings({each.name: "active" for each in some_}) for some_ in lit])
    panels = {
        "curves": curves.panel(
            marks,
            f"Prior, likelihood and posterior of {fit.name}"
            if curves.likelihood
            else f"Prior and posterior of {fit.name}",
        ),
        "graph": drawing.panel("The model's graph", note=drawing.roles(), ring=rings),
    }
    for observed in model.observed[:1]:
        data = plotted(model, observed, evenly(observed, MOST_ROWS))
        simulated = data.simulated(model, fit.trace.thinned(600), np.random.default_rng(0))
        ended = Track([False, True], [0, timeline.steps])
        title = "The data (●), and 90% intervals for new data"
        panels["data"] = data_panel(data, simulated, intervals(data, simulated, ended), title)
    mixing, fields = chain_readouts(fit, timeline.steps)
    others = [name for name in model.names if name != fit.query]
    low_row = "graph graph data data data" if model.observed else "graph " * 5
    return stage.scene(
        panels,
        readouts=mixing,
        fields={
            **fields,
            "observed": Track(
                [some([short(each.shown, 16) for each in model.observed], 3, "more")]
            ),
            "averaged": Track([f"It is averaged over {short(others[0], 16)}. " if others else ""]),
            "is_counted": Track([False, fit.is_event], [0, timeline.steps]),
            "is_flat": curves.is_flat or curves.prior is None,
            "has_no_data": not model.observed,
            "has_no_curve": curves.likelihood is None,
            "is_inexact": curves.posterior is None,
        },
        grid=["graph graph curves curves curves"] * 3
        + [low_row if model.observed else "graph graph curves curves curves"] * 2,
        phone_grid=["curves"] * 3 + ["graph"] * 2,
        setup=["curves"],
        stops={1: "Prior"},
        opening=2,
        code=[sc.sample, automatic, independence_chains],
    )


VIEW = kit.View(
    id="posterior",
    tagline="A Bayesian model has a **prior** for its unknown parameters, and a **likelihood** for "
    "the data. We want the **posterior**: the distribution of the parameters, given the data. "
    "Choose an example, or edit it to make your own model with your own data.",
    settings=Settings,
    run=run,
    draw=draw,
    why=r"""
        Write $\theta$ for the parameters and $y$ for the data. **Bayes' rule** gives the posterior:

        $$
        p(\theta \mid y) = \frac{p(\theta)\, p(y \mid \theta)}{p(y)}.
        $$

        The numerator is the prior times the likelihood. We can compute it for any $\theta$, by
        multiplying one density for each line of the model that has a `~`. The denominator $p(y)$
        is an integral over all the parameters. With one or two parameters, a grid can give that
        integral. With more parameters, a grid would need far too many points.

        A sampler needs only the numerator. Its samples then answer any question about the
        posterior. The average of the samples estimates the posterior mean. The fraction of the
        samples with $\theta > 0$ estimates the probability that $\theta$ is positive. If we
        simulate one new data set from each sample, we get the **posterior predictive
        distribution**.

        This view chooses a sampler for you, and the Results tab names it. It runs several Markov
        chains, leaves out their warm-up, and goes on until the chains agree. To watch one sampler
        make its decisions on the same model, choose that sampler on the left.
    """,
    fails=r"""
        A sampler can only give the posterior of the model that you wrote. If the model is wrong for
        the data, the posterior is misleading, however small the Monte Carlo error is. So compare
        the data with the intervals for new data. About nine in ten of the data points should lie in
        their intervals, with no pattern in the misses.

        With a flat prior, the posterior may be **improper**: its integral is infinite, so it is not
        a distribution at all. For example, this happens in a logistic regression if a predictor
        separates the outcomes perfectly. A posterior can also have several modes that no chain can
        move between. When the page detects such a problem, it gives no error bars, and says why. It
        cannot detect a narrow mode that no chain has found.
    """,
)
