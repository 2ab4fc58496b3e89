"""Keeps the keyboard's place in a widget that is replaced while it has the focus.

`bind` gives a widget a new key when an edit is refused or tidied, as "a,b" is to "a, b".
"""

import streamlit as st

_SCRIPT = r"""
let held;
addEventListener("keydown", ({ target }) => {
  const key = target.closest("[class*=st-key-]")?.className.match(/(st-key-\S+-)[\da-f]+( |$)/);
  held = key && { target, successor: `[class*="${key[1]}"] ${target.tagName}` };
}, true);
addEventListener("pointerdown", () => (held = null), true);
new MutationObserver(() => {
  if (!held || held.target.isConnected || document.activeElement !== document.body) return;
  const successor = document.querySelector(held.successor);
  successor?.focus({ preventScroll: true });
  if (successor) held = null;
}).observe(document.body, { childList: true, subtree: true });
export default () => {};
"""
# Out of the page's flow, where even an empty element leaves a gap.
_STYLE = ".st-key-keep-focus { position: absolute }"
_component = st.components.v2.component(
    "sampling_lab_focus", js=_SCRIPT, css=_STYLE, isolate_styles=False
)


def keep_focus() -> None:
    _component(key="keep-focus", width=1)
