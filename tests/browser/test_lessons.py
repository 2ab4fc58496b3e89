"""Every lesson, as a student meets it."""

import re

import pytest
from playwright.sync_api import expect

from sampling_lab.lessons import LESSONS
from tests.browser.harness import LAPTOP, PHONE, PICTURE, serve

CORE = ["rejection", "importance", "ancestral", "gibbs"]
UPRIGHT, SIDEWAYS = PHONE["viewport"], {"width": 844, "height": 390}
TOO_WIDE = """() => document.fonts.ready.then(() => [...document.querySelectorAll(".katex-display")]
  .filter((box) => box.scrollWidth > box.clientWidth + 2).map((box) => box.textContent))"""
PAGE_THROUGH = """(player) => {
  const captions = [];
  for (let before; before !== player.dataset.step; ) {
    before = player.dataset.step;
    captions.push(player.querySelector("[data-caption]").innerText);
    const key = new KeyboardEvent("keydown", { key: "PageDown", bubbles: true, composed: true });
    document.activeElement.dispatchEvent(key);
  }
  return captions;
}"""
"""Draws each stop and gives its caption, without a trip to the browser for each."""


def test_a_deep_link_to_a_new_server_has_the_whole_menu(tab):
    with serve() as fresh:
        tab.open_scene(f"{fresh.url}/gibbs?seed=3")
        expect(tab.page.get_by_text("More lessons").last).to_be_visible()
        tab.page.close()


@pytest.mark.parametrize("path", CORE)
def test_a_main_lesson_plays_steps_and_rewinds(server, tab, path):
    tab.open_scene(f"{server.url}/{path}?seed=3")
    page, opening = tab.page, tab.step
    before = tab.caption.inner_text(), page.evaluate(PICTURE)
    box = page.get_by_role("button", name="Play").bounding_box()
    assert box["y"] + box["height"] <= 768

    page.get_by_role("button", name="Play").click()
    expect(tab.player).to_have_attribute("data-step", str(opening + 2))
    page.get_by_role("button", name="Pause").click()
    paused = tab.step
    page.keyboard.press("ArrowRight")
    assert tab.step == paused + 1
    page.keyboard.press("End")
    assert tab.step == tab.steps
    assert page.evaluate(PICTURE) != before[1]
    page.keyboard.press("Home")
    assert tab.step == 0
    tab.seek(opening + 1)
    page.keyboard.press("ArrowLeft")
    assert (tab.caption.inner_text(), page.evaluate(PICTURE)) == before


@pytest.mark.parametrize("path", LESSONS)
def test_each_experiment_plays_to_its_answer_and_fits_each_screen(server, tab, path):
    tab.open_scene(f"{server.url}/{path}")
    page = tab.page
    page.get_by_role("tab", name="Why it works").click()
    sizes = [SIDEWAYS, UPRIGHT, LAPTOP]
    for experiment in LESSONS[path].experiments:
        selection = LESSONS[path].select({"experiment": experiment.id})
        if experiment != LESSONS[path].experiments[0]:
            address = page.url
            tab.experiment(experiment.name)
            expect(page).not_to_have_url(address)
        asked = tab.player.get_by_text(max(re.split("{.*?}", experiment.question), key=len))
        if selection.view.heavy(selection.settings):
            run = page.get_by_role("button", name="Run", exact=True)
            expect(asked.or_(run).filter(visible=True).first).to_be_visible()
            if run.count():
                run.click()
        expect(asked).to_be_visible(timeout=120_000)
        # The choice is the rule's, and the page's verdict comes from the run.
        tab.player.get_by_role("group").get_by_role("button").nth(experiment.usual).click()
        page.keyboard.press("End")
        expect(tab.player.get_by_text("✓ Correct")).to_be_visible()
        sizes.reverse()  # A change of size is costly, so it starts where the last one ended.
        for size in sizes:
            page.set_viewport_size(size)
            if size is LAPTOP:
                page.keyboard.press("Home")
                for caption in tab.player.evaluate(PAGE_THROUGH):
                    assert not {"{", "undefined", "NaN"} & set(caption.split())
                assert tab.step == tab.steps
                expect(tab.player.get_by_text("✓ Correct")).to_be_visible()
            page.get_by_test_id("stMain").evaluate("page => page.scrollTo(0, 0)")
            for piece in (page.locator(".lab-stage"), tab.caption, page.locator(".lab-main")):
                expect(piece).to_be_in_viewport(ratio=0.99)
            if size is UPRIGHT and "$$" in selection.view.why:
                expect(page.locator(".katex-display").first).to_be_visible()
                assert page.evaluate(TOO_WIDE) == [], experiment.id


def test_a_seed_that_goes_against_the_rule_says_so(server, tab):
    tab.open_scene(f"{server.url}/guarantees?experiment=dnf-long-clauses&seed=238")
    tab.player.get_by_role("button", name="None").click()
    tab.page.keyboard.press("End")
    result = tab.player.locator(".lab-result")
    expect(result).to_contain_text("✗ You chose “None”, but the answer is “A few”.")
    expect(result).to_contain_text("The formula was satisfied by 2 of the")
    expect(result).to_contain_text("unusual. With most seeds the answer is “None”")


@pytest.mark.parametrize("path", LESSONS)
def test_it_works_by_touch_on_a_phone_and_axe_finds_nothing_serious(server, new_tab, path):
    tab = new_tab(**PHONE, color_scheme="dark" if len(path) % 2 else "light")
    tab.open_scene(f"{server.url}/{path}")
    before = tab.step
    tab.page.get_by_role("button", name="Step forward").tap()
    assert tab.step == before + 1
    main = tab.page.get_by_test_id("stMain")
    assert main.evaluate("page => page.scrollWidth <= page.clientWidth")
    assert tab.serious_axe_findings("[data-player]") == []


