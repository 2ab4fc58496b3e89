"""A model's data: a table as people save, paste or type it, a data frame, or a dict of columns.

pandas is not used, because it takes longer to read a small table than we take to fit the model.
Rows are counted from 1 below the header, as a model's indices are.
"""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, repeat, zip_longest
from typing import Any
from unicodedata import normalize

import numpy as np

from sampling_core.errors import InputError
from sampling_core.text import is_file, text_in
from sampling_core.type_aliases import Floats

MOST_ROWS, MOST_COLUMNS, MOST_CELLS, FIRST_LINES = 1_000_000, 10_000, 25_000_000, 40
_BLANK = ' \t,;|"\xa0\x1a\f\v\u2003\u2009\u200b\u202f\u3000'
_ABSENT = ("", ".", "?", "-", "−", "NA", "N/A", "NaN", "NaT", "Null", "<NA>", "#N/A", "#NV", "#N/D")
_MISSING = {cell: "nan" for word in _ABSENT for cell in (word, word.lower(), word.upper())}
_PAIRS = "no yes", "false true", "falsch wahr", "faux vrai", "falso verdadero"
"""A spreadsheet saves its truth values in its user's language."""
_TRUTH = {word: 1.0 * n for pair in _PAIRS for n, word in enumerate(pair.split())} | {"nan": np.nan}
_VALUE = re.compile(r"[-+−]?[.,]?\d[\d.,]*+(?:e[-+−]?\d+)?|true|false|yes|no|na", re.I)
_COMMENT = re.compile(r" *+(?:```|#(?!N/?[AVD]\b|[A-Z/0]{3,12}[!?]))")
"""A spreadsheet's #N/A or #DIV/0! is no comment."""
_TOTAL = re.compile(r'[\s,;|"*]*+(?:(?:grand )?totals?|sum|mean|average)[\s,;|"*:]++[-−\d]', re.I)
_QUOTED = re.compile(r'(?<![^\n\t;|, ])"(?:[^"]++|"")*+"')
_GROUPS = r"[-+−]?[1-9]\d{{0,2}}(?:[{0}]\d{{3}})+"
_DECIMAL = {
    mark: re.compile(
        rf"^(?!{_GROUPS.format(mark)}$)(?:{_GROUPS.format(other)}|[-+−]?\d*+)[{mark}]\d++"
        r"(?:[eE][-+−]?\d+)?$",
        re.M,
    )
    for mark, other in (".,", ",.")
}
"""A number in which this mark can only be the decimal one: 1,5 and 0,234, but not 1,234."""


@dataclass(frozen=True)
class Column:
    name: str
    values: Floats
    """NaN for a missing cell. For text, positions in `labels`, from 0."""
    labels: tuple[str, ...] = ()
    """The distinct cells of a column of text, in order of first appearance."""
    stray: str = ""
    """Why the column cannot be used as numbers, as a clause that names the row."""


def column_key(name: str) -> str:
    """What two spellings of a header share: `Kid score`, `kid.score` and `kid_score` are one."""
    return re.sub(r"(?<=[^\W_])[\s._-]++(?=\w)", "", normalize("NFC", name).strip().casefold())


def read_columns(data: Any, wanted: Collection[str] = ()) -> list[Column]:
    """The columns that have a name. `wanted` has the model's names, which mark the header."""
    if data is None or (isinstance(data, str) and not data.strip()):
        return []
    if is_file(data):
        data = f"{data}\n" if isinstance(data, str) and "\r" in data else data  # It is no path.
        text = text_in(data, "Save the table as CSV", "copy its cells and paste them")
        columns = _from_text(text, {column_key(name) for name in wanted})
    elif isinstance(data, Mapping):
        columns = [_from_values(str(name).strip(), values) for name, values in data.items()]
    elif hasattr(data, "columns"):
        pairs = list(data.items() if hasattr(data, "items") else data.to_dict().items())
        levels = [name for name in getattr(getattr(data, "index", None), "names", ()) if name]
        pairs += [(name, data.index.get_level_values(name)) for name in levels if name not in data]
        columns = [_from_values(str(name).strip(), values) for name, values in pairs]
    else:
        raise InputError(
            "The data must be a table whose columns have names: CSV text, a file, a data frame, "
            'or a dict such as {"y": [1.2, 0.7]}.'
        )
    exact = Counter(column.name for column in columns)
    alike = Counter(column_key(column.name) for column in columns)
    for name in wanted if len(alike) < len(columns) else ():
        if (exact[name] or alike[column_key(name)]) > 1:
            raise InputError(f"The data have more than one column called “{name}”. Rename one.")
    return columns


