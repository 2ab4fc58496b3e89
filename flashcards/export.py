"""Decks as Anki packages and as spreadsheets."""

import csv
import html
import io
import itertools
import json
import re
import sqlite3
import time
import zipfile
import zlib
from collections.abc import Callable
from contextlib import closing

import genanki

from flashcards import pictures
from flashcards.model import Blank, Card, Deck, DeckError, Mask, Side

# Where a spreadsheet would start a formula. One that expects another separator than the comma
# starts a new cell at each of those, and at each line, even between quotes.
FORMULA_START = r"(?='*[ \r]*[=+\-@＝＋－＠])"
CELL_START = r"(?:^|(?<=[;\t\n]))"
_DOLLAR_MATHS = re.compile(r"(?<![\w$])(\$\$?)(?=\S)([^$\n]+)(?<=\S)\1(?![\w$])")

# Fixed ids let Anki recognise the note types, and so update the notes, on a second import.
_QUESTION = genanki.Model(
    1_739_201_001,
    "Sampling Lab question",
    fields=[{"name": "Front"}, {"name": "Back"}, {"name": "Extra"}],
    templates=[
        {
            "name": "Question",
            "qfmt": "{{Front}}",
            "afmt": "{{FrontSide}}<hr id=answer>{{Back}}{{#Extra}}<p>{{Extra}}</p>{{/Extra}}",
        }
    ],
    css=genanki.BASIC_MODEL.css,
)
_CLOZE = genanki.Model(
    1_739_201_002,
    "Sampling Lab cloze",
    fields=[{"name": "Text"}, {"name": "Extra"}],
    templates=[
        {"name": "Cloze", "qfmt": "{{cloze:Text}}", "afmt": "{{cloze:Text}}<p>{{Extra}}</p>"}
    ],
    css=genanki.CLOZE_MODEL.css,
    model_type=genanki.Model.CLOZE,
)
# Anki's own script draws the masks. It looks for these two ids, and would draw a mask of number 0
# in the colour of the one that is asked.
_MASKED = (
    '<div>{{Header}}</div><div style="display: none">{{cloze:Occlusion}}</div>'
    '<div id="image-occlusion-container">{{Image}}<canvas id="image-occlusion-canvas"></canvas>'
    "</div><script>document.querySelectorAll('[data-ordinal=\"0\"]')"
    ".forEach((mask) => { mask.className = 'cloze-inactive'; });"
    "anki.imageOcclusion.setup();</script>"
)
_OCCLUSION = genanki.Model(
    1_739_201_003,
    "Sampling Lab image occlusion",
    fields=[{"name": name} for name in ("Occlusion", "Image", "Header", "Extra", "Back")],
    templates=[
        {"name": "Masked", "qfmt": _MASKED, "afmt": _MASKED + "<p>{{Back}}</p><p>{{Extra}}</p>"}
    ],
    css=genanki.BASIC_MODEL.css,
    model_type=genanki.Model.CLOZE,
)


