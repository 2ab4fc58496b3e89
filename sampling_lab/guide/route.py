"""The experiments in order, as the browser lists them, and where each leads."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from sampling_lab.kit import Experiment, Lesson
from sampling_lab.lessons import LESSONS


@dataclass(frozen=True)
class Stop:
    lesson: Lesson
    experiment: Experiment

    @property
    def link(self) -> str:
        return f"{self.lesson.path}?experiment={self.experiment.id}"


STOPS = [Stop(lesson, each) for lesson in LESSONS.values() for each in lesson.experiments]


@cache
def listed(path: str) -> list[dict[str, Any]]:
    """A lesson's experiments. `id` is that of the question, under which a tick is kept."""
    return [
        {
            "id": f"{path}/{stop.experiment.id}",
            "name": stop.experiment.name,
            "link": stop.link,
            "group": stop.experiment.group,
            "isCore": stop.experiment.is_core,
        }
        for stop in STOPS
        if stop.lesson.path == path
    ]


def onward(lesson: Lesson, experiment: Experiment) -> list[dict[str, str]]:
    """The buttons after a result. Where the core route skips ahead, it comes first."""
    place = next(i for i, stop in enumerate(STOPS) if stop.experiment is experiment)
    ahead = STOPS[place + 1 :]
    if not ahead:
        return [{"label": "Flashcards", "link": "flashcards"}]
    label = "Next" if ahead[0].lesson is lesson else "Next lesson"
    buttons = [{"label": label, "link": ahead[0].link}]
    core = next((stop for stop in ahead if stop.experiment.is_core), None)
    if not experiment.is_core or core is ahead[0]:
        return buttons
    skip = {"label": "Next in the core", "link": core.link} if core else None
    more = {"label": "More on this", "link": ahead[0].link}
    return [skip or {"label": "Core done: sum it up", "link": "summary"}, more]
