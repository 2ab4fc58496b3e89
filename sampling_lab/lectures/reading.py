"""A lecture as a chapter: text beside one picture. The app and the static site both show it."""

import re
from collections.abc import Callable, Sequence
from html import escape
from typing import Any
from urllib.parse import urlencode

from sampling_lab.guide.glossary import glossed
from sampling_lab.kit.lesson import Selection
from sampling_lab.lectures.lecture import Lecture
from sampling_lab.lectures.offered import CHAPTERS, chapters
from sampling_lab.lectures.slide import Slide
from sampling_lab.lectures.staging import Builder, cards_html, turn_of, whole_answers
from sampling_lab.lessons import LESSONS
from sampling_lab.markup import line_html
from sampling_lab.practice.calls import exercise_at
from sampling_lab.practice.paper import answer_text, setting_html
from sampling_lab.previews import sliders
from sampling_lab.rooms.activities import ACTIVITIES
from sampling_lab.scene import Task

Json = dict[str, Any]
Address = Callable[[str], str]
"""From a link within the app to where it leads from this page."""


def _unbroken(text: str) -> str:
    """As HTML, in which a formula such as p(x | y) = 1 is not broken across lines."""
    return re.sub(r" ([|=→]) ", "\xa0\\1\xa0", escape(text))


def chapter(name: str, lecture: Lecture, address: Address = str) -> Json:
    """All but the pictures, which are fetched as they come near. The speaker's notes stay out."""
    defined: set[str] = set()
    kicker, ways = "", []
    if name in (order := list(chapters())):
        number = order.index(name) + 1
        kicker = f"Chapter {number} of {len(order)}"
        ways = [
            (f"Next: {chapters()[n].title} →", f"read?{urlencode({'chapter': n})}")
            for n in order[number:][:1]
        ]
        ways = ways or [("Next: all the methods on one page →", "summary")]
    if name in CHAPTERS:
        ways.append((f"More experiments on {LESSONS[name].name}, in the lab", name))
    return {
        "id": name,
        "title": lecture.title,
        "kicker": kicker,
        "sections": [_section(slide, address, defined) for slide in lecture.slides],
        "ways": [(label, address(link)) for label, link in ways],
    }


def _section(slide: Slide, address: Address, defined: set[str]) -> Json:
    html = slide.html(glossed(slide.text, defined), address)
    section: Json = {"title": slide.title, "html": html}
    if slide.activity in ACTIVITIES:
        return section | {
            "html": f"{html}<p>The class takes part in this scene in a live room.</p>"
        }
    if slide.has_picture:
        section["picture"] = {"link": slide.link, "asksStock": slide.asks_stock}
    elif slide.path == "practice":
        section["question"] = _from_task(exercise_at(slide.query).task)
    elif slide.link:
        section |= {"cards": cards_html(slide.cards), "cardIds": [each.id for each in slide.cards]}
    if slide.question:
        is_number = bool(slide.right) and not slide.choices
        answer = slide.number if is_number else slide.answer
        told = f"<p><b>Answer:</b> {line_html(answer)}</p>" * bool(answer and not slide.choices)
        notice = told + slide.html(slide.explanation, address)
        choices = list(map(line_html, slide.choices))
        section["question"] = _asked(line_html(slide.question), choices, slide.right_choice, notice)
        section["question"] |= {"range": slide.right} if is_number else {}
    return section


def _asked(
    question: str, choices: Sequence[str], answer: int | None, notice: str, **more: Any
) -> Json:
    """Its texts are HTML."""
    return {"question": question, "choices": choices, "answer": answer, "notice": notice, **more}


def _from_task(task: Task) -> Json:
    """The choices for a number are the right one and those of the usual mistakes."""
    answers = whole_answers(task)
    causes = [next((why for wrong, why in task.mistakes if wrong == a), "") for a in answers]
    return _asked(
        _unbroken(task.question),
        [_unbroken(answer_text(task, each)) for each in answers] if answers[1:] else [],
        answers.index(task.answer) if answers[1:] else None,
        f"<p>{_unbroken(task.solution)}</p>",
        label="Your turn",
        setting=setting_html(task),
        causes=list(map(_unbroken, causes)),
    )


def sliders_of(slide: Slide, selection: Selection) -> list[Json]:
    return [each for each in sliders(selection) if each["setting"] in slide.shows]


def picture(link: str, asks_stock: bool, build: Builder) -> Json:
    """What a section shows of its run, and asks about it."""
    slide = Slide("this picture", link)
    selection = slide.select()
    run = build(selection)
    slide.check_shows(selection, run)
    about: Json = {
        "lesson": selection.lesson.path,
        "query": urlencode(selection.texts),
        "step": slide.step,
        "shows": slide.shows or selection.shows,
        "knobs": slide.shows,
        "sliders": sliders_of(slide, selection),
    }
    if slide.turn:
        before, after, task = turn_of(slide, run)
        about |= {"step": before, "question": _from_task(task) | {"then": after}}
    elif asks_stock and (stock := selection.question(run.facts)):
        choices, notice = list(map(_unbroken, stock.choices)), f"<p>{_unbroken(stock.notice)}</p>"
        asked = _asked(_unbroken(stock.question), choices, stock.answer, notice)
        about["question"] = asked | {"id": stock.id, "label": "Predict"}
    return about
