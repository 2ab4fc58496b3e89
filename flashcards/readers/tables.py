"""Spreadsheets saved as text, and Quizlet's exports."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from flashcards import cloze, limits, splitter
from flashcards.export import CELL_START, FORMULA_START
from flashcards.model import DeckError
from flashcards.readers import markdown
from flashcards.readers.builder import DeckBuilder, NoCards, Note
from flashcards.readers.cells import Row, rows

_SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar"}
_HEADINGS = {
    "front": "front question q term word prompt text frage vorderseite pregunta recto",
    "back": "back answer a definition meaning response antwort rückseite respuesta réponse verso",
    "extra": "extra note comment",
    "topic": "topic chapter category tag",
    "id": "id guid",
    "export": "export",
}
_ROLES = {heading: role for role, headings in _HEADINGS.items() for heading in headings.split()}
_EXCEL_HINT = re.compile(r'\A"?sep=(.)"?$', re.IGNORECASE | re.MULTILINE)
_GUARD = re.compile(CELL_START + "'" + FORMULA_START)
_RULE = re.compile(r"(:?-{3,}:?)?")  # under the headings of a Markdown table
_SAMPLE = 200  # rows that decide the separator


@dataclass(frozen=True)
class Layout:
    """How a text looks when it is split at one separator."""

    separator: str
    header: Row | None
    width: int  # the most common number of cells
    fitting: int  # rows of that width
    share: float  # their share of all rows
    tight: float  # the share of separators with no space after them, as there would be in prose
    bare: bool = False  # whether those with a space after them were taken as text

    @property
    def name(self) -> str:
        return _SEPARATORS.get(self.separator, f"“{self.separator}”")

    @property
    def is_passable(self) -> bool:
        """Whether it will do for a text that has no other reading."""
        return self.share >= 0.75 or not self.is_like_prose

    @property
    def is_convincing(self) -> bool:
        if self.header:
            return True
        if self.separator == "\t":
            return self.share > 0.3  # Quizlet's backs may run over several lines
        return self.share >= 0.75 and self.fitting >= (2 if self.tight > 0.5 else 3)

    @property
    def is_like_prose(self) -> bool:
        return not self.header and self.separator in ",;" and self.tight < 0.5

    @property
    def rank(self) -> tuple[bool, bool, bool, float]:
        by_tabs = self.is_convincing and self.separator == "\t"
        return bool(self.header), by_tabs, self.is_convincing, self.share + self.tight / 2


def layouts(text: str) -> list[Layout]:
    """How the text looks at each separator that splits some of it, the best first."""
    hint = _EXCEL_HINT.match(text)
    text = _EXCEL_HINT.sub("", text)
    marks, found = splitter.outside(text), []
    for separator in hint[1] if hint else _SEPARATORS:
        ways = []
        with suppress(DeckError):  # far too many cells: not this separator
            ways.append(_layout(text, marks, separator, bare=False))
            if separator in ",;":  # unquoted, as from Quizlet: term,its meaning, at length
                ways.append(_layout(text, marks, separator, bare=True))
        found.append(max(filter(None, ways), key=lambda layout: layout.rank, default=None))
    return sorted(filter(None, found), key=lambda layout: layout.rank, reverse=True)


def read_unsplit(text: str, deck: DeckBuilder) -> None:
    """Lines with {{c1::blanks}} need no separator."""
    if text.strip() and not cloze.MARKUP.search(text):
        raise NoCards(
            "No cards were found, because nothing splits the lines into a front and a back. Put "
            "a tab or a dash between the two, or write “Q:” and “A:” lines. Write a blank as "
            "{{c1::answer}}, or as ____ with its answer on the next line."
        )
    read(text, deck, Layout("\t", None, width=2, fitting=0, share=0, tight=0))


def read_separated(text: str, sides: str, cards: str, deck: DeckBuilder) -> None:
    """Split at the user's own separators, with no quoting."""
    sides, cards = (mark.replace(r"\t", "\t").replace(r"\n", "\n") for mark in (sides, cards))
    if cards in sides:
        raise DeckError("The separator between sides must not contain the separator between cards.")
    deck.notice(f"Read with {sides!r} between the sides and {cards!r} between cards.")
    line = 1
    for entry in _split(text, cards, limits.LINES):
        front, *backs = _split(entry, sides, 2)
        if len(backs) > 1:
            reason = "The separator between sides occurs more than once in this card."
            deck.leave_out(f"line {line}", entry, reason)
        elif entry.strip():
            deck.add(Note(f"line {line}", front, "".join(backs)))
        line += entry.count("\n") + cards.count("\n")


def _split(text: str, separator: str, limit: int) -> list[str]:
    if len(separator.strip()) != 1:  # a tab, a new line or a made-up string is no part of a formula
        return text.split(separator, limit)
    return splitter.split(text, re.escape(separator), limit)


def is_run_on(text: str) -> bool:
    """Quizlet's other preset: front,back;front,back;..."""
    text = splitter.outside(text)
    semicolons = text.count(";")
    return semicolons > text.strip().count("\n") + text.count("\t") and (
        text.count(",") >= max(2, semicolons / 2)
    )


def read_run_on(text: str, deck: DeckBuilder) -> None:
    entries = splitter.outside(text).split(";", limits.LINES)
    if any(entry.count(",") != 1 for entry in entries if entry.strip()):
        raise DeckError(
            "Commas and semicolons both separate these cards and occur in their text, so the "
            "cards can't be told apart. Export again with a tab between the sides and a new line "
            "between cards."
        )
    read_separated(text, ",", ";", deck)


