"""The flashcard page, as a student uses it."""

import json
import time
from functools import cache
from unittest.mock import patch

from playwright.sync_api import expect

import flashcards as fc
from sampling_lab import course
from sampling_lab.ui import component
from sampling_lab.ui.flashcards import study_page

BUILTIN = {card.id: card for card in fc.builtin_deck().cards}
DAY = 86_400_000
WITH_STORE = """([mode, values]) => new Promise((done, fail) => {
  const opening = indexedDB.open("sampling-lab-study");
  opening.onsuccess = () => {
    const transaction = opening.result.transaction("log", mode);
    for (const value of values) transaction.objectStore("log").add(value);
    const reading = transaction.objectStore("log").getAll();
    transaction.oncomplete = () => (opening.result.close(), done(JSON.stringify(reading.result)));
    transaction.onabort = fail;
  };
})"""


def review(entry_id, card, *, rating=3, deck="builtin", days_ago=0):
    at = int(time.time() * 1000) - days_ago * DAY
    return {"format": 1, "id": entry_id, "at": at, "type": "review"} | {
        "deck": deck,
        "card": card,
        "rating": rating,
    }


@cache
def bare_page():
    with patch.object(component, "mount") as mount:
        study_page(course.current())
    module, _, data = mount.call_args.args
    data = json.dumps(data).replace("<", r"\u003c")
    return f"""<!doctype html><link rel="icon" href="data:,"><body><script type="module">
      import {{ mount }} from "./lab/{module}";
      mount({{ parentElement: document.body, data: {data} }});
    </script>"""


class Flashcards:
    def __init__(self, page, url=None):
        self.page, self.keys = page, page.keyboard
        self.root = page.locator(".study")
        self.card = self.root.locator(".card")
        self.blanks = self.card.get_by_role("textbox")
        self.alert = self.root.get_by_role("alert")
        if url:
            page.goto(f"{url}/flashcards")
            self.shows("Due today")

    @classmethod
    def alone(cls, page, url):
        """Without Streamlit, which takes most of a page's loading time.

        This suits a test of what is stored, but not one of the layout, the focus or shortcuts.
        """
        page.route(
            f"{url}/flashcards",
            lambda call: call.fulfill(body=bare_page(), content_type="text/html"),
        )
        return cls(page, url)

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def press(self, *names):
        for name in names:
            self.button(name).click()

    def shows(self, text):
        expect(self.root).to_contain_text(text)

    def reaches(self, state):
        expect(self.card).to_have_attribute("data-state", state)

    def reload(self):
        self.page.reload()
        self.shows("Due today")

    @property
    def card_id(self):
        return self.card.get_attribute("data-card")

    def type_answers(self, *answers):
        """From the keyboard alone, into whatever has the focus."""
        for answer in answers or BUILTIN[self.card_id].answers:
            self.keys.insert_text(answer)
            self.keys.press("End")
            self.keys.press("Enter")

    def pass_card(self, *answers):
        self.type_answers(*answers)
        self.reaches("answered")
        self.keys.press("Enter")

    def paste(self, text):
        self.press("Decks")
        self.root.get_by_label("Or paste cards").fill(text)
        self.press("Read pasted cards")

    def add_deck(self, text):
        self.press("Decks")
        self.upload("Deck file", text.encode(), "My deck.txt")
        self.press("Save deck")

    def upload(self, label, data, name="file.json"):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
        self.root.get_by_label(label).set_input_files(file)

    def download(self, name):
        with self.page.expect_download() as waiting:
            self.press(name)
        return waiting.value.path().read_bytes()

    def stored(self, *, add=()):
        """What is really in the browser's storage."""
        mode = "readwrite" if add else "readonly"
        script = f"text => ({WITH_STORE})(JSON.parse(text))"
        return json.loads(self.page.evaluate(script, json.dumps([mode, list(add)])))

    def ratings(self):
        return [entry["rating"] for entry in self.stored() if entry["type"] == "review"]
