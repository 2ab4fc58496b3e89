"""A student's own networks: the editor, the shelf, and the other pages."""

import re

import pytest
from playwright.sync_api import expect

import sampling_core as sc
from tests.browser.editors import NetworkEditor
from tests.browser.harness import PHONE, serve, server_stopped
from tests.sampling_core.networks.files.helpers import SAMPLES, contents, sample

COMMUTE = contents(sc.read_network(SAMPLES / "commute.bif"))


@pytest.fixture
def editor(tab, server):
    return NetworkEditor(tab.page, server.url)


def test_an_upload_survives_a_bad_upload_and_a_reload_and_downloads_the_same(editor):
    editor.upload_commute()
    editor.upload(sample("commute.bif").replace("0.2, 0.8", "0.2, 0.7"))
    expect(editor.alert).to_contain_text("Late: row (rain, 0) sums to 0.9")
    expect(editor.saved).to_be_visible()
    editor.page.reload()
    expect(editor.graph).to_contain_text("Strike")
    assert contents(editor.download()) == COMMUTE


def test_edits_are_applied_refused_and_undone_one_at_a_time_across_a_reload(editor):
    editor.type("P(yes)", "0,2")
    expect(editor.alert).to_contain_text("sums to 0.7")
    editor.type("P(no)", "")
    expect(editor.box("P(no)")).to_have_value("0.8")
    editor.page.get_by_label("Add a parent").select_option("WetGrass")
    expect(editor.alert).to_contain_text("form a cycle")
    editor.type("States", "grey clear")
    expect(editor.box("States")).to_have_value("grey, clear")
    editor.press("Add a variable")
    expect(editor.box("Name")).to_have_value("X1")
    name = '<img src=x> "\\&'
    editor.rename(name)
    editor.press("Remove")
    expect(editor.graph).not_to_contain_text(name)
    editor.page.reload()
    editor.press("Undo")
    expect(editor.graph).to_contain_text(name)
    editor.press("Undo")
    expect(editor.graph).to_contain_text("X1")
    editor.press("Redo")
    net = editor.download()
    assert (net["Cloudy"].table.tolist(), net["Cloudy"].states) == ([0.2, 0.8], ("grey", "clear"))
    assert name in net and not net["Cloudy"].parents


def test_the_picture_has_a_node_to_press_for_each_variable(editor):
    editor.upload_commute()
    nodes = editor.graph.get_by_role("button")
    expect(nodes).to_have_text(list(sc.read_network(SAMPLES / "commute.bif")))
    top, *_, bottom = (node.bounding_box() for node in nodes.all())
    assert top["y"] + top["height"] < bottom["y"]
    editor.choose("Late")


def test_typed_cells_outlive_another_variable_and_a_reload(editor):
    editor.box("P(yes)").fill("0.25")
    editor.choose("Rain")
    editor.box("P(yes | no)").fill("0.3")
    editor.box("P(no | no)").fill("0.7")
    editor.page.reload()
    expect(editor.box("P(yes)")).to_have_value("0.25")
    editor.press("Download as BIF")
    expect(editor.alert.first).to_contain_text("Cloudy has unfinished changes")
    editor.box("P(no)").fill("0.75")
    net = editor.download()
    assert (net["Cloudy"].table[0], net["Rain"].table[1, 0]) == (0.25, 0.3)


def test_double_clicks_do_one_thing_and_nothing_replaces_a_network(editor):
    editor.upload_commute()
    editor.button("Remove").dblclick()
    expect(editor.graph.get_by_role("button")).to_have_count(2)
    editor.button("Start empty").dblclick()
    editor.offers("Yours: my network", "Yours: commute")
    editor.picker.select_option("asia")
    expect(editor.graph).to_contain_text("xray")
    editor.rename("travel")
    editor.button("Move to the bin").dblclick()
    editor.offers("Yours: my network", "Yours: commute")
    editor.page.reload()
    editor.page.get_by_text("Bin (1)").click()
    editor.press("Bring back: asia")
    expect(editor.graph).to_contain_text("travel")
    editor.picker.select_option(label="Yours: commute")
    expect(editor.graph).to_contain_text("Late")
    assert len(editor.download()) == 2


def test_undo_leaves_another_tabs_work_alone(editor, tab, server):
    editor.rename("Sky")
    other = NetworkEditor(tab.context.new_page(), server.url)
    for old, new in ("Sprinkler", "Hose"), ("Rain", "Shower"), ("WetGrass", "Lawn"):
        other.choose(old)
        other.rename(new)
    expect(editor.graph).to_contain_text("Lawn")
    editor.press("Undo")
    expect(editor.alert).to_contain_text("another tab")
    assert list(editor.download()) == ["Sky", "Hose", "Shower", "Lawn"]
    editor.press("Undo it anyway")
    expect(other.graph).to_contain_text("WetGrass")
    assert list(other.download()) == ["Sky", "Hose", "Shower", "WetGrass"]


def test_the_network_is_there_on_other_pages_and_in_a_shared_link(editor, tab, new_tab):
    editor.upload_commute()
    editor.box("Name").fill("Sky")
    editor.page.get_by_role("link", name="Compare →").click()
    expect(editor.page).to_have_url(re.compile("compare.*network=own"))
    tab.choose("Evidence", "Late = yes")
    expect(editor.page).to_have_url(re.compile("evidence=Late%3Dyes&query=Sky"))
    editor.page.reload()
    expect(tab.player).to_be_visible()
    caption = tab.caption.inner_text()
    editor.press("Share")
    link = editor.page.get_by_label("Link to these").input_value()
    stranger = new_tab()
    stranger.open_scene(link)
    expect(stranger.caption).to_have_text(caption)
    stranger.page.get_by_role("link", name="Ancestral").click()
    expect(stranger.page).to_have_url(re.compile(r"ancestral.*network=1\..*Late%3Dyes"))


