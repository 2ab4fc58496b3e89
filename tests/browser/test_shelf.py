"""One backup for everything, and what an earlier release stored."""

import json
import re
from pathlib import Path

from playwright.sync_api import expect

import flashcards as fc
import sampling_core as sc
from sampling_lab.course import FOLDER_VARIABLE
from tests.browser.editors import LectureEditor, NetworkEditor
from tests.browser.flashcard_page import Flashcards
from tests.browser.harness import download, serve
from tests.sampling_core.networks.files.helpers import SAMPLES, contents

RELEASED = json.loads((Path(__file__).parent / "stored-by-0.2.0.json").read_text("utf-8"))
"""Every database of a browser in which that release was used."""
LOAD = """async (databases) => {
  for (const [name, { version, store, autoIncrement, keys, values }] of Object.entries(databases)) {
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => {
      const table = opening.result.createObjectStore(store, { autoIncrement });
      values.forEach((value, i) => table.put(value, keys[i]));
    };
    await new Promise((done) => (opening.onsuccess = done));
  }
}"""


def with_storage(tab, server, databases):
    tab.page.goto(f"{server.url}/lab/ui/parts.js")
    tab.page.evaluate(LOAD, databases)
    tab.faults.clear()  # A bare file has no icon.


def test_all_that_release_0_2_stored_opens_spares_included(server, tab):
    with_storage(tab, server, RELEASED)
    tab.open_scene(f"{server.url}/ancestral?network=own")
    expect(tab.player).to_contain_text("Météo")
    tab.open_scene(f"{server.url}/present?lecture=mine")
    expect(tab.player.get_by_role("heading")).to_have_text("Spins")

    lectures = LectureEditor(tab.page, server.url)
    lectures.offers("Week 2", "My lecture")
    stored = dict(
        zip(*(RELEASED["sampling-lab-values"][k] for k in ("keys", "values")), strict=True)
    )
    lectures.picker.select_option(label="My lecture")
    expect(lectures.text).to_have_value(stored["lecture-spare"]["text"])

    networks = NetworkEditor(tab.page, server.url)
    networks.offers("Yours: my network", "Yours: commute")
    networks.press("Move to the bin")
    expect(networks.graph).to_contain_text("Strike")
    assert contents(networks.download()) == contents(sc.read_network(SAMPLES / "commute.bif"))
    tab.page.get_by_text("Bin (1)").click()
    networks.press("Delete: my network")
    networks.press("Yes, delete it permanently")
    expect(networks.saved).to_be_visible()
    NetworkEditor(tab.page, server.url).offers("Yours: commute")

    cards = Flashcards(tab.page, server.url)
    expect(cards.alert).to_have_count(0)
    cards.press("Progress")
    cards.root.get_by_label("Deck").select_option(label="My deck")
    cards.shows("1 review so far")


def test_all_that_release_0_4_stored_opens(tab, tmp_path):
    for week, text in enumerate(["mode\tthe peak", "prior\tbefore\nposterior\tafter"]):
        (tmp_path / f"week{week}").mkdir()  # Only week 1 was there at the time.
        (tmp_path / f"week{week}/cards.txt").write_text(text)
    for name in "ab":
        (tmp_path / f"{name}.lecture.txt").write_text(f"lecture: Same\n# From {name}\nWords")
    stored = json.loads((Path(__file__).parent / "stored-by-0.4.0.json").read_text("utf-8"))
    with serve(env={FOLDER_VARIABLE: str(tmp_path)}) as server:
        with_storage(tab, server, stored)
        cards = Flashcards(tab.page, server.url)
        expect(cards.alert).to_have_count(0)
        cards.press("Progress")
        reviews = {"week0/cards": 0, "week1/cards": 1, "Dice": 1, "My deck": 0, "My deck 2": 1}
        for name, count in (reviews | {fc.builtin_deck().name: 2}).items():
            cards.root.get_by_label("Deck").select_option(label=name)
            cards.shows(re.compile(f"new.*{count} reviews? so far"))
        cards.press("Decks", "Bring back: Scrap")
        expect(cards.root.get_by_label("Or paste cards")).to_have_value("mode - the peak")
        assert b"Ask about this" in cards.download(f"Export CSV: {fc.builtin_deck().name}")
        cards.shows(f"{len(fc.builtin_deck().cards) - 1} cards · built in")
        assert fc.read_deck(cards.download("Export for Anki: Plots")).pictures
        corrected = b"Mean of a die?\t3.5\nSides of a die?\tsix\nSides of a coin?\ttwo"
        cards.upload("Deck file", corrected, "Dice.txt")
        cards.shows("0 new, 1 changed, 1 the same")
        cards.press("Save deck", "Edit cards: Dice")
        expect(cards.root.get_by_role("textbox", name="Front", exact=True)).to_have_value(
            "Half a card"
        )
        cards.shows(re.compile("3.5.*sum to 7.*Deleted cards.*Sides of a coin"))

        lectures = LectureEditor(tab.page, server.url)
        expect(lectures.text).to_have_value(re.compile(r"Week 3.*ask: Up\?", re.DOTALL))
        expect(tab.page.get_by_text("Bin (1)")).to_be_visible()
        tab.settle()
        tab.page.get_by_role("combobox", name="Lecture", exact=True).click()
        tab.page.get_by_role("option", name="Same (b)").click()
        expect(lectures.heading).to_have_text("From b")
        networks = NetworkEditor(tab.page, server.url)
        expect(networks.graph).to_contain_text("Sky")
        expect(networks.box("P(yes)")).to_have_value("0.1")
        backup = json.loads(download(tab.page, "Download backup"))
        assert [tick["experiment"] for tick in backup["ticks"]] == ["rejection/envelope"]
        assert "exp(-z^4)" in str(backup["shelf"])
        tab.page.close()


