"""An instructor's own lectures."""

import re

import pytest
from playwright.sync_api import expect

from sampling_lab.lectures.lecture import parse_lecture
from tests.browser.editors import LectureEditor
from tests.browser.flashcard_page import Flashcards
from tests.browser.harness import download, serve, server_stopped

WEEK_1 = "lecture: Week 1\n# Darts\n/rejection\n"


@pytest.fixture
def editor(tab, server):
    return LectureEditor(tab.page, server.url)


def test_typed_text_is_in_the_download_and_outlives_a_reload_and_the_menu(editor):
    editor.type_on("# Spins\nlink: /ising")
    assert download(editor.page, "Download") == b"# Spins\nlink: /ising"
    expect(editor.heading).to_have_text("Spins")
    editor.type_on("\nask: Up?")
    editor.page.reload()
    expect(editor.text).to_have_value(re.compile(r"Up\?$"))
    editor.type_on("\n# Unfinished")
    expect(editor.alert).to_contain_text("Line 4, “Unfinished”: it has no link")
    expect(editor.heading).to_have_text("Spins")
    expect(editor.text).to_be_focused()
    editor.page.keyboard.type("!")
    editor.page.get_by_role("link", name="Flashcards").click()
    expect(editor.page.get_by_text("Due today")).to_be_visible()
    editor.page.go_back()
    expect(editor.text).to_have_value(re.compile("Unfinished!$"))


def test_text_is_saved_and_downloaded_while_the_server_is_down(tab):
    with serve() as server:
        editor = LectureEditor(tab.page, server.url)
        editor.open(WEEK_1)
        expect(editor.heading).to_have_text("Darts")
        editor.text.click()
        with server_stopped(server, tab):
            tab.page.keyboard.insert_text("ask: Why?")
            expect(editor.saved).to_be_attached()
        expect(editor.text).to_have_value(re.compile("Why"))
        expect(tab.player.get_by_text("Why?").first).to_be_visible()
        tab.page.close()


def test_opening_files_replaces_nothing(editor):
    editor.type_on("lecture: Mine\n# One\n/gibbs")
    editor.open(WEEK_1)
    expect(editor.heading).to_have_text("Darts")
    editor.open("# Spins\n/ising", "Week 2.lecture.txt")
    expect(editor.heading).to_have_text("Spins")
    editor.open("# One\nlink: /nowhere")
    expect(editor.alert).to_contain_text("is not one of the lessons")
    editor.open("A shopping list")
    expect(editor.alert.first).to_contain_text("has no scene")
    editor.offers("week", "Week 2", "Week 1", "Mine")
    editor.picker.select_option(label="Mine")
    expect(editor.heading).to_have_text("One")
    editor.press("Undo")
    expect(editor.text).not_to_have_value(re.compile("gibbs"))


def test_the_stage_stays_on_its_lecture_when_a_restore_brings_another_version(server, new_tab):
    home, office = new_tab(), new_tab()
    for tab, scene in (home, "Home"), (office, "Office"):
        editor = LectureEditor(tab.page, server.url)
        editor.open(WEEK_1)
        expect(editor.heading).to_have_text("Darts")
        editor.text.fill(WEEK_1.replace("Darts", scene))
        expect(editor.heading).to_have_text(scene)
    backup = Flashcards(home.page, server.url)
    backup.press("Decks")
    other_tab = Flashcards(office.context.new_page(), server.url)
    other_tab.press("Decks")
    other_tab.upload("Restore a backup", backup.download("Download backup"))
    other_tab.shows("Restored")
    expect(editor.picker.locator("option")).to_have_count(2)
    expect(editor.text).to_have_value(re.compile("Office"))
    expect(editor.heading).to_have_text("Office")
    editor.page.reload()
    expect(editor.heading).to_have_text("Office")


def test_a_scene_is_added_once_and_presented(server, tab):
    tab.open_scene(f"{server.url}/rejection?seed=9&step=33")
    caption = tab.caption.inner_text()
    tab.page.get_by_role("button", name="Share").click()
    tab.page.get_by_role("textbox", name="Title in your lecture").fill("<b>Mine</b>")
    tab.page.get_by_role("textbox", name="Question to ask first").press_sequentially("Kept or not?")
    add = tab.page.get_by_role("button", name="Add to my lecture")
    add.dblclick()
    add.click()
    expect(tab.page.get_by_text("This scene is in your lecture")).to_be_visible()

    tab.open_scene(f"{server.url}/present")
    expect(tab.player.get_by_role("heading")).to_have_text("<b>Mine</b>")
    expect(tab.player).to_contain_text("1 / 1")
    expect(tab.player.get_by_text("Kept or not?").first).to_be_visible()
    tab.page.keyboard.press("PageDown")
    assert (tab.step, tab.caption.inner_text()) == (33, caption)


def test_one_scene_that_cannot_open_spoils_no_other(editor, tab):
    editor.open("# Broken\n/ancestral?network=1.xyz\n# Fine\n/ising")
    expect(tab.player).to_contain_text("Line 2, “Broken”")
    editor.press("Next")
    expect(editor.heading).to_have_text("Fine")


