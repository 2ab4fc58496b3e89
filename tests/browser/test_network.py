"""A student's own network: the editor, browser storage, and the other pages."""

import re
from contextlib import suppress

import pytest
from playwright.sync_api import expect

import sampling_core as sc
from sampling_lab.own_network import preparing
from tests.browser.harness import PHONE, wait_until_stored
from tests.sampling_core.networks.files.helpers import SAMPLES, contents, sample

RECORD = """record => new Promise(resolve => {
  const opening = indexedDB.open("sampling-lab-values");
  opening.onsuccess = () => {
    const transaction = opening.result.transaction("values", "readwrite");
    if (record) transaction.objectStore("values").put(record, "network");
    const reading = transaction.objectStore("values").get("network");
    transaction.oncomplete = () => resolve(reading.result);
  };
})"""


class Editor:
    def __init__(self, page, url):
        self.page = page
        self.graph = page.get_by_role("img", name="The network")
        self.saved = page.get_by_text("is saved in this browser")
        page.goto(f"{url}/network")
        expect(self.graph).to_be_visible()

    def upload(self, text, name="mine.bif"):
        file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
        self.page.locator("input[type=file]").set_input_files(file)

    def upload_commute(self):
        self.upload(sample("commute.net"), "commute.net")
        expect(self.graph).to_contain_text("Strike")

    def type(self, label, text):
        box = self.page.get_by_role("textbox", name=label, exact=True)
        box.fill(text)
        box.press("Enter")

    def type_cell(self, column, text):
        """Types in the first row of a table of two columns, which is drawn on a canvas."""
        table = self.page.get_by_test_id("stDataFrame")
        cell = table.locator(f"#glide-cell-{column}-0")
        # The canvas ignores clicks until it has measured itself, and gives no sign of that.
        for _ in range(20):
            box = table.bounding_box()
            self.page.mouse.move(
                box["x"] + (column + 0.5) * box["width"] / 2, box["y"] + 52, steps=4
            )
            self.page.mouse.down()
            self.page.mouse.up()
            with suppress(AssertionError):
                expect(cell).to_have_attribute("aria-selected", "true", timeout=2000)
                break
        overlay = self.page.locator("#portal textarea")
        if not overlay.count():
            self.page.keyboard.press("Enter")
        overlay.fill(text)

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def download(self):
        with self.page.expect_download() as started:
            self.press("Download as BIF")
        return sc.read_network(started.value.path())


@pytest.fixture
def editor(tab, server):
    return Editor(tab.page, server.url)


def test_an_upload_survives_a_bad_upload_and_a_reload_and_downloads_the_same(editor):
    editor.upload_commute()
    editor.upload(sample("commute.bif").replace("0.2, 0.8", "0.2, 0.7"))
    expect(editor.page.get_by_role("alert")).to_contain_text("Late: row (rain, 0) sums to 0.9")
    expect(editor.saved).to_be_visible()
    expect(editor.page.get_by_role("textbox", name="Name")).to_have_value("Weather")
    editor.page.reload()
    expect(editor.graph).to_contain_text("Strike")
    assert contents(editor.download()) == contents(sc.read_network(SAMPLES / "commute.bif"))


def test_edits_are_applied_refused_and_undone(editor, tab):
    editor.type_cell(0, "0,2")
    editor.press("Apply the table")
    expect(editor.page.get_by_role("alert")).to_contain_text("sums to 0.7")
    editor.type_cell(1, "")
    editor.press("Apply the table")
    expect(editor.saved).to_be_visible()
    tab.choose("Parents", "WetGrass")
    expect(editor.page.get_by_role("alert")).to_contain_text("form a cycle")
    editor.page.keyboard.press("Escape")
    editor.press("Add a variable")
    expect(editor.page.get_by_role("textbox", name="Name")).to_have_value("X1")
    name = '![x](http://a.test) "\\&'
    editor.type("Name", name)
    expect(editor.graph).to_contain_text(name)
    editor.press("Remove")
    expect(editor.graph).not_to_contain_text(name)
    editor.press("Undo")
    expect(editor.graph).to_contain_text(name)
    net = editor.download()
    assert (net["Cloudy"].table.tolist(), net["Cloudy"].parents) == ([0.2, 0.8], ())
    assert name in net
    editor.upload_commute()
    expect(editor.saved).to_be_visible()
    assert contents(editor.download()) == contents(sc.read_network(SAMPLES / "commute.bif"))


