"""The player in a notebook: from any trace or array to a scene, and from that to inline HTML."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from html import escape
from typing import Any

import numpy as np

import sampling_core as sc
from sampling_core.chains.finite import Walk
from sampling_core.chains.gibbs import GibbsTrace
from sampling_core.chains.ising import IsingTrace
from sampling_core.chains.kernels.hastings import Decision
from sampling_core.chains.kernels.momentum import Flight
from sampling_core.chains.kernels.no_u_turn import NutsTrace
from sampling_core.chains.mean_field import MeanFieldTrace
from sampling_core.chains.race import CostByDimension, KernelRace
from sampling_core.chains.rivals import RivalTrace
from sampling_core.chains.target import Line, as_target
from sampling_core.chains.trace import ChainTrace
from sampling_core.checking.draws import read_draws
from sampling_core.checking.roles import COORDINATES
from sampling_core.counting.flip_chain import FlipChain
from sampling_core.counting.independent_sets import IndependentSetCount
from sampling_core.counting.nested import NestedDarts
from sampling_core.darts.coin import CoinDraws
from sampling_core.darts.contest import GridContest
from sampling_core.darts.shapes import Darts
from sampling_core.darts.tails import TailDraws
from sampling_core.densities.adaptive import AdaptiveTrace
from sampling_core.densities.dimension import ImportanceByDimension, RejectionByDimension
from sampling_core.densities.importance import ImportanceTrace
from sampling_core.densities.inverse import InverseDraws, TableDraws
from sampling_core.densities.rare_event import RareEventRuns
from sampling_core.densities.rejection import ProposalTrace, RejectionTrace
from sampling_core.guarantees.chernoff import GuaranteeRuns
from sampling_core.guarantees.dnf import DnfDraws
from sampling_core.models.engine import METHODS
from sampling_core.models.model import Model
from sampling_core.models.trace import ModelTrace
from sampling_core.networks.chains import NetworkChains
from sampling_core.networks.elimination import Elimination
from sampling_core.networks.samples import NetworkSamples
from sampling_core.particles.tempered import TemperedRun
from sampling_core.particles.trace import FilterTrace
from sampling_lab.kit.networks.answer import Asked
from sampling_lab.lessons import LESSONS
from sampling_lab.lessons.model.fit import Fit
from sampling_lab.lessons.particles.by_hand_panels import NamedRun
from sampling_lab.own_samples import pictures
from sampling_lab.player import to_html
from sampling_lab.scene import Scene

DRAW_BY_DRAW = ProposalTrace, ImportanceTrace, InverseDraws, TableDraws, Darts
MOST_DRAWS = 2_000
"""Of a method that shows each draw, only so many are played."""
VIEWS = {
    RejectionTrace: "rejection darts",
    AdaptiveTrace: "rejection adaptive",
    RejectionByDimension: "rejection dimension",
    ImportanceTrace: "importance weights",
    ImportanceByDimension: "importance dimension",
    RareEventRuns: "importance rare",
    GibbsTrace: "gibbs slices",
    Elimination: "elimination steps",
    Darts: "monte-carlo darts",
    CoinDraws: "monte-carlo coin",
    GridContest: "monte-carlo grid",
    TailDraws: "monte-carlo tails",
    TableDraws: "monte-carlo table",
    InverseDraws: "monte-carlo inverse",
    Walk: "markov chain",
    KernelRace: "hamiltonian race",
    CostByDimension: "hamiltonian dimension",
    TemperedRun: "particles tempered",
    GuaranteeRuns: "guarantees chernoff",
    DnfDraws: "guarantees dnf",
    NestedDarts: "counting nested",
    IndependentSetCount: "counting edges",
    FlipChain: "counting flips",
}


@dataclass(frozen=True, repr=False)
class Shown:
    """Each output is a page of its own, so it needs no kernel, network or other output."""

    page: str
    height: int

    def _repr_html_(self) -> str:
        look = f"width: 100%; height: {self.height:d}px; border: 0"
        return (
            f'<div><iframe title="Sampling Lab" allow="fullscreen" style="{look}" '
            f'srcdoc="{escape(self.page)}"></iframe></div>'
        )

    def __repr__(self) -> str:
        return "<A Sampling Lab player. It shows in a notebook that you have marked as trusted.>"


def show(given: Any, target: Any, height: int, query: str | None, **about: Any) -> Shown:
    note = ""
    if isinstance(given, DRAW_BY_DRAW):
        given, note = _first_draws(given)
    if isinstance(target, sc.Network):
        scene = pictures.of_states(sc.check_samples(given, target, **about), target)
    elif isinstance(target, Model):
        check = sc.check_samples(given, target, **about)
        scene, note = pictures.of_parameters(check.draws, target), check.message
    else:
        scene = _in_its_lesson(given, query) or _as_samples(given, target, **about)
    return Shown(to_html(scene, "", note), height)


def _first_draws(trace: Any) -> tuple[Any, str]:
    parts = {each.name: getattr(trace, each.name) for each in fields(trace)}
    arrays = {name: part for name, part in parts.items() if isinstance(part, np.ndarray)}
    if (count := max(max(array.shape) for array in arrays.values())) <= MOST_DRAWS:
        return trace, ""
    cut: dict[str, Any] = {
        name: array.take(range(MOST_DRAWS), array.shape.index(count))
        for name, array in arrays.items()
        if count in array.shape
    }
    return replace(trace, **cut), f"Only the first {MOST_DRAWS:,} of {count:,} samples are shown."


def _view(path: str, name: str) -> Callable[[Any], Scene]:
    return next(view.draw for view in LESSONS[path].views if view.id == name)


def _in_its_lesson(trace: Any, query: str | None) -> Scene | None:
    match trace:
        case Scene():
            return trace
        case NetworkSamples() | NetworkChains():
            free = [name for name in trace.net if name not in trace.evidence] or list(trace.net)
            asked = Asked(trace, query or free[0 if trace.evidence else -1])
            if isinstance(trace, NetworkChains):
                return _view("gibbs", "network")(asked)
            return _view("ancestral", "evidence" if trace.evidence else "prior")(asked)
        case ModelTrace():
            view = trace.method if trace.method in METHODS else "posterior"
            return _view("model", view)(Fit(trace, trace.variable(query or trace.names[0]).name))
        case FilterTrace():
            return _of_filter(trace)
        case IsingTrace():
            return _view("ising", "one-site" if trace.spins.shape[1] == 4 else "temperature")(trace)
        case ChainTrace() if type(trace) is not GibbsTrace:
            return _of_chain(trace)
        case TemperedRun() if not isinstance(trace.bridge.target, Line):
            return pictures.of_filter(trace.run)
    with suppress(sc.InputError):  # Some views take only the shapes that their lesson makes.
        if type(trace) in VIEWS:
            return _view(*VIEWS[type(trace)].split())(trace)
    return None


def _of_chain(trace: ChainTrace) -> Scene | None:
    """The lessons draw a kernel's own decisions, on a target whose exact answers are known."""
    is_plane = trace.target.dimension == 2 and trace.target.grid is not None
    if trace.draws < 30 or not (is_plane or isinstance(trace.target, Line)):
        return None
    match trace.details[0]:
        case Decision() if type(trace) is ChainTrace and not np.any(trace.details[0].log_hastings):
            return None if trace.fault else _view("metropolis", "walk")(trace)
        case Flight():
            return _view("hamiltonian", "leapfrog")(trace)
    if isinstance(trace, NutsTrace):
        return _view("hamiltonian", "nuts")(trace)
    return None


