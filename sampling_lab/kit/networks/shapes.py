"""Networks whose point is their shape. Each says where its nodes are drawn."""

from collections.abc import Callable

import numpy as np

import sampling_core as sc
from sampling_core.networks.grid import grid_network
from sampling_core.type_aliases import Floats

Places = tuple[Floats, Floats]
ARMS, CHAIN_ROWS, CHAIN_COLUMNS, GRID_SIDE = 5, 25, 40, 24


def _follower(name: str, parent: str, loyalty: float) -> sc.Node:
    table = np.array([[loyalty, 1 - loyalty], [1 - loyalty, loyalty]])
    return sc.Node(name, ("on", "off"), (parent,), table)


def _root(name: str) -> sc.Node:
    return sc.Node(name, ("on", "off"), (), np.array([0.3, 0.7]))


def _centres(row: Floats, column: Floats) -> Places:
    return (column + 0.5) / (column.max() + 1), 1 - (row + 0.5) / (row.max() + 1)


def hub() -> tuple[sc.Network, Places]:
    arms = range(1, ARMS + 1)
    middles = [_follower(f"m{arm}", "hub", 0.8) for arm in arms]
    ends = [_follower(f"e{arm}", f"m{arm}", 0.9) for arm in arms]
    net = sc.Network([_root("hub"), *middles, *ends], "hub")
    row = np.array(["hme".index(name[0]) for name in net], dtype=float)
    column = np.array([(ARMS + 1) / 2 if name == "hub" else int(name[1:]) for name in net]) - 1
    return net, _centres(row, column)


def chain() -> tuple[sc.Network, Places]:
    """It is drawn winding to and fro."""
    count = CHAIN_ROWS * CHAIN_COLUMNS
    links = [_follower(f"x{i + 1}", f"x{i}", 0.999) for i in range(1, count)]
    row, along = np.divmod(np.arange(count, dtype=float), CHAIN_COLUMNS)
    column = np.where(row % 2, CHAIN_COLUMNS - 1 - along, along)
    return sc.Network([_root("x1"), *links], "chain"), _centres(row, column)


def grid() -> tuple[sc.Network, Places]:
    net = grid_network(GRID_SIDE)
    row, column = np.array([name.split(",") for name in net], dtype=float).T - 1
    return net, _centres(row, column)


SHAPES: dict[str, tuple[str, Callable[[], tuple[sc.Network, Places]]]] = {
    "hub": (f"A hub with {ARMS} arms", hub),
    "chain": (f"A chain of {CHAIN_ROWS * CHAIN_COLUMNS:,} variables", chain),
    "grid": (f"A {GRID_SIDE} by {GRID_SIDE} grid", grid),
}