def _from_values(name: str, given: Any) -> Column:
    if isinstance(given, np.ma.MaskedArray):
        given = given.tolist()
    elif isinstance(given, Iterable) and not hasattr(given, "shape") and not isinstance(given, str):
        given = list(given.values() if isinstance(given, Mapping) else given)
    if hasattr(given, "shape"):
        array = np.atleast_1d(np.squeeze(np.asarray(given)))
        if array.ndim > 1:
            shape = " × ".join(map(str, array.shape))
            return Column(name, np.empty(0), (), f"it is a {shape} array, not a single column")
        _check_size(len(array), 1)
        if array.dtype.kind in "biuf" and not np.isinf(array).any():
            return Column(name, array.astype(float))
        given = (array if array.dtype.kind == "O" else array.astype(str)).tolist()
    given = given if isinstance(given, list) else [given]
    _check_size(len(given), 1)
    if set(map(type, given)) <= {int, float, bool, type(None)}:
        with suppress(OverflowError):
            if not np.isinf(array := np.array(given, float)).any():
                return Column(name, array)
    return _column(
        name, ["" if x is None else str(x).replace("\0", "").strip() for x in given], "."
    )


def _check_size(rows: int, columns: int) -> None:
    sizes = (rows, MOST_ROWS, "rows"), (columns, MOST_COLUMNS, "columns")
    for size, limit, what in (*sizes, (rows * columns, MOST_CELLS, "cells")):
        if size > limit:
            raise InputError(f"The table is too large: the limit is {limit:,} {what}.")


