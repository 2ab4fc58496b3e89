"""Gibbs sampling."""

from sampling_lab import kit
from sampling_lab.lessons.gibbs import four_chains, hundred, network, slices

EXPERIMENTS = [
    kit.Experiment(
        "one-axis",
        "One variable at a time",
        group="On a density",
        words="Gibbs sampling, Gibbs sampler, full conditional, sweep, scan, Markov chain Monte "
        "Carlo, MCMC, coordinate update, one axis at a time, dependent samples",
        shows="plane trace finished",
        question="Each sweep samples a new z₁ from p(z₁ | z₂). The formula for p(z₁ | z₂) does "
        "not use the old z₁. How will the new z₁ be correlated with the old z₁?",
        choices=["Not at all", "Positively", "Negatively"],
        usual=1,
        judge=lambda run: kit.nearest(run.lag_one, [0, 0.3, -0.3]),
        result="In this run, the correlation between the old z₁ and the new z₁ is {lag_one:.2f}. "
        "The exact value is ρ² = {second_eigenvalue:.2f}, where ρ = {cross_exact:g} is the "
        "correlation between z₁ and z₂.",
        moral="A large old z₁ tends to give a large z₂. That large z₂ then tends to give a large "
        "new z₁. So the samples of a chain are not independent.",
    ),
    kit.Experiment(
        "banana",
        "A curved target",
        words="non-Gaussian, curved target, banana",
        shows="plane finished",
        settings={"target": "banana", "sweeps": 2000},
        question="This curved target has a vertical arm and a horizontal arm. An update of z₁ "
        "moves the chain horizontally. Where will these moves be longest?",
        choices=["In the vertical arm", "In the horizontal arm", "Equally long in both arms"],
        usual=1,
        judge=lambda run: kit.nearest_in_size(run.low_move / run.high_move, [1 / 1.5, 1.5, 1]),
        result="In the horizontal arm, where z₂ is low, the average length of a horizontal move "
        "is {low_move:.2f}. In the vertical arm, the average length is {high_move:.2f}.",
        moral="In the horizontal arm, p(z₁ | z₂) is wide, so the new z₁ can be far from the old "
        "z₁. In the vertical arm, p(z₁ | z₂) is narrow, so the moves are short.",
    ),
    kit.Experiment(
        "high-correlation",
        "Strong correlation",
        words="slow mixing, correlated samples, random walk, thinning, naive standard error, "
        "thin ridge",
        shows="plane trace ess",
        settings={"correlation": 0.99, "sweeps": 20_000},
        question="The correlation between z₁ and z₂ is {cross_exact:g}. We estimate the mean of "
        "z₁ from {n:,} sweeps. How many independent samples would give an equally accurate "
        "estimate?",
        choices=["About 20,000", "About 2,000", "About 200"],
        usual=2,
        judge=lambda run: kit.nearest_in_size(run.ess, [20_000, 2000, 200]),
        result="From this run, we estimate that {ess:,.0f} independent samples would be equally "
        "accurate. This number is the effective sample size. If all {n:,} samples were "
        "independent, the standard error would be {widening:.0f} times smaller.",
        moral="When one variable is fixed, the other has only a narrow range of likely values. So "
        "each sweep moves the chain only a short distance.",
    ),
    kit.Experiment(
        "both-at-once",
        "Both at once (broken)",
        words="simultaneous updates, synchronous, parallel Gibbs",
        shows="plane first second finished",
        settings={"at_once": True, "sweeps": 2000},
        question="This sampler has a bug: it samples z₂ given the old z₁, instead of the new z₁. "
        "What will be wrong with its samples?",
        choices=[
            "The histogram of each variable",
            "The correlation of z₁ and z₂",
            "The histograms and the correlation",
        ],
        usual=1,
        judge=lambda run: (
            max(*abs(run.sampled_means), *abs(run.sampled_sds - 1)) < 0.3
            and run.sampled_correlation < run.cross_exact / 2
        ),
        result="In the samples, the correlation of z₁ and z₂ is {sampled_correlation:.2f}. In the "
        "target, the correlation is {cross_exact:g}.",
        moral="The bug removes the correlation, because z₂ is sampled without using the new z₁. "
        "For this target, each variable alone still has the right distribution, so the histograms "
        "do not reveal the bug.",
    ),
    kit.Experiment(
        "burn-in",
        "Four chains, burn-in",
        group="Can we trust a chain?",
        words="burn-in, warm-up, convergence diagnostics, trace plot, autocorrelation, "
        "initialisation",
        shows="plane trace cross",
        view="four-chains",
        keeps_example=True,
        settings={"correlation": 0.9, "far": True, "sweeps": 300},
        question="Four chains start far from the target. We estimate the mean of the product "
        "z₁z₂. Suppose that we keep the burn-in sweeps. How will our estimate compare with the "
        "exact value?",
        choices=["Too high", "About right", "Too low"],
        usual=0,
        judge=lambda run: kit.nearest(run.cross_unburnt - run.cross_exact, [0.3, 0, -0.3]),
        result="If we use all the sweeps, the estimate is {cross_unburnt:.2f}. If we discard the "
        "first {burn_in} sweeps, the estimate is {cross}. The exact value is {cross_exact:g}.",
        moral="In the first sweeps, z₁ and z₂ are usually far from 0 and have the same sign. "
        "These sweeps give large positive values of z₁z₂, which raise the average.",
    ),
    kit.Experiment(
        "two-modes",
        "Stuck in a mode",
        words="R-hat, Gelman-Rubin, potential scale reduction, multimodal, multiple chains",
        shows="plane lags rhat",
        view="four-chains",
        settings={"target": "two-modes", "offset": 4.5},
        question="Each chain will stay in just one mode (peak) of the target. Autocorrelation "
        "measures how similar a chain's successive samples are. R-hat measures how much the "
        "chains differ. Which check will reveal the problem?",
        choices=["Autocorrelation", "R-hat", "Neither check"],
        usual=1,
        judge=lambda run: 1 if run.rhat > 1.05 else 2,
        result="R-hat is {rhat:.1f}. A value far above 1 means that the chains disagree.",
        moral="A horizontal or vertical move almost never reaches the other mode. So chains that "
        "start in different modes give different estimates. Within one mode, successive samples "
        "are almost independent. So the autocorrelation is close to 0, and gives no warning.",
    ),
    kit.Experiment(
        "blocked",
        "Update as a block",
        words="blocked Gibbs, block sampling, blocking",
        shows="plane trace ess",
        view="four-chains",
        settings={"target": "two-modes", "offset": 4.5, "block": True},
        question="The target has two separate modes (peaks). We now sample z₁ and z₂ together, "
        "which is called a block update. How often will a chain move from one mode to the other?",
        choices=["Never", "About once in 100 sweeps", "In about half of the sweeps"],
        usual=2,
        judge=lambda run: kit.nearest_in_size(run.crossing, [1e-5, 0.01, 0.5]),
        result="The chains moved to the other mode in {crossing:.0%} of the sweeps. Their "
        "{samples:,} samples give the same accuracy as about {ess:,.0f} independent samples.",
        moral="Here the block contains both variables, so each sweep samples a completely new "
        "point from the target. The new point is equally likely to be in either mode.",
    ),
    kit.Experiment(
        "hundred-dimensions",
        "A hundred dimensions",
        words="high dimensions",
        view="many-dimensions",
        question="The target has {dimensions} variables. Each method produces {n:,} points, one in "
        "each round. Which methods will estimate the correlation between neighbouring variables "
        "accurately?",
        choices=["Only Gibbs sampling", "Importance and Gibbs sampling", "All three methods"],
        usual=0,
        judge=hundred.methods_that_found_it,
        result="The exact correlation is {correlation:g}. Rejection sampling accepted {kept} of "
        "its {n:,} proposals. Importance sampling estimates {importance}, and Gibbs sampling "
        "estimates {gibbs}.",
        moral="Rejection and importance sampling ignore the neighbours when they propose a value. "
        "So almost all their points have a tiny target density. Gibbs sampling uses the "
        "neighbours.",
    ),
]

LESSON = kit.Lesson(
    path="gibbs",
    title="Gibbs sampling",
    short_title="Gibbs",
    is_core=True,
    by_hand="markov-blanket",
    cover=kit.Cover(
        "Resample one variable at a time, given all the others.", "one-axis", "plane", 102
    ),
    methods=[
        kit.Method(
            "Gibbs",
            "one-axis",
            suits="Many variables, or rare evidence",
            formula=r"Resample each variable in turn: $z_i \sim p(z_i \mid \text{all the others})$",
            cost="Each sample needs one update of every variable, and the samples are correlated",
            failure="Strong correlation slows the chain; separate modes or zero probabilities can "
            "trap it",
        ),
    ],
    views=[slices.VIEW, four_chains.VIEW, hundred.VIEW, network.VIEW],
    experiments=[*EXPERIMENTS, *network.EXPERIMENTS],
)
