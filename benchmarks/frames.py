"""Frames a second in headless Chromium: the player, beside plotly.js redrawing the same marks."""

from playwright.sync_api import sync_playwright

from benchmarks.browser import chromium_path
from benchmarks.server import serving
from sampling_lab.lectures.offered import CHAPTERS
from sampling_lab.server.compression import PLOTLY_URL

SCENES = {
    "5,000 darts": "rejection?draws=5000",
    "2,000 weighted draws": "importance?draws=2000",
    "64×64 lattice": "ising?experiment=critical",
    "A three-state chain": "markov",
    "Metropolis on a ring": "metropolis?experiment=ring",
    "HMC": "hamiltonian?experiment=leapfrog",
    "NUTS in the funnel": "hamiltonian?experiment=funnel",
}
FRAME_RATE = """(draw) => new Promise((done) => {
  const began = performance.now();
  let frames = 0;
  const tick = () => {
    const seconds = (performance.now() - began) / 1000;
    if (seconds > 4) return done(frames / seconds);
    draw(frames++);
    requestAnimationFrame(tick);
  };
  tick();
})"""
# Every frame shows another of the last steps, where the stage is fullest.
PLAYER = f"""() => {{
  const player = document.querySelector("[data-player]").parentElement.mounted;
  const {{ steps }} = player.scene;
  return ({FRAME_RATE})((frame) => player.show(steps - (frame % Math.min(240, steps))));
}}"""
PLOTLY = f"""() => {{
  const plot = document.querySelector(".lab-stage").appendChild(document.createElement("div"));
  const [x, y] = [0, 1].map(() => Array.from({{ length: 5000 }}, Math.random));
  const dots = (frame) => [{{ x: x.slice(frame % 80), y: y.slice(frame % 80), mode: "markers" }}];
  return ({FRAME_RATE})((frame) => Plotly.react(plot, dots(frame), {{}}, {{ staticPlot: true }}));
}}"""
# A reader who scrolls through a whole chapter in four seconds, while its pictures load.
SCROLLING = f"""async () => {{
  const page = document.querySelector(".stMain");
  const length = page.scrollHeight - page.clientHeight;
  return ({FRAME_RATE})((frame) => page.scrollTo(0, (frame * length) / 240));
}}"""


def main() -> None:
    with serving("app.py") as (address, _), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path())
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        rates = {}
        for name, link in SCENES.items():
            page.goto(f"http://{address}/{link}")
            player, run = (
                page.locator("[data-player]"),
                page.get_by_role("button", name="Run", exact=True),
            )
            player.or_(run).wait_for()
            if run.count():
                run.click()
            player.wait_for()
            page.wait_for_timeout(1000)
            rates[name] = page.evaluate(PLAYER)
        for name in CHAPTERS:
            page.goto(f"http://{address}/read?chapter={name}")
            page.locator("[data-player]").wait_for()
            rates[f"Scrolling the chapter “{name}”"] = page.evaluate(SCROLLING)
        page.add_script_tag(url=PLOTLY_URL)
        peer = page.evaluate(PLOTLY)
    print(f"plotly.js redrawing 5,000 dots: {peer:.1f} frames a second")
    for name, rate in rates.items():
        print(f"{name}: {rate:.0f} frames a second, {rate / peer:.0f} times that")


if __name__ == "__main__":
    main()
