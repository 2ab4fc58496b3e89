"""The static site, made by the command, from a file and under a sub-path."""

import re
import subprocess
import sys
from functools import partial
from html import unescape
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from sampling_lab.guide.route import STOPS
from tests.browser.harness import ROOT


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    top = tmp_path_factory.mktemp("export")
    (top / "course").mkdir()
    (top / "course/Week 1?.lecture.txt").write_text("# Spins <b>\n/ising\nnotes: for my eyes")
    command = [sys.executable, "-m", "sampling_lab.launcher", "export", top / "my site"]
    subprocess.run([*command, "--course", top / "course"], cwd=ROOT, check=True)
    return top / "my site"


def test_every_page_is_there_every_link_leads_somewhere_and_no_script_is_copied(site):
    for stop in STOPS:
        assert (site / stop.lesson.path / f"{stop.experiment.id}.html").exists()
    for page in site.rglob("*.html"):
        text = page.read_text(encoding="utf-8")
        assert "plotly.js v" not in text and "importmap" not in text and "for my eyes" not in text
        assert not re.search(
            r"<code>[^<]*\\|\$", text.partition("<article>")[2].partition("</article>")[0]
        ), page
        for link in re.findall(r'(?:href=|src=|"(?=\.\./runs/))\\?"?([^"#\\]+)', text):
            assert link == "data:," or (page.parent / unescape(link)).is_file(), (page, link)


@pytest.mark.parametrize("is_served", [False, True])
def test_it_plays_from_a_file_and_under_a_sub_path(site, new_tab, is_served):
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site.parent)
    ) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        tab = new_tab(viewport={"width": 800, "height": 500})
        page, base = (
            tab.page,
            f"http://127.0.0.1:{server.server_port}/my%20site" if is_served else site.as_uri(),
        )
        page.goto(f"{base}/index.html")
        expect(page.get_by_text("You need the full Sampling Lab app")).to_be_visible()
        page.get_by_role("link", name="Darts under an envelope").click()
        first = tab.caption.inner_text()
        page.get_by_role("link", name="2", exact=True).click()
        expect(tab.caption).not_to_have_text(first)
        expect(tab.player.locator("canvas").first).to_be_attached()
        expect(page.get_by_role("button", name="Play")).to_be_in_viewport(ratio=1)
        page.keyboard.press("End")
        expect(tab.player.get_by_text("The answer is")).to_be_visible()
        page.get_by_role("link", name="Start").click()
        page.get_by_role("link", name="Week 1?").click()
        expect(tab.player.get_by_role("heading")).to_have_text("Spins <b>")
        page.get_by_role("link", name="Start").click()
        page.get_by_role("link", name="Rejection sampling").click()
        page.get_by_role("heading", name="The acceptance rate is Z/k").evaluate(
            "node => node.scrollIntoView()"
        )
        page.get_by_role("slider", name="Main setting").press("End")
        expect(tab.player).to_have_attribute("data-query", re.compile("lift=10"))
        page.get_by_role("link", name="Open in the lab").click()
        expect(page.get_by_role("heading", name="Where it fails")).to_be_attached()
        server.shutdown()
