"""Importance sampling."""

from sampling_lab import kit
from sampling_lab.lessons.importance import dimension, rare, repeats, resampling, weights

LESSON = kit.Lesson(
    path="importance",
    title="Importance sampling",
    short_title="Importance",
    is_core=True,
    by_hand="weights",
    cover=kit.Cover(
        "Sample from an easy distribution, and give each sample a weight.", "weights", "curves", 300
    ),
    methods=[
        kit.Method(
            "Importance",
            "weights",
            suits="Estimating a mean, or the probability of a rare event",
            formula=r"Sample $z_i \sim q$, and give it the weight $w_i = p(z_i)/q(z_i)$. The "
            r"ordinary estimate is $\frac{1}{N}\sum_i w_i f(z_i)$. If $Z$ is unknown, use "
            r"$\tilde p$ in the weights, and the self-normalised estimate "
            r"$\sum_i w_i f(z_i) / \sum_i w_i$.",
            cost=r"$N$ samples give an effective sample size of $(\sum w)^2 / \sum w^2$",
            failure="If $q$ is too small where $p$ is large, a few samples get most of the weight.",
        ),
    ],
    views=[weights.VIEW, repeats.VIEW, rare.VIEW, dimension.VIEW, resampling.VIEW],
    experiments=[
        kit.Experiment(
            "weights",
            "Give each sample a weight",
            group="Weights",
            words="importance sampling, importance weights, weighted samples, likelihood ratio, "
            "reweighting",
            shows="curves weighted mean mean_weight",
            question="Each sample z gets the weight w = p(z)/q(z). Some weights will be large, "
            "and many will be near 0. Both p and q integrate to 1. What will the average of all "
            "{n:,} weights be?",
            choices=["About 0.5", "About 1", "About 2"],
            usual=1,
            judge=lambda run: kit.nearest(run.mean_weight, [0.5, 1, 2]),
            result="The average of the {n:,} weights is {mean_weight:.2f}.",
            moral="The samples come from q, so the expected weight is ∫ (p/q) q dz = ∫ p dz = 1. "
            "A weight is greater than 1 where p(z) > q(z), and less than 1 where p(z) < q(z).",
        ),
        kit.Experiment(
            "missed-mode",
            "A missed mode",
            words="effective sample size, ESS, multimodal",
            shows="curves mean ess",
            settings={"target": "far-modes", "centre": -5, "width": 1},
            question="The target has two modes (peaks), and q is almost zero at one of them. The "
            "effective sample size (ESS) is {n:,} if all {n:,} weights are equal, and 1 if one "
            "sample has all the weight. What will the ESS be here?",
            choices=["Close to {n:,}", "About half of {n:,}", "Close to 1"],
            usual=0,
            judge=lambda run: kit.nearest(run.ess, [run.n, run.n / 2, 1]),
            result="The ESS is {ess:,.0f}. The estimate of the target's mean is {mean}, but the "
            "exact mean is {mean_exact:.0f}.",
            moral="All the samples came from the left mode. Near that mode, q has the same shape "
            "as p, so the weights p/q are almost equal. Equal weights give a high ESS, even when "
            "the estimate is wrong.",
        ),
        kit.Experiment(
            "uncovered",
            "q does not cover p",
            words="support, absolute continuity",
            shows="curves weighted mean",
            settings={"proposal": "uniform", "centre": 1.5, "width": 2.5},
            keeps_example=False,
            question="Here q is zero on the left of the picture, where p has its highest peak. "
            "Will the weighted samples still give the correct mean of p?",
            choices=["Yes, with enough samples", "No, even with many samples"],
            usual=1,
            judge=lambda run: not kit.agrees(run.claimed, run.mean_exact),
            result="The estimate of the target's mean is {mean}, and the exact mean is "
            "{mean_exact:.2f}.",
            moral="No sample comes from the region where q is zero, and weights cannot replace "
            "missing samples. So q must be positive wherever p is positive.",
        ),
        kit.Experiment(
            "typed",
            "Type your own p and f",
            words="self-normalised, self-normalized, normalized importance sampling, "
            "unnormalized, ratio estimator",
            shows="curves mean",
            settings={"target": "typed", "proposal": "student", "f": "typed"},
            question="Suppose that we know only p̃, which is p times an unknown constant. We use "
            "the weights w = p̃/q. We add up w × f over the N samples. What must we divide this "
            "sum by to estimate E[f]?",
            choices=["The number of samples, N", "The sum of the weights", "Either will work"],
            usual=1,
            judge=lambda run: (
                kit.agrees(run.mean, run.mean_exact)
                and not kit.agrees(run.unscaled, run.mean_exact)
            ),
            result="Dividing by N gives {unscaled}, which estimates E[f] times the unknown "
            "constant. Dividing by the sum of the weights (the self-normalised estimate) gives "
            "{mean}. The exact value is {mean_exact:.3f}.",
            moral="The unknown constant is a factor of every weight. So the constant cancels when "
            "we divide the sum of w × f by the sum of the weights.",
        ),
        kit.Experiment(
            "repeats",
            "Many runs",
            group="How accurate is the estimate?",
            words="variance of the estimator, error bar, standard error, confidence interval",
            view="repeats",
            settings={"target": "gaussian", "width": 1.5, "f": "square"},
            keeps_example=True,
            question="Each run will continue until it has {growth:.0f} times as many samples as it "
            "has now. How much narrower will a typical 95% confidence interval become?",
            choices=[
                "About 7 times narrower",
                "About 25 times narrower",
                "About 50 times narrower",
            ],
            usual=0,
            judge=lambda run: kit.nearest_in_size(run.narrowing, [7, 25, 50]),
            result="A typical interval became {narrowing:.1f} times narrower. At the end, {hits} "
            "of the {runs} intervals contain the exact value.",
            moral="The width of an interval is proportional to 1/√N, where N is the number of "
            "samples. Here N becomes {growth:.0f} times larger, so the intervals become about "
            "√{growth:.0f} ≈ 7 times narrower.",
        ),
        kit.Experiment(
            "narrow",
            "q is too narrow",
            words="infinite variance, thin tails, light tails, proposal too narrow",
            view="repeats",
            settings={"target": "gaussian", "width": 0.5, "f": "square"},
            question="The standard deviation of q is half that of p. After {n:,} samples per run, "
            "how many of the {runs} confidence intervals will contain the exact value?",
            choices=["Nearly all of them", "About half of them", "None of them"],
            usual=1,
            judge=lambda run: 0 if run.hits > 0.8 * run.runs else 1 if run.hits else 2,
            result="Of the {runs} intervals, {hits} contain the exact value. In {low} runs, the "
            "estimate is too low.",
            moral="Here f = z², so samples far from 0 have large values of f. The narrow q rarely "
            "produces these distant samples, so their weights are very large. A run with no "
            "distant sample usually gives too low an estimate and too narrow an interval. A "
            "distant sample makes the estimate jump up.",
        ),
        kit.Experiment(
            "rare",
            "A rare event",
            words="tail probability, variance reduction, optimal proposal",
            view="rare",
            shows="direct shifted direct_error shifted_error",
            question="The target p is a standard Gaussian. Each run takes {n:,} samples directly "
            "from p. What fraction of these runs will have no sample with z > {t:g}?",
            choices=["Almost no runs", "About 1 run in 4", "About 3 runs in 4"],
            usual=2,
            judge=lambda run: kit.nearest(run.blind / run.runs, [0, 0.25, 0.75]),
            result="Of the {runs} runs that sample from p, {blind} had no sample with z > {t:g}, "
            "so their estimate is 0. In the runs that sample from q, the estimate typically "
            "differs from the exact probability by only {shifted:.1%}.",
            moral="Because q is centred at {t:g}, about half of its samples have z > {t:g}. These "
            "samples get small weights, because p produces them far less often than q does.",
        ),
        kit.Experiment(
            "dimension",
            "Many dimensions",
            words="weight degeneracy, weight collapse, curse of dimensionality",
            view="dimension",
            question="In one dimension, the {draws:,} samples have similar weights. We now sample "
            "in {dimension} dimensions, and add up the weights, starting with the largest. How "
            "many weights will we need to reach half of the total?",
            choices=["About 500", "About 100", "About 5"],
            usual=2,
            judge=lambda run: kit.nearest_in_size(run.few, [500, 100, 5]),
            result="In {dimension} dimensions, half of the total weight belongs to {few} of the "
            "{draws:,} samples. The effective sample size (ESS) would be {draws:,} with equal "
            "weights, but here it is about {ess:.0f}.",
            moral="Each weight is a product of {dimension} random ratios p/q, one for each "
            "coordinate. This product varies greatly from sample to sample, so a few weights are "
            "far larger than the rest.",
        ),
        kit.Experiment(
            "resampling",
            "From weights to copies",
            group="Resampling",
            words="resampling, sampling importance resampling, SIR, weighted bootstrap, "
            "multinomial resampling",
            view="resampling",
            shows="bar multinomial",
            question="We make {draws} independent picks from these {draws} weighted samples, with "
            "repeats allowed. This method is called multinomial resampling. How many of the "
            "samples will be picked at least once?",
            choices=["All of them", "About half of them", "One or two of them"],
            usual=1,
            judge=lambda run: kit.nearest(run.multinomial / run.draws, [1.2, 0.5, -0.1]),
            result="Multinomial resampling picked {multinomial} of the {draws} samples at least "
            "once.",
            moral="A sample with a large weight is often copied several times, and a sample with "
            "a small weight often gets no copy. The copies all have equal weights.",
        ),
        kit.Experiment(
            "equal-weights",
            "Resampling equal weights",
            words="systematic resampling, low variance resampling, stochastic universal sampling, "
            "sample impoverishment",
            view="resampling",
            shows="multinomial systematic",
            settings={"equal": True, "draws": 1000},
            question="These {draws:,} samples have equal weights. We make {draws:,} independent "
            "picks from them, with repeats allowed. This method is called multinomial resampling. "
            "How many of the samples will be picked at least once?",
            choices=["All of them", "About 63% of them", "About 10% of them"],
            usual=1,
            judge=lambda run: kit.nearest(run.multinomial / run.draws, [1, 0.63, 0.1]),
            result="Multinomial resampling picked {multinomial:,} different samples. A second "
            "method, systematic resampling, picked {systematic:,} different samples.",
            moral="With N samples, one multinomial pick misses a given sample with probability 1 − "
            "1/N. All N independent picks miss that sample with probability (1 − 1/N)ᴺ ≈ 37%. So "
            "about 63% of the samples are picked at least once.",
        ),
    ],
)
