"""A lecture, read from its text."""

import re
from dataclasses import dataclass, replace
from textwrap import dedent

from flashcards import splitter
from sampling_core import InputError
from sampling_core.text import decoded
from sampling_lab.lectures.for_marks import check_distinct, doubt_about_answer
from sampling_lab.lectures.pictures import missing_pictures
from sampling_lab.lectures.slide import Slide
from sampling_lab.lectures.text import FORMAT, LABELS, Block, Outline, check_size, outline_of
from sampling_lab.markup import no_picture
from sampling_lab.practice.calls import exercise_at
from sampling_lab.rooms.activities import ACTIVITIES
from sampling_lab.rooms.charts import LETTERS
from sampling_lab.rooms.polls import LONGEST_TEXT
from sampling_lab.scene.tasks import tidy

SPACED_BAR = r"(?<!\S)\|(?!\S)"
UNSHOWN = (
    "this line is above the first scene, so nobody sees it. Give a title with “lecture:” or "
    "“assignment:”, and put any other text in a scene."
)


@dataclass(frozen=True)
class Lecture:
    title: str
    slides: tuple[Slide, ...]
    warnings: tuple[str, ...] = ()
    is_assignment: bool = False


def decode(data: bytes) -> str:
    check_size(len(data))
    return decoded(data, "This is not a text file. Save the lecture as plain text.")


def parse_lecture(
    text: str, title: str = "Untitled lecture", folder: str = "", *, is_assignment: bool = False
) -> Lecture:
    """Raises `InputError` with the line."""
    outline = outline_of(text)
    if not outline.blocks:
        raise InputError("The lecture has no scene. Start each with a “# title” line.")
    # Beside a “lecture:” line, “Assignment: read the notes” is only a remark.
    is_assignment |= outline.assignment is not None and not outline.title
    if is_assignment:
        outline.format = FORMAT  # Marks depend on it, so what is in doubt is refused.
    slides = tuple(_slide(block, outline, folder) for block in outline.blocks)
    if is_assignment:
        check_distinct(slides)
        for block, slide in zip(outline.blocks, slides, strict=True):
            if doubt := doubt_about_answer(slide):
                outline.complain(block.lines["answer"], doubt)
    texts = (text for block in outline.blocks for text in block.fields.values())
    warnings = [*outline.warnings, *map(no_picture, missing_pictures(texts, folder))]
    warnings += [words for slide in slides for words in slide.guesses]
    if is_assignment or not outline.title:
        warnings += [f"Line {number}: {UNSHOWN}" for number in outline.remarks]
    title = outline.title or outline.assignment or title
    return Lecture(title, slides, tuple(warnings), is_assignment)


def _slide(block: Block, outline: Outline, folder: str) -> Slide:
    given, lines = dict.fromkeys(LABELS, "") | block.fields, block.lines
    answer, _, explanation = given["answer"].partition("\n")
    slide = Slide(
        block.title,
        given["link"].strip("<>\"'“”"),
        given["ask"],
        lines.get("link", block.start),
        given["text"],
        _choices(given["choices"], answer, block.lists_choices),
        answer,
        given["notes"],
        given["class"].lower(),
        block.prints,
        explanation=dedent(explanation).strip(),
        folder=folder,
    )
    faults = {
        "class": slide.activity not in ("", *ACTIVITIES)
        and f"“class:” must be one of {', '.join(ACTIVITIES)}.",
        "text": bool(slide.activity)
        and "a scene with “class:” has no text. Give the text a “# title” of its own.",
        "choices": not 2 <= len(slide.choices) <= len(LETTERS)
        and f"give 2 to {len(LETTERS)} choices, with | between them or one on each line.",
        "answer": bool(slide.choices or re.fullmatch("[A-H]", slide.answer))
        and slide.right_choice is None
        and "the answer must be one of the “choices:”, or its letter.",
        "ask": len(slide.question + "".join(slide.choices)) > LONGEST_TEXT
        and f"a question with its choices may have {LONGEST_TEXT:,} characters.",
    }  # fmt: skip
    for label, fault in faults.items():
        if fault and given[label]:
            outline.complain(lines[label], fault)
    if (slide.choices or slide.answer) and not slide.question:
        outline.complain(block.start, "this scene has choices or an answer, and no “ask:” line.")
    if slide.path in ("practice", "flashcards"):
        try:
            _ = exercise_at(slide.query) if slide.path == "practice" else slide.cards
        except InputError as error:
            raise InputError(f"Line {slide.line}, “{slide.title}”: {error}") from None
    elif slide.link or not (slide.text or slide.question or slide.activity):
        slide.select(quickly=True)
    return replace(slide, right=_right_votes(slide))


def _right_votes(slide: Slide) -> tuple[float, ...]:
    if (place := slide.right_choice) is not None and place < len(LETTERS):
        return place, place
    if slide.answer and not slide.choices and (number := slide.right_number):
        return tuple(tidy(number[0] + sign * number[1]) for sign in (-1, 1))
    return ()


def _choices(text: str, answer: str, is_list: bool) -> tuple[str, ...]:
    """They stand on lines of their own, or between bars, or else semicolons or commas."""

    def cut(mark: str) -> tuple[str, ...]:
        parts = (part.strip() for part in splitter.split(text, mark))
        return tuple(filter(None, (re.sub(r"^([-*•]|[A-Ha-h][.)])\s+", "", p) for p in parts)))

    outside = splitter.outside(text)
    bar = SPACED_BAR if re.search(SPACED_BAR, outside) else r"\|"
    if "\n" not in text:
        return cut(bar if "|" in outside else ";" if ";" in outside else r"(?<!\d),|,(?!\d{3}\b)")
    lines, run_on = cut("\n"), cut(f"\n|{SPACED_BAR}")
    # A row of choices may run on over more lines, if that is plain from its bars or its answer.
    is_row = re.search(r"(?m) \|$|^\| |\A.* \| .* \| ", outside)
    return run_on if not is_list and (is_row or answer in set(run_on) - set(lines)) else lines
