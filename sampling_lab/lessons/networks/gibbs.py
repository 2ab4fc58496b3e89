"""Gibbs sampling in a Bayesian network with evidence: one chain in detail, and many behind it."""

from dataclasses import dataclass

import numpy as np

import sampling_core as sc
from sampling_core.kinds import Bools
from sampling_core.networks.blocks import find_blocks
from sampling_core.networks.evidence import observe
from sampling_core.networks.factors import table_factor
from sampling_core.networks.gibbs import SCOUTS, resampled_draws, sweep
from sampling_lab.lessons.lesson import View, report_progress
from sampling_lab.lessons.marks import end_label
from sampling_lab.lessons.networks import control
from sampling_lab.lessons.networks.answer import (
    Question,
    check_length,
    estimate_marks,
    is_large,
    named_states,
)
from sampling_lab.lessons.networks.gibbs_texts import (
    ALGORITHM,
    BLOCK_PICK,
    CAPTIONS,
    EXPERIMENTS,
    FAILS,
    FORCED,
    WHY,
)
from sampling_lab.lessons.networks.product import product_panel
from sampling_lab.lessons.networks.updates import Phase, Updates
from sampling_lab.lessons.settings import ladder, random_seed, switch
from sampling_lab.scene import Mark, Panel, Path, Readout, Scene, Track

__all__ = ["EXPERIMENTS", "VIEW"]

BROKEN = "Broken on purpose: variables tied by zeros change one at a time, from unweighted starts."
DRAWN_CHAINS = 64


@dataclass(frozen=True)
class Settings:
    network: sc.Network = control.network("student")
    evidence: control.Observations = control.evidence("Letter=weak")
    query: str = control.query("Intelligence")
    sweeps: int = ladder("Sweeps", 300, [50, 100, 300, 1_000, 3_000, 10_000])
    single: bool = switch(
        "No blocks (broken)",
        help="Change one variable at a time whatever the tables say, from unweighted starts.",
    )
    seed: int = random_seed()
    chains: int = ladder("Chains", 64, [4, 16, 64, 256], tucked=True)


def build(settings: Settings) -> Scene:
    net, evidence, query = settings.network, dict(settings.evidence), settings.query
    if len(net[query].states) == 1:
        raise sc.InputError(f"{query} has only one state, so there is nothing to draw.")
    check_length(settings.sweeps, len(net) * (settings.chains + SCOUTS), "sweeps")
    question = Question.asked(net, query, evidence)
    trace = sc.network_gibbs(
        net,
        evidence,
        sweeps=settings.sweeps,
        chains=settings.chains,
        rng=settings.seed,
        start_draws=1 if settings.single else 64,
        blocks=not settings.single,
        progress=report_progress,
    )
    walk = Updates.of(trace, query)
    at = walk.endings
    last = walk.sweep[at] - 1
    running = trace.running(query, question.states[0])
    first_chain = trace.running_by_chain(query, question.states[0])[:, 0]

    doubt = trace.disagreement(query)
    withheld = bool(doubt) and not settings.single
    ending = f"After {{sweep:,}} sweeps the chains put {{asked}} at {question.readout().value}."
    warnings = [BROKEN * settings.single, question.declined]
    if doubt:
        ending = "Not converged after {sweep:,} sweeps: {doubt}."
    if withheld:
        warnings.append(f"Not converged: {doubt}. There is no estimate. Try more sweeps.")
    is_forced = np.array([np.count_nonzero(each.conditional) == 1 for each in walk.updates])
    forced = is_forced[walk.update] & (walk.phase == Phase.NORMALISE)
    verdict = "not converged" if doubt else "they agree"

    panels = {
        "graph": walk.graph(),
        "product": product_panel(walk),
        "result": _estimates(walk, question, "wrong" if settings.single else "estimate", withheld),
    }
    opening = _opening(walk, query)
    return Scene(
        panels=panels,
        grid=_grid(walk.drawing.is_small),
        phone_grid=["graph", "product"],
        steps=len(walk.phase) - 1,
        opening=opening,
        stops=_stops(walk, opening, forced),
        algorithm=ALGORITHM,
        line=Track(walk.phase - 1),
        caption=_captions(walk, forced, ending),
        fields={
            **walk.fields(),
            "sweep": Track(walk.sweep),
            "asked": question.name,
            "doubt": doubt or "",
            "estimate": np.nan if withheld else Track(running.value[last], at),
            "error": np.nan if withheld else Track(running.error[last], at),
            "own": Track(first_chain[last], at),
        },
        readouts=[
            question.readout("no estimate" if withheld else ""),
            Readout("from this chain alone", f"{{own:{question.format}}}"),
            Readout(f"all {trace.chains} chains", Track(["running", verdict], [0, at[-1]])),
        ],
        warning=" ".join(filter(None, warnings)),
        facts={
            "exact": question.truth,
            "estimate": np.nan if withheld else float(running.value[-1]),
            "error": np.nan if withheld else float(running.error[-1]),
            "own": float(first_chain[-1]),
            "chains": trace.chains,
            "scouts": SCOUTS,
            "converged": not doubt,
            "block_states": max(len(block.states) for block in trace.blocks),
        },
        samples=named_states(net, trace.history[1:, :, 0].T),
        code=[sweep, sc.network_gibbs, resampled_draws],
    )


