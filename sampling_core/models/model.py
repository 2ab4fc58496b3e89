"""A model with its data: a prior for each parameter, and a likelihood for each observed column."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise, zip_longest
from typing import Any

import numpy as np

from sampling_core.checks import check_size, whole_number
from sampling_core.densities.formula.tree import Node
from sampling_core.errors import InputError
from sampling_core.models.distributions import Family
from sampling_core.models.language import Statement, at_line, read_expression, read_statements
from sampling_core.models.layout import Layout, levels, names_in, nodes_in
from sampling_core.models.names import listed, spelled
from sampling_core.models.scope import Scope
from sampling_core.models.terms import Terms, argument_terms, log_sum, observed_terms, prior_terms
from sampling_core.tape import Program
from sampling_core.tape.slots import Slot, Value, inputs
from sampling_core.type_aliases import Floats, Ints

MAX_PARAMETERS = 5_000


@dataclass(frozen=True, eq=False)
class Random:
    """A name on the left of ~."""

    statement: Statement
    rows: Ints
    """The entries that count, from 0: all of a parameter's, and the complete rows of a column."""

    @property
    def name(self) -> str:
        return self.statement.name

    @property
    def shown(self) -> str:
        return self.statement.shown

    @property
    def node(self) -> Node:
        return Node("name", text=self.shown)

    @property
    def family(self) -> Family:
        assert self.statement.family
        return self.statement.family

    @property
    def size(self) -> int:
        return len(self.rows)


Place = Callable[[Random, Slot, list[Value]], tuple[Value, Terms]]
"""From a parameter's coordinates and its prior's arguments, to its value and its log prior."""


@dataclass(frozen=True)
class Recording:
    """The whole model, on the tape."""

    coordinates: list[Slot]
    values: list[Value]
    terms: dict[Random, Terms]

    def log_density(self, randoms: Sequence[Random]) -> Value:
        return log_sum((term, each.size) for each in randoms for term in self.terms[each])


