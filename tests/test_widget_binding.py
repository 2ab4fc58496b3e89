import streamlit as st

from sampling_lab.ui.presenter_page import _picker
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


def test_a_replaced_picker_does_not_bring_back_the_lecture_before(monkeypatch):
    boxes, picked = [], []
    monkeypatch.setattr(st, "session_state", {})
    monkeypatch.setattr(st, "selectbox", lambda *_, **options: boxes.append(options))
    _picker("Lecture", {"basics": "Basics"}, "basics", picked.append)
    _picker("Lecture", {"basics": "Basics", "mine:1": "Week 1"}, "mine:1", picked.append)
    boxes[0]["on_change"]()
    assert picked == []
    boxes[1]["on_change"]()
    assert picked == ["mine:1"]
