"""Markov chains on a few states: where they settle, and how to make one settle where we want."""

from sampling_lab import kit
from sampling_lab.lessons.markov import building, settling

EXPERIMENTS = [
    kit.Experiment(
        "settles",
        "Does the chain converge?",
        words="Markov chain, transition matrix, stationary distribution, invariant distribution, "
        "equilibrium, steady state, ergodic theorem",
        question="This chain never stops moving between its three states. What will happen to the "
        "probability that it is in state A?",
        choices=[
            "It will never converge",
            "It will converge to 1/3",
            "It will converge to another value",
        ],
        usual=2,
        judge=lambda run: 0 if run.distance > 0.01 else 1 if abs(run.chance - 1 / 3) < 0.01 else 2,
        result="The probability of state A converges to {chance:.3f}. In this run, the fraction "
        "of time spent in A was {share}.",
        moral="The chain converges to its invariant (stationary) distribution. In that "
        "distribution, the probability that flows into each state equals the probability that "
        "flows out.",
    ),
    kit.Experiment(
        "periodic",
        "A periodic chain",
        words="periodic chain, aperiodic, period",
        settings={"matrix": "0 0.5 0 0.5; 0.5 0 0.5 0; 0 0.5 0 0.5; 0.5 0 0.5 0"},
        question="The invariant distribution of this chain gives each of its four states "
        "probability 1/4. The chain starts in A. Will the distribution of its state converge to "
        "the invariant distribution?",
        choices=["Yes", "No"],
        usual=1,
        judge=lambda run: int(run.distance > 0.01),
        result="After {n:,} iterations, the distance from the invariant distribution is still "
        "{distance:.2f}. The fraction of time spent in A was {share}.",
        moral="The chain can be in A only after an even number of iterations, so it is periodic. "
        "It would converge if it could sometimes stay in the same state.",
    ),
    kit.Experiment(
        "reducible",
        "A reducible chain",
        words="reducible chain, irreducible, absorbing state, closed class",
        settings={"matrix": "1 0 0; 0.3 0.4 0.3; 0 0 1", "start": "B"},
        question="This chain can never leave state A, and it can never leave state C. Does its "
        "distribution after a long time depend on where it starts?",
        choices=["Yes", "No"],
        usual=0,
        judge=lambda run: int(run.spread < 0.01),
        result="If the chain starts in B, the probability of A converges to {limit:.2f}. If it "
        "starts in C, it never reaches A. In this run, the fraction of time spent in A was "
        "{share}.",
        moral="This chain is reducible, and it has many invariant distributions. A single run "
        "stays for ever in A or in C, whichever it reaches first.",
    ),
    kit.Experiment(
        "sticky",
        "A slowly mixing chain",
        words="second eigenvalue, spectral gap, mixing rate, relaxation time, slow mixing",
        settings={"matrix": "0.98 0.02; 0.02 0.98"},
        question="This chain rarely changes its state. It starts in A. How many iterations will "
        "it take until the probability of A is within 0.01 of its limit, 1/2?",
        choices=["About 10", "About 100", "About 1,000"],
        usual=1,
        judge=lambda run: kit.nearest_in_size(run.steps_to_settle, [10, 100, 1000]),
        result="It takes {steps_to_settle} iterations.",
        moral="Each iteration multiplies the distance from the limit by {eigenvalue:.2f}, which "
        "is the second eigenvalue of the transition matrix. This factor is close to 1, so the "
        "chain converges slowly.",
    ),
    kit.Experiment(
        "circulation",
        "Without detailed balance",
        words="reversible chain, non-reversible, global balance, flow of probability",
        settings={"matrix": "0 1 0; 0 0.1 0.9; 0.6 0.4 0"},
        question="The flow from A to B is the probability of being in A and then moving to B. "
        "After this chain has converged, will the flow from A to B equal the flow from B to A?",
        choices=["Yes", "No"],
        usual=1,
        judge=lambda run: int(abs(run.there - run.back) > 1e-6),
        result="The flow from A to B is {there:.3f}, and the flow from B to A is {back:.3f}.",
        moral="The probability returns to A through C instead. So a distribution can be invariant "
        "even when detailed balance is not satisfied.",
    ),
    kit.Experiment(
        "build",
        "Build a chain for a target",
        words="detailed balance, reversibility, Metropolis rule",
        view="build",
        question="The chain proposes each of the other states with equal probability. We want the "
        "same flow of probability in both directions between any two states. Which proposals must "
        "we sometimes reject?",
        choices=[
            "Moves to a less probable state",
            "Moves to a more probable state",
            "Both kinds of move",
        ],
        usual=0,
        judge=lambda run: int(run.uphill > 0) + int(run.uphill * run.downhill > 0),
        result="Of the moves that are sometimes rejected, {downhill} go to a less probable state "
        "and {uphill} go to a more probable state. The new chain ends at distance {distance:.3f} "
        "from the target.",
        moral="The flow out of the more probable state is the larger one, so we reject part of "
        "it. This is the Metropolis rule. Now drag a weight.",
    ),
]

LESSON = kit.Lesson(
    path="markov",
    title="Markov chains",
    cover=kit.Cover("See whether a chain converges, and how quickly.", "settles", "graph", 3),
    views=[settling.VIEW, building.VIEW],
    experiments=EXPERIMENTS,
)
