"""An order as pictures: the graph that it eats away, and the size of each product."""

import math
from collections.abc import Mapping, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

import sampling_core as sc
from sampling_core.networks.elimination import MAX_FACTOR
from sampling_core.networks.evidence import Evidence
from sampling_core.networks.orders import EliminationPlan
from sampling_core.type_aliases import Ints
from sampling_lab import kit
from sampling_lab.kit.networks.graph import MAX_WHOLE, NEIGHBOURHOOD, Drawing, short, some
from sampling_lab.scene import (
    Axis,
    Bars,
    Coded,
    Links,
    Mark,
    Panel,
    Path,
    Segments,
    Timeline,
    Track,
    label,
)
from sampling_lab.scene.numbers import large_count, power_of_ten

NEVER = 60_000
"""A step past the end of any scene."""
MOST_LINKS, MOST_BARS = 8_000, 40


@dataclass(frozen=True)
class Progress:
    """A plan on a timeline whose k-th iteration sums out the plan's k-th variable."""

    net: sc.Network
    query: str
    evidence: Evidence
    plan: EliminationPlan
    timeline: Timeline

    @cached_property
    def fills(self) -> list[list[tuple[int, int]]]:
        return list(self.plan.fill_edges())

    def when(self, *phases: str) -> Ints:
        """For each variable of the order, the first step at or past its turn at these phases."""
        at = self.timeline.at(*phases)
        turns = np.searchsorted(self.timeline.iteration[at], np.arange(len(self.plan.order)) + 1)
        return np.append(at, NEVER)[turns]

    def track(self, values: list[Any], afterwards: Any, *phases: str) -> Track:
        """One value for each variable of the order, and one for any iterations after those."""
        spare = int(self.timeline.iteration[-1]) - len(values)
        return self.timeline.track([*values, *[afterwards] * spare], *phases)

    def names(self, variables: Set[int]) -> str:
        names = [short(self.net.nodes[v].name) for v in sorted(variables)]
        return some(names)

    @property
    def joint_entries(self) -> int:
        return math.prod(len(node.states) for node in self.net.nodes)

    @cached_property
    def drawing(self) -> Drawing:
        """Of a large network: the query, and the variables that go first with their neighbours."""
        if len(self.net) <= MAX_WHOLE or getattr(self.net, "places", None):
            return Drawing.of(self.net, range(len(self.net)))
        turns = zip(self.plan.order[:NEIGHBOURHOOD], self.plan.neighbours, strict=False)
        early = [self.net.index(self.query), *(v for going, near in turns for v in (going, *near))]
        return Drawing.of(self.net, list(dict.fromkeys(early))[:NEIGHBOURHOOD])

    def graph(self, title: str = "") -> Panel:
        net, plan, timeline, shown = self.net, self.plan, self.timeline, self.drawing.variables
        goes = np.full(len(net), NEVER)
        goes[list(plan.order)] = self.when("join")
        is_gone = goes[shown] <= np.arange(timeline.steps + 1)[:, None]
        in_hand, is_near = np.zeros((2, timeline.steps + 1, len(net)), dtype=bool)
        for step, turn in enumerate((timeline.iteration - 1).tolist()):
            if 0 <= turn < len(plan.order):
                in_hand[step, plan.order[turn]] = is_near[step, list(plan.neighbours[turn])] = True

        names = [net.nodes[variable].name for variable in shown]
        is_seen, is_asked = np.isin(names, list(self.evidence)), np.array(names) == self.query
        is_needed = np.isin(shown, list(plan.scopes))
        is_out = is_gone | ~is_needed
        kind = np.select(
            [is_out, in_hand[:, shown], is_near[:, shown], is_seen, is_asked], range(5), 5
        )
        idle = "paper" if self.drawing.has_names else "muted"
        notes = [
            f"observed: {short(self.evidence[n])}" if n in self.evidence else "" for n in names
        ]
        roles = np.select([is_asked, ~is_needed], ["query", "not needed"], notes)
        tails, heads = self.drawing.edges.T
        return self.drawing.panel(
            title,
            color=Track(Coded(["faint", "active", "target", "evidence", "estimate", idle], kind)),
            note=Track(np.where(is_gone, "summed out", roles)) if self.drawing.has_names else None,
            opacity=Track(np.where(is_out, 0.4, 1)) if self.drawing.has_names else 1,
            edge_color=Coded(["faint", "muted"], is_needed[heads]),
            edge_until=np.minimum(goes[shown][tails], goes[shown][heads]),
            links=self._links(goes),
        )

    def _links(self, goes: Ints) -> Links:
        """Parents of one child are neighbours from the start. Fill edges come later."""
        place = {variable: i for i, variable in enumerate(self.drawing.variables.tolist())}
        arrows = {
            tuple(sorted(ends)) for ends in self.drawing.variables[self.drawing.edges].tolist()
        }
        shared = {pair for s in self.plan.scopes.values() for pair in combinations(sorted(s), 2)}
        arrivals = [(0, sorted(shared - arrows)), *zip(self.when("join"), self.fills, strict=True)]
        ends = goes.tolist()
        links = [
            (place[a], place[b], born, min(ends[a], ends[b]))
            for born, pairs in arrivals
            for a, b in pairs
            if a in place and b in place and born < min(ends[a], ends[b])
        ]
        tails, heads, born, until = np.array(links[:MOST_LINKS], dtype=int).reshape(-1, 4).T
        return Links(
            tails, heads, born=born, until=until, color=Coded(["muted", "proposal"], born > 0)
        )