def _of_filter(trace: FilterTrace) -> Scene:
    if isinstance(model := trace.model, sc.HiddenMarkovModel):
        states, signs = model.emission.shape
        is_small = max(states, signs) <= 4 and trace.n <= 20 and len(trace.ess) <= 12
        if is_small and None not in trace.observations and all(s.resampled for s in trace.steps):
            names = [f"state {i}" for i in range(states)], [f"symbol {i}" for i in range(signs)]
            return _view("particles", "by-hand")(NamedRun(trace, *names))
    return pictures.of_filter(trace)


def _as_samples(given: Any, target: Any, evidence: None, weights: Any, log_weights: Any) -> Scene:
    match given:
        case ChainTrace():
            given, target = given.samples, target or given.target
        case Walk():
            given = given.states
        case MeanFieldTrace():
            given = given.means
        case RivalTrace():
            is_weighted = given.draws_needed is not None
            given, log_weights = (
                given.proposals[given.kept],
                given.log_weights if is_weighted else None,
            )
    target = None if target is None else as_target(target)
    dimension = target.dimension if target else _dimension_of(given)
    if dimension > 2:
        given, dimension, target = np.asarray(given)[..., :2], 2, None
    return pictures.of_numbers(
        read_draws(given, COORDINATES[dimension][0], weights, log_weights), target
    )


def _dimension_of(samples: Any) -> int:
    """With no target to say, a table has two coordinates if it can, and rows are points."""
    if isinstance(samples, np.ndarray | list | tuple):
        with suppress(ValueError):
            shape = np.shape(samples)
            return shape[-1] if len(shape) == 3 or (len(shape) == 2 and shape[0] > shape[1]) else 1
    with suppress(sc.InputError):
        read_draws(samples, COORDINATES[2][0], None, None)
        return 2
    return 1
