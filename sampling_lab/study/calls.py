"""What the flashcards may ask."""

import json
from base64 import b64encode
from contextlib import suppress
from dataclasses import asdict
from datetime import date, timedelta
from typing import Any

import flashcards as fc
from flashcards import limits
from flashcards.export import anki_id
from flashcards.siblings import mended_alike
from sampling_lab import course
from sampling_lab.calls import MB, Call, Query, as_json

DAY_ZERO = date(1970, 1, 1)  # the browser counts its own calendar's days from here
REVIEWS_PER_CALL = 50_000


def grade(body: bytes, query: Query) -> bytes:
    request = json.loads(body)
    return as_json(fc.grade_card(_card(request["card"]), request["typed"]))


def schedule(body: bytes, query: Query) -> bytes:
    """From each card's [day, rating] pairs to its due day, and whether it is known."""
    histories = json.loads(body)
    if sum(map(len, histories)) > REVIEWS_PER_CALL:
        raise fc.DeckError(f"At most {REVIEWS_PER_CALL:,} reviews can be scheduled at once.")
    memories = (
        fc.schedule([(DAY_ZERO + timedelta(day), rating) for day, rating in history])
        for history in histories
    )
    return as_json([{"due": (each.due - DAY_ZERO).days, "known": each.known} for each in memories])


def card_text(body: bytes, query: Query) -> bytes:
    return as_json(fc.card_text(_card(json.loads(body))))


def edit(body: bytes, query: Query) -> bytes:
    """The card as edited, and then the other cards of its note."""
    request = json.loads(body)
    texts = (request[part] for part in ("front", "back", "extra"))
    before = _card(request["card"])
    after = fc.edited(before, *texts)
    siblings = (mended_alike(_card(each), before, after) for each in request["siblings"])
    return as_json([asdict(card) for card in (after, *siblings)])


def course_picture(body: bytes, query: Query) -> bytes:
    """An instructor's deck comes without its pictures, which are fetched as they are shown."""
    decks = course.current().decks.values()
    return next((d.pictures[query["id"]] for d in decks if query["id"] in d.pictures), "").encode()


def read(body: bytes, query: Query) -> bytes:
    deck = fc.read_deck(
        body,
        name=query.get("name", ""),
        side_separator=query.get("sides", ""),
        card_separator=query.get("cards", ""),
        reading=query.get("reading", ""),
        encoding=query.get("encoding", ""),
    )
    return as_json(asdict(deck))


def export(body: bytes, query: Query) -> bytes:
    """The file, and how each card reads in it: an import of it later is compared with that."""
    request = json.loads(body)
    if len(request["cards"]) > limits.CARDS:
        raise fc.DeckError(f"A deck of more than {limits.CARDS:,} cards can't be exported.")
    cards, first_name = tuple(map(_card, request["cards"])), request["firstName"]
    deck = fc.Deck(request["name"], cards, pictures=request["pictures"], export_id=request["id"])
    if request["format"] == "apkg":
        file = fc.to_apkg(deck, known_as=first_name)
        own_ids = {anki_id(first_name, card): card.id for card in cards}
    else:
        file, own_ids = fc.to_csv(deck), {card.id: card.id for card in cards}
    read_back = []
    with suppress(fc.DeckError):  # An empty deck gives a file that holds no card.
        read = fc.read_deck(file).cards if deck.export_id else ()
        read_back = [(own_ids[card.id], asdict(card)) for card in read if card.id in own_ids]
    return as_json({"file": b64encode(file).decode(), "readBack": read_back})


CALLS = {
    "grade": Call(grade, MB // 5),
    "schedule": Call(schedule, MB),
    "card-text": Call(card_text, MB // 5),
    "edit-card": Call(edit, 5 * MB),
    "course-picture": Call(course_picture, 0, "fixed"),
    "read-deck": Call(read, limits.PACKAGE_BYTES),
    "export-deck": Call(export, 2 * limits.PACKAGE_BYTES),
}


def _card(fields: dict[str, Any]) -> fc.Card:
    if len(fields["blanks"]) > limits.BLANKS_PER_NOTE:
        raise fc.DeckError(f"A card may have at most {limits.BLANKS_PER_NOTE} blanks.")
    return fc.Card(
        id=fields["id"],
        parts=tuple(fields["parts"]),
        blanks=tuple(fc.Blank(tuple(each["accepted"]), each["hint"]) for each in fields["blanks"]),
        back=fields["back"],
        extra=fields["extra"],
        topic=fields["topic"],
        link=fields["link"],
        tags=tuple(fields["tags"]),
        pictures=tuple(map(_picture, fields.get("pictures", ()))),
    )


def _picture(fields: dict[str, Any]) -> fc.Picture:
    masks = (fc.Mask(tuple(map(tuple, m["points"])), m["asked"]) for m in fields["masks"])
    return fc.Picture(fields["id"], fields["side"], tuple(masks))
