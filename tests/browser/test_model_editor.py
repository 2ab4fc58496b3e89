"""Editing a model on its lesson's page."""

import re

from playwright.sync_api import expect

from tests.browser.editors import Page
from tests.browser.harness import PHONE, download, upload

TEXT = "mu ~ normal(0, 77)\ny ~ normal(mu, 1)"


class ModelEditor(Page):
    def __init__(self, tab, url):
        super().__init__(tab.page)
        self.text = self.box("Model text")
        self.data = tab.page.get_by_role("textbox", name="Data (paste")
        self.typeset = tab.page.get_by_role("region", name="Typeset model")
        self.mistake = tab.page.locator(".lab-model").get_by_role("alert")
        tab.open_scene(url)
        self.press("Edit the model")
        expect(self.text).to_have_value(re.compile("~"))


def test_an_edit_is_typeset_and_kept_with_its_mistake_and_travels_in_a_link(server, tab, new_tab):
    editor = ModelEditor(tab, f"{server.url}/model?model=coin")
    editor.text.fill(TEXT)
    editor.data.fill("y\n1.5\n2.5")
    expect(editor.typeset).to_contain_text("77")
    expect(tab.player).to_have_attribute("data-query", re.compile("model=own"))
    expect(tab.player).to_be_in_viewport(ratio=0.9)

    editor.text.fill(TEXT.replace("(mu,", "(nu,"))
    expect(editor.mistake).to_contain_text("Line 2: ")
    expect(editor.typeset).to_contain_text("77")
    tab.page.reload()
    expect(editor.mistake).to_contain_text("Line 2: ")
    editor.press("Undo")
    expect(editor.text).to_have_value(TEXT)
    expect(editor.typeset).to_contain_text("77")
    tab.settle()
    assert download(tab.page, "Download").decode().endswith(f"\n\n{TEXT}\n\ndata:\ny\n1.5\n2.5")
    assert tab.serious_axe_findings(".lab-model") == []

    editor.press("Share")
    link = editor.box("Link to these settings and this step")
    expect(link).to_have_value(re.compile(r"model=1\."))
    phone = ModelEditor(new_tab(**PHONE), link.input_value())
    expect(phone.text).to_have_value(TEXT)


def test_a_large_table_stays_out_of_the_box_and_the_bin_gives_a_model_back(server, tab):
    editor = ModelEditor(tab, f"{server.url}/model?model=coin")
    upload(tab.page, "Open a model file", TEXT.encode(), "<b>Heights.model.txt")
    expect(editor.box("Name")).to_have_value("<b>Heights")
    upload(tab.page, "Upload a table", b"y\n" + b"1.25\n" * 101_000, "long.csv")
    expect(editor.mistake).to_contain_text("100,000 rows")
    upload(tab.page, "Upload a table", b"y\n" + b"1.25\n" * 12_000, "y.csv")
    expect(tab.page.get_by_text("12,001 lines")).to_be_visible()
    expect(editor.data).to_be_hidden()

    editor.press("Move to the bin")
    expect(editor.text).not_to_have_value(TEXT)
    tab.page.get_by_text("Bin (1)").click()
    editor.press("Bring back: <b>Heights")
    expect(editor.typeset).to_contain_text("77")
    expect(tab.page.get_by_text("12,001 lines")).to_be_visible()


def test_each_sampler_has_its_own_run_and_an_expression_is_kept_as_typed(server, tab):
    page = tab.page
    tab.open_scene(f"{server.url}/model?view=ancestral&model=bioassay&quantity=alpha")
    for name, words in ("Rejection", "reproduced the data"), ("Importance", "were weighted"):
        page.get_by_test_id("stRadio").get_by_text(name).click()
        expect(page.get_by_role("tabpanel")).to_contain_text(words)

    page.get_by_role("combobox", name="Quantity to estimate").click()
    page.get_by_role("option", name="An expression…").click()
    box = page.get_by_role("textbox", name="as an expression")
    expect(box).to_have_value("alpha > 0")
    for text, shown in ("alpha - bta", "Did you mean beta"), ("alpha - beta", "alpha - beta"):
        box.fill("")
        box.press_sequentially(text)
        box.press("Enter")
        expect(page.get_by_role("alert").or_(page.get_by_role("rowheader")).first).to_contain_text(
            shown
        )
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the samples").click()
    head = download.value.path().read_text(encoding="utf-8-sig").splitlines()[0]
    assert head == ".chain,.iteration,alpha,beta,alpha - beta,.log_weight"


def test_the_old_picture_leaves_the_address_of_a_run_that_has_not_ended(server, tab):
    tab.open_scene(f"{server.url}/model?model=coin")
    tab.settle()
    tab.page.evaluate("history.replaceState(history.state, '', '?model=pumps')")
    tab.player.get_by_role("slider").first.press("End")
    tab.page.wait_for_timeout(800)
    assert tab.page.url.endswith("?model=pumps")
