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
        question="Every sweep samples a new z₁ from p(z₁ | z₂), which does not contain the old z₁. "
        "How will z₁ in one sweep be correlated with z₁ in the next sweep?",
        choices=["Not at all", "Positively", "Negatively"],
        usual=1,
        judge=lambda run: kit.nearest(run.lag_one, [0, 0.3, -0.3]),
        result="The correlation between successive values of z₁ is {lag_one:.2f}. This target has "
        "correlation ρ = {cross_exact:g}, and the exact answer is ρ² = {second_eigenvalue:.2f}.",
        moral="The new z₁ depends on z₂, and z₂ was sampled given the old z₁. So the samples of a "
        "chain are not independent.",
    ),
    kit.Experiment(
        "banana",
        "A curved target",
        words="non-Gaussian, curved target, banana",
        shows="plane finished",
        settings={"target": "banana", "sweeps": 2000},
        question="This curved target has a vertical arm and a horizontal arm. An update of z₁ "
        "moves the point horizontally. Where will these moves be longest?",
        choices=["In the vertical arm", "In the horizontal arm", "Equally long in both arms"],
        usual=1,
        judge=lambda run: kit.nearest_in_size(run.low_move / run.high_move, [1 / 1.5, 1.5, 1]),
        result="The average length of a move is {low_move:.2f} where z₂ is low (the horizontal "
        "arm), and {high_move:.2f} where z₂ is high (the vertical arm).",
        moral="The moves are long where the conditional distribution is wide. So Gibbs sampling "
        "has no step size that we need to choose.",
    ),
    kit.Experiment(
        "high-correlation",
        "Strong correlation",
        words="slow mixing, correlated samples, random walk, thinning, naive standard error, "
        "thin ridge",
        shows="plane trace ess",
        settings={"correlation": 0.99, "sweeps": 20_000},
        question="The correlation of z₁ and z₂ is {cross_exact:g}, and we run {n:,} sweeps. How "
        "many independent samples would estimate the mean of z₁ equally accurately?",
        choices=["About 20,000", "About 2,000", "About 200"],
        usual=2,
        judge=lambda run: kit.nearest_in_size(run.ess, [20_000, 2000, 200]),
        result="This number is the effective sample size, and it is about {ess:,.0f}. So the "
        "standard error is {widening:.0f} times as large as it would be for {n:,} independent "
        "samples.",
        moral="The conditional distributions are very narrow, so each sample is very close to the "
        "previous sample.",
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
        "target, it is {cross_exact:g}.",
        moral="The new z₂ does not depend on the new z₁. Each variable alone still has the right "
        "distribution, so the histograms do not reveal this bug.",
    ),
    kit.Experiment(
        "burn-in",
        "Four chains, burn-in",
        group="Can we trust a chain?",
        words="burn-in, warm-up, convergence diagnostics, trace plot, autocorrelation, "
        "initialisation",
        shows="plane trace cross",
        view="four-chains",
        settings={"correlation": 0.9, "far": True, "sweeps": 300},
        question="Four chains start far from the target. We estimate the mean of the product "
        "z₁z₂. If we use every sweep and discard no burn-in, what will the estimate be?",
        choices=["Too high", "About right", "Too low"],
        usual=0,
        judge=lambda run: kit.nearest(run.cross_unburnt - run.cross_exact, [0.3, 0, -0.3]),
        result="With every sweep, the estimate is {cross_unburnt:.2f}. Without the first {burn_in} "
        "sweeps, it is {cross}. The exact value is {cross_exact:g}.",
        moral="While a chain approaches the target, z₁ and z₂ are far from 0 and have the same "
        "sign. So their product is large and positive.",
    ),
    kit.Experiment(
        "two-modes",
        "Stuck in a mode",
        words="R-hat, Gelman-Rubin, potential scale reduction, multimodal, multiple chains",
        shows="plane lags rhat",
        view="four-chains",
        settings={"target": "two-modes", "offset": 4.5},
        question="Each chain will be stuck in one mode. Autocorrelation measures how similar the "
        "successive samples of a chain are. R-hat measures how much the chains differ. Which check "
        "will reveal the problem?",
        choices=["Autocorrelation", "R-hat", "Neither check"],
        usual=1,
        judge=lambda run: 1 if run.rhat > 1.05 else 2,
        result="R-hat is {rhat:.1f}, and chains that agree give a value close to 1.",
        moral="A horizontal or vertical move almost never reaches the other mode, so the chains "
        "disagree. But within one mode, successive samples are almost independent, so the "
        "autocorrelation looks good.",
    ),
    kit.Experiment(
        "blocked",
        "Update as a block",
        words="blocked Gibbs, block sampling, blocking",
        shows="plane trace ess",
        view="four-chains",
        settings={"target": "two-modes", "offset": 4.5, "block": True},
        question="The target has two separate modes. We sample z₁ and z₂ together, as one block. "
        "How often will a chain move to the other mode?",
        choices=["Never", "About once in 100 sweeps", "In about half of the sweeps"],
        usual=2,
        judge=lambda run: kit.nearest_in_size(run.crossing, [1e-5, 0.01, 0.5]),
        result="The chains moved to the other mode in {crossing:.0%} of the sweeps. Their "
        "{samples:,} samples have an effective sample size of about {ess:,.0f}.",
        moral="This block contains every variable, so each sample is independent of the previous "
        "sample. Each sweep chooses either mode with equal probability.",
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
        moral="A proposal for all the variables at once almost never fits the target. Gibbs "
        "sampling changes only one variable at a time.",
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
            cost="One update of every variable for each sample; the samples are correlated",
            failure="Strong correlation makes it slow; separate modes or zero probabilities can "
            "trap it",
        ),
    ],
    views=[slices.VIEW, four_chains.VIEW, hundred.VIEW, network.VIEW],
    experiments=[*EXPERIMENTS, *network.EXPERIMENTS],
)
