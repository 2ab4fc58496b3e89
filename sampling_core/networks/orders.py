"""The order of variable elimination, and its cost. Both follow from the graph alone."""

import heapq
import math
from collections.abc import Callable, Collection, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import partial
from itertools import chain
from numbers import Real

from sampling_core.errors import InputError
from sampling_core.networks.evidence import Evidence, observe, with_ancestors
from sampling_core.networks.model import Network
from sampling_core.randomness import generator
from sampling_core.type_aliases import Seed

Graph = dict[int, set[int]]
"""Each variable's neighbours: those that share a table with it."""
Rank = Callable[[Graph, int], tuple[float, ...]]
"""The variable of lowest rank goes next."""
Fixed = Sequence[int]
"""An order that does not depend on the graph."""
RULES = (
    "cheapest",
    "least-fill",
    "parents-first",
    "children-first",
    "most-neighbours",
    "random",
    "quick",
)
QUICK_ENTRIES = 1_000
"""For each variable. Tables this small take less time than a search for a better order."""


@dataclass(frozen=True)
class EliminationPlan:
    """Variables are places in `net.nodes`, and costs are entries of tables."""

    scopes: dict[int, tuple[int, ...]]
    """For each variable whose table is needed, the unobserved variables of that table."""
    order: tuple[int, ...]
    neighbours: tuple[Set[int], ...]
    """Those that each variable has when it goes. The table that it leaves behind is over them."""
    entries: tuple[int, ...]
    """Of each product, before its variable is summed out."""
    is_whole: bool
    """False if planning stopped at a product past the limit."""

    @property
    def largest_factor(self) -> int:
        return max(self.entries, default=1)

    @property
    def total_entries(self) -> int:
        return sum(self.entries)

    @property
    def width(self) -> int:
        """The most neighbours that a variable has when it goes: an upper bound on the treewidth."""
        return max(map(len, self.neighbours), default=0)

    def fill_edges(self) -> Iterator[list[tuple[int, int]]]:
        """For each variable in turn, the pairs of its neighbours that shared no table before."""
        graph = _graph(self.scopes)
        for variable, near in zip(self.order, self.neighbours, strict=True):
            yield [(a, b) for a in sorted(near) for b in near - graph[a] if a < b]
            _remove(graph, variable)


def elimination_plan(
    net: Network,
    query: str | None = None,
    evidence: Evidence | None = None,
    *,
    order: Sequence[str] | None = None,
    rule: str = "cheapest",
    rng: Seed = None,
    limit: float = math.inf,
) -> EliminationPlan:
    """Choose an elimination order and find its cost, without computing any factor.

    The variables in `order` are eliminated first, and `rule` orders the rest. Only the query, the
    evidence, the variables in `order` and their ancestors are included, because every other
    conditional probability table sums to 1.
    """
    known = observe(net, evidence) | net.constants
    kept = None if query is None else net.index(query)
    if not isinstance(limit, int | Real) or not limit >= 1:
        raise InputError(f"The limit on a table's entries must be at least 1, not {limit!r}.")
    first = _places(net, order, query, evidence or {}) if order is not None else []
    needed = with_ancestors(
        net,
        [
            *([] if query is None else [query]),
            *(evidence or ()),
            *(net.nodes[v].name for v in first),
        ],
    )
    scopes = {table: tuple([v for v in net.families[table] if v not in known]) for table in needed}
    plan_by = partial(_greedy, scopes, net.sizes, kept, first)
    enough = min(QUICK_ENTRIES * len(scopes), limit)
    for rank in (range(len(net)), _fewest_neighbours) if rule == "quick" else ():
        if (plan := plan_by(rank, enough / 4)).is_whole and plan.total_entries <= enough:
            return plan
    plans = [plan_by(rank, limit) for rank in _ranks(rule, net.sizes, rng)]
    return min(plans, key=lambda plan: (plan.largest_factor > limit, plan.total_entries))


