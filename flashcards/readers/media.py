"""Pictures and sounds. A mark holds the place of each in a note's text until its cards are made."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import replace

from flashcards import limits, pictures
from flashcards.model import Blank, Card, Picture, Side
from flashcards.pictures import UnusablePicture

SIGN = "\ufffc"  # alone, it is what a word processor pastes for a picture
# The name is in hex, so that nothing in it can be taken for a blank or a separator.
MARK = re.compile(f"{SIGN}(?:(picture|sound|video|drawing)-((?:[0-9a-f]{{2}})*+){SIGN})?")
_SMALLEST_COST = 50_000  # in pixels: opening a file takes time, however small it is
_DECK_IS_FULL = "the deck has reached its limit for pictures"


def mark(kind: str, name: str = "") -> str:
    return f"{SIGN}{kind}-{name[:255].encode(errors='replace').hex()}{SIGN}"


class Media:
    """The pictures of one deck, each read once, and what it lacks."""

    def __init__(self) -> None:
        self.open_file: Callable[[str], bytes] | None = None  # only a package has files
        self.urls: dict[str, str] = {}
        self._ids: dict[str, str] = {}
        self._missing: dict[str, str] = {}  # from a description to the cause
        self._pixels = self._bytes = 0

    def picture_id(self, found: re.Match[str]) -> str:
        """The id of the picture at this mark, or nothing if it can't be shown."""
        description = _description(found)
        if description not in self._ids:
            try:
                self._ids[description] = self._load(found[1] or "picture", _name(found))
            except UnusablePicture as cause:
                self._ids[description], self._missing[description] = "", str(cause)
        return self._ids[description]

    def cause(self, found: re.Match[str]) -> str:
        return self._missing[_description(found)]

    def notices(self) -> list[str]:
        by_cause: dict[str, list[str]] = {}
        for description, cause in self._missing.items():
            by_cause.setdefault(cause, []).append(description[:80])
        return [
            f"These files are missing, because {cause}: {', '.join(names[:5])}"
            + (f" and {len(names) - 5:,} more." if len(names) > 5 else ".")
            for cause, names in by_cause.items()
        ]

    def placed(self, card: Card) -> Card:
        """The card with its marks turned into pictures, or into a note that they are missing."""
        if any(not MARK.sub("", blank.accepted[0]).strip() for blank in card.blanks):
            # Nobody can type a picture, so the card becomes a question.
            card = replace(card, parts=(card.front,), blanks=(), back="\n".join(card.answers))
        shown, missing = list(card.pictures), list[str]()

        def text_of(text: str, side: Side) -> str:
            def place(found: re.Match[str]) -> str:
                if picture_id := self.picture_id(found):
                    shown.append(Picture(picture_id, side))
                else:
                    missing.append(f"[Missing {_description(found)}]")
                return "[picture]" if picture_id and _is_in_sentence(found) else ""

            return MARK.sub(place, text)

        parts = [text_of(part, "front") for part in card.parts]
        parts[0] = parts[0].lstrip()
        parts[-1] = parts[-1].rstrip()
        if parts == [""] and not shown:
            parts, missing = [" ".join(missing)], []
        blanks = [
            Blank(
                tuple(text_of(answer, "back").strip() for answer in blank.accepted),
                text_of(blank.hint, "front").strip(),
            )
            for blank in card.blanks
        ]
        back = text_of(card.back, "back").strip()
        if card.back and not back and all(picture.side == "front" for picture in shown):
            back, missing = " ".join(missing), []
        extra = text_of(card.extra, "back").strip()
        if self.open_file:  # text never holds pictures, so there one notice does for all cards
            extra = "\n".join([extra, *dict.fromkeys(missing)]).strip()
        ordered = tuple(sorted(dict.fromkeys(shown), key=lambda picture: picture.side == "back"))
        return replace(
            card, parts=tuple(parts), blanks=tuple(blanks), back=back, extra=extra, pictures=ordered
        )

    def _load(self, kind: str, name: str) -> str:
        if kind != "picture":
            raise UnusablePicture("cards show only text and picture files")
        if re.match("(?i)(https?:)?//", name):
            raise UnusablePicture("the app does not fetch pictures from the web")
        if not self.open_file:
            raise UnusablePicture("only an Anki package (.apkg) can contain pictures")
        if self._pixels > limits.DECK_SOURCE_PIXELS or self._bytes > limits.DECK_PICTURE_BYTES:
            raise UnusablePicture(_DECK_IS_FULL)
        data = self.open_file(name)
        self._pixels += _SMALLEST_COST
        with pictures.opened(data) as image:
            self._pixels += image.width * image.height
            webp = pictures.encoded(image, data)
        picture_id = hashlib.sha256(webp).hexdigest()[:24]
        if picture_id not in self.urls:
            self._bytes += len(webp)
            if self._bytes > limits.DECK_PICTURE_BYTES:
                raise UnusablePicture(_DECK_IS_FULL)
            self.urls[picture_id] = pictures.to_url(webp)
        return picture_id


def _name(found: re.Match[str]) -> str:
    return bytes.fromhex(found[2] or "").decode(errors="replace")


def _description(found: re.Match[str]) -> str:
    return f"{found[1] or 'picture'} {_name(found)}".strip()


def _is_in_sentence(found: re.Match[str]) -> bool:
    """Pictures show below the text, so one with words on both sides leaves a trace there."""
    before = found.string[max(0, found.start() - 3) : found.start()].rstrip(" ")[-1:]
    after = found.string[found.end() : found.end() + 3].lstrip(" ")[:1]
    return not {before, after} & {"", "\n", SIGN}
