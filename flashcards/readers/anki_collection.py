"""Opening an Anki package: a zip file around an SQLite database, in an old or a new layout."""

import io
import itertools
import json
import sqlite3
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import zstandard

from flashcards import limits
from flashcards.model import DeckError

# Newest first: beside a newer one, collection.anki2 is a decoy that asks you to update Anki.
_COLLECTIONS = ("collection.anki21b", "collection.anki21", "collection.anki2")
# Each layer of a broken package fails in its own way; values of the wrong type come last.
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, zstandard.ZstdError, sqlite3.Error, EOFError, OSError),
    *(RuntimeError, OverflowError, ValueError, LookupError, TypeError, AttributeError),
)
_QUERY_BUDGET = 200  # in 100,000s of SQLite's instructions; the largest deck needs about 10


@dataclass
class NoteType:
    fields: list[str] = field(default_factory=list)
    templates: dict[int, tuple[str, str]] = field(default_factory=dict)  # front and back


def is_modern(archive: zipfile.ZipFile) -> bool:
    """In the new layout, every file is compressed once more, with zstd."""
    return _COLLECTIONS[0] in archive.NameToInfo


def unpacked(archive: zipfile.ZipFile, name: str, limit: int) -> bytearray:
    """The content of a file, cut off soon after the limit."""
    if archive.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise DeckError("This package is compressed in a way that Anki does not use.")
    with archive.open(name) as file:
        stream = zstandard.ZstdDecompressor().stream_reader(file) if is_modern(archive) else file
        data = bytearray()
        while len(data) <= limit and (chunk := stream.read(limits.MB)):
            data += chunk
    return data


def open_collection(archive: zipfile.ZipFile) -> sqlite3.Connection:
    name = next((name for name in _COLLECTIONS if name in archive.NameToInfo), None)
    if name is None:
        raise DeckError(
            "This is a workbook, document or archive, not an Anki package. "
            "If it is a spreadsheet, save it as CSV or paste the cells."
        )
    data = unpacked(archive, name, limits.UNPACKED_BYTES)
    if len(data) > limits.UNPACKED_BYTES:
        size = limits.UNPACKED_BYTES // limits.MB
        raise DeckError(f"A package's cards may take at most {size} MB when they are unpacked.")
    data[18:20] = b"\x01\x01"  # a database in memory can't use write-ahead logging
    database = sqlite3.connect(":memory:")
    database.deserialize(data)
    database.create_collation("unicase", lambda a, b: (a > b) - (a < b))
    database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, limits.TEXT_BYTES)
    ticks = itertools.count()
    database.set_progress_handler(lambda: next(ticks) > _QUERY_BUDGET, 100_000)
    return database


def note_types_and_decks(
    database: sqlite3.Connection,
) -> tuple[dict[int, NoteType], dict[int, str]]:
    schema = database.execute("select name, type from sqlite_master").fetchall()
    if any(kind == "view" for _, kind in schema):
        raise DeckError(
            "This package computes its contents with a database view, "
            "so it is not a normal export from Anki."
        )
    types: dict[int, NoteType] = defaultdict(NoteType)
    if any(name == "notetypes" for name, _ in schema):
        for type_id, name in database.execute("select ntid, name from fields order by ord"):
            types[type_id].fields.append(name)
        for type_id, order, config in database.execute("select ntid, ord, config from templates"):
            types[type_id].templates[order] = _template(config)
        decks = database.execute("select id, name from decks")
        return types, {deck_id: name.replace("\x1f", "::") for deck_id, name in decks}
    models, named = map(json.loads, database.execute("select models, decks from col").fetchone())
    for type_id, model in models.items():
        types[int(type_id)] = NoteType(
            [entry["name"] for entry in model["flds"]],
            {order: (entry["qfmt"], entry["afmt"]) for order, entry in enumerate(model["tmpls"])},
        )
    return types, {int(deck_id): entry["name"] for deck_id, entry in named.items()}


def protobuf_strings(message: bytes) -> Iterator[tuple[int, bytes]]:
    """The numbered fields that open a protobuf message, up to the first that is no string."""
    stream = io.BytesIO(message)
    while (tag := stream.read(1)) and tag[0] & 0x87 == 2:
        length = 0
        for shift in range(0, 35, 7):
            byte = stream.read(1)[0]
            length |= (byte & 0x7F) << shift
            if byte < 0x80:
                break
        yield tag[0] >> 3, stream.read(length)


def _template(config: bytes) -> tuple[str, str]:
    sides = dict(itertools.islice(protobuf_strings(config), 2))
    return sides.get(1, b"").decode(), sides.get(2, b"").decode()