def test_the_result_corrects_a_pick_and_leads_on_to_the_next_experiment_and_lesson(server, tab):
    def finish(onward):
        tab.page.keyboard.press("End")
        tab.player.get_by_role("button", name=onward).dblclick()

    tab.open_scene(f"{server.url}/rejection?experiment=typed")
    tab.player.get_by_role("button", name="About 90%").click()
    tab.page.keyboard.press("End")
    verdict = "✗ You chose “About 90%”, but the answer is “About 40%”."
    expect(tab.player.get_by_text(verdict)).to_be_visible()
    finish("Next →")
    expect(tab.player.get_by_text("drawn by hand")).to_be_visible()
    finish("Next →")
    expect(tab.player.get_by_text("larger than that of p")).to_be_visible()
    expect(tab.page.locator(".lab-experiments [aria-current]")).to_have_text("Many dimensions")
    finish("Next →")
    expect(tab.player.get_by_text("As the envelope adapts")).to_be_visible()
    finish("Next lesson →")
    expect(tab.player.get_by_text("Some weights will be large")).to_be_visible()
    assert "/importance?view=weights" in tab.page.url


def test_on_a_phone_play_is_in_reach_and_a_change_of_setting_shows(server, new_tab):
    tab = new_tab(**PHONE)
    tab.open_scene(f"{server.url}/ancestral?experiment=clamping")
    expect(tab.page.get_by_role("button", name="Play")).to_be_in_viewport(ratio=1)
    tab.page.get_by_role("button", name="New seed").tap()
    tab.page.get_by_role("button", name="Show the picture").tap()
    expect(tab.player.get_by_role("img", name="Plots")).to_be_in_viewport(ratio=1)


def test_every_large_script_of_a_first_visit_comes_compressed(server, tab):
    replies = []
    tab.page.on("response", lambda reply: replies.append(reply))
    tab.open_scene(f"{server.url}/rejection")
    large = [each for each in replies if each.url.endswith(".js") and len(each.body()) > 100_000]
    assert large and not any("plotly" in each.url for each in replies)
    assert [each.url for each in large if each.headers.get("content-encoding") != "gzip"] == []
    assert sum(each.request.sizes()["responseBodySize"] for each in replies) < 1_500_000


def test_the_texts_under_the_picture_open(server, tab):
    tab.open_scene(f"{server.url}/rejection")
    tab.page.get_by_role("tab", name="Code").click()
    expect(tab.page.get_by_test_id("stCode").first).to_contain_text("def rejection_sample")


def test_plots_follow_the_run_zoom_and_save_as_svg(server, tab):
    tab.open_scene(f"{server.url}/gibbs")
    page, plots = tab.page, tab.page.locator(".lab-plots > .js-plotly-plot")
    page.get_by_role("tab", name="Plots").click()
    expect(plots).to_have_count(6)
    expect(plots.last.locator("canvas").first).to_be_visible()
    page.get_by_role(
        "combobox", name="Variable"
    ).scroll_into_view_if_needed()  # A scroll closes it.
    tab.choose("Variable", "z2")
    expect(plots.first).to_contain_text("Distribution of z2")
    heights = "() => document.querySelector('.lab-plots .barlayer')?.innerHTML"
    before = page.evaluate(heights)
    page.get_by_role("spinbutton", name="Seed").fill("5")
    page.keyboard.press("Enter")
    page.wait_for_function(f"before => ![before, undefined].includes(({heights})())", arg=before)
    plots.first.get_by_role("button", name="Zoom in").click()
    page.wait_for_function("document.querySelector('.js-plotly-plot').layout.xaxis.range[1] < 3")
    with page.expect_download() as saved:
        plots.first.get_by_role("button", name=re.compile("Download plot")).click()
    text = saved.value.path().read_text(encoding="utf-8")
    assert text.startswith("<svg") and "Distribution of z2" in text


def test_a_number_reruns_the_picture_and_its_text_and_later_changes_keep_it(server, tab):
    tab.open_scene(f"{server.url}/rejection")
    page, width = tab.page, tab.page.get_by_role("slider", name="Width of q")
    for key, value in ("ArrowRight", "2.05"), ("End", "8"), ("ArrowLeft", "7.95"):
        width.press(key)
        expect(tab.player).to_have_attribute("data-query", re.compile(f"width={value}&"))
    expect(page.get_by_role("tabpanel")).to_contain_text("Here Z/k is 13%")
    page.get_by_role("tab", name="Where it fails").click()
    tab.choose("Proposal distribution q", "Cauchy")
    expect(tab.player).to_have_attribute("data-query", re.compile("cauchy.*width=7.95&"))
    expect(width).to_have_value("7.95")


def test_a_box_stays_in_place_when_a_setting_above_it_goes(server, tab):
    tab.open_scene(f"{server.url}/hamiltonian")
    box = tab.page.get_by_role("spinbutton", name="Seed").element_handle()
    tab.choose("Target", "Two close modes")
    expect(tab.page.get_by_role("slider", name="Correlation")).to_have_count(0)
    assert box.evaluate("box => box.isConnected")


def test_garbage_in_the_link_is_named_and_the_lesson_still_runs(server, tab):
    tab.open_scene(f"{server.url}/rejection?seed=abc&view=![x](//x.invalid/y)&step=-4&experiment=0")
    expect(tab.page.get_by_text("“seed” was not used")).to_be_visible()


def test_a_plus_typed_in_the_address_bar_is_a_plus(server, tab):
    tab.open_scene(f"{server.url}/rejection?target=typed&formula=exp(-z^2)(1+z^2)")
    expect(tab.page.locator("input[value='exp(-z^2)(1+z^2)']")).to_be_visible()
