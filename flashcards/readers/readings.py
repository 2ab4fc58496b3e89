"""The ways in which a text can be read: which to take, and which others to offer."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from flashcards import cloze
from flashcards.model import Deck, DeckError, Option
from flashcards.readers import (
    anki_text,
    glossary,
    headings,
    notes,
    obsidian,
    own,
    structured,
    tables,
)
from flashcards.readers.builder import DeckBuilder, NoCards

# Readings are tried on the start of a text, so that only the one taken reads all of a long one.
_SAMPLE_LINES = 1_000
_SAMPLE_CHARACTERS = 100_000


@dataclass(frozen=True)
class _Reading:
    id: str
    label: str
    reader: Callable[[str, DeckBuilder], None]
    has_short_blanks: bool = True
    """Whether a line with {{answer}} is a card, and not the text of a field or an answer."""

    def __call__(self, text: str, name: str) -> Deck:
        deck = DeckBuilder(name)
        self.reader(cloze.numbered(text) if self.has_short_blanks else text, deck)
        return replace(deck.finish(), reading=self.id)


_ANKI = _Reading("anki", "An Anki text export", anki_text.read, has_short_blanks=False)
_OWN = _Reading("labels", "Lines labelled Q:, A: and C:", own.read, has_short_blanks=False)
_NOTES = _Reading("notes", "Each answer is under its question", notes.read, has_short_blanks=False)
_OBSIDIAN = _Reading("obsidian", "Obsidian's ::, ? and ==blanks==", obsidian.read)
_HEADINGS = _Reading("headings", "Each heading is a front", headings.read, has_short_blanks=False)
_RUN_ON = _Reading("run-on", "Commas between sides, semicolons between cards", tables.read_run_on)
_BLANKS = _Reading("blanks", "Each line is a text with blanks", tables.read_unsplit)


def read(text: str, name: str, wanted: str) -> Deck:
    """Take the wanted reading if the text has it, or else the likeliest that gives cards."""
    sample = _start_of(text)
    signs = cloze.numbered(text) if "{{" in text and not anki_text.recognises(text) else text
    readings = list(dict.fromkeys(_likeliest_first(signs, _start_of(signs))))
    is_whole = sample == text
    if len(readings) == 1:
        return readings[0](text, name)
    trials: dict[_Reading, Deck] = {}
    for reading in readings:
        try:
            trials[reading] = reading(sample, name)
        except NoCards:
            continue
        except DeckError:
            if not trials:  # a likely reading's complaint beats an unlikely one's cards
                return reading(text, name)
    offered = _real_choices(trials) or readings[:1]
    taken = next((reading for reading in offered if reading.id == wanted), offered[0])
    deck = trials[taken] if is_whole and trials else taken(text, name)
    options = tuple(
        Option(each.id, each.label + (_count(trials[each]) if is_whole else ""))
        for each in dict.fromkeys([taken, *offered])
    )
    return replace(deck, readings=options if len(options) > 1 else ())


def _likeliest_first(text: str, sample: str) -> Iterator[_Reading]:
    """A reading may come twice: early if the signs of it are sure, and late if they're not."""
    if anki_text.recognises(text):
        yield _ANKI
        return
    structured.refuse(text)
    if own.recognises(text):
        yield _OWN
        return
    layouts = {_table(layout): layout for layout in tables.layouts(sample)}
    likely = {table: layout for table, layout in layouts.items() if layout.is_convincing}
    for table, layout in likely.items():
        if layout.header:
            yield table
            return
    lists = [_list(mark) for mark in glossary.marks(sample, surely=True)]
    yield from (table for table, layout in likely.items() if layout.separator == "\t")
    if obsidian.recognises(sample, surely=True):
        yield _OBSIDIAN
    if headings.recognises(sample, surely=True):
        yield _HEADINGS
    yield from (table for table, layout in likely.items() if not layout.is_like_prose)
    if not notes.recognises(sample, surely=True):
        yield from lists
    yield from likely
    if has_notes := notes.recognises(sample):
        yield _NOTES
    yield from lists
    is_unclear = not (likely or lists or has_notes)
    if is_unclear and tables.is_run_on(sample):
        yield _RUN_ON
    elif is_unclear:
        yield from (table for table in list(layouts)[:1] if layouts[table].is_passable)
    if obsidian.recognises(sample):
        yield _OBSIDIAN
    if headings.recognises(sample):
        yield _HEADINGS
    if is_unclear:
        yield _BLANKS
        yield from map(_list, glossary.marks(sample))


def _table(layout: tables.Layout) -> _Reading:
    name = layout.name + (" and space" if layout.is_like_prose else "")
    label = f"Split at the {name}" if layout.width > 1 else _BLANKS.label
    return _Reading(_id(name), label, partial(tables.read, layout=layout), not layout.header)


def _list(mark: str) -> _Reading:
    return _Reading(_id(mark), f"Split at the {mark}", partial(glossary.read, mark=mark))


def _id(name: str) -> str:
    return name.replace(" ", "-")


def _real_choices(trials: dict[_Reading, Deck]) -> list[_Reading]:
    """The first, and each other that gives different cards and uses most of the text."""
    choices: dict[tuple[object, ...], _Reading] = {}
    for reading, deck in trials.items():
        if not choices or len(deck.cards) > len(deck.left_out):
            choices.setdefault(tuple((card.parts, card.back) for card in deck.cards), reading)
    return list(choices.values())


def _count(deck: Deck) -> str:
    return ": 1 card" if len(deck.cards) == 1 else f": {len(deck.cards):,} cards"


def _start_of(text: str) -> str:
    empty = len(text) - len(text.lstrip("\n"))
    lines = text[empty : empty + _SAMPLE_CHARACTERS].split("\n", _SAMPLE_LINES)
    return text[:empty] + "\n".join(lines[:_SAMPLE_LINES])
