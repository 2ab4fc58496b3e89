"""Variance reduction: the same accuracy from fewer samples."""

from sampling_lab import kit
from sampling_lab.lessons.variance import antithetic, control, dimensions, race, sobol, stratified

MEASURED = (
    "Over {n:,} runs, the variance was {variance:.2g}, and plain sampling had "
    "{plain_variance:.2g}. So the variance was divided by about {factor}."
)
EXACT = (
    "In theory, the variance is divided by {exact_factor}. The factor measured from these {n:,} "
    "runs is {factor}."
)

LESSON = kit.Lesson(
    path="variance",
    title="Variance reduction",
    cover=kit.Cover("Get the same accuracy from fewer samples.", "stratified", "graph", 2),
    methods=[
        kit.Method(
            "Antithetic pairs",
            "antithetic",
            suits="The integral of an increasing or decreasing $f$",
            formula="Average $f(u)$ and $f(1 - u)$, for a uniform $u$",
            cost="Two evaluations of $f$ for each pair",
            failure="If $f$ is symmetric, the variance doubles",
        ),
        kit.Method(
            "Control variate",
            "control",
            suits="An $f$ that is correlated with a function $g$ whose mean is known",
            formula="Subtract a multiple of $g - E[g]$ from $f$",
            cost="One evaluation of $g$ for each sample",
            failure="An uncorrelated $g$ does not help",
        ),
        kit.Method(
            "Stratified sampling and Sobol points",
            "sobol",
            suits="The integral of a smooth $f$ in a few dimensions",
            formula="Spread the points evenly, with one point in each small cell",
            cost="A standard error needs independent repetitions",
            failure="Jumps and many dimensions remove most of the advantage",
        ),
    ],
    views=[each.VIEW for each in (antithetic, stratified, control, sobol, race, dimensions)],
    experiments=[
        kit.Experiment(
            "antithetic",
            "Antithetic pairs",
            words="variance reduction, antithetic variates, antithetic variables, antithetic "
            "sampling, negative correlation, Monte Carlo integration",
            question="One estimate uses {points} independent samples. Another uses {pairs} samples "
            "u and their mirror images 1 − u. How will the variance of the second estimate compare "
            "with that of the first?",
            choices=["About twice as large", "About the same", "About 30 times smaller"],
            usual=2,
            judge=lambda run: kit.nearest_in_size(run.exact_gain, [0.5, 1, 30]),
            result=EXACT,
            moral="This f is increasing. So when f(u) is above the integral, f(1 − u) is usually "
            "below it, and the two errors almost cancel. Their correlation is {rho:.2f}.",
        ),
        kit.Experiment(
            "stratified",
            "Stratified sampling",
            words="stratification, strata, stratum, jittered sampling, law of total variance",
            view="stratified",
            question="We take one sample in each of {points} equal strata, instead of {points} "
            "independent samples. By what factor will this divide the variance of the estimate?",
            choices=["About 2", "About {points}", "More than 100"],
            usual=2,
            judge=lambda run: run.exact_gain > 100,
            result=EXACT,
            moral="Only the variation of f within each stratum is left. A stratum is {points} "
            "times narrower than the whole range. This f is almost a straight line, so the "
            "variance is roughly {points}² times smaller. For any smooth f, the factor eventually "
            "grows like n², where n is the number of strata.",
        ),
        kit.Experiment(
            "control",
            "A control variate",
            words="control variates, regression estimator, baseline, optimal coefficient",
            view="control",
            question="We know the mean of g(u) = u, and its correlation with f(u) is {rho:.3f}. We "
            "use g to correct each value of f. By what factor will this divide the variance?",
            choices=["About 2", "About 60", "About 4,000"],
            usual=1,
            judge=lambda run: kit.nearest_in_size(run.exact_gain, [2, 60, 4000]),
            result=EXACT,
            moral="The correction removes the part of f that is a straight line, so the corrected "
            "curve is almost flat. With the correlation ρ, the fraction of the variance that is "
            "left is 1 − ρ².",
        ),
        kit.Experiment(
            "sobol",
            "Sobol points",
            words="quasi-Monte Carlo, QMC, RQMC, low-discrepancy sequence, Sobol sequence, "
            "scrambling, quasi-random numbers",
            view="sobol",
            question="Each of the {points} scrambled Sobol points is uniform on the square, like a "
            "plain sample. How will the variance of their estimate compare with that of plain "
            "sampling?",
            choices=["About the same", "About half as large", "Over 10 times smaller"],
            usual=2,
            judge=lambda run: 2 if run.gain > 10 else kit.nearest_in_size(run.gain, [1, 2]),
            result=MEASURED,
            moral="Each point is uniform, so the estimate is unbiased. But the points are not "
            "independent. They are stratified by squares, by columns and by rows, all at once.",
        ),
        kit.Experiment(
            "race",
            "A race at equal cost",
            words="rate of convergence, log-log plot, root mean square error, RMSE, efficiency",
            view="race",
            question="With 4 times as many evaluations of f, plain sampling halves its error. For "
            "which methods will the error fall at a faster rate than that?",
            choices=["All five other methods", "Antithetic and control", "Stratified and Sobol"],
            usual=2,
            judge=lambda run: (
                max(run.stratified_slope, run.sobol_slope)
                < -1
                < min(run.antithetic_slope, run.control_slope, run.importance_slope)
            ),
            result="The slopes are {plain_slope:.1f} for plain sampling, {stratified_slope:.1f} "
            "for stratified sampling and {sobol_slope:.1f} for Sobol points.",
            moral="Antithetic pairs, the control variate and importance sampling divide the error "
            "by a constant, so their lines are parallel to the plain line. Strata get narrower as "
            "n grows, so their advantage keeps growing.",
        ),
        kit.Experiment(
            "symmetric",
            "A symmetric integrand",
            words="symmetry, useless control variate, uncorrelated control variate",
            view="race",
            settings={"integrand": "(u - 1/2)^2"},
            keeps_example=False,
            question="This integrand is symmetric about u = 1/2. What will antithetic pairs and "
            "the control variate g(u) = u do to the variance?",
            choices=[
                "Both will reduce it greatly",
                "Only the pairs will reduce it",
                "Neither will help",
            ],
            usual=2,
            judge=lambda run: min(run.antithetic_ratio, run.control_ratio) > 0.5,
            result="In theory, the pairs divide the variance by {antithetic_exact}, and the "
            "control variate divides it by {control_exact}. The measured factors "
            "({antithetic_factor} and {control_factor}) also contain some random error.",
            moral="Here f(1 − u) = f(u), so half of the evaluations are wasted and the variance "
            "doubles. The correlation between f(u) and u is 0, so the control variate removes "
            "nothing.",
        ),
        kit.Experiment(
            "dimensions",
            "A jump, and many dimensions",
            words="discontinuous integrand, discontinuity, effective dimension",
            view="dimensions",
            question="In one dimension and with no jump, Sobol points divide the variance by about "
            "{first_whole}. By what factor will they divide it in 20 dimensions, with the jump?",
            choices=["Less than 10", "A few hundred", "Several thousand"],
            usual=0,
            judge=lambda run: 0 if run.gain < 10 else 1 + int(run.gain > 1000),
            result="In one dimension, the jump reduces the factor from {first_whole} to "
            "{first_cut}. In 20 dimensions, the factor is {whole} without the jump, and {cut} "
            "with it.",
            moral="Evenly spread points help where the integrand changes little between "
            "neighbouring points. That is not true at a jump, or in many dimensions, where all the "
            "points are far apart.",
        ),
    ],
)
