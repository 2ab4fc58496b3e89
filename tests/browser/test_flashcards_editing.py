"""Writing and correcting cards, their pictures, and losing none of it."""

import json
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

import flashcards as fc
from flashcards import pictures
from tests.browser.flashcard_page import Flashcards, review
from tests.flashcards.test_pictures import file_of

WEEK_1 = "What does a Gibbs update condition on?\tThe Markov blanket\nBurn-in\tEarly sweeps\n"


@pytest.fixture
def cards(tab, server):
    return Flashcards(tab.page, server.url)


def box(cards, label):
    return cards.root.get_by_role("textbox", name=label, exact=True)


def texts(cards, name="My deck"):
    deck = fc.read_deck(cards.download(f"Export CSV: {name}"))
    return [(card.front, *card.answers) for card in deck.cards]


def test_the_paste_box_is_kept_and_its_last_text_is_saved(server, tab):
    cards = Flashcards.alone(tab.page, server.url)
    cards.paste("Mean of a die?\t4")
    cards.shows("1 card read")
    cards.press("Progress", "Decks")
    expect(box(cards, "Or paste cards")).to_have_value("Mean of a die?\t4")
    cards.reload()
    cards.press("Decks", "Read pasted cards")
    cards.shows("1 card read")
    box(cards, "Or paste cards").fill("Mean of a die?\t3.5")
    box(cards, "Deck name").fill("Dice")
    cards.press("Save deck")
    assert texts(cards, "Dice") == [("Mean of a die?", "3.5")]


def test_a_restore_adds_its_pasted_cards_to_those_in_the_box(server, tab):
    cards = Flashcards.alone(tab.page, server.url)
    cards.paste("Why?\tBecause")
    backup = cards.download("Download backup")
    box(cards, "Or paste cards").fill("How?\tSo")
    for _ in range(2):
        cards.upload("Restore a backup", backup)
        expect(box(cards, "Or paste cards")).to_have_value("How?\tSo\nWhy?\tBecause")


def test_an_unrelated_import_is_a_new_deck(server, tab):
    cards = Flashcards.alone(tab.page, server.url)
    for answer in "Probability", "The proposal's precision":
        cards.paste(f"P\t{answer}")
        cards.shows("This will be a new deck")
        cards.press("Save deck")
    expect(cards.root.get_by_text("1 card · yours")).to_have_count(2)


def test_a_corrected_file_keeps_history_and_a_restore_brings_back_what_it_removed(server, tab):
    cards = Flashcards.alone(tab.page, server.url)
    cards.add_deck(WEEK_1)
    cards.press("Quiz me on it", "Show answer", "Good", "End round", "Done", "Decks")
    backup = cards.download("Download backup")
    corrected = b"What does one Gibbs update depend on?\tThe Markov blanket\nESS\tEffective size"
    cards.upload("Deck file", corrected, "My deck.txt")
    cards.shows("2 new, 0 changed")
    cards.root.get_by_label("It is the same card").check()
    cards.shows("1 new, 1 changed")
    expect(cards.root.get_by_role("region", name="Will change")).to_contain_text("condition on")
    expect(cards.root.get_by_role("region", name="Not in this file")).to_contain_text("Burn-in")
    cards.root.get_by_label("Also remove").check()
    cards.press("Save deck")
    _, reviewed, saved = cards.stored()
    assert [c["parts"] for c in saved["cards"] if c["id"] == reviewed["card"]] == [
        ["What does one Gibbs update depend on?"]
    ]
    cards.upload("Restore a backup", backup)
    cards.shows("Restored 1 changed card")
    assert [front[:9] for front, _ in texts(cards)] == ["What does", "Burn-in", "ESS"]


def test_a_deck_removed_on_one_device_hides_none_on_another(server, new_tab):
    laptop, phone = (Flashcards.alone(new_tab().page, server.url) for _ in range(2))
    phone.add_deck(WEEK_1)
    laptop.add_deck("Why?\tBecause")
    laptop.press("Remove: My deck")
    phone.upload("Restore a backup", laptop.download("Download backup"))
    phone.shows("Restored")
    assert [answer for _, answer in texts(phone)] == ["The Markov blanket", "Early sweeps"]