def test_the_notice_of_a_lost_connection_takes_no_keys(tab):
    with serve() as server:
        editor = LectureEditor(tab.page, server.url)
        editor.type_on("# Darts\n/rejection\nask: ")
        expect(editor.heading).to_have_text("Darts")
        editor.text.evaluate("box => box.onblur = () => (window.wasInterrupted = true)")
        with server_stopped(server, tab):
            keys = 0
            while keys < 2000 and not tab.page.evaluate("window.wasInterrupted"):
                tab.page.keyboard.type("a", delay=10)
                keys += 1
            assert keys < 2000
            tab.page.keyboard.type("why")
            assert editor.text.input_value().endswith(f"ask: {'a' * keys}why")
        tab.page.close()


def test_a_late_answer_does_not_send_keys_to_another_lecture(server, tab):
    held, is_holding = [], False

    def relay(socket):
        upstream = socket.connect_to_server()
        socket.on_message(
            lambda sent: held.append((upstream, sent)) if is_holding else upstream.send(sent)
        )

    tab.page.route_web_socket(re.compile("stream"), relay)
    editor = LectureEditor(tab.page, server.url)
    editor.open(WEEK_1)
    expect(editor.heading).to_have_text("Darts")
    editor.open("lecture: Week 2\n# Spins\n/ising\n")
    expect(editor.heading).to_have_text("Spins")
    is_holding = True
    editor.picker.select_option(label="Week 1")
    while not held:
        tab.page.wait_for_timeout(50)
    upstream, first_choice = held[0]
    editor.picker.select_option(label="Week 2")
    editor.type_on("ask: Up")
    upstream.send(first_choice)
    expect(editor.heading).to_have_text("Darts")
    tab.page.wait_for_timeout(1000)  # The editor hears of it after the stage.
    tab.page.keyboard.type(" or down?")
    expect(editor.text).to_have_value("lecture: Week 2\n# Spins\n/ising\nask: Up or down?")


def test_what_is_typed_in_the_scene_form_is_never_lost(editor, tab, server):
    editor.open(WEEK_1 + "# Spins\n/ising\n")
    editor.press("Edit: Darts")
    editor.box("Question").fill("How many?")
    editor.press("Edit: Spins")
    expect(editor.text).to_have_value(re.compile(r"ask: How many\?\s+# Spins"))
    editor.box("Notes for the speaker").fill("Go slowly")
    editor.text.fill("# First\nWords\n" + editor.text.input_value().replace("Spins", "Magnets"))
    editor.press("Add a scene")
    expect(editor.text).to_have_value(re.compile(r"# Magnets\nlink: /ising\nnotes: Go slowly"))
    editor.box("Title").fill("Half a scene")
    editor.press("Cancel")
    editor.press("Bring it back")
    expect(editor.saved).to_be_visible()
    editor.page.close()

    editor = LectureEditor(tab.context.new_page(), server.url)
    expect(editor.box("Title")).to_have_value("Half a scene")
    text = download(editor.page, "Download").decode()
    assert "Half a scene" in text and len(parse_lecture(text).slides) == 3
    editor.box("Question").fill("Why?")
    assert len(parse_lecture(download(editor.page, "Download").decode()).slides) == 4
    editor.press("Present it")
    expect(editor.heading).to_have_text("First")
    expect(editor.button("Present it")).not_to_be_focused()
    editor.page.keyboard.press("PageDown")
    expect(editor.heading).to_have_text("Darts")


def test_a_box_that_was_also_changed_in_the_text_keeps_both(editor):
    editor.open(WEEK_1)
    editor.press("Edit: Darts")
    editor.box("Notes for the speaker").fill("From the form")
    editor.type_on("notes: From the text")
    editor.press("Save the scene")
    expect(editor.alert).to_contain_text("both texts")
    editor.press("Save the scene")
    expect(editor.text).to_have_value(re.compile(r"notes: From the form\s+From the text"))


def test_scenes_are_moved_and_edited_without_the_text(editor):
    page = editor.page
    editor.open(WEEK_1 + "# Spins\n/ising\n")
    editor.press("Move up: Spins")
    expect(editor.heading).to_have_text("Spins")
    editor.press("Edit: Spins")
    page.get_by_label("Question", exact=True).fill("Up or down?")
    page.get_by_label("Choices").fill("Up\nDown")
    page.get_by_label("Right answer").fill("Sideways")
    editor.press("Save the scene")
    expect(editor.alert).to_contain_text("must be one of the")
    page.reload()
    expect(page.get_by_label("Choices")).to_have_value("Up\nDown")
    page.get_by_label("Right answer").fill("Down")
    editor.press("Save the scene")
    expect(
        page.locator("[data-player]").get_by_role("button", name="Down", exact=True)
    ).to_be_visible()
    editor.press("Remove: Darts")
    expect(editor.text).not_to_have_value(re.compile("Darts"))
    editor.press("Undo")
    expect(editor.text).to_have_value(re.compile("answer: Down.*Darts", re.DOTALL))
