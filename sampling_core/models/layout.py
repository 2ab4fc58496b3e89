"""What each name in a model stands for, how many values it has, and what it depends on."""

import re
from collections.abc import Iterable, Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any

import numpy as np

from sampling_core.densities.formula.tree import Node
from sampling_core.errors import InputError
from sampling_core.models.data import Column, column_key, read_columns
from sampling_core.models.expressions import OF_A_VECTOR
from sampling_core.models.language import MAX_DEPTH, Statement, at_line
from sampling_core.models.names import listed, spelled, suggestion
from sampling_core.type_aliases import Ints


def nodes_in(nodes: Iterable[Node]) -> Iterator[Node]:
    waiting = list(nodes)[::-1]
    while waiting:
        yield (node := waiting.pop())
        waiting += node.args[::-1]


def names_in(nodes: Iterable[Node]) -> list[str]:
    return list(dict.fromkeys(spelled(n.text) for n in nodes_in(nodes) if n.kind == "name"))


class Layout:
    def __init__(self, statements: Sequence[Statement], data: Any) -> None:
        self.defined = _by_name(each for each in statements if not each.family)
        self.sampled = _by_name(each for each in statements if each.family)
        mentioned = names_in(node for each in statements for node in (each.left, *each.args))
        self.table = data if _is_read(data) else read_columns(data, mentioned)
        self.columns = self._matched([name for name in mentioned if name not in self.defined])
        self._check_case(statements)
        self.sizes = {name: _extent(column) for name, column in self.columns.items()}
        """Of each column, without the empty cells at its end, and of each parameter."""
        self.labels: dict[str, tuple[str, ...]] = {}
        """Of the entries of the vectors that have any."""
        self.shown = {name: name for name in mentioned} | {s.name: s.shown for s in statements}
        self.is_fixed = dict.fromkeys([*self.columns, "pi"], True)
        """Whether a name's value follows from the data alone."""
        self._leaves: dict[str, list[str]] = {}
        self._depths: dict[str, int] = {}
        self.order = self._sorted(statements)
        for each in self.order:
            with at_line(each.line):
                self._enter(each)

    def _matched(self, names: list[str]) -> dict[str, Column]:
        """A header may be spelled otherwise, unless the model also has that very name."""
        exact = {spelled(column.name): column for column in self.table}
        spare = {column_key(name): column for name, column in exact.items() if name not in names}
        found = {name: exact.get(name) or spare.get(column_key(name)) for name in names}
        return {name: column for name, column in found.items() if column}

    def _check_case(self, statements: Sequence[Statement]) -> None:
        """A slope b must not silently become the data in a column B."""
        for name, each in self.sampled.items():
            header = spelled(self.columns[name].name) if name in self.columns else name
            is_in_doubt = header != name and header.casefold() == name.casefold()
            if is_in_doubt and name in names_in(arg for s in statements for arg in s.args):
                raise InputError(
                    f"Line {each.line}: {each.shown} could be a parameter, or the column {header}. "
                    f"If it is that column, write {header} in the model. If it is a parameter, "
                    "give it another name."
                )

    def is_observed(self, name: str) -> bool:
        return name in self.columns or name in self.defined

    def _sorted(self, statements: Sequence[Statement]) -> list[Statement]:
        """Each statement after those that give it a value. The observed ones give none."""
        givers = {n: s for n, s in self.sampled.items() if not self.is_observed(n)} | self.defined
        for each in statements:
            with at_line(each.line):
                self.check_names(each.args)
                if each.size and each.name in givers:
                    self.check_names([each.size])
        graph = {
            name: [
                n for n in names_in([*s.args, *s.left.args[1:]]) if n in givers or n in self.sampled
            ]
            for name, s in (self.sampled | self.defined).items()
        }
        try:
            TopologicalSorter(graph).prepare()
        except CycleError as error:
            names = error.args[1][::-1]
            line = (self.sampled | self.defined)[names[0]].line
            raise InputError(
                f"Line {line}: {self.shown[names[0]]} depends on "
                f"{', which depends on '.join(self.shown[name] for name in names[1:])}. "
                "A model cannot have such a cycle."
            ) from None
        order: dict[str, Statement] = {}

        def add(name: str) -> None:
            if name in givers and name not in order:
                for parent in graph[name]:
                    add(parent)
                order[name] = givers[name]

        for each in statements:
            add(each.name)
        return [*order.values(), *(s for n, s in self.sampled.items() if self.is_observed(n))]

    def check_names(self, nodes: Iterable[Node]) -> None:
        for name in names_in(nodes):
            if not (self.is_observed(name) or name in self.sampled or name == "pi"):
                headers = (re.sub(r"(?<=\w)[\s.-]+(?=\w)", "_", each.name) for each in self.table)
                labels = (f'"{x}"' for each in self.columns.values() for x in each.labels[:500])
                known = [*self.sampled, *self.defined, *headers, *labels]
                raise InputError(
                    f"The name {name[:40]} is unknown. It is not a column of the data, and no line "
                    f"has it on the left.{suggestion(name, known) or self.about_columns}"
                )

    @property
    def about_columns(self) -> str:
        if not self.table:
            return " There are no data."
        return f" The columns of the data are {listed(column.name for column in self.table)}."

    def _enter(self, statement: Statement) -> None:
        name, used = statement.name, names_in(statement.args)
        if statement.family:
            if name in self.defined and not self.is_fixed[name]:
                raise InputError(
                    f"{statement.shown} is computed from parameters on line "
                    f"{self.defined[name].line}, so it cannot also have a distribution."
                )
            self.is_fixed.setdefault(name, False)
            self.is_fixed[name] &= self.is_observed(name)
            return
        self.is_fixed[name] = all(self.is_fixed[each] for each in used)
        self._leaves[name] = self.leaves(statement.args)
        deepest = max((self._depths.get(each, 0) for each in used), default=0)
        self._depths[name] = statement.args[0].depth + deepest
        if self._depths[name] > MAX_DEPTH:
            raise InputError(f"The definitions are nested more than {MAX_DEPTH} levels deep.")

    def leaves(self, nodes: Iterable[Node]) -> list[str]:
        """The columns and parameters whose entries are combined one by one."""
        found: list[str] = []
        for node in nodes:
            if node.kind == "name":
                found += self._leaves.get(spelled(node.text), [spelled(node.text)])
            elif node.kind not in OF_A_VECTOR:
                found += self.leaves(node.args[node.kind == "index" :])
        return list(dict.fromkeys(found))

    def length(self, nodes: Iterable[Node]) -> int:
        """The number of entries, on which all but single numbers must agree."""
        sizes = {name: self.sizes.get(name, 1) for name in self.leaves(nodes)}
        most = max(sizes.values(), default=1)
        for name, size in sizes.items():
            room = len(self.columns[name].values) if name in self.columns else size
            if size == 1 < min(room, most) and name not in self.sampled:
                raise InputError(
                    f"The column {name} has a value only in its first row. If that value applies "
                    f"to every row, write it in the model, as in {name} = 5. Otherwise fill in "
                    "the other rows, or delete them."
                )
            if size not in (1, most) and room < most:
                longest = max(sizes, key=sizes.__getitem__)
                raise InputError(
                    f"The lengths differ: {self.shown[longest]} has {most:,} values, but "
                    f"{self.shown[name]} has {size:,}. To pick an entry of a vector for each row, "
                    "index it by a column, as in a[group]."
                )
        return most

    def complete_rows(self, nodes: Sequence[Node], length: int) -> Ints:
        """Those where no column that these expressions use has a missing cell."""
        is_missing = np.zeros(length, dtype=bool)
        for name in self.leaves(nodes):
            if name in self.columns and self.sizes[name] != 1:
                is_missing |= np.isnan(self.columns[name].values[:length])
        return np.flatnonzero(~is_missing)

    def labels_of(self, node: Node) -> tuple[str, ...]:
        return next((self.labels[name] for name in self.leaves([node]) if name in self.labels), ())

    def entry_names(self, name: str, node: Node) -> list[str]:
        """Such as mu, or theta[1] and theta[2]."""
        length = self.length([node])
        labels = self.labels_of(node)
        if length == 1 and not labels:
            return [name]
        return [f"{name}[{each}]" for each in labels or range(1, length + 1)]


def levels(column: Column) -> tuple[str, ...]:
    """Text in order of appearance. Numbers are sorted, unless each row has its own."""
    if column.labels:
        return column.labels
    present = column.values[~np.isnan(column.values)]
    distinct = np.unique(present)
    return tuple(map(as_label, present if len(distinct) == len(present) else distinct))


def as_label(number: float) -> str:
    return f"{number + 0:.15g}"


def _is_read(data: Any) -> bool:
    return isinstance(data, list) and all(isinstance(each, Column) for each in data)


def _extent(column: Column) -> int:
    if not (present := np.flatnonzero(~np.isnan(column.values))).size:
        why = column.stray or "it has no values"
        raise InputError(f"The column {column.name[:40]} cannot be used: {why}.")
    return int(present[-1]) + 1


def _by_name(statements: Iterable[Statement]) -> dict[str, Statement]:
    found: dict[str, Statement] = {}
    for each in statements:
        if (first := found.setdefault(each.name, each)) is not each:
            hint = " Declare a vector once, with its size, as in b[3] ~ normal(0, 1)."
            raise InputError(
                f"Line {each.line}: {each.shown} already stands on the left of line {first.line}."
                + hint * bool(each.size)
            )
    return found