def test_the_network_is_there_on_other_pages_and_in_a_shared_link(editor, tab, new_tab):
    editor.upload_commute()
    editor.page.get_by_role("link", name="Compare →").click()
    expect(editor.page).to_have_url(re.compile("compare.*network=own"))
    tab.choose("Evidence", "Late = yes")
    expect(editor.page).to_have_url(re.compile("evidence=Late%3Dyes&query=Weather"))
    editor.page.reload()
    expect(tab.player).to_be_visible()
    caption = tab.caption.inner_text()
    editor.press("Share")
    link = editor.page.get_by_role("dialog").locator("code", has_text="http").inner_text()
    stranger = new_tab()
    stranger.open_scene(link)
    expect(stranger.caption).to_have_text(caption)
    stranger.page.get_by_role("link", name="Ancestral").click()
    expect(stranger.page).to_have_url(re.compile(r"ancestral.*network=1\..*Late%3Dyes"))
    assert stranger.page.evaluate(RECORD) is None


def test_a_large_file_is_read_or_refused_like_a_small_one(editor):
    states = tuple(map(str, range(200)))
    first = sc.Node("First", states, (), [0.005] * 200)
    net = sc.Network([first, sc.Node("Second", states, ("First",), [first.table] * 200)])
    text = sc.to_bif(net)
    assert len(text) > preparing.LARGE_FILE and net["Second"].table.size > preparing.LARGE_TABLES
    editor.upload(text[:-100])
    expect(editor.page.get_by_role("alert")).to_contain_text("Second")
    editor.upload(text)
    expect(editor.saved).to_be_visible()
    assert contents(editor.download()) == contents(net)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_on_a_phone_from_the_start_page_to_gibbs_with_nothing_serious_for_axe(
    server, new_tab, theme
):
    tab = new_tab(**PHONE, color_scheme=theme)
    main = tab.page.get_by_test_id("stMain")

    def check_screen():
        expect(tab.page.get_by_test_id("stSkeleton")).to_have_count(0)
        assert main.evaluate("main => main.scrollWidth <= main.clientWidth")
        assert tab.serious_axe_findings("[data-testid=stMain]") == []

    tab.page.goto(server.url)
    expect(main.get_by_role("link", name="Counting")).to_be_visible()
    check_screen()
    editor = Editor(tab.page, server.url)
    editor.upload_commute()
    expect(editor.saved).to_be_visible()
    check_screen()
    main.get_by_role("link", name="Gibbs").tap()
    expect(tab.player).to_contain_text(re.compile("Weather|Strike|Late"))


def test_a_second_tab_follows_the_first(editor, tab, server):
    other = Editor(tab.context.new_page(), server.url)
    editor.upload_commute()
    expect(other.graph).to_contain_text("Strike")
    other.type("Name", "Sky")
    expect(editor.graph).to_contain_text("Sky")


def test_a_save_that_crosses_another_tabs_overwrites_nothing(editor):
    editor.upload_commute()
    expect(editor.saved).to_be_visible()
    theirs = editor.page.evaluate(RECORD) | {"revision": "another tab's"}
    editor.page.evaluate(RECORD, theirs)
    editor.type("Name", "Sky")
    expect(editor.page.get_by_role("alert")).to_contain_text("Another tab")
    assert editor.page.evaluate(RECORD) == theirs
    editor.press("Keep this tab's")
    expect(editor.saved).to_be_visible()
    editor.page.reload()
    expect(editor.graph).to_contain_text("Sky")


@pytest.mark.parametrize(
    ("record", "message"),
    [({"version": 2, "revision": "r", "text": "2.x"}, "newer"), ("scribble", "damaged")],
)
def test_an_unreadable_record_is_reported_and_left_alone(editor, record, message):
    editor.page.evaluate(RECORD, record)
    editor.page.reload()
    expect(editor.page.get_by_role("alert")).to_contain_text(message)
    editor.upload_commute()
    expect(editor.page.get_by_text("Not saved")).to_be_visible()
    assert editor.page.evaluate(RECORD) == record


@pytest.mark.parametrize(
    ("method", "error", "message"),
    [
        ("IDBFactory.prototype.open", "SecurityError", "blocks storage"),
        ("IDBObjectStore.prototype.put", "QuotaExceededError", "storage is full"),
    ],
)
def test_blocked_or_full_storage_is_reported_and_work_goes_on(tab, server, method, error, message):
    tab.context.add_init_script(f'{method} = () => {{ throw new DOMException("", "{error}"); }}')
    editor = Editor(tab.page, server.url)
    editor.upload_commute()
    # Where all storage is blocked, the spare has an alert of its own.
    expect(editor.page.get_by_role("alert").filter(has_not_text="spare")).to_contain_text(message)
    assert "Strike" in editor.download()


def test_beginning_another_network_keeps_the_last_through_a_reload(editor):
    editor.upload_commute()
    editor.press("Start empty")
    expect(editor.graph).not_to_contain_text("Weather")
    wait_until_stored(editor.page, "network-spare")
    editor.page.reload()
    editor.page.get_by_role("button", name="Back to").click()
    expect(editor.graph).to_contain_text("Weather")
