"""One pass with evidence: reject the samples that contradict it, or clamp it and weigh them."""

import contextlib
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

import sampling_core as sc
from sampling_core.logs import log
from sampling_core.networks.forward import forward_pass
from sampling_core.networks.samples import nothing_kept
from sampling_lab.lessons.ancestral import stage
from sampling_lab.lessons.ancestral.methods import FAILS, LINES, METHODS, WHY, Method
from sampling_lab.lessons.ancestral.stack import stack_panel
from sampling_lab.lessons.ancestral.table import table_panel
from sampling_lab.lessons.ancestral.walk import Phase, Walk
from sampling_lab.lessons.lesson import View, report_progress
from sampling_lab.lessons.marks import limit_level, revealed, wrong_limit
from sampling_lab.lessons.networks import control
from sampling_lab.lessons.networks.answer import Question, check_length, estimate_marks
from sampling_lab.lessons.networks.graph import short
from sampling_lab.lessons.numbers import from_log
from sampling_lab.lessons.settings import choice, ladder, random_seed
from sampling_lab.scene import Mark, Panel, Readout, Scene, Track

FEW = 30
"""With fewer effective samples, the error bar itself is a poor estimate."""


@dataclass(frozen=True)
class Settings:
    network: sc.Network = control.network("sprinkler")
    evidence: control.Observations = control.evidence("Sprinkler=yes")
    query: str = control.query("Rain")
    method: str = choice("Method", {key: method.name for key, method in METHODS.items()})
    samples: int = ladder("Samples", 5_000, stage.SAMPLES)
    seed: int = random_seed()


def build(settings: Settings) -> Scene:
    net, evidence, n = settings.network, dict(settings.evidence), settings.samples
    method = METHODS[settings.method]
    check_length(n, len(net), "samples")
    question = Question.asked(net, settings.query, evidence)
    sampler = sc.likelihood_weighting if method.clamps else sc.ancestral_sample
    trace = sampler(net, evidence, n=n, rng=settings.seed, progress=report_progress)
    if method.broken:
        trace = trace.without_weights()
    walk = Walk.of(trace, settings.query, method.clamps)
    last, at = walk.counts - 1, walk.endings

    runs = [trace.running(settings.query, state) for state in question.states]
    kept, ess = np.cumsum(trace.kept)[last], sc.running_ess(trace.log_weights)[last]
    log_mean_weight = np.logaddexp.accumulate(trace.log_weights)[last] - np.log(walk.counts)
    mean_weights = [from_log(w) if w > -math.inf else "–" for w in log_mean_weight.tolist()]
    log_evidence = _log_evidence(net, evidence)
    limit = _limit_without_weights(net, question) if method.broken else math.nan
    weights = [from_log(each) for each in trace.log_weights[last].tolist()]
    verdicts = weights if method.clamps else np.where(trace.kept[last], "kept", "rejected").tolist()
    heading = "weight" if method.clamps else " "
    stack = stack_panel(walk, heading, verdicts) if walk.drawing.is_small else None
    weighs = method.clamps and not method.broken
    table = table_panel(walk, _weight_so_far(walk) if weighs else None)

    warnings = [method.warning, question.declined]
    ending = f"After {{sample:,}} samples {{asked}} is put at {question.readout().value}."
    if not kept[-1]:
        if isinstance(refusal := nothing_kept(net, evidence, n), sc.ImpossibleEvidence):
            raise refusal
        warnings.append(ending := str(refusal))
    elif ess[-1] < FEW:
        ending += " It rests on {ess:.0f} effective samples: too few to trust it or its error bar."
    return Scene(
        **stage.arranged(walk, table, stack, _estimates(walk, question, runs, limit)),
        **stage.timing(walk, LINES),
        algorithm=method.algorithm,
        caption=stage.captions(walk, method.captions, ending),
        fields={
            **stage.fields(walk, question, runs[0]),
            "seen": Track(
                [short(evidence.get(node.name, "")) for node in net.nodes], pick=walk.variable
            ),
            "weight": Track(weights, at),
            "mean_weight": Track(mean_weights, at),
            "kept": Track(kept, at),
            "share": Track(kept / walk.counts, at),
            "ess": Track(ess, at),
        },
        readouts=_readouts(question, method, walk, Track(kept > 0, at), log_evidence, limit),
        warning=" ".join(filter(None, warnings)),
        facts={
            "exact": question.truth,
            "estimate": float(runs[0].value[-1]),
            "limit": limit,
            "p_evidence": math.exp(log_evidence),
            "samples": n,
            "kept": int(kept[-1]),
            "share": kept[-1] / n,
            "ess": ess[-1],
            "ess_share": ess[-1] / n,
        },
        samples=_columns(trace),
        code=[sampler, forward_pass],
    )


