"""Three samplers answer one query many times over, at equal cost.

Cost is the number of variables visited: drawn, weighted or redrawn. All three get the network
without the variables that the answer does not depend on, as the exact method does.
"""

import math
from dataclasses import dataclass

import numpy as np

from sampling_core.checks import whole_number
from sampling_core.errors import InputError, NoEstimate
from sampling_core.estimates import log_spaced
from sampling_core.logs import effective_size
from sampling_core.networks.elimination import (
    TooLargeForExact,
    evidence_probability,
    exact_posterior,
)
from sampling_core.networks.evidence import Evidence
from sampling_core.networks.forward import ancestral_sample, likelihood_weighting
from sampling_core.networks.gibbs import network_gibbs
from sampling_core.networks.model import Network
from sampling_core.networks.samples import NetworkSamples
from sampling_core.randomness import streams
from sampling_core.type_aliases import Floats, Ints, Progress, Seed, unwatched

CHAINS = 16
START_DRAWS = 4
"""Fewer than a long run would take, since the race charges Gibbs for its starting draws."""
CHECKPOINTS = 60
CLEAR_LEAD = 2.5
"""Standard errors by which a winner must be ahead."""


@dataclass(frozen=True, eq=False)
class Runner:
    """One method's results."""

    name: str
    estimates: Floats
    """(repeats, checkpoints, states); NaN where a run has no estimate yet."""
    exact: Floats
    samples: float = 0
    """Samples, or sweeps of one chain, in a whole run."""
    useful_share: float = math.nan
    """ESS over samples, which for rejection is the share kept."""
    declined: str = ""

    @property
    def squared_errors(self) -> Floats:
        """Half the squared distance, which for two states is the square of the plain error."""
        return np.asarray(((self.estimates - self.exact) ** 2).sum(axis=-1) / 2)

    @property
    def error(self) -> Floats:
        """Root mean square over the repeats; NaN until every one of them has an estimate."""
        return np.asarray(np.sqrt(self.squared_errors.mean(axis=0)))

    @property
    def waiting(self) -> Ints:
        """The runs with no estimate yet, at each checkpoint."""
        return np.asarray(np.isnan(self.estimates[:, :, 0]).sum(axis=0))

    @property
    def unfinished(self) -> int:
        return int(self.waiting[-1])

    @property
    def worth(self) -> float:
        """How many independent draws from the posterior one sample is worth, going by the error."""
        # Runs that all missed a rare state agree closely, which says nothing of their worth.
        if self.unfinished or not np.ptp(self.estimates[:, -1], axis=0).any():
            return math.nan
        of_one_draw = (self.exact * (1 - self.exact)).sum() / 2
        return float(of_one_draw / self.error[-1] ** 2 / self.samples)


@dataclass(frozen=True, eq=False)
class Race:
    costs: Ints
    """The cost of one run at each checkpoint."""
    evidence_probability: float
    rejection: Runner
    weighting: Runner
    gibbs: Runner
    net: Network
    """As it was given, with the variables that the race left out."""
    query: str
    evidence: Evidence

    @property
    def runners(self) -> tuple[Runner, Runner, Runner]:
        return self.rejection, self.weighting, self.gibbs

    @property
    def repeats(self) -> int:
        return len(self.rejection.estimates)

    @property
    def ranking(self) -> list[Runner]:
        """Those whose runs all ended with an estimate, smallest error first."""
        finished = [runner for runner in self.runners if not runner.unfinished]
        return sorted(finished, key=lambda runner: runner.error[-1])

    @property
    def winners(self) -> list[Runner]:
        """The best, and any whose gap to it could be chance."""
        ranking = self.ranking
        return ranking[:1] + [r for r in ranking[1:] if not _clearly_ahead(ranking[0], r)]


