"""What must be in view, and what must not."""

from playwright.sync_api import expect

from tests.browser.hall import Hall
from tests.browser.harness import PHONE


def test_an_exercise_keeps_its_tables_beside_the_votes(server, new_tab):
    hall = Hall(new_tab, server.url, phones=1, scene="lecture=exact-and-monte-carlo&scene=3")
    phone = hall.phones[0].page
    receipt = phone.locator("#receipt")
    for typed, reply in [("9.2%", "(0.092) was counted"), *[("9.2", "between 0 and 1")] * 2]:
        phone.get_by_label("Your number").fill(typed)
        phone.get_by_role("button", name="Send").click()
        expect(receipt).to_contain_text(reply)
    hall.has_votes(1)
    hall.click("PageDown", "votes")
    expect(hall.tab.caption).to_contain_text("1 vote")
    expect(hall.tab.player.locator(".lab-board table").last).to_be_in_viewport(ratio=1)
    board, stage = (hall.page.locator(each).bounding_box() for each in (".lab-board", ".lab-stage"))
    assert board["x"] + board["width"] <= stage["x"] + 1
    expect(receipt).to_have_text("Voting has closed. Your answer (0.092) was counted.")
    expect(receipt).not_to_have_class("wrong")


def test_a_phones_chapter_has_a_tall_picture_and_its_menu_hides_find(server, new_tab):
    tab = new_tab(**PHONE, reduced_motion="reduce")
    tab.open_scene(f"{server.url}/read?chapter=importance&scene=4")
    expect(tab.caption).to_be_hidden()
    assert tab.page.locator(".lab-stage").bounding_box()["height"] > 310
    expect(tab.page.locator(".lab-find")).to_be_visible()
    tab.page.get_by_test_id("stExpandSidebarButton").tap()
    expect(tab.page.locator(".lab-find")).to_be_hidden()


def test_a_link_says_how_its_plus_was_read_until_a_setting_changes(server, tab):
    tab.open_scene(f"{server.url}/rejection?target=typed&range=0+to+5&formula=x+e^(-x)")
    notice = tab.page.get_by_text("was read as “x+e^(-x)”")
    expect(notice).to_be_visible()
    tab.page.get_by_role("button", name="New seed").click()
    expect(notice).to_be_hidden()
