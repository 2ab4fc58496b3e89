"""What the lecture editor may ask."""

import json
import re

from sampling_core import InputError
from sampling_lab.calls import Call, Query, as_json
from sampling_lab.lectures.lecture import decode, parse_lecture
from sampling_lab.lectures.text import MAX_BYTES, edited, outline_of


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
            parse_lecture(edited("format: 2", 0, 0, fields))
        except InputError as error:
            raise InputError(
                re.sub(r"^Line \d+(, “.*?”)?:", "It is not in the lecture yet:", str(error))
            ) from None
    return edited(request["text"], request["place"], request.get("to"), fields).encode()


CALLS = {
    "read-lecture": Call(read, MAX_BYTES),
    "lecture-scenes": Call(scenes, MAX_BYTES),
    "edit-lecture": Call(edit, 2 * MAX_BYTES),
}
