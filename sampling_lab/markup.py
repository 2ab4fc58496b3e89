"""Text with $maths$, as HTML that needs no script or font of ours. Any markup in it stays text."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from html import escape, unescape
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from sampling_lab.scene import Given

LONGEST_FORMULA = 1_000
LOOKS = {
    "xmlns", "display", "displaystyle", "scriptlevel", "mathvariant", "accent", "stretchy", "fence",
    "form", "movablelimits", "linethickness", "lspace", "rspace", "width", "columnalign", "minsize",
    "maxsize",
}  # fmt: skip
"""The attributes that are kept. LaTeX could also ask for links and styles."""


def _mathml(tex: str, options: dict[str, bool]) -> str:
    try:
        if len(tex) > LONGEST_FORMULA:
            raise ValueError(tex)
        tex = re.sub(r"\{align(ed)?\}", "{align*}", tex).replace(r"\allowbreak", "")
        math = convert_to_element(tex, display="block" if options["display_mode"] else "inline")
        for node in math.iter():
            node.text = unescape(node.text or "")
            node.attrib = {name: value for name, value in node.attrib.items() if name in LOOKS}
        return str(tostring(math, encoding="unicode"))
    except Exception:  # The library's errors have no common class.
        return f"<code>{escape(tex)}</code>"


def _reader(*rules: str) -> MarkdownIt:
    """As in "$5 and $6", a dollar sign beside a space or before a digit ends no formula."""
    dollars = {"allow_space": False, "allow_digits": False, "allow_labels": False}
    dollars["double_inline"] = True
    return MarkdownIt("zero").enable(rules).use(dollarmath_plugin, renderer=_mathml, **dollars)


_LINE = _reader()
_SLIDE = _reader("list", "emphasis", "newline")
_PAGE = _reader("list", "emphasis", "newline", "table", "link", "escape", "backticks", "entity")


def _with_dollars(text: str) -> str:
    """LaTeX's other marks for maths."""
    return re.sub(r"(?<!\\)(\\\[|\\\])", "$$", re.sub(r"\\\( ?| ?\\\)", "$", text))


@lru_cache(maxsize=256)
def line_html(text: str) -> str:
    """A question or a choice, in which p*q*r is no emphasis."""
    return str(_LINE.renderInline(_with_dollars(text)))


def slide_html(text: str) -> str:
    """It may also have paragraphs, lists and **bold**."""
    return str(_SLIDE.render(_with_dollars(text)))


def page_html(markdown: str, address: Callable[[str], str]) -> str:
    """Our own prose. `address` says where each of its links leads."""
    tokens = _PAGE.parse(markdown)
    for link in (t for block in tokens for t in block.children or [] if t.type == "link_open"):
        link.attrs["href"] = address(str(link.attrs["href"]))
    return str(_PAGE.renderer.render(tokens, _PAGE.options, {}))


def table_html(given: Given) -> str:
    """Its styles are inline, since an LMS drops any others."""

    def line(cells: Sequence[str], tag: str) -> str:
        look = "border: 1px solid #888; padding: 1px 8px; text-align: center"
        return "".join(f'<{tag} style="{look}">{escape(cell)}</{tag}>' for cell in cells)

    lines = [line(given.heads, "th"), *(line(cells, "td") for cells in given.rows)]
    look = "display: inline-table; vertical-align: top; border-collapse: collapse; margin: 4px 8px"
    return f'<table style="{look}">{"".join(f"<tr>{each}</tr>" for each in lines)}</table>'


def plain(text: str) -> str:
    """Markdown that shows `text` as it is, with no link, picture, emoji or formula in it."""
    escaped = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(text.split()))
    # Streamlit finds :emoji:, addresses, -- and -> after unescaping. A word joiner parts them.
    return re.sub(
        r"(\\[:@](?=\S)|www(?=\\\.)|\\[-<>~](?=\\[-=>]))", "\\1\u2060", escaped, flags=re.IGNORECASE
    )
