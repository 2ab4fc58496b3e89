"""Our network inference beside bnlearn, JAGS, pyAgrum and pgmpy, through each one's public calls.

python -m benchmarks.networks [folder with asia.bif, alarm.bif, hepar2.bif and andes.bif]
"""

import argparse
import math
import time
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

import sampling_core as sc
from benchmarks.peers import bnlearn, jags, python
from sampling_core.networks.chains import NetworkChains
from sampling_core.networks.evidence import Evidence
from sampling_core.type_aliases import Ints

SAMPLES, SWEEPS, CHAINS = 100_000, 1_000, 64
QUESTIONS = {
    "asia": ("lung", {"xray": "yes"}),
    "alarm": ("TPR", {"BP": "HIGH", "PAP": "NORMAL", "CVP": "NORMAL", "PRESS": "NORMAL"}),
    "hepar2": ("PBC", {"carcinoma": "present"}),
    "andes": ("VALUE3", {"SNode_24": "true", "SNode_65": "false", "SNode_151": "true"}),
}
ONE_PASS = ["Ours", "bnlearn", "pyAgrum", "pgmpy", "Fastest other ÷ ours"]
HEADINGS = {
    "Ancestral sampling, 100,000 samples": ONE_PASS,
    "Likelihood weighting, 100,000 samples": ONE_PASS,
    "Gibbs, 64,000 sweeps": [
        "Ours", "JAGS", "JAGS ÷ ours", "Our ESS per second", "JAGS's ESS per second", "Ours ÷ JAGS",
    ],
    "An exact query": ["Ours", "pyAgrum", "pgmpy", "Fastest other ÷ ours"],
}  # fmt: skip


def seconds(run: Callable[[], object], repeats: int = 9) -> float:
    """The least processor time of several runs, or of those that fit in five seconds."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < 5:
        start = time.process_time()
        run()
        times.append(time.process_time() - start)
    return min(times)


def one_pass(path: Path, query: str, evidence: Evidence) -> list[list[str]]:
    net = sc.read_network(path)

    def ask() -> None:
        part = net.pruned([query, *evidence])
        sc.likelihood_weighting(part, evidence, n=SAMPLES, rng=0).estimate(query)

    peers = [
        bnlearn.seconds(path, SAMPLES, query, evidence) if bnlearn.version() else (math.nan,) * 2,
        python.pyagrum_seconds(path, SAMPLES, evidence, seconds),
        python.pgmpy_seconds(path, SAMPLES, evidence, seconds),
    ]
    ours = seconds(lambda: sc.ancestral_sample(net, n=SAMPLES, rng=0)), seconds(ask)
    rows = []
    for own, *others in zip(ours, *peers, strict=True):
        fastest = min(each for each in others if not math.isnan(each))
        rows.append([*map(milliseconds, (own, *others)), f"{fastest / own:.1f}×"])
    return rows


def gibbs(path: Path, query: str, evidence: Evidence) -> list[str]:
    """Both get the pruned network. Only our time includes set-up, scouts and checks."""
    net = sc.read_network(path).pruned([query, *evidence])

    def run() -> NetworkChains:
        trace = sc.network_gibbs(net, evidence, sweeps=SWEEPS, chains=CHAINS, rng=0)
        trace.estimate(query)
        return trace

    exact = sc.exact_posterior(net, query, evidence)
    state = net[query].state_index(max(exact, key=exact.__getitem__))

    def worth(states: Ints) -> float:
        return sc.chain_estimate(states == state).ess

    own = seconds(run)
    own_rate = worth(run().history[1 + SWEEPS // 5 :, net.index(query), :CHAINS].T) / own
    other = other_rate = math.nan
    if jags.version():
        other, states = jags.run(net, query, evidence, SWEEPS * CHAINS)
        other_rate = worth(states) / other
    times = [milliseconds(own), milliseconds(other), f"{other / own:.1f}×"]
    return [*times, f"{own_rate:,.0f}", f"{other_rate:,.0f}", f"{own_rate / other_rate:.1f}×"]


def exact(path: Path, query: str, evidence: Evidence) -> list[str]:
    net = sc.read_network(path)
    own = seconds(lambda: sc.exact_posterior(net, query, evidence))
    others = python.exact_seconds(path, query, evidence, seconds)
    return [*map(milliseconds, (own, *others)), f"{min(others) / own:.1f}×"]


def milliseconds(time_taken: float) -> str:
    return f"{1e3 * time_taken:,.{1 if time_taken > 0.001 else 2}f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default="../shared/networks/bnlearn")
    folder = parser.parse_args().folder
    paths = [folder / f"{name}.bif" for name in QUESTIONS]
    if missing := [path.name for path in paths if not path.is_file()]:
        parser.error(f"{folder} lacks {', '.join(missing)}, from bnlearn's network repository.")
    versions = {name: version(name) for name in ("numpy", "pyagrum", "pgmpy")}
    optional = {"bnlearn": bnlearn.version(), "JAGS": jags.version()}
    print(
        ", ".join(f"{name} {v or 'is not installed'}" for name, v in (versions | optional).items())
    )
    results = {
        path.stem: [*one_pass(path, *asked), gibbs(path, *asked), exact(path, *asked)]
        for path, asked in zip(paths, QUESTIONS.values(), strict=True)
    }
    for table, (title, headings) in enumerate(HEADINGS.items()):
        print(f"\n| {title} | {' | '.join(headings)} |\n|---|{'--:|' * len(headings)}")
        for name, rows in results.items():
            print(f"| {name} | {' | '.join('–' if 'nan' in c else c for c in rows[table])} |")


if __name__ == "__main__":
    main()
