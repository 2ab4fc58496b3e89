"""Chains that use the gradient: Langevin, HMC and NUTS."""

from sampling_lab import kit
from sampling_lab.lessons.hamiltonian import doubling, drift, flight, race

EXPERIMENTS = [
    kit.Experiment(
        "langevin",
        "Langevin proposals",
        group="Follow the gradient",
        words="Langevin dynamics, MALA, Metropolis-adjusted Langevin algorithm, gradient",
        question="To make a proposal, we move a little towards higher density, and then add "
        "Gaussian noise. We accept or reject each proposal. How will the samples be distributed?",
        choices=["Crowded close to the peak of p", "Spread out like the target p"],
        usual=1,
        judge=lambda run: int(run.second.value > run.second_exact / 2),
        result="The mean of x² measures how far x spreads from 0. It is {second} for the samples, "
        "and {second_exact:.0f} for the target.",
        moral="The moves along the gradient pull the samples towards the peak, but the noise "
        "spreads them out. The Metropolis–Hastings rule rejects some proposals. This rule makes "
        "the distribution of the samples converge to exactly p.",
    ),
    kit.Experiment(
        "uncorrected",
        "Accept every proposal (broken)",
        words="unadjusted Langevin, ULA, discretisation bias",
        keeps_example=True,
        settings={"target": "gaussian", "stride": 1, "uncorrected": True, "draws": 5000},
        question="A correct Langevin chain rejects some proposals, but this chain accepts them "
        "all. How will the histogram of its samples compare with the target p?",
        choices=["It will be narrower than p", "It will match p", "It will be wider than p"],
        usual=2,
        judge=lambda run: kit.nearest(run.second.value, [0.7, 1, 1.3]),
        result="The mean of z² measures how far z spreads from 0. It is {second} for the samples, "
        "and {second_exact:.0f} for the target.",
        moral="A chain that accepts every proposal converges to the wrong distribution. A smaller "
        "step size brings the wrong distribution closer to p, but never makes it equal to p.",
    ),
    kit.Experiment(
        "leapfrog",
        "Hamiltonian Monte Carlo",
        words="Hamiltonian Monte Carlo, hybrid Monte Carlo, HMC, leapfrog integrator, momentum, "
        "potential energy, kinetic energy",
        view="leapfrog",
        question="Each proposal is the end of a simulated path, and it is often far from the "
        "current state. What fraction of these proposals will be accepted?",
        choices=["Only a few", "About half", "Nearly all"],
        usual=2,
        judge=lambda run: kit.nearest(run.acceptance, [0.1, 0.5, 0.9]),
        result="The chain accepted {acceptance:.0%} of the proposals. Its {n:,} samples give as "
        "much information as about {ess:,.0f} independent samples.",
        moral="The puck's total energy is its height plus ½ × speed². A proposal is nearly always "
        "accepted if this energy hardly changes along the path, as happens here. Now drag the "
        "momentum arrow.",
    ),
    kit.Experiment(
        "too-large",
        "The step size is too large",
        words="unstable integrator, energy error",
        keeps_example=False,
        view="leapfrog",
        settings={"stride": 1},
        question="This bowl is long and narrow, and the leapfrog steps are large compared with "
        "its width. The puck's total energy is its height plus ½ × speed². What will this energy "
        "do along a simulated path?",
        choices=["Go up and down a little", "Grow very large (diverge)", "Fall to 0"],
        usual=1,
        judge=lambda run: int(run.divergences > run.n / 2),
        result="The total energy grew very large (diverged) on {divergences:,} of the {n:,} "
        "paths. The chain accepted {acceptance:.0%} of the proposals.",
        moral="In each leapfrog step, the puck jumps across the narrow bowl, and lands higher up. "
        "Paths diverge if the step size is more than twice the target's standard deviation in the "
        "narrow direction. Now try a step size of 0.85.",
    ),
    kit.Experiment(
        "comes-home",
        "A longer path",
        words="trajectory length, periodicity, resonance",
        view="leapfrog",
        settings={"correlation": 0, "stride": 0.31, "leapfrogs": 20},
        question="The target is a Gaussian with standard deviation 1 in every direction. Each "
        "path is long: it has {leap} leapfrog steps of size {epsilon:g}. How far will the chain "
        "move in one iteration?",
        choices=["Almost no distance", "A distance of about 2", "A distance of about 6"],
        usual=0,
        judge=lambda run: kit.nearest_in_size(run.jump, [0.1, 2, 6]),
        result="The chain moved an average distance of {jump:.2f} per iteration. The acceptance "
        "rate was {acceptance:.0%}.",
        moral="On each path, the puck goes almost exactly once around the centre of the bowl. So "
        "the path ends close to where it began. A longer path is not always better.",
    ),
    kit.Experiment(
        "nuts",
        "The No-U-Turn sampler",
        group="NUTS, and comparing the methods",
        words="NUTS, No-U-Turn sampler, dual averaging, adaptation, Stan, PyMC",
        view="nuts",
        settings={"seed": 29},
        question="The No-U-Turn sampler (NUTS) extends each path until the path starts to turn "
        "back. Will every path have the same number of leapfrog steps?",
        choices=["Yes", "No"],
        usual=1,
        judge=lambda run: int(run.longest > run.shortest),
        result="The number of leapfrog steps in a path ranged from {shortest} to {longest}. The "
        "{n:,} samples give as much information as about {ess:,.0f} independent samples.",
        moral="Each path starts with a new random direction and speed. So some paths turn back "
        "sooner than others.",
    ),
    kit.Experiment(
        "funnel",
        "Neal's funnel",
        words="divergences, divergent transitions, hierarchical model",
        view="nuts",
        settings={"target": "funnel", "draws": 4000, "seed": 3},
        question="This target is a funnel: it is wide where the variable v is high, and very "
        "narrow where v is low. We say that a path diverges if the error in simulating it grows "
        "very large. Where will paths diverge?",
        choices=["Towards the narrow end", "Towards the wide end", "Nowhere"],
        usual=0,
        judge=lambda run: int(run.width_there > 1) if run.divergences else 2,
        result="Of the {n:,} paths, {divergences:,} diverged.{started} The estimate of P(v < −5) "
        "is {second}, and the exact value is {second_exact:.3f}.",
        moral="The step size works well in the wide end, but is too large for the narrow end. The "
        "chain rarely enters the narrow end. When the chain does enter, it hardly moves.",
    ),
    kit.Experiment(
        "unbent",
        "Reparameterise the funnel",
        words="reparameterisation, reparameterization, non-centred, non-centered",
        view="nuts",
        settings={"target": "funnel", "unbent": True, "draws": 4000},
        question="The funnel target has two variables, x and v. Given v, the standard deviation "
        "of x is exp(v/2), which is tiny for low v. We sample the new variable x / exp(v/2) "
        "instead of x. Will the estimate of P(v < −5) be accurate?",
        choices=["Yes", "No"],
        usual=0,
        judge=lambda run: int(not kit.agrees(run.second, run.second_exact)),
        result="The estimate of P(v < −5) is {second}, and the exact value is {second_exact:.3f}. "
        "Of the {n:,} paths, {divergences} diverged (had a very large simulation error).",
        moral="The new variable has standard deviation 1 for every value of v. So the new target "
        "has no narrow end, and one step size works well everywhere.",
    ),
    kit.Experiment(
        "race",
        "Compare six methods",
        words="which MCMC method, efficiency, ESS per evaluation",
        view="race",
        settings={"correlation": 0.97},
        question="The two variables are strongly correlated, and each method gets the same number "
        "of evaluations. Which will have the larger effective sample size: Metropolis or "
        "Hamiltonian Monte Carlo (HMC)?",
        choices=["Metropolis", "HMC"],
        usual=1,
        judge=lambda run: int(run.Metropolis < run.HMC),
        result="The effective sample size is {Metropolis:,.0f} for Metropolis and {HMC:,.0f} for "
        "HMC.",
        moral="HMC produces fewer samples than Metropolis. But each HMC iteration moves a long "
        "way, so consecutive samples are much less correlated. Now set the target's correlation "
        "to 0.",
    ),
    kit.Experiment(
        "dimension",
        "Up to 100 dimensions",
        words="scaling with dimension",
        view="dimension",
        question="We count the evaluations that each method needs for one effective sample. In "
        "{dimension} dimensions, how many evaluations will Metropolis need, compared with "
        "Hamiltonian Monte Carlo (HMC)?",
        choices=["About the same number", "Dozens of times as many", "Thousands of times as many"],
        usual=1,
        judge=lambda run: kit.nearest_in_size(run.Metropolis / run.HMC, [1, 40, 3000]),
        result="For one effective sample, Metropolis needed {Metropolis:,.0f} evaluations and HMC "
        "needed {HMC:,.0f}.",
        moral="Metropolis proposes moves in random directions, but HMC is guided by the gradient "
        "(slope) of the log density. As the dimension grows, the cost of Metropolis rises much "
        "faster than the cost of HMC. So HMC is the usual choice for a model with many continuous "
        "variables.",
    ),
]

