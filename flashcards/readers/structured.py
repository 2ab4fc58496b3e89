"""Structured formats that we do not read. Taken line by line, they would give junk cards."""

import re

from flashcards.model import DeckError
from flashcards.readers import markdown

_FIELD = (
    r"(?:front|back|q|a|question|answer|text|term|definition|prompt|cloze|word|meaning|type|id|"
    r"model|deck|name|tags|fields)"
)
_INLINE_TAG = r"(?:[abipu]|br|code|div|em|font|img|span|strong|su[bp])\b"
_QUOTED = r"""["'][^"'\n]*+["']"""
_SIGNS = {
    "JSON": rf"\A\s*+(?:\[\s*+)?(?:\{{\s*+(?:{_QUOTED} *+:|:\w)|\[\s*+{_QUOTED},)",
    "YAML": rf"^ *+- ++{_FIELD}:.*\n ++{_FIELD}:|^ *+{_FIELD}: *+[|>][-+]?$"
    rf"|^(?:cards|flashcards|notes|decks|questions): *+\n *+- "
    rf"|^(?!(?:q|question|front|a|answer|back) ?\d*+:)\S[^:\n]*+: *+\n ++{_FIELD}:.*\n"
    rf"(?: ++\w++:|\n*+\S[^:\n]*+: *+\n ++{_FIELD}:)",
    "TOML": rf"""^\[\[?[\w.]++\]\]? *+\n++{_FIELD} *+= *+["'\d]""",
    "LaTeX": r"^ *+\\(?:(?:flash)?card\{|begin\{(?:note|field|(?:flash)?card|description|"
    r"tabular)\})(?!.* [-–=] )|^ *+\\begin\{(?:document|questions|solution)\} *+$"
    r"|\A\s*+(?:\\item\b.*\n *+\\item\b|(?:[^&\n]++&.*\\\\ *+(?:\n|\Z)){2})",
    "HTML or XML": rf"\A\s*+<(?:\?xml|!doctype|(?!{_INLINE_TAG})\w++(?:>| [^<>\n]*+>)\s*+<)"
    r"|^ *+<(?:details|summary)\b[^\t\n]*+$",
    "Markdown with a heading for each field": r"^#++ ++(?:front|question) *+\n(?:.*\n){1,50}?"
    r"#++ ++(?:back|answer) *+$",
    "an Org file": r"^\*++ .*:drill: *+$|^ *+:PROPERTIES: *+$",
    "Moodle's GIFT format": r"^::[^:\n]++::[^{\n]*+\{\s*+(?:[=~#]|(?:T|F|TRUE|FALSE)\})",
    "a note with START and END marks": r"(?-i:^START *+\n(?:.*\n){1,50}?END *+$)",
}
_SAMPLE_CHARACTERS = 50_000


def refuse(text: str) -> None:
    """Code in a card may be in any of these languages, so fenced code does not count."""
    sample = text[:_SAMPLE_CHARACTERS]
    code = {line.number for line in markdown.lines(sample) if line.is_code}
    prose = "\n".join(line for n, line in enumerate(sample.split("\n"), 1) if n not in code)
    for name, sign in _SIGNS.items():
        if re.search(sign, prose, re.IGNORECASE | re.MULTILINE):
            raise DeckError(
                f"This looks like {name}, which Sampling Lab cannot read as cards. Export the deck "
                "as CSV or as an Anki package, or write each card as a Q: line and an A: line."
            )
