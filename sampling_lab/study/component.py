"""Mounts the browser's side on a Streamlit page."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from functools import cache
from typing import Any

import streamlit as st

import flashcards as fc
from sampling_lab.libraries import STREAMLIT_SCRIPTS

LOADER = """
export default function (host) {
  import(new URL("lab/study/mount.js", document.baseURI)).then(({ mount }) => mount(host));
  return () => host.parentElement.study?.close();
}
"""
_component = st.components.v2.component("sampling_lab_study", js=LOADER, isolate_styles=False)


def study_page(course_decks: Mapping[str, fc.Deck]) -> None:
    """Study, progress and decks: the built-in deck, the instructor's, and the student's own."""
    builtin = fc.builtin_deck()
    decks = [_packed("builtin", builtin.name, builtin.cards)]
    decks += [_packed(f"course:{name}", name, deck.cards) for name, deck in course_decks.items()]
    _component(key="study", data={"decks": decks, "katex": _katex_url()})


def check_yourself(lesson: str) -> None:
    """Ask the built-in cards that link to this lesson, which is named by its URL path."""
    builtin = fc.builtin_deck()
    cards = [card for card in builtin.cards if card.link.partition("?")[0] == lesson]
    cards.sort(key=lambda card: "notes" in card.tags)  # What the lesson itself shows comes first.
    decks = [_packed("builtin", builtin.name, cards)]
    data = {"decks": decks, "katex": _katex_url(), "lesson": lesson}
    _component(key=f"study-{lesson}", data=data)


def _packed(key: str, name: str, cards: Iterable[fc.Card]) -> dict[str, Any]:
    return {"key": key, "name": name, "cards": [asdict(card) for card in cards]}


@cache
def _katex_url() -> str:
    """Streamlit already serves KaTeX, its styles and its fonts, under a name that varies."""
    scripts = STREAMLIT_SCRIPTS.glob("katex.*.js")
    return next((f"static/js/{script.name}" for script in scripts), "")
