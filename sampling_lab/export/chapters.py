"""A lecture on the site: as a chapter, and as slides. The speaker's notes are not published."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from hashlib import sha256
from typing import Any
from urllib.parse import urlencode

from sampling_core import InputError
from sampling_lab import player
from sampling_lab.assignments import questions
from sampling_lab.export.addresses import from_folder, lecture_named, stems
from sampling_lab.export.runs import Makers, script, with_few_places
from sampling_lab.export.wording import relinked, reworded
from sampling_lab.kit.lesson import Selection
from sampling_lab.lectures import reading
from sampling_lab.lectures.calls import built
from sampling_lab.lectures.lecture import Lecture
from sampling_lab.lectures.offered import OWN, offered
from sampling_lab.lectures.slide import Slide
from sampling_lab.lectures.staging import staged
from sampling_lab.previews import run_json

FRAME = {"header": '<a href="../index.html">Start</a>', "shared_at": "../assets/"}


def makers() -> Makers:
    made: Makers = {}
    for name, stem in stems().items():
        lecture = lecture_named(name)
        if not name.startswith(OWN):  # Its Markdown must be reworded before terms are marked in it.
            slides = (replace(each, text=reworded(each.text)) for each in lecture.slides)
            lecture = replace(lecture, slides=tuple(slides))
        made[f"read/{stem}.html"] = partial(_chapter, name, lecture)
        if name in offered().lectures:
            made[f"lectures/{stem}.html"] = partial(_slides, lecture)
        made |= {_file(run): partial(_script, run) for run in _runs(lecture)}
    return made


def _slides(lecture: Lecture) -> str:
    slides = []
    for slide in lecture.slides:
        shown = staged(slide, built) | {"notes": ""}
        ours = {key: shown[key] for key in ("scene", "experiment", "poll") if key in shown}
        slides.append(shown | reworded({"scene": shown["scene"]} if slide.question else ours))
    return player.page(lecture.title, {"slides": relinked(slides, from_folder)}, **FRAME)


def _chapter(name: str, lecture: Lecture) -> str:
    chapter = questions.chapter(name, lecture, from_folder)
    ways = [*chapter["ways"], ("Back to Start", from_folder("."))]
    chapter["ways"] = [(label, href) for label, href in ways if href]
    for slide, section in zip(lecture.slides, chapter["sections"], strict=True):
        if slide.has_picture:
            section["picture"] = reworded(_picture(slide))
    for question in chapter.get("questions", ()):
        if "html" in question and "wording" not in question:
            question["html"] = reworded(question["html"])
    return player.page(lecture.title, {"chapter": relinked(chapter)}, **FRAME)


def _picture(slide: Slide) -> dict[str, Any]:
    try:
        about, selection = reading.picture(slide.link, slide.asks_stock, built), slide.select()
    except InputError as error:
        return {"problem": str(error)}
    slider, runs = _slider(slide)
    lab = from_folder(f"{slide.path}?{urlencode(selection.texts)}")
    return about | {
        "sliders": [slider] if slider else [],
        "files": {change: f"../{_file(run)}" for change, run in {"": selection, **runs}.items()},
        "lab": lab if selection.experiment else "",  # The site's lab has no other runs.
    }


def _slider(slide: Slide) -> tuple[dict[str, Any] | None, dict[str, Selection]]:
    """The first that the picture's link names."""
    selection = slide.select()
    if not (sliders := reading.sliders_of(slide, selection)):
        return None, {}
    first = min(sliders, key=lambda each: slide.shows.index(each["setting"]))
    return with_few_places(first, selection)


def _runs(lecture: Lecture) -> Iterator[Selection]:
    for slide in lecture.slides:
        try:
            yield from (slide.select(), *_slider(slide)[1].values()) if slide.has_picture else ()
        except InputError:  # The chapter says why.
            continue


def _file(run: Selection) -> str:
    return f"runs/{run.lesson.path}-{sha256(urlencode(run.texts).encode()).hexdigest()[:16]}.js"


def _script(run: Selection) -> str:
    try:
        return script(run_json(run, reworded(built(run).scene)))
    except InputError as error:
        return script(json.dumps({"problem": str(error)}))
