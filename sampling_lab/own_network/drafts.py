"""A network with what has been typed into it. What cannot be applied yet stays, with the cause."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import sampling_core as sc
from sampling_lab.own_network import edits
from sampling_lab.own_network.typed import filled, read_probability, read_states

Drafts = dict[str, dict[str, dict[str, Any]]]
"""By variable, and by "cells", "states" or "name": what was `typed`, and any `problem` with it."""


@dataclass
class Bench:
    net: sc.Network
    drafts: Drafts
    variable: str
    """The one on screen."""
    renamed: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._select(self.variable)

    def apply_drafts(self) -> None:
        """One that was refused waits until it is typed in again, or it would apply unasked."""
        for name in [name for name in self.drafts if name in self.net]:
            draft = self.drafts[name]
            for part in ("cells", "states", "name"):
                if part in draft and not draft[part].get("problem"):
                    typed = draft.pop(part)["typed"]
                    try:
                        getattr(self, f"_set_{part}")(name, typed)
                    except sc.InputError as error:
                        draft[part] = {"typed": typed, "problem": str(error)}
        self.drafts = {name: d for name, d in self.drafts.items() if d and name in self.net}

    def act(self, do: str, parents: Sequence[str] = ()) -> str:
        """Returns why the action was refused, if it was."""
        try:
            if do == "add":
                name = next(f"X{i}" for i in count(1) if f"X{i}" not in self.net)
                self.net, self.variable = edits.add_variable(self.net, name), name
            elif do == "remove":
                self._reshape(edits.remove_variable(self.net, self.variable))
                self.drafts.pop(self.variable, None)
                self._select("")
            else:
                self._reshape(edits.set_parents(self.net, self.variable, parents))
        except sc.InputError as error:
            return str(error)
        return ""

    def _select(self, name: str) -> None:
        self.variable = name if name in self.net else self.net.nodes[0].name

    def _set_cells(self, name: str, typed: dict[str, str]) -> None:
        rows = self.net[name].rows.copy()
        for place, text in typed.items():
            rows.flat[int(place)] = read_probability(text)
        self.net = edits.set_table(self.net, name, filled(rows))

    def _set_states(self, name: str, typed: str) -> None:
        self._reshape(edits.set_states(self.net, name, read_states(typed)))

    def _set_name(self, old: str, typed: str) -> None:
        new = typed.strip()
        self.net = edits.rename_variable(self.net, old, new)
        self.drafts[new] = self.drafts.pop(old)
        self.renamed[old] = new
        self._select(new if self.variable == old else self.variable)

    def _reshape(self, changed: sc.Network) -> None:
        """Cells are typed by their place, so an unfinished table must keep its layout."""

        def layout(net: sc.Network, name: str) -> list[tuple[str, tuple[str, ...]]]:
            return [(each, net[each].states) for each in (*net[name].parents, name)]

        for name, draft in self.drafts.items():
            is_open = "cells" in draft and name in changed and name in self.net
            if is_open and layout(self.net, name) != layout(changed, name):
                raise sc.InputError(f"First finish or discard your changes to the table of {name}.")
        self.net = changed
