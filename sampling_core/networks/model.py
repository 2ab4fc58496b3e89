"""A discrete Bayesian network, checked when it is made."""

import heapq
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

import numpy as np

from sampling_core.errors import InputError
from sampling_core.logs import log
from sampling_core.type_aliases import Floats

MAX_NAME_LENGTH = 200
MAX_PARENTS = 30
MAX_STATES = 1_000
MAX_ROUNDING = 0.045
"""However many rounded numbers a row has, missing 1 by more than this is a mistake."""


@dataclass(frozen=True, eq=False)
class Node:
    """A variable and its table, with one axis per parent and a last axis for its own states."""

    name: str
    states: tuple[str, ...]
    parents: tuple[str, ...]
    table: Floats

    @property
    def rows(self) -> Floats:
        """(rows, states): the table with one row for each way that the parents can turn out."""
        return self.table.reshape(-1, len(self.states))

    @cached_property
    def log_table(self) -> Floats:
        logs = log(self.table)
        logs.flags.writeable = False
        return logs

    @property
    def state_type(self) -> np.dtype[np.integer]:
        """The narrowest integers that can number the states."""
        return np.min_scalar_type(len(self.states) - 1)

    def state_index(self, state: str) -> int:
        if state not in self.states:
            known, hint = (
                listed(self.states),
                " Put a state in quotes." * (str(state) in self.states),
            )
            raise InputError(f"{self.name} has no state {state!r}. Its states are {known}.{hint}")
        return self.states.index(state)


class Network:
    """Nodes in topological order: each comes after its parents, and otherwise as given.

    Every row of every table sums to 1, and the tables are read-only.
    """

    def __init__(self, nodes: Iterable[Node], name: str = "network") -> None:
        given = list(nodes)
        if not given:
            raise InputError("The network has no variables.")
        check_name(name, "The network")
        if twice := repeated(node.name for node in given):
            raise InputError(f"Two variables are named {twice}.")
        for node in given:
            check_variable(node.name, node.states)
        states = {node.name: node.states for node in given}
        checked = [_checked(node, states) for node in given]
        self._hold(_parents_first(checked), name)

    def _hold(self, nodes: Iterable[Node], name: str) -> None:
        self.name, self.nodes = name, tuple(nodes)
        self._positions = {node.name: position for position, node in enumerate(self.nodes)}

    @staticmethod
    def trusted(nodes: Iterable[Node], name: str = "network") -> "Network":
        """From nodes that are sound and in order already, such as those of another network."""
        net = Network.__new__(Network)
        net._hold(nodes, name)
        return net

    def pruned(self, variables: Iterable[str]) -> "Network":
        """These variables and their ancestors. No other table bears on a question about them."""
        if isinstance(variables, str) or not isinstance(variables, Iterable):
            raise InputError('Give the variables to keep as a list, such as ["lung", "xray"].')
        wanted = {self[name].name for name in variables}
        if not wanted:
            raise InputError("Name at least one variable to keep.")
        for node in reversed(self.nodes):
            if node.name in wanted:
                wanted.update(node.parents)
        return Network.trusted((node for node in self.nodes if node.name in wanted), self.name)

    def cut_above(self, variables: Container[str]) -> "Network":
        """With no arrow into these variables. Clamping them without weights samples this."""
        nodes = [
            Node(node.name, node.states, (), np.full(len(node.states), 1 / len(node.states)))
            if node.name in variables
            else node
            for node in self.nodes
        ]
        return Network.trusted(nodes, self.name)

    @cached_property
    def families(self) -> list[tuple[int, ...]]:
        """For each variable, the places of its parents and then its own."""
        place = self._positions.__getitem__
        return [(*map(place, node.parents), v) for v, node in enumerate(self.nodes)]

    @cached_property
    def sizes(self) -> list[int]:
        return [len(node.states) for node in self.nodes]

    @cached_property
    def constants(self) -> dict[int, int]:
        """The variables that have a single state, as if they had been observed in it."""
        return {v: 0 for v, size in enumerate(self.sizes) if size == 1}

    @property
    def entries(self) -> int:
        """The numbers in all its tables."""
        return sum(node.table.size for node in self.nodes)

    def index(self, variable: str) -> int:
        if variable not in self:
            known = listed(list(self._positions))
            raise InputError(f"The network has no variable {variable!r}. It has {known}.")
        return self._positions[variable]

    def __getitem__(self, variable: str) -> Node:
        return self.nodes[self.index(variable)]

    def __contains__(self, variable: object) -> bool:
        return isinstance(variable, str) and variable in self._positions

    def __iter__(self) -> Iterator[str]:
        return iter(self._positions)

    def __len__(self) -> int:
        return len(self.nodes)

    def __repr__(self) -> str:
        return f"<Network {self.name}: {listed([node.name for node in self.nodes])}>"


def listed(names: Sequence[str], at_most: int = 12) -> str:
    return ", ".join(names[:at_most]) + (", …" if len(names) > at_most else "")


