"""Anki's image occlusion: a picture, and a field of shapes that are numbered like blanks."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from flashcards import limits
from flashcards.model import Mask, Picture, UnusableNote
from flashcards.readers import media
from flashcards.readers.builder import DeckBuilder, Note

Points = tuple[tuple[float, float], ...]

_SHAPE = re.compile(r"\{\{c(\d{1,4}(?:,\d{1,4}){0,20})::image-occlusion:(\w++)([^{}]*+)\}\}")
_ELLIPSE_CORNERS = 32
_CORNER_CHARACTERS = 16  # what a corner takes in the browser's store


def recognises(field: str) -> bool:
    return "::image-occlusion:" in field


def with_masks(note: Note, shapes: str, image: str, deck: DeckBuilder) -> Note:
    """The note with a masked picture for each of its cards, or with the reason for none."""
    try:
        return replace(note, masked=_pictures(shapes, image, deck))
    except UnusableNote as fault:
        return replace(note, front=note.front or "Image occlusion", fault=str(fault))


def _pictures(field: str, image: str, deck: DeckBuilder) -> dict[int, Picture]:
    deck.spend(len(field) // 2)
    found = _SHAPE.findall(field)
    if len(found) > limits.BLANKS_PER_NOTE:
        raise UnusableNote(f"The card has more than {limits.BLANKS_PER_NOTE} masks.")
    shapes = []
    for numbers, kind, settings in found:
        values = dict(setting.partition("=")[::2] for setting in settings.split(":"))
        shapes.append((set(map(int, numbers.split(","))), _outline(kind, values), values.get("oi")))
    asked = sorted({number for numbers, _, _ in shapes for number in numbers} - {0})
    if not asked or len(found) != field.count("::image-occlusion:"):
        raise UnusableNote("The card's masks can't be read.")
    if not (file := media.MARK.search(image)):
        raise UnusableNote("The card has masks but no picture.")
    if not (picture_id := deck.media.picture_id(file)):
        raise UnusableNote(
            f"The picture under the card's masks is missing: {deck.media.cause(file)}."
        )
    pictures = {}
    for number in asked:
        masks = tuple(
            Mask(points, number in numbers)
            for numbers, points, stays in shapes
            if number in numbers or stays == "1" or 0 in numbers
        )
        deck.spend(_CORNER_CHARACTERS * sum(len(mask.points) for mask in masks))
        pictures[number] = Picture(picture_id, "front", masks)
    return pictures


def _outline(kind: str, values: dict[str, str]) -> Points:
    if kind == "text":
        raise UnusableNote("The card's picture has text written over it, which can't be shown.")
    if values.get("angle", "0") != "0":
        raise UnusableNote("One of the card's masks is rotated, which can't be shown.")
    try:
        corners = _corners(kind, values)
        # Whatever its own coordinates, a shape starts at its left and its top.
        right = float(values["left"]) - min(x for x, _ in corners)
        down = float(values["top"]) - min(y for _, y in corners)
    except (KeyError, ValueError) as error:
        raise UnusableNote("The card's masks can't be read.") from error
    points = tuple((round(x + right, 4), round(y + down, 4)) for x, y in corners)
    if len(points) < 3 or not all(-1 <= value <= 2 for point in points for value in point):
        raise UnusableNote("One of the card's masks does not lie on the picture.")
    return points


def _corners(kind: str, values: dict[str, str]) -> Sequence[tuple[float, float]]:
    if kind == "rect":
        width, height = float(values["width"]), float(values["height"])
        return (0, 0), (width, 0), (width, height), (0, height)
    if kind == "ellipse":
        rx, ry = float(values["rx"]), float(values["ry"])
        angles = (math.tau * step / _ELLIPSE_CORNERS for step in range(_ELLIPSE_CORNERS))
        return [(rx * math.cos(angle), ry * math.sin(angle)) for angle in angles]
    pairs = (point.split(",") for point in values["points"].split())
    return [(float(x), float(y)) for x, y in pairs]
