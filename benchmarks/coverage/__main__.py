"""python -m benchmarks.coverage [--only WORD] [--each]"""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.coverage import (
    chains,
    counting,
    densities,
    hierarchies,
    integrals,
    kernels,
    models,
    networks,
    particles,
    posteriors,
    ridges,
)
from benchmarks.coverage.tally import Family, Tally

HEADINGS = (
    "With an error bar",
    "Early coverage",
    "Final coverage",
    "Beyond 4 standard errors",
    "Ordinary runs with an error bar",
    "Width",
)


def row(name: str, tally: Tally) -> str:
    shares = tally.held(slice(-1)), tally.held(slice(-1, None)), tally.far, tally.stated
    cells = [format(*each) for each in zip(shares, (".1%", ".1%", ".2%", ".0%"), strict=True)]
    cells = [f"{len(tally.distances()):,}", *cells, f"{tally.width:.2f}"]
    return f"| {name} | {' | '.join('–' if 'nan' in cell else cell for cell in cells)} |"


def report(each: bool, family: Family) -> tuple[str, list[str]]:
    tally = Tally.of(family)
    rows = [row(f"- {one.problem.name}", Tally([one])) for one in tally.outcomes] if each else []
    faults = [f"{family.name}: {fault}" for fault in tally.faults]
    return "\n".join([row(family.name, tally), *rows]), faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="the families with this in their name")
    parser.add_argument("--each", action="store_true", help="a row for every problem too")
    parser.add_argument("--bnlearn", type=Path, default="../shared/networks/bnlearn")
    asked = parser.parse_args()
    folder = asked.bnlearn if asked.bnlearn.is_dir() else None
    if folder is None:
        print(f"Left out: bnlearn's networks, which are not in {asked.bnlearn}.")
    everything = [*densities.families(), *networks.families(folder)]
    everything += [*chains.families(), *kernels.families(), *counting.families()]
    everything += [*posteriors.families(), *particles.families(), *models.families()]
    everything += [*hierarchies.families(), *ridges.families(), *integrals.families()]
    chosen = [family for family in everything if asked.only.lower() in family.name.lower()]
    print(f"numpy {np.__version__}\n\n| Family | {' | '.join(HEADINGS)} |\n|---|{'--:|' * 6}")
    broken = []
    with ProcessPoolExecutor() as pool:
        for rows, faults in pool.map(partial(report, asked.each), chosen):
            print(rows, flush=True)
            broken += faults
    sys.exit("\n".join(broken) or None)


if __name__ == "__main__":
    main()
