"""bnlearn, whose samplers are written in C. It needs `Rscript` on the PATH, with that package."""

import shutil
import subprocess
from pathlib import Path

import sampling_core as sc
from sampling_core.networks.evidence import Evidence

SCRIPT = """
suppressMessages(library(bnlearn))
given <- commandArgs(trailingOnly = TRUE)
net <- read.bif(given[1]); n <- as.integer(given[2]); query <- given[3]; state <- given[4]
pairs <- matrix(given[-(1:4)], nrow = 2)
evidence <- setNames(as.list(pairs[2, ]), pairs[1, ])
least <- function(run) min(replicate(7, sum(system.time(for (i in 1:5) run())[1:2]))) / 5
event <- call("==", as.name(query), state)
ask <- function(batch) do.call(cpquery, list(net, event, evidence, method = "lw", n = n, batch = batch))
cat(least(function() rbn(net, n)), min(least(function() ask(n)), least(function() ask(n / 10))))
"""  # noqa: E501


def version() -> str | None:
    if not shutil.which("Rscript"):
        return None
    asked = ["Rscript", "-e", 'cat(format(packageVersion("bnlearn")))']
    return subprocess.run(asked, capture_output=True, text=True, check=False).stdout or None


def seconds(path: Path, n: int, query: str, evidence: Evidence) -> tuple[float, float]:
    """For n forward samples, and for a weighted query, which prunes the network itself."""
    state = sc.read_network(path)[query].states[0]
    seen = [word for pair in evidence.items() for word in pair]
    command = ["Rscript", "-", str(path), str(n), query, state, *seen]
    printed = subprocess.run(command, input=SCRIPT, capture_output=True, text=True, check=True)
    forward, weighting = map(float, printed.stdout.split())
    return forward, weighting
