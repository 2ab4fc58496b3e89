"""Mounts Practice, and the tab that leads to it from a lesson."""

from sampling_lab.kit import Lesson
from sampling_lab.lessons import LESSONS
from sampling_lab.practice.kinds import KINDS
from sampling_lab.ui import component


def _listed(path: str = "") -> list[dict[str, str]]:
    return [
        {"id": kind.id, "name": kind.name, "lesson": LESSONS[kind.lesson].name}
        for kind in KINDS.values()
        if path in ("", kind.lesson)
    ]


def practice_page() -> None:
    component.mount("practice/practice.js", "practice", {"kinds": _listed()})


def your_turn(lesson: Lesson, *, has_turns: bool) -> None:
    first = f"{lesson.path}?experiment={lesson.by_hand}" if lesson.by_hand else ""
    data = {"hasTurns": has_turns, "first": first, "kinds": _listed(lesson.path)}
    component.mount("practice/offer.js", f"turn-{lesson.path}", data)
