"""Obsidian's cards: `front :: back`, a line `?` between the sides, and ==highlights== as blanks."""

import re
from itertools import groupby

from flashcards import cloze, splitter
from flashcards.readers import markdown
from flashcards.readers.builder import DeckBuilder
from flashcards.readers.markdown import Line

_BETWEEN = "?", "??"  # the longer one, like :::, also asks the other way round
_HIGHLIGHT = re.compile(r"(?<![\w=])==(?=\S)((?:[^=\n]++|=(?!=))++)(?<=\S)==(?![\w=])")
_SPACED = r"::(?<![\w:]::)|::(?= |: )"
_TAG = re.compile(r"(?<!\S)#flashcards?\b[\w/-]*")
_BETWEEN_SIDES = re.compile(r"\S *\n *\?\?? *\n *\S")


def recognises(text: str, *, surely: bool = False) -> bool:
    """With `surely`, a :: that may be part of a name, such as stats::rnorm, doesn't count."""
    if _BETWEEN_SIDES.search(text) or _TAG.search(text):
        return True
    lines = [line.text for line in markdown.lines(text) if line.text and not line.heading]
    mark = _SPACED if surely else "::"
    marked = sum(len(splitter.split(x, mark, 1)) > 1 or bool(_HIGHLIGHT.search(x)) for x in lines)
    return 2 * marked > len(lines) if surely else marked > 0


def read(text: str, deck: DeckBuilder) -> None:
    deck.notice(
        "Read as Obsidian notes: “::”, or a line with only “?”, "
        "separates a card's front from its back."
    )
    topic = ""
    lines = markdown.lines(_TAG.sub("", text))
    for is_text, group in groupby(lines, _is_text):
        block = list(group)
        if not is_text:
            topic = next((line.heading for line in block[::-1] if line.heading), topic)
        elif any(line.text in _BETWEEN for line in block):
            _read_block(block, topic, deck)
        else:
            for line in block:
                _read_line(line, topic, deck)


def _is_text(line: Line) -> bool:
    return line.is_code or bool(line.text and not line.heading)


def _read_block(block: list[Line], topic: str, deck: DeckBuilder) -> None:
    texts = [line.text for line in block]
    marks = [at for at, text in enumerate(texts) if text in _BETWEEN]
    # Where no empty line parts two cards, the second starts just above its mark.
    starts = [0, *(at - 1 for at in marks[1:])]
    for start, at, end in zip(starts, marks, [*starts[1:], len(texts)], strict=True):
        front, back = "\n".join(texts[start:at]), "\n".join(texts[at + 1 : end])
        note = markdown.note(block[start].number, front, back, topic)
        note.reversible = texts[at] == "??"
        deck.add(note)


def _read_line(line: Line, topic: str, deck: DeckBuilder) -> None:
    text = markdown.BULLET.sub("", line.text)
    front, *back = splitter.split(text, _SPACED, 1)
    if not back:
        front, *back = splitter.split(text, "::", 1)
    if back and not line.is_code:
        note = markdown.note(line.number, front, back[0].removeprefix(":"), topic)
        note.reversible = back[0].startswith(":")
        # Its id is the one that the line has as part of a list with colons.
        note.known_as = front + ("::" if note.reversible else ":")
        deck.add(note)
    elif not line.is_code and (_HIGHLIGHT.search(text) or cloze.MARKUP.search(text)):
        # Each highlight is a card of its own.
        first, *rest = _HIGHLIGHT.split(text)
        pairs = enumerate(zip(rest[::2], rest[1::2], strict=True), 1)
        blanks = (f"{{{{c{number}::{answer}}}}}{after}" for number, (answer, after) in pairs)
        deck.add(markdown.note(line.number, first + "".join(blanks), topic=topic))
    elif text:
        deck.leave_out(
            f"line {line.number}",
            text,
            "The text has no “::”, “?” line or ==blank== to make it a card.",
        )
