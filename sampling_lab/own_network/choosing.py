"""The widgets of the network settings, and what carries a choice from page to page."""

from typing import Any

import streamlit as st

import sampling_core as sc
from sampling_lab.lessons.networks.control import (
    OWN,
    ChosenNetwork,
    EvidenceControl,
    NetworkControl,
    QueryControl,
    offered_networks,
)
from sampling_lab.own_network.preparing import unpacked
from sampling_lab.storage import Format, Store
from sampling_lab.ui.frame import page_memory
from sampling_lab.ui.widgets import Slot, widget

MAX_OPTIONS = 5_000
"""Past this many states in all, a list of them would slow every click, so evidence is typed."""

STORE = Store(
    Format[ChosenNetwork](
        name="network",
        version=1,
        label="your network",
        encode=lambda net: net.packed,
        decode=unpacked,
    )
)


def carried() -> dict[str, str]:
    """The network that this visitor chose, with its evidence and query, as a link has them."""
    link: dict[str, str] = st.session_state.setdefault("carried-network", {})
    return link


def carry(network: str) -> None:
    st.session_state["carried-network"] = {"network": network}


def network_extras(view: str = "") -> dict[str, Any]:
    """For `lesson_page`. A visitor who has chosen a network opens the page on it, in `view`."""
    arriving = not page_memory().get("arrived")
    page_memory()["arrived"] = True
    if arriving and carried() and not st.query_params:
        st.query_params.from_dict(({"view": view} if view else {}) | carried())
    STORE.sync()
    if not STORE.arrived and st.query_params.get("network") == OWN:
        st.caption("Fetching your network from this browser…")
        st.stop()
    return {"own_network": STORE.value}


def network_labels(shown: ChosenNetwork) -> dict[str, str]:
    labels = offered_networks(STORE.value)
    labels.setdefault(shown.link, "From the link")
    return labels


@widget.register
def _(control: NetworkControl, slot: Slot) -> None:
    link = slot.value.link
    labels = network_labels(slot.value)
    if link != carried().get("network"):
        # A built-in network that an experiment brought is not the visitor's choice.
        carried().clear()
        if link not in sc.EXAMPLE_NETWORKS:
            carry(link)

    def chosen(picked: str) -> str:
        carry(picked)
        return picked

    st.selectbox(
        control.label,
        list(labels),
        format_func=labels.__getitem__,
        filter_mode=None,
        help=control.help or "Upload or edit one under More, on the page “Your network”.",
        **slot.bind(link, chosen),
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
