"""States and probabilities, as people type them."""

import csv
import re

import numpy as np

import sampling_core as sc
from sampling_core.type_aliases import Floats

_SEPARATORS = ",;|/ "
_PROBABILITY = re.compile(r"(-?(?:\d++\.?\d*+|\.\d+)(?:e[-+]?\d+)?) *(?:(%)|/ *([1-9]\d*))?", re.I)


def read_states(text: str) -> list[str]:
    """Commas part them. Where there is none, a semicolon, a bar, a slash or a space does."""
    unquoted = re.sub(r'"[^"]*"', "", text := text.strip().replace("\t", ","))
    separator = next((each for each in _SEPARATORS if each in unquoted), ",")
    try:
        [cells] = csv.reader([text], delimiter=separator, skipinitialspace=True)
    except csv.Error:
        raise sc.InputError(
            "Write the states on one short line, with commas between them."
        ) from None
    return [cell.strip() for cell in cells if cell.strip()]


def written_states(states: tuple[str, ...]) -> str:
    special = set(',"' if len(states) > 1 else _SEPARATORS + '"')

    def written(state: str) -> str:
        return '"' + state.replace('"', '""') + '"' if set(state) & special else state

    return ", ".join(map(written, states))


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
