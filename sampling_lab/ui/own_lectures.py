"""The instructor's own lectures, which their browser keeps as the text of their files."""

from dataclasses import dataclass

from sampling_core import InputError
from sampling_lab.lectures.lecture import Lecture, parse_lecture
from sampling_lab.server.jobs import in_worker
from sampling_lab.ui.frame import page_memory
from sampling_lab.ui.shelf import Shelf

MINE = "mine"
"""In a link, `mine:ID` is one of them, and `mine` the one used last."""


@dataclass(frozen=True)
class Reading:
    lecture: Lecture | None
    """While the text has a mistake, the last good reading of it stays on the stage."""
    problem: str = ""


def read_own(shelf: Shelf, key: str) -> Reading:
    """Parsed once for each text."""
    kept = shelf.items[key]
    last: tuple[str, Reading] = page_memory().get(f"lecture {key}", ("", Reading(None)))
    revision, reading = last
    if revision != kept.revision:
        try:
            lecture = in_worker(parse_lecture, kept.text, kept.name)
            reading = Reading(lecture, " ".join(lecture.warnings[:3]))
        except InputError as error:
            reading = Reading(reading.lecture, str(error))
        page_memory()[f"lecture {key}"] = kept.revision, reading
    return reading
