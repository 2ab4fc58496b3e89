"""Splitting text at a mark. One inside brackets or maths never separates: P(A|B), $f: A → B$."""

import re
from functools import lru_cache

# Every pattern gives up at the next opener of its kind, or at a fixed depth, and none backtracks.
# So a line full of brackets that never close still takes linear time.
MATHS = "|".join(
    (
        r"\\(?<!\\\\)\((?:[^\\\t\n]++|\\[^()\t\n])*+\\\)",
        r"\\(?<!\\\\)\[(?:[^\\\t\n]++|\\[^][\t\n])*+\\\]",
        r"\$\$[^$\t\n]++\$\$",
        r"\$(?<![\w$]\$)(?![\s,;])[^$\t\n]++(?<=\S)\$(?![\w$])",  # not "$5, or $6"
        r"\[(?:\$\$?|latex)\](?:[^[\t\n]++|\[(?!/?(?:\$\$?|latex)\]))*+\[/(?:\$\$?|latex)\]",
    )
)
_OPENERS = r"(\[{$`\\"
_DEPTH = 6


def _brackets(depth: int) -> str:
    """Any bracket closes any other, as in the interval [0, 1)."""
    plain = r"[^][(){}\t\n]*+"
    nested = f"(?:{_brackets(depth - 1)}{plain})*+" if depth > 1 else ""
    return rf"[(\[{{]{plain}{nested}[)\]}}]"


_TOO_DEEP = rf"[(\[{{]+(?=[(\[{{]{{{_DEPTH}}})"  # taken in one step, only to save time
_ENCLOSED = rf"{MATHS}|`[^`\t\n]++`|{_TOO_DEEP}|{_brackets(_DEPTH)}"
_OPENER = re.compile(f"[{_OPENERS}]")


def split(text: str, mark: str, limit: int = 0) -> list[str]:
    """Like `re.split`, for a `mark` with no groups."""
    if not _OPENER.search(text):
        return re.split(mark, text, maxsplit=limit)
    pieces, start = [], 0
    for found in _mark_or_enclosed(mark).finditer(text):
        if found.lastindex:
            pieces.append(text[start : found.start()])
            start = found.end()
            if len(pieces) == limit:
                break
    return [*pieces, text[start:]]


def up_to(separator: str) -> str:
    """A pattern for the text before the next separating character, or the end of the line."""
    return rf"(?:[^{re.escape(separator)}\n{_OPENERS}]++|{_ENCLOSED}|[{_OPENERS}])*+"


def outside(text: str) -> str:
    """The text with a letter in place of all that is enclosed, for counting marks."""
    return re.sub(_ENCLOSED, "x", text)


@lru_cache(maxsize=64)
def _mark_or_enclosed(mark: str) -> re.Pattern[str]:
    return re.compile(f"({mark})|{_ENCLOSED}")
