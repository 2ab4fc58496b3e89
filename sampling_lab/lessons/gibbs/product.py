"""How the tables that mention a variable multiply into its conditional."""

import numpy as np

import sampling_core as sc
from sampling_core.logs import log
from sampling_core.networks.chains import BlockUpdate
from sampling_core.networks.evidence import parents_of
from sampling_core.type_aliases import Floats, Ints
from sampling_lab.kit.networks.graph import short, table_name
from sampling_lab.lessons.gibbs.updates import Updates
from sampling_lab.scene import Column, Panel, Shares, Sheet, Table, Track
from sampling_lab.scene.numbers import from_log

ROWS = 5


def log_factors(net: sc.Network, update: BlockUpdate, tables: list[int]) -> Floats:
    """(tables, choices): each table's entry, with the block set to each of its joint states."""
    state: list[int | Ints] = update.before.tolist()
    for variable, column in zip(update.block.variables, update.block.states.T, strict=True):
        state[variable] = column
    entries = [
        net.nodes[v].table[*(state[p] for p in parents_of(net, v)), state[v]] for v in tables
    ]
    return log(np.array(entries))


def product_panels(walk: Updates) -> dict[str, Panel]:
    """The tables with their product, and under them the bar on which u lands."""
    timeline, products, bars, drawn = walk.timeline, [], [], []
    for update in walk.updates:
        nodes = [walk.trace.net.nodes[variable] for variable in update.block.variables]
        names = [
            short(", ".join(node.states[s] for node, s in zip(nodes, states, strict=True)), 40)
            for states in update.block.states.tolist()
        ]
        after = update.after[list(update.block.variables)]
        drawn.append((update.block.states == after).all(axis=1).argmax())
        products.append(_product(walk, update, names, drawn[-1]))
        scaled = Column("", ["normalised"], align="right")
        bars.append(Sheet("", [scaled, Shares("", update.conditional[None], names=names)]))
    is_drawn = timeline.is_in("draw", "count")
    u = np.array([update.u for update in walk.updates])
    bar = Table(
        bars,
        Track(walk.update),
        lit=0,
        u=Track(np.where(is_drawn, u[walk.update], np.nan)),
        piece=Track(np.where(is_drawn, np.array(drawn)[walk.update], -1)),
        shown=timeline.during("normalise", "draw", "count"),
    )
    rows = Track(np.where(timeline.is_in("start", "pick"), 0, ROWS + 1))
    product = Table(products, Track(walk.update), rows_shown=rows)
    return {"product": Panel([product]), "bar": Panel([bar])}


def _product(walk: Updates, update: BlockUpdate, names: list[str], drawn: int) -> Sheet:
    net, tables = walk.trace.net, walk.tables(update)
    most = 4 if walk.drawing.is_small else 3
    # The likeliest choices get a column, and the one drawn always does.
    rank = update.conditional + (np.arange(len(names)) == drawn)
    chosen = np.sort(np.argsort(-rank, kind="stable")[:most])
    logs = log_factors(net, update, tables)[:, chosen]
    labels = [table_name(net.nodes[variable]) for variable in tables]
    if len(tables) > ROWS:
        labels[ROWS - 1 :] = [f"{len(tables) - ROWS + 1} more CPTs"]
        logs = np.vstack([logs[: ROWS - 1], logs[ROWS - 1 :].sum(axis=0)])
    labels = [labels[0], *(f"× {label}" for label in labels[1:]), "product"]
    block = short(", ".join(short(net.nodes[v].name) for v in update.block.variables), 50)
    columns = [Column(f"if {block} =", labels, align="right", head_color="active")]
    for choice, numbers in zip(chosen, logs.T.tolist(), strict=True):
        cells = list(map(from_log, [*numbers, sum(numbers)]))
        columns.append(Column(names[choice], cells, head_color="active"))
    part = f", for {len(chosen)} of {len(names):,} values" if len(names) > len(chosen) else ""
    return Sheet(f"P({block} | all other variables){part}", columns, has_total=True)