def _layout(text: str, marks: str, separator: str, *, bare: bool) -> Layout | None:
    if separator not in marks:
        return None
    sample = list(islice(rows(text, separator, bare=bare), _SAMPLE))
    sample = [row for row in sample if not _is_title(row)]
    split = [row for row in sample if row.filled > 1 or _is_cloze(row)]
    if not split:
        return None
    if separator == "|" and all(row.cells[-1].startswith(("- ", ": ", "= ")) for row in split):
        return None  # |x| - the size of x
    width, fitting = Counter(len(row.cells) for row in split).most_common(1)[0]
    header = next((row for row in split[:5] if {"front", "back"} <= _columns(row).keys()), None)
    titles = min(sample.index(split[0]), 1 if fitting < 3 else 5)
    share = (len(split) if separator == "\t" else fitting) / (len(sample) - titles)
    tight = 1 - marks.count(separator + " ") / marks.count(separator)
    if bare:
        fits = width <= 2 and not header
        return Layout(separator, None, width, fitting, share, 1, bare) if fits else None
    if not header and tight < 0.5 and separator != "\t" and split[0].cells[-1].endswith("?"):
        return None  # a question with a comma in it
    return Layout(separator, header, width, fitting, share, tight)


def _is_title(row: Row) -> bool:
    return len(row.cells) == 1 and bool(markdown.TITLE.match(row.cells[0])) and not _is_cloze(row)


def _is_cloze(row: Row) -> bool:
    """Markup holds its own answer, so it needs no second cell."""
    return any(cloze.MARKUP.search(cell) for cell in row.cells)


def _columns(row: Row) -> dict[str, int]:
    columns: dict[str, int] = {}
    for index, cell in enumerate(row.cells):
        if role := _ROLES.get(cell.casefold().rstrip(":").removesuffix("s")):
            columns.setdefault(role, index)
    return columns


def read(text: str, deck: DeckBuilder, layout: Layout) -> None:
    text, header, separator = _EXCEL_HINT.sub("", text), layout.header, layout.separator
    name = f"a {layout.name}"
    deck.notice(f"Read as a table with {name} between the sides.")
    table = list(islice(rows(text, separator, bare=layout.bare), 2 * limits.CARDS))
    if len(table) == 2 * limits.CARDS:
        raise DeckError(f"A deck may have at most {limits.CARDS:,} cards. Split the deck.")
    if header:
        deck.notice(f"The cards start under the headings on line {header.line}.")
        for row in table:
            if row.line < header.line and row.filled > 1:
                deck.leave_out(
                    row.place, " ".join(row.cells), "The row is above the column headings."
                )
        table = [row for row in table if row.line > header.line and row.cells != header.cells]
    with_rules, table = table, [row for row in table if not all(map(_RULE.fullmatch, row.cells))]
    is_markdown = separator == "|" and len(table) < len(with_rules)
    used = sorted({index for row in table for index, cell in enumerate(row.cells) if cell})
    sides = used[1:] if len(used) > 2 and _counts_rows(table, used[0]) else used
    columns = _columns(header) if header else dict(zip(("front", "back"), sides, strict=False))
    width = len(header.cells) if header else layout.width
    if unused := [str(i + 1) for i in used if i < width and i not in columns.values()]:
        deck.notice(f"Columns that were not used: {', '.join(unused)}.")
    if separator == "\t" and layout.fitting and not header:
        table = _join_continuations(table, deck)
    for row in table:
        if _is_title(row):
            deck.leave_out(row.place, row.cells[0], "The row is a heading or a comment.")
            continue
        if any(row.cells[width:]) and separator != "\t":
            reason = (
                f"The row has more cells than other rows. Put quotes around text with {name} in it."
            )
            deck.leave_out(row.place, separator.join(row.cells), reason)
            continue
        if any(row.cells[width:]):
            deck.notice("Cells beyond the front and the back were not used.")
        front, back, extra, card_id, topic = (
            _GUARD.sub("", row.cell(columns.get(role)))
            for role in ("front", "back", "extra", "id", "topic")
        )
        deck.export_id = deck.export_id or row.cell(columns.get("export"))[:40]
        note = Note(row.place, front, back, extra, card_id, topic, known_as=front)
        if is_markdown:
            note.front, note.back, note.extra = (
                markdown.plain(cell.replace(r"\|", "|")) for cell in (front, back, extra)
            )
        deck.add(note)


def _counts_rows(table: list[Row], column: int) -> bool:
    cells = [row.cell(column).rstrip(".)") for row in table if row.filled > 1]
    return cells == [str(number) for number in range(1, len(cells) + 1)]


def _join_continuations(table: list[Row], deck: DeckBuilder) -> list[Row]:
    """Quizlet doesn't quote a back of several lines: a line with no tab continues the last."""
    joined: list[Row] = []
    continuing: list[str] = []
    for row in table:
        last = joined[-1].cells if joined else []
        if len(row.cells) == 1 and len(last) == 2 and not _is_cloze(row):
            if len(last[1]) <= limits.NOTE_CHARACTERS:  # past that, the card is left out anyway
                last[1] += "\n" + row.cells[0]
            continuing.append(str(row.line))
        else:
            joined.append(row)
    if continuing:
        lines = ", ".join(continuing[:20]) + (" and more" if len(continuing) > 20 else "")
        deck.notice(f"A line with no tab continues the answer above it: line {lines}.")
    return joined