def repeated(names: Iterable[str]) -> str | None:
    return next((name for name, count in Counter(names).items() if count > 1), None)


def check_name(name: object, owner: str) -> None:
    if not isinstance(name, str):
        raise InputError(f"{owner} is named {name!r}, which is not text.")
    if not name.strip():
        raise InputError(f"{owner} has no name.")
    if len(name) > MAX_NAME_LENGTH:
        raise InputError(f"{owner} has a name of over {MAX_NAME_LENGTH} characters: {name[:30]}…")
    # Joiners and wide spaces are not "printable", but some scripts are spelled with them.
    if not name.translate(dict.fromkeys(map(ord, "\xa0\u200c\u200d\u3000"))).isprintable():
        raise InputError(f"{owner} has an invisible character in its name, {name!r}.")


def check_variable(name: str, states: Sequence[str]) -> None:
    check_name(name, "A variable")
    if not states:
        raise InputError(f"{name} has no states.")
    if len(states) > MAX_STATES:
        raise InputError(f"{name} has more than {MAX_STATES:,} states, which is the limit.")
    for state in states:
        check_name(state, f"A state of {name}")
    if twice := repeated(states):
        raise InputError(f"{name} has two states named {twice}.")


def table_shape(
    name: str, parents: Sequence[str], states: Mapping[str, Sequence[str]]
) -> tuple[int, ...]:
    """The shape that the table of `name` must have, given every variable's states."""
    if len(parents) > MAX_PARENTS:
        raise InputError(f"{name} has more than {MAX_PARENTS} parents, which is the limit.")
    for parent in parents:
        if parent not in states:
            raise InputError(f"{name}: its parent {parent} is not declared as a variable.")
    if twice := repeated(parents):
        raise InputError(f"{name} lists its parent {twice} twice.")
    return tuple(len(states[variable]) for variable in (*parents, name))


def row_label(row: int, parent_states: Sequence[Sequence[str]]) -> str:
    """The parents' states that select a row, such as "(lo, y)". The last parent runs fastest."""
    indices = np.unravel_index(row, [len(states) for states in parent_states])
    return f"({', '.join(s[int(i)] for s, i in zip(parent_states, indices, strict=True))})"


def _checked(node: Node, states: Mapping[str, Sequence[str]]) -> Node:
    """The node with its own copy of the table, rows that were rounded scaled to sum to 1."""
    shape = table_shape(node.name, node.parents, states)
    try:
        table = np.array(node.table, dtype=float, order="C")
    except (TypeError, ValueError):
        raise InputError(f"{node.name}: its table is not a block of numbers.") from None
    if table.shape != shape:
        raise InputError(f"{node.name}: its table has shape {table.shape}, not {shape}.")
    rows = table.reshape(-1, shape[-1])

    def fault(row: int, cause: str) -> InputError:
        parent_states = [states[parent] for parent in node.parents]
        place = f"row {row_label(row, parent_states)}" if node.parents else "its table"
        return InputError(f"{node.name}: {place} {cause}.")

    for row, column in np.argwhere(~((rows >= 0) & (rows <= 1 + MAX_ROUNDING)))[:1]:
        negative = rows[row][rows[row] < 0]
        if negative.size:
            raise fault(row, f"has a negative probability, {negative[0]:g}")
        raise fault(row, f"has {rows[row, column]:g}, which is not a probability from 0 to 1")
    sums = rows.sum(axis=1)
    # Leaving float noise alone makes a saved network read back bit for bit.
    off = np.flatnonzero(np.abs(sums - 1) > 1e-12)
    if off.size:
        for row in off[np.abs(sums[off] - 1) > _rounding(rows[off])][:1]:
            raise fault(row, f"sums to {sums[row]:.6g}, not 1")
        rows[off] /= sums[off, None]
    table.flags.writeable = False
    return Node(node.name, tuple(node.states), tuple(node.parents), table)


def _rounding(rows: Floats) -> Floats:
    """How far from 1 rounding can take each row: 0.005 a two-decimal entry, 0.0005 a longer one."""
    half_digit = np.where(np.abs(rows - rows.round(2)) < 1e-7, 0.005, 0.0005)
    return np.asarray(np.minimum((half_digit * (rows > 0)).sum(axis=1), MAX_ROUNDING) + 1e-6)


def _parents_first(nodes: list[Node]) -> tuple[Node, ...]:
    place = {node.name: position for position, node in enumerate(nodes)}
    sorter = TopologicalSorter({node.name: node.parents for node in nodes})
    try:
        sorter.prepare()
    except CycleError as error:
        raise InputError(f"The arrows {' → '.join(error.args[1])} form a cycle.") from None
    # Taking the earliest ready node keeps an order that is already valid, and so a seed's run.
    ready: list[int] = []
    order = []
    while sorter.is_active():
        for name in sorter.get_ready():
            heapq.heappush(ready, place[name])
        order.append(nodes[heapq.heappop(ready)])
        sorter.done(order[-1].name)
    return tuple(order)
