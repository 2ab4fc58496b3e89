"""Computes a model's expressions, on the data at once and on the parameters through the tape."""

from collections.abc import Iterable, Mapping
from math import pi

import numpy as np

from sampling_core.densities.formula.tree import Node
from sampling_core.errors import InputError
from sampling_core.models.expressions import FUNCTIONS, OF_A_VECTOR, OPERATORS
from sampling_core.models.language import at_line
from sampling_core.models.layout import Layout, as_label, names_in
from sampling_core.models.names import listed, spelled
from sampling_core.tape.slots import Slot, Value, add_up, length, primitive, take
from sampling_core.type_aliases import Ints

_TRUTH = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}


class Scope:
    """The values of a model's names in some of the rows. A single number stands for all rows."""

    def __init__(self, layout: Layout, parameters: Mapping[str, Value], rows: Ints) -> None:
        self.layout, self.parameters, self.rows = layout, parameters, rows
        self._known: dict[str, Value] = {}
        self._others: dict[bytes, Scope] = {}

    def within(self, rows: Ints) -> "Scope":
        if (key := rows.tobytes()) not in self._others:
            self._others[key] = Scope(self.layout, self.parameters, rows)
            self._others[key]._others = self._others
        return self._others[key]

    def whole(self, node: Node) -> Value:
        return self.within(np.arange(self.layout.length([node]))).value(node)

    def finite(self, node: Node) -> Value:
        return self._checked(node, self.value(node))

    def all(self, nodes: Iterable[Node]) -> list[Value]:
        return [self.finite(node) for node in nodes]

    def value(self, node: Node) -> Value:
        match node.kind, node.args:
            case "number", _:
                return np.float64(node.text)
            case "name", _:
                if (name := spelled(node.text)) not in self._known:
                    self._known[name] = self._named(name)
                return self._known[name]
            case "index", (vector, place):
                values = self.whole(vector)
                places = self._places(vector, place)
                return values if length(values) == 1 else take(values, places)
            case (("==" | "!="), (a, b)) if "label" in (a.kind, b.kind):
                return OPERATORS[node.kind](
                    *self._coded(*((b, a) if a.kind == "label" else (a, b)))
                )
            case "label", _:
                raise InputError(f"The label “{node.text[:40]}” can only be compared, or an index.")
            case kind, (vector,) if kind in OF_A_VECTOR:
                rows = self.layout.complete_rows([vector], self.layout.length([vector]))
                if kind == "sd" and len(rows) < 2:
                    raise InputError(
                        "sd needs a column or a vector. The summary gives the posterior standard "
                        "deviation of each parameter."
                    )
                return OF_A_VECTOR[kind].call(self.within(rows).finite(vector), len(rows))
        operands = _summands(node) if node.kind == "+" else node.args
        args = [self.value(operand) for operand in operands]
        if any(isinstance(arg, Slot) for arg in args):
            args = [self._checked(*pair) for pair in zip(operands, args, strict=True)]
        if node.kind == "+":
            return add_up(args)
        result = (OPERATORS.get(node.kind) or FUNCTIONS[node.kind].call)(*args)
        return result[()]

    def _named(self, name: str) -> Value:
        if name in self.layout.defined:
            statement = self.layout.defined[name]
            with at_line(statement.line):
                return self.value(statement.args[0])
        if name in self.parameters:
            vector = self.parameters[name]
            return vector if length(vector) in (1, len(self.rows)) else take(vector, self.rows)
        if name not in self.layout.columns:
            return np.float64(pi)
        if (column := self.layout.columns[name]).stray:
            hint = (
                " Remove any unit or symbol, such as kg or %. Labels can be an index, as in "
                f'a[{name}], or be compared, as in {name} == "…".'
            )
            raise InputError(
                f"The column {name} is used as numbers, but {column.stray}."
                + hint * column.stray.endswith("is not a number")
            )
        return self._cells(name)

    def _cells(self, name: str) -> Value:
        values = self.layout.columns[name].values
        cells = values[:1] if self.layout.sizes[name] == 1 else values[self.rows]
        return cells[0] if len(cells) == 1 else cells

    def _checked(self, node: Node, value: Value) -> Value:
        """A constant that is about to meet a parameter."""
        if not isinstance(value, Slot) and not np.isfinite(value).all():
            used = listed(self.layout.shown.get(name, name) for name in names_in([node]))
            raise InputError(
                f"{f'The value that comes from {used}' if used else 'A value'} is missing, "
                f"infinite or undefined{self.where(~np.isfinite(value))}. Look for an empty cell, "
                "a division by 0, or the log of a number that is not above 0."
            )
        return value

    def where(self, is_wrong: Value) -> str:
        return f" in row {self.rows[np.argmax(is_wrong)] + 1:,}" if np.size(is_wrong) > 1 else ""

    def _labels_in(self, node: Node) -> tuple[str, ...]:
        column = self.layout.columns.get(spelled(node.text)) if node.kind == "name" else None
        return column.labels if column else ()

    def _coded(self, column: Node, label: Node) -> tuple[Value, float]:
        labels = self._labels_in(column)
        if label.text in labels:
            return self._cells(spelled(column.text)), labels.index(label.text)
        if not labels and label.text.lower() in _TRUTH:
            return self.value(column), _TRUTH[label.text.lower()]
        has = f" Its labels are {listed(labels)}." if labels else ""
        raise InputError(f"{column.text or 'This'} has no label “{label.text[:40]}”.{has}")

    def _places(self, vector: Node, place: Node) -> Value:
        """Counted from 0. An entry is found by its label, or else by its position from 1."""
        size, labels = self.layout.length([vector]), self.layout.labels_of(vector)
        codes: Value
        if place.kind == "label":
            keys, codes = [place.text], np.zeros(1)
        elif keys := list(self._labels_in(place)):
            codes = self._checked(place, self._cells(spelled(place.text)))
        elif isinstance(numbers := self.finite(place), Slot):
            return _from_one(numbers, size)
        else:
            distinct, codes = np.unique(numbers, return_inverse=True)
            keys = list(map(as_label, distinct))
        has_numbers = any(label.lstrip("-")[:1].isdigit() for label in labels)
        entries = {} if has_numbers else {str(i + 1): i for i in range(size)}
        entries |= {label: i for i, label in enumerate(labels)}
        if set(labels) <= {"0", "1"}:  # A column of yes and no was read as numbers.
            entries |= {w: entries[f"{n:.0f}"] for w, n in _TRUTH.items() if f"{n:.0f}" in labels}
        codes = np.atleast_1d(codes).astype(int)
        places = np.array([entries.get(key, -1) for key in keys])[codes]
        if (places < 0).any():
            has = f"are {listed(labels)}" if labels else f"are numbered from 1 to {size:,}"
            hint = (
                f" For an entry for each value in the column, declare {vector.text}[{place.text}]."
            )
            raise InputError(
                f"{vector.text} has no entry {keys[codes[places.argmin()]][:40]}, which is asked "
                f"for{self.where(places < 0) or ' here'}. Its entries {has}."
                + hint
                * (place.kind == "name")
            )
        return places


def _summands(node: Node) -> tuple[Node, ...]:
    return (*_summands(node.args[0]), node.args[1]) if node.kind == "+" else (node,)


@primitive(size=lambda numbers, size: length(numbers))
def _from_one(numbers: Value, size: int) -> Value:
    numbers = np.nan_to_num(numbers, nan=1)
    if (is_wrong := (numbers < 1) | (numbers > size) | (numbers != np.rint(numbers))).any():
        raise InputError(
            f"An index that depends on a parameter can be {numbers[is_wrong][0]:.4g}, but it must "
            f"be a whole number from 1 to {size}. If z is 0 or 1, write mu[z + 1]."
        )
    return numbers.astype(int) - 1
