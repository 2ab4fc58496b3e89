"""A first visit: the time to each lesson's picture, beside that to a bare page's slider."""

import argparse
import statistics

from playwright.sync_api import Browser, sync_playwright

from benchmarks.browser import chromium_path
from benchmarks.server import serving
from sampling_lab.lessons import LESSONS

NETWORKS = {"4 Mbit/s": 500_000, "loopback": -1}
LATENCY = 40
"""Milliseconds, on the slow one."""
PICTURE = "[data-player][data-step], figure [data-step]"
WATCH = """window.seen = {};
new MutationObserver(() => {
  for (const selector of %s)
    if (!(selector in seen) && document.querySelector(selector)) {
      seen[selector] = undefined;
      requestAnimationFrame(() => (seen[selector] = performance.now() / 1000));
    }
}).observe(document, { childList: true, subtree: true, attributeFilter: ["data-step"] });"""


def visit(browser: Browser, url: str, bytes_a_second: int, selectors: list[str]) -> list[float]:
    """The seconds until the first frame with each of these."""
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        page = context.new_page()
        page.add_init_script(WATCH % selectors)
        session = context.new_cdp_session(page)
        session.send("Network.enable")
        speed = {"downloadThroughput": bytes_a_second, "uploadThroughput": bytes_a_second}
        delay = {"offline": False, "latency": LATENCY * (bytes_a_second > 0)}
        session.send("Network.emulateNetworkConditions", speed | delay)
        page.goto(url, wait_until="commit")
        page.wait_for_function("all => all.every(one => seen[one])", arg=selectors, polling=200)
        return [page.evaluate("one => seen[one]", each) for each in selectors]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", default=["start", *LESSONS])
    parser.add_argument("--visits", type=int, default=3, help="of which the median counts")
    options = parser.parse_args()
    with (
        serving("app.py") as (app, _),
        serving("benchmarks/bare_page.py") as (bare, _),
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=chromium_path())
        print("| Page | Network | Bare page | Picture | Ratio |")
        print("|---|---|--:|--:|--:|")
        for path in options.pages:
            url = f"http://{app}/{path.removeprefix('start')}"
            visit(browser, url, -1, [PICTURE])  # The server has then seen this page before.
            for name, speed in NETWORKS.items():
                times = [
                    visit(browser, f"http://{bare}", speed, ["[data-testid=stSlider]"])
                    + visit(browser, url, speed, [PICTURE])
                    for _ in range(options.visits)
                ]
                peer, *ours = map(statistics.median, zip(*times, strict=True))
                cells = " | ".join(f"{each:.1f} s | {each / peer:.2f}" for each in ours)
                print(f"| {path} | {name} | {peer:.1f} s | {cells} |", flush=True)


if __name__ == "__main__":
    main()