def race(
    net: Network,
    query: str,
    evidence: Evidence | None = None,
    *,
    budget: int,
    repeats: int = 40,
    rng: Seed = None,
    progress: Progress = unwatched,
) -> Race:
    """Compare rejection, likelihood weighting and Gibbs: `repeats` runs each, at cost `budget`."""
    budget = whole_number(budget, "budget", least=100, most=1_000_000)
    repeats = whole_number(repeats, "repeats", least=2, most=250)
    try:
        exact = np.array(list(exact_posterior(net, query, evidence).values()))
    except TooLargeForExact as error:
        raise TooLargeForExact(f"The comparison needs the exact answer. {error}") from None
    evidence = dict(evidence or {})
    if exact.max() == 1:
        certain = net[query].states[int(exact.argmax())]
        raise InputError(
            f"{query} is certain to be {certain} here, so there is no error to compare. "
            "Choose another query variable, or change the evidence."
        )
    whole, net = net, net.pruned([query, *evidence])
    costs = log_spaced(budget / 100, budget, CHECKPOINTS)
    rejection_rng, weighting_rng, gibbs_rng = streams(rng, 3)

    # Every sample visits at least the variables up to the first observed one. This limits the
    # number of samples that the budget can pay for.
    cheapest = min(map(net.index, evidence), default=len(net) - 1) + 1
    rejected, weighted = [], []
    for done in range(repeats):
        run = ancestral_sample(net, evidence, n=budget // cheapest + 1, rng=rejection_rng)
        rejected.append(_one_pass(run, query, costs))
        run = likelihood_weighting(net, evidence, n=budget // len(net) + 1, rng=weighting_rng)
        weighted.append(_one_pass(run, query, costs))
        progress(0.5 * (done + 1) / repeats)
    return Race(
        costs,
        evidence_probability(net, evidence),
        _runner("rejection", rejected, exact),
        _runner("likelihood weighting", weighted, exact),
        _gibbs(net, query, evidence, exact, costs, repeats, gibbs_rng, progress),
        whole,
        query,
        evidence,
    )


def _one_pass(run: NetworkSamples, query: str, costs: Ints) -> tuple[Floats, int, float]:
    """The estimate at each checkpoint, the samples paid for, and their effective number."""
    paid = np.searchsorted(run.cost, costs, side="right")
    log_weights = run.log_weights[: paid[-1]]
    width = len(run.net[query].states)
    checkpoint = np.repeat(np.arange(len(costs)), np.diff(paid, prepend=0))
    cell = checkpoint * width + run.states[run.net.index(query), : paid[-1]]
    with np.errstate(invalid="ignore"):
        weights = np.nan_to_num(np.exp(log_weights - log_weights.max(initial=-np.inf)))
        totals = np.bincount(cell, weights, len(costs) * width).reshape(-1, width).cumsum(axis=0)
        return (
            totals / totals.sum(axis=1, keepdims=True),
            int(paid[-1]),
            effective_size(log_weights),
        )


def _runner(name: str, runs: list[tuple[Floats, int, float]], exact: Floats) -> Runner:
    estimates, samples, ess = zip(*runs, strict=True)
    share = sum(ess) / max(sum(samples), 1)
    return Runner(name, np.array(estimates), exact, sum(samples) / len(runs), share)


def _gibbs(
    net: Network,
    query: str,
    evidence: Evidence,
    exact: Floats,
    costs: Ints,
    repeats: int,
    rng: Seed,
    progress: Progress,
) -> Runner:
    """Chains are independent, so all the repeats run side by side as one set of chains."""
    estimates = np.full((repeats, len(costs), len(exact)), np.nan)
    sweeps = int(costs[-1] // CHAINS - START_DRAWS * len(net)) // (len(net) - len(evidence))
    if sweeps < 1:
        return Runner(
            "Gibbs", estimates, exact, declined="Starting the chains would use up the whole budget."
        )
    try:
        run = network_gibbs(
            net,
            evidence,
            sweeps=sweeps,
            chains=CHAINS * repeats,
            start_draws=START_DRAWS,
            scouts=0,
            rng=rng,
            progress=lambda done: progress(0.5 + 0.5 * done),
        )
    except NoEstimate as reason:
        return Runner("Gibbs", estimates, exact, declined=str(reason))
    paid = np.searchsorted(run.cost // repeats, costs, side="right")
    for index, state in enumerate(net[query].states):
        by_chain = run.running_by_chain(query, state)[paid[paid > 0] - 1]
        estimates[:, paid > 0, index] = by_chain.reshape(-1, CHAINS, repeats).mean(axis=1).T
    return Runner("Gibbs", estimates, exact, sweeps * CHAINS)


def _clearly_ahead(first: Runner, second: Runner) -> bool:
    """Compares the log of the ratio of mean squared errors with its standard error."""
    a, b = first.squared_errors[:, -1], second.squared_errors[:, -1]
    if a.mean() == 0:
        return bool(b.mean() > 0)
    spread = math.sqrt(sum(each.var(ddof=1) / each.mean() ** 2 for each in (a, b)) / len(a))
    return math.log(b.mean() / a.mean()) > max(CLEAR_LEAD * spread, 1e-9)
