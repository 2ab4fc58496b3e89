"""A prediction to make. Its right choice and its result come from the run on screen."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from types import SimpleNamespace
from typing import Any

import numpy as np

import sampling_core as sc
from sampling_lab.scene.numbers import fill


@dataclass(frozen=True)
class Question:
    """An experiment as asked about one run. It is plain data, for a page, a vote or a worksheet."""

    id: str
    """The lesson's path and the experiment's id, as in "rejection/envelope"."""
    settings: Mapping[str, str]
    """Those of the run, as a link has them."""
    question: str
    choices: Sequence[str]
    answer: int | None
    """The place, from 0, of the choice that the run bears out, if any."""
    notice: str


@dataclass(frozen=True)
class Experiment:
    """Its texts are plain, with the scene's `{fields}` filled in."""

    id: str
    name: str
    _: KW_ONLY
    view: str = ""
    """The lesson's first, if empty."""
    group: str = ""
    """A heading in the list of a lesson with over seven. It holds until the next one."""
    words: str = ""
    """What textbooks call its ideas, with commas between. Find looks for these first."""
    shows: str = ""
    """The panels and read-outs that its question needs, if they are not those of its view."""
    settings: Mapping[str, str | float | bool] = field(default_factory=dict)
    keeps_example: bool | None = None
    """Whether a visitor's own example replaces the experiment's. There is then no question.

    By default it does, unless that would change or hide one of `settings`.
    """
    question: str
    choices: Sequence[str]
    usual: int
    """The place, from 0, of the choice that most seeds bear out."""
    judge: Callable[[Any], int | bool | None]
    """From the run's facts, as attributes, to the choice that it bears out.

    Where bad luck would not make another choice right, it says whether the usual one held.
    """
    result: str
    """What this run did. It must be true on every seed."""
    moral: str
    """What that teaches. It is told only if the run went the usual way."""

    def answer(self, facts: Mapping[str, Any]) -> int | None:
        verdict = self.judge(SimpleNamespace(**facts))
        if isinstance(verdict, bool | np.bool_):
            return self.usual if verdict else None
        return verdict

    def asked(self, path: str, settings: Mapping[str, str], facts: Mapping[str, Any]) -> Question:
        answer, usual = self.answer(facts), self.choices[self.usual]
        unusual = f"This run is unusual. With most seeds the answer is “{usual}”, so try another."
        notice = f"{self.result} {self.moral if answer == self.usual else unusual}"
        question, notice, *choices = (
            fill(t, facts) for t in (self.question, notice, *self.choices)
        )
        return Question(f"{path}/{self.id}", settings, question, choices, answer, notice)


def nearest(value: float, choices: Sequence[float]) -> int | None:
    """The place of the choice nearest to a measurement. NaN is near to none."""
    return None if np.isnan(value) else int(np.abs(np.subtract(choices, value)).argmin())


def nearest_in_size(value: float, choices: Sequence[float]) -> int | None:
    """The same by ratio: 40 is nearer to 100 than to 1."""
    return nearest(np.log(np.maximum(value, 1e-300)), np.log(choices).tolist())


def agrees(estimate: sc.Estimate[float], exact: float) -> bool:
    """An estimate with no error bar agrees with nothing."""
    return abs(estimate.value - exact) < 4 * estimate.error
