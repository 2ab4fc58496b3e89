from playwright.sync_api import expect

import flashcards as fc
from sampling_lab.course import FOLDER_VARIABLE
from tests.browser.flashcard_page import BUILTIN, Flashcards
from tests.browser.harness import serve


def test_the_course_notes_are_asked_word_for_word(server, tab, shared):
    notes = shared / "notes/cards.txt"
    cards = Flashcards(tab.page, server.url)
    cards.press("Decks")
    cards.upload("Deck file", notes.read_bytes(), notes.name)
    cards.shows("21 cards read, 3 left out")
    expect(cards.root.get_by_role("region", name="Left out")).to_contain_text("line 46")
    cards.press("Save deck", "Quiz me on it")
    for card in fc.read_deck(notes).cards:
        expect(cards.card).to_contain_text(card.parts[0].strip())
        if card.blanks:
            cards.pass_card(*card.answers)
        else:
            cards.press("Show answer", "Good")
    cards.shows("21 of 21 cards right")


def test_export_then_import_twice_under_another_file_name(server, tab):
    cards = Flashcards(tab.page, server.url)
    cards.press("Decks")
    name = fc.builtin_deck().name
    package = cards.download(f"Export for Anki: {name}")
    sheet = cards.download(f"Export CSV: {name}")
    assert len(fc.read_deck(package).cards) == len(BUILTIN)
    cards.upload("Deck file", sheet, "week1.csv")
    cards.press("Save deck")
    cards.upload("Deck file", sheet, "week1 final.csv")
    cards.shows(f"0 new, 0 changed, {len(BUILTIN)} the same")
    cards.press("Save deck", "Remove: week1", "Bring back: week1")
    expect(cards.root.locator("[data-deck='week1']")).to_contain_text(f"{len(BUILTIN)} cards")


def test_an_ambiguous_file_is_refused_until_its_separators_are_given(server, tab):
    cards = Flashcards(tab.page, server.url)
    cards.paste("a, b=c; d, e##f=g; h, i, j")
    expect(cards.alert).to_contain_text("can't be told apart")
    cards.root.get_by_text("Custom separators").click()
    cards.root.get_by_label("Between front and back").fill("=")
    cards.root.get_by_label("Between cards").fill("##")
    cards.keys.press("Tab")
    cards.shows("2 cards read")
    expect(cards.root.get_by_role("region", name="Cards")).to_be_in_viewport(ratio=0.9)


def test_card_text_stays_text(server, tab):
    text = "<img src=x onerror=console.error(1)> ![a](x.png) <script>console.error(2)</script>"
    tex = r"\(\includegraphics{x.png} \href{x}{y}\) \(\frac{\)"
    cards = Flashcards(tab.page, server.url)
    cards.add_deck(f"Deck: <b>Mine</b>\nQ: {text}\nA: {tex}")
    cards.shows("<b>Mine</b>")
    cards.press("Quiz me on it", "Show answer")
    expect(cards.card).to_contain_text(text)
    expect(cards.card.locator("img, script, a")).to_have_count(0)


def test_every_builtin_formula_is_typeset(server, tab):
    cards = Flashcards(tab.page, server.url)
    cards.press("Decks")
    cards.upload("Deck file", fc.to_csv(fc.builtin_deck()))
    expect(cards.root.locator(".katex").first).to_be_attached()
    if cards.button("Show more: Cards").is_visible():
        cards.press("Show more: Cards")
    expect(cards.root.locator(".formula code")).to_have_count(0)


def test_an_instructors_deck_keeps_the_students_work_when_reworded_or_withdrawn(tab, tmp_path):
    deck = tmp_path / "week1.txt"
    deck.write_text("Id: coin\nC: A {{c1::fair}} coin")
    with serve(env={FOLDER_VARIABLE: str(tmp_path)}) as server:
        cards = Flashcards(tab.page, server.url)
        cards.root.get_by_role("button", name="Study: week1").click()
        cards.pass_card("fair")
        assert cards.ratings() == [3]
        tab.page.goto("about:blank")
        deck.write_text("Id: coin\nC: This coin is {{c1::fair}}")
        server.stop()
        server.start()
        cards = Flashcards(tab.page, server.url)
        expect(cards.root.locator("[data-deck^=week1]")).to_contain_text("Done for today")
        cards.press("Decks", "Edit cards: week1", "Add a card")
        cards.root.get_by_label("Front", exact=True).fill("My own {{card}}")
        cards.press("Save card")
        cards.root.get_by_role("button", name="Edit: This coin").click()
        cards.root.get_by_label("Note, shown").fill("Half a note")
        cards.press("All decks")
        tab.page.goto("about:blank")
        deck.unlink()
        server.stop()
        server.start()
        cards = Flashcards(tab.page, server.url)
        cards.press("Decks")
        cards.shows("Half a note")
        cards.press("Edit cards: week1.txt")
        cards.shows("My own card")
        tab.page.close()
