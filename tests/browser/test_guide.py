"""Start, ticks, Find and the summary."""

import re

from playwright.sync_api import expect

from sampling_lab.lessons import LESSONS
from tests.browser.harness import download, upload


def test_start_moves_and_leads_through_the_chapters_with_ticks_that_a_backup_keeps(
    server, tab, new_tab
):
    page = tab.page
    page.goto(server.url)
    moving = page.locator("figure [data-step]")
    expect(moving).not_to_have_attribute("data-step", moving.get_attribute("data-step"))
    page.get_by_role("link", name="Teach a lecture").scroll_into_view_if_needed()
    expect(page.locator(".route canvas")).to_have_count(len(LESSONS))
    assert tab.serious_axe_findings(".lab-start") == []
    page.get_by_role("link", name="Read the first chapter").click()
    expect(page.locator("[data-chapter=rejection]")).to_be_visible()
    page.get_by_role("link", name="Rejection", exact=True).click()
    expect(tab.player).to_contain_text("Predict")
    page.keyboard.press("End")
    expect(page.get_by_role("link", name="done Darts under an envelope")).to_be_visible()

    page.goto(f"{server.url}/network")
    backup = download(page, "Download backup")
    other = new_tab().page
    other.goto(f"{server.url}/network")
    upload(other, "Restore a backup", backup, "backup.json")
    expect(other.get_by_text("Restored 1 tick.")).to_be_visible()
    other.get_by_role("link", name="Start").click()
    other.get_by_role("link", name="Continue").click()
    expect(other).to_have_url(re.compile("chapter=rejection&scene=6"))
    expect(other.locator("[data-player]")).to_have_attribute("data-query", re.compile("lift=3"))


def test_nothing_is_given_away_until_a_pick_and_the_rest_comes_in_turn(server, tab):
    def cast():
        names = "root => root.parentNode.mounted.stage.panels.map(({ name }) => name)"
        return tab.player.evaluate(names), tab.player.locator("dt:visible").count()

    tab.open_scene(f"{server.url}/rejection")
    assert cast() == (["darts"], 0)
    tab.player.get_by_role("button", name="About 1 in 3").click()
    assert cast() == (["darts"], 0)
    tab.more_detail()
    assert cast() == (["darts"], 2)
    expect(tab.player).to_contain_text("area under the target curve, Z7.85")
    tab.page.keyboard.press("End")
    assert cast() == (["darts", "kept"], 4)
    tab.player.get_by_role("button", name="More detail").click()
    assert cast() == (["darts", "kept"], 1)
    tab.experiment("Heavy tails")
    expect(tab.player).to_contain_text("shaded regions")
    expect(tab.player).not_to_contain_text("No k works")
    tab.page.keyboard.press("ArrowRight")
    expect(tab.player).to_contain_text("No k works")


def test_find_goes_to_an_experiment_here_or_elsewhere_and_the_summary_fits_two_pages(server, tab):
    tab.open_scene(f"{server.url}/ancestral")
    box = tab.page.get_by_role("searchbox", name="Find")
    for word, address in ("likelihood weighting", "method=weighting"), ("burn-in", "far=true"):
        box.fill(word)
        box.press("Enter")
        expect(tab.page).to_have_url(re.compile(address))
    box.fill("<b>zzz")
    expect(tab.page.get_by_text("Nothing here covers that")).to_be_visible()
    box.fill("cheat sheet")
    tab.page.get_by_role("link", name="Summary of the methods").click()
    expect(tab.page.locator("td .katex").first).to_be_visible()
    assert len(re.findall(rb"/Type /Page\b", tab.page.pdf())) in (1, 2)


def test_leaving_start_while_its_pictures_load_throws_nothing(server, tab):
    for pause in (0, 150, 600):
        tab.page.goto(f"{server.url}/")
        onward = tab.page.get_by_role("link", name=re.compile("Read the first chapter"))
        onward.wait_for()
        tab.page.wait_for_timeout(pause)
        onward.click()
        tab.settle()
    assert tab.faults == []
