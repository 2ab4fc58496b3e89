"""An assignment's questions, as a student's page and the marking page both get them."""

import re
from urllib.parse import urlencode

from sampling_lab.assignments.remedies import remedy
from sampling_lab.kit.lesson import Selection
from sampling_lab.kit.packed_scene import PackedScene
from sampling_lab.lectures import reading
from sampling_lab.lectures.for_marks import question_id, seed_of, settings_of, wording_of
from sampling_lab.lectures.lecture import Lecture
from sampling_lab.lectures.reading import Address, Json
from sampling_lab.lectures.slide import Slide
from sampling_lab.lectures.staging import turn_of
from sampling_lab.markup import line_html
from sampling_lab.practice.kinds import KINDS
from sampling_lab.scene import Task
from sampling_lab.scene.tasks import tidy

VERSIONS = 25
"""Of each exercise. A student's file is marked by them, so they must stay as they are."""
LONGEST_WORDING = 2_500
"""In characters. So much of a question is copied into each file of answers."""
ROUNDED = re.compile(r"(?=.*[1-9][.,]?\d)[-−]?\d*(?:[.,](\d+)\s*%?|\s*%)")
"""A decimal or a percentage with at least two significant digits."""


def chapter(name: str, lecture: Lecture, address: Address = str) -> Json:
    """Any lecture as a chapter. An assignment also has `questions`, which replace its sections'."""
    shown = reading.chapter(name, lecture, address)
    if not lecture.is_assignment:
        return shown
    questions = []
    for place, (slide, section) in enumerate(zip(lecture.slides, shown["sections"], strict=True)):
        own = section.pop("question", None)
        if (filed_as := question_id(slide)) and (question := _question(slide, own)):
            here = f"read?{urlencode({'chapter': name, 'scene': place + 1})}"
            about = {"id": filed_as, "place": place, "title": slide.title, "scene": here}
            questions.append(about | question)
    return shown | {"kicker": "Assignment", "questions": questions}


def _question(slide: Slide, own: Json | None) -> Json | None:
    """Its `role` is "marked", "choice" (a prediction or an opinion) or "text"."""
    if slide.question and own:
        return _own(slide, own)
    if slide.path == "practice":
        kind = KINDS[slide.query["kind"]]
        tasks = [kind.exercise(seed_of(slide) * VERSIONS + v).task for v in range(VERSIONS)]
        return _marked(*tasks) | {"scene": remedy(kind)}
    selection = slide.select()
    run = PackedScene.of(selection.build())
    if slide.turn:
        before, after, task = turn_of(slide, run)
        scene = f"{slide.path}?{urlencode(selection.texts | {'step': str(before)})}"
        return _marked(task) | {"then": after, "scene": scene}
    return _prediction(slide, selection, run)


def _marked(*tasks: Task) -> Json:
    return {"role": "marked", "versions": [task.for_browser() for task in tasks]}


def _prediction(slide: Slide, selection: Selection, run: PackedScene) -> Json | None:
    if not (stock := selection.question(run.facts)):
        return None
    task = {"question": stock.question, "choices": stock.choices}
    asked = reading.picture(slide.link, True, lambda _: run)["question"]
    return {"role": "choice", "versions": [task], "html": asked}


def _own(slide: Slide, html: Json) -> Json:
    task = Task(slide.question, [], hint="", solution="", choices=slide.choices).for_browser()
    if slide.right:
        right = html["choices"][html["answer"]] if slide.choices else line_html(slide.number)
        explanation = html["notice"].partition("</p>")[2] if not slide.choices else html["notice"]
        html = html | {"notice": f"<p>The answer is “{right}”.</p>{explanation}"}
        task |= {"answer": [html["answer"]]} if slide.choices else _number(slide)
    role = "marked" if slide.right else "choice" if slide.choices else "text"
    scene = {"scene": f"{slide.path}?{settings_of(slide)}"} if slide.has_picture else {}
    wording = wording_of(slide)[:LONGEST_WORDING]
    return {"role": role, "versions": [task], "html": html, "wording": wording, **scene}


def _number(slide: Slide) -> Json:
    """Homework is no guess. With no margin given, we allow 1%, or the instructor's own rounding."""
    answer = sum(slide.right) / 2
    sent = Task("", answer, hint="", solution="").for_browser()
    is_percentage = slide.number.endswith("%")
    if slide.number != slide.answer:
        sent |= {"ends": [slide.right], "placeholder": "a number"}
    elif found := ROUNDED.fullmatch(slide.number):
        rounding = 0.5 / 10 ** (len(found[1] or "") + 2 * is_percentage)
        low, high = sent["ends"][0]
        sent["ends"][0] = min(low, tidy(answer - rounding)), max(high, tidy(answer + rounding))
    wanted = ("answer", "ends", "placeholder")
    return {name: sent[name] for name in wanted if name in sent} | {"is_percentage": is_percentage}
