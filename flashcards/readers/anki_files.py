"""The pictures of an Anki package: numbered files, and a list of their names."""

import json
import unicodedata
import zipfile
from functools import cached_property
from itertools import islice
from urllib.parse import unquote

from flashcards import limits
from flashcards.pictures import UnusablePicture
from flashcards.readers.anki_collection import DAMAGE, is_modern, protobuf_strings, unpacked


class Files:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._unpacked = 0

    def read(self, name: str) -> bytes:
        # A field may hold the name as it is, or as it would stand in an address.
        number = self._numbers.get(_normal(name)) or self._numbers.get(_normal(unquote(name)))
        if number is None or number not in self._archive.NameToInfo:
            raise UnusablePicture("the package does not contain the file")
        if self._unpacked > limits.DECK_SOURCE_BYTES:
            raise UnusablePicture("the deck has reached its limit for pictures")
        try:
            data = unpacked(self._archive, number, limits.SOURCE_BYTES)
        except DAMAGE as error:
            self._unpacked += limits.SOURCE_BYTES  # it may have failed at its very end
            raise UnusablePicture("the file is damaged") from error
        self._unpacked += len(data)
        if len(data) > limits.SOURCE_BYTES:
            raise UnusablePicture(f"the file is over {limits.SOURCE_BYTES // limits.MB} MB")
        return bytes(data)

    @cached_property
    def _numbers(self) -> dict[str, str]:
        """From a file's name to its number. Without this list the cards' text is still of use."""
        try:
            listing = bytes(unpacked(self._archive, "media", limits.TEXT_BYTES))
            if not is_modern(self._archive):
                return {_normal(name): number for number, name in json.loads(listing).items()}
            entries = islice(protobuf_strings(listing), len(self._archive.filelist))
            names = (next(protobuf_strings(entry), (1, b""))[1] for _, entry in entries)
            return {_normal(name.decode()): str(number) for number, name in enumerate(names)}
        except DAMAGE:
            return {}


def _normal(name: str) -> str:
    return unicodedata.normalize("NFC", name)
