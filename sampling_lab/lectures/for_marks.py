"""What an assignment's answers are filed under, and what would make its marks doubtful."""

import re
from collections.abc import Iterable
from urllib.parse import unquote_plus, urlencode
from zlib import crc32

from sampling_core import InputError
from sampling_lab.lectures.slide import Slide
from sampling_lab.rooms.activities import ACTIVITIES

IN_WORDS = "If students should answer in words, begin your answer with another word."
LOOKS = ("show", "only", "step")
"""What a link may change without changing its question."""


def question_id(slide: Slide) -> str:
    """It depends only on what is asked, so a scene may be moved or given another title."""
    if slide.activity in ACTIVITIES:
        return ""
    if slide.question:
        return f"own/{_checksum(''.join(wording_of(slide).split()))}"
    if slide.path == "practice":
        return f"exercise/{slide.query['kind']}/{seed_of(slide)}"
    if slide.has_picture and (slide.turn or slide.asks_stock):
        return f"{slide.path}/{_checksum(settings_of(slide))}"
    return ""


def wording_of(own: Slide) -> str:
    """An instructor's question may depend on its scene's text and picture."""
    return f"{own.question}\n{own.text}\n{own.path} {unquote_plus(settings_of(own))}".strip()


def seed_of(exercise: Slide) -> int:
    return int(exercise.query.get("seed", 1))


def settings_of(slide: Slide) -> str:
    return urlencode(sorted(pair for pair in slide.query.items() if pair[0] not in LOOKS))


def _checksum(text: str) -> str:
    return f"{crc32(ascii(text).encode()):08x}"


def check_distinct(slides: Iterable[Slide]) -> None:
    """Otherwise an answer could be filed under the wrong one, once the scenes are moved."""
    lines: dict[str, int] = {}
    for slide in slides:
        name = question_id(slide)
        if name and (first := lines.setdefault(name, slide.line)) != slide.line:
            remedy = "Change its words or its link, so that the two answers can be told apart."
            if name.startswith("exercise/"):
                link = f"/practice?kind={slide.query['kind']}&seed={seed_of(slide) + slide.line}"
                remedy = f"For another exercise of this kind, use another seed, as in {link}."
            where = f"Line {slide.line}, “{slide.title}”"
            raise InputError(f"{where}: this scene asks the same as line {first}. {remedy}")


def doubt_about_answer(slide: Slide) -> str:
    """It looks as if it should be marked, but would not be, or not as it was meant."""
    if slide.choices:
        return ""
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", slide.number):
        whole, decimal = (slide.number.replace(",", mark) for mark in ("", "."))
        return f"“{slide.number}” could mean two numbers. Write {whole} or {decimal}."
    if not slide.right and re.match(r"[-−$≈~\s]*\.?\d", slide.answer):
        return (
            "to have this answer marked, put only the number after “answer:”, with no $ signs. "
            f"Put its explanation on the next line, and indent that line. {IN_WORDS}"
        )
    if re.match(r"(?i)(true|false|yes|no)\s*($|[.,(])", slide.answer):
        return f"to have this answer marked, add a line such as “choices: Yes | No”. {IN_WORDS}"
    return ""
