"""Picture files to small WebP images of our own making, and those to and from data URLs."""

import base64
import io
import math
import re
import warnings
from contextlib import suppress

from PIL import Image, ImageOps

from flashcards import limits
from flashcards.model import DeckError

_FORMATS = "PNG", "JPEG", "GIF", "WEBP", "BMP", "AVIF"  # not SVG, which is markup
_URL = re.compile(r"data:image/(webp|png|jpeg|gif);base64,(.+)")
_TOO_LARGE = f"the picture has more than {limits.SOURCE_PIXELS // limits.MB} million pixels"
_UNREADABLE = "the file is damaged, or is not a PNG, JPEG, GIF, WebP, BMP or AVIF file"


class UnusablePicture(DeckError):
    """The message ends the sentence "It is missing because ..."."""


def opened(data: bytes) -> Image.Image:
    """The picture with only its header read, so that its size is known before it is unpacked."""
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(io.BytesIO(data), formats=_FORMATS)
    except Image.DecompressionBombError as error:
        raise UnusablePicture(_TOO_LARGE) from error
    except Exception as error:  # Pillow's decoders raise errors of many kinds
        raise UnusablePicture(_UNREADABLE) from error
    if image.width * image.height > limits.SOURCE_PIXELS:
        raise UnusablePicture(_TOO_LARGE)
    image.draft(None, _bounded(image.size))  # a large JPEG can be unpacked at a fraction
    return image


def encoded(image: Image.Image, data: bytes) -> bytes:
    """A WebP file within the limits, from the `opened` image of this data."""
    try:
        ImageOps.exif_transpose(image, in_place=True)
        if _is_bare_webp(data) and image.size == _bounded(image.size):
            return data  # as from our own export: encoding it again would only blur it
        image = _on_white(image)
    except Exception as error:
        raise UnusablePicture(_UNREADABLE) from error
    size = _bounded(image.size)
    is_drawing = size == image.size and image.getcolors(256) is not None
    image = image.resize(size, reducing_gap=2)
    webp = _webp(image, quality=20, lossless=True) if is_drawing else _webp(image, quality=85)
    while len(webp) > limits.PICTURE_BYTES:  # give up some quality first, and then size
        webp = _webp(image.resize(size), quality=60)
        size = _scaled(size, 0.9 * math.sqrt(limits.PICTURE_BYTES / len(webp)))
    return webp


def to_url(webp: bytes) -> str:
    return "data:image/webp;base64," + base64.b64encode(webp).decode()


def from_url(url: str) -> tuple[str, bytes]:
    """The ending and the content of a picture's file."""
    if found := _URL.fullmatch(url):
        with suppress(ValueError):
            return found[1], base64.b64decode(found[2], validate=True)
    raise DeckError("A picture of this deck is damaged. Import the deck again.")


def _webp(image: Image.Image, *, quality: int, lossless: bool = False) -> bytes:
    file = io.BytesIO()
    image.save(file, "WEBP", quality=quality, lossless=lossless, method=1)
    return file.getvalue()


def _is_bare_webp(data: bytes) -> bool:
    """Whether the file is small, and holds one block of pixels and nothing else."""
    length = int.from_bytes(data[16:20], "little")
    is_one_block = data[8:16] in (b"WEBPVP8 ", b"WEBPVP8L") and len(data) - 20 - length in (0, 1)
    has_alpha = data[15:16] == b"L" and int.from_bytes(data[24:25]) & 0x10
    return is_one_block and not has_alpha and len(data) <= limits.PICTURE_BYTES


def _on_white(image: Image.Image) -> Image.Image:
    """Black ink on a clear ground would vanish in the dark theme."""
    if image.mode.startswith("I"):  # 16 bits of grey, which convert() would clip
        image = image.point(lambda value: value / 256).convert("L")
    white = Image.new("RGB", image.size, "white")
    if image.has_transparency_data:
        image = image.convert("RGBA")
    white.paste(image, mask=image if image.mode == "RGBA" else None)
    return white


def _bounded(size: tuple[int, int]) -> tuple[int, int]:
    by_area = math.sqrt(limits.PICTURE_PIXELS / math.prod(size))
    return _scaled(size, min(1, by_area, limits.PICTURE_SIDE / max(size)))


def _scaled(size: tuple[int, int], factor: float) -> tuple[int, int]:
    return max(1, int(size[0] * factor)), max(1, int(size[1] * factor))
