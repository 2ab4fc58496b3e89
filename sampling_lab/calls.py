"""How a feature declares a call that its part in the browser may make. `api.py` serves them."""

import gzip
import json
from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

MB = 1_000_000
Query = Mapping[str, str]


class Call(NamedTuple):
    function: Callable[[bytes, Query], bytes]
    most_bytes: int
    kind: Literal["quick", "optional", "fixed"] = "quick"
    """Of its job. Only work of a fixed cost, which no request can raise, stays in the app."""


def as_json(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def zipped(function: Callable[[bytes, Query], bytes], body: bytes, query: Query) -> bytes:
    """Lightly, and where the answer is made. Else the app would, at a slower setting."""
    return gzip.compress(function(body, query), 1)
