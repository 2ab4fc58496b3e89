from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import flashcards as fc
from flashcards import limits
from flashcards.siblings import mended_alike

CARD = fc.Card(
    "id",
    ("Old?",),
    back="Old",
    topic="T",
    link="gibbs",
    tags=("t",),
    pictures=(fc.Picture("ab", "front"),),
)
PLAIN = replace(CARD, pictures=())


def unchanged(card):
    return fc.edited(card, fc.card_text(card), card.back, card.extra)


def test_only_the_text_changes():
    card = fc.edited(CARD, " A {{fair || even::hint}} die\r\n", "", "More ")
    blank = fc.Blank(("fair", "even"), "hint")
    assert card == replace(CARD, parts=("A ", " die"), blanks=(blank,), back="", extra="More")
    assert fc.card_text(card) == "A {{fair||even::hint}} die"


@pytest.mark.parametrize(
    ("text", "front", "answers"),
    [
        ("{{c1::a}} {{c2::b {{c3::c}}}} {{d}}", "[...] [...] [...]", ["a", "b c", "d"]),
        (r"{{\frac{1}{\sqrt{N}}}}", "[...]", [r"\frac{1}{\sqrt{N}}"]),
        (r"\frac{1}{\sqrt{{{N}}}}", r"\frac{1}{\sqrt{[...]}}", ["N"]),
        ("x^{ {2}} {{KL(p||q)}}", "x^{{2}} [...]", ["KL(p||q)"]),
    ],
)
def test_blanks_as_people_type_them(text, front, answers):
    card = fc.edited(CARD, text, "", "")
    assert (card.front, card.answers) == (front, answers)


def test_a_back_outlives_a_new_blank():
    card = fc.edited(CARD, "A {{b}}", "Old", "More")
    assert (card.back, card.extra) == ("", "Old\nMore")


def test_a_picture_may_be_all_of_a_side():
    assert fc.edited(CARD, "", "Answer", "").front == ""
    masked = replace(CARD, pictures=(fc.Picture("ab", "front", (fc.Mask(((0, 0),), True),)),))
    assert fc.edited(masked, "", "", "").back == ""


@pytest.mark.parametrize(
    ("front", "back", "message"),
    [
        ("Why?", " ", "no answer"),
        (" ", "So", "no question"),
        ("A {{fair die", "", "not closed"),
        ("A {{ ::hint}}", "", "no answer inside"),
        ("{{a}}" * (limits.BLANKS_PER_NOTE + 1), "", "more than 100 blanks"),
        ("Why?", "o" * limits.NOTE_CHARACTERS, "20,000 characters"),
    ],
    ids=lambda value: value[:12],
)
def test_refusals_name_their_cause(front, back, message):
    with pytest.raises(fc.DeckError, match=message):
        fc.edited(PLAIN, front, back, "")


def test_the_builtin_cards_read_back():
    cards = fc.builtin_deck().cards
    assert tuple(map(unchanged, cards)) == cards


PIECES = [*"{}|:\\ \na($`", "{{", "}}", "||", "::", "c1", "{{c1::", "&#58;", ")"]
TEXT = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)
BLANK = st.builds(fc.Blank, st.lists(TEXT.filter(bool), min_size=1, max_size=3).map(tuple), TEXT)


@settings(max_examples=400)
@given(TEXT, st.lists(st.tuples(BLANK, TEXT), max_size=3), TEXT)
def test_any_card_reads_back(first, rest, extra):
    parts, blanks = (first, *(part for _, part in rest)), tuple(blank for blank, _ in rest)
    card = replace(CARD, parts=parts, blanks=blanks, back="" if blanks else "b", extra=extra)
    assert unchanged(card) == card


@pytest.mark.parametrize(
    ("typed", "sibling"),
    [
        ("The {{mean}} of a fair die is 4.", "The mean of a fair die is {{4||four}}."),
        ("The {{mean}} of a fiar die is 3.5.", "The mean of a fiar die is {{3.5||four}}."),
        ("So the {{mode}} of a die is 4 or 5.", "So the mode of a die is {{4||four}} or 5."),
        ("What a {{day}} we had", "The mean of a fiar die is {{4||four}}."),
        ("The {{mean}} of a fiar die is .", "The mean of a fiar die is {{4||four}}."),
    ],
)
def test_a_correction_reaches_the_other_cards_of_the_note(typed, sibling):
    first, second = fc.parse_deck("The {{c1::mean}} of a fiar die is {{c2::4||four}}.").cards
    mended = mended_alike(second, first, fc.edited(first, typed, "", "A note"))
    assert (fc.card_text(mended), mended.extra, mended.id) == (sibling, "A note", second.id)


def test_a_correction_reaches_the_reversed_card():
    card, reverse = fc.parse_deck("moed ::: peak").cards
    mended = mended_alike(reverse, card, fc.edited(card, "mode", "the peak", ""))
    assert (mended.front, mended.back) == ("the peak", "mode")
