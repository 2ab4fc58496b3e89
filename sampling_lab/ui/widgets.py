"""The widget for each kind of setting. A new kind registers its own with `widget.register`."""

import secrets
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import singledispatch
from typing import Any

import streamlit as st

from sampling_lab.kit import settings as kinds
from sampling_lab.kit.one_dimension.drawn_target import Drawn
from sampling_lab.kit.typed_numbers import on_one_line
from sampling_lab.ui import component


def bind(
    name: str,
    shown: Any,
    report: Callable[[Any], None],
    keep: bool = False,
    labels: Hashable = None,
) -> Any:
    """Keyword arguments that make a widget show `shown` and report what it is changed to.

    With `keep`, it goes on showing what was typed into it. A select box reports the label chosen,
    so one whose `labels` change must be a new box.
    """
    state = st.session_state
    key, old_labels = state.get(name, (name, None))
    if key not in state or (state[key] != shown and not keep) or labels != old_labels:
        # Under the old key, a message that the browser sent just before would look like an edit.
        key = f"{name}-{secrets.token_hex(4)}"
        state[name] = key, labels
    # The browser may miss any one run, so each run says the value again. The widget in the
    # visitor's hand is left alone, or it would jump back while they move it.
    if key != state.get("last_touched") and not (keep and key in state):
        state[key] = shown

    def changed() -> None:
        if state[name][0] != key and state[key] == shown:
            return  # After an interrupted run, the browser may still report a replaced widget.
        state["last_touched"] = key
        report(state[key])

    return {"key": key, "on_change": changed}


@dataclass(frozen=True)
class Slot:
    """One setting's place on the page."""

    key: str
    value: Any
    earlier: kinds.Earlier
    change: Callable[[str], None]
    """Asks for a new value, as text. Call it from a widget's callback."""
    refused: str | None = None
    """What was typed and not taken, which stays in its box to be mended."""

    def bind(
        self,
        shown: Any,
        to_text: Callable[[Any], str] = str,
        part: str = "",
        labels: Hashable = None,
    ) -> Any:
        return bind(self.key + part, shown, lambda new: self.change(to_text(new)), labels=labels)


@singledispatch
def widget(control: kinds.Control[Any], slot: Slot) -> None:
    raise NotImplementedError(type(control))


def _named(control: kinds.Control[Any]) -> Any:
    return {"label": control.label, "help": control.help or None}


@widget.register
def _(control: kinds.Choice, slot: Slot) -> None:
    st.selectbox(
        options=control.offered(slot.earlier),
        format_func=control.options.__getitem__,
        filter_mode=None,
        **_named(control),
        **slot.bind(slot.value),
    )


@widget.register
def _(control: kinds.Switch, slot: Slot) -> None:
    st.toggle(**_named(control), **slot.bind(slot.value))


@widget.register
def _(control: kinds.Number, slot: Slot) -> None:
    shown = slot.value if slot.refused is None else control.kind(slot.refused)
    style = "%d" if control.kind is int else "%g"
    st.number_input(format=style, step=control.kind(1), **_named(control), **slot.bind(shown))


@widget.register
def _(control: kinds.Slider, slot: Slot) -> None:
    limits = [control.kind(each) for each in (control.low, control.high, control.step)]
    low, high, step = limits
    binding = slot.bind(slot.value)
    st.slider(min_value=low, max_value=high, step=step, format="%g", **_named(control), **binding)


@widget.register
def _(control: kinds.Ladder, slot: Slot) -> None:
    st.select_slider(
        options=control.rungs_with(slot.value),
        format_func="{:,}".format if control.kind is int else "{:g}".format,
        **_named(control),
        **slot.bind(slot.value),
    )


@widget.register
def _(control: kinds.Seed, slot: Slot) -> None:
    row = st.container(horizontal=True, vertical_alignment="bottom", wrap=False)
    row.number_input(
        control.label, 0, kinds.MAX_SEED, help=control.help or None, **slot.bind(slot.value)
    )
    row.button("New seed", on_click=lambda: slot.change(str(secrets.randbelow(100_000))))


@widget.register
def _(control: kinds.Typed, slot: Slot) -> None:
    shown = slot.value if slot.refused is None else slot.refused
    taken = slot.value
    if control.has_rows:
        shown, taken = (on_one_line(text).replace("; ", "\n") for text in (shown, taken))
        binding = slot.bind(shown, on_one_line)
        st.text_area(height="content", **_named(control), **binding)
    else:
        binding = slot.bind(shown)
        st.text_input(autocomplete="off", **_named(control), **binding)
    about = {"key": binding["key"], "setting": slot.key, "shown": taken}
    component.mount("storage/typed.js", f"unseen-{slot.key}", about)
    if slot.refused is not None:
        return  # The echo would be that of the text before.
    try:
        if echo := control.echo(slot.value, slot.earlier):
            st.markdown(f"${echo}$")  # Inline, because only inline formulas wrap.
    except ValueError as error:  # A link's other settings can spoil even the default text.
        st.text(str(error))


@widget.register
def _(control: Drawn, slot: Slot) -> None:
    st.caption(
        "Drag across the picture to draw the target density. "
        "Your curve is saved in this page's link."
    )