def test_a_damaged_record_of_that_release_is_reported_and_backed_up(server, tab):
    damaged = RELEASED["sampling-lab-values"] | {"keys": ["network"], "values": ["scribble"]}
    with_storage(tab, server, {"sampling-lab-values": damaged})
    editor = NetworkEditor(tab.page, server.url)
    expect(editor.alert).to_contain_text("1 damaged record")
    with tab.page.expect_download() as started:
        editor.alert.get_by_role("button").click()
    assert b"scribble" in started.value.path().read_bytes()


def test_one_backup_holds_everything_and_brings_back_what_is_gone(server, new_tab):
    laptop, phone = new_tab().page, new_tab().page
    Flashcards(laptop, server.url).add_deck("Why?\tBecause")
    lectures = LectureEditor(laptop, server.url)
    lectures.type_on("# Spins\n/ising")
    networks = NetworkEditor(laptop, server.url)
    networks.rename("Sky")
    networks.type("P(yes)", "0.1")
    backup = download(laptop, "Back it up")
    expect(networks.button("Back it up")).to_be_hidden()

    there = NetworkEditor(phone, server.url)
    there.restore(backup)
    there.picker.select_option(label="Yours: sprinkler")
    expect(there.graph).to_contain_text("Sky")
    expect(there.box("P(yes)")).to_have_value("0.1")
    expect(LectureEditor(phone, server.url).text).to_have_value("# Spins\n/ising")
    Flashcards(phone, server.url).shows("My deck")

    networks.press("Discard it")
    networks.press("Remove")
    expect(networks.graph).not_to_contain_text("Sky")
    there = NetworkEditor(phone, server.url)
    there.restore(download(laptop, "Download backup"))
    there.offers("Yours: sprinkler")
    expect(there.graph).not_to_contain_text("Sky")

    networks.restore(backup)
    laptop.get_by_text("Bin (1)").click()
    networks.press("Bring back: sprinkler (from the backup)")
    expect(networks.graph).to_contain_text("Sky")
    networks.restore(backup)
    expect(laptop.get_by_role("status").last).to_contain_text("already had")
    networks.offers("Yours: sprinkler (from the backup)", "Yours: sprinkler")


def test_long_typing_keeps_the_shelf_small(server, tab):
    editor = LectureEditor(tab.page, server.url)
    editor.open("# Spins\n/ising")
    expect(editor.heading).to_have_text("Spins")
    texts = tab.page.evaluate("""async () => {
      const shelf = await import(new URL("lab/storage/shelf.js", document.baseURI));
      const [{ id }] = shelf.list("lecture");
      for (let n = 0; n < 300; n++) await shelf.change(id, { text: `text ${n}` });
      const kept = shelf.get(id).entries.length;
      for (let last; (last = shelf.lastStep(id)); ) await shelf.mark(id, last.step, true);
      return [kept, shelf.get(id).fields.text];
    }""")
    assert texts == [104, "text 199"]


def test_a_typed_formula_is_not_lost(server, tab):
    page, formula = tab.page, tab.page.get_by_role("textbox", name="p̃(z)")
    tab.open_scene(f"{server.url}/rejection")
    tab.choose("Target p", "Type your own")
    formula.fill("exp(-z^4)")
    page.wait_for_timeout(500)
    page.reload()
    expect(formula).to_have_value("exp(-z^4)")
    formula.press("Enter")
    expect(page).to_have_url(re.compile("z%5E4"))
    page.get_by_role("link", name="Importance").click()
    expect(page).to_have_url(re.compile("importance.*z%5E4"))
    tab.choose("Target p", "Skewed")
    expect(page).to_have_url(re.compile("target=skewed"))
    page.reload()
    expect(tab.player).to_be_visible()
    page.wait_for_function(
        "performance.getEntries().some(({ name }) => name.endsWith('former.js'))"
    )
    tab.choose("Target p", "Type your own")
    expect(formula).to_have_value("exp(-z^4)")


def test_a_set_of_questions_and_its_key_outlive_the_page(server, tab):
    page = tab.page
    page.goto(f"{server.url}/practice")
    expect(page.get_by_role("region", name="Exercise")).not_to_be_empty()
    page.get_by_text("For instructors").click()
    page.get_by_role("checkbox", name="A product of ratios").check()
    page.get_by_role("button", name="Make a set").click()
    key = download(page, "Key")
    page.reload()
    page.get_by_text("For instructors").click()
    assert download(page, "Key") == key


def test_back_leads_to_the_scene_that_was_left(server, tab):
    tab.open_scene(f"{server.url}/compare?seed=4")
    tab.choose("Network", "asia")
    expect(tab.page).to_have_url(re.compile("network=asia"))
    tab.page.get_by_role("link", name="Gibbs", exact=True).click()
    expect(tab.page).to_have_url(re.compile("gibbs.*view=network.*asia.*seed"))
    tab.page.go_back()
    expect(tab.page.get_by_role("heading", name="Compare")).to_be_visible()
    expect(tab.page).to_have_url(re.compile("compare.*asia.*seed=4"))
    expect(tab.page.get_by_role("alert")).to_have_count(0)
