"""The trace of Gibbs chains on a network, and whether they have converged."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sampling_core.errors import NoEstimate
from sampling_core.estimates import (
    ALIKE,
    BROKEN,
    FEW_SCOUTS,
    IMAGINED_DRAWS,
    ONE_CHAIN,
    Estimate,
    Running,
)
from sampling_core.networks import convergence
from sampling_core.networks.blocks import Block
from sampling_core.networks.conditionals import Group, conditional_cdf
from sampling_core.networks.evidence import Evidence
from sampling_core.networks.model import Network
from sampling_core.networks.questions import NetworkTrace, lengths, named
from sampling_core.results.trace import Variable
from sampling_core.type_aliases import Bools, Floats, Ints

BURN_IN = 5
"""One part in this many of a run is left out, from its start."""
MIN_SWEEPS = 10
"""A shorter run cannot be judged."""
MOST_PERSISTENCE = 0.5
"""Between the halves of a run. Past it, chains that did not start fairly are still biased."""
STUCK = 0.9
LEAST_SCOUTS = 8
DRIFTING = "the first and second halves of the run give different estimates"
SCOUTS_DISAGREE = "extra chains that were started in unlikely states give a different estimate"


class NotConverged(NoEstimate):
    """The chains disagree, so their average may be far from the posterior."""


@dataclass(frozen=True, eq=False)
class BlockUpdate:
    """One decision of the first chain. `before` and `after` hold every variable's state."""

    block: Block
    before: Ints
    conditional: Floats
    u: float
    after: Ints


class Stretches(NamedTuple):
    """The share of a stretch that was spent in one state: (lengths of run, chains and scouts)."""

    whole: Floats
    warming: Floats
    """The later half of the burn-in."""
    kept: Floats
    """After the burn-in. Its halves follow."""
    early: Floats
    late: Floats


