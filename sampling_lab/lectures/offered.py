"""The lectures that every visitor is offered: the shipped ones and the course folder's."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path, PurePosixPath

from sampling_core import InputError
from sampling_lab import course, notation
from sampling_lab.guide.route import lesson_choice, lessons
from sampling_lab.kit.packed_scene import PackedScene
from sampling_lab.lectures.lecture import Lecture, decode, parse_lecture
from sampling_lab.lectures.slide import Slide
from sampling_lab.lectures.staging import turn_of
from sampling_lab.lessons import LESSONS

SHIPPED = Path(__file__).parent / "shipped"
CHAPTERS = ("rejection", "importance", "ancestral", "gibbs", "metropolis", "model")
"""The shipped ones. Each has the name of its lesson."""
ASSIGNMENT = (".assignment", ".assignment.txt")
OWN = "course-"
"""Stands before the names of the course folder's files."""
UNLISTED = "sampling"
"""Links to this one's scenes are in use, but the four others cover the same."""


@dataclass(frozen=True)
class Offered:
    chapters: dict[str, Lecture]
    """The way into the course, in order."""
    lectures: dict[str, Lecture]
    """Those that are listed, in order."""
    assignments: dict[str, Lecture]
    readable: dict[str, Lecture]
    """All of them, listed or not, since a link may lead to any."""
    problems: list[str]
    warnings: list[str]


def read_lecture(path: Path) -> Lecture:
    places = (place for place, file in course.current().lecture_files.items() if file == path)
    folder = str(PurePosixPath(next(places, "")).parent)
    text, is_named_so = decode(path.read_bytes()), path.name.lower().endswith(ASSIGNMENT)
    return parse_lecture(text, course.name_of(path), folder, is_assignment=is_named_so)


def _read_ours(path: Path) -> Lecture:
    """A chapter has the letters of its lesson. So has a lecture's scene, if it shows a lesson."""
    lecture, letters = read_lecture(path), notation.current()
    own = course.name_of(path) if path.parent != SHIPPED else ""
    texts = "title", "text", "question", "choices", "answer", "explanation", "notes"

    def worded(slide: Slide) -> Slide:
        lesson = own or slide.path
        return (letters.of(lesson) if lesson in LESSONS else letters).within(slide, *texts)

    return replace(lecture, slides=tuple(map(worded, lecture.slides)))


def _names(own: dict[str, Lecture], shipped: dict[str, Lecture]) -> dict[str, str]:
    """What the course file may call each. An own file's name hides the same name of ours."""
    names = {name: OWN + name for name in own}
    names |= {name: name for name in shipped if name not in own}
    for place, path in course.current().lecture_files.items():
        if (name := place if place in own else course.name_of(path)) in own:
            for other in (place, path.name, OWN + name, own[name].title):
                names.setdefault(other, OWN + name)
    return names


def _keeps_to_the_course(lecture: Lecture) -> bool:
    return all(slide.path in lessons() for slide in lecture.slides if slide.has_picture)


def _bad_scenes(name: str, lecture: Lecture) -> Iterator[str]:
    """An instructor should hear at the start of a missing network or turn."""
    for slide in (slide for slide in lecture.slides if slide.path in LESSONS):
        try:
            selection = slide.select(quickly="formula" in slide.query and not slide.turn)
            if slide.turn and not selection.view.heavy(selection.settings):
                turn_of(slide, PackedScene.of(selection.build()))
        except InputError as error:
            yield f"{name}: {error}"


@cache
def offered() -> Offered:
    own, problems = course.read_all(course.current().lecture_files, read_lecture)
    problems += [problem for name in own for problem in _bad_scenes(name, own[name])]
    warnings = [f"{name}: {warning}" for name in own for warning in own[name].warnings]
    ours = {n: _read_ours(SHIPPED.with_name("chapters") / f"{n}.lecture.txt") for n in CHAPTERS}
    shipped = {course.name_of(path): _read_ours(path) for path in SHIPPED.iterdir()}
    shipped = dict(sorted(shipped.items(), key=lambda pair: pair[1].title))
    every = ours | {OWN + name: lecture for name, lecture in own.items()} | shipped
    del shipped[UNLISTED]
    own = {name: lecture for name, lecture in own.items() if not lecture.is_assignment}

    def choose(label: str, known: dict[str, str], usual: list[str]) -> dict[str, Lecture]:
        choice = course.file().choose(label, known)
        problems.extend(choice.problems)
        return {name: every[name] for name in (usual if choice.chosen is None else choice.chosen)}

    problems += lesson_choice().problems + notation.choice().problems
    fitting = [name for name, lecture in shipped.items() if _keeps_to_the_course(lecture)]
    return Offered(
        choose(
            "chapters", _names(own, ours | shipped), [path for path in lessons() if path in ours]
        ),
        choose("lectures", _names(own, shipped | ours), [*(OWN + name for name in own), *fitting]),
        {name: lecture for name, lecture in every.items() if lecture.is_assignment},
        every,
        problems,
        warnings,
    )


def chapters() -> dict[str, Lecture]:
    return offered().chapters


def linked(name: str) -> str:
    """A link may call a course's file by its own name, as the course file does."""
    return next((each for each in (name, name.lower(), OWN + name) if each in readable()), name)


def first_chapter() -> str:
    return next(iter(chapters()), CHAPTERS[0])


def readable() -> dict[str, Lecture]:
    return offered().readable
