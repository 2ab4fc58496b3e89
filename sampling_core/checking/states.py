"""The states of a network's variable, however they were written."""

from typing import Any

import numpy as np

from sampling_core.checking.files import key
from sampling_core.errors import InputError
from sampling_core.networks.model import Node, listed
from sampling_core.type_aliases import Ints

TRUE = ("1", "true", "t", "yes", "y", "on", "present", "positive")
FALSE = ("0", "false", "f", "no", "n", "off", "absent", "negative")


def truth_of(word: str) -> bool | None:
    """Some courses write the two states of R as +r and −r."""
    word = key(word).removesuffix(".0")
    sign = word[:1] if word[1:2].isalpha() else ""
    if word in TRUE or sign == "+":
        return True
    return False if word in FALSE or sign in ("-", "−", "¬", "~") else None


def places_of(node: Node, column: Any) -> tuple[Ints, str]:
    """Each cell's place among the states, and a note on how numbers were read, if there were any.

    A cell is a state's name. Or else it is true or false, if the states are. Or else it is a place.
    """
    import pandas as pd

    codes, cells = pd.factorize(column)
    for row in np.flatnonzero(codes < 0)[:1].tolist():
        raise InputError(f"Sample {row + 1:,} has no state for {node.name}.")
    written, names = [key(cell).removesuffix(".0") for cell in cells], list(map(key, node.states))
    known = {name.removesuffix(".0"): place for place, name in reversed(list(enumerate(names)))}
    truths, note = list(map(truth_of, names)), ""
    if not known.keys() >= set(written):
        if set(truths) == {True, False} and len(truths) == 2:
            known |= {word: truths.index(word in TRUE) for word in (*TRUE, *FALSE)}
            note = f"1 was read as true, so {node.name} = 1 means {node.states[known['1']]}."
        elif all(text.isdecimal() for text in written):
            known = {str(place): place for place in range(len(names))}
            note = (
                "Numbers were read as positions in the list of states, "
                f"so {node.name} = 0 means {node.states[0]}."
            )
    for text in sorted(set(written) - known.keys()):
        hint = " Write the states' names, or their positions counted from 0." * text.isdecimal()
        raise InputError(
            f"{node.name} has no state “{text[:20]}”. It has: {listed(node.states)}.{hint}"
        )
    exact = {state: place for place, state in enumerate(node.states)}
    places = [exact.get(str(cell), known[text]) for cell, text in zip(cells, written, strict=True)]
    return np.array(places, node.state_type)[codes], note * any(map(str.isdecimal, written))


def state_named(node: Node, given: Any) -> str:
    return node.states[int(places_of(node, np.array([given]))[0][0])]
