"""The Chromium that the benchmarks and the browser tests drive."""

import shutil

BROWSERS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome"]
"""The first opens a page with two thirds of the work."""


def chromium_path() -> str | None:
    """None leaves it to Playwright's own Chromium."""
    return next(filter(None, map(shutil.which, BROWSERS)), None)
