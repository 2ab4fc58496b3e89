"""An almost uniform sampler of independent sets: pick a vertex, and flip it if that is allowed."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from sampling_core.chains.diagnostics import running_chain_mean
from sampling_core.checks import whole_number
from sampling_core.counting.graphs import Edges, Graph
from sampling_core.errors import InputError
from sampling_core.estimates import BROKEN, Running, after_each_draw
from sampling_core.randomness import generator
from sampling_core.type_aliases import Bools, Floats, Ints, Seed

MAX_VERTICES = 62  # a set is the bits of one 64-bit integer
MAX_STEPS = 1_000_000
MAX_LISTED_SETS = 200_000
MAX_LAW_STEPS = 10_000


@dataclass(frozen=True)
class FlipChain:
    picked: Ints
    """The vertex that each step tried to flip."""
    allowed: Bools
    sets: Bools
    """(steps, vertices): the set after each step."""
    recorded: Bools
    """Which steps give a sample: all of them, unless the chain is broken."""
    graph: Graph
    skip_refused: bool

    def running_size(self, checks: Iterable[int] | None = None) -> Running:
        """The samples' mean number of vertices after each step."""
        sizes = self.sets[self.recorded].sum(axis=1)
        run = running_chain_mean(sizes, checks=checks).withhold(BROKEN, not self.recorded.all())
        return after_each_draw(run, self.recorded)


def flip_chain(
    n_vertices: int, edges: Edges, *, steps: int, rng: Seed = None, skip_refused: bool = False
) -> FlipChain:
    """Run a Markov chain on the independent sets of a graph, starting from the empty set.

    Each iteration picks a random vertex and proposes to add it to the set, or to remove it.
    `skip_refused=True` breaks the sampler, because a rejected proposal then gives no sample.
    """
    graph = _small_graph(n_vertices, edges)
    neighbours = graph.neighbour_bits
    steps = whole_number(steps, "The number of steps", 1, MAX_STEPS)
    picked = generator(rng).integers(len(neighbours), size=steps)
    members, history = 0, []
    for vertex in picked.tolist():
        # A vertex can be flipped if none of its neighbours is in the set. This is always true for a
        # vertex that is in the set already.
        if not members & neighbours[vertex]:
            members ^= 1 << vertex
        history.append(members)
    allowed = np.diff(history, prepend=0) != 0
    recorded = allowed if skip_refused else np.ones(steps, dtype=bool)
    sets = _unpacked(np.array(history), graph.n_vertices)
    return FlipChain(picked, allowed, sets, recorded, graph, skip_refused)


@dataclass(frozen=True)
class FlipLaw:
    """The chain's exact behaviour, on a graph small enough to list every independent set."""

    sets: Bools
    """(sets, vertices), the empty set first."""
    transitions: sparse.csr_array
    """From one recorded sample (row) to the next (column)."""
    limit: Floats
    """The fraction of the samples that equal each set, in the long run."""

    @property
    def sizes(self) -> Floats:
        """The long-run fraction of the samples that have 0, 1, 2, … vertices."""
        return np.bincount(self.sets.sum(axis=1), self.limit).astype(float)

    @property
    def mean_size(self) -> float:
        return float(self.limit @ self.sets.sum(axis=1))

    @property
    def limit_distance(self) -> float:
        return _distance_from_uniform(self.limit)

    def distances(self, steps: int, *, averaged: bool = False) -> Floats:
        """The total variation distance from the uniform distribution after 0 to `steps` samples.

        The chain starts from the empty set. With `averaged`, the distance is for the expected
        fraction of visits to each set so far. These fractions converge even for a periodic chain,
        whose sets alternate between odd and even sizes.
        """
        steps = whole_number(steps, "The number of steps", 0, MAX_LAW_STEPS)
        forward = self.transitions.T
        now, visits = np.zeros(len(self.sets)), np.zeros(len(self.sets))
        now[0] = 1
        distances = np.empty(steps + 1)
        for step in range(steps + 1):
            visits += now
            distances[step] = _distance_from_uniform(visits / (step + 1) if averaged else now)
            now = forward @ now
        return distances


def flip_law(n_vertices: int, edges: Edges, *, skip_refused: bool = False) -> FlipLaw:
    """List every independent set, and find the chain's exact transition matrix and its limit."""
    neighbours = _small_graph(n_vertices, edges).neighbour_bits
    # the list stays sorted, because each new vertex is a higher bit
    sets = np.zeros(1, dtype=np.int64)
    for vertex, around in enumerate(neighbours):
        sets = np.concatenate([sets, sets[sets & around == 0] | 1 << vertex])
        if len(sets) > MAX_LISTED_SETS:
            raise InputError(f"This graph has over {MAX_LISTED_SETS:,} independent sets to list.")
    allowed = sets[:, None] & np.array(neighbours) == 0
    after = np.where(allowed, sets[:, None] ^ 1 << np.arange(len(neighbours)), sets[:, None])
    recorded = allowed if skip_refused else np.ones_like(allowed)
    moves = recorded.sum(axis=1)
    source = np.nonzero(recorded)[0]
    transitions = sparse.csr_array(
        (1 / moves[source], (source, np.searchsorted(sets, after[recorded])))
    )
    # Every move can be reversed, so the long-run probability of a set is proportional to the number
    # of recorded moves from it.
    return FlipLaw(_unpacked(sets, len(neighbours)), transitions, limit=moves / moves.sum())


def _small_graph(n_vertices: int, edges: Edges) -> Graph:
    n_vertices = whole_number(n_vertices, "The number of vertices", 1, MAX_VERTICES)
    return Graph.checked(n_vertices, edges)


def _unpacked(sets: Ints, n_vertices: int) -> Bools:
    members: Bools = sets[:, None] >> np.arange(n_vertices) & 1 == 1
    return members


def _distance_from_uniform(shares: Floats) -> float:
    return float(np.abs(shares - 1 / len(shares)).sum() / 2)
