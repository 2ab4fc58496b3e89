"""The app on a phone, by tapping and dragging."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.flashcard_page import Flashcards
from tests.browser.harness import PHONE, swipe


@pytest.fixture
def phone(new_tab):
    return new_tab(**PHONE)


def tap(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).tap()


def fits(page):
    return page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


def test_the_menu_leads_to_a_lesson_that_follows_a_finger(server, phone):
    page = phone.page
    page.goto(server.url)
    expect(page.get_by_role("link", name="Counting")).to_be_visible()
    assert fits(page)
    page.get_by_test_id("stExpandSidebarButton").tap()
    tap(page, "Rejection", "link")
    tap(page, "About 1 in 3")
    step = phone.step
    tap(page, "Step forward")
    expect(phone.player).to_have_attribute("data-step", str(step + 1))
    swipe(page.get_by_role("slider", name="Step"), right=40)
    page.wait_for_function("document.querySelector('[data-player]').dataset.step > 4000")
    tap(page, "Last step")
    expect(phone.player).to_contain_text("✓ Correct")

    swipe(page.get_by_role("slider", name="Centre of q").locator("xpath=../.."), right=40)
    expect(page).to_have_url(re.compile(r"centre=[1-9]"))
    tap(page, "Target p", "combobox")
    tap(page, "Skewed", "option")
    expect(page).to_have_url(re.compile("target=skewed"))
    assert fits(page)


def test_a_swipe_on_the_picture_scrolls_the_page(server, phone):
    phone.open_scene(f"{server.url}/gibbs")
    tagline = phone.page.get_by_text("We want samples from a")
    expect(tagline).to_be_in_viewport()
    swipe(phone.page.locator(".lab-stage"), down=-250)
    expect(tagline).not_to_be_in_viewport()


def test_a_variable_is_chosen_in_the_picture(server, phone):
    page = phone.page
    page.goto(f"{server.url}/network")
    page.get_by_role("group", name="The network").get_by_text("WetGrass").tap()
    expect(page.get_by_label("P(yes | no, yes)")).to_have_value("0.9")
    assert fits(page)


def test_a_card_is_answered_and_rated(server, phone):
    cards = Flashcards(phone.page, server.url)
    for name in ["Start the quiz", "Check", "I was right"]:
        expect(cards.button(name)).to_be_visible()
        assert cards.button(name).bounding_box()["height"] >= 40 and fits(phone.page)
        cards.button(name).tap()
    cards.shows("1 of 12 done")