def _readouts(
    question: Question,
    method: Method,
    walk: Walk,
    has_estimate: Track,
    log_evidence: float,
    limit: float,
) -> list[Readout]:
    texts = ["none kept: no estimate", str(question.readout().value)]
    estimate = question.readout(Track(texts, has_estimate.at, np.asarray(has_estimate.values)))
    if method.broken:
        wrong = format(limit, question.format) if question.exact else "another answer"
        return [estimate, wrong_limit(wrong, walk.detailed)]
    counted = "samples with weight above 0" if method.clamps else "samples kept"
    return [
        estimate,
        Readout("P(evidence)", "{mean_weight}", from_log(log_evidence) if question.exact else ""),
        Readout(counted, "{kept:,} ({share:.1%})"),
        Readout("effective sample size (ESS)", "{ess:,.0f} of {finished:,}"),
    ]


def _estimates(walk: Walk, question: Question, runs: list[sc.Running], limit: float) -> Panel:
    n, color = int(walk.counts[-1]), "estimate" if math.isnan(limit) else "wrong"
    marks: list[Mark] = []
    for running in runs:
        marks += estimate_marks(running, walk.counts, walk.endings, color)
    if not math.isnan(limit):
        marks += revealed(walk.detailed, *limit_level(limit, n, "wrong", "wrong"))
    return question.panel(marks, n, "samples")


def _weight_so_far(walk: Walk) -> Track:
    """As in "weight = 0.5 × 0.9 = 0.45", growing at each clamped node."""
    texts: list[str] = []
    factors: list[float] = []
    for step, sample in enumerate(walk.sample[: walk.detailed]):
        if step and sample != walk.sample[step - 1]:
            factors = []
        if walk.phase[step] == Phase.CLAMP:
            factors.append(walk.piece[1][step])
        terms = ["…"] * (len(factors) > 3) + [f"{p:.3g}" for p in factors[-3:]]
        working = f"{' × '.join(terms)} = " if len(factors) > 1 else ""
        texts.append(working + from_log(log(np.array(factors)).sum()))
        if walk.phase[step] == Phase.RECORD and (skipped := len(walk.observed) - len(factors)):
            texts[-1] = (
                f"{from_log(walk.trace.log_weights[sample])}, after {skipped:,} more factors"
            )
    texts += map(from_log, walk.trace.log_weights[walk.sample[walk.detailed :]].tolist())
    return Track([f"weight = {text}" for text in texts])


def _log_evidence(net: sc.Network, evidence: sc.Evidence) -> float:
    with contextlib.suppress(sc.TooLargeForExact):
        return sc.log_evidence_probability(net, evidence)
    return math.nan


def _limit_without_weights(net: sc.Network, question: Question) -> float:
    """Clamping alone samples the network in which no arrow leads into the evidence."""
    cut = [
        sc.Node(node.name, node.states, (), np.full(len(node.states), 1 / len(node.states)))
        if node.name in question.evidence
        else node
        for node in net.nodes
    ]
    with contextlib.suppress(sc.TooLargeForExact):
        posterior = sc.exact_posterior(sc.Network(cut), question.query, question.evidence)
        return posterior[question.states[0]]
    return math.nan


def _columns(trace: sc.NetworkSamples) -> dict[str, Any]:
    columns = stage.columns(trace)
    count = len(next(iter(columns.values())))
    name = "log weight"
    while name in columns:
        name += "*"
    return columns | {name: trace.log_weights[:count]}


VIEW = View(
    id="evidence",
    tagline="Evidence is what was seen. Reject samples that disagree, or hold it fixed and weigh.",
    settings=Settings,
    build=build,
    heavy=lambda s: stage.is_slow(s.network, s.query, dict(s.evidence), 3 * s.samples),
    why=WHY,
    fails=FAILS,
)
