"""Cards and decks. All their text is plain, with TeX between \\( and \\)."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Side = Literal["front", "back"]


class DeckError(ValueError):
    """Something a user got wrong. The message is plain text that says what to change."""


class UnusableNote(DeckError):
    """One note gives no card. The rest of its file is still read."""


@dataclass(frozen=True)
class Blank:
    accepted: tuple[str, ...]  # the answer, then its fair alternatives
    hint: str = ""


@dataclass(frozen=True)
class Mask:
    """A polygon that hides part of a picture."""

    points: tuple[tuple[float, float], ...]  # in fractions of the picture's width and height
    asked: bool  # whether it lifts with the answer


@dataclass(frozen=True)
class Picture:
    id: str  # a key of its deck's pictures
    side: Side
    masks: tuple[Mask, ...] = ()


@dataclass(frozen=True)
class Card:
    """A text with blanks to fill in, or a question with a back."""

    id: str  # cards of one note share what comes before "::"
    parts: tuple[str, ...]  # the front's text around the blanks
    blanks: tuple[Blank, ...] = ()
    back: str = ""
    extra: str = ""  # shown with the answer
    topic: str = ""
    link: str = ""  # a page of the app, such as "gibbs?experiment=correlated"
    tags: tuple[str, ...] = ()
    pictures: tuple[Picture, ...] = ()

    @property
    def kind(self) -> Literal["cloze", "question"]:
        return "cloze" if self.blanks else "question"

    @property
    def front(self) -> str:
        return "[...]".join(self.parts)

    @property
    def answers(self) -> list[str]:
        """One string per blank, or the back of a question."""
        return [blank.accepted[0] for blank in self.blanks] or [self.back]

    def shows_picture(self, side: Side) -> bool:
        """Whether this side can do without text. What a mask hides is an answer."""
        return any(picture.side == side or picture.masks for picture in self.pictures)


@dataclass(frozen=True)
class LeftOut:
    """Part of a file that gave no card."""

    place: str  # "line 12", or "note 3" in a package
    text: str
    reason: str


@dataclass(frozen=True)
class Option:
    """One way to read a file."""

    id: str  # what `read_deck` takes as its `reading` or its `encoding`
    label: str


@dataclass(frozen=True)
class Deck:
    name: str
    cards: tuple[Card, ...]
    left_out: tuple[LeftOut, ...] = ()
    notices: tuple[str, ...] = ()  # how the file was read
    pictures: Mapping[str, str] = field(default_factory=dict, hash=False)  # data URLs, by id
    reading: str = ""
    encoding: str = ""
    # The one taken comes first. Each is empty where there is no real choice.
    readings: tuple[Option, ...] = ()
    encodings: tuple[Option, ...] = ()
    export_id: str = ""  # in a CSV file from the app, it tells which version the file began as
