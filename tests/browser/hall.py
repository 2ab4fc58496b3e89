"""A presenter with an open room, and some phones in it."""

import csv
import re

from playwright.sync_api import expect

from tests.browser.harness import PHONE, SERVER_GONE, download

DARTS_FOR_PI = "lecture=exact-and-monte-carlo&scene=10"


class Hall:
    def __init__(self, new_tab, url, phones, scene=DARTS_FOR_PI):
        self.tab, self.url, self.heard = new_tab(reduced_motion="reduce"), url, []
        self.page = self.tab.page
        self.tab.open_scene(f"{url}/present?{scene}")
        self.page.get_by_role("button", name="Open a room").click()
        self.code = self.page.locator("[data-room]").get_attribute("data-room")
        self.phones = [new_tab(**PHONE) for _ in range(phones)]
        self.phones[0].page.on(
            "websocket", lambda s: s.on("framereceived", lambda x: self.heard.append(x))
        )
        for phone in self.phones:
            phone.page.goto(f"{url}/join?room={self.code}")

    def vote(self, phone, choice):
        page = self.phones[phone].page
        page.locator("[data-choice]").nth(choice).click()
        expect(
            page.get_by_text("Your answer was counted. You can still change it.")
        ).to_be_visible()

    def has_votes(self, count):
        expect(self.page.locator("[data-votes]")).to_have_attribute("data-votes", str(count))

    def click(self, key, phase):
        self.page.keyboard.press(key)
        expect(self.tab.player).to_have_attribute("data-phase", phase)

    def counts(self):
        """After the vote has been closed."""
        self.page.keyboard.press("PageDown")
        expect(self.tab.caption).to_contain_text("vote")
        lines = download(self.page, "Download the counts").decode("utf-8-sig").splitlines()
        return [int(row["votes"]) for row in csv.DictReader(lines)]

    def leave(self):
        """The browsers' complaints about a server that was gone are no fault."""
        for tab in (self.tab, *self.phones):
            tab.page.close()
            tab.faults[:] = [
                f for f in tab.faults if not re.search(f"{SERVER_GONE}|_stcore|lab/room", f)
            ]
