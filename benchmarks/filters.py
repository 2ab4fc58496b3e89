"""Our particle filter beside nchopin's `particles`, taking turns on the same observations."""

import json
import subprocess
import sys
import time
from itertools import product
from typing import Any

import numpy as np

import sampling_core as sc
from benchmarks.coverage.particles import UMBRELLA

STEPS = 100
LINEAR = sc.LinearGaussian(0.6, 1.5, 0.97)
PROBLEMS: dict[str, tuple[Any, list[float]]] = {
    "linear": (LINEAR, LINEAR.simulate(STEPS, rng=0)[1].tolist()),
    "umbrella": (UMBRELLA, np.random.default_rng(0).integers(2, size=STEPS).tolist()),
}
TITLES = {"linear": "Linear Gaussian", "umbrella": "Two states"}


def main(their_python: str) -> None:
    command, pipe = [their_python, "-m", "benchmarks.peers.filters"], subprocess.PIPE
    print("| Model | Particles | Our time | Their time ÷ ours | Log likelihoods |")
    print("|---" + "|--:" * 4 + "|")
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as peer:
        assert peer.stdin and peer.stdout
        for kind, n in product(PROBLEMS, (100, 400, 1000, 10_000, 100_000)):
            (model, seen), ours, theirs = PROBLEMS[kind], [], []
            for seed in range(
                9 if n <= 10_000 else 2
            ):  # The least time leaves out their compiling.
                start = time.perf_counter()
                run = sc.particle_filter(model, seen, n=n, rng=seed)
                ours.append(time.perf_counter() - start)
                print(json.dumps([kind, seen, n]), file=peer.stdin, flush=True)
                theirs.append(json.loads(peer.stdout.readline()))
            seconds, likelihood = min(theirs)
            print(
                f"| {TITLES[kind]} | {n:,} | {1000 * min(ours):,.1f} ms "
                f"| {seconds / min(ours):.1f}× | {run.log_likelihood:.2f}, {likelihood:.2f} |",
                flush=True,
            )


if __name__ == "__main__":
    main(sys.argv[1])
