"""A real server, and a browser tab that notices what goes wrong in it."""

import os
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
LAPTOP = {"width": 1366, "height": 768}
PHONE = {
    "viewport": {"width": 390, "height": 844},
    "has_touch": True,
    "is_mobile": True,
    # Streamlit closes its menu after a choice only if the browser says that it is a phone's.
    "user_agent": "Mozilla/5.0 (Linux; Android 15) Chrome/140 Mobile Safari/537.36",
}
PICTURE = "() => document.querySelector('[data-player] canvas').toDataURL()"
CLASS_HOST = "class.test"
"""A name that the test browser takes to be loopback, and the app takes to be a real server."""
ONE_WORKER = {"SAMPLING_LAB_MEMORY": "899"}
"""The most memory that gets only one quick worker. Each worker takes seconds to start."""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for_port(port, process):
    deadline = time.monotonic() + 90
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    raise RuntimeError(f"Nothing came to listen on port {port}.")


class Server:
    def __init__(self, *options, env=None):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.command = [sys.executable, "-m", "streamlit", "run", "app.py", *options]
        self.command += [f"--server.port={self.port}", "--server.headless=true"]
        self.env = os.environ | ONE_WORKER | (env or {})

    def start(self):
        self.process = subprocess.Popen(
            self.command, cwd=ROOT, env=self.env, stdout=subprocess.DEVNULL
        )
        wait_for_port(self.port, self.process)

    def stop(self):
        if self.process.poll() is None:
            for child in psutil.Process(self.process.pid).children(recursive=True):
                child.kill()
        self.process.kill()
        self.process.wait()


@contextmanager
def serve(*options, env=None):
    server = Server(*options, env=env)
    try:
        server.start()
        yield server
    finally:
        server.stop()


class Tab:
    def __init__(self, browser, **options):
        self.context = browser.new_context(**{"viewport": LAPTOP} | options)
        self.faults = []
        self.context.on("weberror", lambda event: self.faults.append(event.error.stack))
        self.context.on("console", self._on_console)
        self.context.on("request", self._on_request)
        self.page = self.context.new_page()
        self.player = self.page.locator("[data-player]")
        self.caption = self.page.locator("[data-caption]")

    def _on_console(self, message):
        if message.type == "error":
            self.faults.append(f"{message.text} {message.location['url']}")

    def _on_request(self, request):
        address = urlsplit(request.url)
        if address.scheme.startswith(("http", "ws")) and address.hostname not in (
            "127.0.0.1",
            CLASS_HOST,
        ):
            self.faults.append(f"outside request: {request.url}")

    def open_scene(self, url):
        """Opens a lesson's link, and presses Run if the scene needs it."""
        self.page.goto(url)
        run = self.page.get_by_role("button", name="Run", exact=True)
        expect(
            self.player.or_(run).or_(self.page.get_by_test_id("stException")).first
        ).to_be_visible()
        if run.count():
            run.click()
        expect(self.page.get_by_test_id("stException")).to_have_count(0)
        expect(self.player).to_be_visible(timeout=120_000)
        self.settle()

    @property
    def step(self):
        return int(self.player.get_attribute("data-step"))

    @property
    def steps(self):
        return int(self.player.get_attribute("data-steps"))

    def seek(self, step):
        self.player.get_by_role("slider", name="Step", exact=True).fill(str(step))

    def experiment(self, name):
        """Picks from the lesson's list, after opening its group."""
        link = self.page.locator(".lab-experiments a").filter(
            has=self.page.get_by_text(name, exact=True)
        )
        if not link.evaluate("link => link.checkVisibility()"):
            link.locator("xpath=ancestor::details/summary").click()
        link.click()

    def more_detail(self):
        """Shows the panels and read-outs that a lesson leaves out at first."""
        self.player.get_by_role("button", name="More detail", pressed=False).click()

    def settle(self):
        """Waits for the picture, and for the page's script to end."""
        expect(self.player.locator("canvas").first).to_be_attached()
        app = self.page.get_by_test_id("stApp")
        expect(app).to_have_attribute("data-test-script-state", "notRunning")

    def choose(self, label, option):
        """Picks from one of Streamlit's select boxes."""
        self.page.get_by_role("combobox", name=label).click()
        self.page.get_by_role("option", name=option).click()

    def serious_axe_findings(self, selector):
        axe = ROOT / "node_modules/axe-core/axe.min.js"
        if not axe.exists():
            pytest.skip("needs axe-core: run npm ci")
        self.page.evaluate(axe.read_text(encoding="utf-8"))
        found = self.page.evaluate("selector => axe.run(selector)", selector)["violations"]
        return [
            (each["id"], [node["html"][:200] for node in each["nodes"]])
            for each in found
            if each["impact"] in ("serious", "critical")
        ]


SERVER_GONE = "ERR_CONNECTION|ERR_EMPTY_RESPONSE|WebSocket|Client Error|not responding|disconnected"


@contextmanager
def server_stopped(server, tab):
    """The browser's complaints meanwhile are no fault."""
    assert tab.faults == []
    server.stop()
    yield
    server.start()
    expect(tab.page.locator("[data-test-connection-state=CONNECTED]")).to_be_attached(
        timeout=90_000
    )
    expect(tab.page.get_by_role("dialog")).to_have_count(0)
    tab.faults[:] = [fault for fault in tab.faults if not re.search(SERVER_GONE, fault)]


def upload(place, label, data, name):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
    place.get_by_label(label).set_input_files(file)


def download(page, button):
    with page.expect_download() as started:
        page.get_by_role("button", name=button, exact=True).click()
    return started.value.path().read_bytes()


def middle(target):
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def swipe(target, right=0, down=0):
    """Moves a finger from the middle of `target`."""
    x, y = middle(target)
    screen = target.page.context.new_cdp_session(target.page)
    for i, kind in enumerate(["touchStart", *["touchMove"] * 5]):
        finger = {"x": x + right * i / 5, "y": y + down * i / 5}
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
