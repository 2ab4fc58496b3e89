"""A card's front as text that a person edits, with blanks as {{answer||alternative::hint}}."""

import re
from contextlib import suppress
from dataclasses import replace

from flashcards import cloze, limits
from flashcards.model import Blank, Card, DeckError
from flashcards.readers.decoding import cleaned

# In a blank that would be misread, such as one whose answer is "a::b", these stand as &#58;.
_SPECIAL = "&{}|:\\([$`"
_CODES = {f"&#{ord(character)};": character for character in _SPECIAL + " \n\t"}
_TO_CODE = re.compile(rf"[{re.escape(_SPECIAL)}]|\A[ \n\t]|[ \n\t]\Z")
_CODE = re.compile("|".join(_CODES))


def card_text(card: Card) -> str:
    """The front, as `edited` reads it. Two braces that open no blank get a space between them."""
    parts = [re.sub(r"\{(?= *\{)", "{ ", part) for part in card.parts]
    blanks = [*map(_written, card.blanks), ""]
    return "".join(part + blank for part, blank in zip(parts, blanks, strict=True))


def edited(card: Card, front: str, back: str, extra: str) -> Card:
    """The card with this text. All its blanks are hidden together, whatever their numbers."""
    front, back, extra = (
        old if new == old else cleaned(new).strip()
        for new, old in ((front, card_text(card)), (back, card.back), (extra, card.extra))
    )
    # An imported card may be a little over, by its note on a missing picture.
    longest = max(limits.NOTE_CHARACTERS, len(card_text(card) + card.back + card.extra))
    if len(front + back + extra) > longest:
        raise DeckError(f"A card may have at most {limits.NOTE_CHARACTERS:,} characters.")
    parts, blanks = _read(front)
    if not front and not card.shows_picture("front"):
        raise DeckError("The card has no question. Write a question on its front.")
    if not (blanks or back or card.shows_picture("back")):
        raise DeckError(
            "The card has no answer. Write an answer on its back, or make a blank like {{answer}}."
        )
    if blanks and back and not (card.blanks and card.back):
        back, extra = "", f"{back}\n{extra}".strip()  # a card with blanks shows no back
    return replace(card, parts=parts, blanks=blanks, back=back, extra=extra)


def _read(text: str) -> cloze.Front:
    parts, blanks = cloze.from_editor(text)
    return (
        tuple(re.sub(r"\{ (?= *\{)", "{", part) for part in parts),
        tuple(Blank(tuple(map(_decoded, each.accepted)), _decoded(each.hint)) for each in blanks),
    )


def _written(blank: Blank) -> str:
    """The plainest spelling that reads back as this blank."""
    plain = _inside(blank)
    for text in "{{" + plain + "}}", "{{ " + plain + " }}":
        with suppress(DeckError):
            if _read(text) == (("", ""), (blank,)):
                return text
    coded = Blank(tuple(map(_coded, blank.accepted)), _coded(blank.hint))
    return "{{ " + _inside(coded) + " }}"


def _inside(blank: Blank) -> str:
    return "||".join(blank.accepted) + (f"::{blank.hint}" if blank.hint else "")


def _coded(text: str) -> str:
    return _TO_CODE.sub(lambda found: f"&#{ord(found[0])};", text)


def _decoded(text: str) -> str:
    return _CODE.sub(lambda code: _CODES[code[0]], text)
