"""Gibbs sampling on an undirected model: the Ising lattice."""

from sampling_lab import kit
from sampling_lab.lessons.ising import one_site, temperature, two_starts

LESSON = kit.Lesson(
    path="ising",
    title="The Ising lattice",
    short_title="Ising",
    cover=kit.Cover("Gibbs sampling on a lattice of tiny magnets.", "two-starts", "scrambled", 6),
    views=[one_site.VIEW, temperature.VIEW, two_starts.VIEW],
    experiments=[
        kit.Experiment(
            "one-site",
            "One site at a time",
            words="Ising model, Markov random field, MRF, Markov network, undirected model, "
            "Glauber dynamics, heat bath, Boltzmann distribution",
            question="Gibbs sampling resamples one spin at a time. How often will the new spin "
            "point in the opposite direction to most of its four neighbours?",
            choices=["Never", "Sometimes, but not often", "About half of the time"],
            usual=1,
            judge=lambda run: kit.nearest_in_size(run.defiant / run.updates, [0.001, 0.2, 0.5]),
            result="The new spin was opposite to most of its neighbours in {defiant} of the first "
            "{updates} updates. The estimate of the mean absolute magnetisation is {size}, and "
            "the exact value is {size_exact:.3f}.",
            moral="A spin is more likely to match most of its neighbours, but the opposite "
            "direction always has some probability.",
        ),
        kit.Experiment(
            "critical",
            "Heat the lattice",
            words="phase transition, critical temperature, magnetisation, magnetization",
            view="temperature",
            question="All the spins start up, and we heat the lattice by lowering β steadily. The "
            "magnetisation m is the average of all the spins. How will its absolute value |m| "
            "fall?",
            choices=[
                "At a steady rate",
                "Quickly at first, then slowly",
                "Slowly at first, then quickly",
            ],
            usual=2,
            judge=lambda run: kit.nearest(run.size_earlier, [0.74, 0.6, 0.88]),
            result="At β = {earlier:.2f}, |m| was {size_earlier:.2f}. It first fell below 0.5 at "
            "β = {half_way:.2f}.",
            moral="Most spins point the same way until β is near the critical value, "
            "{critical:.2f}. At that value, the magnetisation of an infinite lattice falls to 0. "
            "This is called a phase transition.",
        ),
        kit.Experiment(
            "quench",
            "Cool the lattice quickly",
            words="quench, domains, metastable",
            view="temperature",
            settings={"direction": "cool", "sweeps": 200},
            question="The spins start in random directions, and we cool the lattice by raising β "
            "quickly. What will the lattice look like at the end?",
            choices=[
                "Almost all one colour",
                "Large patches of each colour",
                "A fine, random mix of colours",
            ],
            usual=1,
            judge=lambda run: 0 if run.size > 0.8 else 1 if run.alike > 0.8 else 2,
            result="At the end, {alike:.0%} of side-by-side spins match, and |m| is {size:.2f}. A "
            "typical sample from the target has |m| near {limit:.2f}.",
            moral="Different regions lined up in different directions. The borders between these "
            "patches move slowly, so the chain has not converged.",
        ),
        kit.Experiment(
            "two-starts",
            "Two starting states",
            words="critical slowing down, mixing",
            view="two-starts",
            question="Two chains have the same target, at a low temperature. One starts with all "
            "spins up, and the other with random spins. After {n} sweeps, will they have nearly "
            "the same absolute magnetisation |m|?",
            choices=["Yes", "No"],
            usual=1,
            judge=lambda run: int(abs(run.ordered - run.scrambled) > 0.03),
            result="The chain that started with all spins up ends with |m| = {ordered:.2f}. The "
            "chain that started with random spins ends with |m| = {scrambled:.2f}.",
            moral="At a low temperature the chains mix slowly, so their states still depend on "
            "how they started. Now try β = 0.3.",
        ),
    ],
)
