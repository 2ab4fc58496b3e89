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
        "acceptance ratio, acceptance probability, uniform proposal",
        question="Many proposals z′ will have a lower density than the current state z. Roughly "
        "what fraction of these proposals will the chain accept?",
        choices=["About one in twenty", "About one in three", "About three in four"],
        usual=1,
        judge=lambda run: kit.nearest(run.downhill_rate, [0.05, 0.33, 0.75]),
        result="The chain accepted {downhill_rate:.0%} of the proposals with lower density "
        "({downhill:,} accepted, {refused:,} rejected). The estimate of the mean of z is {mean}, "
        "and the exact value is {mean_exact:.2f}.",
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
        "medium one and {long_ess:,.0f} for the large one. The fractions of proposals accepted "
        "are {short:.0%} (small), {middle:.0%} (medium) and {long:.0%} (large).",
        moral="Small moves are usually accepted, but the chain explores the target slowly. Large "
        "moves are usually rejected, so the chain rarely moves.",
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
        result="The chain accepted {acceptance:.0%} of the proposals. Its {n:,} samples give the "
        "same accuracy as about {ess:,.0f} independent samples (the effective sample size).",
        moral="The ring is thin, so most moves in a random direction land away from the ring. The "
        "density away from the ring is low, so these proposals are usually rejected.",
    ),
    kit.Experiment(
        "regression",
        "Fit a line",
        words="Bayesian linear regression, posterior, robust regression, outlier",
        settings={"target": "regression", "stride": 0.3},
        question="We fit a line to six data points. The target is the posterior distribution of "
        "the line's slope and intercept. So each sample describes one line. What will the sampled "
        "lines do after many iterations?",
        choices=["Converge to the single best line", "Continue to vary"],
        usual=1,
        judge=lambda run: int(run.second.value - run.mean.value**2 > 0.002),
        result="The sampled slopes have a standard deviation of {spread:.2f}. The mean of these "
        "slopes is {mean}, and the exact posterior mean is {mean_exact:.2f}.",
        moral="Many different lines fit the data fairly well, and the chain keeps moving among "
        "them. The variation between the samples shows how uncertain we are about the line. Now "
        "drag a data point, and watch the lines.",
    ),
    kit.Experiment(
        "typed",
        "Type your own density",
        words="joint density, formula in x and y",
        settings={"target": "typed", "stride": 1.2, "draws": 5000},
        question="The typed formula p̃(x, y) is not normalised. Its integral is called the "
        "normalising constant. Does the chain need to know this constant to sample from the "
        "target?",
        choices=["Yes", "No"],
        usual=1,
        judge=lambda run: abs(run.second.value - run.second_exact) < 0.3,
        result="The chain never used the normalising constant. The estimate of the mean of x² is "
        "{second}, and the exact value is {second_exact:.2f}.",
        moral="The chain uses only the ratio p̃(z′) / p̃(z). Dividing p̃(z′) and p̃(z) by the "
        "same constant would not change their ratio. Now type a formula of your own.",
    ),
    kit.Experiment(
        "no-repeats",
        "No repeated samples (broken)",
        group="Details of the acceptance rule",
        words="repeated samples, rejected proposals",
        keeps_example=True,
        settings={"target": "gaussian", "omit": "repeats", "draws": 20_000},
        question="After a rejection, a correct chain records its current state again. This broken "
        "chain records nothing after a rejection. How will the histogram of its samples compare "
        "with the target p?",
        choices=["It will be narrower than p", "It will match p", "It will be wider than p"],
        usual=2,
        judge=lambda run: kit.nearest(run.second.value, [0.87, 1, 1.13]),
        result="We measure the width of the histogram by the mean of z². In these samples, the "
        "mean of z² is {second}. The exact value for p is {second_exact:.0f}.",
        moral="Near the peak of p, almost every proposal has a lower density, so rejections are "
        "most common there. A correct chain records the state again after each rejection. Without "
        "these repeats, too few samples are near the peak.",
    ),
    kit.Experiment(
        "no-hastings",
        "No Hastings correction (broken)",
        words="Hastings correction, Hastings term, asymmetric proposal, independence sampler",
        settings={
            "target": "gamma-3",
            "proposal": "scale",
            "stride": 1,
            "omit": "hastings",
            "draws": 5000,
        },
        question="This chain multiplies z by a random number to get z′. A correct chain would then "
        "multiply p̃(z′) / p̃(z) by a factor called the Hastings correction. We omit this factor. "
        "What will the estimate of the mean of z be?",
        choices=["It will be too low", "It will be about right", "It will be too high"],
        usual=0,
        judge=lambda run: kit.nearest(run.mean.value - run.mean_exact, [-1, 0, 1]),
        result="The estimate of the mean of z is {mean}, and the exact value is {mean_exact:.0f}.",
        moral="For these proposals, the Hastings correction is z′/z. The correction is above 1 "
        "when z′ > z, so it helps the chain to accept moves to larger values. Without the "
        "correction, the chain spends too much time at small values.",
    ),
    kit.Experiment(
        "gibbs",
        "Gibbs as a special case",
        words="Gibbs as a special case",
        settings={"target": "correlated", "proposal": "conditional"},
        question="This chain proposes a new value for one variable, as Gibbs sampling does. The "
        "value is sampled from that variable's conditional distribution, given the other "
        "variable. What fraction of the proposals will be accepted?",
        choices=["About half", "Most, but not all", "All of them"],
        usual=2,
        judge=lambda run: 2 if not run.refused else kit.nearest(run.acceptance, [0.5, 0.9]),
        result="The chain accepted {acceptance:.0%} of its {n:,} proposals.",
        moral="The chain multiplies p̃(z′) / p̃(z) by a factor called the Hastings correction. If "
        "the product is at least 1, the chain always accepts z′. For a Gibbs proposal, the "
        "correction equals p̃(z) / p̃(z′). So the product is exactly 1, and every proposal is "
        "accepted.",
    ),
    kit.Experiment(
        "slice",
        "Slice sampling",
        group="Beyond a random walk",
        words="slice sampler, stepping out, shrinkage, auxiliary variable",
        view="slice",
        question="In each iteration, slice sampling tries random points near z. It rejects any "
        "point that is outside the slice. How often will an iteration end without moving to a new "
        "point?",
        choices=["Never", "In about 5% of the iterations", "In about half of the iterations"],
        usual=0,
        judge=lambda run: kit.nearest_in_size(run.repeats / run.n, [1e-5, 0.05, 0.5]),
        result="We ran {n:,} iterations, and the number that ended without a move was {repeats}. "
        "On average, the sampler calculated the density at {cost:.1f} points in each iteration.",
        moral="If a point is outside the slice, the sampler tries another point from a smaller "
        "interval. The iteration ends only when a point is inside the slice.",
    ),
    kit.Experiment(
        "stuck",
        "Two separated modes",
        words="multimodal target, mode hopping",
        view="tempering",
        settings={"levels": 1, "stride": 1},
        question="The target has two equal modes (peaks), with very low density between them. How "
        "often will one Metropolis chain move from one mode to the other in {n:,} iterations?",
        choices=["Never, or almost never", "A few times", "Dozens of times, or more"],
        usual=0,
        judge=lambda run: kit.nearest_in_size(run.crossings + 0.1, [0.2, 4, 60]),
        result="The number of moves between the modes was {crossings}. The estimate of the mean of "
        "z is {mean}, and the exact value is {mean_exact:.0f}.",
        moral="One move is too short to reach the other mode. Proposals that land between the "
        "modes are almost always rejected. Neither the effective sample size (ESS) nor the trace "
        "plot (z at each iteration) can reveal a mode that was never visited.",
    ),
    kit.Experiment(
        "tempering",
        "Parallel tempering",
        words="replica exchange, simulated tempering, Metropolis-coupled MCMC, temperature",
        view="tempering",
        question="The main chain can swap states with hotter chains, which sample flatter "
        "versions of the target. How often will the main chain move between the two modes in {n:,} "
        "iterations?",
        choices=["Never, or almost never", "A few times", "Dozens of times, or more"],
        usual=2,
        judge=lambda run: kit.nearest_in_size(run.crossings + 0.1, [0.2, 4, 60]),
        result="The number of moves between the modes was {crossings}. The estimate of the mean of "
        "z is {mean}, and the exact value is {mean_exact:.0f}.",
        moral="The hottest chain has an almost flat target, so it moves easily between the modes. "
        "Swaps pass the hottest chain's states from one chain to the next, and finally to the main "
        "chain. So the main chain also jumps between the modes.",
    ),
    kit.Experiment(
        "annealing",
        "Simulated annealing",
        words="simulated annealing, MAP estimate, optimisation, optimization, cooling schedule",
        view="annealing",
        settings=RIGHTWARD,
        question="The target p has two modes (peaks), and the chain starts near the lower peak. "
        "We raise β slowly, so the peaks of pᵝ become narrower and narrower. Where will the chain "
        "end?",
        choices=["At the higher mode", "At the lower mode"],
        usual=0,
        judge=lambda run: int(abs(run.now_x - run.mode) > 1),
        result="The chain ends at z = {now_x:.2f}. The higher mode is at z = {mode:.2f}.",
        moral="While β was small, the chain could move between the modes. As β grew, the higher "
        "peak of pᵝ became far taller than the lower peak. So the chain spent more and more of "
        "its time at the higher mode. Now set “β at the start” to 50, and see where the chain "
        "ends.",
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
            cost="In $D$ dimensions, about $D$ iterations are as useful as one independent sample",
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
