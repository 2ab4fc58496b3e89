"""The lectures that every visitor is offered: the shipped one and the course folder's."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from sampling_lab import course
from sampling_lab.lectures.lecture import Lecture, decode, parse_lecture

SHIPPED = Path(__file__).parent / "sampling.lecture.txt"


@dataclass(frozen=True)
class Shelf:
    lectures: dict[str, Lecture]
    problems: list[str]


def read_lecture(path: Path) -> Lecture:
    return parse_lecture(decode(path.read_bytes()), course.name_of(path))


@cache
def shelf() -> Shelf:
    offered, problems = course.read_all(course.current().lecture_files, read_lecture)
    lectures = {f"course-{name}": lecture for name, lecture in offered.items()}
    return Shelf(lectures | {"sampling": read_lecture(SHIPPED)}, problems)
