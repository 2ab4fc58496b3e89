"""What the traces of all network samplers share: samples by name, and the questions about them."""

import re
from abc import abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sampling_core.checks import check_size, finite_array, real_array, whole_number
from sampling_core.errors import InputError
from sampling_core.estimates import Estimate
from sampling_core.functions import MISUSE, check_pointwise
from sampling_core.networks.evidence import Evidence, observe
from sampling_core.networks.model import Network
from sampling_core.randomness import generator
from sampling_core.results.trace import Trace, Variable
from sampling_core.type_aliases import Floats, Ints

PROBES = 4_000
Question = str | Callable[[NDArray[Any]], Any]
"""A variable's name, an event such as "lung = yes and smoke = no", or a function of `samples`."""


class NetworkTrace(Trace):
    net: Network
    evidence: Evidence
    states: Ints
    """The first axis is for the variables."""

    def estimate(self, query: Question, *, burn_in: int = 0) -> Estimate[Any]:  # type: ignore[override]
        """For a variable's name, P(query | evidence) with an entry for each state. Else a mean."""
        self._burnt(burn_in)
        if isinstance(query, str) and (query in self.net or "=" not in query):
            return self._by_state(query).with_labels(self.net[query].states)
        if isinstance(query, str):
            event = _event(query)
            hits = [self.states[v] == state for v, state in observe(self.net, event).items()]
            return self._mean(np.logical_and.reduce(hits), list(event))
        # A rare state may give f a huge value that no sample has met. The error must allow for it.
        values, probes = _values(query, named(self.net, self.states)), self._probes()
        check_pointwise(query, probes[:8], "f")
        possible = np.r_[values.min(), values.max(), _values(query, probes, may_fail=True)]
        low, span = possible.min(), np.ptp(possible) or 1
        mean = self._mean((values - low) / span, list(self.net))
        return Estimate(float(low + span * mean.value), float(span * mean.error), mean.withheld)

    def _probes(self) -> NDArray[Any]:
        """Samples in which all states are equally likely."""
        sizes = np.array(self.net.sizes)[:, None]
        states = generator(0).integers(sizes, size=(len(sizes), PROBES))
        for variable, state in observe(self.net, self.evidence).items():
            states[variable] = state
        return named(self.net, states)

    def posterior(self, query: str) -> dict[str, float]:
        """P(query | evidence), by state. Raises `NoEstimate` if the run cannot be trusted."""
        states = self.net[query].states
        return dict(zip(states, self.estimate(query).trusted().tolist(), strict=True))

    def standard_error(self, query: str) -> dict[str, float]:
        """The error of `posterior`, by state. Where it is NaN, `estimate` gives the reason."""
        return dict(zip(self.net[query].states, self.estimate(query).error.tolist(), strict=True))

    def marginal(self, variable: Variable, burn_in: int = 0) -> Estimate[Any]:
        return self.estimate(variable.name)

    def _unobserved(self, states: Ints, log_weights: Floats | None = None) -> list[Variable]:
        return [
            Variable(node.name, draws, node.states, log_weights)
            for node, draws in zip(self.net.nodes, states, strict=True)
            if node.name not in self.evidence
        ]

    @abstractmethod
    def _by_state(self, query: str) -> Estimate[Floats]: ...

    @abstractmethod
    def _mean(self, values: NDArray[Any], about: list[str]) -> Estimate[float]:
        """Of a number from 0 to 1 for each sample, which depends on the variables in `about`."""


def lengths(asked: ArrayLike | None, most: int, unit: str) -> Ints:
    """The lengths of run at which to give an estimate. By default, they are all."""
    done = np.arange(1, most + 1) if asked is None else np.ravel(asked)
    for extreme in (done.min(initial=most), done.max(initial=0)):
        whole_number(extreme, f"A number of {unit}", 1, most)
    return done


def named(net: Network, states: Ints) -> NDArray[Any]:
    """A record for each sample, so that `samples["lung"]` has the names of that one's states."""
    check_size(states.size)
    records = np.empty(states.shape[1:], [(name, object) for name in net])
    for node, drawn in zip(net.nodes, states, strict=True):
        records[node.name] = np.array(node.states, dtype=object)[drawn]
    return records


def _event(text: str) -> dict[str, str]:
    parts = [re.split(r"\s*==?\s*", part, maxsplit=1) for part in re.split(r",| and |&", text)]
    event = {part[0].strip(): part[-1].strip(" '\"") for part in parts if len(part) == 2}
    if len(event) < len(parts) or re.search(r"!=| or .*=", text):
        raise InputError(
            'An event has only "=" and "and", with each variable once, as in "lung = yes and '
            'smoke = no". For anything else, give a function of the samples.'
        )
    return event


@np.errstate(all="ignore")
def _values(f: Any, samples: NDArray[Any], *, may_fail: bool = False) -> Floats:
    """With `may_fail`, the samples may be impossible, and those with no value are left out."""
    rule = (
        'f gets all samples, and must give a number for each, as lambda s: s["lung"] == "yes" does.'
    )
    try:
        given = np.asarray(f(samples))
    except (*MISUSE, KeyError) as error:
        if may_fail:
            return np.empty(0)
        raise InputError(f"{rule} It raised: {error}") from error
    if given.shape != samples.shape:
        raise InputError(rule)
    if isinstance(given.flat[0], str):
        raise InputError(
            'States are text. For those that are numbers, use s["grade"].astype(float).'
        )
    values = real_array(given, "The values of f")
    return values[np.isfinite(values)] if may_fail else finite_array(values, "The values of f")