def test_an_experiment_keeps_the_network_until_asked_not_to(editor, tab):
    editor.upload_commute()
    editor.page.get_by_role("link", name="Ancestral sampling →").click()
    expect(editor.page).to_have_url(re.compile("network=own"))
    tab.experiment("Likelihood weighting")
    expect(editor.page).to_have_url(re.compile("network=own.*method=weighting"))
    editor.press("Use the experiment's network and question")
    expect(tab.player).to_contain_text("Which samples will have weight 0?")
    tab.choose("Network", "Yours: commute")
    expect(editor.page).to_have_url(re.compile("network=own.*method=weighting"))


def test_a_large_file_is_read_edited_or_refused_like_a_small_one(editor, tab):
    states = tuple(map(str, range(200)))
    first = sc.Node("First", states, (), [0.005] * 200)
    net = sc.Network([first, sc.Node("Second", states, ("First",), [first.table] * 200)])
    text = sc.to_bif(net)
    editor.upload(text[:-100])
    expect(editor.alert).to_contain_text("Second")
    editor.upload(text)
    editor.choose("Second")
    editor.box("P(0 | 3)").fill("0.01")
    editor.box("P(1 | 3)").fill("0")
    assert editor.download()["Second"].table[3, :3].tolist() == [0.01, 0, 0.005]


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
    editor = NetworkEditor(tab.page, server.url)
    editor.upload_commute()
    expect(editor.saved).to_be_visible()
    check_screen()
    main.get_by_role("link", name="Gibbs").tap()
    expect(tab.player).to_contain_text(re.compile("Weather|Strike|Late"))


@pytest.mark.parametrize(
    ("method", "error", "message"),
    [
        ("IDBFactory.prototype.open", "SecurityError", "blocked"),
        ("IDBObjectStore.prototype.add", "QuotaExceededError", "storage is full"),
    ],
)
def test_without_storage_work_is_not_called_saved_and_outlives_a_restart(
    tab, method, error, message
):
    tab.context.add_init_script(f'{method} = () => {{ throw new DOMException("", "{error}"); }}')
    with serve() as server:
        editor = NetworkEditor(tab.page, server.url)
        editor.upload_commute()
        expect(editor.alert).to_contain_text(message)
        expect(tab.page.get_by_text("Not saved.")).to_be_visible()
        with server_stopped(server, tab):
            editor.box("Name").fill("Sky")
        assert "Sky" in editor.download()
        tab.page.get_by_role("link", name="Gibbs sampling →").click()
        expect(tab.player).to_contain_text(re.compile("Sky|Strike|Late"))
        tab.page.close()


def fail_calls(page):
    page.route("**/lab/api/**", lambda call: call.fulfill(headers={"X-Refused": "1"}, body="Down."))


def test_remove_means_the_variable_on_screen_after_a_choice_that_failed(editor):
    editor.rename("Sky")
    fail_calls(editor.page)
    editor.page.get_by_role("combobox", name="Variable").select_option("Rain")
    expect(editor.alert).to_contain_text("Down.")
    expect(editor.box("Name")).to_have_value("Sky")
    editor.page.unroute_all()
    editor.press("Remove")
    assert list(editor.download()) == ["Sprinkler", "Rain", "WetGrass"]


def test_an_undo_that_cannot_be_shown_leaves_no_old_table_to_type_in(editor):
    editor.rename("Sky")
    fail_calls(editor.page)
    editor.press("Undo")
    expect(editor.box("Name")).to_be_hidden()
    editor.page.unroute_all()
    editor.press("Try again")
    expect(editor.box("Name")).to_have_value("Cloudy")


def test_the_last_network_takes_no_keys_while_the_next_is_on_its_way(editor):
    held = []
    editor.page.route("**/lab/api/**", lambda call: held.append(call))
    editor.picker.select_option("asia")
    expect(editor.page.locator("[inert] .table")).to_be_visible()
    while not held:
        editor.page.wait_for_timeout(50)
    held[0].continue_()
    expect(editor.graph).to_contain_text("xray")
    expect(editor.page.locator("[inert] .table")).to_have_count(0)


def test_undo_leaves_a_duplicated_tabs_work_alone(editor, tab):
    editor.rename("Sky")
    with tab.context.expect_page() as opened:
        editor.page.evaluate("void open(location.href)")
    opened.value.get_by_role("button", name="Add a variable").click()
    expect(editor.graph).to_contain_text("X1")
    editor.press("Undo")
    expect(editor.alert).to_contain_text("another tab")


def test_quick_clicks_on_undo_all_count(editor):
    for name in "Sky", "Heaven", "Weather":
        editor.rename(name)
    editor.button("Undo").dblclick()
    expect(editor.graph).to_contain_text("Sky")


def test_refused_states_can_be_tried_again(editor):
    editor.type("P(yes)", "0.2")
    editor.type("States", "grey, clear")
    expect(editor.alert.last).to_contain_text("First finish")
    editor.type("P(no)", "0.8")
    expect(editor.alert).to_have_count(1)
    editor.press("Try it again")
    expect(editor.box("P(clear)")).to_have_value("0.8")


def test_start_empty_does_not_reopen_a_network_that_was_begun(editor):
    editor.press("Start empty")
    editor.offers("Yours: my network")
    expect(editor.box("Name")).to_have_value("A")
    editor.type("Network name", "Homework")
    editor.press("Start empty")
    editor.offers("Yours: my network", "Yours: Homework")
