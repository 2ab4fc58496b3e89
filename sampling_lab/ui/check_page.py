"""The page on which a student's samples are checked against a target."""

from urllib.parse import urlencode

import streamlit as st

from sampling_core import InputError
from sampling_lab.markup import plain
from sampling_lab.own_samples.targets import PAGE
from sampling_lab.ui import component
from sampling_lab.ui.lesson_page import settings_in_use, show_controls, show_problems
from sampling_lab.ui.network_widgets import network_extras

MORE = (
    "You may add columns named `weight`, `log_weight` or `chain`. You can also choose several "
    "files, one for each chain. To run the same check in Python, call `sc.check_samples`."
)


def check_page() -> None:
    visit, selection = settings_in_use(PAGE, network_extras("network"))
    controls, main = st.container(key="check").columns([1, 4])
    with controls:
        show_controls(visit, selection, lambda name, text: visit.changes.update({name: text}))
    with main:
        st.markdown(f"### {PAGE.title}\n{selection.view.tagline} {MORE}", anchors=False)
        with st.container(key="messages"):
            show_problems(selection)
            try:
                query = urlencode(selection.shared_texts())
            except InputError as error:
                st.warning(plain(f"{error} Or check your samples in Python."))
                return
        component.mount("own_samples/check.js", "checker", {"query": query})