def _from_text(text: str, keys: set[str]) -> list[Column]:
    text = text.replace("\0", "")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    _check_size(text.count("\n") // 3, 1)  # Before any work, with room for empty rows.
    lines = text.split("\n")
    if '"' in text and any(line.count('"') % 2 for line in lines):  # A cell may span lines.
        lines = _QUOTED.sub(lambda cell: cell[0].replace("\n", " "), text).split("\n")
    if not (lines := [line for line in lines if line.strip(_BLANK)]):
        return []
    mark, at = _layout(lines, keys)
    header, body = lines[at], lines[at + 1 :]
    names = _cells(header.lstrip("# "), mark)
    # Markdown has a rule below the header, and a tibble has the types.
    if body and re.fullmatch(r"(?=.*(?:---|\|))[-|:=+\s]+|(?:\s*<[a-z]+>)+\s*", body[0]):
        del body[0]
    if "#" in text or "```" in text:
        body = _without_comments(body, mark, len(names))
    if not body:
        raise InputError(f"The table has the header “{_short(header)}”, but no rows below it.")
    if len(body) > 2 and _TOTAL.match(body[-1]) and not any(map(_TOTAL.match, body[:-1])):
        raise InputError(
            f"Row {len(body):,} (“{_short(body[-1])}”) looks like a summary of the other rows. "
            "Remove it, or change its first cell if it is an observation."
        )
    _check_size(len(body), len(names))
    if mark != ";":  # Between semicolons, 1.234 may be a thousand.
        with suppress(ValueError):  # Plain numbers are the usual case, and numpy is twice as fast.
            grid = np.loadtxt(body, delimiter=mark.strip(" \0") or None, comments=None, ndmin=2)
            if grid.shape == (len(body), len(names)) and not np.isinf(grid).any():
                return [Column(name, grid[:, n].copy()) for n, name in enumerate(names) if name]
    table = [list(map(str.strip, cells)) for cells in _split(header, body, mark, len(names))]
    decimal = _decimal_marks(["\n".join(cells) for cells in table]) or ("," if mark == ";" else ".")
    return [_column(name, cells, decimal) for name, cells in zip(names, table, strict=True) if name]


def _rows(lines: Sequence[str], mark: str) -> list[list[str]]:
    if mark == " ":
        lines = [" ".join(line.split()) for line in lines]
    rows: list[list[str]] = []
    with suppress(csv.Error):  # The empty line at the end is swallowed by an open quotation.
        rows.extend(csv.reader([*lines, ""], delimiter=mark, skipinitialspace=True))
    return rows


def _cells(line: str, mark: str) -> list[str]:
    cells = _rows([line], mark) if '"' in line else [line.split(None if mark == " " else mark)]
    return [cell.strip() for row in cells[:1] for cell in row]


def _layout(lines: list[str], keys: set[str]) -> tuple[str, int]:
    """The mark between cells and the header's line: the pair that best explains the first lines."""
    plain = list(islice((n for n, x in enumerate(lines) if not _COMMENT.match(x)), FIRST_LINES))
    first = {n: lines[n][:5000] for n in plain}
    if not plain or plain[0]:  # np.savetxt writes its header as a comment.
        last = plain[0] - 1 if plain else 0
        first[last] = lines[last][:5000].lstrip("# ")
    found: list[tuple[tuple[bool, float], str, int]] = []
    seen = "".join(first.values()).replace("\t", "\t ").replace("\xa0", " ")
    for mark in [*(mark for mark in "\t;|, " if mark in seen), "\0"]:  # The last is for one column.
        rows = {n: _cells(line, mark) for n, line in first.items()}
        if (at := _header(rows, plain, keys)) is None:
            continue
        names, below = rows[at], [rows[n] for n in plain if n > at]
        agreeing = sum(len(row) == len(names) > 1 for row in below)
        if mark != "\0" and below and all(len(row) == len(names) + 1 for row in below):
            agreeing = len(below) * _has_row_names(lines[at], lines[at + 1 :][:9], mark)
        is_named = any(column_key(name) in keys for name in names)
        if mark in " \0" and re.search("[,;|]", _QUOTED.sub("", first[at])):
            continue
        if mark == "\0" and not is_named and any(map(_VALUE.fullmatch, names[0].split())):
            continue
        # A header with a space in it is one name, unless the rows or the model say otherwise.
        if mark == "\0" or agreeing or (len(names) > 1 and (mark != " " or is_named)):
            found.append(((is_named, agreeing or 0.5 * (mark == "\0" and is_named)), mark, at))
    if not found:
        raise InputError(
            f"The table has no header: it starts with “{_short(lines[plain[0] if plain else 0])}”. "
            "Add a first row with the name of each column."
        )
    return max(found, key=lambda layout: layout[0])[1:]


def _header(rows: dict[int, list[str]], plain: list[int], keys: set[str]) -> int | None:
    """The row with the model's names. Failing that, a row of words above the numbers."""
    widths = Counter(len(rows[n]) for n in reversed(plain))
    width = max(widths, key=widths.__getitem__, default=0)
    ranks, numeric = {}, 0
    for n, cells in sorted(rows.items()):
        words = [cell for cell in cells if cell and not _VALUE.fullmatch(cell)]
        filled = len(cells) - cells.count("")
        hits = sum(column_key(word) in keys for word in words)
        if hits or (numeric < 2 and len(words) == filled > 0):
            fit = hits - abs(filled + (cells[0] == "") - width)
            # In a single column, only its place tells the header from a title.
            is_last = width == 1 and bool(_VALUE.fullmatch("".join(rows.get(n + 1, ()))))
            ranks[n] = (hits > 0, len(words) == filled, n in plain, fit, is_last and not hits)
        numeric += len(words) < filled and len(cells) == width
    return max(ranks, key=ranks.__getitem__, default=None)


def _has_row_names(header: str, body: list[str], mark: str) -> bool:
    """Whether an extra cell in every row is its name, to which R and pandas give no heading."""
    starts = [_cells(line, mark)[0] for line in body]
    counts = starts in ([str(n + start) for n in range(len(starts))] for start in (0, 1))
    is_quoted = header[0] == '"' and all(line[0] == '"' for line in body)
    return is_quoted or (mark != "," and counts and len(body) > 1) or header[0] == mark == " "


def _without_comments(body: list[str], mark: str, width: int) -> list[str]:
    """The rows. A line such as #3,0.5 may be a row with a label, or one that was commented out."""
    rows = [line for line in body if not _COMMENT.match(line)]
    marked = ((line, _cells(line[1:], mark)) for line in body if re.match(r"#\S", line))
    doubtful = [
        line
        for line, cells in marked
        if len(cells) == width and _COMMENT.match(line) and any(map(_VALUE.fullmatch, cells))
    ]
    if rows and doubtful:
        raise InputError(
            f"The line “{_short(doubtful[0])}” could be a row or a comment. Remove the # if it is "
            "a row, or put a space after the # if it is a comment."
        )
    return rows or doubtful


def _split(header: str, body: list[str], mark: str, width: int) -> Sequence[Sequence[str]]:
    """The cells of each of the header's columns."""
    joined = mark.join(body)
    if mark != " " and '"' not in joined and {*map(str.count, body, repeat(mark))} == {width - 1}:
        cells = joined.split(mark)  # This is quicker than a list for each row.
        return [cells[n::width] for n in range(width)]
    rows = _rows(body, mark)
    if len(rows) <= len(body):
        n = next((n for n, line in enumerate(body) if line.count('"') % 2), len(rows))
        raise InputError(f"Row {n + 1:,} has a quotation mark that is never closed.")
    del rows[-1]
    widths = set(map(len, rows))
    if (
        widths == {width + 1}
        and all(r[-1] for r in rows)
        and _has_row_names(header, body[:9], mark)
    ):
        return list(zip(*rows, strict=True))[1:]
    for n, row in enumerate(rows if widths != {width} else ()):
        # Between spaces, nothing tells which cell was left out.
        if "".join(row[width:]).strip() or (mark == " " and len(row) < width):
            count = f"{len(row):,} cells" if len(row) > 1 else "1 cell"
            raise InputError(
                f"Row {n + 1:,} (“{_short(body[n])}”) has {count}, but the header has {width:,}. "
                "Write NA for a missing cell, and put quotation marks around a cell "
                f"that contains {'a space' if mark == ' ' else 'a comma or another separator'}."
            )
    columns = list(islice(zip_longest(*rows, fillvalue=""), width))
    return columns + [("",) * len(rows)] * (width - len(columns))


def _column(name: str, cells: Sequence[str], decimal: str) -> Column:
    """`decimal` has the decimal marks that the table is known to use."""
    if decimal == "." and (values := _floats(cells)) is not None:
        return Column(name, values)
    cells = list(map(_MISSING.get, cells, cells))
    joined = "\n".join(cells)
    mark = _decimal_marks([joined]) or decimal
    others = ".," if len(mark) > 1 else ".,".replace(mark, "")
    doubt = None
    # 1,234 is taken for thousands only beside a number such as 1,234.5 or 1,234,567.
    if any(m in joined for m in others) and not re.search(rf"[{others}]\d{{3}}[.,]\d", joined):
        doubt = re.search(rf"^{_GROUPS.format(others)}$", joined, re.M)
    if not doubt and (values := _floats(_plain(cells, mark[0]))) is not None:
        return Column(name, values)
    if not joined.isascii():  # Labels that look the same are the same.
        cells = normalize("NFC", "\0".join(cells)).replace("\xa0", " ").split("\0")
    labels = [cell for cell in dict.fromkeys(cells) if cell != "nan"]
    if all(label.lower() in _TRUTH for label in labels):
        return Column(name, np.array([_TRUTH[cell.lower()] for cell in cells]))
    plain = zip(labels, _plain(labels, mark[0]), strict=True)
    stray = next((label for label, number in plain if _floats([number]) is None), "")
    why = "is not a finite number" if "inf" in stray.lower()[:4] else "is not a number"
    if doubt and not stray:
        stray, whole = doubt[0], re.sub("[.,]", "", doubt[0])
        why = f"could mean either {whole} or a number with decimals"
        why += f". Write {whole} for the first meaning, or {stray}0 for the second"
    codes = {label: float(code) for code, label in enumerate(labels)} | {"nan": np.nan}
    values = np.fromiter(map(codes.__getitem__, cells), float, len(cells))
    where = f"row {cells.index(stray) + 1:,} has “{_short(stray)}”"
    return Column(name, values, tuple(labels), f"{where}, which {why}")


def _decimal_marks(columns: list[str]) -> str:
    return "".join(m for m in ".," if any(m in x and _DECIMAL[m].search(x) for x in columns))


def _plain(cells: list[str], decimal: str) -> list[str]:
    """The cells as Python writes numbers. A misplaced mark leaves a cell that is no number."""
    text, other = "\0".join(cells).replace("−", "-"), ".,".replace(decimal, "")
    if other in text:
        grouped = rf"(?<![^\0]){_GROUPS.format(other)}(?![^\0{decimal}])"
        text = re.sub(grouped, lambda n: n[0].replace(other, ""), text).replace(other, "?")
    return text.replace(decimal, ".").split("\0")


def _floats(cells: Sequence[str]) -> Floats | None:
    with suppress(ValueError):
        values = np.fromiter(map(float, cells), float, len(cells))
        if "_" not in "".join(cells) and not np.isinf(values).any():  # Python reads 1_2 as 12.
            return values
    return None


def _short(text: str) -> str:
    text = " ".join(text[:200].split())
    return text if len(text) <= 40 else text[:39] + "…"
