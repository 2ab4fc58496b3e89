"""The pictures in a lecture's text. They come from the course folder, and from nowhere else."""

import mimetypes
import posixpath
from base64 import b64encode
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from sampling_core import InputError
from sampling_lab import course
from sampling_lab.markup import text_html

MAX_BYTES = 20_000_000
mimetypes.add_type("image/webp", ".webp")


def _file(name: str, folder: str) -> Path | None:
    """Beside the lecture, or else from the top of the course folder, in any letter case."""
    files = {place.casefold(): path for place, path in course.current().pictures.items()}
    places = (posixpath.normpath(f"/{start}/{name}").lstrip("/") for start in (folder, ""))
    return next(filter(None, (files.get(place.casefold()) for place in places)), None)


def data_url(name: str, folder: str) -> str | None:
    with suppress(OSError):
        if file := _file(name, folder):
            data = b64encode(file.read_bytes()).decode()
            return f"data:{mimetypes.guess_type(file)[0]};base64,{data}"
    return None


def missing_pictures(texts: Iterable[str], folder: str) -> list[str]:
    """Raises `InputError` if those that are there are too large."""
    names: list[str] = []
    for text in texts:
        if "![" in text:
            text_html(text, picture=names.append)
    files = {name: _file(name, folder) for name in dict.fromkeys(names)}
    sizes = {name: file.stat().st_size for name, file in files.items() if file and file.exists()}
    if sum(sizes.get(name, 0) for name in names) > MAX_BYTES:
        raise InputError(f"A lecture's pictures may take up to {MAX_BYTES // 10**6} MB in all.")
    return [name for name, file in files.items() if not file]
