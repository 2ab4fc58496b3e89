"""From a file to a network. The content tells the format, so the file's ending does not matter."""

import gzip
import re
import zlib
from io import BytesIO
from os import PathLike
from pathlib import Path

from sampling_core.errors import InputError
from sampling_core.networks.files.bif import read_bif
from sampling_core.networks.files.draft import MAX_BYTES, Draft
from sampling_core.networks.files.dsc import is_dsc, read_dsc
from sampling_core.networks.files.hugin import is_net, read_net
from sampling_core.networks.files.markup import read_xml
from sampling_core.networks.files.netica import is_dnet, read_dnet
from sampling_core.networks.model import Network
from sampling_core.text import decoded

NETWORK_ENDINGS = (
    ".bif", ".xml", ".xmlbif", ".bifxml", ".net", ".xdsl", ".dne", ".dnet", ".dsc", ".gz",
)  # fmt: skip
"""How the names of readable files end, for those who must pick them out of a folder."""

# Lines with no brace and no opening comment, then the line with which a format opens.
_TITLE = re.compile(
    r"(?:(?!.*/\*)[^{}\n]*+\n)+"
    r'(?= *+(?:(?:net|(?:network|bnet)\b[^{\n]*+)\s*+\{|belief network *+"))',
    re.IGNORECASE,
)
_NO_TEXT = (
    "The file is not text. Unpack it if it is an archive. In place of Netica's .neta save "
    "a .dne file, and in place of R's .rda or .rds use bnlearn's write.bif."
)
_NOT_READ = {
    r"(?:BAYES|MARKOV)\s++[0-9]": "This is a UAI file, which names no variable or state, and "
    "whose tables each program orders in its own way. Save the network as BIF.",
    r"net\s++\w++\s*+\{": "This is GeNIe's old DSL format. Save the network as XDSL or BIF.",
}


def read_network(path: str | PathLike[str]) -> Network:
    """Reads a BIF, XMLBIF, NET, XDSL, DNE or DSC file, gzipped or not."""
    if not isinstance(path, str | PathLike):
        raise InputError("Give the path of a network file, or use parse_network for its content.")
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{Path(path).name} cannot be opened: {error.strerror}.") from None
    return parse_network(data, Path(Path(path).name.removesuffix(".gz")).stem)


def parse_network(content: bytes | str, name: str = "network") -> Network:
    """Reads the content of such a file. `name` is for a network that states none."""
    if not isinstance(content, str | bytes):
        raise InputError("Give the network as text or bytes, or use read_network for a file.")
    if len(content) > MAX_BYTES:
        raise InputError(f"The file is larger than {MAX_BYTES // 10**6} MB, which is the limit.")
    text = content if isinstance(content, str) else decoded(_unpacked(content), _NO_TEXT, MAX_BYTES)
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if not text.strip():
        raise InputError("The file is empty.")
    return _read(text).finish(name.strip() or "network")


def _read(text: str) -> Draft:
    opening = text.lstrip()[:200]
    if opening.startswith("<"):
        return read_xml(text)
    for pattern, advice in _NOT_READ.items():
        if re.match(pattern, opening):
            raise InputError(advice)
    text = _without_title(text)
    for is_format, read in ((is_dnet, read_dnet), (is_dsc, read_dsc), (is_net, read_net)):
        if is_format(text):
            return read(text)
    return read_bif(text)


def _unpacked(data: bytes) -> bytes:
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        data = gzip.GzipFile(fileobj=BytesIO(data)).read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise InputError("The gzipped file is damaged or cut short. Download it again.") from None
    if len(data) > MAX_BYTES:
        raise InputError(
            f"Unpacked, the file is larger than {MAX_BYTES // 10**6} MB, which is the limit."
        )
    return data


def _without_title(text: str) -> str:
    """Blanks plain lines above the opening block, keeping the line numbers of the rest."""
    title = _TITLE.match(text, 0, 2_000)
    return "\n" * title[0].count("\n") + text[title.end() :] if title else text
