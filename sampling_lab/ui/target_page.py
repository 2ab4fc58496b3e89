"""The page of a lesson on a density. One's own target goes with them to the next such page."""

import streamlit as st

from sampling_lab.kit.lesson import Lesson
from sampling_lab.kit.one_dimension.choices import DRAWN, TYPED
from sampling_lab.ui.frame import asked_settings, page_memory
from sampling_lab.ui.lesson_page import lesson_page

CARRIED = {TYPED: ("target", "range", "formula"), DRAWN: ("target", "drawn")}


def target_page(lesson: Lesson) -> None:
    # The visit keeps its link up to date, so the last one tells what was on screen on leaving.
    before = st.session_state.get("target-visit")
    link = before.link if before and "visit" not in page_memory() else {}
    if before and link.get("target") in CARRIED and not before.lesson.select(link).experiment:
        asked_settings({name: link[name] for name in CARRIED[link["target"]]})
    lesson_page(lesson)
    st.session_state["target-visit"] = page_memory()["visit"]
