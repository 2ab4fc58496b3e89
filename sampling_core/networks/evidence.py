"""What is observed, and which part of a network it makes relevant."""

from collections.abc import Iterable, Mapping

from sampling_core.checks import check_type
from sampling_core.errors import InputError
from sampling_core.networks.model import Network

Evidence = Mapping[str, str]
"""The observed state of some variables, by name."""
Observed = dict[int, int]
"""The same, by position in the network and in the variable's states."""


class ImpossibleEvidence(InputError):
    """Its one argument is the evidence."""

    def __str__(self) -> str:
        seen = ", ".join(f"{variable} = {state}" for variable, state in self.args[0].items())
        return (
            f"The evidence {seen} is impossible: it has probability 0 in this network. "
            "Change or remove part of it."
        )


def observe(net: Network, evidence: Evidence | None) -> Observed:
    check_type(net, Network, "The network", 'read_network("asia.bif")')
    if evidence is None:
        return {}
    if not isinstance(evidence, Mapping):
        raise InputError('Give the evidence as a dict of states, such as {"xray": "yes"}.')
    return {net.index(name): net[name].state_index(state) for name, state in evidence.items()}


def parents_of(net: Network, variable: int) -> list[int]:
    return list(net.families[variable][:-1])


def children(net: Network) -> list[list[int]]:
    """For each variable, those that have it as a parent."""
    found: list[list[int]] = [[] for _ in net.nodes]
    for child in range(len(net)):
        for parent in parents_of(net, child):
            found[parent].append(child)
    return found


def with_ancestors(net: Network, variables: Iterable[str]) -> list[int]:
    """The places of these variables and all their ancestors, in topological order."""
    found = waiting = set(map(net.index, variables))
    while waiting:
        waiting = set().union(*map(net.families.__getitem__, waiting)) - found
        found = found | waiting
    return sorted(found)