def test_a_round_goes_on_after_a_reload(cards):
    cards.press("Start the quiz")
    cards.pass_card()
    cards.shows("1 of")
    second = cards.card_id
    cards.keys.type("half a")
    cards.page.reload()
    expect(cards.blanks.first).to_have_value("half a")
    assert cards.card_id == second
    cards.press("Undo")
    cards.shows("0 of")


def test_cards_never_asked_come_tomorrow(server, tab):
    cards = Flashcards.alone(tab.page, server.url)
    asked = fc.builtin_deck().cards[:40]
    cards.stored(add=[review(card.id, card.id, rating=4) for card in asked])
    cards.reload()
    cards.shows("Done for today. You will get more cards tomorrow.")


def test_a_card_is_written_mended_in_a_round_and_deleted_with_its_history_kept(cards):
    cards.press("Decks", "Start a deck")
    box(cards, "Front").fill("A fair die has mean 4.")
    cards.reload()
    cards.press("Decks", "Edit cards: My deck")
    expect(box(cards, "Front")).to_have_value("A fair die has mean 4.")
    box(cards, "Front").evaluate("box => box.setSelectionRange(19, 21)")
    cards.press("Make a blank", "Save card")
    cards.shows("1 card")
    cards.press("All decks", "Study", "Study: My deck")
    cards.type_answers("3.5")
    cards.press("Next")
    cards.press("Edit card")
    expect(box(cards, "Front")).to_have_value("A fair die has mean {{4}}.")
    box(cards, "Front").fill("A fair die has mean {{3.5}}.")
    cards.press("Save card")
    expect(cards.blanks).to_be_focused()
    cards.pass_card("3.5")
    cards.press("Done", "Decks", "Edit cards: My deck")
    cards.root.get_by_role("button", name=re.compile("^Edit: A fair")).click()
    cards.press("Delete card")
    cards.shows("0 cards")
    cards.root.get_by_role("button", name=re.compile("^Bring back: A fair")).click()
    cards.press("Progress")
    cards.root.get_by_label("Deck").select_option(label="My deck")
    cards.shows("2 reviews so far")


def test_another_reading_and_another_encoding_are_on_offer(server, tab):
    cards = Flashcards.alone(tab.page, server.url)
    cards.press("Decks")
    cards.upload("Deck file", "Size: area - 4 × 4\nMean: die - 3".encode("cp1252"), "a.txt")
    listed = cards.root.get_by_role("region", name="Cards")
    expect(listed).to_contain_text("4 × 4")
    cards.root.get_by_label("Text encoding").select_option("cp1251")
    expect(listed).to_contain_text("4 Ч 4")
    before = listed.inner_text()
    cards.root.get_by_label("How it was read").select_option(index=1)
    expect(listed).not_to_have_text(before, use_inner_text=True)
    expect(listed).to_contain_text("4 Ч 4")


def package_with_a_mask():
    data = file_of(Image.new("RGB", (300, 200), "orange"))
    url = pictures.to_url(pictures.encoded(pictures.opened(data), data))
    mask = fc.Mask(((0.1, 0.2), (0.4, 0.2), (0.4, 0.6), (0.1, 0.6)), asked=True)
    masked = fc.Card("a", ("Name it",), pictures=(fc.Picture("0" * 16, "front", (mask,)),))
    return fc.to_apkg(fc.Deck("Plots", (masked,), pictures={"0" * 16: url}))


