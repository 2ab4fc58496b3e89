"""Importance sampling."""

from sampling_lab import kit
from sampling_lab.lessons.importance import dimension, rare, repeats, resampling, weights

LESSON = kit.Lesson(
    path="importance",
    title="Importance sampling",
    short_title="Importance",
    is_core=True,
    by_hand="weights",
    cover=kit.Cover("Keep every draw, and weigh it.", "weights", "curves", 300),
    methods=[
        kit.Method(
            "Importance",
            "weights",
            suits="An average, or a rare event",
            formula=r"Draw $z_i \sim q$, with the weight $w_i = p(z_i)/q(z_i)$. If $Z = 1$, use "
            r"$\frac{1}{N}\sum_i w_i f(z_i)$, which suits rare events. If $Z$ is unknown, "
            r"self-normalise: $\sum_i w_i f(z_i) / \sum_i w_i$.",
            cost=r"$N$ draws are worth $(\sum w)^2 / \sum w^2$",
            failure="$q$ misses part of $p$, and a few weights take over",
        ),
    ],
    views=[weights.VIEW, repeats.VIEW, rare.VIEW, dimension.VIEW, resampling.VIEW],
    experiments=[
        kit.Experiment(
            "weights",
            "Weigh every draw",
            group="Weights",
            words="importance sampling, importance weights, weighted samples, likelihood ratio, "
            "reweighting",
            question="Which draws will get the largest weights?",
            choices=["Where q is highest", "Where p exceeds q", "In the tails"],
            usual=1,
            judge=lambda run: run.heaviest > 1 and 1 < abs(run.heaviest_z) < 4,
            result="The heaviest draw is at z = {heaviest_z:.1f}, where p is {heaviest:.1f} "
            "times q. Uneven weights waste draws: these {n:,} are as good as {ess:,.0f} from p.",
            moral="Where q draws too seldom, each draw must count for more.",
        ),
        kit.Experiment(
            "missed-mode",
            "A missed mode",
            words="effective sample size, ESS, multimodal",
            settings={"target": "far-modes", "centre": -5, "width": 1},
            question="q misses one hump of p. The effective sample size (ESS) is high if the "
            "weights are even. What will it do?",
            choices=["Stay high", "Fall by half", "Fall to 1"],
            usual=0,
            judge=lambda run: kit.nearest(run.ess, [run.n, run.n / 2, 1]),
            result="The ESS is {ess:,.0f} of {n:,}. The estimate is {mean}, and the truth is "
            "{mean_exact:.0f}.",
            moral="The ESS cannot see where no draw has been.",
        ),
        kit.Experiment(
            "uncovered",
            "q does not cover p",
            words="support, absolute continuity",
            settings={"proposal": "uniform", "centre": 1.5, "width": 2.5},
            question="q never draws from the far left of p. Can the weights make up for that?",
            choices=["Yes, given enough draws", "No, never"],
            usual=1,
            judge=lambda run: not kit.agrees(run.claimed, run.mean_exact),
            result="The estimate ends at {mean}, and the truth is {mean_exact:.2f}.",
            moral="A weight can only correct a draw that is made. q must be positive wherever p "
            "is.",
        ),
        kit.Experiment(
            "typed",
            "Type your own p and f",
            words="self-normalised, self-normalized, normalized importance sampling, "
            "unnormalized, ratio estimator",
            settings={"target": "typed", "proposal": "student", "f": "typed"},
            question="This formula's area is not 1. Which estimate works without knowing the area?",
            choices=["Plain", "Self-normalised", "Either will work"],
            usual=1,
            judge=lambda run: (
                kit.agrees(run.mean, run.mean_exact)
                and not kit.agrees(run.unscaled, run.mean_exact)
            ),
            result="Self-normalised: {mean}, for the exact {mean_exact:.3f}. Plain, if it is not "
            "told the area: {unscaled}.",
            moral="Dividing by Σw cancels any constant in p. Now type a p and an f of your own.",
        ),
        kit.Experiment(
            "repeats",
            "Many runs",
            group="How good is the answer?",
            words="variance of the estimator, error bar",
            view="repeats",
            settings={"target": "gaussian", "width": 1.5, "f": "square"},
            question="Each run will make {growth:.0f} times as many draws as so far. How much "
            "narrower will its interval get?",
            choices=["7 times", "25 times", "50 times"],
            usual=0,
            judge=lambda run: kit.nearest_in_size(run.narrowing, [7, 25, 50]),
            result="The intervals got {narrowing:.1f} times narrower, and {hits} of {runs} hold "
            "the exact mean.",
            moral="The error falls as 1/√N, and a run can tell its size from its own draws.",
        ),
        kit.Experiment(
            "narrow",
            "A proposal too narrow",
            words="infinite variance, thin tails, light tails",
            view="repeats",
            settings={"target": "gaussian", "width": 0.5, "f": "square"},
            question="q is half as wide as p. How many intervals will hold after {n:,} draws?",
            choices=["Nearly all of them", "Roughly half", "None"],
            usual=1,
            judge=lambda run: 0 if run.hits > 0.8 * run.runs else 1 if run.hits else 2,
            result="{hits} of {runs} hold, and {low} runs end too low.",
            moral="They have not met the rare draws in the tails. A run that meets one jumps.",
        ),
        kit.Experiment(
            "rare",
            "A rare event",
            words="tail probability, variance reduction, optimal proposal",
            view="rare",
            question="A run draws {n:,} times from p itself. How often will it find no z > {t:g} "
            "at all?",
            choices=["Hardly ever", "1 time in 4", "3 times in 4"],
            usual=2,
            judge=lambda run: kit.nearest(run.blind / run.runs, [0, 0.25, 0.75]),
            result="{blind} of {runs} runs saw no hit, and answer 0. From q, moved onto the "
            "event, the runs are typically {shifted:.1%} off.",
            moral="The best proposal is not p.",
        ),
        kit.Experiment(
            "dimension",
            "Many dimensions",
            words="weight degeneracy, weight collapse, curse of dimensionality",
            view="dimension",
            question="We start in one dimension. In {dimension} dimensions, how many of the "
            "draws will hold half of all the weight?",
            choices=["About 500", "About 100", "A handful"],
            usual=2,
            judge=lambda run: kit.nearest_in_size(run.few, [500, 100, 5]),
            result="Here {few}, and the {draws:,} draws are worth about {ess:.0f} at best.",
            moral="Each axis keeps {per_axis:.0%} of the effective sample size, and those "
            "factors multiply.",
        ),
        kit.Experiment(
            "resampling",
            "From weights to copies",
            group="Resampling",
            words="resampling, sampling importance resampling, SIR, weighted bootstrap, "
            "multinomial resampling",
            view="resampling",
            question="We pick {draws} times from these {draws} draws, by weight. How many "
            "different ones will be left?",
            choices=["All of them", "About half", "One or two"],
            usual=1,
            judge=lambda run: kit.nearest(run.multinomial / run.draws, [1.2, 0.5, -0.1]),
            result="Random pointers left {multinomial}, and the comb left {systematic}.",
            moral="Heavy draws were copied and light ones lost, so now all count the same.",
        ),
        kit.Experiment(
            "equal-weights",
            "Is resampling free?",
            words="systematic resampling, low variance resampling, stochastic universal sampling, "
            "sample impoverishment",
            view="resampling",
            settings={"equal": True, "draws": 1000},
            question="All {draws:,} weights are equal. How many draws will {draws:,} random "
            "pointers leave?",
            choices=["All of them", "About 63%", "About 10%"],
            usual=1,
            judge=lambda run: kit.nearest(run.multinomial / run.draws, [1, 0.63, 0.1]),
            result="They left {multinomial:,}. The comb left {systematic:,}.",
            moral="Random pointers miss each draw with a chance near 1/e. Even spacing loses less.",
        ),
    ],
)
