"""What one visitor is doing in the editor."""

from collections.abc import Callable
from dataclasses import dataclass, field

import sampling_core as sc
from sampling_lab.lessons.networks.control import (
    OWN,
    ChosenNetwork,
    as_own,
    find_network,
)
from sampling_lab.own_network.choosing import STORE, carried, carry
from sampling_lab.own_network.preparing import made_own, unpacked

SPARE = STORE.spare()
"""The visitor's network from before they last began another."""
UNDO_DEPTH = 20
UNDO_SIZE = 10_000_000
"""Characters of packed networks that the undo list may hold, beyond its latest."""


@dataclass
class Workbench:
    variable: str = ""
    revision: int = 0
    """Rises with each change, to tell widgets that hold their own state to start afresh."""
    earlier: list[str] = field(default_factory=list)
    """The visitor's network before each change, packed."""
    problems: dict[str, str] = field(default_factory=dict)
    """Why the last change was refused, by the control that asked for it."""

    @property
    def network(self) -> ChosenNetwork:
        """The network chosen last, on any page. Changing it makes it the visitor's own."""
        try:
            return find_network(carried().get("network", OWN), STORE.value)
        except sc.InputError:
            return STORE.value or find_network(sc.EXAMPLE_NETWORKS[0], None)

    @property
    def node(self) -> sc.Node:
        net = self.network
        return net[self.variable] if self.variable in net else net.nodes[0]

    def show(self, link: str) -> None:
        carry(link)
        self._refresh()

    def select(self, variable: str) -> None:
        self.variable = variable
        self._refresh()

    def change(self, control: str, make: Callable[[], sc.Network], select: str = "") -> None:
        """Keeps what `make` returns. If it fails, everything stays as it was."""
        try:
            changed = made_own(make())
        except sc.InputError as error:
            self.problems = {control: str(error)}
            return
        self.variable = select or self.node.name
        if STORE.value is not None:
            if control == "upload" or self.network.link != OWN:
                SPARE.save(STORE.value)
            self.earlier = [*self.earlier, STORE.value.packed][-UNDO_DEPTH:]
            while sum(map(len, self.earlier[:-1])) > UNDO_SIZE:
                del self.earlier[0]
        elif self.network.link != OWN:
            self.earlier = [as_own(self.network).packed]
        STORE.save(changed)
        self.show(OWN)

    def undo(self) -> None:
        if self.earlier:
            STORE.save(unpacked(self.earlier.pop()))
            self.show(OWN)

    def bring_back(self) -> None:
        """The network on the bench becomes the spare in its turn."""
        if spare := SPARE.value:
            self.change("upload", lambda: spare)

    def _refresh(self) -> None:
        self.revision += 1
        self.problems = {}