def _captions(walk: Updates, forced: Bools, ending: str) -> Track:
    is_block = np.array([len(each.block.variables) > 1 for each in walk.updates])[walk.update]
    special = [is_block & (walk.phase == Phase.PICK), forced]
    pick = np.select(special, [len(Phase), len(Phase) + 1], walk.phase)
    pick[-1] = len(Phase) + 2
    return Track([*CAPTIONS, BLOCK_PICK, FORCED, ending], pick=pick)


def _opening(walk: Updates, query: str) -> int:
    """A finished update in the second sweep, just before the query's turn where there is one."""
    asked = walk.trace.net.index(query)
    turns = [asked in update.block.variables for update in walk.updates]
    picks = np.flatnonzero((walk.phase == Phase.PICK) & np.array(turns)[walk.update])
    later = picks[picks > 1]
    return int(later[:2][-1]) - 1 if len(later) else int(Phase.DRAW)


def _stops(walk: Updates, opening: int, forced: Bools) -> dict[int, str]:
    lines = ["The Markov blanket", "Its tables multiply", "The conditional", "The draw"]
    stops = dict(enumerate(lines, opening + 1))
    stuck = opening + np.flatnonzero(forced[opening:])[:2]
    late = walk.endings[np.searchsorted(walk.sweep[walk.endings], 30)]
    return (
        stops
        | dict.fromkeys(stuck.tolist(), "No other state is possible")
        | {int(late): "Whole sweeps"}
    )


def _grid(small: bool) -> list[str]:
    if small:
        return ["graph " * 3 + "product " * 5] * 3 + ["result " * 8] * 2
    return ["graph " * 3 + "product " * 2] * 3 + ["graph " * 3 + "result " * 2] * 2


def _estimates(walk: Updates, question: Question, color: str, withheld: bool) -> Panel:
    """A thin line for each chain's own estimate, and a thick one for their average."""
    trace, at = walk.trace, walk.endings
    done = walk.sweep[at]
    each = trace.running_by_chain(question.query, question.states[0])[done - 1, :DRAWN_CHAINS].T
    marks: list[Mark] = [
        Path(done, each, born=at, color="muted", width=1, opacity=0.25),
        Path(done, each[0], born=at, color="active", width=2),
    ]
    tip, names = Track(done, at), [("this chain", each[0], "active")]
    for state in () if withheld else question.states:
        running = trace.running(question.query, state)
        marks += estimate_marks(running, done, at, color)
        if len(question.states) == 1:
            names.append(("average", running.value[done - 1], color))
    for name, values, hue in names:
        marks.append(end_label(tip, Track(values, at), name, hue))
    return question.panel(marks, trace.sweeps, "sweeps")


def is_slow(settings: Settings) -> bool:
    net, evidence = settings.network, dict(settings.evidence)
    if len(net) > 40 or is_large(net, settings.query, evidence):
        return True
    observed = observe(net, evidence)
    try:
        blocks, _ = find_blocks(net, [table_factor(net, v, observed) for v in range(len(net))])
    except sc.BlockTooLarge:
        return settings.single
    choices = sum(6 + len(block.states) for block in blocks)
    return settings.sweeps * (5_000 + choices * (settings.chains + SCOUTS)) > 6_000_000


VIEW = View(
    id="network",
    tagline="Keep the evidence fixed, and redraw each other variable given its Markov blanket.",
    settings=Settings,
    build=build,
    heavy=is_slow,
    why=WHY,
    fails=FAILS,
)
