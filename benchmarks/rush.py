"""A whole class opens a lesson at the same moment, with empty caches, on loopback.

One real browser shows which files a first visit needs. Each simulated student then fetches them
all, over six connections, and runs the page.
"""

import argparse
import asyncio
import random
import time
from urllib.parse import urlsplit

import numpy as np
from playwright.sync_api import sync_playwright
from websockets.asyncio.client import connect

from benchmarks.browser import chromium_path
from benchmarks.classroom import PATIENCE_SECONDS, cpu_seconds
from benchmarks.server import serving
from benchmarks.student import Browser, Student
from sampling_lab.server.startup import allow_many_connections

CONNECTIONS = 6


def files_of(url: str, last: str) -> list[str]:
    with sync_playwright() as playwright:
        page, paths = (
            playwright.chromium.launch(executable_path=chromium_path()).new_page(),
            [],
        )
        page.on(
            "request",
            lambda asked: paths.append(urlsplit(asked.url).path) if asked.method == "GET" else None,
        )
        page.goto(url)
        page.wait_for_selector(last, state="attached", timeout=1000 * PATIENCE_SECONDS)
    return [path for path in dict.fromkeys(paths) if path.startswith("/")]


async def visit(address: str, page: str, paths: list[str]) -> tuple[float, int]:
    began, waiting, sizes = time.perf_counter(), paths[::-1], []

    async def fetch_some() -> None:
        async with Browser(address) as browser:
            while waiting:
                sizes.append(len((await browser.fetch(waiting.pop()))[1]))

    await asyncio.gather(*(fetch_some() for _ in range(CONNECTIONS)))
    async with connect(
        f"ws://{address}/_stcore/stream", max_size=None, open_timeout=PATIENCE_SECONDS
    ) as socket:
        student = Student(socket, page, "", random.Random(0))
        await asyncio.wait_for(student.run(), PATIENCE_SECONDS)
        assert not student.errors and (student.has_scene or not page)
    return time.perf_counter() - began, sum(sizes)


async def rush(address: str, page: str, paths: list[str], count: int) -> list[tuple[float, int]]:
    return await asyncio.gather(*(visit(address, page, paths) for _ in range(count)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    count = parser.parse_args().students
    allow_many_connections()
    print("| Page | Files | Size | Median wait | Last | Server CPU each |\n|---" + "|--:" * 5 + "|")
    for script, page, last in [
        ("benchmarks/bare_page.py", "", "[data-testid=stSlider]"),
        ("app.py", "rejection", "[data-player] canvas"),
    ]:
        with serving(script) as (address, process):
            paths = files_of(f"http://{address}/{page}", last)
            before = cpu_seconds([process])
            waits, sizes = np.transpose(asyncio.run(rush(address, page, paths, count)))
            each = (cpu_seconds([process]) - before) / count
        print(
            f"| {page or 'bare page'} | {len(paths)} | {sizes[0] / 1e6:.1f} MB | "
            f"{np.median(waits):.1f} s | {waits.max():.1f} s | {1000 * each:.0f} ms |"
        )


if __name__ == "__main__":
    main()
