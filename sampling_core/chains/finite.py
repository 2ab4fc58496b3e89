"""A Markov chain on a few states, about which everything can be worked out exactly."""

import math
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse.csgraph import connected_components, shortest_path

from sampling_core.checks import MAX_NUMBERS, chance_rows, check_size, finite_array, whole_number
from sampling_core.densities.statistic import Statistic, for_each_state
from sampling_core.errors import InputError
from sampling_core.estimates import Estimate, Running, needs_about
from sampling_core.randomness import generator
from sampling_core.results.trace import Trace, Variable, numbered
from sampling_core.type_aliases import Floats, Ints, Seed

MOST_STATES = 500


class MarkovChain:
    """`matrix[i][j]` is the probability of moving from state i to state j. States count from 0."""

    def __init__(self, matrix: ArrayLike) -> None:
        rows = finite_array(matrix, "The matrix's entries")
        if rows.ndim != 2 or rows.shape[0] != rows.shape[1] or not 0 < len(rows) <= MOST_STATES:
            raise InputError(f"The matrix must be square, with at most {MOST_STATES} rows.")
        self.matrix = chance_rows(rows, "Row")

    def __len__(self) -> int:
        return len(self.matrix)

    @cached_property
    def closed_classes(self) -> list[Ints]:
        """The groups of states that all lead to each other, and that the chain never leaves."""
        count, group = connected_components(self.matrix > 0, connection="strong")
        closed = [g for g in range(count) if not self.matrix[group == g][:, group != g].any()]
        return sorted((np.flatnonzero(group == g) for g in closed), key=min)

    @cached_property
    def stationaries(self) -> Floats:
        """One for each closed class. Every mixture of them is stationary too."""
        found = np.zeros((len(self.closed_classes), len(self)))
        for row, states in zip(found, self.closed_classes, strict=True):
            row[states] = _stationary(self.matrix[np.ix_(states, states)])
        return found

    @property
    def stationary(self) -> Floats:
        """The stationary (invariant) distribution, which is unchanged by a step of the chain."""
        if len(self.stationaries) > 1:
            raise InputError(
                f"This chain has {len(self.stationaries)} closed classes, so it has many "
                "stationary distributions. See `stationaries`, or `long_run(start)`."
            )
        return np.asarray(self.stationaries[0])

    def long_run(self, start: int) -> Floats:
        """The expected fraction of time that the chain spends in each state, in the long run."""
        moves = np.vstack([self.matrix, np.eye(len(self))[self._state(start)]])
        # Each state that is left for good is bypassed in turn. This never subtracts.
        for state in np.setdiff1d(range(len(self)), np.concatenate(self.closed_classes)):
            moves[state, state] = 0
            onward = moves[state] / moves[state].sum()
            moves += np.outer(moves[:, state], onward)
            moves[:, state] = 0
        return np.asarray(moves[-1] @ (self.stationaries.T > 0) @ self.stationaries)

    def rate_from(self, start: int) -> float:
        """The factor by which the distance from `long_run(start)` shrinks, on average per step.

        It is the largest eigenvalue that this start excites, and 1 if the distribution cycles.
        """
        gaps = self.distributions(start, len(self)) - self.long_run(start)
        if abs(gaps[-1]).max() < 1e-15:  # It has arrived, and only rounding is left.
            return 0
        _, sizes, directions = np.linalg.svd(gaps)
        basis = directions[sizes > 1e-10]
        return float(abs(np.linalg.eigvals(basis @ self.matrix @ basis.T)).max(initial=0))

    @cached_property
    def period(self) -> int:
        """The chain returns to a state only at multiples of this, in any closed class."""
        periods = []
        for states in self.closed_classes:
            moves = self.matrix[np.ix_(states, states)] > 0
            depth = shortest_path(moves, unweighted=True, indices=0).astype(int)
            periods.append(math.gcd(*(depth[:, None] + 1 - depth)[moves].tolist()))
        return math.lcm(*periods)

    @cached_property
    def second_eigenvalue(self) -> float:
        """Its absolute value. Over many steps, the error shrinks by this factor per step."""
        if self.period > 1 or len(self.closed_classes) > 1:
            return 1.0
        return float(np.sort(np.append(0, abs(np.linalg.eigvals(self.matrix))))[-2])

    def distributions(self, start: int, steps: int) -> Floats:
        """The distribution of the state at the start and after each step: (steps + 1, states)."""
        check_size(
            len(self) * (steps := whole_number(steps, "The number of steps", 0, MAX_NUMBERS))
        )
        rows = [np.eye(len(self))[self._state(start)]]
        for _ in range(steps):
            rows.append(rows[-1] @ self.matrix)
        return np.array(rows)

    def flows(self, distribution: ArrayLike) -> Floats:
        """The probability that moves from i to j in one step."""
        return self._shares(distribution)[:, None] * self.matrix

    @property
    def is_balanced(self) -> bool:
        """Whether detailed balance holds: p(i) T(i → j) = p(j) T(j → i) for the stationary p."""
        flows = self.flows(self.stationaries.sum(axis=0))
        return bool(np.allclose(flows, flows.T, rtol=1e-9, atol=0))

    def accepting(self, target: ArrayLike) -> Floats:
        """The Metropolis–Hastings acceptance probability of each move, for this target.

        This chain is the proposal distribution q. The move from i to j is accepted with probability
        min(1, p(j) q(i | j) / (p(i) q(j | i))), which makes the target p invariant.
        """
        flows = self.flows(target)
        return np.divide(flows.T, flows, out=np.ones_like(flows), where=flows > flows.T)

    def thinned(self, accepting: Floats) -> "MarkovChain":
        """The chain that accepts each move with the given probability, and otherwise stays."""
        moves = self.matrix * accepting
        return MarkovChain(moves + np.diag((self.matrix - moves).sum(axis=1)))

    def walk(self, steps: int, *, start: int = 0, rng: Seed = None) -> "Walk":
        """Simulate the chain, using one uniform number u for each step."""
        u = generator(rng).random(whole_number(steps, "The number of steps", 1, MAX_NUMBERS // 10))
        ends = self.matrix.cumsum(axis=1)
        rows, states = (ends / ends[:, -1:]).tolist(), [self._state(start)]
        for each in u.tolist():
            # the first state whose cumulative probability, in the current row, is above u
            states.append(bisect_right(rows[states[-1]], each))
        return Walk(self, np.array(states), u)

    def _state(self, state: int) -> int:
        return whole_number(state, "The state", 0, len(self) - 1)

    def _shares(self, weights: ArrayLike) -> Floats:
        given = finite_array(weights, "The distribution")
        if given.shape != (len(self),) or given.min() < 0 or not 0 < given.sum() < np.inf:
            raise InputError(f"Give {len(self)} weights, none negative and not all 0.")
        return np.asarray(given / given.sum())


def _stationary(matrix: Floats) -> Floats:
    """Grassmann, Taksar and Heyman's elimination. It never subtracts, so it loses no digits."""
    p, shares = matrix.copy(), np.ones(len(matrix))
    for last in range(len(p) - 1, 0, -1):
        p[:last, last] /= p[last, :last].sum()
        p[:last, :last] += np.outer(p[:last, last], p[last, :last])
    for state in range(1, len(p)):
        shares[state] = shares[:state] @ p[:state, state]
        shares[: state + 1] /= shares[: state + 1].sum()
    return shares


@dataclass(frozen=True, repr=False)
class Walk(Trace):
    takes_burn_in = True

    chain: MarkovChain
    states: Ints
    """The start, then the state after each step."""
    uniforms: Floats

    @property
    def samples(self) -> Ints:
        return self.states[1:]

    @property
    def variables(self) -> list[Variable]:
        return [Variable("z", self.samples[None], numbered(len(self.chain)))]

    def running(self, f: Statistic | int, *, burn_in: int = 0) -> Running:
        """The mean of f so far, or the fraction of the steps that ended in a given state.

        The standard error is calculated from the transition matrix.
        """
        kept = self.samples[whole_number(burn_in, "The burn-in", 0, len(self.samples) - 1) :]
        chain, count = self.chain, np.arange(1, len(kept) + 1)
        if isinstance(f, str) or callable(f):
            values = for_each_state(f, len(chain))
        else:
            values = np.eye(len(chain))[chain._state(f)]
        share = np.cumsum(values[kept]) / count
        if len(chain.closed_classes) > 1:
            return Estimate(share, share).withhold(
                "the long-run average depends on the starting state"
            )
        pi = chain.stationary
        offset = values - pi @ values
        # How many visits a start in each state gains, in all.
        if np.linalg.cond(mixing := np.eye(len(chain)) - chain.matrix + pi) > 1e13:
            return Estimate(share, share).withhold(needs_about(np.inf, "steps"))
        lead = np.linalg.solve(mixing, offset)
        variance = max(float(pi @ (offset * (2 * lead - offset))), 0)
        error = np.sqrt(variance / count + (np.ptp(lead) / 2 / count) ** 2)
        # For one state, this is its share or that of all the others.
        rarest = float(pi @ offset**2 / (abs(offset).max() or 1))
        if rarest <= 1e-12 * abs(values).max():
            return Estimate(share, share).withhold(
                "in the long run, every sample gives the same value"
            )
        needed = 30 * max(variance / rarest**2, np.ptp(lead) / rarest)
        return Estimate(share, error).withhold(needs_about(needed, "steps"), count < needed)
