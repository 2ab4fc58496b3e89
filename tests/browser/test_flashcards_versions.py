"""Imports, edits and restores merge, and can be undone. tests/node/ has the rules in full."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.flashcard_page import Flashcards
from tests.browser.harness import PHONE
from tests.browser.test_flashcards_editing import box, package_with_a_mask, texts

DICE = "Mean of a die?\t4\nSides of a die?\tsix\n"
NOTE, BACK = "Note, shown with the answer", "Back, if the front has no blank"


@pytest.fixture
def cards(tab, server):
    return Flashcards(tab.page, server.url)


def open_card(cards, start):
    cards.root.get_by_role("button", name=re.compile(f"^Edit: {start}")).first.click()
    expect(box(cards, "Front")).to_be_focused()


def edit(cards, start, label, text):
    cards.press("Edit cards: My deck")
    open_card(cards, start)
    box(cards, label).fill(text)
    cards.press("Save card")
    expect(cards.button("Save card")).to_have_count(0)
    cards.press("All decks")


def test_a_note_reaches_both_devices_and_the_restore_can_be_undone(server, new_tab):
    laptop, phone = (Flashcards.alone(new_tab().page, server.url) for _ in range(2))
    laptop.add_deck(DICE)
    edit(laptop, "Mean", NOTE, "Ask about this")
    phone.add_deck(DICE)
    for to, source in (phone, laptop), (laptop, phone):
        to.upload("Restore a backup", source.download("Download backup"))
        to.shows("Restored")
    for each in laptop, phone:
        expect(each.root.get_by_text("2 cards · yours")).to_have_count(1)
        assert b"Ask about this" in each.download("Export CSV: My deck")
    phone.root.get_by_role("button", name=re.compile("^Undo: file.json")).click()
    phone.reload()
    phone.press("Decks")
    assert b"Ask about this" not in phone.download("Export CSV: My deck")


def test_both_texts_are_shown_one_is_chosen_and_the_history_has_all(cards, tab):
    cards.add_deck(DICE)
    edit(cards, "Mean", BACK, "7/2")
    cards.upload("Deck file", DICE.replace("4", "3.5").encode(), "My deck.txt")
    cards.shows("both texts will be kept")
    cards.press("Save deck", "Undo the import")
    expect(cards.root.get_by_text("with two versions")).to_have_count(0)
    cards.root.get_by_text("Imports (2)").click()
    cards.root.get_by_role("button", name=re.compile("^Redo: ")).click()
    cards.shows("1 with two versions")
    cards.press("Study", "Study: My deck", "Show answer")
    expect(cards.card).to_contain_text(re.compile("7/2.*Another version of the back.*3.5"))
    cards.press("Edit card", "Use this version")
    expect(box(cards, BACK)).to_have_value("3.5")
    cards.root.get_by_text("History (4)").click()
    assert tab.serious_axe_findings(".study") == []
    cards.root.get_by_role("button", name=re.compile("^Go back to this: Imported")).click()
    expect(box(cards, BACK)).to_have_value("4")


@pytest.mark.parametrize("export", ["Export CSV", "Export for Anki"])
def test_our_own_export_of_a_renamed_deck_is_that_deck_unchanged(server, tab, export):
    cards = Flashcards.alone(tab.page, server.url)
    cards.press("Decks")
    cards.upload("Deck file", package_with_a_mask(), "Plots.apkg")
    cards.press("Save deck", "Rename: Plots")
    cards.keys.type("Pictures")
    cards.keys.press("Enter")
    cards.upload("Deck file", cards.download(f"{export}: Pictures"), "exported")
    cards.shows("0 new, 0 changed, 1 the same")
    cards.press("Save deck", "Quiz me on it")
    expect(cards.card.locator("polygon.asked")).to_be_visible()


def test_choosing_a_version_settles_it_on_the_cards_sibling_too(server, tab):
    cards = Flashcards.alone(tab.page, server.url)
    note = "The {{c1::mean}} of a die is {{c2::3.5}}.\t"
    cards.add_deck(f"{note}old")
    edit(cards, "The", NOTE, "mine")
    cards.upload("Deck file", f"{note}theirs".encode(), "My deck.txt")
    cards.press("Save deck")
    cards.shows("2 with two versions")
    cards.press("Edit cards: My deck")
    open_card(cards, "The")
    cards.press("Use this version")
    expect(box(cards, NOTE)).to_have_value("theirs")
    cards.reload()
    cards.press("Decks")
    expect(cards.root.get_by_text("with two versions")).to_have_count(0)
    assert cards.download("Export CSV: My deck").count(b"theirs") == 2


def test_on_a_phone_a_typo_is_mended_on_both_cards_and_the_footer_stays_small(server, new_tab):
    cards = Flashcards(new_tab(**PHONE).page, server.url)
    cards.add_deck("A {{fair}} coin\nThe {{c1::mean}} of a dye is {{c2::3.5}}.")
    cards.press("Quiz me on it")
    cards.pass_card("fair")
    cards.shows("Last card: Good")
    assert cards.root.locator("footer").bounding_box()["height"] < 120
    cards.press("Edit card")
    expect(box(cards, "Front")).to_be_focused()
    assert box(cards, "Front").bounding_box()["height"] > 90
    box(cards, "Front").fill("The {{mean}} of a die is 3.5.")
    cards.press("Save card", "End round", "Done", "Decks")
    assert [front for front, _ in texts(cards)[1:]] == [
        "The [...] of a die is 3.5.",
        "The mean of a die is [...].",
    ]
