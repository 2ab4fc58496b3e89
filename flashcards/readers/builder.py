"""What all readers share: turning notes into cards with stable ids, within the limits."""

from dataclasses import dataclass

from flashcards import cloze, limits
from flashcards.model import Card, Deck, DeckError, LeftOut, Picture, UnusableNote
from flashcards.readers import media
from flashcards.readers.ids import Ids
from flashcards.readers.markup import typeset


class NoCards(DeckError):
    """This way of reading the file found nothing. Another may."""


@dataclass
class Note:
    """One entry of a file. It may give several cards, or none."""

    place: str
    front: str
    back: str = ""
    extra: str = ""
    id: str = ""
    topic: str = ""
    link: str = ""
    tags: tuple[str, ...] = ()
    reversible: bool = False
    from_anki: bool = False  # where || is only text
    known_as: str = ""  # the front as written, if a reader has tidied it: the id comes from this
    masked: dict[int, Picture] | None = None  # image occlusion: a picture for each card's number
    fault: str = ""  # why a reader wants it left out


class DeckBuilder:
    def __init__(self, name: str) -> None:
        self.name, self.export_id = name, ""
        self.media = media.Media()
        self._cards: dict[str, Card] = {}
        self._left_out: list[LeftOut] = []
        self._notices: dict[str, None] = {}
        self._ids = Ids()
        self._seen: dict[tuple[str, str], str] = {}
        self._characters = 0

    def add(self, note: Note) -> None:
        note.front, note.back, note.extra = map(str.strip, (note.front, note.back, note.extra))
        self.spend(len(note.front) + len(note.back) + len(note.extra))
        try:
            self._check(note)
            cards = self._cards_of(note)
            if any(card.id in self._cards for card in cards):
                raise UnusableNote(f"An earlier card has the same id, {note.id[:40]}.")
        except UnusableNote as fault:
            self.leave_out(note.place, note.front or note.back, str(fault))
            return
        self._seen[note.front, note.back] = note.place
        self._cards.update((card.id, card) for card in cards)
        self.spend((len(cards) - 1) * (len(note.front) + len(note.back) + len(note.extra)))
        self._check_count()

    def leave_out(self, place: str, text: str, reason: str) -> None:
        self._left_out.append(LeftOut(place, media.MARK.sub("", text)[:120].strip(), reason))
        self._check_count()

    def notice(self, text: str) -> None:
        self._notices[text] = None

    def spend(self, characters: int) -> None:
        """Templates and clozes multiply text, so a small file can hold a huge deck."""
        self._characters += characters
        if self._characters > limits.DECK_CHARACTERS:
            raise DeckError(f"A deck may hold at most {limits.DECK_CHARACTERS:,} characters.")

    def finish(self) -> Deck:
        if not self._cards:
            causes = [f"{item.place.capitalize()}: {item.reason}" for item in self._left_out[:3]]
            raise NoCards(
                " ".join(["No cards were found.", *(causes or ["The file or text is empty."])])
            )
        name = " ".join(self.name.split())[:100] or "My deck"
        cards, notices = tuple(self._cards.values()), (*self._notices, *self.media.notices())
        pictures = {each.id: self.media.urls[each.id] for card in cards for each in card.pictures}
        return Deck(name, cards, tuple(self._left_out), notices, pictures, export_id=self.export_id)

    def _check_count(self) -> None:
        if len(self._cards) + len(self._left_out) > limits.CARDS:
            raise DeckError(f"A deck may have at most {limits.CARDS:,} cards. Split the deck.")

    def _check(self, note: Note) -> None:
        if note.fault:
            raise UnusableNote(note.fault)
        if len(note.front) + len(note.back) + len(note.extra) > limits.NOTE_CHARACTERS:
            raise UnusableNote(f"The card is longer than {limits.NOTE_CHARACTERS:,} characters.")
        if f"{note.front}{note.back}{note.extra}".count(media.SIGN) > 2 * limits.PICTURES_PER_NOTE:
            raise UnusableNote(
                f"The card has more than {limits.PICTURES_PER_NOTE} pictures and sounds."
            )
        if note.masked:
            return
        if not note.front:
            raise UnusableNote("The card has no question.")
        if not note.id and (earlier := self._seen.get((note.front, note.back))):
            raise UnusableNote(f"The card repeats {earlier}.")

    def _cards_of(self, note: Note) -> list[Card]:
        front, back, extra = typeset(note.front), typeset(note.back), typeset(note.extra)
        fronts: dict[int, cloze.Front]
        backs: dict[int, str] = {}
        if note.masked:
            fronts = dict.fromkeys(note.masked, ((front,), ()))
            backs = dict.fromkeys(note.masked, back)
        elif cloze.MARKUP.search(front):
            fronts = cloze.from_markup(front, alternatives=not note.from_anki)
            extra = f"{back}\n{extra}".strip()
        elif not back:
            raise UnusableNote("The card has no answer.")
        elif not note.from_anki and (filled := cloze.from_underscores(front, back)):
            if len(filled[1]) > limits.BLANKS_PER_NOTE:
                raise UnusableNote(f"The card has more than {limits.BLANKS_PER_NOTE} blanks.")
            fronts = {1: filled}
        else:
            fronts, backs = {1: ((front,), ())}, {1: back}
            if note.reversible:
                fronts[2], backs[2] = ((back,), ()), front
        note_id = note.id.strip()[:200] or self._new_id(note)
        cards = [
            Card(
                id=note_id if number == 1 else f"{note_id}::{number}",
                parts=parts,
                blanks=blanks,
                back=backs.get(number, ""),
                extra=extra,
                topic=" ".join(media.MARK.sub("", note.topic)[:100].split()),
                link=note.link,
                tags=tuple(tag[:100] for tag in note.tags[:20]),
                pictures=(note.masked[number],) if note.masked else (),
            )
            for number, (parts, blanks) in fronts.items()
        ]
        has_media = media.SIGN in front or media.SIGN in back or media.SIGN in extra
        return [self.media.placed(card) for card in cards] if has_media else cards

    def _new_id(self, note: Note) -> str:
        front = note.known_as or note.front
        if not note.from_anki:
            return self._ids.new(front, note.back)
        # A question with a picture in its answer must not take the id of the same one without.
        has_picture = media.SIGN in note.back and not cloze.MARKUP.search(front)
        return self._ids.new(front + media.SIGN * has_picture, "")
