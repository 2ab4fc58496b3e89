import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.browser import chromium_path
from tests.browser.harness import CLASS_HOST, ONE_WORKER, Tab, serve

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def server():
    """`server.url` is the app, with no slash at the end. It has all its workers."""
    with serve(env=dict.fromkeys(ONE_WORKER, "")) as running:
        yield running


@pytest.fixture(scope="package")  # Playwright's event loop must be gone before other tests run.
def browser():
    with sync_playwright() as playwright:
        flags = ["--disable-quic", "--disable-background-networking", "--font-render-hinting=none"]
        # A test's page closes before the optimising compilers have paid for themselves.
        flags.append("--js-flags=--no-opt --no-maglev")
        flags.append(f"--host-resolver-rules=MAP {CLASS_HOST} 127.0.0.1")
        yield playwright.chromium.launch(executable_path=chromium_path(), args=flags)


@pytest.fixture
def new_tab(browser):
    """Opens a `Tab` in a fresh profile. A console error or an outside request fails the test."""
    tabs = []

    def open_tab(**options):
        tabs.append(Tab(browser, **options))
        return tabs[-1]

    yield open_tab
    faults = [fault for tab in tabs for fault in tab.faults]
    for tab in tabs:
        tab.context.close()
    assert not faults


@pytest.fixture
def tab(new_tab):
    return new_tab()
