"""The settings of a view about a Bayesian network: which one, what is observed, what is asked.

Declare them in that order, in fields named `network`, `evidence` and `query`. In a link:

    network=asia&evidence=xray=yes,smoke=no&query=lung
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Any, Unpack
from urllib.parse import unquote

import sampling_core as sc
from sampling_core.networks.files.packed import unpack
from sampling_lab import course
from sampling_lab.kit.costly import elsewhere
from sampling_lab.kit.networks.shapes import SHAPES, Places
from sampling_lab.kit.settings import Common, Control, Earlier, setting

OWN = "own"
"""In a link, `own:ID` is a network on the visitor's shelf, and `own` the one used last."""
COURSE = "course:"
BUILT_IN = (*sc.EXAMPLE_NETWORKS, *SHAPES)
MAX_LINK = 1_700
"""Characters of packed network in a link, which leaves the whole link short enough to scan."""
MAX_LINK_UNPACKED = 500_000

Observations = tuple[tuple[str, str], ...]
"""(variable, state) pairs in the network's order. `dict` makes evidence of them."""


class ChosenNetwork(sc.Network):
    """A network that knows what a link calls it."""

    def __init__(self, net: sc.Network, link: str, packed: str = "") -> None:
        self.name, self.nodes, self._positions = net.name, net.nodes, net._positions
        self.link = link
        self.packed = packed
        self.places: Places | None = None


@dataclass
class OwnNetwork:
    """One from the visitor's shelf. It is unpacked when it is first used."""

    link: str
    name: str
    packed: str

    @cached_property
    def network(self) -> ChosenNetwork:
        return ChosenNetwork(elsewhere(unpack, self.packed), self.link, self.packed)


Own = Mapping[str, OwnNetwork]
"""By link, the one used last first."""


def offered_networks(own: Own, shapes: Iterable[str] = ()) -> dict[str, str]:
    """What a visitor can choose from: a label for each link text."""
    labels = {name: name.capitalize() for name in sc.EXAMPLE_NETWORKS}
    labels |= {name: SHAPES[name][0] for name in shapes if name in SHAPES}
    labels |= {COURSE + name: f"Course: {name}" for name in course.current().networks}
    return labels | {link: f"Yours: {each.name}" for link, each in own.items()}


def find_network(link: str, own: Own) -> ChosenNetwork:
    """The same object for the same text, so that settings that look equal are equal."""
    if link.partition(":")[0] == OWN:
        if not (found := next(iter(own.values()), None) if link == OWN else own.get(link)):
            raise sc.InputError(
                "The link refers to a network that is saved in a browser, but this browser does "
                "not have that network. Create a network under “Your network”, or ask the sender "
                "for a link made with the Share button."
            )
        return found.network
    if link in BUILT_IN:
        return _example(link)
    if link.startswith(COURSE) and (net := course.current().networks.get(link[len(COURSE) :])):
        return _of_course(net, link)
    if link[:1].isdigit() and len(link) <= MAX_LINK:
        return _from_link(link)
    raise sc.InputError(f"The value must be one of {', '.join(offered_networks(own))}.")


@cache
def _example(name: str) -> ChosenNetwork:
    net, places = SHAPES[name][1]() if name in SHAPES else (sc.example_network(name), None)
    chosen = ChosenNetwork(net, name)
    chosen.places = places
    return chosen


_of_course = cache(ChosenNetwork)


@lru_cache(maxsize=32)
def _from_link(packed: str) -> ChosenNetwork:
    return ChosenNetwork(elsewhere(unpack, packed, MAX_LINK_UNPACKED), packed)


@dataclass(frozen=True, kw_only=True)
class NetworkControl(Control[ChosenNetwork]):
    default: str
    offers_shapes: bool = False
    is_costly = True

    def initial(self, earlier: Earlier) -> ChosenNetwork:
        return _example(self.default)

    def read(self, text: str, earlier: Earlier) -> ChosenNetwork:
        return find_network(text, getattr(earlier, "own_networks", {}))

    def write(self, value: ChosenNetwork) -> str:
        return value.link

    def share(self, value: ChosenNetwork) -> str:
        try:
            return find_network(value.packed or value.link, {}).link  # As its reader will.
        except sc.InputError:
            raise sc.InputError(
                "Your network is too large to fit in a link. Download it under “Your network” and "
                "send the file. Or put the file in the course folder, and choose it from there."
            ) from None


