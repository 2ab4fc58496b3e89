"""What the lecture editor and a chapter may ask."""

import json
import re
from dataclasses import replace
from functools import lru_cache

from sampling_core import InputError
from sampling_lab.calls import Call, Query, as_json
from sampling_lab.kit.lesson import Selection
from sampling_lab.kit.packed_scene import PackedScene
from sampling_lab.lectures import reading
from sampling_lab.lectures.lecture import decode, parse_lecture
from sampling_lab.lectures.slide import Slide
from sampling_lab.lectures.text import FORMAT, MAX_BYTES, edited, outline_of
from sampling_lab.lessons import LESSONS
from sampling_lab.previews import run_json


def read(body: bytes, query: Query) -> bytes:
    """A file's text as UTF-8, if it is a lecture. One with a mistake opens too, to be mended."""
    text = decode(body)
    if not re.search(r"(?im)^[^\S\n]*+(#|lecture\s*+[:=])", text):
        parse_lecture(text)  # It says what a lecture looks like.
    return text.encode()


def scenes(body: bytes, query: Query) -> bytes:
    blocks = outline_of(body.decode()).blocks
    return as_json([{"fields": {"title": b.title, **b.fields}, "prints": b.prints} for b in blocks])


def edit(body: bytes, query: Query) -> bytes:
    """A scene that was written anew must be right. A mistake elsewhere does not hold it up."""
    request = json.loads(body)
    if fields := request.get("fields"):
        try:
            parse_lecture(edited(f"format: {FORMAT}", 0, 0, fields))
        except InputError as error:
            raise InputError(
                re.sub(r"^Line \d+(, “.*?”)?:", "The scene is not in the lecture yet:", str(error))
            ) from None
    return edited(request["text"], request["place"], request.get("to"), fields).encode()


def picture(body: bytes, query: Query) -> bytes:
    request = json.loads(body)
    return as_json(reading.picture(request["link"], request["asksStock"], built))


def scene(body: bytes, query: Query) -> bytes:
    """The body has a picture's link, and the query what the reader has changed."""
    selection = Slide("this picture", body.decode()).select().changed(query, {})
    return run_json(selection, built(selection).scene).encode()


def built(selection: Selection) -> PackedScene:
    """A chapter shows a run in several sections. The static site is made from these too."""
    return _run(selection.lesson.path, tuple(selection.texts.items()))


@lru_cache(maxsize=32)  # A class reads the same chapter.
def _run(path: str, texts: tuple[tuple[str, str], ...]) -> PackedScene:
    return replace(PackedScene.of(LESSONS[path].select(dict(texts)).build()), samples=None)


CALLS = {
    "picture": Call(picture, MAX_BYTES),
    "scene": Call(scene, MAX_BYTES),
    "read-lecture": Call(read, MAX_BYTES),
    "lecture-scenes": Call(scenes, MAX_BYTES),
    "edit-lecture": Call(edit, 2 * MAX_BYTES),
}
