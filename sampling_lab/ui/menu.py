"""The menu of the scripts in pages/."""

import streamlit as st

from sampling_lab.lessons import LESSONS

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