def to_csv(deck: Deck) -> bytes:
    """A CSV file that Excel opens as text and that `read_deck` reads back, without pictures."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    stamp = [deck.export_id] if deck.export_id else []
    writer.writerow(["Front", "Back", "Extra", "Topic", "Id", *["Export"] * len(stamp)])
    for card in deck.cards:
        front = _with_markup(card, str, lambda blank: "||".join(blank.accepted))
        # A side that is only a picture gets a word, or its row would give no card.
        back = card.back or ("" if card.blanks else "[picture]")
        cells = front or "[picture]", back, card.extra, card.topic, card.id, *stamp
        writer.writerow(re.sub(CELL_START + FORMULA_START, "'", cell) for cell in cells)
    return text.getvalue().encode("utf-8-sig")


def anki_id(deck_name: str, card: Card) -> str:
    return str(genanki.guid_for(deck_name, card.id))


def to_apkg(deck: Deck, *, known_as: str = "") -> bytes:
    """An Anki package with one note per card. Importing it again updates those notes.

    For a deck that has been renamed, `known_as` is the name that it had at first.
    """
    anki_deck = genanki.Deck(2**32 + zlib.crc32(deck.name.encode()), deck.name)
    files = _picture_files(deck)
    names = {picture_id: name for picture_id, (name, _) in files.items()}
    for position, card in enumerate(deck.cards):
        tags = ("_".join(tag.split()) for tag in (card.topic, *card.tags) if tag.strip())
        anki_deck.add_note(
            genanki.Note(
                *_model_and_fields(card, names),
                tags=list(dict.fromkeys(tags)),
                guid=anki_id(known_as or deck.name, card),
                due=position,
            )
        )
    # genanki's own write_to_file leaves a copy of the deck in the temporary folder.
    package, now = io.BytesIO(), time.time()
    with closing(sqlite3.connect(":memory:")) as database:
        ids = itertools.count(int(now * 1000))
        genanki.Package(anki_deck).write_to_db(database.cursor(), now, ids)
        database.commit()
        with zipfile.ZipFile(package, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("collection.anki2", database.serialize())
            archive.writestr("media", json.dumps(dict(enumerate(names.values()))))
            for number, (_, content) in enumerate(files.values()):
                archive.writestr(str(number), content, zipfile.ZIP_STORED)
    return package.getvalue()


def _picture_files(deck: Deck) -> dict[str, tuple[str, bytes]]:
    """The name and the content of each picture that a card shows, by its id."""
    files = {}
    for picture_id in dict.fromkeys(each.id for card in deck.cards for each in card.pictures):
        if not re.fullmatch("[0-9a-f]{1,64}", picture_id):
            raise DeckError("A picture of this deck is damaged. Import the deck again.")
        if picture_id in deck.pictures:
            ending, content = pictures.from_url(deck.pictures[picture_id])
            files[picture_id] = f"{picture_id}.{ending}", content
    return files


def _model_and_fields(card: Card, names: dict[str, str]) -> tuple[genanki.Model, list[str]]:
    def image(picture_id: str) -> str:
        return f'<img src="{names.get(picture_id, picture_id)}">'

    def field(text: str, side: Side | None = None) -> str:
        shown = [each.id for each in card.pictures if each.side == side and not each.masks]
        return "<br>".join(filter(None, [_dollars_as_brackets(text), *map(image, shown)]))

    front, back, extra = (
        _with_markup(card, _html, _anki_answer),
        _html(card.back),
        _html(card.extra),
    )
    if masked := next((picture for picture in card.pictures if picture.masks), None):
        shapes = "<br>".join(map(_shape, masked.masks))
        header, answers = field(_html(card.front), "front"), field(_html("\n".join(card.answers)))
        return _OCCLUSION, [shapes, image(masked.id), header, field(extra, "back"), answers]
    if card.blanks:
        return _CLOZE, [field(front, "front"), field(extra, "back")]
    return _QUESTION, [field(front, "front"), field(back, "back"), field(extra)]


def _shape(mask: Mask) -> str:
    """Number 0 makes no card in Anki, and oi=1 keeps such a mask in place."""
    left, top = (min(values) for values in zip(*mask.points, strict=True))
    points = " ".join(f"{x:.4f},{y:.4f}" for x, y in mask.points)
    shape = f"polygon:left={left:.4f}:top={top:.4f}:points={points}:oi=1"
    return "{{c" + str(int(mask.asked)) + "::image-occlusion:" + shape + "}}"


def _with_markup(card: Card, escape: Callable[[str], str], answer: Callable[[Blank], str]) -> str:
    text = escape(card.parts[0])
    for blank, part in zip(card.blanks, card.parts[1:], strict=True):
        hint = f"::{escape(blank.hint)}" if blank.hint else ""
        text += "{{c1::" + answer(blank) + hint + "}}" + escape(part)
    return text


def _html(text: str) -> str:
    return html.escape(text, quote=False).replace("\n", "<br>")


def _anki_answer(blank: Blank) -> str:
    """Anki ends a cloze at the first }} and starts its hint at the first ::, even in TeX."""
    return re.sub(r"\}(?=\}|$)", "} ", _html(blank.accepted[0])).replace("::", ":&#58;")


def _dollars_as_brackets(text: str) -> str:
    return _DOLLAR_MATHS.sub(r"\\(\2\\)", text)
