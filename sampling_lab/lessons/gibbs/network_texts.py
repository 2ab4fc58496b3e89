"""The words and experiments of Gibbs sampling in a network."""

from sampling_lab.kit import Experiment, nearest
from sampling_lab.scene import Phase

PHASES = {
    "start": Phase(
        "",
        "Every variable starts with a state. We ask about {query}, but redraw each in turn.",
    ),
    "pick": Phase(
        "take the next unseen variable",
        "{block} is next. Only its Markov blanket matters: {neighbours}.",
        when={
            "is_block": "Zeros or near-zeros tie {block}, so they change as one block. "
            "Its blanket: {neighbours}."
        },
        stop="The Markov blanket",
    ),
    "multiply": Phase(
        "multiply the tables it is in",
        "Each table that mentions {block} gives one number per state, and the numbers multiply.",
        stop="Its tables multiply",
    ),
    "normalise": Phase(
        "scale the products to sum to 1",
        "Scaled to sum to 1, the products are the conditional of {block} given all the rest.",
        when={
            "is_forced": "Every other state of {block} has a product of 0, so this update cannot "
            "change anything."
        },
        stop="The conditional",
    ),
    "draw": Phase(
        "draw u; see where it lands",
        "The uniform number u = {u:.3f} lands on the bar, and {outcome}.",
        stop="The draw",
    ),
    "count": Phase(
        "after each sweep, count",
        "Sweep {n:,} is done: each chain has redrawn every unseen variable, {block} included.",
        when={"last": "{ending}"},
    ),
}

WHY = r"""
    The **Markov blanket** of a variable is its parents, its children, and its children's other
    parents. Given those, the rest of the network says nothing more about it. Write $x_i$ for the
    variable and $c$ for each of its children:

    $$
    \begin{aligned}
    p(x_i \mid \text{the rest}) \propto {} & p(x_i \mid \text{parents of } x_i) \\
    & \prod_c p(c \mid \text{parents of } c).
    \end{aligned}
    $$

    The other tables do not mention $x_i$, so they cancel. A draw from this conditional leaves
    the posterior unchanged, and it feels the evidence below as much as the evidence above. A
    **sweep** redraws every unobserved variable once. Variables that zeros or near-zeros tie
    together are redrawn as one **block**, in the same way.

    The graph follows one chain, but the estimate is the average of {chains:,}. Each starts from
    one of its own likelihood-weighted draws, picked by weight, and leaves out the first fifth of
    its run. The chains are independent, so their spread gives the error bar.

    Another {scouts} chains, the scouts, only serve as a check. They start in unlikely states, such
    as a rare cause with all its effects. While chains or scouts are stuck, disagree or still show
    where they began, there is no error bar.
"""
FAILS = """
    - **Zeros.** If two variables must agree, neither can change alone, and a chain stays for
      ever on the side where it began. A block cures that. Where the block would be too large to
      list, this page gives no Gibbs estimate.
    - **Near-zeros.** A chain can cross, but seldom does, so a long run is worth few independent
      samples. The chains then remember where they began, and the error bar widens or goes.
    - **Many children.** Fifteen symptoms that fit "healthy" hold the chain at "healthy", whatever
      the tests say, since it cannot change them all at once. Symptoms that are neither seen nor
      asked about can be left out of the network, and that cures it.
    - **Agreement is not proof.** Chains that start in the same place can agree on a wrong
      answer. That is why the scouts start elsewhere, and why this page shows the exact answer.
"""

X_RAY = {"network": "asia", "evidence": "xray=yes", "query": "lung"}
EXPERIMENTS = [
    Experiment(
        "markov-blanket",
        "The Markov blanket",
        group="In a network",
        words="Markov blanket, Gibbs sampling in a Bayesian network, network Gibbs",
        view="network",
        question="Redrawing Intelligence takes every table that mentions it. Which other variables "
        "are in those?",
        choices=["Grade and SAT", "Grade, SAT and Difficulty", "All four"],
        usual=1,
        judge=lambda run: {2: 0, 3: 1, 4: 2}.get(len(run.blanket)),
        result="The tables of Grade and SAT mention Intelligence, and Grade's has Difficulty too.",
        moral="Beside the chain that you followed ran others, in grey. All {chains} put {asked} at "
        "{estimate}; exactly, it is {exact:.3f}.",
    ),
    Experiment(
        "trapped",
        "No blocks (broken)",
        words="ergodic, irreducible, reducible, regular chain, deterministic tables, zeros",
        view="network",
        settings=X_RAY | {"single": True},
        question="“either” is yes exactly when lung cancer or tuberculosis (tub) is. How often "
        "will a chain change it?",
        choices=["Most sweeps", "Now and then", "Never"],
        usual=2,
        judge=lambda run: "either" in run.frozen,
        result="The chains average {estimate}, where {exact:.3f} is right.",
        moral="No single change to “either” is possible, so each stays where it began. More "
        "sweeps cannot help.",
    ),
    Experiment(
        "tied-block",
        "Tied variables",
        words="blocked Gibbs in a network",
        view="network",
        settings=X_RAY,
        question="Now lung, tub and “either” change together. How many joint states can they take?",
        choices=["2", "4", "8"],
        usual=1,
        judge=lambda run: nearest(run.block_states, [2, 4, 8]),
        result="There are {block_states}, and the estimate is {estimate}, against "
        "{exact:.3f} exactly.",
        moral="lung and tub decide “either”. One update can reach any of those states.",
    ),
]
