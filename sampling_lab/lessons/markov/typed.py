"""A matrix or some weights, as people type them."""

import numpy as np

import sampling_core as sc
from sampling_core.type_aliases import Floats
from sampling_lab.kit.typed_numbers import read_numbers, read_rows, unrounded

NAMES = "ABCDEF"


def read_matrix(text: str) -> sc.MarkovChain:
    return sc.MarkovChain(unrounded(matrix_rows(text)))


def matrix_rows(text: str) -> list[list[float]]:
    """Numbers that are not split into rows must make a square."""
    rows = read_rows(text)
    if len(rows) == 1 and (side := round(len(rows[0]) ** 0.5)) ** 2 == len(rows[0]):
        rows = np.reshape(rows, (side, side)).tolist()
    _check_count(len(rows), "rows (separated by semicolons)")
    for name, row in zip(NAMES, rows, strict=False):
        if len(row) != len(rows):
            raise sc.InputError(
                f"Row {name} needs one number for each of the {len(rows)} states, but it has "
                f"{len(row)}. Write decimals with a point, as in 0.5."
            )
    return rows


def read_weights(text: str) -> Floats:
    weights = np.array(read_numbers(text.replace(";", " ")))
    _check_count(len(weights), "weights")
    if not weights.min() > 1e-6 * weights.max():
        raise sc.InputError(
            "Each weight must be above 0, and more than a millionth of the largest weight."
        )
    return weights


def _check_count(count: int, what: str) -> None:
    if not 2 <= count <= len(NAMES):
        raise sc.InputError(f"Give 2 to {len(NAMES)} {what}, not {count}.")
