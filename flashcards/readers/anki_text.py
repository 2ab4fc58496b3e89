"""Anki's text exports: #key:value headers, then one note per row."""

import re
from itertools import takewhile

from flashcards import limits
from flashcards.model import DeckError
from flashcards.readers import occlusion
from flashcards.readers.builder import DeckBuilder, Note
from flashcards.readers.cells import rows
from flashcards.readers.markup import field_text

_HEADER = re.compile(
    r"^#(separator|html|tags|columns|deck|notetype|(?:guid|notetype|deck|tags) column):(.*)",
    re.IGNORECASE | re.MULTILINE,
)
_SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "space": " ", "pipe": "|", "colon": ":"}
_NEEDS_PACKAGE = "The card hides parts of a picture. To import it, use an Anki package (.apkg)."
_HEAD = 5_000  # characters that may hold headers


def recognises(text: str) -> bool:
    return bool(_HEADER.search(text[:_HEAD]))


def read(text: str, deck: DeckBuilder) -> None:
    deck.notice("Read as an Anki text export.")
    # A spreadsheet that saves the file again pads each header with separators.
    headers = {
        key.lower(): value.strip().rstrip("\t,;") or value[:1]
        for key, value in _HEADER.findall(text[:_HEAD])
    }
    is_html = headers.get("html", "").lower() == "true"
    special = {role: _column(headers, role) for role in ("guid", "notetype", "deck", "tags")}
    notes = []
    # Anki's ids hold stray brackets, and where Anki wrote the file it has quoted what needs it.
    exact = special["guid"] is not None
    for row in rows(text, _separator(headers, text), comments=True, exact=exact):
        if row.is_comment:
            if row.filled > 1 and not _HEADER.match(row.cells[0]):
                deck.leave_out(
                    row.place,
                    " ".join(row.cells),
                    "The line starts with a # that is not in quotes, so it was read as a comment.",
                )
            continue
        fields = [cell for i, cell in enumerate(row.cells) if i not in special.values()]
        front, back, *rest = (readable(field, is_html, deck) for field in [*fields, "", ""])
        notetype = (row.cell(special["notetype"]) or headers.get("notetype", "")).lower()
        optional = "optional reversed" in notetype
        if "[...]" in front and "{{c" not in front:
            deck.notice(
                "This looks like an export of cards, so you won't be able to type in the blanks. "
                'To type in them, export "Notes in Plain Text" from Anki.'
            )
        note = Note(
            row.place,
            front,
            back,
            extra="" if optional else "\n".join(filter(None, rest)),
            id=row.cell(special["guid"]),
            tags=tuple(f"{row.cell(special['tags'])} {headers.get('tags', '')}".split()[:20]),
            reversible=any(rest) if optional else "and reversed" in notetype,
            from_anki=True,
            fault=_NEEDS_PACKAGE if occlusion.recognises(front) else "",
        )
        notes.append((row.cell(special["deck"]) or headers.get("deck", ""), note))
        if len(notes) > limits.CARDS:
            break  # enough for the builder to refuse it
    add_by_deck(notes, deck)


def readable(field: str, is_html: bool, deck: DeckBuilder) -> str:
    deck.spend(len(field) // 2)
    # Overlong fields are not worth parsing: the builder leaves them out.
    return field if len(field) > 2 * limits.NOTE_CHARACTERS else field_text(field, is_html=is_html)


def add_by_deck(notes: list[tuple[str, Note]], deck: DeckBuilder) -> None:
    """The Anki deck that holds all notes gives the name; subdecks, or else tags, give topics."""
    paths = {name: name.split("::") for name, _ in notes}
    levels = zip(*paths.values(), strict=False)
    shared = [level[0] for level in takewhile(lambda level: len(set(level)) == 1, levels)]
    if shared != ["Default"]:
        deck.name = "::".join(shared) or deck.name
    for name, note in notes:
        note.topic = " / ".join(paths[name][len(shared) :]) or "".join(note.tags[:1])
        note.topic = note.topic.replace("_", " ")
        deck.add(note)


def _separator(headers: dict[str, str], text: str) -> str:
    stated = headers.get("separator", "tab")
    separator = _SEPARATORS.get(stated.lower(), stated)
    if len(separator) != 1:
        raise DeckError(f"#separator must be one character or one of: {', '.join(_SEPARATORS)}.")
    has_columns = any(key.endswith(" column") for key in headers)
    if separator in text or ("separator" in headers and not has_columns):
        return separator
    # It was not stated, or a spreadsheet has since saved the file with its own.
    return max(";,", key=text.count)


def _column(headers: dict[str, str], role: str) -> int | None:
    value = headers.get(f"{role} column")
    if value is None:
        return None
    if not re.fullmatch("[1-9][0-9]{,2}", value):
        raise DeckError(f"#{role} column must be a column's number, counted from 1.")
    return int(value) - 1
