"""The tables of an elimination: the list of those in play, and the numbers of each product."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from sampling_core.networks.elimination import Elimination, Tables
from sampling_core.networks.factors import Factor, product
from sampling_lab.kit.networks.graph import short
from sampling_lab.scene import Column, Sheet
from sampling_lab.scene.numbers import from_log

ROWS, LISTED, VARIABLES, TABLES = 16, 8, 4, 3
"""The most that a sheet shows of each. No other variable changes within so few rows."""
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def scope_of(run: Elimination, origin: int) -> Sequence[int]:
    return run.plan.scopes[origin] if origin >= 0 else sorted(run.plan.neighbours[-origin - 1])


def name_of(run: Elimination, origin: int) -> str:
    """As in "P(MaryCalls=yes | Alarm)", or "f₂(Alarm)" for what the second variable left."""

    def listed(names: Sequence[str]) -> str:
        words = [
            short(n) + (f"={short(run.evidence[n])}" if n in run.evidence else "") for n in names
        ]
        return ", ".join(words) if len(words) <= VARIABLES else f"{len(words)} variables"

    if origin < 0:
        variables = [run.net.nodes[v].name for v in scope_of(run, origin)]
        return f"f{str(-origin).translate(_LOWERED)}({listed(variables)})"
    node = run.net.nodes[origin]
    return f"P({listed([node.name])}{' | ' * bool(node.parents)}{listed(node.parents)})"


def in_play(run: Elimination, done: int, lit: Iterable[int], title: str) -> Sheet:
    """The tables that are left once so many variables have gone."""
    used = {origin for step in run.steps[:done] for origin in step.tables}
    origins = [o for o in [*run.plan.scopes, *range(-1, -done - 1, -1)] if o not in used]
    lit = set(lit)
    listed = (
        origins if len(origins) <= LISTED else sorted(origins, key=lambda o: o not in lit)[:LISTED]
    )
    tint = ["target" if origin in lit else "none" for origin in listed]
    entries = [f"{_entries(run, scope_of(run, origin)):,}" for origin in listed]
    names = Column("factor", [name_of(run, origin) for origin in listed], tint=tint, align="left")
    return Sheet(title, [names, Column("entries", entries, tint=tint)], rows=len(origins))


def summing(run: Elimination, turn: int) -> Sheet:
    """Rows that differ only in the variable that goes stand together, beside their sum."""
    step, origin = run.steps[turn - 1], -turn
    going, *others = step.product.scope
    scope, span = [*others, going], step.product.log_table.shape[0]
    sums = _numbers(step.result, others, step.product.log_table.shape[1:])[: max(1, ROWS // span)]
    total = Column(
        f"sum of {span} rows: {name_of(run, origin)}", sums, span=span, tint="estimate", bold=True
    )
    entries, count = run.plan.entries[turn - 1], len(scope_of(run, origin)) + 1
    title = f"Summing out {short(run.net.nodes[going].name)}"
    if count > VARIABLES or count > len(scope):
        title += f" ({count} variables; those not shown are fixed at their first state)"
    return Sheet(title, [*_multiplied(run, step.tables, step.product, scope), total], rows=entries)


def normalising(run: Elimination) -> Sheet:
    shares = [f"{p:.3g}" for p in run.posterior.values()]
    answer = Column("normalised", shares[:ROWS], tint="estimate", bold=True)
    columns = _multiplied(run, run.left, run.joint, run.joint.scope)
    return Sheet("The remaining factors", [*columns, answer], rows=len(shares))


def _multiplied(
    run: Elimination, tables: Tables, joined: Factor, scope: Sequence[int]
) -> list[Column]:
    """A column for each variable and each table, and one for their product."""
    nodes = [run.net.nodes[variable] for variable in scope]
    shape = [len(node.states) for node in nodes]
    rows = np.arange(min(ROWS, math.prod(shape)))
    columns = [
        Column(short(node.name), [short(node.states[s]) for s in states], color="muted")
        for node, states in zip(nodes, np.unravel_index(rows, shape) if shape else (), strict=True)
    ][-VARIABLES:]
    named = [(name_of(run, origin), table) for origin, table in tables.items()]
    if len(named) > TABLES:
        rest = [table for _, table in named[TABLES - 1 :]]
        named[TABLES - 1 :] = [(f"{len(rest)} more factors", product(rest, scope))]
    for place, (name, table) in enumerate(named):
        head = "× " * bool(place) + name
        columns.append(Column(head, _numbers(table, scope, shape), head_color="target"))
    return [
        *columns,
        Column("product", _numbers(joined, scope, shape), bold=True, head_color="ink"),
    ]


def _numbers(table: Factor, scope: Sequence[int], shape: Sequence[int]) -> list[str]:
    return list(map(from_log, np.broadcast_to(table.aligned(scope), shape).flat[:ROWS].tolist()))


def _entries(run: Elimination, scope: Sequence[int]) -> int:
    return math.prod(len(run.net.nodes[variable].states) for variable in scope)
