"""Packages and exports, against the real Anki library."""

import csv
import io
import zipfile
from dataclasses import replace

import pytest
import zstandard
from anki.collection import (
    ExportAnkiPackageOptions,
    ImportAnkiPackageRequest,
)
from hypothesis import given
from hypothesis import strategies as st

import flashcards as fc
from flashcards import limits

AWKWARD = fc.parse_deck(r"""
Deck: Awkward
Topic: Two words
Id: tex
C: The error is \({{c1::\frac{\sigma}{\sqrt{N}}}}\) if a<b and c>d.
Id: nested
C: {{c1::A {{c2::fair||even::hint}} die}} rolls.
Id: html
Q: =1+1;=2+2 <b>bold</b>
A: -1
@home
Note: '+quoted
""")


def import_into(anki, deck, tmp_path):
    path = tmp_path / "deck.apkg"
    path.write_bytes(fc.to_apkg(deck))
    anki.import_anki_package(ImportAnkiPackageRequest(package_path=str(path)))


def test_anki_imports_clozes_and_maths_intact(anki, tmp_path):
    import_into(anki, AWKWARD, tmp_path)
    cards = [anki.get_card(card_id) for card_id in sorted(anki.find_cards("deck:Awkward"))]
    assert len(cards) == len(AWKWARD.cards)
    assert r"\([...]\) if a&lt;b and c&gt;d." in cards[0].question()
    assert r"\(\frac{\sigma}{\sqrt{N}}\)" in cards[0].answer().replace(" ", "")
    assert "[hint]" in cards[2].question()
    assert "&lt;b&gt;bold" in cards[3].question()


def test_importing_again_updates_and_adds_nothing(anki, tmp_path, monkeypatch):
    deck = fc.builtin_deck()
    with monkeypatch.context() as earlier:
        earlier.setattr("flashcards.export.time.time", lambda: 1_700_000_000)
        import_into(anki, deck, tmp_path)
    reworded = replace(deck.cards[0], extra="Reworded")
    import_into(anki, replace(deck, cards=(reworded, *deck.cards[1:])), tmp_path)
    assert anki.card_count() == anki.note_count() == len(deck.cards)
    assert len(anki.find_notes("Reworded")) == 1


@pytest.mark.parametrize("legacy", [False, True])
def test_packages_written_by_anki(anki, tmp_path, legacy):
    for notetype, subdeck, fields in [
        ("Basic (optional reversed card)", "A", ["one", "<i>eins</i>", "y"]),
        ("Basic (type in the answer)", "A", ["two", "zwei"]),
        ("Cloze", "B", ["{{c1::a}} then {{c3::b}}", "more"]),
        ("Basic", "B", ['<img src="http://example.org/a.png">', "a picture"]),
    ]:
        note = anki.new_note(anki.models.by_name(notetype))
        note.fields = fields
        anki.add_note(note, anki.decks.id(f"Course::{subdeck}"))
    path = tmp_path / "out.apkg"
    options = ExportAnkiPackageOptions(legacy=legacy)
    anki.export_anki_package(out_path=str(path), options=options, limit=None)
    deck = fc.read_deck(path)
    assert deck.name == "Course"
    assert [(card.topic, card.front, *card.answers, card.extra) for card in deck.cards] == [
        ("A", "one", "eins", ""),
        ("A", "eins", "one", ""),
        ("A", "two", "zwei", ""),
        ("B", "[...] then b", "a", "more"),
        ("B", "a then [...]", "b", "more"),
        ("B", "[Missing picture http://example.org/a.png]", "a picture", ""),
    ]
    assert "does not fetch pictures from the web" in deck.notices[-1]


@pytest.mark.parametrize("deck", [AWKWARD, fc.builtin_deck()], ids=lambda deck: deck.name)
def test_csv_reads_back_the_same(deck):
    cards = tuple(replace(card, link="", tags=()) for card in deck.cards)
    assert fc.read_deck(fc.to_csv(deck)).cards == cards


@pytest.mark.parametrize("delimiter", ",;")
def test_no_csv_cell_is_a_formula(delimiter):
    rows = csv.reader(io.StringIO(fc.to_csv(AWKWARD).decode("utf-8-sig")), delimiter=delimiter)
    assert not [cell for row in rows for cell in row if cell.startswith(tuple("=+-@"))]


def zipped(name, data):
    package = io.BytesIO()
    with zipfile.ZipFile(package, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return package.getvalue()


def test_refusals_name_their_cause():
    huge = zstandard.compress(bytes(limits.UNPACKED_BYTES + 1))
    for package, message in [
        (zipped("collection.anki21b", huge), "100 MB"),
        (zipped("xl/workbook.xml", b""), "save it as CSV"),
        (zipped("collection.anki2", b"not a database"), "damaged"),
        (fc.to_apkg(AWKWARD)[:500], "damaged"),
        (b"PK\x03\x04" + bytes(limits.PACKAGE_BYTES), "50 MB"),
    ]:
        with pytest.raises(fc.DeckError, match=message):
            fc.read_deck(package)


DATABASE = zipfile.ZipFile(io.BytesIO(fc.to_apkg(AWKWARD))).read("collection.anki2")
USED_BYTES = [index for index, byte in enumerate(DATABASE) if byte]


@given(st.lists(st.tuples(st.integers(0, 10**6), st.integers(0, 255)), max_size=5))
def test_a_damaged_database_gives_a_deck_or_a_message(changes):
    database = bytearray(DATABASE)
    for position, byte in changes:
        database[USED_BYTES[position % len(USED_BYTES)]] = byte
    try:
        assert fc.read_deck(zipped("collection.anki2", database)).cards
    except fc.DeckError as error:
        assert str(error)
