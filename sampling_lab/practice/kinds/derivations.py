"""Exercises on the chapters' derivations: find the missing line, or the first faulty one."""

import re
from collections.abc import Sequence
from functools import partial

from numpy.random import Generator

from sampling_lab.practice.derivation_texts import DERIVATIONS, Derivation
from sampling_lab.practice.exercise import KINDS, Draft, Kind, one_of
from sampling_lab.scene import Given, Task

NAMES = {
    "rejection": "Deriving why rejection sampling works",
    "importance": "Deriving the bias and variance",
    "ancestral": "Deriving the likelihood weight",
    "gibbs": "Deriving the Gibbs update",
    "metropolis": "Deriving detailed balance",
}
MISSING = "?"


def _unbroken(text: str) -> str:
    """On a narrow screen, q(z | z′) and T(z → z′) stay in one piece."""
    return re.sub(r" ([|→]) ", "\u00a0\\1\u00a0", text)


def _table(statements: Sequence[str]) -> Given:
    cells = [[str(n), _unbroken(each)] for n, each in enumerate(statements, start=1)]
    return Given(["line", "statement"], cells)


def missing_line(derivations: Sequence[Derivation], rng: Generator) -> Draft:
    setting, lines, conclusion = one_of(rng, derivations)
    gap = lines[place := int(rng.integers(len(lines)))]
    sides = [gap.right, *(slip.right for slip in gap.slips)]
    offered = [sides[i] for i in rng.permutation(len(sides))]
    task = Task(
        f"Line {place + 1} of this derivation is missing. Which of these is the correct line?",
        [offered.index(gap.right)],
        setting=_unbroken(setting),
        tables=[_table([MISSING if ln is gap else f"{ln.left} {ln.right}" for ln in lines])],
        choices=[_unbroken(f"{gap.left} {side}") for side in offered],
        mistakes=[([offered.index(slip.right)], slip.why) for slip in gap.slips],
        hint=gap.reason,
        solution=f"{gap.reason} Line {place + 1} is: {gap.left} {gap.right}. {conclusion}",
    )
    return Draft(task, None)


def faulty_line(derivations: Sequence[Derivation], rng: Generator) -> Draft:
    setting, lines, _ = one_of(rng, derivations)
    fault = lines[place := int(rng.integers(len(lines)))]
    slip = one_of(rng, fault.slips)
    sides = [*(each.right for each in lines[:place]), slip.right, *slip.later]
    shown = lines[: len(sides)]
    verdicts = [
        f"Line {n + 1} is correct. {each.reason}"
        if n < place
        else f"Line {n + 1} adds no new mistake. The mistake is in an earlier line."
        for n, each in enumerate(shown)
    ]
    steps = " ".join(f"Line {n}: {each.reason}" for n, each in enumerate(shown, start=1))
    task = Task(
        "Exactly one line of this derivation introduces a mistake. Later lines may be wrong too, "
        "because they use that line. Which is the first line that is wrong?",
        [place],
        setting=_unbroken(setting),
        tables=[_table([f"{ln.left} {side}" for ln, side in zip(shown, sides, strict=True)])],
        choices=[f"Line {n + 1}" for n in range(len(shown))],
        mistakes=[([n], words) for n, words in enumerate(verdicts) if n != place],
        hint=f"Here is what each line should do. {steps}",
        solution=f"The first wrong line is line {place + 1}. {slip.why} The correct line is: "
        f"{fault.left} {fault.right}. {fault.reason}",
    )
    return Draft(task, None)


for _lesson, _each in DERIVATIONS.items():
    _id, _forms = f"derive-{_lesson}", (partial(faulty_line, _each), partial(missing_line, _each))
    KINDS[_id] = Kind(_id, _lesson, NAMES[_lesson], *_forms)
