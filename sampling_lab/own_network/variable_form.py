"""The controls for one variable: its name, states, parents and table."""

import csv
import re
from itertools import count, product
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

import sampling_core as sc
from sampling_core.kinds import Floats
from sampling_lab.own_network import edits
from sampling_lab.own_network.workbench import Workbench
from sampling_lab.ui.text import plain
from sampling_lab.ui.widgets import bind

MOST_CELLS = 50_000
_PROBABILITY = re.compile(r"(-?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?) *(?:(%)|/ *([1-9]\d*))?", re.I)


def show_problem(bench: Workbench, *controls: str) -> None:
    for control in bench.problems.keys() & controls:
        st.error(plain(f"{bench.problems[control]} The network stays as it was."))


def variable_form(bench: Workbench) -> None:
    net, node = bench.network, bench.node
    names = [each.name for each in net.nodes]

    def add() -> None:
        name = next(f"X{i}" for i in count(1) if f"X{i}" not in bench.network)
        bench.change("variable", lambda: edits.add_variable(bench.network, name), name)

    # Callbacks look the network up afresh: a click can arrive together with a typed change.
    def remove() -> None:
        bench.change("variable", lambda: edits.remove_variable(bench.network, bench.node.name))

    def rename(text: str) -> None:
        old, new = bench.node.name, text.strip()
        bench.change("name", lambda: edits.rename_variable(bench.network, old, new), new)

    def restate(text: str) -> None:
        name = bench.node.name
        bench.change("states", lambda: edits.set_states(bench.network, name, read_states(text)))

    def reparent(parents: list[str]) -> None:
        bench.change("parents", lambda: edits.set_parents(bench.network, bench.node.name, parents))

    def text_box(place: Any, label: str, shown: str, changed: Any, **more: Any) -> None:
        refused = label.lower() in bench.problems
        binding = bind(f"editor-{label}", shown, changed, keep=refused)
        place.text_input(label, autocomplete="off", **binding, **more)

    row = st.container(horizontal=True, vertical_alignment="bottom")
    row.selectbox("Variable", names, **bind("editor-variable", node.name, bench.select))
    row.button("Add a variable", on_click=add)
    row.button("Remove", on_click=remove)
    row = st.container(horizontal=True)
    text_box(row, "Name", node.name, rename)
    hint = "Put commas between them, and quotes around a state that has a comma in it."
    text_box(row, "States", written_states(node.states), restate, help=hint)
    st.multiselect(
        "Parents",
        [name for name in names if name != node.name],
        placeholder="None",
        select_all=False,
        wrap=True,
        **bind("editor-parents", list(node.parents), reparent),
    )
    show_problem(bench, "variable", "name", "states", "parents")
    _table(bench, net, node)


def read_states(text: str) -> list[str]:
    """States with commas between them, or semicolons if there is no comma."""
    try:
        [cells] = csv.reader([text], delimiter="," if "," in text else ";", skipinitialspace=True)
    except csv.Error:
        raise sc.InputError("Write the states on one short line, with commas between.") from None
    return [cell.strip() for cell in cells if cell.strip()]


def written_states(states: tuple[str, ...]) -> str:
    def written(state: str) -> str:
        return '"' + state.replace('"', '""') + '"' if set(state) & set(',;"') else state

    return ", ".join(map(written, states))


def _table(bench: Workbench, net: sc.Network, node: sc.Node) -> None:
    if node.table.size > MOST_CELLS:
        st.info(f"This table has over {MOST_CELLS:,} numbers. Edit it in a downloaded file.")
        return
    parent_states = [net[parent].states for parent in node.parents]
    rows = node.table.reshape(-1, len(node.states))
    # Columns go by position, since a parent and a state may have the same name.
    labels = pd.DataFrame(list(product(*parent_states))).add_prefix("parent")
    # As text: a number cell drops "0,8" unseen, and asks phones for a keypad with no point.
    numbers = pd.DataFrame(rows).map("{:.10g}".format).add_prefix("state")
    columns = {
        str(column): st.column_config.TextColumn(parent, disabled=True)
        for column, parent in zip(labels, node.parents, strict=True)
    } | {
        str(column): st.column_config.TextColumn(f"P({state})", max_chars=40)
        for column, state in zip(numbers, node.states, strict=True)
    }
    key = f"editor-table-{bench.revision}-{id(net)}"

    def changed() -> sc.Network:
        edited = rows.copy()
        for row, cells in st.session_state[key]["edited_rows"].items():
            for column, text in cells.items():
                edited[int(row), numbers.columns.get_loc(column)] = read_probability(text or "")
        return edits.set_table(net, node.name, filled(edited))

    with st.form("editor-table", border=False):
        st.data_editor(
            labels.join(numbers),
            key=key,
            column_config=columns,
            hide_index=True,
            height="auto" if len(rows) <= 8 else 310,
            placeholder="the rest",
            alt=f"The table of {node.name}",
        )
        with st.container():
            show_problem(bench, "table")
        row = st.container(horizontal=True, vertical_alignment="center")
        row.form_submit_button(
            "Apply the table", type="primary", on_click=lambda: bench.change("table", changed)
        )
        row.markdown("Each row must sum to 1. An emptied cell gets the rest.")


def read_probability(text: str) -> float:
    """0.25, 0,25, 25% or 1/4. An empty cell is NaN."""
    if not text.strip():
        return np.nan
    found = _PROBABILITY.fullmatch(text.strip().replace(",", "."))
    if not found:
        raise sc.InputError(f"“{text}” is not a number such as 0.25, 25% or 1/4.")
    number, percent, divisor = found.groups()
    return float(number) / (100 if percent else float(divisor or 1))


def filled(rows: Floats) -> Floats:
    """Empty cells share what their row lacks."""
    empty = np.isnan(rows)
    rest = (1 - np.nansum(rows, axis=1, keepdims=True)).round(15).clip(0)
    return np.where(empty, rest / empty.sum(axis=1, keepdims=True).clip(1), rows)
