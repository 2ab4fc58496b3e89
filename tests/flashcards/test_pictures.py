"""Pictures in packages that the real Anki library writes and reads."""

import base64
import io
import json
import random
import re
import zipfile
from dataclasses import asdict, replace

import pytest
import zstandard
from anki.collection import ExportAnkiPackageOptions, ImportAnkiPackageRequest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import flashcards as fc
from flashcards import limits, pictures


def file_of(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def noise(width, height):
    return Image.frombytes("RGB", (width, height), random.Random(0).randbytes(3 * width * height))


RED, BLUE = (file_of(Image.new("RGB", (40, 20), colour)) for colour in ("red", "blue"))
FILES = {"red.png": RED, "é &b.png": BLUE, "photo.jpg": file_of(noise(60, 60), "JPEG")}
IMAGE = '<img src="red.png">'


def shape(number, text):
    return "{{c" + str(number) + "::image-occlusion:" + text + "}}"


BOX = shape(1, "rect:left=.1:top=.2:width=.3:height=.4:oi=1")
SHAPES = (
    BOX
    + shape(2, "ellipse:left=.5:top=.5:rx=.1:ry=.2:oi=1")
    + shape(2, "polygon:left=.2:top=.1:points=.5,.5 .7,.5 .6,.8:oi=1")
)
NOTES = [
    ("Basic", IMAGE, "Red"),
    ("Basic", "Blue?", '<img src="é &amp;b.png">'),
    ("Basic", f"Is {IMAGE} red?", "Yes<br><img alt=x src='photo.jpg'>"),
    ("Cloze", "{{c1::Red}} is {{c2::" + IMAGE + "}}", "More"),
    ("Image Occlusion", SHAPES, IMAGE, "Name it", "Extra"),
]


@pytest.fixture
def package(anki, tmp_path):
    def write(notes, files=FILES, legacy=False):
        for name, data in files.items():
            anki.media.write_data(name, data)
        for notetype, *fields in notes:
            note = anki.new_note(anki.models.by_name(notetype))
            note.fields[: len(fields)] = fields
            anki.add_note(note, anki.decks.id("Pictures"))
        path = tmp_path / "out.apkg"
        options = ExportAnkiPackageOptions(legacy=legacy, with_media=True)
        anki.export_anki_package(out_path=str(path), options=options, limit=None)
        return path.read_bytes()

    return write


def content(url):
    start, data = url.split(",")
    assert start == "data:image/webp;base64"
    return base64.b64decode(data)


def shown(deck, picture):
    return Image.open(io.BytesIO(content(deck.pictures[picture.id])))


def without_ids(deck):
    return [replace(card, id="") for card in deck.cards]


@pytest.mark.parametrize("legacy", [False, True])
def test_pictures_are_on_their_sides(package, legacy):
    deck = fc.read_deck(package(NOTES[:4], legacy=legacy))
    assert [(c.front, *c.answers, [each.side for each in c.pictures]) for c in deck.cards] == [
        ("", "Red", ["front"]),
        ("Blue?", "", ["back"]),
        ("Is [picture] red?", "Yes", ["front", "back"]),
        ("[...] is", "Red", ["front"]),
        ("Red is [...]", "", ["back"]),
    ]
    colours = [shown(deck, card.pictures[0]).getpixel((0, 0)) for card in deck.cards[:2]]
    assert colours == [(255, 0, 0), (0, 0, 255)]
    assert len(json.loads(json.dumps(asdict(deck)))["pictures"]) == 3


def test_masks(package):
    alone = SHAPES.replace(":oi=1", "")
    deck = fc.read_deck(package([NOTES[4], ("Image Occlusion", alone, IMAGE)]))
    masks = [card.pictures[0].masks for card in deck.cards]
    asked = [[mask.asked for mask in each] for each in masks]
    assert asked == [[True, False, False], [False, True, True], [True], [True, True]]
    box, ellipse, triangle = (mask.points for mask in masks[0])
    assert box == ((0.1, 0.2), (0.4, 0.2), (0.4, 0.6), (0.1, 0.6))
    assert {(0.5, 0.7), (0.6, 0.5), (0.7, 0.7), (0.6, 0.9)} < set(ellipse)
    assert triangle == ((0.2, 0.1), (0.4, 0.1), (0.3, 0.4))
    assert (deck.cards[0].front, deck.cards[0].extra) == ("Name it", "Extra")


@pytest.mark.parametrize(
    ("shapes", "image", "reason"),
    [
        (BOX + shape(0, "text:left=.1:top=.1:text=Hi"), IMAGE, "text written over it"),
        (BOX.replace("oi=1", "angle=1250"), IMAGE, "rotated"),
        (BOX.replace(".3", "300"), IMAGE, "does not lie on"),
        (BOX.replace(".3", "nan"), IMAGE, "does not lie on"),
        (BOX.replace("width", "w"), IMAGE, "can't be read"),
        (BOX, '<img src="gone.png">', "does not contain the file"),
    ],
)
def test_masks_that_cannot_be_shown_are_left_out(package, shapes, image, reason):
    deck = fc.read_deck(package([("Basic", "a", "b"), ("Image Occlusion", shapes, image)]))
    assert (len(deck.cards), deck.pictures) == (1, {})
    assert reason in deck.left_out[0].reason


def test_the_add_on_for_masks_is_named(package, anki):
    notetype = anki.models.copy(anki.models.by_name("Basic"))
    anki.models.add_field(notetype, anki.models.new_field("Question Mask"))
    anki.models.update_dict(notetype)
    with pytest.raises(fc.DeckError, match="Image Occlusion Enhanced"):
        fc.read_deck(package([(notetype["name"], IMAGE, IMAGE, '<img src="q.svg">')]))


@pytest.mark.parametrize(
    ("field", "data", "cause"),
    [
        ("[sound:a.mp3]", b"ID3", "only text and picture files"),
        ('<img src="gone.png">', b"x", "does not contain the file"),
        ('<img src="https://example.org/a.png">', b"x", "does not fetch"),
        ('<img src="a.png">', b"<svg><script>go()</script></svg>", "is not a PNG"),
        ('<img src="a.png">', file_of(noise(40, 40))[:900], "damaged"),
        ('<img src="a.png">', file_of(Image.new("1", (6000, 6000))), "25 million pixels"),
        ('<img src="a.png">', file_of(Image.new("1", (14000, 14000))), "25 million pixels"),
        ('<img src="a.png">', RED + bytes(limits.SOURCE_BYTES), "over 20 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_card_outlives_its_picture(package, field, data, cause):
    deck = fc.read_deck(package([("Basic", "Why?", f"So<br>{field}")], {"a.png": data}))
    (card,) = deck.cards
    assert (card.front, card.back, card.pictures) == ("Why?", "So", ())
    assert card.extra.startswith("[Missing ")
    assert cause in deck.notices[-1]


def test_a_formula_from_wikipedia_is_typeset(package):
    image = r'<img src="f.svg" alt="{\displaystyle a&lt;{\sqrt {b}}}">'
    assert fc.read_deck(package([("Basic", "Why?", image)])).cards[0].back == r"\(a<{\sqrt {b}}\)"


@pytest.mark.parametrize("limit", ["DECK_PICTURE_BYTES", "DECK_SOURCE_PIXELS", "DECK_SOURCE_BYTES"])
def test_a_full_deck_keeps_its_text(package, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 50)
    deck = fc.read_deck(package(NOTES[:3]))
    assert (len(deck.cards), len(deck.pictures)) == (3, 1)
    assert "reached its limit" in deck.notices[-1]


def test_a_damaged_list_of_files_loses_only_the_pictures(package):
    damaged = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(package(NOTES[:1]))) as old,
        zipfile.ZipFile(damaged, "w") as new,
    ):
        new.writestr("collection.anki21b", old.read("collection.anki21b"))
        new.writestr("media", zstandard.compress(b"\x0a\xff"))
    assert fc.read_deck(damaged.getvalue()).cards[0].front == "[Missing picture red.png]"


def kept(data):
    return pictures.encoded(pictures.opened(data), data)


@pytest.mark.parametrize("size", [(1800, 1500), (9000, 10)])
def test_a_large_picture_is_scaled_down_once(size):
    webp = kept(file_of(noise(*size), "BMP"))
    width, height = Image.open(io.BytesIO(webp)).size
    assert len(webp) <= limits.PICTURE_BYTES
    assert width * height <= limits.PICTURE_PIXELS
    assert width <= limits.PICTURE_SIDE
    assert height == pytest.approx(width * size[1] / size[0], abs=1.5)
    assert kept(webp) == webp


@pytest.mark.parametrize(
    ("data", "colour"),
    [
        (file_of(Image.new("RGBA", (4, 4))), (255, 255, 255)),
        (file_of(Image.new("RGBA", (4, 4)), "WEBP", lossless=True), (255, 255, 255)),
        (file_of(Image.new("P", (4, 4)), "GIF", transparency=0), (255, 255, 255)),
        (file_of(Image.new("I;16", (4, 4), 128 * 256)), (128, 128, 128)),
        (
            file_of(Image.new("RGB", (4, 4), "red"), "WEBP", lossless=True) + b"<script>",
            (255, 0, 0),
        ),
    ],
    ids=["clear PNG", "clear WebP", "clear GIF", "16 bits", "more than pixels"],
)
def test_only_the_pixels_are_kept_and_on_white(data, colour):
    assert Image.open(io.BytesIO(kept(data))).getpixel((0, 0)) == colour
    assert b"script" not in kept(data)


def test_a_photo_stands_upright():
    exif = Image.Exif()
    exif[0x0112] = 6  # taken on its side
    assert Image.open(io.BytesIO(kept(file_of(noise(40, 20), "JPEG", exif=exif)))).size == (20, 40)


SMALL_FILES = [file_of(noise(8, 8), kind) for kind in ("PNG", "JPEG", "GIF", "WEBP", "BMP")]


@given(st.sampled_from(SMALL_FILES), st.integers(0, 10**6), st.integers(0, 255))
def test_a_damaged_picture_gives_a_picture_or_a_cause(data, position, byte):
    damaged = bytearray(data)
    damaged[position % len(data)] = byte
    try:
        assert Image.open(io.BytesIO(kept(bytes(damaged)))).load()
    except pictures.UnusablePicture as cause:
        assert str(cause)


def test_an_export_reads_back_the_same_also_through_anki(package, anki, tmp_path):
    deck = fc.read_deck(package([*NOTES, ("Basic", "Hear [sound:a.mp3]", "it")]))
    again = fc.read_deck(fc.to_apkg(deck))
    assert (without_ids(again), again.pictures) == (without_ids(deck), deck.pictures)

    anki.remove_notes(anki.find_notes(""))
    (tmp_path / "ours.apkg").write_bytes(fc.to_apkg(deck))
    anki.import_anki_package(ImportAnkiPackageRequest(package_path=str(tmp_path / "ours.apkg")))
    assert list(anki.media.check().missing) == []
    anki.after_note_updates(anki.find_notes(""), mark_modified=False)  # adds any card it misses
    assert anki.card_count() == len(deck.cards)
    question = anki.get_card(min(anki.find_cards("Header:Name*"))).question()
    assert re.findall(r'<div class="cloze" data-ordinal="(.)"', question) == ["1", "0", "0"]
    assert question.count('data-shape="polygon"') == question.count('data-occludeInactive="1"') == 3
    again = fc.read_deck(package([]))
    assert (without_ids(again), again.pictures) == (without_ids(deck), deck.pictures)


def test_csv_keeps_every_card_and_its_text(package):
    deck = fc.read_deck(package(NOTES))
    assert [
        (card.id, card.front, *card.answers) for card in fc.read_deck(fc.to_csv(deck)).cards
    ] == [
        (card.id, card.front or "[picture]", card.answers[0] or "[picture]") for card in deck.cards
    ]


@pytest.mark.parametrize(
    ("picture_id", "url"),
    [
        ("../a", "data:image/png;base64,AAAA"),
        ("ab", "https://example.org"),
        ("ab", "data:image/png;base64,!"),
    ],
)
def test_an_export_refuses_a_damaged_picture(picture_id, url):
    card = fc.Card("id", ("Why?",), back="So", pictures=(fc.Picture(picture_id, "front"),))
    with pytest.raises(fc.DeckError, match="damaged"):
        fc.to_apkg(fc.Deck("Deck", (card,), pictures={picture_id: url}))
