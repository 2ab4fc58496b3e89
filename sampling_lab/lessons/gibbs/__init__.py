"""Gibbs sampling."""

from sampling_lab import kit
from sampling_lab.lessons.gibbs import four_chains, hundred, network, slices

EXPERIMENTS = [
    kit.Experiment(
        "one-axis",
        "One axis at a time",
        group="On a density",
        words="Gibbs sampling, Gibbs sampler, full conditional, sweep, scan, Markov chain Monte "
        "Carlo, MCMC, coordinate update",
        question="The chain moves only along the axes. What shape will its samples fill?",
        choices=["The ellipse", "A cross", "A round cloud"],
        usual=0,
        judge=lambda run: abs(run.sampled_correlation - run.cross_exact) < 0.15,
        result="The samples have a correlation (a tilt, from −1 to 1) of "
        "{sampled_correlation:.2f}, and the target {cross_exact:g}.",
        moral="Each slice is centred by the other coordinate, so they follow the tilt.",
    ),
    kit.Experiment(
        "banana",
        "A banana",
        words="non-Gaussian, curved target",
        settings={"target": "banana", "sweeps": 2000},
        question="This target is not Gaussian. Where will the sideways moves be longest?",
        choices=["In the upright arm", "In the flat arm", "Alike in both"],
        usual=1,
        judge=lambda run: kit.nearest_in_size(run.low_move / run.high_move, [1 / 1.5, 1.5, 1]),
        result="They average {low_move:.2f} where z₂ is low, and {high_move:.2f} where it is high.",
        moral="A move is as long as its slice is wide. There is no step size to tune.",
    ),
    kit.Experiment(
        "high-correlation",
        "A thin ridge",
        words="slow mixing, correlated samples, random walk, thinning, naive standard error",
        settings={"correlation": 0.99, "sweeps": 20_000},
        question="No move is rejected. How many independent draws are {n:,} sweeps worth?",
        choices=["About 20,000", "About 2,000", "About 200"],
        usual=2,
        judge=lambda run: kit.nearest_in_size(run.ess, [20_000, 2000, 200]),
        result="They are as good as about {ess:,.0f}. The ± here allows for that, by being "
        "{widening:.0f} times as wide.",
        moral="Thin slices allow only tiny steps, so each sample nearly repeats the last.",
    ),
    kit.Experiment(
        "both-at-once",
        "Both at once (broken)",
        words="simultaneous updates, synchronous, parallel Gibbs",
        settings={"at_once": True, "sweeps": 2000},
        question="Draw both coordinates from the old point. What goes wrong?",
        choices=["The histograms", "The correlation", "Both of them"],
        usual=1,
        judge=lambda run: (
            max(*abs(run.sampled_means), *abs(run.sampled_sds - 1)) < 0.3
            and run.sampled_correlation < run.cross_exact / 2
        ),
        result="The samples have a correlation of {sampled_correlation:.2f}, where it should "
        "be {cross_exact:g}.",
        moral="Both histograms are right, so they alone would miss this bug.",
    ),
    kit.Experiment(
        "burn-in",
        "Four chains, burn-in",
        group="Can we trust a chain?",
        words="burn-in, warm-up, convergence diagnostics, trace plot, autocorrelation, "
        "initialisation",
        view="four-chains",
        settings={"correlation": 0.9, "far": True, "sweeps": 300},
        question="The chains come in along the ridge, from far out. The mean of z₁ × z₂ measures "
        "its tilt. If we kept every sweep, that would be…",
        choices=["Too high", "About right", "Too low"],
        usual=0,
        judge=lambda run: kit.nearest(run.cross_unburnt - run.cross_exact, [0.3, 0, -0.3]),
        result="Keeping every sweep gives {cross_unburnt:.2f}. Leaving out {burn_in} sweeps "
        "gives {cross}, for the exact {cross_exact:g}.",
        moral="On the way in, z₁ and z₂ are both large, and of one sign.",
    ),
    kit.Experiment(
        "two-modes",
        "Stuck in a mode",
        words="R-hat, Gelman-Rubin, potential scale reduction, multimodal, multiple chains",
        view="four-chains",
        settings={"target": "two-modes", "offset": 4.5},
        question="Each chain will stay in one mode. Which check will show it?",
        choices=["Each chain's autocorrelation", "Comparing chains: R-hat", "Neither"],
        usual=1,
        judge=lambda run: 1 if run.rhat > 1.05 else 2,
        result="R-hat is {rhat:.1f}, where chains that agree give 1. Their mean is {mean}.",
        moral="It only reflects where they began: a move along one axis all but never "
        "reaches the other mode.",
    ),
    kit.Experiment(
        "blocked",
        "Update as a block",
        words="blocked Gibbs, block sampling, blocking",
        view="four-chains",
        settings={"target": "two-modes", "offset": 4.5, "block": True},
        question="Now z₁ and z₂ are drawn together. How often will a chain change mode?",
        choices=["Never", "Once in 100 sweeps", "Half the time"],
        usual=2,
        judge=lambda run: kit.nearest_in_size(run.crossing, [1e-5, 0.01, 0.5]),
        result="They changed mode in {crossing:.0%} of sweeps, and {samples:,} samples are "
        "worth about {ess:,.0f} independent ones.",
        moral="A block can move diagonally. It cures the thin ridge too.",
    ),
    kit.Experiment(
        "hundred-dimensions",
        "A hundred dimensions",
        words="high dimensions",
        view="many-dimensions",
        question="Which methods find the correlation of neighbours in {dimensions} dimensions?",
        choices=["Only Gibbs", "Importance and Gibbs", "All three"],
        usual=0,
        judge=hundred.methods_that_found_it,
        result="Rejection kept {kept} of {n:,}. Importance rests on about {ess:.0f} of "
        "its draws, and says {importance}. Gibbs says {gibbs}, for the exact "
        "{correlation:g}.",
        moral="Only Gibbs never has to guess a whole point.",
    ),
]

LESSON = kit.Lesson(
    path="gibbs",
    title="Gibbs sampling",
    short_title="Gibbs",
    is_core=True,
    by_hand="markov-blanket",
    cover=kit.Cover("Redraw one variable at a time, given the rest.", "one-axis", "plane", 102),
    methods=[
        kit.Method(
            "Gibbs",
            "one-axis",
            suits="Many variables, or rare evidence",
            formula=r"Redraw each in turn: $z_i \sim p(z_i \mid \text{the rest})$",
            cost="One conditional per variable for each sweep; samples are correlated",
            failure="Thin ridges slow it; separate modes and zeros trap it",
        ),
    ],
    views=[slices.VIEW, four_chains.VIEW, hundred.VIEW, network.VIEW],
    experiments=[*EXPERIMENTS, *network.EXPERIMENTS],
)