def test_a_picture_is_shown_backed_up_and_exported(cards, server, new_tab):
    cards.press("Decks")
    cards.upload("Deck file", package_with_a_mask(), "Plots.apkg")
    cards.press("Save deck")
    backup = cards.download("Download backup")
    (url,) = json.loads(backup)["pictures"].values()

    there = Flashcards(new_tab().page, server.url)
    there.press("Decks")
    there.upload("Restore a backup", backup)
    there.shows("Restored")
    there.reload()
    there.press("Study: Plots")
    expect(there.card.get_by_role("img").first).to_have_js_property("naturalWidth", 300)
    expect(there.card.locator("polygon.asked")).to_be_visible()
    there.press("Show answer")
    expect(there.card.locator("polygon.asked")).to_have_count(0)
    there.press("Good", "Done", "Decks")
    exported = fc.read_deck(there.download("Export for Anki: Plots"))
    assert list(exported.pictures.values()) == [url]
    assert exported.cards[0].pictures[0].masks[0].points[0] == (0.1, 0.2)


def test_a_backup_cannot_point_a_picture_at_another_host(server, tab):
    cards = Flashcards.alone(tab.page, server.url)
    cards.press("Decks")
    cards.upload("Deck file", package_with_a_mask(), "Plots.apkg")
    cards.press("Save deck")
    backup = json.loads(cards.download("Download backup"))
    backup["pictures"] = dict.fromkeys(backup["pictures"], "http://127.0.0.1:1/a.png")
    cards.upload("Restore a backup", json.dumps(backup).encode())
    cards.shows("already had")
    cards.press("Study", "Study: Plots")
    expect(cards.card.locator("img")).to_have_attribute("src", re.compile("^data:image/webp"))


def test_two_tabs_share_the_paste_box_and_a_new_card(cards, tab, server):
    other = Flashcards(tab.context.new_page(), server.url)
    other.press("Decks")
    cards.paste(WEEK_1)
    expect(box(other, "Or paste cards")).to_have_value(WEEK_1)
    cards.press("Save deck")
    for each in cards, other:
        each.press("Edit cards: My deck", "Add a card")
    box(cards, "Front").press_sequentially("Half a card")
    expect(box(other, "Front")).to_have_value("Half a card")


def test_mending_a_card_in_a_round_keeps_what_another_tab_mended(server, tab):
    cards = Flashcards.alone(tab.page, server.url)
    cards.add_deck("Why?\tBecause")
    cards.press("Quiz me on it")
    other = Flashcards.alone(tab.context.new_page(), server.url)
    other.press("Decks", "Edit cards: My deck")
    other.root.get_by_role("button", name=re.compile("^Edit: Why")).click()
    box(other, "Note, shown with the answer").fill("See week 2")
    other.press("Save card")
    expect(other.button("Save card")).to_have_count(0)
    assert len(cards.stored()) == 2
    cards.press("Edit card")
    expect(box(cards, "Note, shown with the answer")).to_have_value("See week 2")


def test_a_reload_in_a_round_comes_back_to_the_card_being_written(cards):
    cards.press("Start the quiz", "Add a card")
    box(cards, "Front").press_sequentially("Half a")
    cards.page.reload()
    expect(box(cards, "Front")).to_be_focused()
    expect(box(cards, "Front")).to_have_value("Half a")
    cards.press("Cancel")
    cards.page.reload()
    expect(cards.blanks.first).to_be_visible()


def test_a_card_takes_no_keys_while_it_is_being_saved(cards):
    cards.press("Decks", "Start a deck")
    box(cards, "Front").fill("A {{fair}} die")
    held = []
    cards.page.route("**/lab/api/**", lambda call: held.append(call))
    cards.press("Save card")
    expect(box(cards, "Note, shown with the answer")).to_be_disabled()
    while not held:
        cards.page.wait_for_timeout(50)
    held[0].continue_()
    cards.shows("1 card")


def test_a_typed_deck_name_and_pasted_lines_left_out_are_kept(cards):
    cards.paste("Week 3\n\nprior - before\nposterior - after\nmean - centre")
    box(cards, "Deck name").fill("Bayes")
    box(cards, "Or paste cards").press("Control+End")
    cards.keys.type("\nmode - peak")
    cards.shows("4 cards read, 1 left out")
    cards.press("Save deck")
    cards.shows("“Bayes” now has 4 cards")
    cards.reload()
    cards.press("Decks")
    expect(box(cards, "Or paste cards")).to_have_value(re.compile("^Week 3"))
