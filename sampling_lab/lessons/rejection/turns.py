"""Your turn: how high a dart goes, whether it is kept, and how likely that was."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from sampling_core.type_aliases import Floats
from sampling_lab.kit.decisions import in_full, keep_chance, said, under_the_bar
from sampling_lab.kit.one_dimension.choices import TargetAndProposal
from sampling_lab.kit.one_dimension.on_paper import proposed
from sampling_lab.kit.replay import asking, deciding
from sampling_lab.lessons.rejection.board import Board
from sampling_lab.scene import Task, Timeline, Turn


@np.errstate(over="ignore")
def _values(logs: Floats) -> list[float]:
    return list(np.exp(logs).tolist())


def turns(board: Board, timeline: Timeline) -> Iterator[Turn]:
    trace = board.trace
    for dart, start in enumerate(timeline.starts[:40].tolist()):
        logs = np.array([trace.log_u[dart], trace.log_p[dart], trace.log_kq[dart], trace.log_k])
        u, p, kq, k = _values(logs)
        if not (0 < k < np.inf and 0 < kq < np.inf and board.window.holds(trace.z[dart])):
            continue
        if dart % 2:
            yield Turn(start, start, keep_chance(p, kq / k, k, min(1, p / kq)))
        else:
            yield Turn(start, start + 1, _height(u, p, kq / k, k))
        outcomes = ["The proposal is accepted", "The proposal is rejected"]
        fate = under_the_bar(u, "p̃(z)", p, bool(trace.kept[dart]), outcomes, accepts_ties=True)
        yield Turn(start + 1, start + 2, fate)


def replayed_turns(
    settings: TargetAndProposal, board: Board, timeline: Timeline, numbers: Floats
) -> Iterator[Turn]:
    trace = board.trace
    for dart, start in enumerate(timeline.starts.tolist()):
        (first, second), name = numbers[2 * dart : 2 * dart + 2], f"proposal {dart + 1}"
        yield Turn(start - 1, start, proposed(settings, f"What is the value z of {name}?", first))
        p, kq, k = _values(np.array([trace.log_p[dart], trace.log_kq[dart], trace.log_k]))
        if not (0 < k < np.inf and 0 < kq < np.inf):
            continue
        chance = min(1, p / kq)
        givens = f"Here p̃(z) = {said(p)}, q(z) = {said(kq / k)} and k = {said(k)}."
        question = f"What is the acceptance probability of {name}?"
        yield Turn(start, start, asking(keep_chance(p, kq / k, k, chance), question, givens))
        fate = deciding(name, second, chance, bool(trace.kept[dart]), letter="v", accepts_ties=True)
        heights = (
            f" We could also compare the height u = v k q(z) = {in_full(second)} × {said(kq)} = "
            f"{said(second * kq)} with p̃(z) = {said(p)}."
        )
        yield Turn(start, start + 2, replace(fate, solution=fate.solution + heights))


def _height(u: float, p: float, q: float, k: float) -> Task:
    fraction = u / (k * q)
    return Task(
        f"At this proposal, p̃(z) = {said(p)} and q(z) = {said(q)}. The constant k is {said(k)}. "
        f"The computer generates a uniform number between 0 and 1, and gets v = {said(fraction)}. "
        "What is the dart's height u?",
        u,
        mistakes=[
            (fraction * q, "You left out k. The height of the envelope is k q(z)."),
            (
                fraction * p,
                "You multiplied by p̃(z), so every proposal would be accepted. Multiply by the "
                "height of the envelope instead.",
            ),
            (fraction, "You must multiply the uniform number by the height of the envelope."),
            (fraction * k, "You left out q(z). The height of the envelope is k q(z)."),
        ],
        hint="The height u must be uniform between 0 and the height of the envelope, k q(z).",
        solution=f"u = v k q(z) = {said(fraction)} × {said(k)} × {said(q)} = {said(u)}.",
    )
