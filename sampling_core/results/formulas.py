"""The f of E[f(z)], for points with several coordinates."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from sampling_core.densities.formula import Formula
from sampling_core.densities.formula.grammar import parse
from sampling_core.densities.formula.points import PointFormula
from sampling_core.densities.statistic import Statistic, as_function, with_events_spelled_out
from sampling_core.errors import InputError
from sampling_core.estimates import Estimate, labelled
from sampling_core.functions import Function
from sampling_core.type_aliases import Floats

_NUMBERED = re.compile(r"z_?(\d+)|z([₀-₉]+)")
_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")


def plain_names(dimension: int) -> list[str]:
    return ["z"] if dimension == 1 else [f"z{i + 1}" for i in range(dimension)]


def for_each_coordinate(
    f: Statistic, names: Sequence[str], estimate: Callable[[Statistic], Estimate[float]]
) -> Estimate[Any]:
    """A formula in z alone, such as "z^2", is asked of every coordinate of a vector."""
    if not isinstance(f, str) or len(names) == 1 or not re.search(r"z(?![\d_₀-₉])", f):
        return estimate(f)
    f = with_events_spelled_out(f)
    if _NUMBERED.search(f):
        raise InputError(f"z has {len(names)} coordinates. Give each z in the formula its number.")
    return labelled(
        {name: estimate(f.replace("z", f"z_({i + 1})")) for i, name in enumerate(names)}
    )


def of_points(f: Statistic, names: Sequence[str]) -> Function:
    """A formula may call the coordinates by their `names`, or z1, z2 and so on, or x and y."""
    if len(names) == 1 and not (isinstance(f, str) and _NUMBERED.search(f)):
        if isinstance(function := as_function(f), Formula):
            return PointFormula(function.tree, ((function.tree.variable, 0),))
        return partial(_of_one, function)
    if not isinstance(f, str):
        return as_function(f)
    f = with_events_spelled_out(f)
    places = {"x": 0, "y": 1} if len(names) == 2 else {}
    for place, name in enumerate(names):
        if len(name) == 1:
            places[name] = place
        elif name.isalpha():
            f = re.sub(rf"(?<![a-z]){name}(?![a-z])", f"z{place + 1}", f)
    f = _NUMBERED.sub(lambda found: f"z_({(found[1] or found[2]).translate(_SUBSCRIPTS)})", f)
    for number in ["1", "2"] * (not places) + re.findall(r"z_\((\d+)\)", f):
        places[f"z_{number}"] = int(number) - 1
    tree = parse(f, tuple(places))
    if strays := [n for n in re.findall(r"z_\((\d+)\)", f) if not 0 < int(n) <= len(names)]:
        raise InputError(f"There is no z{strays[0]}. The coordinates are z1 to z{len(names)}.")
    return PointFormula(tree, tuple((k, i) for k, i in places.items() if i < len(names)))


def _of_one(f: Callable[[Floats], Any], z: Floats) -> Any:
    """A function such as np.square leaves the axis of the one coordinate in place."""
    values = f(z)
    return values[..., 0] if np.shape(values) == z.shape else values
