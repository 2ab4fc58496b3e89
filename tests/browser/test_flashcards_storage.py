"""Nothing is lost."""

import json
import re
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.flashcard_page import Flashcards, review
from tests.browser.harness import serve

SERVER_GONE = "ERR_CONNECTION|ERR_EMPTY_RESPONSE|WebSocket|Client Error|is not responding"
FORMAT_1 = (Path(__file__).parents[1] / "study/backup-format-1.json").read_bytes()


def test_progress_and_decks_survive_a_restart_and_a_reload(tab):
    with serve("--server.baseUrlPath=course") as server:
        cards = Flashcards(tab.page, f"{server.url}/course")
        cards.add_deck("A ___ coin\tfair\nA ___ die\tloaded")
        cards.press("Quiz me on it")
        cards.pass_card("fair")
        assert tab.faults == []
        server.stop()
        cards.type_answers("loaded")
        cards.shows("The server did not answer")
        server.start()
        # On a busy machine, the workers take longer to start than a card waits for its grade.
        address = f"{server.url}/course/lab/api/schedule"
        assert tab.page.request.post(address, data="[]", timeout=90_000).ok
        expect(tab.page.get_by_role("dialog")).to_have_count(0)
        cards.press("Check")
        cards.press("Good")
        assert cards.ratings() == [3, 3]
        cards.reload()
        expect(cards.root.locator("[data-deck='My deck']")).to_contain_text("Done for today")
        tab.page.close()
    tab.faults[:] = [fault for fault in tab.faults if not re.search(SERVER_GONE, fault)]


def test_two_tabs_lose_nothing(server, tab):
    first, second = (Flashcards(page, server.url) for page in (tab.page, tab.context.new_page()))
    for cards in first, second:
        cards.press("Start the quiz")
    for cards in [first, second] * 3:
        cards.pass_card()
    for cards in first, second:
        cards.press("End round", "Done", "Progress")
        cards.shows("6 reviews so far")


def test_rewording_a_card_keeps_its_progress(server, tab):
    cards = Flashcards.alone(tab.page, server.url)
    cards.add_deck("Id: coin\nC: A {{c1::fair}} coin\n\nC: A {{c1::loded}} die")
    cards.press("Quiz me on it")
    cards.pass_card("fair")
    cards.pass_card("loded")
    cards.press("Done")
    cards.paste(
        "C: A {{c1::loaded}} die\n\nId: coin\nC: This coin is {{c1::fair}}\n\nQ: New?\nA: Yes"
    )
    cards.shows("1 new, 2 changed")
    cards.press("Save deck")
    cards.shows("now has 3 cards")
    cards.press("Study")
    expect(cards.root.locator("[data-deck='My deck']")).to_contain_text("0 due · 1 new")


def test_restoring_merges_and_twice_is_once(server, new_tab):
    laptop, phone = (Flashcards.alone(new_tab().page, server.url) for _ in range(2))
    for cards in laptop, phone:
        cards.press("Start the quiz")
        cards.pass_card()
        cards.press("End round", "Done", "Decks")
    laptop.add_deck("Why?\tBecause")
    backup = laptop.download("Download backup")
    phone.upload("Restore a backup", backup)
    phone.shows("Restored 1 deck, 1 review.")
    merged = phone.stored()
    assert len(merged) == 3
    expect(phone.root.locator("[data-deck='My deck']")).to_be_visible()
    newer = json.dumps(json.loads(backup) | {"format": 4}).encode()
    for data, message in [(backup, "already had"), (backup[:-9], "damaged"), (newer, "newer")]:
        phone.upload("Restore a backup", data)
        phone.shows(message)
        assert phone.stored() == merged


