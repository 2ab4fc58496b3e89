"""The widget that chooses a model, with the editor under it. own_model/static/ has the editor."""

from collections import Counter
from functools import lru_cache, partial
from typing import Any

import streamlit as st

from sampling_core.models.distributions import FAMILIES
from sampling_core.models.examples import EXAMPLES
from sampling_core.models.expressions import FUNCTIONS
from sampling_core.models.language import BREAK, MAX_LENGTH
from sampling_lab import model_file
from sampling_lab.kit.costly import elsewhere
from sampling_lab.kit.models.control import (
    OWN,
    ChosenModel,
    ModelControl,
    Own,
    OwnModel,
    offered_models,
)
from sampling_lab.kit.models.quantity import QuantityControl
from sampling_lab.markup import line_html
from sampling_lab.ui import component
from sampling_lab.ui.frame import asked_settings, page_memory
from sampling_lab.ui.shelf import Shelf, copy_of_shelf
from sampling_lab.ui.widgets import Slot, bind, widget

MOST_OFFERED, TYPED = 200, "…"
FIXED: dict[str, Any] = {
    "known": {
        "distributions": list(dict.fromkeys(family.signature for family in FAMILIES.values())),
        "functions": list(FUNCTIONS),
    },
    "limits": {
        "text": MAX_LENGTH,
        "lines": model_file.MAX_LINES,
        "bytes": model_file.MAX_BYTES,
        "refusal": model_file.TOO_LARGE,
    },
}


def model_extras(control: ModelControl) -> dict[str, Any]:
    """For `lesson_page`. A visitor who left the page on their own model comes back to it."""
    link = asked_settings(st.session_state.get("carried-model"))
    is_own = link.get(control.key, "").startswith(OWN)
    shelf = copy_of_shelf("model", needed=is_own)
    if is_own and not shelf.arrived:
        st.caption("Fetching your model from this browser…")
        st.stop()
    return {"own_models": _own(shelf), "model_on_screen": partial(page_memory().get, "model")}


def _own(shelf: Shelf) -> Own:
    """One that has not changed stays the same object, so that it is not read again."""
    before: Own = page_memory().get("own models", {})
    own: dict[str, OwnModel] = {}
    for key, kept in shelf.items.items():
        old = before.get(link := OWN + key)
        fresh = OwnModel(link, kept.name, kept.text, old.last_good if old else None)
        own[link] = old if old and old == fresh else fresh
    page_memory()["own models"] = own
    return own


@widget.register
def _(control: ModelControl, slot: Slot) -> None:
    chosen = page_memory()["model"] = slot.value
    own: Own = getattr(slot.earlier, "own_models", {})
    st.session_state["carried-model"] = {control.key: chosen.link} if chosen.link in own else {}
    labels = _told_apart(offered_models(own), chosen)
    st.selectbox(
        control.label,
        list(labels),
        format_func=labels.__getitem__,
        filter_mode=None,
        help=control.help or None,
        **slot.bind(chosen.link, labels=tuple(labels.items())),
    )
    data = FIXED | {"shown": chosen.link, "own": list(own), "default": control.default}
    data |= _read(chosen, own.get(chosen.link))
    component.mount(
        "own_model/editor.js", "model-editor", data, choose=lambda link: slot.change(str(link))
    )


@widget.register
def _(control: QuantityControl, slot: Slot) -> None:
    model, text = slot.earlier.model.model, slot.refused or slot.value
    names = [*model.names[:MOST_OFFERED], *(n for n, size in model.derived.items() if size == 1)]
    is_typed = bool(text) and text not in names
    labels = {"": control.placeholder} | {name: name for name in names} | {TYPED: "An expression…"}
    example = f"{slot.value or names[0]} > 0"
    st.selectbox(
        control.label,
        list(labels),
        format_func=labels.__getitem__,
        filter_mode=None,
        help=control.help or None,
        **slot.bind(
            TYPED if is_typed else text,
            lambda chosen: example if chosen == TYPED else chosen,
            labels=tuple(labels),
        ),
    )
    if is_typed:
        box = bind(f"{slot.key}:typed", text, slot.change)
        st.text_input(f"{control.label}, as an expression", label_visibility="collapsed", **box)


def _told_apart(labels: dict[str, str], chosen: ChosenModel) -> dict[str, str]:
    is_taken = chosen.title in labels.values()
    labels.setdefault(chosen.link, chosen.title + " (from the link)" * is_taken)
    counts = Counter(labels.values())
    return {link: f"{name} ({link})" if counts[name] > 1 else name for link, name in labels.items()}


def _read(chosen: ChosenModel, mine: OwnModel | None) -> dict[str, Any]:
    """What the page has read, which is always the model in the picture."""
    problem = ""
    if mine and mine.problem:
        is_earlier = chosen.title == mine.name
        used = "the last version that had no mistake" if is_earlier else f"“{chosen.title}”"
        problem = f"{mine.problem} Until you correct this, the picture uses {used}."
    reading = {
        "title": "The picture uses this model:" if problem else "The page has read this model:",
        "formulas": _typeset(tuple(chosen.model.latex)),
        "notes": chosen.model.notes,
        "source": EXAMPLES[chosen.link].source if chosen.link in EXAMPLES else "",
    }
    return {"problem": problem, "reading": reading}


@lru_cache(maxsize=128)
def _typeset(statements: tuple[str, ...]) -> list[str]:
    lines = [" ".join(f"${part.strip()}$" for part in each.split(BREAK)) for each in statements]
    return elsewhere(lambda: list(map(line_html, lines)))
