"""The dialog behind the player's Share button."""

import streamlit as st

from sampling_core import InputError
from sampling_lab.kit.lesson import Selection
from sampling_lab.kit.packed_scene import PackedScene
from sampling_lab.markup import plain
from sampling_lab.player import to_html
from sampling_lab.server.scenes import csv_of
from sampling_lab.sharing.address import ONLY_HERE, reachable
from sampling_lab.sharing.links import qr_code, relative_link
from sampling_lab.ui import component
from sampling_lab.ui.frame import app_url


@st.dialog("Share this scene", width="medium")
def share_dialog(selection: Selection, show: PackedScene, step: int) -> None:
    try:
        link = relative_link(selection, step)
    except InputError as error:
        link = ""
        st.warning(plain(str(error)))
    words, picture = st.columns([3, 2])
    if link:
        base = reachable(app_url(), st.get_option("server.address"))
        with words:
            component.mount("sharing/link.js", "share-link", {"link": (base or app_url()) + link})
        if base is None:
            picture.warning(ONLY_HERE)
        elif code := qr_code(base + link):
            picture.html(f'<img src="{code}" alt="QR code of the link" style="width: 100%">')
        else:
            picture.info("The link is too long for a QR code. Copy the link and send it as text.")
    with words:
        _downloads(selection, show, step)
    if link:
        _add_to_lecture(selection, show, link)


def _downloads(selection: Selection, show: PackedScene, step: int) -> None:
    name = f"{selection.lesson.path}-{selection.view.id}"
    st.download_button(
        "Page that plays offline (HTML)",
        lambda: _page(selection, show, step),
        f"{name}.html",
        "text/html",
        on_click="ignore",
    )
    if show.samples != {}:
        st.download_button(
            "Samples (CSV)",
            lambda: csv_of(selection, show),
            f"{name}.csv",
            "text/csv",
            on_click="ignore",
        )
        if show.samples_note:
            st.caption(show.samples_note)


def _page(selection: Selection, show: PackedScene, step: int) -> str:
    question = show.for_player(selection)["experiment"]
    about = selection.lesson.title, selection.view.tagline
    return to_html(show.scene, *about, step=step, question=question)


def _add_to_lecture(selection: Selection, show: PackedScene, link: str) -> None:
    experiment, asked = selection.experiment, selection.question(show.facts)
    data = {
        "link": link,
        "title": experiment.name if experiment else selection.lesson.title,
        "question": asked.question if asked else "",
    }
    component.mount("lectures/adding.js", "add-scene", data)
