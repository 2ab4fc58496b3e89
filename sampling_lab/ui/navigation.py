"""Draws the menu, and runs the page that it leads to."""

from typing import Literal

import streamlit as st

from sampling_lab.guide.route import lessons
from sampling_lab.kit import Lesson
from sampling_lab.kit.models.control import ModelControl
from sampling_lab.lessons import LESSONS
from sampling_lab.ui.frame import run_in_frame
from sampling_lab.ui.lesson_page import bring_example, lesson_page
from sampling_lab.ui.menu import MENU, SCRIPTS
from sampling_lab.ui.model_widgets import model_extras
from sampling_lab.ui.network_widgets import network_extras


def navigate() -> None:
    pages = {path: _page(path) for paths in MENU.values() for path in paths}
    st.session_state["pages"] = pages
    menu = {section: [pages[path] for path in paths] for section, paths in MENU.items()}
    run_in_frame(st.navigation(menu, position="top"))


def _page(path: str) -> st.Page:
    title = LESSONS[path].name if path in LESSONS else SCRIPTS[path]
    script = f"pages/{path.replace('-', '_')}.py"
    visibility: Literal["hidden", "visible"] = (
        "visible" if path in (*SCRIPTS, *lessons()) else "hidden"
    )
    return st.Page(
        script, title=title, url_path=path, default=path == "start", visibility=visibility
    )


def show_lesson(lesson: Lesson) -> None:
    """A visitor's network, model or target goes with them to each lesson that takes one."""
    bring_example(lesson)
    if view := lesson.view_with("evidence"):
        lesson_page(lesson, network_extras(view.id))
    elif isinstance(first := next(iter(lesson.views[0].controls.values())), ModelControl):
        lesson_page(lesson, model_extras(first))
    else:
        lesson_page(lesson)
