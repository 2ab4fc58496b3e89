"""Markdown as plain text, for everything that people type by hand."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.front_matter import front_matter_plugin

from flashcards import limits, splitter
from flashcards.readers import media
from flashcards.readers.builder import Note

# These are for lists and tables, whose lines are no Markdown.
HEADING = re.compile(r"#{1,6} +(?!of\b)")  # "# of heads" is a number
TITLE = re.compile(r"(#+|%+) +(?!of\b)")  # a heading, or a comment as TeX writes it
BULLET = re.compile(r"^[-*•] +")

# What Obsidian adds: a card's schedule in a comment, a line of tags, and [[links]].
_COMMENT = re.compile(r"<!--[^<>\n]*+>")
_TAGS = re.compile(r"(?:#[a-z][\w/-]++ *+)++")
_WIKI = r"!\[\[(?P<picture>[^][\n]++)\]\]|(?<![\w)\]])\[\[(?:[^][|\n]*+\|)?(?P<page>[^][\n]++)\]\]"
# Markdown would take these for styles: formulas, blanks, 2*x*y, x^* and E[f](x).
_AS_TYPED = rf"{splitter.MATHS}|_++|(?<=[\w)\]])\*++(?=[\w(])|(?<=[(^_])\*++|(?<=[\w)\]])\["
_OURS = re.compile(f"{_WIKI}|{_AS_TYPED}")


def _our_own(state: StateInline, silent: bool) -> bool:
    if not (found := _OURS.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        picture = found["picture"] and media.mark("picture", found["picture"])
        state.pending += picture or found["page"] or found[0]
    state.pos = found.end()
    return True


class _Reader(MarkdownIt):
    def normalizeLink(self, url: str) -> str:
        return url


_BLOCKS = MarkdownIt("zero").enable(["fence", "heading", "hr"]).disable("inline")
_BLOCKS.use(front_matter_plugin)
_STYLES = _Reader("zero").enable(["backticks", "emphasis", "link", "image"])
_STYLES.inline.ruler.after("text", "our own", _our_own)


class Line(NamedTuple):
    number: int
    text: str
    is_code: bool = False
    heading: str = ""


@lru_cache(maxsize=1)  # Each way of reading a text asks again.
def _blocks(text: str) -> list[Token]:
    starts = (line.lstrip()[:1] for line in text.split("\n"))
    return _BLOCKS.parse(text) if {"#", "`", "-", "*", "~"}.intersection(starts) else []


def unfenced(text: str) -> str:
    """A whole deck may be pasted as one block of code."""
    blocks = _blocks(text) if text.lstrip().startswith("```") else []
    if len(blocks) == 1 and (fence := blocks[0]).type == "fence" and fence.map:
        return "\n" * (fence.map[0] + 1) + fence.content
    return text


def lines(text: str) -> Iterator[Line]:
    """The trimmed lines. Properties, comments, rules and tags count as empty ones."""
    text = _COMMENT.sub("", text)
    rows, tokens = text.split("\n"), _blocks(text)
    special: dict[int, Line | None] = {}
    for at, token in enumerate(tokens):
        start, end = token.map or (0, 0)
        if token.type == "fence":
            special |= dict.fromkeys(range(start, end))
            for n in range(
                start + 1, start + 1 + len(token.content.removesuffix("\n").split("\n"))
            ):
                special[n] = Line(n + 1, rows[n].rstrip(), True) if token.content else None
        elif token.type == "hr" and token.markup[0] != "_":
            special[start] = Line(start + 1, "")
        elif token.type == "front_matter":
            is_properties = re.match(r"[\w -]++:", token.content) and "::" not in token.content
            skipped = range(start, end) if is_properties else (start, end - 1)
            special |= {n: Line(n + 1, "") for n in skipped}
        elif token.type == "heading_open" and HEADING.match(rows[start].lstrip()):
            special[start] = Line(start + 1, rows[start].strip(), heading=tokens[at + 1].content)
    for n, row in enumerate(rows):
        if line := special.get(n, Line(n + 1, "" if _TAGS.fullmatch(row.strip()) else row.strip())):
            yield line


def note(line: int, front: str, back: str = "", topic: str = "") -> Note:
    return Note(f"line {line}", plain(front), plain(back), topic=plain(topic), known_as=front)


def plain(text: str) -> str:
    """Line by line, since stars on two lines of code are no emphasis."""
    if len(text) > limits.NOTE_CHARACTERS:  # Such a note is left out.
        return text
    text = text.lstrip("#").lstrip() if text.startswith("##") and HEADING.match(text) else text
    return "\n".join(map(_unstyled, text.split("\n")))


def _unstyled(text: str) -> str:
    if not any(sign in text for sign in ("*", "`", "[[", "](")):
        return text
    (inline,) = _STYLES.parseInline(text)
    pieces, address = [], ""
    for token in inline.children or []:
        if token.type == "image":
            pieces.append(media.mark("picture", str(token.attrs["src"])))
        elif token.type == "link_open":
            address = str(token.attrs["href"])
            pieces.append("" if "://" in address else "[")
        elif token.type == "link_close":  # Without a web address it is a formula: [a, b](x).
            pieces.append("" if "://" in address else f"]({address})")
        else:
            pieces.append(token.content)
    return "".join(pieces)
