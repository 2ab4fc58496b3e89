"""A matrix or some weights, as people type them."""

import re
from fractions import Fraction

import numpy as np

import sampling_core as sc
from sampling_core.type_aliases import Floats

NAMES = "ABCDEF"
MOST_LETTERS = 600


def read_numbers(text: str) -> list[float]:
    """Decimals, fractions or percentages, with spaces or commas between."""
    if len(text) > MOST_LETTERS:
        raise sc.InputError(f"That is too long: the limit is {MOST_LETTERS} characters.")
    numbers = []
    for word in re.findall(r"[^\s,&()\[\]]+", re.sub(r"\s*(/)\s*|\s+(%)", r"\1\2", text)):
        if not re.fullmatch(r"\d+/0*[1-9]\d*|(\d+\.?\d*|\.\d+)([eE]-?\d\d?)?%?", word):
            raise sc.InputError(f"“{word[:20]}” is not a number from 0 up, such as 0.25 or 1/4.")
        numbers.append(float(Fraction(word.rstrip("%"))) / (100 if "%" in word else 1))
    return numbers


def read_matrix(text: str) -> sc.MarkovChain:
    """Rows end at a semicolon or a bracket. Without either, the numbers must make a square."""
    rows = [
        row
        for part in re.split(r"[;\])\n]|\\\\", text[: 2 * MOST_LETTERS])
        if (row := read_numbers(part))
    ]
    if len(rows) == 1 and (side := round(len(rows[0]) ** 0.5)) ** 2 == len(rows[0]):
        rows = np.reshape(rows, (side, side)).tolist()
    _check_count(len(rows), "rows, with semicolons between")
    for name, row in zip(NAMES, rows, strict=False):
        if len(row) != len(rows):
            raise sc.InputError(
                f"Row {name} has {len(row)} numbers, and needs one for each of the {len(rows)} "
                "states. Write decimals with a point."
            )
    matrix = np.array(rows)
    sums = matrix.sum(axis=1, keepdims=True)
    return sc.MarkovChain(matrix / np.where(abs(sums - 1) < 0.0101, sums, 1))  # 0.33 0.33 0.33


def read_weights(text: str) -> Floats:
    weights = np.array(read_numbers(text.replace(";", " ")))
    _check_count(len(weights), "weights")
    if not weights.min() > 1e-6 * weights.max():
        raise sc.InputError("Each weight must be above 0, and over a millionth of the largest.")
    return weights


def _check_count(count: int, what: str) -> None:
    if not 2 <= count <= len(NAMES):
        raise sc.InputError(f"Give 2 to {len(NAMES)} {what}, not {count}.")


def written(rows: Floats) -> str:
    return "; ".join(" ".join(f"{round(x, 9) + 0:.6g}" for x in row) for row in np.atleast_2d(rows))
