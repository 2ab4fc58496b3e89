"""The decisions of the samplers in a network, as tasks."""

from collections.abc import Sequence

import numpy as np

import sampling_core as sc
from sampling_core.networks.chains import BlockUpdate
from sampling_core.networks.evidence import children, parents_of
from sampling_core.networks.forward import table_row
from sampling_core.networks.samples import NetworkSamples
from sampling_core.type_aliases import Floats, Ints
from sampling_lab.kit.decisions import joined, places, said
from sampling_lab.kit.networks.graph import short, table_name
from sampling_lab.scene import Given, Task


def chances_in(net: sc.Network, states: Ints, variables: Sequence[int]) -> Floats:
    """The entry of each variable's table that one whole sample picks."""
    sample = states[:, None]
    return np.array([net.nodes[v].rows[table_row(net, v, sample)[0], states[v]] for v in variables])


def sample_weight(trace: NetworkSamples, sample: int, variables: Sequence[int]) -> Task:
    """`variables` are those to show, with all the evidence among them."""
    net, states = trace.net, trace.states[:, sample]
    nodes, chances = [net.nodes[v] for v in variables], chances_in(net, states, variables)
    is_seen = np.array([node.name in trace.evidence for node in nodes])
    seen, weight = chances[is_seen], float(np.exp(trace.log_weights[sample]))
    drawn = [short(node.states[states[v]]) for node, v in zip(nodes, variables, strict=True)]
    heads = [short(node.name) + " (observed)" * (node.name in trace.evidence) for node in nodes]
    whole = ", ".join(f"{short(node.name)} = {s}" for node, s in zip(nodes, drawn, strict=True))
    mistakes = [
        (
            chances[~is_seen].prod(),
            "You multiplied the probabilities of the unobserved variables. These probabilities "
            "already decide how often this sample appears. The weight uses only the observed "
            "variables.",
        ),
        (
            chances.prod(),
            "You multiplied the probabilities of all the variables. The weight uses only the "
            "observed variables.",
        ),
    ]
    if len(seen) > 1:
        mistakes += [
            (
                seen[-1],
                "You used only the last observed variable. The weight multiplies one "
                "probability for each observed variable.",
            ),
            (seen.sum(), "You added the probabilities, but they must be multiplied."),
        ]
    cells = [["value", *drawn], ["probability given parents", *map(said, chances)]]
    return Task(
        "What is this sample's weight?",
        weight,
        tables=[Given(["", *heads], cells)],
        mistakes=mistakes,
        hint="For each observed variable, take the probability of its value given its parents. "
        "Multiply these probabilities.",
        solution=f"The sample is {whole}. We use only the probabilities of the observed values, "
        "given their parents. So the weight is "
        + f"{joined(seen, ' × ')} = " * (len(seen) > 1)
        + f"{said(weight)}.",
    )


def blanket(net: sc.Network, variable: int, members: Sequence[int], shown: Sequence[int]) -> Task:
    others, name = [v for v in shown if v != variable], short(net.nodes[variable].name)
    parents, young = parents_of(net, variable), children(net)[variable]
    partners = sorted(set(members) - {*parents, *young})

    def listed(variables: Sequence[int]) -> str:
        return ", ".join(short(net.nodes[v].name) for v in variables) or "none"

    def picked(variables: Sequence[int]) -> list[int]:
        return places(np.isin(others, variables))

    return Task(
        f"Which variables are in the Markov blanket of {name}?",
        picked(members),
        choices=[listed([v]) for v in others],
        several=True,
        mistakes=[
            (
                picked([*parents, *young]),
                "You left out the other parents of this variable's children.",
            ),
            (
                picked(parents),
                "You chose only the parents. The variable's children are in the blanket too.",
            ),
        ],
        hint=f"Find the conditional probability tables that contain {name}. Then choose every "
        "other variable in those tables.",
        solution=f"The Markov blanket of {name} has three parts. Parents: {listed(parents)}. "
        f"Children: {listed(young)}. Other parents of the children, if not already listed: "
        f"{listed(partners)}.",
    )


@np.errstate(all="ignore")
def conditional(net: sc.Network, update: BlockUpdate) -> Task:
    """Of a block with one variable."""
    (variable,) = update.block.variables
    node, tables = net.nodes[variable], [variable, *children(net)[variable]]
    choices, is_it = update.block.states[:, 0], np.arange(len(net)) == variable
    names = [short(node.states[state]) for state in choices]
    entries = np.array(
        [chances_in(net, np.where(is_it, s, update.before), tables) for s in choices]
    )
    products, own, rest = entries.prod(axis=1), entries[:, 0], entries[:, 1:].prod(axis=1)
    cells = [
        [table_name(net.nodes[v]), *map(said, e)] for v, e in zip(tables, entries.T, strict=True)
    ]
    working = "; ".join(
        f"{name}: {joined(row, ' × ')}" + f" = {said(row.prod())}" * (len(row) > 1)
        for name, row in zip(names, entries, strict=True)
    )
    mistakes = [
        (own[0], "You left out the child's table." if len(tables) == 2 else
         "You left out the children's tables."),
        (products[0], "You did not normalise: divide by the sum of the products."),
        (rest[0] / rest.sum(), f"You left out the table of {short(node.name)} itself."),
    ]  # fmt: skip
    return Task(
        f"We sample a new value for {short(node.name)}, given all the other variables. What is "
        f"the probability that its new value is {names[0]}?",
        float(update.conditional[0]),
        tables=[Given([f"if {short(node.name)} =", *names], cells)],
        mistakes=mistakes if len(tables) > 1 else [],
        hint="For each possible value, multiply the numbers in its column of the table. Then "
        "divide each product by the sum of the products.",
        solution=f"First find the product for each value ({working}). Then divide by the sum of "
        f"the products: {said(products[0])} / {said(products.sum())} = "
        f"{said(update.conditional[0])}.",
    )
