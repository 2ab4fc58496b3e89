"""Metropolis–Hastings, and three ways beyond a random walk."""

from sampling_lab import kit
from sampling_lab.lessons.metropolis import heat, slicing, steps, walk

RIGHTWARD = {"start_x": 68}

EXPERIMENTS = [
    kit.Experiment(
        "walk",
        "Propose, then accept or reject",
        group="The Metropolis algorithm",
        words="Metropolis-Hastings, random walk Metropolis, MH, MCMC, Markov chain Monte Carlo, "
        "acceptance ratio, acceptance probability",
        question="Many proposals will have a lower density than the current state. Roughly what "
        "fraction of these proposals will the chain accept?",
        choices=["About one in twenty", "About one in three", "About three in four"],
        usual=1,
        judge=lambda run: kit.nearest(run.downhill_rate, [0.05, 0.33, 0.75]),
        result="The chain accepted {downhill:,} of these proposals ({downhill_rate:.0%}) and "
        "rejected {refused:,}. Its estimate of the mean is {mean}, and the exact value is "
        "{mean_exact:.2f}.",
        moral="A proposal with slightly lower density is usually accepted, but a proposal with "
        "much lower density is usually rejected.",
    ),
    kit.Experiment(
        "steps",
        "Three step sizes",
        words="step size, tuning, optimal scaling, optimal acceptance rate",
        view="steps",
        question="Three chains sample the same target with different step sizes. Which step size "
        "will give the largest effective sample size (ESS)?",
        choices=["The small step size", "The medium step size", "The large step size"],
        usual=1,
        judge=lambda run: max(
            range(3), key=[run.short_ess, run.middle_ess, run.long_ess].__getitem__
        ),
        result="The ESS is {short_ess:,.0f} for the small step size, {middle_ess:,.0f} for the "
        "medium one and {long_ess:,.0f} for the large one. Their acceptance rates are "
        "{short:.0%}, {middle:.0%} and {long:.0%}.",
        moral="A high acceptance rate is not enough. Small moves are usually accepted, but they "
        "explore the target slowly.",
    ),
    kit.Experiment(
        "ring",
        "In two dimensions",
        words="ring, donut",
        settings={"target": "ring", "stride": 1.5, "draws": 5000},
        question="The target density is high only on a thin ring, but the chain proposes moves in "
        "every direction. What fraction of the proposals will be accepted?",
        choices=["About a quarter", "About two thirds", "Nearly all"],
        usual=0,
        judge=lambda run: kit.nearest(run.acceptance, [0.25, 0.67, 0.95]),
        result="The chain accepted {acceptance:.0%} of the proposals. Its {n:,} samples have an "
        "effective sample size of about {ess:,.0f}.",
        moral="The proposal distribution ignores the shape of the target. So most proposals land "
        "away from the ring, where the density is low.",
    ),
    kit.Experiment(
        "regression",
        "Fit a line",
        words="Bayesian linear regression, posterior, robust regression, outlier",
        settings={"target": "regression", "stride": 0.3},
        question="The target is the posterior distribution of a line's slope and intercept, given "
        "six data points. So each sample is a line. What will the sampled lines do in a long run?",
        choices=["Converge to the single best line", "Continue to vary"],
        usual=1,
        judge=lambda run: int(run.second.value - run.mean.value**2 > 0.002),
        result="The sampled slopes have a standard deviation of {spread:.2f}. Their mean is "
        "{mean}, and the exact posterior mean is {mean_exact:.2f}.",
        moral="Many lines fit the data fairly well, so the variation between the samples shows "
        "our uncertainty. Now drag a data point.",
    ),
    kit.Experiment(
        "typed",
        "Type your own density",
        words="joint density, formula in x and y",
        settings={"target": "typed", "stride": 1.2, "draws": 5000},
        question="This formula is an unnormalised density p̃(x, y). Does the chain need to know "
        "the normalising constant to sample from it?",
        choices=["Yes", "No"],
        usual=1,
        judge=lambda run: abs(run.second.value - run.second_exact) < 0.3,
        result="The chain never used the normalising constant. Its estimate of the mean of x² is "
        "{second}, and the exact value is {second_exact:.2f}.",
        moral="The acceptance probability uses only a ratio of two densities, so the constant "
        "cancels. Now type a formula of your own.",
    ),
    kit.Experiment(
        "no-repeats",
        "No repeated samples (broken)",
        group="Details of the acceptance rule",
        words="repeated samples, rejected proposals",
        settings={"target": "gaussian", "omit": "repeats", "draws": 20_000},
        question="After a rejection, a correct chain records its current state again. This chain "
        "records nothing instead. How will its histogram compare with the target p?",
        choices=["It will be narrower than p", "It will match p", "It will be wider than p"],
        usual=2,
        judge=lambda run: kit.nearest(run.second.value, [0.87, 1, 1.13]),
        result="The mean of z² measures the width of the histogram. The estimate is {second}, and "
        "the exact value is {second_exact:.0f}.",
        moral="Here a rejection is most likely when the chain is near the mode. Without the "
        "repeated samples, there are too few samples near the mode.",
    ),
    kit.Experiment(
        "no-hastings",
        "No Hastings correction (broken)",
        words="Hastings correction, Hastings term, asymmetric proposal",
        settings={
            "target": "gamma-3",
            "proposal": "scale",
            "stride": 1,
            "omit": "hastings",
            "draws": 5000,
        },
        question="This chain proposes z′ by multiplying z by a random factor, but it leaves out "
        "the Hastings correction. How will its estimate of the mean compare with the exact value?",
        choices=["It will be too low", "It will be about right", "It will be too high"],
        usual=0,
        judge=lambda run: kit.nearest(run.mean.value - run.mean_exact, [-1, 0, 1]),
        result="The estimate of the mean is {mean}, and the exact value is {mean_exact:.0f}.",
        moral="Here the Hastings correction is z′/z. Without it, the chain accepts too few moves "
        "to larger values and too many moves to smaller values.",
    ),
    kit.Experiment(
        "gibbs",
        "Gibbs as a special case",
        words="Gibbs as a special case",
        settings={"target": "correlated", "proposal": "conditional"},
        question="This chain proposes a new value for one variable by sampling from its "
        "conditional distribution, as Gibbs sampling does. What fraction of the proposals will be "
        "accepted?",
        choices=["About half", "Most, but not all", "All of them"],
        usual=2,
        judge=lambda run: 2 if not run.refused else kit.nearest(run.acceptance, [0.5, 0.9]),
        result="The chain accepted {acceptance:.0%} of its {n:,} proposals.",
        moral="For this proposal distribution, the Hastings correction cancels the ratio of the "
        "densities. So the acceptance probability is always 1.",
    ),
    kit.Experiment(
        "slice",
        "Slice sampling",
        group="Beyond a random walk",
        words="slice sampler, stepping out, shrinkage, auxiliary variable",
        view="slice",
        question="Slice sampling tries random points, and some of them are outside the slice. How "
        "often will an iteration end with the chain still at its old state?",
        choices=["Never", "In about 5% of the iterations", "In about half of the iterations"],
        usual=0,
        judge=lambda run: kit.nearest_in_size(run.repeats / run.n, [1e-5, 0.05, 0.5]),
        result="The chain stayed at its old state in {repeats} of the {n:,} iterations. On "
        "average, an iteration evaluated the density {cost:.1f} times.",
        moral="After each failed try, the sampler shrinks the interval and tries again. The "
        "iteration ends only when a point is inside the slice.",
    ),
    kit.Experiment(
        "stuck",
        "Two separated modes",
        words="multimodal target, mode hopping",
        view="tempering",
        settings={"levels": 1, "stride": 1},
        question="The target has two equal modes, with very low density between them. How often "
        "will one Metropolis chain cross from one mode to the other in {n:,} iterations?",
        choices=["Never, or almost never", "A few times", "Dozens of times, or more"],
        usual=0,
        judge=lambda run: kit.nearest_in_size(run.crossings + 0.1, [0.2, 4, 60]),
        result="The number of crossings was {crossings}. The estimate of the mean is {mean}, and "
        "the exact value is {mean_exact:.0f}.",
        moral="Proposals between the modes are almost always rejected. The trace plot looks "
        "normal, so it does not warn us that a mode is missing.",
    ),
    kit.Experiment(
        "tempering",
        "Parallel tempering",
        words="replica exchange, simulated tempering, Metropolis-coupled MCMC, temperature",
        view="tempering",
        question="The main chain can swap states with hotter chains, which sample flatter "
        "versions of the target. How often will the main chain cross between the two modes in "
        "{n:,} iterations?",
        choices=["Never, or almost never", "A few times", "Dozens of times, or more"],
        usual=2,
        judge=lambda run: kit.nearest_in_size(run.crossings + 0.1, [0.2, 4, 60]),
        result="The number of crossings was {crossings}. The estimate of the mean is {mean}, and "
        "the exact value is {mean_exact:.0f}.",
        moral="The hot chains move easily between the modes. The swaps then pass their states "
        "down to the main chain.",
    ),
    kit.Experiment(
        "annealing",
        "Simulated annealing",
        words="simulated annealing, MAP estimate, optimisation, optimization, cooling schedule",
        view="annealing",
        settings=RIGHTWARD,
        question="The chain starts near the lower of two modes. We raise β slowly, so the modes "
        "become sharper and sharper. Where will the chain end?",
        choices=["At the higher mode", "At the lower mode"],
        usual=0,
        judge=lambda run: int(abs(run.now_x - run.mode) > 1),
        result="The chain ends at z = {now_x:.2f}. The higher mode is at z = {mode:.2f}.",
        moral="While β was small, the chain could move between the modes. As β grew, the higher "
        "mode became much more probable. Now set the starting β to 50.",
    ),
]

