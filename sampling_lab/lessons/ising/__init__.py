"""Gibbs sampling on an undirected model: the Ising lattice."""

from sampling_lab import kit
from sampling_lab.lessons.ising import one_site, temperature, two_starts

LESSON = kit.Lesson(
    path="ising",
    title="The Ising lattice",
    short_title="Ising",
    cover=kit.Cover("Gibbs on a lattice of tiny magnets.", "two-starts", "scrambled", 6),
    views=[one_site.VIEW, temperature.VIEW, two_starts.VIEW],
    experiments=[
        kit.Experiment(
            "one-site",
            "One site at a time",
            words="Ising model, Markov random field, MRF, Markov network, undirected model, "
            "Glauber dynamics, heat bath, Boltzmann distribution",
            question="How often will a redrawn spin go against most of its neighbours?",
            choices=["Never", "Now and then", "Half the time"],
            usual=1,
            judge=lambda run: kit.nearest_in_size(run.defiant / run.updates, [0.001, 0.2, 0.5]),
            result="{defiant} of the first {updates} draws went against the neighbours' "
            "majority. The mean |m| is {size}, and listing all {lattices:,} lattices "
            "gives {size_exact:.3f}.",
            moral="The neighbours tilt the odds, but chance decides.",
        ),
        kit.Experiment(
            "critical",
            "Heat the lattice",
            words="phase transition, critical temperature, magnetisation, magnetization",
            view="temperature",
            question="Heat an ordered lattice steadily. How will its mean spin fall?",
            choices=["At an even pace", "Fast, then slowly", "Slowly, then fast"],
            usual=2,
            judge=lambda run: kit.nearest(run.size_earlier, [0.74, 0.6, 0.88]),
            result="|m| was {size_earlier:.2f} at β = {earlier:.2f}, and fell below a half at β "
            "= {half_way:.2f}.",
            moral="The order holds, then collapses. An infinite lattice loses it all at β = "
            "{critical:.2f}.",
        ),
        kit.Experiment(
            "quench",
            "Cool it quickly",
            words="quench, domains, metastable",
            view="temperature",
            settings={"direction": "cool", "sweeps": 200},
            question="Cool a hot lattice quickly. What will it look like at the end?",
            choices=["Nearly one colour", "Large patches", "Fine noise"],
            usual=1,
            judge=lambda run: 0 if run.size > 0.8 else 1 if run.alike > 0.8 else 2,
            result="The run ends with |m| = {size:.2f}, where the target has about {limit:.2f}.",
            moral="Each region chose for itself, and borders move slowly.",
        ),
        kit.Experiment(
            "two-starts",
            "Two starts",
            words="critical slowing down, mixing",
            view="two-starts",
            question="Two cold chains have one target. Will they agree within {n} sweeps?",
            choices=["Yes", "No"],
            usual=1,
            judge=lambda run: int(abs(run.ordered - run.scrambled) > 0.03),
            result="They end with |m| = {ordered:.2f} and {scrambled:.2f}.",
            moral="The random start has not yet been forgotten. Now try β = 0.3.",
        ),
    ],
)
