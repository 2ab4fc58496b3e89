"""JAGS, a Gibbs sampler written in C++. It needs `jags` on the PATH."""

import re
import resource
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import sampling_core as sc
from sampling_core.networks.evidence import Evidence
from sampling_core.type_aliases import Ints


def version() -> str | None:
    if not shutil.which("jags"):
        return None
    greeting = subprocess.run(["jags"], input="exit", capture_output=True, text=True, check=True)
    return str(re.findall(r"JAGS (\S+)", greeting.stdout)[0])


def run(net: sc.Network, query: str, evidence: Evidence, sweeps: int) -> tuple[float, Ints]:
    """One chain's states of the query, and the time of its sweeps alone, without compiling."""
    asked = f"x{net.index(query)}"
    with TemporaryDirectory() as name:
        folder = Path(name)
        _write_model(folder, net, evidence)
        idle = min(_seconds(folder, "") for _ in range(5))
        busy = min(_seconds(folder, f"monitor {asked}\nupdate {sweeps}") for _ in range(5))
        _seconds(folder, f"monitor {asked}\nupdate {sweeps}\ncoda *")
        return busy - idle, np.loadtxt(folder / "CODAchain1.txt", dtype=int)[:, 1] - 1


def _write_model(folder: Path, net: sc.Network, evidence: Evidence) -> None:
    draws = sc.likelihood_weighting(net, evidence, n=10_000, rng=0)
    start = draws.states[:, draws.log_weights.argmax()].astype(int) + 1
    model, data, starts = [], [], ['.RNG.name <- "base::Mersenne-Twister"', ".RNG.seed <- 1"]
    for v, node in enumerate(net.nodes):
        row = "".join(f"x{net.index(parent)}, " for parent in node.parents)
        model.append(f"x{v} ~ dcat(p{v}[{row}])")
        numbers = ", ".join(map(repr, node.table.ravel(order="F").tolist()))
        shape = ", ".join(map(str, node.table.shape))
        data.append(f"p{v} <- structure(c({numbers}), .Dim = c({shape}))")
        (data if node.name in evidence else starts).append(f"x{v} <- {start[v]}")
    for file, lines in {"model": ["model {", *model, "}"], "data": data, "starts": starts}.items():
        (folder / file).write_text("\n".join(lines) + "\n", encoding="utf-8")


def _seconds(folder: Path, commands: str) -> float:
    script = 'model in "model"\ndata in "data"\ncompile\nparameters in "starts"\ninitialize'
    (folder / "script").write_text(f"{script}\n{commands}\nexit\n", encoding="utf-8")
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(["jags", "script"], cwd=folder, capture_output=True, check=True)
    return float(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