class Model:
    """See `parse_model`. A point has the values of all the parameters, in the order of `names`."""

    def __init__(self, text: str, data: Any = None, most_rows: int | None = None) -> None:
        self.text, self.statements = text, read_statements(text)
        self.layout, self._most_rows = Layout(self.statements, data), most_rows
        self.notes: list[str] = []
        """How the data were read, where that may be a surprise."""
        self.parameters: list[Random] = []
        self.observed: list[Random] = []
        with np.errstate(all="ignore"):
            for statement in self.layout.order:
                with at_line(statement.line):
                    self._enter(statement)
        self._check_roles()
        self._adopt_labels()
        ends = pairwise(accumulate((each.size for each in self.parameters), initial=0))
        self.spans = {each: slice(*pair) for each, pair in zip(self.parameters, ends, strict=True)}
        self.names = [n for p in self.parameters for n in self.layout.entry_names(p.shown, p.node)]
        self.natural = self.record(prior_terms)

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self.text, self.layout.table, self._most_rows)

    def __repr__(self) -> str:
        observed = listed(f"{each.shown} ({each.size:,} values)" for each in self.observed)
        words = (
            f"<Model with the parameters {listed(self.names)}. Observed: {observed or 'nothing'}.>"
        )
        return "\n".join([words, *self.notes])

    def _repr_latex_(self) -> str:
        return r"$$\begin{array}{l}" + r"\\".join(self.latex) + r"\end{array}$$"

    @property
    def latex(self) -> list[str]:
        return [statement.latex for statement in self.statements]

    @property
    def dimension(self) -> int:
        return len(self.names)

    @property
    def rows(self) -> int:
        """The number of observed values."""
        return sum(each.size for each in self.observed)

    def _enter(self, statement: Statement) -> None:
        layout, left = self.layout, Node("name", text=statement.name)
        if not statement.family:
            layout.length(statement.args)
        elif layout.is_observed(statement.name):
            self.observed.append(Random(statement, self._observed_rows(statement, left)))
        else:
            size = layout.sizes[statement.name] = self._declared_size(statement)
            if sum(each.size for each in self.parameters) + size > MAX_PARAMETERS:
                raise InputError(f"A model may have at most {MAX_PARAMETERS:,} parameters.")
            if (length := layout.length([left, *statement.args])) > size:
                name = statement.shown
                raise InputError(
                    f"{name} is one number, but its distribution has {length:,} values. For a "
                    f"vector of parameters, write {name}[{length}]. If {name} is observed, it must "
                    f"be the name of a column.{layout.about_columns}"
                )
            self.parameters.append(Random(statement, np.arange(size)))

    def _declared_size(self, statement: Statement) -> int:
        if not (node := statement.size):
            return 1
        name, layout = spelled(node.text), self.layout
        if node.kind == "name" and name in layout.columns:
            column = layout.columns[name]
            if layout.sizes[name] > 1 or column.labels:
                layout.labels[statement.name] = levels(column)
                return len(layout.labels[statement.name])
        size = Scope(layout, {}, np.arange(1)).whole(node) if self.is_fixed([node]) else np.nan
        if np.size(size) > 1 or not (size >= 1 and size % 1 == 0):
            raise InputError(
                f"The size of {statement.shown} must be a whole number from 1 up, or a column that "
                "gives the group of each row."
            )
        return int(size)

    def _observed_rows(self, statement: Statement, left: Node) -> Ints:
        layout, name = self.layout, statement.shown
        length = layout.length([left, *statement.args])
        if statement.size and statement.size.text != str(length):
            raise InputError(f"{name} is observed, with {length:,} values. Write it with no index.")
        rows = layout.complete_rows([left, *statement.args], length)
        if layout.length([left]) == 1 < length:
            column = layout.columns.get(statement.name)
            if not column or len(column.values) < length:
                raise InputError(f"{name} has one value, but its distribution has {length:,}.")
            rows = rows[rows == 0]
        if not len(rows):
            raise InputError(f"Every row has a missing cell in a column that {name} needs.")
        if len(rows) < length:
            left_out = np.setdiff1d(np.arange(length), rows) + 1
            self.notes.append(
                f"The likelihood of {name} leaves out row{'s' * (len(left_out) > 1)} "
                f"{listed(left_out)}, where a cell that it needs is missing. This is right only if "
                "the reason why a cell is missing is unrelated to the value of the outcome."
            )
        return rows[: self._most_rows]

    def _check_roles(self) -> None:
        if not self.parameters:
            raise InputError(
                "The model has no parameter. A parameter is a name on the left of ~ that is not a "
                f"column of the data.{self.layout.about_columns}"
            )
        if self.layout.table and not self.observed:
            raise InputError(
                "The model does not use the data as observations: no name on the left of ~ is a "
                f"column.{self.layout.about_columns}"
            )
        used = names_in(arg for each in self.statements for arg in each.args)
        if self.observed and (unused := [p.shown for p in self.parameters if p.name not in used]):
            self.notes.append(
                f"No data depend on {listed(unused)}. Such a parameter is a prediction, or a "
                "misspelled column."
            )

    def _adopt_labels(self) -> None:
        """A vector that is indexed by a column of text takes that column's labels."""
        layout = self.layout
        for statement in self.statements:
            for node in nodes_in(statement.args):
                if node.kind != "index" or node.args[1].kind != "name":
                    continue
                (vector, place), column = node.args, layout.columns.get(spelled(node.args[1].text))
                if not column or not column.labels or layout.labels_of(vector):
                    continue
                if (size := layout.length([vector])) != len(column.labels):
                    raise InputError(
                        f"Line {statement.line}: {vector.text} has {size:,} entries, but the "
                        f"column {place.text} has {len(column.labels):,} labels: "
                        f"{listed(column.labels)}."
                    )
                vectors = [n for n in layout.leaves([vector]) if layout.sizes.get(n) == size]
                layout.labels |= dict.fromkeys(vectors, column.labels)

    @np.errstate(all="ignore")
    def record(self, place: Place) -> Recording:
        values: dict[str, Value] = {}
        coordinates, terms = inputs([each.size for each in self.parameters]), {}
        outer = Scope(self.layout, values, np.arange(1))
        for each, slot in zip_longest(self.parameters + self.observed, coordinates):
            with at_line(each.statement.line):
                scope = outer.within(each.rows)
                args = scope.all(each.statement.args)
                walls = argument_terms(each.family, args, scope.where)
                if slot is None:
                    own = observed_terms(each, scope.finite(each.node), args, scope.where)
                else:
                    values[each.name], own = place(each, slot, args)
                terms[each] = walls + own
        return Recording(coordinates, list(values.values()), terms)

    def blank_scope(self) -> tuple[list[Slot], Scope]:
        """A slot for each parameter's value, on a new tape."""
        slots = inputs([each.size for each in self.parameters])
        values = {each.name: slot for each, slot in zip(self.parameters, slots, strict=True)}
        return slots, Scope(self.layout, values, np.arange(1))

    @np.errstate(all="ignore")
    def evaluate(self, nodes: Sequence[Node], rows: Ints, points: Floats) -> list[Floats]:
        """Each expression at each point, with these rows along the last axis."""
        slots, scope = self.blank_scope()
        values = Program(slots, scope.within(rows).all(nodes), [len(rows)] * len(nodes))(points)
        return [values[..., i * len(rows) : (i + 1) * len(rows)] for i in range(len(nodes))]

    @cached_property
    def _log_densities(self) -> Program:
        natural = self.natural
        parts = [natural.log_density(each) for each in (self.parameters, self.observed)]
        return Program(natural.coordinates, parts)

    @np.errstate(all="ignore")
    def log_prior(self, points: Floats) -> Floats:
        return np.fmax(self._log_densities(np.asarray(points, float))[..., 0], -np.inf)

    @np.errstate(all="ignore")
    def log_likelihood(self, points: Floats) -> Floats:
        return np.fmax(self._log_densities(np.asarray(points, float))[..., 1], -np.inf)

    @np.errstate(all="ignore")
    def log_joint(self, points: Floats) -> Floats:
        """The log of prior × likelihood, which is the log posterior up to a constant."""
        logs: Floats = self._log_densities(np.asarray(points, float)).sum(axis=-1)
        return np.fmax(logs, -np.inf)

    @np.errstate(all="ignore")
    def log_own_prior(self, axis: int, x: Floats) -> Floats | None:
        """One parameter's log prior at these values, unless it depends on another parameter."""
        parameter = next(each for each, span in self.spans.items() if axis < span.stop)
        if not self.is_fixed(parameter.statement.args):
            return None
        row = np.array([axis - self.spans[parameter].start])
        args = self.evaluate(parameter.statement.args, row, np.zeros(self.dimension))
        low, high = parameter.family.support(*args)
        logs = sum(parameter.family.terms(x, *args), np.zeros(len(x)))
        return np.where((low <= x) & (x <= high) & (logs < np.inf), logs, -np.inf)

    def possible(self, points: Floats) -> Floats:
        """The same points, with each discrete parameter at the nearest value that it can take."""
        return Program(self.natural.coordinates, self.natural.values)(points)

    def is_fixed(self, nodes: Sequence[Node]) -> bool:
        """Whether these expressions depend on no parameter."""
        return all(self.layout.is_fixed[name] for name in names_in(nodes))

    def is_constant(self, text: str) -> bool:
        return text.strip() not in self.names and self.is_fixed([self.expression(text)])

    def data_of(self, observed: Random) -> Floats:
        return self.evaluate([observed.node], observed.rows, np.zeros(self.dimension))[0]

    def first_rows(self, rows: int) -> "Model":
        """The same model, with only so many values of each observed column in the likelihood."""
        rows = whole_number(rows, "The number of rows", 1, 10**9)
        is_all = all(each.size <= rows for each in self.observed)
        return self if is_all else Model(self.text, self.layout.table, rows)

    @cached_property
    def derived(self) -> dict[str, int]:
        """The definitions for a summary, with their sizes: not those with a value for each row."""
        layout = self.layout
        return {
            each.shown: layout.length(each.args)
            for name, each in layout.defined.items()
            if not layout.is_fixed[name]
            and not any(
                layout.sizes[n] > 1 for n in layout.leaves(each.args) if n in layout.columns
            )
        }

    def quantity(self, text: str, points: Floats) -> tuple[list[str], Floats]:
        """An expression such as "beta > 0": its entries' names, and their values at the points."""
        if (text := text.strip()) in self.names:
            return [text], points[..., [self.names.index(text)]]
        node = self.expression(text)
        names = self.layout.entry_names(text if node.kind == "name" else f"({text})", node)
        rows = self.layout.complete_rows([node], len(names))
        check_size(len(rows) * points[..., 0].size)
        names = [text] if len(names) == 1 else [names[row] for row in rows]
        return names, self.evaluate([node], rows, points)[0]

    def expression(self, text: str) -> Node:
        """Labels need no quotes, so that a[Lake County] can be typed as a summary prints it."""
        labels = {label for each in self.layout.labels.values() for label in each}
        for label in labels - self.layout.shown.keys():
            text = text.replace(f"[{label}]", f'["{label}"]')
        self.layout.check_names([node := read_expression(text)])
        return node


class ByName(dict[str, Floats]):
    """Copies of the parameters' values at some points. A definition is computed when it is used."""

    def __init__(self, model: Model, points: Floats, kind: type[Floats] = np.ndarray) -> None:
        self._model, self._points, self._kind = model, points, kind
        super().__init__({p.shown: self._given(points[..., s]) for p, s in model.spans.items()})

    def __missing__(self, name: str) -> Floats:
        return self._given(self._model.quantity(name, self._points)[1])

    def _given(self, values: Floats) -> Floats:
        """A vector's entries are on the last axis."""
        return (values[..., 0] if values.shape[-1] == 1 else values).copy().view(self._kind)


def parse_model(text: str, data: Any = None) -> Model:
    """Read a model with one statement a line, such as "p ~ beta(2, 2)" and "y ~ binomial(n, p)".

    `data` is a CSV file's name, CSV text, a data frame, or a dict of columns. A name on the left
    of ~ is observed if it is a column of the data, and is a parameter otherwise.
    """
    return Model(text, data)
