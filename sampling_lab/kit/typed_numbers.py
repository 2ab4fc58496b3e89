"""Rows of numbers, as people type them."""

import re
from collections.abc import Mapping
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

import sampling_core as sc
from sampling_core.type_aliases import Floats

MOST_LETTERS = 600


def check_length(text: str) -> None:
    if len(text) > MOST_LETTERS:
        raise sc.InputError(f"The text is too long: the limit is {MOST_LETTERS} characters.")


def read_numbers(text: str) -> list[float]:
    """Decimals, fractions or percentages, with spaces or commas between."""
    check_length(text)
    if re.search(r"(?<![\d.])\d+,\d+\s+\d+,\d", text):
        raise sc.InputError(
            "The commas look like decimal commas. Write decimals with a point, as in 0.25."
        )
    numbers = []
    for word in re.findall(
        r"[^\s,&()\[\]]+", re.sub(r" ?(/) ?| (%)", r"\1\2", " ".join(text.split()))
    ):
        if len(word) > 40 or not re.fullmatch(
            r"\d+/0*[1-9]\d*|(\d++\.?\d*+|\.\d+)([eE]-?\d\d?)?%?", word
        ):
            raise sc.InputError(
                f"“{word[:20]}” is not a number that is 0 or greater. Type one such as 0.25 or 1/4."
            )
        numbers.append(float(Fraction(word.rstrip("%"))) / (100 if "%" in word else 1))
    return numbers


def read_rows(text: str) -> list[list[float]]:
    """A row ends at a semicolon, a bracket or the end of a line."""
    parts = re.split(r"[;\])\n]|\\\\", text[: 2 * MOST_LETTERS])
    return [row for part in parts if (row := read_numbers(part))]


def unrounded(chances: ArrayLike) -> Floats:
    """Takes 0.33 0.33 0.33 for thirds. Rows that are further from summing to 1 stay as they are."""
    sums = np.sum(chances, axis=-1, keepdims=True)
    return np.asarray(chances / np.where(abs(sums - 1) < 0.0101, sums, 1))


def rescaling_note(rows: Mapping[str, ArrayLike]) -> str:
    """Says what `unrounded` did to these rows, which are given by name."""
    sums = {name: np.sum(row) for name, row in rows.items()}
    off = [f"{name} sums to {total:.4g}." for name, total in sums.items() if abs(total - 1) > 1e-4]
    ending = f" {'Each of these rows' if len(off) > 1 else 'This row'} was rescaled to sum to 1."
    return " ".join(off) + ending * bool(off)


def written(rows: Floats) -> str:
    return "; ".join(" ".join(f"{round(x, 9) + 0:.6g}" for x in row) for row in np.atleast_2d(rows))
