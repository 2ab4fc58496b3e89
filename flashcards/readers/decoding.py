"""Bytes to text, and the other encodings to offer where that took a guess."""

import codecs
import re

import chardet

from flashcards import limits
from flashcards.model import DeckError, Option

# Spreadsheets seldom save in these, and KOI8 would turn the × of a short file into a Cyrillic в.
_NEVER_GUESSED = ["koi8-r", "koi8-u", "mac-roman"]
_IN_DOUBT = re.compile(rb'[^\x00-\x1f,;"\x80-\xff]{0,12}[\x80-\xff][^\x00-\x1f,;"]{0,15}')


def decode(data: bytes, encoding: str) -> tuple[str, str, tuple[Option, ...]]:
    """The text, the encoding taken, and the choice of encodings if there is one."""
    found = chardet.detect_all(
        data,
        ignore_threshold=True,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=limits.TEXT_BYTES,
        exclude_encodings=_NEVER_GUESSED,
    )
    if not (names := [each["encoding"] for each in found if each["encoding"]]):
        raise DeckError("This file is not text or an Anki package. Save it as CSV, text or .apkg.")
    ids = {codecs.lookup(name).name: name for name in [*names, *_NEVER_GUESSED]}
    try:
        taken = codecs.lookup(encoding or names[0]).name
        text = data.decode(taken, errors="replace")
    except (LookupError, ValueError):
        raise DeckError(f"The encoding must be one of: {', '.join(ids)}.") from None
    if names[0].lower().startswith(("ascii", "utf")) or not (doubt := _IN_DOUBT.search(data)):
        return text, taken, ()
    options = (
        Option(each, f"{ids.get(each, each)}: {doubt[0].decode(each, errors='replace').strip()}")
        for each in dict.fromkeys([taken, *ids])
    )
    return text, taken, tuple(options)


def cleaned(text: str) -> str:
    """With one kind of line end and of space, and no control characters."""
    text = re.sub(r"\r\r\n|\r\n?", "\n", text)
    return re.sub("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufeff]", "", text).replace("\xa0", " ")
