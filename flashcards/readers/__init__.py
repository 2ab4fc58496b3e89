"""Files and pasted text to decks. The content, not the file's ending, decides the format."""

from dataclasses import replace
from functools import cache
from os import PathLike
from pathlib import Path

from flashcards import limits
from flashcards.model import Deck, DeckError
from flashcards.readers import anki_package, decoding, markdown, readings, tables
from flashcards.readers.builder import DeckBuilder

_NOT_DECKS = {
    b"{\\rtf": "This is rich text (RTF). Save it as plain text, or paste the cards.",
    b'{"kind":"sampling-lab-study"': "This is a backup. Open it under “Restore a backup”.",
}


@cache
def builtin_deck() -> Deck:
    """The cards of the course."""
    return parse_deck((Path(__file__).parents[1] / "builtin.txt").read_text("utf-8"))


def read_deck(
    source: str | PathLike[str] | bytes,
    *,
    name: str = "",
    side_separator: str = "",
    card_separator: str = "",
    reading: str = "",
    encoding: str = "",
) -> Deck:
    """Read a file, given as a path or as its bytes. `name` is for a file that names no deck.

    The separators are for a Quizlet export that was made with strings of the user's choice.
    `reading` and `encoding` take an id from the deck's `readings` and `encodings`.
    """
    if not isinstance(source, str | PathLike | bytes):
        raise DeckError("Give the deck as a file's path, or as its bytes.")
    if not isinstance(source, bytes):
        path = Path(source)
        name = name or path.stem
        try:
            with path.open("rb") as file:
                source = file.read(limits.PACKAGE_BYTES + 1)
        except OSError as error:
            raise DeckError(f"Could not open {path.name}: {error.strerror}.") from error
    if source.startswith(b"PK\x03\x04"):
        _check_size(len(source), limits.PACKAGE_BYTES, "An Anki package")
        builder = DeckBuilder(name)
        anki_package.read(source, builder)
        return replace(builder.finish(), reading="package")
    for start, message in _NOT_DECKS.items():
        if source.startswith(start):
            raise DeckError(message)
    _check_size(len(source), limits.TEXT_BYTES, "A text file")
    text, encoding, encodings = decoding.decode(source, encoding)
    deck = parse_deck(
        text,
        name=name,
        side_separator=side_separator,
        card_separator=card_separator,
        reading=reading,
    )
    return replace(deck, encoding=encoding, encodings=encodings)


def parse_deck(
    text: str,
    *,
    name: str = "",
    side_separator: str = "",
    card_separator: str = "",
    reading: str = "",
) -> Deck:
    """Read a deck from text in any of the formats of docs/deck-formats.md."""
    if not isinstance(text, str):
        raise DeckError("Give the deck as text, or use read_deck for a file.")
    _check_size(len(text), limits.TEXT_BYTES, "A text")
    text = markdown.unfenced(decoding.cleaned(text))
    if text.count("\n") > limits.LINES:
        raise DeckError(f"A deck may have at most {limits.LINES:,} lines. Split the deck.")
    if not (side_separator or card_separator):
        return readings.read(text, name, reading)
    builder = DeckBuilder(name)
    tables.read_separated(text, side_separator or "\t", card_separator or "\n", builder)
    return replace(builder.finish(), reading="custom")


def _check_size(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise DeckError(f"{what} may be at most {limit // limits.MB} MB. Split the deck.")
