"""The page on which a student uploads, edits and downloads a network."""

import re
from pathlib import PurePath

import streamlit as st

from sampling_core.networks.files.draft import MAX_BYTES
from sampling_lab.lessons import LESSONS
from sampling_lab.lessons.networks.control import OWN, ChosenNetwork
from sampling_lab.lessons.networks.graph import Drawing
from sampling_lab.own_network import edits
from sampling_lab.own_network.choosing import STORE, carried, carry, network_labels
from sampling_lab.own_network.drawing import svg
from sampling_lab.own_network.preparing import bif_of, read_upload
from sampling_lab.own_network.variable_form import show_problem, variable_form
from sampling_lab.own_network.workbench import SPARE, Workbench
from sampling_lab.ui.frame import page_script
from sampling_lab.ui.text import plain
from sampling_lab.ui.widgets import bind

NETWORK_LESSONS = ("ancestral", "gibbs", "compare")


def editor_page() -> None:
    STORE.sync()
    SPARE.sync()
    st.container(key="lesson").markdown(
        "# Your network\nUpload a Bayesian network, or change any network into your own.",
        anchors=False,
    )
    if not (STORE.arrived and SPARE.arrived):
        st.caption("Looking for your network in this browser…")
        return
    bench: Workbench = st.session_state.setdefault("workbench", Workbench())
    if bench.network.link == OWN and not carried():
        carry(OWN)
    files, picture, form = st.columns([3, 6, 6], gap="medium")
    with files:
        _files(bench)
    with picture:
        _picture(bench)
    with form:
        variable_form(bench)


def _files(bench: Workbench) -> None:
    net = bench.network
    labels = network_labels(net)
    st.selectbox(
        "Network",
        list(labels),
        format_func=labels.__getitem__,
        filter_mode=None,
        **bind("editor-network", net.link, bench.show),
    )
    # A new key empties the box, so that the same file can be sent again once it is mended.
    key = f"editor-upload-{st.session_state.setdefault('uploads', 0)}"

    def upload() -> None:
        if file := st.session_state[key]:
            name = PurePath(file.name).stem
            bench.change("upload", lambda: read_upload(file.getvalue(), name))
            st.session_state["uploads"] += 1

    st.file_uploader(
        "Upload BIF, XMLBIF, NET or XDSL",
        key=key,
        on_change=upload,
        max_upload_size=MAX_BYTES // 10**6,
    )
    show_problem(bench, "upload")
    row = st.container(horizontal=True)
    row.button("Start empty", on_click=lambda: bench.change("upload", edits.blank))
    row.button("Undo", on_click=bench.undo, disabled=not bench.earlier)
    if SPARE.value:
        row.button(plain(f"Back to “{SPARE.value.name[:30]}”"), on_click=bench.bring_back)
    file_name = re.sub(r"[^\w-]+", "_", net.name)[:60]
    # Made in advance: a file made on the click is lost if the page reruns just then.
    row.download_button(
        "Download as BIF",
        bif_of(net),
        f"{file_name}.bif",
        "application/octet-stream",
        on_click="ignore",
    )
    st.markdown(plain(_status(net)))
    st.markdown("**Sample it**")
    links = st.container(horizontal=True)
    for path in NETWORK_LESSONS:
        links.page_link(page_script(path), label=f"{LESSONS[path].title} →")


def _status(net: ChosenNetwork) -> str:
    if net.link == OWN:
        return f"“{net.name}” is {'saved in this browser' if STORE.saved else 'not saved yet'}."
    replaced = f", in place of “{STORE.value.name}”" if STORE.value else ""
    return f"Your first change makes this your own network{replaced}."


def _picture(bench: Workbench) -> None:
    net, selected = bench.network, bench.node.name
    drawing = Drawing.around(net, selected)
    st.markdown(svg(drawing, selected), unsafe_allow_html=True)
    if (shown := len(drawing.variables)) < len(net):
        st.markdown(plain(f"{shown} of {len(net):,} variables: those nearest to {selected}."))