def test_format_1_still_opens(server, tab):
    cards = Flashcards.alone(tab.page, server.url)
    cards.stored(add=json.loads(FORMAT_1)["entries"])
    cards.reload()
    expect(cards.alert).to_have_count(0)
    expect(cards.root.locator("[data-deck='Week 1']")).to_contain_text("1 due · 1 new")
    cards.press("Progress")
    cards.shows("1 known1 learning")
    cards.press("Decks", "Bring back: Scrap")
    expect(cards.root.locator("[data-deck='Scrap']")).to_contain_text("1 card")
    cards.upload("Restore a backup", FORMAT_1)
    cards.shows("already had everything in the backup")


def test_damaged_and_newer_records_are_kept_and_reported(server, tab):
    cards = Flashcards.alone(tab.page, server.url)
    odd = ["{cut o", None, review("a", "burn-in", rating=9), review("b", "burn-in") | {"format": 4}]
    cards.stored(add=odd)
    cards.reload()
    expect(cards.alert).to_contain_text("3 damaged records")
    expect(cards.alert).to_contain_text("1 record from a newer release")
    cards.press("Start the quiz")
    cards.pass_card()
    *kept, added = cards.stored()
    assert kept == odd
    assert json.loads(cards.download("Download backup"))["entries"] == [added, *odd]


def test_blocked_storage_is_reported_at_once(server, tab):
    tab.page.add_init_script(
        "indexedDB.open = () => { throw new DOMException('', 'SecurityError') }"
    )
    cards = Flashcards(tab.page, server.url)
    expect(cards.alert).to_contain_text("blocked")
    cards.press("Start the quiz")
    cards.pass_card()
    assert len(json.loads(cards.download("Download backup"))["entries"]) == 1


def test_full_storage_is_reported_and_the_backup_has_everything(server, tab):
    session = tab.context.new_cdp_session(tab.page)
    session.send("Storage.overrideQuotaForOrigin", {"origin": server.url, "quotaSize": 20_000})
    cards = Flashcards.alone(tab.page, server.url)
    cards.add_deck("\n".join(f"Square of {n}?\t{n * n}" for n in range(2000)))
    expect(cards.alert).to_contain_text("full")
    cards.press("Study")
    (entry,) = json.loads(cards.download("Download backup"))["entries"]
    assert len(entry["cards"]) == 2000
    session.send("Storage.overrideQuotaForOrigin", {"origin": server.url})
    cards.press("Start the quiz")
    cards.pass_card()
    expect(cards.alert).to_have_count(0)
    assert [entry["type"] for entry in cards.stored()] == ["change", "review"]


def test_a_year_of_reviews_adds_no_work_to_the_next_card(server, tab):
    cards = Flashcards.alone(tab.page, server.url)
    cards.add_deck("\n".join(f"Id: {n}\nC: {n} is {{{{c1::here}}}}" for n in range(5000)))
    cards.shows("now has 5,000 cards")
    deck = cards.stored()[0]["deck"]
    year = [
        review(f"r{n}", str(n % 5000), deck=deck, days_ago=365 - n // 70) for n in range(20_000)
    ]
    cards.stored(add=year)
    cards.reload()
    cards.shows("5000 due")
    cards.press("Study: My deck")
    sent = []
    tab.page.on("request", lambda request: sent.append(len(request.post_data or "")))
    tab.page.evaluate("IDBObjectStore.prototype.getAll = () => console.error('read the log'); 0")
    for _ in range(3):
        cards.pass_card("here")
    cards.shows("3 of 5000 done")
    assert 0 < sum(sent) < 1000


def test_a_database_of_a_newer_release_is_left_alone(server, tab):
    cards = Flashcards.alone(tab.page, server.url)
    cards.stored(add=["from the future"])
    tab.page.evaluate("""new Promise(done => {
      indexedDB.open("sampling-lab-study", 2).onsuccess = (e) => done(e.target.result.close());
    })""")
    cards.reload()
    expect(cards.alert).to_contain_text("newer release")
    cards.press("Start the quiz")
    cards.pass_card()
    assert cards.stored() == ["from the future"]