@dataclass(frozen=True, kw_only=True)
class EvidenceControl(Control[Observations]):
    default: str
    is_costly = has_box = True

    def initial(self, earlier: Earlier) -> Observations:
        try:
            return self.read(self.default, earlier)
        except sc.InputError:
            return ()

    def read(self, text: str, earlier: Earlier) -> Observations:
        net: sc.Network = earlier.network
        observed: dict[str, str] = {}
        for item in filter(str.strip, text.split(",")):
            variable, equals, state = (unquote(part.strip()) for part in item.partition("="))
            if not equals:
                raise sc.InputError(
                    "Write each observation as variable=value, and separate them with commas."
                )
            net[variable].state_index(state)
            if observed.setdefault(variable, state) != state:
                raise sc.InputError(f"The evidence gives {variable} two different values.")
        if len(observed) == len(net):
            raise sc.InputError(
                "Leave at least one variable unobserved, so that it can be the query variable."
            )
        return tuple(sorted(observed.items(), key=lambda pair: net.index(pair[0])))

    def write(self, value: Iterable[tuple[str, str]]) -> str:
        return write_evidence(value)


def write_evidence(pairs: Iterable[tuple[str, str]]) -> str:
    return ",".join(f"{_escaped(variable)}={_escaped(state)}" for variable, state in pairs)


def _escaped(name: str) -> str:
    special = {ord(sign): f"%{ord(sign):02X}" for sign in "%,= "}
    return name.translate(special | {0xA0: "%C2%A0", 0x3000: "%E3%80%80"})


@dataclass(frozen=True, kw_only=True)
class QueryControl(Control[str]):
    default: str
    is_costly = True

    def options(self, earlier: Earlier) -> list[str]:
        observed = dict(getattr(earlier, "evidence", ()))
        return [node.name for node in earlier.network.nodes if node.name not in observed]

    def initial(self, earlier: Earlier) -> str:
        """The default where it fits. Otherwise a cause if there is evidence, else an effect."""
        options = self.options(earlier)
        if self.default in options:
            return self.default
        return options[0 if len(options) < len(earlier.network) else -1]

    def read(self, text: str, earlier: Earlier) -> str:
        earlier.network.index(text)
        if text not in self.options(earlier):
            raise sc.InputError(f"{text} is observed, so it cannot be the query variable.")
        return text


@dataclass(frozen=True, kw_only=True)
class VariablesControl(Control[tuple[str, ...]]):
    is_costly = True

    def options(self, earlier: Earlier) -> list[str]:
        taken = [earlier.query, *dict(earlier.evidence)]
        return [name for name in earlier.network.pruned(taken) if name not in taken]

    def initial(self, earlier: Earlier) -> tuple[str, ...]:
        return ()

    def read(self, text: str, earlier: Earlier) -> tuple[str, ...]:
        names = tuple(dict.fromkeys(unquote(n.strip()) for n in text.split(",") if n.strip()))
        options = set(self.options(earlier))
        for name in names:
            if earlier.network[name].name not in options:
                raise sc.InputError(
                    f"You cannot choose {name}, because it is observed, or it is the query "
                    "variable, or the answer does not depend on it."
                )
        return names

    def write(self, value: Iterable[str]) -> str:
        return ",".join(map(_escaped, value))


def variables(label: str, **more: Unpack[Common]) -> Any:
    """Names in the order picked, of the hidden variables that the question needs."""
    return setting(VariablesControl(label=label, **more))


def network(default: str = "sprinkler", offers_shapes: bool = False, **more: Unpack[Common]) -> Any:
    """A `Network`: built in, the instructor's, the student's own, or one that came in a link."""
    return setting(
        NetworkControl(label="Network", default=default, offers_shapes=offers_shapes, **more)
    )


def evidence(default: str = "", **more: Unpack[Common]) -> Any:
    """`Observations`. On a network that the default does not fit, there are none."""
    return setting(EvidenceControl(label="Evidence", default=default, **more))


def query(default: str = "", **more: Unpack[Common]) -> Any:
    """The name of a variable that is not observed."""
    return setting(QueryControl(label="Query variable", default=default, **more))
