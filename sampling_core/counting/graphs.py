"""Simple graphs, and the exact number of their independent sets (no two members joined)."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Self

import numpy as np

from sampling_core.checks import whole_number
from sampling_core.errors import InputError

Edge = tuple[int, int]
Edges = Iterable[Iterable[int]]

MAX_VERTICES = 1000  # 2^1000 subsets still fit in a float
MAX_EDGES = 50_000
MAX_EXACT_WORK = 2_000_000


@dataclass(frozen=True)
class Graph:
    n_vertices: int
    edges: tuple[Edge, ...]

    @classmethod
    def checked(cls, n_vertices: int, edges: Edges) -> Self:
        """Vertices are numbered from 0. An edge listed twice, either way round, counts once."""
        n_vertices = whole_number(n_vertices, "The number of vertices", 0, MAX_VERTICES)
        if not np.iterable(edges):
            raise InputError("The edges must be a list of pairs, such as [(0, 1), (1, 2)].")
        distinct: dict[Edge, None] = {}
        for edge in edges:
            distinct[_checked_edge(edge, n_vertices)] = None
            if len(distinct) > MAX_EDGES:
                raise InputError(f"The graph has more than the limit of {MAX_EDGES:,} edges.")
        return cls(n_vertices, tuple(distinct))

    @property
    def max_degree(self) -> int:
        return max(Counter(end for edge in self.edges for end in edge).values(), default=0)

    @property
    def neighbour_bits(self) -> list[int]:
        """For each vertex, a number whose set bits are its neighbours."""
        bits = [0] * self.n_vertices
        for u, v in self.edges:
            bits[u] |= 1 << v
            bits[v] |= 1 << u
        return bits

    @cached_property
    def renumbered(self) -> "Graph":
        """The same graph. Each next vertex leaves the fewest later ones next to earlier ones."""
        around, left = self.neighbour_bits, set(range(self.n_vertices))
        number: dict[int, int] = {}
        done = touched = 0

        def cost(v: int) -> tuple[int, int, int]:
            waiting = (touched | around[v]) & ~(done | 1 << v)
            return waiting.bit_count(), -(around[v] & done).bit_count(), v

        while left:
            vertex = min(left, key=cost)
            left.remove(vertex)
            number[vertex] = len(number)
            done, touched = done | 1 << vertex, touched | around[vertex]
        return Graph(self.n_vertices, tuple((number[u], number[v]) for u, v in self.edges))


def _checked_edge(edge: Iterable[int], n_vertices: int) -> Edge:
    ends = list(edge) if np.iterable(edge) else []
    if len(ends) != 2 or not all(isinstance(end, Integral) for end in ends):
        raise InputError(f"An edge is a pair of whole numbers, such as (0, 1), not {edge!r:.60}.")
    u, v = sorted(int(end) for end in ends)
    if u < 0 or v >= n_vertices:
        raise InputError(
            f"The edge ({u}, {v}) names a vertex that does not exist. "
            f"There are {n_vertices} vertices, numbered from 0."
        )
    if u == v:
        raise InputError(f"The edge ({u}, {v}) joins a vertex to itself. Leave it out.")
    return u, v


def grid_edges(side: int) -> list[Edge]:
    """The edges of a square grid whose vertices are numbered row by row: rows first."""
    side = whole_number(side, "The grid's side", 1, int(MAX_VERTICES**0.5))
    along_rows = [(v, v + 1) for v in range(side**2) if (v + 1) % side]
    return along_rows + [(v, v + side) for v in range(side**2 - side)]


def exact_independent_sets(n_vertices: int, edges: Edges) -> int:
    count = exact_count(Graph.checked(n_vertices, edges))
    if count is None:
        raise InputError("This graph is too densely connected for an exact count.")
    return count


def exact_count(graph: Graph) -> int | None:
    """None if the graph is too wide, both in the order given and in one that suits its shape."""
    for work in (MAX_EXACT_WORK // 100, MAX_EXACT_WORK):
        for numbered in (graph, graph.renumbered):
            if count := _count_within(numbered, work):
                return count
    return None


def _count_within(graph: Graph, work: int) -> int | None:
    """Decide the vertices in turn, and merge the choices that block the same later vertices.

    Like variable elimination, this is quick on narrow graphs and exponential in the width.
    It gives up, with None, after so much work.
    """
    ways = Counter({0: 1})  # blocked vertices as bits, the next vertex lowest -> choices so far
    for vertex, neighbours in enumerate(graph.neighbour_bits):
        work -= len(ways)
        if work < 0:
            return None
        earlier, ways = ways, Counter()
        for blocked, count in earlier.items():
            ways[blocked >> 1] += count
            if not blocked & 1:
                ways[(blocked | neighbours >> vertex) >> 1] += count
    return ways.total()
