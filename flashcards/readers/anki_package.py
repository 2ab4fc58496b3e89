"""Anki packages: each card is its note's fields, filled into a template."""

import io
import re
import sqlite3
import zipfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

from flashcards import limits
from flashcards.model import DeckError
from flashcards.readers import occlusion
from flashcards.readers.anki_collection import DAMAGE, note_types_and_decks, open_collection
from flashcards.readers.anki_files import Files
from flashcards.readers.anki_text import add_by_deck, readable
from flashcards.readers.builder import DeckBuilder, Note

_TAG = re.compile(r"\{\{([^{}]*)\}\}")
_ANSWER_RULE = re.compile(r"<hr id=[\"']?answer[\"']? ?/?>", re.IGNORECASE)
_CARDS = """
    select notes.id, guid, mid, tags, flds, ord, did from cards join notes on notes.id = nid
    order by notes.id, ord
"""
_DECORATION = re.compile(r"<(?:img|svg|canvas)\b[^<>{}]*+>", re.IGNORECASE)  # a template's logo
_ADD_ON = (
    "The card's masks were drawn with the Image Occlusion Enhanced add-on, and can't be shown."
)


def read(package: bytes, deck: DeckBuilder) -> None:
    deck.notice("Read as an Anki package. Anki's own review history is not imported.")
    try:
        with (
            zipfile.ZipFile(io.BytesIO(package)) as archive,
            closing(open_collection(archive)) as database,
        ):
            deck.media.open_file = Files(archive).read
            add_by_deck(list(_notes(database, deck)), deck)
    except DeckError:
        raise
    except DAMAGE as error:
        raise DeckError("This package is damaged or incomplete. Export it again.") from error


def _notes(database: sqlite3.Connection, deck: DeckBuilder) -> Iterator[tuple[str, Note]]:
    types, decks = note_types_and_decks(database)
    if database.execute("select count(*) from cards").fetchone()[0] > limits.CARDS:
        raise DeckError(f"A deck may have at most {limits.CARDS:,} cards. Split the deck.")
    numbers: dict[int, int] = {}
    for note_id, guid, type_id, tags, values, order, deck_id in database.execute(_CARDS):
        note_type = types[type_id]
        is_cloze = "cloze:" in note_type.templates[0][0]
        if is_cloze and note_id in numbers:
            continue  # its markup has already given all its cards
        fields = dict(zip(note_type.fields, values.split("\x1f"), strict=False))
        note = Note(
            f"note {numbers.setdefault(note_id, len(numbers) + 1)}",
            front="",
            id=guid if is_cloze or order == 0 else f"{guid}::{order + 1}",
            tags=tuple(tags.split()[:20]),
            from_anki=True,
        )
        if is_cloze and occlusion.recognises(values):
            note = _masked(note, fields, deck)
        else:
            note = _filled(note, fields, note_type.templates[0 if is_cloze else order], deck)
        yield decks.get(deck_id, ""), note


def _filled(
    note: Note, fields: dict[str, str], template: tuple[str, str], deck: DeckBuilder
) -> Note:
    question, answer = template
    extra = ""
    if (
        list(fields) == ["Front", "Back", "Extra"]
        and "{{Extra}}" in answer
        and "{{Extra}}" not in question
    ):
        extra, fields = readable(fields["Extra"], True, deck), fields | {"Extra": ""}
    front = _fill(question, fields, deck, skip=("type:", "hint:"))
    back = _fill(_ANSWER_RULE.split(answer)[-1], fields, deck, skip=("cloze:",))
    back = back.removeprefix(front + "\n")
    if not back:
        back, extra = extra, ""
    # Without its masks, the add-on's picture would give the answer away.
    fault = _ADD_ON if "Question Mask" in fields else ""
    return replace(note, front=front, back=back, extra=extra, fault=fault)


def _masked(note: Note, fields: dict[str, str], deck: DeckBuilder) -> Note:
    """Anki translates the names of these fields, but keeps their order."""
    values = [*fields.values(), "", "", "", ""]
    image, header, extra = (readable(field, True, deck) for field in values[1:4])
    back = readable(fields.get("Back", ""), True, deck)
    return occlusion.with_masks(
        replace(note, front=header, back=back, extra=extra), values[0], image, deck
    )


def _fill(template: str, fields: dict[str, str], deck: DeckBuilder, skip: tuple[str, ...]) -> str:
    """Fill in {{Field}} and {{filter:Field}}, minding {{#If}} and {{^Unless}} sections."""
    deck.spend(len(template) // 10)
    pieces, shown = [], [True]
    for index, piece in enumerate(_TAG.split(_DECORATION.sub("", template))):
        if index % 2:
            tag, piece = piece.strip(), ""
            if tag.startswith(("#", "^")):
                is_filled = bool(fields.get(tag[1:].strip(), "").strip())
                shown.append(shown[-1] and is_filled == (tag[0] == "#"))
            elif tag.startswith("/") and len(shown) > 1:
                shown.pop()
            elif not tag.startswith((*skip, "tts ")):
                piece = fields.get(tag.rpartition(":")[2], "")
                deck.spend(len(piece) // 2)
        if shown[-1]:
            pieces.append(piece)
    return readable("".join(pieces), True, deck)
