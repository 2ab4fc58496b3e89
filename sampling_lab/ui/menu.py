"""The menu of the scripts in pages/."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl

import streamlit as st

from sampling_lab.lessons import LESSONS
from sampling_lab.ui import component

SCRIPTS = {
    "start": "Start",
    "read": "Chapters",
    "practice": "Practice",
    "flashcards": "Flashcards",
    "summary": "Summary",
    "glossary": "Glossary",
    "network": "Your network",
    "check": "Check my sampler",
    "present": "Present",
}
_CORE = [path for path, lesson in LESSONS.items() if lesson.is_core]
MENU = {
    "": ["start", *_CORE, "practice", "flashcards"],
    "More lessons": [path for path in LESSONS if path not in _CORE],
    "Tools": ["read", "summary", "glossary", "network", "check", "present"],
}


def page(path: str) -> st.Page:
    """The one that this visitor's menu has."""
    pages: dict[str, st.Page] = st.session_state["pages"]
    return pages[path]


def go_to(link: str) -> None:
    """Follows a link within the app, without loading the app again."""
    path, _, query = link.partition("?")
    path = "start" if path in ("", ".") else path
    if path in st.session_state["pages"]:
        st.switch_page(page(path), query_params=dict(parse_qsl(query)))


def mount_with_links(module: str, key: str, data: Mapping[str, Any]) -> None:
    """For a module that sends the trigger `go`, with a link."""
    if link := component.mount(module, key, data, go=lambda link: None).go:
        go_to(str(link))
