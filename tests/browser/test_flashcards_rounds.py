import re

from playwright.sync_api import expect

from tests.browser.flashcard_page import BUILTIN, Flashcards, review
from tests.browser.harness import PHONE


def test_a_round_on_the_notes_by_keyboard_alone(server, tab):
    cards = Flashcards(tab.page, server.url)
    expect(cards.button("Start the quiz")).to_be_focused()
    cards.keys.press("Enter")
    missed = cards.card_id
    cards.type_answers("something else", *BUILTIN[missed].answers[1:])
    cards.reaches("answered")
    expect(cards.card.get_by_role("img", name="wrong")).to_have_count(1)
    expect(cards.card.get_by_role("img", name="right")).to_have_count(1)
    cards.keys.press("1")
    asked = []
    for _ in range(12):
        expect(cards.blanks.first).to_be_focused()
        asked.append(cards.card_id)
        cards.pass_card()
    assert missed in asked[1:]
    assert sum(len(BUILTIN[card_id].blanks) for card_id in asked) == 30
    cards.shows("11 of 12 cards right the first time")
    assert cards.ratings() == [1] + [3] * 12


def test_typo_override_and_undo(server, tab):
    cards = Flashcards(tab.page, server.url)
    cards.add_deck("The ___ rule\tproduct\nA ___ die\tloaded\nWhy?\tBecause")
    cards.press("Quiz me on it")
    cards.type_answers("prodcut")
    cards.reaches("retyping")
    expect(cards.card).not_to_contain_text("product")
    cards.pass_card("product")
    cards.type_answers("laoded")
    cards.reaches("retyping")
    cards.type_answers("laoded")
    cards.press("I was right", "Show answer")
    cards.keys.press("4")
    cards.shows("3 of 3 cards right")
    cards.keys.press("Control+z")
    cards.press("Show answer")
    cards.keys.press("2")
    assert cards.ratings() == [3, 3, 4, 2]
    cards.press("Done", "Progress")
    cards.root.get_by_label("Deck").select_option(label="My deck")
    cards.shows("3 reviews so far")


def test_a_double_enter_counts_once(server, tab):
    cards = Flashcards(tab.page, server.url)
    cards.press("Start the quiz")
    cards.type_answers()
    cards.reaches("answered")
    session = tab.context.new_cdp_session(tab.page)
    now = tab.page.evaluate("Date.now() / 1000")
    for delay in 0, 0.1, 0.2:  # stamped, so that a busy machine can't stretch the gaps
        for kind in "keyDown", "keyUp":
            key = {"key": "Enter", "windowsVirtualKeyCode": 13, "text": "\r"}
            session.send("Input.dispatchKeyEvent", key | {"type": kind, "timestamp": now + delay})
    expect(cards.blanks.first).to_be_focused()
    cards.reaches("asking")
    cards.type_answers()
    cards.reaches("answered")
    cards.button("Good").dblclick()
    cards.reaches("asking")
    assert cards.ratings() == [3, 3]


def test_practice_leaves_the_schedule_alone(server, tab):
    cards = Flashcards.alone(tab.page, server.url)
    cards.root.get_by_label("Topic").select_option("Ising")
    cards.root.get_by_label("Only cards with blanks").check()
    cards.press("Practise")
    for _ in range(
        sum(card.topic == "Ising" and card.kind == "cloze" for card in BUILTIN.values())
    ):
        assert BUILTIN[cards.card_id].topic == "Ising"
        cards.pass_card()
    cards.shows("Round complete")
    assert cards.stored() == []


def test_a_blank_in_a_formula_and_its_sibling(server, tab):
    cards = Flashcards(tab.page, server.url)
    cards.add_deck(r"C: \(E[X] = {{c1::\lambda}}\) for a {{c2::Poisson}} variable.")
    cards.press("Study", "Study: My deck")
    expect(cards.card.locator(".katex")).to_be_visible()
    assert cards.card.locator(".fbox").bounding_box()["width"] > 10  # script and styles agree
    assert "lambda" not in cards.card.inner_html()
    cards.pass_card("lambda")
    cards.shows("1 of 1 card right")
    cards.press("Done")
    expect(cards.root.locator("[data-deck='My deck']")).to_contain_text("Done for today")


def test_ending_a_round_counts_the_card_just_checked(server, tab):
    cards = Flashcards(tab.page, server.url)
    cards.press("Start the quiz")
    cards.type_answers()
    cards.reaches("answered")
    cards.press("End round")
    cards.shows("1 of 1 card right")
    assert cards.ratings() == [3]


def test_days_follow_the_students_time_zone(server, new_tab):
    evening, next_morning = 1_772_442_000_000, "2026-03-02T19:00:00Z"  # in Auckland; one UTC day
    for zone, today, due in [("Pacific/Auckland", "March 3", 1), ("UTC", "March 2", 0)]:
        tab = new_tab(timezone_id=zone)
        tab.page.clock.set_fixed_time(next_morning)
        cards = Flashcards.alone(tab.page, server.url)
        cards.stored(add=[review("a", "burn-in", rating=2) | {"at": evening}])
        cards.reload()
        cards.shows(f"{due} due")
        cards.press("Progress")
        first = cards.root.locator(".columns > div").first
        expect(first).to_have_attribute("aria-label", re.compile(f"{today}: {due} due"))


def test_check_yourself_counts_toward_the_same_progress(server, tab):
    tab.open_scene(f"{server.url}/rejection")
    step = tab.step
    tab.page.get_by_role("tab", name="Check yourself").click()
    cards = Flashcards(tab.page)
    assert BUILTIN[cards.card_id].topic == "Rejection"
    expect(cards.button("Show answer")).to_be_focused()
    cards.keys.press("Space")
    expect(cards.card.get_by_role("link")).to_have_attribute("href", BUILTIN[cards.card_id].link)
    cards.keys.press("1")
    assert (tab.step, cards.ratings()) == (step, [1])
    reached = cards.card_id
    tab.page.get_by_role("tab", name="Why it works").click()
    expect(cards.root).to_have_count(0)
    tab.page.get_by_role("tab", name="Check yourself").click()
    expect(cards.card).to_have_attribute("data-card", reached)
    cards.press("End round", "Go again")
    cards.shows("0 of")
    expect(cards.button("Show answer")).to_be_focused()
    cards = Flashcards(tab.page, server.url)
    cards.press("Progress")
    cards.shows("Missed once")


def test_by_touch_on_a_phone_with_nothing_serious_for_axe(server, new_tab):
    tab = new_tab(**PHONE, color_scheme="dark")
    cards = Flashcards(tab.page, server.url)

    def check_screen():
        assert cards.root.evaluate("root => root.scrollWidth <= root.clientWidth")
        assert tab.serious_axe_findings(".study") == []

    check_screen()
    cards.button("Start the quiz").tap()
    check_screen()
    cards.blanks.first.fill(BUILTIN[cards.card_id].answers[0])
    cards.button("Check").tap()
    cards.reaches("answered")
    check_screen()
    for name in "Next", "End round":
        cards.button(name).tap()
    check_screen()
    cards.press("Done", "Progress")
    cards.shows("Missed once")
    check_screen()
    cards.paste("Why?\tBecause\nUnanswered?\t")
    cards.shows("1 card read, 1 left out")
    check_screen()
