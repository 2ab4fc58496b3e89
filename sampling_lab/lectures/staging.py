"""A slide as the presenter's player takes it. The app, the offline file and the site use it."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from html import escape
from typing import Any
from urllib.parse import urlencode

import flashcards as fc
from sampling_core import InputError
from sampling_lab.kit.costly import elsewhere
from sampling_lab.kit.lesson import Selection
from sampling_lab.kit.packed_scene import PackedScene
from sampling_lab.lectures.lecture import Lecture
from sampling_lab.lectures.slide import Slide
from sampling_lab.markup import line_html
from sampling_lab.player import page
from sampling_lab.practice.calls import exercise_at
from sampling_lab.practice.paper import answer_text, setting_html
from sampling_lab.rooms.activities import ACTIVITIES
from sampling_lab.rooms.charts import LETTERS
from sampling_lab.scene import Panel, Phase, Scene, Task, Timeline, Turn
from sampling_lab.scene.packing import to_json
from sampling_lab.scene.tasks import Answer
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
    notice = f"<b>Answer: {line_html(told)}</b>" * bool(told) + slide.html(slide.explanation)
    return _asked(slide.question, choices, notice, **poll)


def whole_answers(task: Task) -> list[Answer]:
    """The right one among some wrong ones, for a reader or a phone that can pick only one."""
    if task.choices and not task.several:
        return [[place] for place in range(len(task.choices))]
    wrong = [answer for answer, _ in task.mistakes]
    if isinstance(task.answer, list):
        wrong += [sorted(set(task.answer) ^ {place}) for place in range(len(task.choices))]
    by_text: dict[str, Answer] = {}
    for answer in (task.answer, *wrong):
        by_text.setdefault(answer_text(task, answer), answer)
    return sorted(list(by_text.values())[:4])


def turn_of(slide: Slide, show: PackedScene) -> Turn:
    turns = json.loads(show.turns or "[]")
    if not 0 < (slide.turn or 0) <= len(turns):
        raise InputError(
            f"Line {slide.line}, “{slide.title}”: " * bool(slide.line)
            + f"The link asks for turn {slide.turn}, but this run has {len(turns)} turns."
        )
    before, after, task = turns[(slide.turn or 0) - 1]
    return Turn(before, after, Task.from_browser(task))


def cards_html(cards: Sequence[fc.Card]) -> str:
    """Each opens to show its answer."""

    def shown(card: fc.Card) -> str:
        front, back = line_html(" _____ ".join(card.parts)), line_html("; ".join(card.answers))
        return f'<details class="lab-card"><summary>{front}</summary><p>{back}</p></details>'

    return "".join(map(shown, cards))


def _task(task: Task, link: str = "") -> Staged:
    told = answer_text(task, task.answer)
    answers = whole_answers(task) if isinstance(task.answer, list) else []
    choices = [answer_text(task, each) for each in answers]
    question = task.question + f" (To within {task.within}.)" * bool(task.tolerance and not choices)
    right = [choices.index(told)] * 2 if isinstance(task.answer, list) else task.ends(task.answer)
    notice = f"<b>Answer: {escape(told)}.</b> {escape(task.solution)}"
    return _asked(question, choices, notice, right=list(right), link=link)


def _exercise(slide: Slide) -> Staged:
    task = exercise_at(slide.query).task
    link = f"practice?{urlencode({name: slide.query.get(name, '1') for name in ('kind', 'seed')})}"
    return {"board": slide.html(slide.text) + setting_html(task)} | _task(task, link)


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
    slide.check_shows(selection, show)
    staged: Staged = {"scene": show.scene, "start": slide.step, "shows": slide.shows}
    with suppress(InputError):
        staged["link"] = relative_link(selection, slide.step, brief=True)
    stock = selection.question(show.facts)
    if slide.turn:
        before, _, task = turn_of(slide, show)
        asking = replace(task, question=f"{task.setting} {task.question}".strip())
        staged |= _task(asking) | {"start": before}
    elif slide.question:
        staged |= elsewhere(_own_question, slide)
    elif stock and slide.asks_stock:
        right = None if stock.answer is None else [stock.answer] * 2
        staged |= _asked(stock.question, list(stock.choices), "", right=right)
        staged |= {"experiment": asdict(stock), "shows": slide.shows or selection.shows}
    if "poll" in staged:
        staged["poll"]["link"] = staged.get("link", "")
    return staged


def staged(slide: Slide, build: Builder) -> Staged:
    """A slide that cannot be shown says why, so that the lecture can go on."""
    about = {"title": slide.title, "scene": _blank()}
    try:
        # A picture fills the screen, so the text beside it is for the speaker to say.
        about["notes"] = elsewhere(slide.html, f"{slide.text * slide.has_picture}\n\n{slide.notes}")
        if slide.has_picture:
            return about | _lesson(slide, build)
        return about | elsewhere(_without_lesson, slide)
    except InputError as error:
        return {"notes": ""} | about | {"scene": _blank(str(error))}


def _without_lesson(slide: Slide) -> Staged:
    if slide.activity in ACTIVITIES:
        return _activity(slide)
    if slide.path == "practice":
        return _exercise(slide)
    board = slide.html(slide.text) + cards_html(slide.cards if slide.link else [])
    return {"board": board} | (_own_question(slide) if slide.question else {})


def lecture_page(lecture: Lecture, build: Builder) -> str:
    """All of a lecture in one page, which needs no server."""
    return page(lecture.title, {"slides": [staged(slide, build) for slide in lecture.slides]})