def _stretches(values: NDArray[Any], sweeps: Ints) -> Stretches:
    """`values` has a row for the start and for each sweep."""
    burnt = sweeps // BURN_IN
    middle = (burnt + sweeps) // 2
    # Only the totals at the stretches' ends are needed, and those are often few.
    ends, place = np.unique(np.r_[0, burnt // 2, burnt, middle, sweeps], return_inverse=True)
    kind = np.result_type(values, np.int32)
    sums = np.add.reduceat(values[: sweeps.max() + 1], np.r_[0, ends[:-1] + 1], dtype=kind)
    to_warm, to_burnt, to_middle, to_end = np.split(sums.cumsum(axis=0)[place[1:]], 4)
    return Stretches(
        to_end / (sweeps + 1)[:, None],
        (to_burnt - to_warm) / np.maximum(burnt - burnt // 2, 1)[:, None],
        (to_end - to_burnt) / (sweeps - burnt)[:, None],
        (to_middle - to_burnt) / np.maximum(middle - burnt, 1)[:, None],
        (to_end - to_middle) / (sweeps - middle)[:, None],
    )


@dataclass(frozen=True, eq=False, repr=False)
class NetworkChains(NetworkTrace):
    net: Network
    evidence: Evidence
    groups: tuple[Group, ...]
    history: Ints
    """(start and sweeps, variables, chains and then scouts)"""
    uniforms: Floats
    """(sweeps, blocks), for the first chain."""
    chains: int
    start_draws: int
    fair_starts: bool
    """The starts follow the posterior already, so even slow chains give a sound average."""
    broken: bool

    @property
    def sweeps(self) -> int:
        return len(self.history) - 1

    @property
    def blocks(self) -> list[Block]:
        """In the order of a sweep. Most hold one variable."""
        return [block for group in self.groups for block in group.blocks]

    @property
    def cost(self) -> Ints:
        """Variables visited up to each sweep, with the starting draws and without the scouts."""
        redrawn = sum(len(group.variables) for group in self.groups)
        start = self.start_draws * len(self.net)
        return self.chains * (start + redrawn * np.arange(1, self.sweeps + 1))

    @property
    def states(self) -> Ints:  # type: ignore[override]
        return self.history.swapaxes(0, 1)

    @property
    def samples(self) -> NDArray[Any]:
        """(chains, sweeps): a record of state names for each sweep after the burn-in."""
        return named(self.net, self._kept_states)

    @property
    def variables(self) -> list[Variable]:
        return self._unobserved(self._kept_states)

    @property
    def _kept_states(self) -> Ints:
        return self.history[self.sweeps // BURN_IN + 1 :, :, : self.chains].transpose(1, 2, 0)

    def posterior(self, query: str) -> dict[str, float]:
        if reason := self.disagreement(query):
            raise NotConverged(
                f"Not converged after {self.sweeps:,} sweeps: {reason}. Run more sweeps, or use "
                "net.pruned to remove the variables that the query does not need. "
                "To see the values anyway, call estimate()."
            )
        return super().posterior(query)

    def _by_state(self, query: str) -> Estimate[Floats]:
        end, drawn = np.array([self.sweeps]), self.states[self.net.index(query)]
        stretches = [_stretches(drawn == i, end) for i in range(len(self.net[query].states))]
        estimate = self._averaged(Stretches(*map(np.vstack, zip(*stretches, strict=True))))
        return estimate.withhold(reason := self.disagreement(query), bool(reason))

    def _mean(self, values: NDArray[Any], about: list[str]) -> Estimate[float]:
        end = np.array([self.sweeps])
        stretches = _stretches(values, end)
        doubts = self._doubts([stretches], about, end)
        mean: Estimate[float] = self._averaged(stretches).withhold(doubts, doubts != "").last
        unseen = max(values.min(), 1 - values.max()) / (self.chains * self.sweeps)
        return replace(mean, error=float(np.hypot(mean.error, IMAGINED_DRAWS**0.5 * unseen)))

    def running(self, query: str, state: str, sweeps: ArrayLike | None = None) -> Running:
        """The estimate of P(query = state | evidence) after each sweep, or after each of `sweeps`.

        Each is judged as if the run had ended there.
        """
        done = lengths(sweeps, self.sweeps, "sweeps")
        drawn = self.states[self.net.index(query)]
        stretches = _stretches(drawn == self.net[query].state_index(state), done)
        doubts = self.disagreements(query, done)
        return self._averaged(stretches).withhold(doubts, doubts != "")

    def running_by_chain(self, query: str, state: str) -> Floats:
        """(sweeps, chains): each chain's own estimate, had the run ended at that sweep."""
        drawn = self.history[:, self.net.index(query), : self.chains]
        hits = np.cumsum(drawn == self.net[query].state_index(state), axis=0)
        done = np.arange(1, self.sweeps + 1)
        return np.asarray((hits[done] - hits[done // BURN_IN]) / (done - done // BURN_IN)[:, None])

    def converged(self, query: str) -> bool:
        return self.disagreement(query) is None

    def disagreement(self, query: str) -> str | None:
        """Why the chains' answer to this query cannot be trusted, or None."""
        return self.disagreements(query, np.array([self.sweeps]))[0] or None

    def disagreements(self, query: str, sweeps: Ints) -> NDArray[np.object_]:
        """The same after each of these numbers of sweeps, with "" for none."""
        return self._doubts(self._each_state(query, sweeps), [query], sweeps)

    def _doubts(
        self, asked: list[Stretches], about: list[str], sweeps: Ints
    ) -> NDArray[np.object_]:
        doubts = np.full(len(sweeps), "", dtype=object)
        # Fair starts need not be forgotten, so nothing that a scout finds can speak against them.
        for reason, where in () if self.fair_starts else self._checks(asked, about, sweeps):
            doubts[where] = reason
        doubts[sweeps < MIN_SWEEPS] = f"the run has fewer than {MIN_SWEEPS} sweeps"
        return doubts

    def _checks(
        self, asked: list[Stretches], about: list[str], sweeps: Ints
    ) -> Iterator[tuple[str, Bools]]:
        """Reasons for doubt, the gravest last, each with the lengths of run at which it holds."""
        chains = self.chains
        for *_, early, late in asked:
            yield DRIFTING, convergence.drifting(early[:, :chains], late[:, :chains])
            yield SCOUTS_DISAGREE, convergence.apart(late[:, :chains], late[:, chains:])
        relevant = [n for n in self.net.pruned([*about, *self.evidence]) if n not in self.evidence]
        for name in sorted(relevant, key=lambda name: name in about):
            for shares in self._each_state(name, sweeps):
                persistence = convergence.persistence(shares.early, shares.late)
                if (persistence > MOST_PERSISTENCE).any():
                    links = [convergence.linked(shares.kept, each.kept) for each in asked]
                    yield (
                        f"the variable {name} changes its state too rarely",
                        (persistence > MOST_PERSISTENCE) & np.any(links, 0),
                    )
                    yield (
                        f"different chains keep giving different answers for {name}",
                        persistence > STUCK,
                    )

    def _each_state(self, variable: str, sweeps: Ints) -> list[Stretches]:
        """Of two states, one says it all."""
        drawn, count = self.states[self.net.index(variable)], len(self.net[variable].states)
        known = self._at_the_end if sweeps.tolist() == [self.sweeps] else {}
        if variable not in known:
            known[variable] = [
                _stretches(drawn == s, sweeps) for s in range(count if count > 2 else 1)
            ]
        return known[variable]

    @cached_property
    def _at_the_end(self) -> dict[str, list[Stretches]]:
        """A summary asks about every variable, and each question checks all the others."""
        return {}

    def update(self, sweep: int, place: int) -> BlockUpdate:
        """How the first chain redrew `blocks[place]` in a sweep. Both count from 0."""
        old, new = (self.history[done, :, 0].astype(int) for done in (sweep, sweep + 1))
        blocks = self.blocks
        block = blocks[place]
        redrawn = np.zeros(len(self.net), dtype=bool)
        redrawn[[variable for earlier in blocks[:place] for variable in earlier.variables]] = True
        before = np.where(redrawn, new, old)
        redrawn[list(block.variables)] = True
        group = next(group for group in self.groups if block in group.blocks)
        cdf = conditional_cdf(group, before[:, None])[
            group.blocks.index(block), 0, : len(block.states)
        ]
        u = float(self.uniforms[sweep, place])
        return BlockUpdate(block, before, np.diff(cdf, prepend=0), u, np.where(redrawn, new, old))

    def _averaged(self, shares: Stretches) -> Running:
        """Chains are independent, so their spread allows for the correlation inside each.

        They may all have missed a rare, long stay in a state. So the variance includes imagined
        chains that stray as far as any chain or scout did, its start included. It also includes
        what may be left of the starts, going by how much the burn-in differed.
        """
        kept, chains = shares.kept[:, : self.chains], self.chains
        mean = kept.mean(axis=1)
        farthest = np.abs(shares.whole - mean[:, None]).max(axis=1)
        variance = kept.var(axis=1) / max(chains - 1, 1) + IMAGINED_DRAWS * (farthest / chains) ** 2
        if not self.fair_starts:
            variance += convergence.lingering(*(each[:, :chains] for each in shares[:3])) ** 2
        is_unchecked = shares.whole.shape[1] - chains < LEAST_SCOUTS
        return (
            Estimate(mean, np.sqrt(variance))
            .withhold(ALIKE, np.ptp(kept, axis=1) == 0)
            .withhold(FEW_SCOUTS, is_unchecked)
            .withhold(ONE_CHAIN, chains == 1)
            .withhold(BROKEN, self.broken)
        )