LESSON = kit.Lesson(
    path="metropolis",
    title="Metropolis–Hastings",
    short_title="Metropolis",
    by_hand="walk",
    cover=kit.Cover("Propose a move, then accept or reject it.", "ring", "target", 400),
    methods=[
        kit.Method(
            "Metropolis–Hastings",
            "walk",
            suits=r"Any target whose unnormalised density $\tilde p$ you can calculate",
            formula=r"Accept $z'$ with probability $\min\big(1, \frac{\tilde p(z')\,q(z \mid "
            r"z')}{\tilde p(z)\,q(z' \mid z)}\big)$",
            cost="About $D$ iterations per effective sample, in $D$ dimensions",
            failure="The step size is badly chosen, or the modes are far apart",
        ),
        kit.Method(
            "Slice",
            "slice",
            suits=r"Any $\tilde p$ that you can calculate, with little tuning",
            formula=r"Sample a level $u$ uniformly below $\tilde p(z)$, then a new $z$ uniformly "
            r"where $\tilde p(z) > u$",
            cost=r"Several evaluations of $\tilde p$ for each variable, in each iteration",
            failure="The variables are strongly correlated, or the modes are far apart",
        ),
        kit.Method(
            "Tempering, annealing",
            "tempering",
            suits="Sampling from separated modes, or finding the highest mode",
            formula=r"Sample from $\tilde p^\beta$. Tempering swaps states between values of "
            r"$\beta$. Annealing raises $\beta$ slowly.",
            cost="Tempering needs one chain for each temperature",
            failure="The temperatures are too far apart, or the cooling is too fast",
        ),
    ],
    views=[walk.VIEW, steps.VIEW, slicing.VIEW, heat.TEMPERING, heat.ANNEALING],
    experiments=EXPERIMENTS,
)
