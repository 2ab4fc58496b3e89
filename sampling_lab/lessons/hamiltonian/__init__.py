"""Chains that use the gradient: Langevin, HMC and NUTS."""

from sampling_lab import kit
from sampling_lab.lessons.hamiltonian import doubling, drift, flight, race

EXPERIMENTS = [
    kit.Experiment(
        "langevin",
        "Drift uphill",
        group="Follow the gradient",
        words="Langevin dynamics, MALA, Metropolis-adjusted Langevin algorithm, gradient",
        question="Every proposal drifts uphill. Where will the samples end up?",
        choices=["Bunched at the peak", "Spread like p"],
        usual=1,
        judge=lambda run: int(run.second.value > run.second_exact / 2),
        result="The mean of x² is {second}, for the exact {second_exact:.0f}.",
        moral="The noise spreads them out as fast as the drift gathers them.",
    ),
    kit.Experiment(
        "uncorrected",
        "No correction (broken)",
        words="unadjusted Langevin, ULA, discretisation bias",
        settings={"target": "gaussian", "stride": 1, "uncorrected": True, "draws": 5000},
        question="Accept every move. How will the samples differ from p?",
        choices=["Too narrow", "No different", "Too wide"],
        usual=2,
        judge=lambda run: kit.nearest(run.second.value, [0.7, 1, 1.3]),
        result="Their mean square is {second}, where it should be {second_exact:.0f}.",
        moral="A smaller step shrinks the bias, but only refusing some moves removes it.",
    ),
    kit.Experiment(
        "leapfrog",
        "Flick a puck",
        words="Hamiltonian Monte Carlo, hybrid Monte Carlo, HMC, leapfrog integrator, momentum",
        view="leapfrog",
        question="The puck will slide right across the target. What share of such long moves will "
        "be accepted?",
        choices=["A few", "About half", "Nearly all"],
        usual=2,
        judge=lambda run: kit.nearest(run.acceptance, [0.1, 0.5, 0.9]),
        result="{acceptance:.0%} were accepted, and {n:,} draws are worth about {ess:,.0f}.",
        moral="Height in the bowl turns into motion and back, so the energy hardly changes. Now "
        "drag the "
        "flick.",
    ),
    kit.Experiment(
        "too-large",
        "A step too large",
        words="unstable integrator, energy error",
        view="leapfrog",
        settings={"stride": 1},
        question="The step is now over twice the target's narrowest width. What will the energy "
        "do?",
        choices=["Wobble more", "Blow up", "Fall to 0"],
        usual=1,
        judge=lambda run: int(run.divergences > run.n / 2),
        result="{divergences:,} of {n:,} paths blew up, and {acceptance:.0%} were accepted.",
        moral="Each leapfrog overshoots by more than the last. Try a step of 0.85.",
    ),
    kit.Experiment(
        "comes-home",
        "A longer path",
        words="trajectory length, periodicity, resonance",
        view="leapfrog",
        settings={"correlation": 0, "stride": 0.31, "leapfrogs": 20},
        question="The path is three times as long as before, in a round bowl. How far will a move "
        "go?",
        choices=["Hardly anywhere", "As far as before", "Much further"],
        usual=0,
        judge=lambda run: kit.nearest_in_size(run.jump, [0.1, 2, 6]),
        result="The moves average {jump:.2f}, though {acceptance:.0%} are accepted.",
        moral="The puck goes once round, and comes home.",
    ),
    kit.Experiment(
        "nuts",
        "Double until it turns",
        group="NUTS, and a race",
        words="NUTS, No-U-Turn sampler, dual averaging, adaptation, Stan, PyMC",
        view="nuts",
        settings={"seed": 29},
        question="Each path grows until it turns back. Will they all be equally long?",
        choices=["Yes", "No"],
        usual=1,
        judge=lambda run: int(run.longest > run.shortest),
        result="They took from {shortest} to {longest} leapfrogs, and {n:,} draws are worth about "
        "{ess:,.0f}.",
        moral="Each fits where the puck is, and how it was flicked.",
    ),
    kit.Experiment(
        "funnel",
        "Neal's funnel",
        words="divergences, divergent transitions, hierarchical model",
        view="nuts",
        settings={"target": "funnel", "draws": 4000, "seed": 3},
        question="The funnel has a wide mouth and a thin neck. Where will paths blow up?",
        choices=["In the neck", "In the mouth", "Nowhere"],
        usual=0,
        judge=lambda run: int(run.width_there > 1) if run.divergences else 2,
        result="{divergences:,} did. P(v < −5) comes out as {second}, where it is "
        "{second_exact:.3f}.",
        moral="The step that suits the mouth is too large for the neck. The chain seldom gets in, "
        "and when it does, it sticks.",
    ),
    kit.Experiment(
        "unbent",
        "Change the variables",
        words="reparameterisation, reparameterization, non-centred, non-centered",
        view="nuts",
        settings={"target": "funnel", "unbent": True, "draws": 4000},
        question="Sample x divided by the funnel's width, in place of x. Will it reach the neck?",
        choices=["Yes", "No"],
        usual=0,
        judge=lambda run: int(not kit.agrees(run.second, run.second_exact)),
        result="{divergences} paths diverged, and P(v < −5) is {second}, for the exact "
        "{second_exact:.3f}.",
        moral="The model is the same, but one step now suits all of it.",
    ),
    kit.Experiment(
        "race",
        "Six kernels race",
        words="which MCMC method, efficiency, ESS per evaluation",
        view="race",
        settings={"correlation": 0.97},
        question="On this thin ridge, at equal cost, which will be worth more?",
        choices=["Metropolis", "HMC"],
        usual=1,
        judge=lambda run: int(run.Metropolis < run.HMC),
        result="Metropolis is worth {Metropolis:,.0f} draws, and HMC {HMC:,.0f}.",
        moral="HMC makes fewer draws, but slides along the ridge. Now flatten the ridge.",
    ),
    kit.Experiment(
        "dimension",
        "Up to 100 dimensions",
        words="scaling with dimension",
        view="dimension",
        question="In {dimension} dimensions, how many times as costly as HMC will Metropolis be?",
        choices=["About the same", "Dozens of times", "Thousands"],
        usual=1,
        judge=lambda run: kit.nearest_in_size(run.Metropolis / run.HMC, [1, 40, 3000]),
        result="An effective sample takes it {Metropolis:,.0f} evaluations, and HMC {HMC:,.0f}.",
        moral="That is why large continuous models are sampled with gradients.",
    ),
]

LESSON = kit.Lesson(
    path="hamiltonian",
    title="Gradients and HMC",
    short_title="Hamiltonian",
    cover=kit.Cover("Let the slope steer: Langevin, HMC and NUTS.", "leapfrog", "target", 63),
    methods=[
        kit.Method(
            "Langevin",
            "langevin",
            suits="A smooth $p$ with a gradient",
            formula=r"Propose $z + \frac{\varepsilon^2}{2}\nabla \log p + \varepsilon \cdot$ noise"
            ", then accept or reject as Metropolis–Hastings does",
            cost="About $D^{1/3}$ steps",
            failure="Biased unless moves may be refused",
        ),
        kit.Method(
            "HMC, NUTS",
            "leapfrog",
            suits="The same, in many dimensions",
            formula="Draw a momentum, take leapfrog steps, and accept with probability "
            r"$\min(1, e^{-\Delta H})$. NUTS chooses the number of steps.",
            cost="About $D^{1/4}$ leapfrogs",
            failure="Paths diverge in a funnel",
        ),
    ],
    views=[drift.VIEW, flight.VIEW, doubling.VIEW, race.RACE, race.GROWTH],
    experiments=EXPERIMENTS,
)
