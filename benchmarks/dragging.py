"""Pictures a second while a handle or a slider is dragged, in headless Chromium on loopback."""

import math
import time

from playwright.sync_api import Locator, Page, sync_playwright

from benchmarks.browser import chromium_path
from benchmarks.server import serving

SECONDS = 4
TURN = 0.9
"""Radians. The hand circles so far with each move that it seldom rests on one notch."""
KNOB = "[data-handle={}]"
SLIDER = "[data-testid=stSlider]:has(input[aria-label='{}']) [data-rac]:has(> * > input)"
DRAGS = {
    "rejection": [KNOB.format("lift"), KNOB.format("centre"), SLIDER.format("Width of q")],
    "rejection?experiment=drawn": [KNOB.format("drawn")],
    "importance": [KNOB.format("centre"), KNOB.format("width")],
    "ancestral": [SLIDER.format("Samples")],
    "metropolis": [KNOB.format("stride")],
    "hamiltonian?experiment=leapfrog": [KNOB.format("flick_x")],
    "gibbs": [KNOB.format("correlation"), KNOB.format("start1")],
}
# A picture counts once a frame has shown it.
COUNT = """() => {
  const { dataset } = document.querySelector("[data-player]");
  let shown = dataset.query;
  window.pictures = 0;
  const look = () => {
    window.pictures += shown !== (shown = dataset.query);
    requestAnimationFrame(look);
  };
  look();
}"""


def pictures_a_second(page: Page, handle: Locator) -> float:
    box = handle.bounding_box()
    assert box
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.evaluate(COUNT)
    page.mouse.move(x, y)
    page.mouse.down()
    began, turn = time.perf_counter(), 0.0
    while (seconds := time.perf_counter() - began) < SECONDS:
        turn += TURN
        page.mouse.move(x - 10 + 45 * math.sin(turn), y + 10 + 45 * math.cos(turn))
    pictures: int = page.evaluate("pictures")
    page.mouse.up()
    return pictures / seconds


def main() -> None:
    with serving("app.py") as (address, _), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path())
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        print("| Lesson | Dragged | At the opening | At the last step |\n|---|---|--:|--:|")
        for link, selectors in DRAGS.items():
            for selector in selectors:
                rates = []
                for step in ("", "&step=99999"):
                    page.goto(f"http://{address}/{link}{'&' if '?' in link else '?'}seed=1{step}")
                    page.locator("[data-player] canvas").first.wait_for()
                    page.wait_for_timeout(1000)
                    rates.append(pictures_a_second(page, page.locator(selector)))
                name = selector.split("=")[-1].split("]")[0].strip("'")
                print(f"| {link} | {name} | {rates[0]:.0f} | {rates[1]:.0f} |", flush=True)


if __name__ == "__main__":
    main()
