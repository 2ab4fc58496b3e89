import streamlit as st

from sampling_lab.ui.widgets import bind


def test_a_replaced_widget_counts_only_if_it_was_edited(monkeypatch):
    state, reports = {}, []
    monkeypatch.setattr(st, "session_state", state)
    old = bind("model", "coin", reports.append, labels=("coin", "pumps"))
    new = bind("model", "own", reports.append, labels=("coin", "pumps", "own"))
    assert old["key"] != new["key"]
    old["on_change"]()
    assert reports == []
    state[old["key"]] = "pumps"
    old["on_change"]()
    assert reports == ["pumps"]
