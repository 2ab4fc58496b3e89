"""Reading and writing out a network. A large one goes to a worker, so that it stalls no class."""

import sampling_core as sc
from sampling_lab.lessons.networks.control import ChosenNetwork, as_own, own_from_packed
from sampling_lab.running.quick import chore

LARGE_FILE = 200_000
LARGE_PACKED = 10_000
"""Characters, each of which may unpack to hundreds."""
LARGE_TABLES = 30_000
"""Numbers in all tables."""


def read_upload(data: bytes, name: str) -> sc.Network:
    if len(data) > LARGE_FILE:
        return chore(sc.parse_network, data, name)
    return sc.parse_network(data, name)


def unpacked(packed: str) -> ChosenNetwork:
    return chore(own_from_packed, packed) if len(packed) > LARGE_PACKED else own_from_packed(packed)


def made_own(net: sc.Network) -> ChosenNetwork:
    """Packed for the browser's storage."""
    return chore(as_own, net) if net.entries > LARGE_TABLES else as_own(net)


def bif_of(net: ChosenNetwork) -> bytes:
    """Written out once, since the editor offers it on every run."""
    if not net.bif:
        text = chore(sc.to_bif, net) if net.entries > LARGE_TABLES else sc.to_bif(net)
        net.bif = text.encode()
    return net.bif