def _places(net: Network, order: Sequence[str], query: str | None, seen: Evidence) -> list[int]:
    if isinstance(order, str | Set) or not isinstance(order, Collection):
        raise InputError('Give the order as a list of variables, such as ["smoke", "asia"].')
    places: dict[int, None] = {}
    for name in order:
        if (place := net.index(name)) in places:
            raise InputError(f"{name} is in the order twice.")
        if name == query or name in seen:
            role = "the query variable" if name == query else "observed"
            raise InputError(f"{name} is {role}, so it is not summed out. Leave it out.")
        places[place] = None
    return list(places)


def _fewest_neighbours(graph: Graph, variable: int) -> tuple[float, ...]:
    return (len(graph[variable]),)


def _ranks(rule: str, sizes: list[int], rng: Seed) -> list[Rank | Fixed]:
    """Least fill suits most networks, and parents first suits grids. "cheapest" tries both."""

    def least_fill(graph: Graph, variable: int) -> tuple[float, ...]:
        near = graph[variable]
        if len(near) > 40:  # Hopeless for now, and slow to count.
            return math.inf, len(near)
        joined = sum(map(len, map(near.intersection, map(graph.__getitem__, near))))
        return len(near) * (len(near) - 1) - joined, math.prod(map(sizes.__getitem__, near))

    places = range(len(sizes))
    match rule:
        case "cheapest" | "quick":
            return [least_fill, places]
        case "least-fill":
            return [least_fill]
        case "parents-first":
            return [places]
        case "children-first":
            return [places[::-1]]
        case "most-neighbours":
            return [lambda graph, variable: (-len(graph[variable]),)]
        case "random":
            return [generator(rng).permutation(len(sizes)).argsort().tolist()]
    raise InputError(f"The rule must be one of {', '.join(RULES)}, not {rule!r}.")


def _greedy(
    scopes: dict[int, tuple[int, ...]],
    sizes: list[int],
    kept: int | None,
    first: list[int],
    rank: Rank | Fixed,
    limit: float,
) -> EliminationPlan:
    """Removes the `first`, and then the rest by their rank, until done or past the limit."""
    graph = _graph(scopes)
    rest = _by_rank(graph, kept, rank) if callable(rank) else rank
    order, neighbours, entries = [], [], []
    for variable in chain(first, rest):
        if variable in graph and variable != kept:
            order.append(variable)
            neighbours.append(near := _remove(graph, variable))
            entries.append(math.prod(map(sizes.__getitem__, near), start=sizes[variable]))
            if entries[-1] > limit:
                break
    is_whole = graph.keys() <= {kept}
    return EliminationPlan(scopes, tuple(order), tuple(neighbours), tuple(entries), is_whole)


def _by_rank(graph: Graph, kept: int | None, rank: Rank) -> Iterator[int]:
    """The variable of lowest rank, again and again. The caller removes each from the graph."""
    ranks = {variable: rank(graph, variable) for variable in graph if variable != kept}
    queue = sorted(zip(ranks.values(), ranks, strict=True))
    while ranks:
        value, variable = heapq.heappop(queue)
        if ranks.get(variable) == value:  # Otherwise its rank has changed since.
            del ranks[variable]
            near = graph[variable]
            yield variable
            for v in near - {kept}:
                ranks[v] = rank(graph, v)
                heapq.heappush(queue, (ranks[v], v))


def _graph(scopes: dict[int, tuple[int, ...]]) -> Graph:
    graph: Graph = {}
    for scope in scopes.values():
        for variable in scope:
            graph.setdefault(variable, set()).update(scope)
    for variable, near in graph.items():
        near.remove(variable)
    return graph


def _remove(graph: Graph, variable: int) -> set[int]:
    """Its neighbours now share a table, so they become neighbours of each other."""
    near = graph.pop(variable)
    for v in near:
        its = graph[v]
        its |= near
        its.remove(v)
        its.remove(variable)
    return near
