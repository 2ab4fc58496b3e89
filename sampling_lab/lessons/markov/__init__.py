"""Markov chains on a few states: where they settle, and how to make one settle where we want."""

from sampling_lab import kit
from sampling_lab.lessons.markov import building, settling

EXPERIMENTS = [
    kit.Experiment(
        "settles",
        "Settling down",
        words="Markov chain, transition matrix, stationary distribution, invariant distribution, "
        "equilibrium, steady state, ergodic theorem",
        question="The walker never stops. What will the chance of finding it at A do?",
        choices=["Keep changing", "Settle on 1/3", "Settle elsewhere"],
        usual=2,
        judge=lambda run: 0 if run.distance > 0.01 else 1 if abs(run.chance - 1 / 3) < 0.01 else 2,
        result="It settles on {chance:.3f}, and this walker spent a share {share} of its time "
        "there.",
        moral="That distribution is stationary: as much flows into each state as out.",
    ),
    kit.Experiment(
        "periodic",
        "A fixed beat",
        words="periodic chain, aperiodic, period",
        settings={"matrix": "0 0.5 0 0.5; 0.5 0 0.5 0; 0 0.5 0 0.5; 0.5 0 0.5 0"},
        question="A quarter at each state would stay as it is. Will the chances get there?",
        choices=["Yes", "No"],
        usual=1,
        judge=lambda run: int(run.distance > 0.01),
        result="They are still {distance:.2f} from it, though the walker's share of time at A is "
        "{share}.",
        moral="It can be at A only on even steps. Any chance of staying put breaks the beat.",
    ),
    kit.Experiment(
        "reducible",
        "Two traps",
        words="reducible chain, irreducible, absorbing state, closed class",
        settings={"matrix": "1 0 0; 0.3 0.4 0.3; 0 0 1", "start": "B"},
        question="Nothing leaves A, or C. Does the long run depend on where the walker starts?",
        choices=["Yes", "No"],
        usual=0,
        judge=lambda run: int(run.spread < 0.01),
        result="From B, the chance of A tends to {limit:.2f}. This walker's share is {share}.",
        moral="There are many stationary distributions, and one walker sees only its own trap.",
    ),
    kit.Experiment(
        "sticky",
        "A sticky chain",
        words="second eigenvalue, spectral gap, mixing rate, relaxation time",
        settings={"matrix": "0.98 0.02; 0.02 0.98"},
        question="How many steps until the chances are within 0.01 of a half each?",
        choices=["About 10", "About 100", "About 1,000"],
        usual=1,
        judge=lambda run: kit.nearest_in_size(run.steps_to_settle, [10, 100, 1000]),
        result="It takes {steps_to_settle}.",
        moral="The distance shrinks by the second eigenvalue, {eigenvalue:.2f}, at each step.",
    ),
    kit.Experiment(
        "circulation",
        "Steady, but circling",
        words="reversible chain, non-reversible, global balance",
        settings={"matrix": "0 1 0; 0 0.1 0.9; 0.6 0.4 0"},
        question="This chain settles too. Once it has, is the flow from A to B the same as the "
        "flow back?",
        choices=["Yes", "No"],
        usual=1,
        judge=lambda run: int(abs(run.there - run.back) > 1e-6),
        result="{there:.3f} flows from A to B, and {back:.3f} back.",
        moral="It comes back by way of C. Stationary does not mean balanced on every edge.",
    ),
    kit.Experiment(
        "build",
        "Build a chain for a target",
        words="detailed balance, reversibility, Metropolis rule",
        view="build",
        question="To even out the flows, which moves must sometimes be refused?",
        choices=["To a lighter state", "To a heavier state", "Both"],
        usual=0,
        judge=lambda run: int(run.uphill > 0) + int(run.uphill * run.downhill > 0),
        result="The new chain ends {distance:.3f} from the target.",
        moral="Heavy states send out too much. This is the Metropolis rule. Now drag a weight.",
    ),
]

LESSON = kit.Lesson(
    path="markov",
    title="Markov chains",
    cover=kit.Cover("Where a random walker settles, and how soon.", "settles", "graph", 3),
    views=[settling.VIEW, building.VIEW],
    experiments=EXPERIMENTS,
)
