"""The words and experiments of Gibbs sampling in a network."""

from sampling_lab.kit import Experiment, nearest
from sampling_lab.scene import Phase

PHASES = {
    "start": Phase(
        "",
        "The chain starts with a value for every variable. We will update the unobserved variables "
        "in turn, and use the samples to estimate the distribution of {query}.",
    ),
    "pick": Phase(
        "take the next unobserved variable",
        "Next we update {block}. Its conditional distribution depends only on its Markov blanket, "
        "which contains {neighbours}.",
        when={
            "is_block": "Next we update {block} together, as one block, because they depend very "
            "strongly on each other. The Markov blanket of the block contains {neighbours}."
        },
        stop="The Markov blanket",
    ),
    "multiply": Phase(
        "multiply the CPTs that contain it",
        "Each CPT that contains {block} gives one number for each possible value. We multiply the "
        "numbers in each column.",
        stop="Multiply the CPTs",
    ),
    "normalise": Phase(
        "normalise the products",
        "We divide each product by the sum of the products. This gives the conditional "
        "distribution of {block}, given all the other variables.",
        when={
            "is_forced": "Only one value of {block} has a product above 0, so this update cannot "
            "change anything."
        },
        stop="Normalise",
    ),
    "draw": Phase(
        "sample a new value",
        "We sample a uniform number, u = {u:.3f}. The piece of the bar that contains u gives the "
        "result: {outcome}.",
        stop="Sample a value",
    ),
    "count": Phase(
        "record a sample after each sweep",
        "Sweep {n:,} is complete: every unobserved variable has been updated once. The picture "
        "shows the update of {block}.",
        when={"last": "{ending}"},
    ),
}

WHY = r"""
    To update a variable, we multiply its own CPT by the CPTs of its children, and then normalise.
    These CPTs contain only its parents, its children, and the other parents of its children.
    Together, those variables are its **Markov blanket**. [The chapter](read?chapter=gibbs) derives
    this rule, and shows that such an update leaves the target distribution invariant. Here the
    target is the posterior distribution, given the evidence.

    Zeros or very small probabilities in the CPTs can prevent a variable from changing alone. This
    page finds such variables, and resamples them together as one **block**.

    The picture follows one chain, but the estimate is the average over {chains:,} independent
    chains. In this run, the estimate of {asked} is {estimate}. The standard error comes from the
    differences between the chains.

    To choose its starting state, each chain makes a few samples by likelihood weighting. It picks
    one of them with probability proportional to its weight. The first fifth of each chain is
    discarded as burn-in.

    We also run {scouts} extra chains, called scouts, which are used only to check convergence.
    Their starts are over-dispersed: they begin in improbable states, such as a rare cause together
    with all its effects. The page shows no standard error if the checks find that the chains are
    stuck, that they disagree, or that they still depend on their starting states.
"""
FAILS = """
    - **A CPT contains zeros.** If two variables must always be equal, then neither variable can
      change alone. The chain is not irreducible, and both variables stay at their starting values
      for ever. Updating them as a block solves this problem. If a block has too many combinations
      of values to list, this page gives no estimate.
    - **A CPT contains very small probabilities.** The chain can then reach every state, but some
      changes happen very rarely. Even a long run has a small effective sample size. The chains
      still depend on their starting states, so the standard error is large or is not shown.
    - **A variable has many children.** Suppose that a disease has fifteen unobserved symptoms, and
      that all of them are currently absent. An update will almost never make the disease present,
      even after a positive test, because the symptoms cannot all change at the same time. To solve
      this problem, remove the symptoms that are neither observed nor the query variable.
    - **Agreement does not prove convergence.** Chains that start in the same region can agree on a
      wrong answer. For this reason, the page runs extra chains with over-dispersed starts, and
      shows the exact value when it can.
"""

X_RAY = {"network": "asia", "evidence": "xray=yes", "query": "lung"}
EXPERIMENTS = [
    Experiment(
        "markov-blanket",
        "The Markov blanket",
        group="In a network",
        words="Markov blanket, Gibbs sampling in a Bayesian network, network Gibbs, co-parent, "
        "explaining away",
        view="network",
        question="First we resample Difficulty, given the values of the other four variables. "
        "Which of these variables does its conditional distribution depend on?",
        choices=["Only Grade", "Grade and Intelligence", "All four variables"],
        usual=1,
        judge=lambda run: {1: 0, 2: 1, 4: 2}.get(len(run.blanket)),
        result="Difficulty appears only in its own CPT and in the CPT of Grade, which also "
        "contains Intelligence. So Grade and Intelligence (blue) are its Markov blanket.",
        moral="No arrow joins Intelligence to Difficulty. But a poor grade suggests a hard course "
        "more strongly if the student is intelligent.",
    ),
    Experiment(
        "trapped",
        "No blocks (broken)",
        words="ergodic, irreducible, reducible, regular chain, deterministic tables, zeros",
        view="network",
        settings=X_RAY | {"single": True},
        question="The variable “either” is yes exactly when the patient has lung cancer (“lung”) "
        "or tuberculosis (“tub”). We update one variable at a time. How often will “either” change "
        "its value?",
        choices=["In most sweeps", "In a few sweeps", "Never"],
        usual=2,
        judge=lambda run: "either" in run.frozen,
        result="The estimated probability of lung cancer is {estimate}, but the exact value is "
        "{exact:.3f}.",
        moral="While “lung” and “tub” are fixed, “either” has only one possible value, so it never "
        "changes. The chain is not irreducible, and more sweeps cannot help.",
    ),
    Experiment(
        "tied-block",
        "A block of variables",
        words="blocked Gibbs in a network, tied variables",
        view="network",
        settings=X_RAY,
        question="The variable “either” is yes exactly when “lung” or “tub” is yes. We update "
        "these three yes/no variables together, as one block. How many combinations of their "
        "values are possible?",
        choices=["2", "4", "8"],
        usual=1,
        judge=lambda run: nearest(run.block_states, [2, 4, 8]),
        result="There are {block_states} possible combinations. The estimated probability of lung "
        "cancer is {estimate}, and the exact value is {exact:.3f}.",
        moral="The values of “lung” and “tub” determine “either”. One update of the block can "
        "reach any possible combination, so the chain is not trapped.",
    ),
]
