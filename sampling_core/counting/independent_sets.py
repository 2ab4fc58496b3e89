"""Counting a graph's independent sets, one edge at a time.

With no edges all 2^V subsets are independent. Each edge rules out the sets that hold both of
its ends, and the share that survives is at least 3/4, so samples estimate it well.
"""

from dataclasses import dataclass, replace

import numpy as np

from sampling_core.checks import whole_number
from sampling_core.counting.graphs import Edge, Edges, Graph, exact_count
from sampling_core.counting.product import MIN_SAMPLES, Population, RatioProduct
from sampling_core.errors import InputError
from sampling_core.randomness import streams
from sampling_core.type_aliases import Bools, Progress, Seed, unwatched

FAST_MIXING_DEGREE = 5
MAX_CELLS = 200_000_000
SWEEPS = 3
TRAPPED = 3
"""Standard errors from the exact count, past which a run gets no error bar."""
SHOWN_SAMPLES = 3
SHOWN_EDGES = 200


@dataclass(frozen=True)
class IndependentSetCount(RatioProduct):
    edges: tuple[Edge, ...]
    """In the order in which they were added."""
    shown: list[Bools]
    """For each of the first edges, the first few sets that it tested: (samples, vertices)."""
    example: Bools
    """One of the final samples: an independent set of the whole graph."""
    n: int
    """The samples behind each ratio."""


def count_independent_sets(
    n_vertices: int,
    edges: Edges,
    *,
    n: int = 40_000,
    rng: Seed = None,
    checked: bool = True,
    progress: Progress = unwatched,
) -> IndependentSetCount:
    """Estimate the number of independent sets, with n samples per edge. Vertices count from 0.

    If a vertex has more than 5 neighbours, the samples can miss most of the sets without any
    warning sign. The estimate is then compared with the exact count, and an error is raised if that
    is not possible or they differ too much. `checked=False` skips the comparison, and gives the
    estimate with no standard error.
    """
    graph = Graph.checked(n_vertices, edges)
    n = whole_number(n, "The number of samples", MIN_SAMPLES, MAX_CELLS // (graph.n_vertices + 20))
    order_rng, chain_rng, copy_rng = streams(rng, 3)
    is_sparse = graph.max_degree <= FAST_MIXING_DEGREE
    exact = _count_to_check(graph) if checked and not is_sparse else None
    order = graph.edges if is_sparse else _shuffled(graph.edges, order_rng)

    sets = chain_rng.integers(2, size=(graph.n_vertices, n), dtype=bool)  # each column is one set
    population = Population(n, copy_rng)
    neighbours: dict[int, list[int]] = {}
    shown, copies = [], 0
    for added, (u, v) in enumerate(order):
        if added < SHOWN_EDGES:
            shown.append(sets[:, :SHOWN_SAMPLES].T.copy())
        kept = ~(sets[u] & sets[v])
        if not kept.any():
            raise InputError(f"All {n} samples were rejected at the edge ({u}, {v}). Increase n.")
        lost, copied = population.narrow(kept)
        sets[:, lost] = sets[:, copied]
        neighbours.setdefault(u, []).append(v)
        neighbours.setdefault(v, []).append(u)
        copies += len(lost)
        # In a dense graph most edges reject very few samples, so wait until there are enough copies
        # before running the Gibbs sweeps.
        if is_sparse or copies > n / 20:
            sets, copies = gibbs_sweeps(sets, neighbours, SWEEPS, chain_rng), 0
        progress((added + 1) / len(order))

    product = population.product(start=2.0**graph.n_vertices)
    if not (is_sparse or (exact and _passes_check(product, n, exact))):
        product = replace(product, doubt="the samples may have missed many of the independent sets")
    return IndependentSetCount(
        **vars(product), edges=order, shown=shown, example=sets[:, 0].copy(), n=n
    )


def gibbs_sweeps(
    sets: Bools, neighbours: dict[int, list[int]], sweeps: int, rng: np.random.Generator
) -> Bools:
    """Update each vertex in turn. If no neighbour is in the set, it is in with probability 1/2."""
    bits = np.packbits(sets, axis=1)  # store eight chains in each byte, for speed
    for _ in range(sweeps):
        coins = rng.integers(256, size=bits.shape, dtype=np.uint8)
        for vertex in range(len(bits)):
            blocked = np.bitwise_or.reduce(bits[neighbours.get(vertex, [])])
            bits[vertex] = coins[vertex] & ~blocked
    return np.unpackbits(bits, axis=1, count=sets.shape[1]).view(bool)


def _shuffled(edges: tuple[Edge, ...], rng: np.random.Generator) -> tuple[Edge, ...]:
    """Where the chain may be slow, the order of the edges matters.

    In a complete bipartite graph the chain cannot cross between the sets on the left and those
    on the right. Edges added vertex by vertex starve one side of samples, and halve the count.
    """
    return tuple(edges[i] for i in rng.permutation(len(edges)))


def _count_to_check(graph: Graph) -> int:
    if exact := exact_count(graph):
        return exact
    raise InputError(
        f"A vertex has {graph.max_degree} neighbours. With more than {FAST_MIXING_DEGREE}, the "
        "samples can miss most of the sets without any warning sign, and this graph is too "
        "densely connected to check them against an exact count. "
        "Pass checked=False for an estimate with no standard error."
    )


def _passes_check(product: RatioProduct, n: int, exact: int) -> bool:
    """No error bar can show sets that no sample reached. An exact count can."""
    # Trapped samples may claim a huge error, so it counts only up to twice that of fresh ones.
    if_fresh = np.sqrt((1 / product.ratios - 1).sum() / n)
    miss = abs(np.log(product.estimate / exact))
    is_near = bool(miss <= TRAPPED * np.minimum(product.log_errors[-1], 2 * if_fresh))
    if not is_near and miss > 0.1:  # A smaller miss may be bad luck.
        raise InputError(
            f"The samples were trapped among some of the sets, which can happen once a vertex has "
            f"more than {FAST_MIXING_DEGREE} neighbours. They estimate {product.estimate:.3g}, "
            f"but exact_independent_sets gives {exact:.3g}. Use that, or increase n."
        )
    return is_near