LESSON = kit.Lesson(
    path="hamiltonian",
    title="Gradients and HMC",
    short_title="Hamiltonian",
    cover=kit.Cover("Use the gradient to make better proposals.", "leapfrog", "target", 63),
    methods=[
        kit.Method(
            "Langevin",
            "langevin",
            suits="A smooth density whose gradient you can calculate",
            formula=r"Propose $z + \frac{\varepsilon^2}{2}\nabla \log \tilde p + \varepsilon "
            r"\cdot$ noise, then accept or reject as Metropolis–Hastings does",
            cost="At best about $D^{1/3}$ iterations per effective sample, in $D$ dimensions",
            failure="It is biased if the acceptance rule is left out",
        ),
        kit.Method(
            "HMC, NUTS",
            "leapfrog",
            suits="A smooth density with a gradient, in many dimensions",
            formula=r"Sample a momentum, take leapfrog steps, and accept with probability "
            r"$\min(1, e^{-\Delta H})$, where $\Delta H$ is the change in energy. NUTS chooses "
            r"the number of steps.",
            cost="At best about $D^{1/4}$ leapfrog steps per effective sample",
            failure="Paths diverge where the target is very narrow, as in a funnel",
        ),
    ],
    views=[drift.VIEW, flight.VIEW, doubling.VIEW, race.RACE, race.GROWTH],
    experiments=EXPERIMENTS,
)
