"""How long a run on a network may be."""

import numpy as np

from sampling_core.checks import whole_number
from sampling_core.errors import InputError
from sampling_core.networks.model import Network
from sampling_core.type_aliases import Ints

MAX_SAMPLES = 50_000_000
MAX_VALUES = 1_000_000_000
"""Samples times variables that a trace may hold, at a byte or two each."""


def check_run(net: Network, samples: int) -> None:
    most = min(MAX_SAMPLES, MAX_VALUES // len(net))
    if samples > most:
        raise InputError(
            f"This run would store {samples:,} samples of {len(net):,} variables. "
            f"The limit for this network is {most:,}."
        )


def blank_samples(net: Network, n: int) -> Ints:
    """(variables, n): room for the states of n samples, if the limits allow so many."""
    n = whole_number(n, "n", 1, MAX_SAMPLES)
    check_run(net, n)
    widest = max(net.nodes, key=lambda node: len(node.states))
    return np.zeros((len(net), n), dtype=widest.state_type)
