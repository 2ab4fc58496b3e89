"""The widgets of the network settings, and what carries a choice from page to page."""

from typing import Any

import streamlit as st

from sampling_lab.kit.networks.control import (
    BUILT_IN,
    OWN,
    EvidenceControl,
    NetworkControl,
    Own,
    OwnNetwork,
    QueryControl,
    VariablesControl,
    offered_networks,
)
from sampling_lab.kit.networks.shapes import SHAPES
from sampling_lab.ui.frame import asked_settings
from sampling_lab.ui.shelf import Shelf, copy_of_shelf
from sampling_lab.ui.widgets import Slot, widget

MAX_OPTIONS = 5_000
"""Past this many states in all, a list of them would slow every click, so evidence is typed."""


def carried() -> dict[str, str]:
    """The network that this visitor chose, with its evidence and query, as a link has them."""
    link: dict[str, str] = st.session_state.setdefault("carried-network", {})
    return link


def carry(network: str) -> None:
    st.session_state["carried-network"] = {"network": network}


def network_extras(view: str = "") -> dict[str, Any]:
    """For `lesson_page`. A visitor who has chosen a network opens the page on it, in `view`."""
    link = asked_settings(carried() and ({"view": view} if view else {}) | carried())
    is_own = link.get("network", "").partition(":")[0] == OWN
    shelf = copy_of_shelf("network", needed=is_own)
    if is_own and not shelf.arrived:
        st.caption("Fetching your network from this browser…")
        st.stop()
    return {"own_networks": _own(shelf), "brought": _brought, "leave_behind": carried().clear}


def _brought() -> dict[str, str]:
    """What an experiment should not take away: a network that is not one of the built-in ones."""
    return {} if carried().get("network") in BUILT_IN else carried()


def _own(shelf: Shelf) -> Own:
    """One that has not changed stays the same object, so that its scene is not built again."""
    before, own = st.session_state.get("own-networks", {}), {}
    for key, kept in shelf.items.items():
        link = f"{OWN}:{key}"
        fresh = OwnNetwork(link, kept.name, kept.text)
        own[link] = before[link] if before.get(link) == fresh else fresh
    st.session_state["own-networks"] = own
    return own


@widget.register
def _(control: NetworkControl, slot: Slot) -> None:
    link = slot.value.link
    labels = offered_networks(
        getattr(slot.earlier, "own_networks", {}), SHAPES if control.offers_shapes else [link]
    )
    labels.setdefault(link, "From the link")
    if link != carried().get("network"):
        # A built-in network that an experiment brought is not the visitor's choice.
        carried().clear()
        if link not in BUILT_IN:
            carry(link)

    def chosen(picked: str) -> str:
        carry(picked)
        return picked

    st.selectbox(
        control.label,
        list(labels),
        format_func=labels.__getitem__,
        filter_mode=None,
        help=control.help or "To upload or edit a network, open Tools and then “Your network”.",
        **slot.bind(link, chosen, labels=tuple(labels.items())),
    )


@widget.register
def _(control: EvidenceControl, slot: Slot) -> None:
    text, nodes = control.write(slot.value), slot.earlier.network.nodes
    if carried():
        carried()["evidence"] = text
    if sum(len(node.states) for node in nodes) > MAX_OPTIONS:
        shown = text if slot.refused is None else slot.refused
        st.text_input(control.label, placeholder="A=yes, B=no", **slot.bind(shown, part=":typed"))
        return

    def written(picked: list[Any]) -> str:
        # A second state of a variable replaces the first. What is not a pair is a label left over
        # from the previous network.
        return control.write(dict(pair for pair in picked if isinstance(pair, tuple)).items())

    st.multiselect(
        control.label,
        [(node.name, state) for node in nodes for state in node.states],
        format_func=" = ".join,
        placeholder="Nothing observed",
        select_all=False,
        wrap=True,
        help=control.help or None,
        **slot.bind(list(slot.value), written),
    )


@widget.register
def _(control: QueryControl, slot: Slot) -> None:
    if carried():
        carried()["query"] = slot.value
    options = control.options(slot.earlier)
    st.selectbox(control.label, options, help=control.help or None, **slot.bind(slot.value))


@widget.register
def _(control: VariablesControl, slot: Slot) -> None:
    options = control.options(slot.earlier)

    def written(picked: list[str]) -> str:
        return control.write(name for name in picked if name in options)

    st.multiselect(
        control.label,
        options,
        placeholder="None chosen",
        select_all=False,
        wrap=True,
        help=control.help or None,
        **slot.bind(list(slot.value), written),
    )
