"""The time and memory that checking a large CSV file takes, beside pandas reading it."""

import resource
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

import sampling_core as sc
from benchmarks.checking import sticky
from sampling_lab.own_samples.calls import check_samples as on_the_page

ROWS = 3_000_000
SPRINKLER = sc.example_network("sprinkler")


def _chain() -> dict[str, Any]:
    return {"z": sticky(0.8, (1, ROWS), 0)[0].round(12)}


def _weighted() -> dict[str, Any]:
    z = stats.norm(0, 2).rvs(ROWS, random_state=0)
    return {"z": z.round(4), "weight": np.exp(-3 * z**2 / 8).round(5)}


def _states() -> dict[str, Any]:
    states = sc.ancestral_sample(SPRINKLER, n=ROWS, rng=0).states
    return dict(zip(SPRINKLER, np.take(["yes", "no"], states), strict=True))


def _plane() -> dict[str, Any]:
    x, noise = sticky(0.8, (2, ROWS), 0)
    return {"x": x.round(4), "y": (0.8 * x + 0.6 * noise).round(4)}


CASES: dict[str, tuple[Callable[[], dict[str, Any]], Any, dict[str, str]]] = {
    "A chain": (_chain, sc.TARGETS["gaussian"], {"target": "gaussian"}),
    "Weighted samples": (_weighted, sc.TARGETS["gaussian"], {"target": "gaussian"}),
    "A chain in two dimensions": (_plane, sc.CorrelatedGaussian(0.8), {"view": "plane"}),
    "Four variables of a network": (_states, SPRINKLER, {"view": "network", "evidence": ""}),
}


def _write(name: str, path: Path) -> None:
    pd.DataFrame(CASES[name][0]()).to_csv(path, index=False)


def _least_seconds(work: Callable[[], object]) -> float:
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return min(seconds)


def _row(name: str, path: Path) -> str:
    _, target, query = CASES[name]
    assert sc.check_samples(path, target).passed
    ours = _least_seconds(lambda: sc.check_samples(path, target))
    query = query | {"sizes": str([path.stat().st_size])}
    page = _least_seconds(lambda: on_the_page(path.read_bytes(), query))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    theirs = _least_seconds(lambda: pd.read_csv(path))
    ratios = f"{ours / theirs:.1f}× | {page / theirs:.1f}×"
    size = path.stat().st_size / 1e6
    return f"| {name} | {size:.0f} MB | {theirs:.2f} s | {ratios} | {peak:.0f} MB |"


def main() -> None:
    print(
        "| Samples | File | pandas | `check_samples` | The page | Peak memory |\n|---"
        + "|--:" * 5
        + "|"
    )
    # A new process for each job, so that its peak memory is its own.
    fresh = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with TemporaryDirectory() as folder, fresh:
        for name in CASES:
            fresh.submit(_write, name, path := Path(folder) / "samples.csv").result()
            print(fresh.submit(_row, name, path).result(), flush=True)


if __name__ == "__main__":
    main()
