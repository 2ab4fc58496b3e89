"""What the site holds, and the file to which each link of the app leads there."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from urllib.parse import parse_qsl, urlencode

from sampling_lab.guide.route import lessons
from sampling_lab.lectures.lecture import Lecture
from sampling_lab.lectures.offered import OWN, chapters, first_chapter, linked, offered, readable
from sampling_lab.lectures.slide import Slide
from sampling_lab.practice.kinds import KINDS
from sampling_lab.rooms.activities import ACTIVITIES

PAGES = {".": "index.html", "summary": "summary.html", "glossary": "glossary.html"}


@cache
def stems() -> dict[str, str]:
    """By lecture. A course file's name may hold anything, and two may differ only in case."""
    found: dict[str, str] = {}
    for name in chapters() | offered().lectures | offered().assignments:
        stem = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:80]
        while stem in found.values():
            stem += "-2"
        found[name] = stem
    return found


def _is_shown(name: str, slide: Slide) -> bool:
    """Our scenes for a live room are left out. An instructor's own lecture stays whole."""
    return name.startswith(OWN) or slide.activity not in ACTIVITIES


def lecture_named(name: str) -> Lecture:
    whole = readable()[name]
    return replace(whole, slides=tuple(each for each in whole.slides if _is_shown(name, each)))


@cache
def kinds() -> list[str]:
    return [kind.id for path in lessons() for kind in KINDS.values() if kind.lesson == path]


def address(link: str, top: str = "") -> str:
    """From a page whose way to the top folder is `top`. It is empty if the site lacks the page."""
    file = _file(link)
    return file and top + file


from_folder: Callable[[str], str] = partial(address, top="../")


def _file(link: str) -> str:
    link, mark, fragment = link.partition("#")
    path, _, asked = link.partition("?")
    query = dict(parse_qsl(asked))
    if path in lessons():
        selection = lessons()[path].select(query)
        known, first = selection.lesson.experiments, selection.lesson.views[0].id
        alike = (each for each in known if (each.view or first) == selection.view.id)
        return f"{path}/{(selection.experiment or next(alike, known[0])).id}.html"
    if path == "read" and (name := linked(query.get("chapter", first_chapter()))) in stems():
        scene = query.get("scene", "")
        slides = readable()[name].slides[: int(scene) if re.fullmatch(r"\d{1,9}", scene) else 0]
        number = sum(_is_shown(name, each) for each in slides)
        return f"read/{stems()[name]}.html" + f"#{number}" * bool(number)
    if path == "practice" and kinds() and query.get("kind", kinds()[0]) in kinds():
        return "practice.html" + f"#{urlencode(query)}" * bool(query)
    if path == "present" and offered().lectures:
        return "lectures.html"
    return PAGES[path] + mark + fragment if path in PAGES else ""
