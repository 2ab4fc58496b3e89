"""Shortens a regression's residuals, so that their sum of squares costs nothing for each row.

The residuals are X b for a constant matrix X, where b holds the coefficients and a 1. If X = Q R
and Q has orthonormal columns, then R b has the same sum of squares, but only as many entries as b.
"""

from collections.abc import Iterator
from inspect import unwrap
from typing import NamedTuple

import numpy as np

from sampling_core.tape.slots import (
    Slot,
    Value,
    add_up,
    argument_of,
    combination,
    dot,
    factored,
    length,
    matrix_product,
    take,
    total,
)
from sampling_core.type_aliases import Floats, Ints

FEWEST_ROWS, ROWS_AT_ONCE = 30, 2000
MATRIX_SPEED = 30
"""A matrix product takes about as long for so many entries as a residual does for one row."""
ROUNDING = 1e-13
"""A smaller singular value, with the columns of X scaled to the length 1, is 0."""
_TAKE = unwrap(take)


class Summand(NamedTuple):
    """Each row gets its weight times the entry of `source` at its place. None stands for 1."""

    source: Slot | None
    places: Value
    weights: Value


def quick_total(term: Value, entries: int) -> Value:
    """The same as `total`."""
    factor, rest = factored(term) or (1, term)
    if length(rest) < FEWEST_ROWS or (residuals := argument_of(np.square, rest)) is None:
        return total(term, entries)
    short = _shortened(residuals)
    return factor * dot(short, short)


def _shortened(row: Slot) -> Value:
    """A row with the same sum of squares. It is this one, unless another is quicker."""
    summands = [Summand(None, 0, 0.0), *_summands(row, 1.0)]
    sources = list({id(each.source): each.source for each in summands}.values())
    starts = np.cumsum([0, *map(length, sources)])
    start_of = dict(zip(map(id, sources), starts, strict=False))
    columns = [start_of[id(each.source)] + each.places for each in summands]
    # An entry that no row uses may be undefined, which a weight of 0 would not hide.
    used = np.flatnonzero(np.bincount(np.hstack(columns)))
    if 2 * len(used) > row.length or len(used) ** 2 > MATRIX_SPEED * row.length:
        return row
    entries = [(used.searchsorted(c), s.weights) for c, s in zip(columns, summands, strict=True)]
    if (matrix := _without_rounding(_triangle(entries, row.length, len(used)))) is None:
        return row
    spans = map(slice, ends := used.searchsorted(starts), ends[1:])
    parts = zip(sources, starts, spans, strict=False)
    return add_up(
        [_times(source, used[span] - start, matrix[span]) for source, start, span in parts]
    )


def _summands(row: Value, weights: Value) -> Iterator[Summand]:
    """Whatever is not linear is a source of its own."""
    if not isinstance(row, Slot):
        yield Summand(None, 0, weights * row)
    elif row.call is _TAKE and not isinstance(row.args[1], Slot):
        yield Summand(row.args[0], row.args[1], weights)
    elif row.length == 1:
        yield Summand(row, 0, weights)
    elif row.call in (np.add, np.subtract):
        yield from _summands(row.args[0], weights)
        yield from _summands(row.args[1], weights if row.call is np.add else -weights)
    elif row.call is np.multiply and not all(isinstance(arg, Slot) for arg in row.args):
        constant, rest = sorted(row.args, key=lambda arg: isinstance(arg, Slot))
        yield from _summands(rest, weights * constant)
    elif parts := factored(row):
        for source, *others in _summands(parts[1], weights):
            yield Summand(parts[0] if source is None else parts[0] * source, *others)
    elif row.call is combination:
        for column, coefficient in zip(row.args[0], row.args[1:], strict=True):
            yield from _summands(coefficient, weights * column)
    else:
        yield Summand(row, np.arange(row.length), weights)


def _triangle(entries: list[tuple[Value, Value]], rows: int, size: int) -> Floats:
    """R, from the columns and weights of the summands. All of X might not fit in memory."""
    triangle = np.zeros((size, size))
    for first in range(0, rows, ROWS_AT_ONCE):
        some = np.arange(first, min(first + ROWS_AT_ONCE, rows))
        part = np.zeros((len(some), size))
        for pair in entries:
            columns, weights = (each[some] if length(each) > 1 else each for each in pair)
            part[some - first, columns] += weights
        triangle = np.asarray(np.linalg.qr(np.vstack([triangle, part]), mode="r"))
    return triangle


def _without_rounding(triangle: Floats) -> Floats | None:
    """Rounding must not fix a combination of coefficients that the data leave free, as in a + b.

    That would make an improper posterior proper. So would a residual in a perfect fit. The result
    has a row for each column of X, the constant's first. It is None if we cannot be sure.
    """
    if not np.isfinite(norms := np.linalg.norm(triangle, axis=0).clip(1e-150)).all():
        return None
    rotation, sizes, _ = np.linalg.svd((triangle / norms)[:, 1:])
    matrix, rank = triangle.T @ rotation, np.count_nonzero(sizes > ROUNDING)
    matrix[1:, rank:] = 0
    misfit = np.linalg.norm(matrix[0, rank:]) / norms[0]
    return matrix if np.min(sizes[:rank], initial=misfit) > 1000 * ROUNDING else None


def _times(source: Slot | None, used: Ints, block: Floats) -> Value:
    if source is None:
        return block[0]
    if len(used) < source.length:
        source = take(source, used)
    return source * block[0] if len(used) == 1 else matrix_product(source, block)
