import re

from playwright.sync_api import expect

from tests.browser.editors import NetworkEditor


def test_ones_own_order_on_ones_own_network_beside_another(server, tab):
    NetworkEditor(tab.page, server.url).upload_commute()
    tab.page.get_by_role("link", name="Variable elimination →").click()
    expect(tab.page).to_have_url(re.compile("elimination.*network=own"))
    tab.choose("Sum out first", "Strike")
    tab.page.keyboard.press("Escape")
    expect(tab.player).to_have_attribute("data-query", re.compile("first=Strike"))
    tab.seek(1)
    expect(tab.caption).to_contain_text("The next variable to sum out is Strike")
    tab.page.get_by_text("Two orders").click()
    expect(tab.caption).to_contain_text("Order A sums out “Strike”")


def test_a_refused_order_leads_to_a_picture_of_its_cost(server, tab):
    tab.page.goto(f"{server.url}/elimination?network=grid&query=24,24&rule=parents-first")
    expect(tab.page.get_by_role("alert")).to_contain_text("33,554,432 entries")
    tab.page.get_by_text("Two orders", exact=True).click()
    expect(tab.player).to_be_visible()
    tab.seek(tab.steps)
    expect(tab.caption).to_contain_text("Both orders need a factor larger than")
