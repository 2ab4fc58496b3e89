"""A slide as the presenter's player takes it. The app, the offline file and the site use it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from html import escape
from typing import Any
from urllib.parse import urlencode

from sampling_core import InputError
from sampling_lab.kit.costly import elsewhere
from sampling_lab.kit.lesson import Selection
from sampling_lab.kit.packed_scene import PackedScene
from sampling_lab.lectures.lecture import Lecture, Slide
from sampling_lab.markup import line_html, slide_html
from sampling_lab.player import page
from sampling_lab.practice.calls import exercise_at
from sampling_lab.practice.paper import answer_text, setting_html
from sampling_lab.rooms.activities import ACTIVITIES
from sampling_lab.rooms.charts import LETTERS
from sampling_lab.scene import Panel, Phase, Scene, Timeline
from sampling_lab.scene.packing import to_json
from sampling_lab.sharing.links import relative_link

Staged = dict[str, Any]
"""`experiment` is the question as the projector shows it, and `poll` as a room needs it."""
Builder = Callable[[Selection], PackedScene]


def _blank(warning: str = "") -> str:
    timeline = Timeline.of({"start": Phase("", "")}, [])
    return to_json(Scene(timeline, {"nothing": Panel([])}, warning=warning))


def _asked(question: str, choices: list[str], notice: str, **poll: Any) -> Staged:
    """The notice is HTML. A poll's `right` is the lowest and the highest answer that counts."""
    shown = {"question": line_html(question), "choices": list(map(line_html, choices))}
    kind = "choice" if choices else "number" if poll.get("right") else "open"
    return {
        "experiment": shown | {"notice": notice, "isHtml": True},
        "poll": {"kind": kind, "question": question, "choices": choices, **poll},
    }


def _own_question(slide: Slide) -> Staged:
    choices, told = list(slide.choices[: len(LETTERS)]), slide.answer
    poll = {"right": list(slide.right)} if slide.right else {}
    if choices and slide.right:
        told = f"{LETTERS[int(slide.right[0])]}. {choices[int(slide.right[0])]}"
    notice = line_html(slide.question) + f" <b>Answer: {line_html(told)}</b>" * bool(told)
    return _asked(slide.question, choices, notice, **poll)


def _exercise(slide: Slide) -> Staged:
    """A phone votes for one thing, so where several boxes are right it is offered whole answers."""
    task = exercise_at(slide.query).task
    told, choices = answer_text(task, task.answer), list(task.choices)
    question = task.question + f" (To within {task.tolerance:.0%}.)" * bool(
        task.tolerance and not choices
    )
    if isinstance(task.answer, list):
        if task.several:
            flipped = [sorted(set(task.answer) ^ {place}) for place in range(len(choices))]
            answers = [task.answer, *(wrong for wrong, _ in task.mistakes), *flipped]
            choices = sorted(list(dict.fromkeys(answer_text(task, each) for each in answers))[:4])
        right: list[float] = [choices.index(told)] * 2
    else:
        right = list(task.ends(task.answer))
    notice = f"<b>Answer: {escape(told)}.</b> {escape(task.solution)}"
    link = f"practice?{urlencode({name: slide.query.get(name, '1') for name in ('kind', 'seed')})}"
    return {"board": setting_html(task)} | _asked(question, choices, notice, right=right, link=link)


def _activity(slide: Slide) -> Staged:
    activity = ACTIVITIES[slide.activity]
    staged = _asked(slide.question or activity.question, [], escape(activity.moral))
    staged["poll"]["kind"] = slide.activity
    if activity.draw is None:
        return staged | {
            "board": "<p class='lab-roomless'>In a live room, each phone gets a square to tap.</p>"
        }
    return staged | {"scene": to_json(activity.rehearsal()), "start": 0, "hidesAnswer": True}


def _lesson(slide: Slide, build: Builder) -> Staged:
    selection = slide.select()
    show = build(selection)
    staged: Staged = {"scene": show.scene, "start": slide.step}
    with suppress(InputError):
        staged["link"] = relative_link(selection, slide.step, brief=True)
    stock = selection.question(show.facts)
    if slide.question and (
        slide.choices or slide.answer or not stock or slide.question != stock.question
    ):
        staged |= elsewhere(_own_question, slide)
    elif stock:
        right = None if stock.answer is None else [stock.answer] * 2
        staged |= _asked(stock.question, list(stock.choices), "", right=right)
        staged["experiment"] = asdict(stock)
    if "poll" in staged:
        staged["poll"]["link"] = staged.get("link", "")
    return staged


def staged(slide: Slide, build: Builder) -> Staged:
    """A slide that cannot be shown says why, so that the lecture can go on."""
    about = {"title": slide.title, "scene": _blank()}
    try:
        about["notes"] = elsewhere(slide_html, slide.notes)
        is_lesson = slide.link and slide.path != "practice" and slide.activity not in ACTIVITIES
        return about | (_lesson(slide, build) if is_lesson else elsewhere(_without_lesson, slide))
    except InputError as error:
        return {"notes": ""} | about | {"scene": _blank(str(error))}


def _without_lesson(slide: Slide) -> Staged:
    if slide.activity in ACTIVITIES:
        return _activity(slide)
    if slide.link:
        return _exercise(slide)
    return {"board": slide_html(slide.text)} | (_own_question(slide) if slide.question else {})


def lecture_page(lecture: Lecture, build: Builder, *, with_notes: bool = True, **how: Any) -> str:
    """All of a lecture in one page, which needs no server."""
    slides = [
        staged(slide, build) | ({} if with_notes else {"notes": ""}) for slide in lecture.slides
    ]
    return page(lecture.title, {"slides": slides}, **how)