def sizes(orders: Mapping[str, Progress], *phases: str) -> Panel:
    """The entries of each product, by the colour of its order. Heights are powers of ten."""
    joint = max(each.joint_entries for each in orders.values())
    largest = max(each.plan.largest_factor for each in orders.values())
    count = max(1, *(len(each.plan.order) for each in orders.values()))
    highest = max(min(math.log10(joint), max(3, 1.3 * math.log10(largest))), 1)
    marks: list[Mark] = []
    for side, (color, each) in enumerate(orders.items()):
        turn, born, width = (
            np.arange(len(each.plan.order)) + 1,
            each.when(*phases),
            0.8 / len(orders),
        )
        heights = np.array([math.log10(entries) for entries in each.plan.entries])
        left = turn + (side - len(orders) / 2) * width
        if count > MOST_BARS:
            marks.append(Path(turn, heights, born=born, color=color, width=3, dash=side > 0))
        else:
            marks.append(Bars(left, 0, left + width, heights, born=born, color=color))
    name = f"joint table: {large_count(joint)}"
    if math.log10(joint) <= highest:
        marks += kit.level(math.log10(joint), name, "exact")
    else:
        marks.append(label(np.inf, np.inf, f"↑ {name}", "exact", align="right"))
    if math.log10(MAX_FACTOR) <= highest:
        limit = math.log10(MAX_FACTOR)
        marks += [
            Segments(-np.inf, limit, np.inf, limit, color="wrong", dash=True),
            label(-np.inf, np.inf, " - - size limit", "wrong", align="left"),
        ]
    powers = range(0, int(highest) + 1, math.ceil(highest / 4))
    ticks: dict[float, str] = {p: f"{10**p:,}" if p < 4 else power_of_ten(p) for p in powers}
    turns: dict[float, str] | bool = (
        {k + 1: str(k + 1) for k in range(count)} if count < 13 else True
    )
    x = Axis(0.4, count + 0.6, "variables summed out", ticks=turns)
    return Panel(marks, x, Axis(0, 1.3 * highest, ticks=ticks), "Entries in each product")


def turns_to_show(count: int, most: int, *wanted: int) -> list[int]:
    """All of a short order. Of a long one the first few, evenly spaced others and those wanted."""
    spread = np.linspace(1, count, min(count, most)).round().astype(int).tolist()
    return sorted({*range(1, min(count, 3) + 1), *spread, *wanted} - {0})
