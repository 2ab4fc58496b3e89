"""The words and experiments of Gibbs sampling in a network."""

from sampling_lab.kit import Experiment, nearest
from sampling_lab.scene import Phase

PHASES = {
    "start": Phase(
        "",
        "We want to estimate the distribution of “{query}”. We start with a value for every "
        "variable. Each sweep will give one sample, and the sequence of samples is called a chain.",
    ),
    "pick": Phase(
        "take the next unobserved variable",
        "Next we update {block}. The update depends only on its Markov blanket: the variables "
        "that share a CPT with it. Here the blanket contains {neighbours}.",
        when={
            "is_block": "Next we update {block} together, as one block, because they depend "
            "strongly on each other. The block's Markov blanket contains {neighbours}."
        },
        stop="The Markov blanket",
    ),
    "multiply": Phase(
        "multiply the CPTs that contain it",
        "Each column is one possible value of {block}. Each row comes from a CPT that contains "
        "{block}. We multiply the numbers in each column.",
        stop="Multiply the CPTs",
    ),
    "normalise": Phase(
        "normalise the products",
        "We divide each product by the sum of the products. This gives the conditional "
        "distribution of {block}, given all the other variables.",
        when={
            "is_forced": "The product is 0 for every value of {block} except the current value. "
            "So this update cannot change anything."
        },
        stop="Normalise",
    ),
    "draw": Phase(
        "sample a new value",
        "The bar has one piece for each value. We sample a uniform number, u = {u:.3f}, and "
        "choose the piece that contains u. The result is that {outcome}.",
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
    The only other variables in these CPTs are its parents, its children, and the other parents of
    its children. Together, those variables are its **Markov blanket**. Our target distribution is
    the posterior distribution, given the evidence. [The chapter](read?chapter=gibbs) derives the
    update, and shows that it leaves the target invariant.

    Sometimes a variable can change only if other variables change at the same time. The cause is a
    zero or a very small probability in a CPT. This page finds such groups of variables, and
    resamples each group together as one **block**. The setting “No blocks” turns this off.

    The picture follows one chain, but the estimate is the average over {chains:,} independent
    chains. In this run, the estimate of {asked} is {estimate}. We calculate the standard error from
    the differences between the estimates of the separate chains.

    A state of a chain gives a value to every variable. To choose a starting state, we make a few
    samples by likelihood weighting. We pick one sample, with probability proportional to its
    weight. (With “No blocks”, we make only one sample, so it may fit the evidence badly.) We
    discard the first fifth of each chain as burn-in.

    We also run {scouts} extra chains, only to check convergence. Their starting states are
    over-dispersed, which means that they include improbable states. For example, an extra chain may
    start with a rare disease and all its symptoms. If the chains are stuck, disagree, or still
    depend on their starting states, the page shows no standard error.
"""
FAILS = """
    - **A CPT contains zeros.** If two variables must always be equal, then neither variable can
      change alone. Both variables keep their starting values for ever, so the chain is not
      irreducible. Updating the two variables as a block solves this problem. A block update must
      list every combination of the block's values. If there are too many combinations, this page
      gives no estimate.
    - **A CPT contains very small probabilities.** The chain can then reach every state, but some
      changes happen very rarely. Even after a long run, the chains may still depend on their
      starting states. The effective sample size is small, and the standard error is large or is not
      shown.
    - **A variable has many children.** Suppose that a disease has fifteen unobserved symptoms, and
      that all of them are currently absent. An update of the disease will almost never make it
      present, because the disease is very unlikely without any symptoms. But the symptoms will
      rarely appear while the disease is absent. So the chain is stuck, even if we have observed a
      positive test for the disease. To solve this problem, remove each unobserved symptom from the
      network, unless it is the query variable.
    - **Agreement does not prove convergence.** Chains that start in similar states can agree on a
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
        result="Only two CPTs contain Difficulty: its own CPT, and the CPT of Grade given "
        "Difficulty and Intelligence. So the update depends only on Grade and Intelligence "
        "(blue). They are the Markov blanket of Difficulty.",
        moral="Intelligence matters, although no arrow joins it to Difficulty. A poor grade is "
        "stronger evidence of a hard course if the student is intelligent.",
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
        moral="When we update “either”, the values of “lung” and “tub” are fixed. They allow only "
        "its current value, so “either” never changes. The chain cannot reach some possible "
        "combinations of values: it is not irreducible. More sweeps cannot help.",
    ),
    Experiment(
        "tied-block",
        "A block of variables",
        words="blocked Gibbs in a network, tied variables",
        view="network",
        settings=X_RAY,
        question="The variable “either” is yes exactly when “lung” or “tub” is yes. We update "
        "these three yes/no variables together, as one block. How many combinations of their "
        "values have a probability above 0?",
        choices=["2", "4", "8"],
        usual=1,
        judge=lambda run: nearest(run.block_states, [2, 4, 8]),
        result="There are {block_states} possible combinations. The estimated probability of lung "
        "cancer is {estimate}, and the exact value is {exact:.3f}.",
        moral="The values of “lung” and “tub” give 2 × 2 combinations, and each combination "
        "determines “either”. One update of the block can reach any of these combinations, so the "
        "chain does not get stuck.",
    ),
]
