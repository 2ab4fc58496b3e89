"""The cards of one note share their words, so a correction to one belongs on the others too."""

import re
from dataclasses import replace
from itertools import accumulate, pairwise

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel

from flashcards.model import Blank, Card

_WORDS = re.compile(r"\w+|\W")
_STILL_THE_SENTENCE = 60  # likeness in per cent; below it, the card was written anew


def mended_alike(sibling: Card, before: Card, after: Card) -> Card:
    """The sibling, with the changes from `before` to `after` wherever it has the same text."""
    if sibling.extra == before.extra:
        sibling = replace(sibling, extra=after.extra)
    if before.kind != after.kind:
        return sibling
    old, new = (["".join(_pieces(card)), card.back] for card in (before, after))
    front = "".join(_pieces(sibling))
    if sibling.blanks:
        return _reworded(sibling, new[0]) if front == old[0] else sibling
    # A reversed card has the same two sides the other way round.
    order = slice(None, None, 1 if front == old[0] or sibling.back == old[1] else -1)
    sides = zip([front, sibling.back], old[order], new[order], strict=True)
    front, back = (now if side == was else side for side, was, now in sides)
    return replace(sibling, parts=(front,), back=back)


def _pieces(card: Card) -> list[str]:
    """The front's text and its answers, in turn."""
    answers = [blank.accepted[0] for blank in card.blanks]
    return [piece for pair in zip(card.parts, [*answers, ""], strict=True) for piece in pair][:-1]


def _reworded(card: Card, text: str) -> Card:
    """The card with its blanks at the same places in `text`, if those can be told."""
    pieces = _pieces(card)
    old = "".join(pieces)
    if fuzz.ratio(old, text) < _STILL_THE_SENTENCE:
        return card
    starts, ends = _places(old, text)
    cuts = [
        (ends if is_end % 2 else starts).get(place, -1)
        for is_end, place in enumerate(accumulate(map(len, pieces[:-1])))
    ]
    pieces = [text[start:end] for start, end in pairwise([0, *cuts, len(text)])]
    if -1 in cuts or cuts != sorted(cuts) or not all(map(str.strip, pieces[1::2])):
        return card
    blanks = (
        Blank((answer, *blank.accepted[1:]), blank.hint)
        for answer, blank in zip(pieces[1::2], card.blanks, strict=True)
    )
    return replace(card, parts=tuple(pieces[::2]), blanks=tuple(blanks))


def _places(old: str, new: str) -> tuple[dict[int, int], dict[int, int]]:
    """Where in `new` a piece of `old` starts and ends. Inside words that changed, none does."""
    words = [_WORDS.findall(text) for text in (old, new)]
    before, after = ([0, *accumulate(map(len, each))] for each in words)
    starts: dict[int, int] = {}
    ends: dict[int, int] = {}
    done = new_done = 0
    for same in Indel.editops(*words).as_matching_blocks():
        start, end, new_start = before[same.a], before[same.a + same.size], after[same.b]
        if done < start:
            starts[done], ends[start] = new_done, new_start
        starts |= {place: place + new_start - start for place in range(start, end)}
        ends |= {place: place + new_start - start for place in range(start + 1, end + 1)}
        done, new_done = end, after[same.b + same.size]
    return starts, ends
