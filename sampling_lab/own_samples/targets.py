"""The targets that the page offers, as the settings of three views. Each can show an example."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, product
from typing import Any

import numpy as np

import sampling_core as sc
from sampling_core.chains.target import as_target
from sampling_core.checking.densities import density_events
from sampling_core.checking.methods import suiting
from sampling_core.checking.verdict import Check
from sampling_lab import kit
from sampling_lab.kit.chains.choices import PLANES, ChosenShape, targets
from sampling_lab.kit.decisions import said
from sampling_lab.kit.networks import control
from sampling_lab.kit.one_dimension.choices import ChosenTarget
from sampling_lab.markup import line_html, table_html
from sampling_lab.own_samples import pictures
from sampling_lab.scene import Given, Scene

EXAMPLE, UNNAMED = 5_000, "any"
MOST_TABLES, MOST_ROWS = 40, 32


def _sampler(is_network: bool) -> Any:
    titles = {name: method.title for name, method in suiting(is_network).items()}
    return kit.choice(
        "Your method",
        {UNNAMED: "Not specified", **titles},
        help="If you name your method, the check also tests the rules of that method. For "
        "example, a Metropolis chain must repeat its value whenever it rejects a proposal.",
    )


@dataclass(frozen=True)
class OnALine(ChosenTarget):
    sampler: str = _sampler(is_network=False)

    @property
    def latex(self) -> str:
        return rf"p(z) \propto {self.p.latex}" * bool(self.p.latex)

    def example(self) -> Any:
        return sc.inverse_sample(self.p, EXAMPLE, rng=1)


@dataclass(frozen=True)
class InThePlane(ChosenShape):
    target: str = targets("correlated", PLANES)
    sampler: str = _sampler(is_network=False)

    @property
    def latex(self) -> str:
        return rf"p(x, y) \propto {self.p.latex}"

    def example(self) -> Any:
        return np.random.default_rng(1).choice(
            density_events(self.p).points, EXAMPLE, replace=False
        )


@dataclass(frozen=True)
class InANetwork:
    network: sc.Network = control.network("sprinkler")
    evidence: control.Observations = control.evidence("WetGrass=yes")
    sampler: str = _sampler(is_network=True)

    @property
    def p(self) -> sc.Network:
        return self.network

    def example(self) -> Any:
        return sc.likelihood_weighting(self.network, dict(self.evidence), n=EXAMPLE, rng=1)


@dataclass(frozen=True)
class Checked:
    check: Check
    target: Any


def run(settings: OnALine | InThePlane | InANetwork, files: Sequence[bytes] = ()) -> Checked:
    """Each file is one chain, or holds several. With none, it checks an example of ours."""
    evidence = dict(settings.evidence) if isinstance(settings, InANetwork) else None
    sampler = settings.sampler if files and settings.sampler != UNNAMED else None
    check = sc.check_samples(
        list(files) or settings.example(), settings.p, evidence, sampler=sampler
    )
    return Checked(check, settings.p)


def described(settings: OnALine | InThePlane | InANetwork) -> tuple[str, str]:
    """The target's formula or tables as HTML, and a warning about its range."""
    if not isinstance(settings, InANetwork):
        formula = line_html(f"The target is $\\displaystyle {settings.latex}$")
        return formula * bool(settings.latex), settings.range_note()
    net, tables = settings.network, []
    for node in net.nodes[:MOST_TABLES]:
        cases = islice(product(*(net[name].states for name in node.parents)), MOST_ROWS)
        rows = [[*case, *map(said, row)] for case, row in zip(cases, node.rows, strict=False)]
        heads = [*node.parents, *(f"P({node.name} = {state})" for state in node.states)]
        tables.append(table_html(Given(heads, rows + [["…"]] * (len(node.rows) > MOST_ROWS))))
    tables += [f"<p>Tables not shown: {len(net) - MOST_TABLES:,}.</p>"] * (len(net) > MOST_TABLES)
    summary = "<summary>The network's conditional probability tables</summary>"
    return f"<details>{summary}{''.join(tables)}</details>", ""


def draw(checked: Checked) -> Scene:
    if isinstance(checked.target, sc.Network):
        return pictures.of_states(checked.check, checked.target)
    return pictures.of_numbers(checked.check.draws, as_target(checked.target))


def _view(name: str, settings: type[Any], columns: str) -> kit.View:
    tagline = (
        "Upload a CSV file with one row for each sample, "
        f"in the order in which they were sampled. {columns}"
    )
    return kit.View(
        id=name, tagline=tagline, settings=settings, run=run, draw=draw, why="", fails=""
    )


PAGE = kit.Lesson(
    path="check",
    title="Check my sampler",
    views=[
        _view("line", OnALine, "Name the column of samples `z`."),
        _view("plane", InThePlane, "Name the two columns `x` and `y`."),
        _view("network", InANetwork, "Name each column after its variable."),
    ],
    experiments=[],
    switch={"line": "Density", "plane": "2-D", "network": "Network"},
)
