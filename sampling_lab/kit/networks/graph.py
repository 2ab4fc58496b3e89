"""A network as a panel: all of it, or the neighbourhood of the query."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

import sampling_core as sc
from sampling_core.networks.evidence import Evidence, children, parents_of
from sampling_core.type_aliases import Floats, Ints
from sampling_lab.kit.networks.layout import lay_out
from sampling_lab.scene import Coded, Graph, Panel

MAX_WHOLE = 40
NEIGHBOURHOOD = 20
SMALL = 10
"""A drawing of more nodes needs the full height of the picture."""


@dataclass(frozen=True)
class Drawing:
    net: sc.Network
    variables: Ints
    """Those in the picture, in the network's order."""
    edges: Ints
    """(edges, 2): tail and head, as places in `variables`."""

    @classmethod
    def around(cls, net: sc.Network, query: str, observed: Iterable[str] = ()) -> "Drawing":
        shown: Sequence[int] = range(len(net))
        if len(net) > MAX_WHOLE:
            evidence = [net.index(name) for name in observed][: NEIGHBOURHOOD // 3]
            first = dict.fromkeys([*evidence, *nearest(net, query)])
            shown = list(first)[:NEIGHBOURHOOD]
        return cls.of(net, shown)

    @classmethod
    def of(cls, net: sc.Network, variables: Iterable[int]) -> "Drawing":
        shown = sorted(variables)
        place = {variable: i for i, variable in enumerate(shown)}
        edges = [(place[p], place[v]) for v in shown for p in parents_of(net, v) if p in place]
        return cls(net, np.array(shown), np.array(edges, dtype=int).reshape(-1, 2))

    @property
    def is_small(self) -> bool:
        return len(self.variables) <= SMALL

    @property
    def has_names(self) -> bool:
        """A larger drawing is of discs, at the places that its network gives."""
        return len(self.variables) <= MAX_WHOLE

    @property
    def places(self) -> tuple[Floats, Floats]:
        given: tuple[Floats, Floats] | None = getattr(self.net, "places", None)
        if given and len(self.variables) == len(self.net):
            return given
        return lay_out(len(self.variables), tuple((t, h) for t, h in self.edges.tolist()))

    def notes(self, states: Ints, forms: Sequence[str], form: Ints) -> Coded:
        """For each node and step, its state's name put into one of a few forms like "{} ✓"."""
        most = max(len(self.net.nodes[v].states) for v in self.variables)
        keys = (np.arange(len(self.variables)) * most + states) * len(forms) + form
        used = np.flatnonzero(np.bincount(keys.ravel()))
        names = []
        for key in used.tolist():
            place, state = divmod(key // len(forms), most)
            node = self.net.nodes[self.variables[place]]
            names.append(forms[key % len(forms)].format(short(node.states[state])))
        return Coded(names, np.searchsorted(used, keys))

    def panel(self, title: str = "", **look: Any) -> Panel:
        """`look` is passed to the `Graph` layer, with one entry per node or edge of the drawing."""
        names = [short(self.net.nodes[variable].name) for variable in self.variables]
        part = f"Showing {len(names)} of {len(self.net):,} variables" * (len(names) < len(self.net))
        shown = names if self.has_names else ""
        graph = Graph(*self.places, shown, *self.edges.T, arrows=self.has_names, **look)
        return Panel([graph], title=". ".join(filter(None, [title, part])))


def graph_panel(net: sc.Network, query: str = "", evidence: Evidence | None = None) -> Panel:
    """A still picture, with the query ringed and the evidence tinted."""
    seen = dict(evidence or {})
    drawing = Drawing.around(net, query or net.nodes[0].name, seen)
    names = [net.nodes[variable].name for variable in drawing.variables]
    return drawing.panel(
        color=["evidence" if name in seen else "paper" for name in names],
        ring=["active" if name == query else "none" for name in names],
        note=[f"observed: {short(seen[n])}" if n in seen else "" for n in names] if seen else None,
    )


def nearest(net: sc.Network, query: str) -> list[int]:
    """Every variable, by the number of arrows between it and the query."""
    neighbours = [parents_of(net, variable) + below for variable, below in enumerate(children(net))]
    order = [net.index(query)]
    found = set(order)
    for variable in order:
        order += [other for other in neighbours[variable] if other not in found]
        found.update(neighbours[variable])
    return order + [variable for variable in range(len(net)) if variable not in found]


def short(name: str, most: int = 24) -> str:
    """Cut in the middle, since long names often differ only at their ends."""
    return name if len(name) <= most else f"{name[: most - 7]}…{name[-6:]}"


def table_name(node: sc.Node, most: int = 30) -> str:
    """As in "P(Grade | Difficulty, Intelligence)". Past `most` letters, the parents go unnamed."""
    parents = ", ".join(node.parents)
    if len(node.name + parents) > most:
        parents = "parents" * bool(parents)
    return f"P({short(node.name)}{' | ' * bool(parents)}{parents})"


def some(names: Sequence[str], most: int = 4, rest: str = "other variables") -> str:
    """A list for a sentence: "a, b and c", or "a, b and 7 other variables"."""
    left_out = f"{len(names) - most + 1} {rest}"
    parts = list(names) if len(names) <= most else [*names[: most - 1], left_out]
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
