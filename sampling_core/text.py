"""Bytes to text."""

import chardet

from sampling_core.errors import InputError


def decoded(data: bytes, refusal: str, examined: int = 1_000_000) -> str:
    """Its first `examined` bytes tell the encoding. `refusal` is for a file that is no text."""
    if not (encoding := chardet.detect(data, max_bytes=examined)["encoding"]):
        raise InputError(refusal)
    return data.decode(encoding, errors="replace")
