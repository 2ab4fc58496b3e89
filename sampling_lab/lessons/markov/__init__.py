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
        result="The probability of state A converges to {chance:.3f}. This run spent a fraction "
        "{share} of its iterations in A.",
        moral="The probabilities converge to a distribution that one more iteration does not "
        "change. It is called the invariant (or stationary) distribution. The chain keeps moving, "
        "but it is as likely to enter each state as to leave it.",
    ),
    kit.Experiment(
        "periodic",
        "A periodic chain",
        words="periodic chain, aperiodic, period",
        settings={"matrix": "0 0.5 0 0.5; 0.5 0 0.5 0; 0 0.5 0 0.5; 0.5 0 0.5 0"},
        question="If each of these four states has probability 1/4, one iteration leaves the "
        "probabilities unchanged. We call this distribution invariant. If the chain starts in A, "
        "will the probabilities converge to 1/4?",
        choices=["Yes", "No"],
        usual=1,
        judge=lambda run: int(run.distance > 0.01),
        result="After {n:,} iterations, the distribution of the state is still at distance "
        "{distance:.2f} from the invariant distribution. This run spent a fraction {share} of its "
        "iterations in A.",
        moral="The chain can be in A only after an even number of iterations, so P(A) keeps "
        "returning to 0. A chain with such a fixed cycle is called periodic.",
    ),
    kit.Experiment(
        "reducible",
        "A reducible chain",
        words="reducible chain, irreducible, absorbing state, closed class",
        settings={"matrix": "1 0 0; 0.3 0.4 0.3; 0 0 1", "start": "B"},
        question="Once this chain reaches A, it stays in A for ever. Once it reaches C, it stays "
        "in C. After many iterations, does the probability of being in A depend on where the "
        "chain started?",
        choices=["Yes", "No"],
        usual=0,
        judge=lambda run: int(run.spread < 0.01),
        result="If the chain starts in B, the probability of A converges to {limit:.2f}. If the "
        "chain starts in C, it never reaches A. In this run, the fraction of time spent in A was "
        "{share}.",
        moral="A chain is called reducible if some state cannot be reached from another state. "
        "Each run of this chain stays for ever in A or in C, whichever it reaches first.",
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
        moral="Each iteration multiplies the distance between P(A) and 1/2 by {eigenvalue:.2f}. "
        "This number is the second largest eigenvalue of the transition matrix. It is close to 1, "
        "so the distance shrinks slowly. We say that the chain mixes slowly.",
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
        moral="Equal flows in both directions, for every pair of states, are called detailed "
        "balance. This chain converges without detailed balance. The probability that flows from "
        "A to B comes back to A through C.",
    ),
    kit.Experiment(
        "build",
        "Build a chain for a target",
        words="detailed balance, reversibility, Metropolis rule",
        view="build",
        question="The chain proposes a move to one of the other states, each with equal "
        "probability. We want the flow between any two states to be equal in both directions. "
        "Which proposals must we sometimes reject?",
        choices=[
            "Moves to a less probable state",
            "Moves to a more probable state",
            "Both kinds of move",
        ],
        usual=0,
        judge=lambda run: int(run.uphill > 0) + int(run.uphill * run.downhill > 0),
        result="We reject some moves along {downhill} arrows that lead to a less probable state, "
        "and along {uphill} that lead to a more probable state. The chain's distribution ends at "
        "distance {distance:.3f} from the target.",
        moral="The more probable state sends the larger flow, so we reject some of its moves. "
        "This is the Metropolis rule. Now drag a target weight.",
    ),
]

LESSON = kit.Lesson(
    path="markov",
    title="Markov chains",
    cover=kit.Cover("See whether a chain converges, and how quickly.", "settles", "graph", 3),
    views=[settling.VIEW, building.VIEW],
    experiments=EXPERIMENTS,
)
