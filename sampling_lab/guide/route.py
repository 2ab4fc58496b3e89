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
        }
        for stop in STOPS
        if stop.lesson.path == path
    ]


def onward(lesson: Lesson, experiment: Experiment) -> dict[str, str]:
    """The button after a result."""
    place = next(i for i, stop in enumerate(STOPS) if stop.experiment is experiment)
    for stop in STOPS[place + 1 :]:
        return {"label": "Next" if stop.lesson is lesson else "Next lesson", "link": stop.link}
    return {"label": "Flashcards", "link": "flashcards"}
