"""What depends on what: a recording's gradient, and the entry that each value comes from."""

from collections.abc import Sequence
from inspect import unwrap
from typing import Any

import numpy as np

from sampling_core.tape.slots import (
    SLOPES,
    Slot,
    Value,
    add_at,
    combination,
    dot,
    matrix_product,
    needed_for,
    primitive,
    spread,
    take,
    total,
)

SEVERAL = -1
"""The owner of an entry that depends on more than one."""
_TAKE, _DOT, _MATRIX_PRODUCT = map(unwrap, (take, dot, matrix_product))


def owners(variable: Slot, results: Sequence[Value]) -> dict[int, Any]:
    """For each slot that depends on this vector, by id: the one entry that each of its own does."""
    found = {id(variable): np.arange(variable.length)}
    for slot in needed_for(results):
        if not (given := [found[id(arg)] for arg in slot.args if id(arg) in found]):
            continue
        if slot.call is _TAKE and id(slot.args[0]) in found:
            is_fixed = not isinstance(slot.args[1], Slot)
            given = [given[0][slot.args[1]] if is_fixed else np.array(SEVERAL)]
        elif slot.call is _DOT:
            given = [np.array(SEVERAL)]
        first, *rest = (np.broadcast_to(each, slot.length) for each in given)
        found[id(slot)] = np.where(np.all([first == x for x in (first, *rest)], 0), first, SEVERAL)
    return found


@primitive()
def _unless_unused(pull: Value, part: Value) -> Value:
    return np.where((pull == 0) | np.isnan(part), 0, part)


def gradient(result: Value, variables: Sequence[Slot]) -> list[Value]:
    """Records the chain rule. A slot's pull is the result's slope with respect to it."""
    slots = needed_for([result])
    # A branch that is not taken may have no value, and a root has no slope in a row where it is 0.
    has_gaps = any(
        slot.call is np.where or (slot.call in (np.sqrt, np.power) and slot.length > 1)
        for slot in slots
    )
    pulls: dict[int, Value] = {id(result): 1.0}
    for slot in reversed(slots):
        if (pull := pulls.get(id(slot))) is None:
            continue
        for arg, part in _parts(slot, pull):
            if has_gaps and slot.call not in (_TAKE, _MATRIX_PRODUCT):
                part = _unless_unused(pull, part)
            if arg.length == 1 < slot.length:
                part = total(part, slot.length)
            pulls[id(arg)] = pulls.get(id(arg), 0) + part
    return [pulls.get(id(variable), 0) for variable in variables]


def _parts(slot: Slot, pull: Value) -> list[tuple[Slot, Value]]:
    if slot.call is _TAKE and isinstance(row := slot.args[0], Slot):
        pull = pull if isinstance(pull, Slot) else spread(pull, slot, slot.length)
        return [(row, add_at(pull, slot.args[1], row.length))]
    if slot.call is _MATRIX_PRODUCT:
        return [(slot.args[0], matrix_product(pull, slot.args[1].T))]
    if slot.call is combination:
        return [
            (arg, pull * column) for arg, column in zip(slot.args[1:], slot.args[0], strict=True)
        ]
    pairs = zip(slot.args, SLOPES.get(slot.call, ()), strict=False)
    return [
        (a, pull * slope(slot, *slot.args)) for a, slope in pairs if slope and isinstance(a, Slot)
    ]
