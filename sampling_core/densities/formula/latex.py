"""Rewrites LaTeX as the plain spelling that the grammar reads."""

import re
from collections import Counter, deque

from sampling_core.densities.formula.names import FUNCTIONS, GREEK
from sampling_core.densities.formula.spelling import MAX_NESTING, Misread, Spelling

_TOKEN = re.compile(
    r"\\(?:begin|end)\s*\{[a-zA-Z*]+\}|\\\\(?:\[\w+\])?|\\(?:left|right)\s*\.|\\[a-zA-Z]+\s*|\\?.",
    re.DOTALL,
)
_UNSEEN = re.compile(
    r"\$|\\(?:[()\[\]!]|(?:left|right|middle)\s*\.?|[bB]igg?[lrm]?|(?:display|text|script)style"
    r"|rm|it|bf|nonumber|(?:begin|end)\s*\{(?:equation|align|aligned|gather|displaymath)\*?\})"
)
_SPACE = re.compile(r"[~&]|\\(?:[,;:>]?|q?quad|\\.*)")
_COMPARES = re.compile(r"[<>≤≥∈]|\\(?:in|[lg](?:t|e|eq|eqslant))\b")
_CASES = re.compile(r"\\begin\s*\{d?cases\*?\}")
_END_OF_CASES = re.compile(r"\\end\s*\{d?cases\*?\}")
_INDICATOR = re.compile(r"\\(?:mathbb|mathbbm|mathbf|mathds)\s*\{?\s*[1I]\b\s*\}?\s*_?")
_DISPLAYED = re.compile(r"([^\\]*)(\{\\(?:display|text)style.*\}[\s.,]*)", re.DOTALL)

_SYMBOLS = {
    **{name: f" {name}" for name in FUNCTIONS},
    **GREEK,
    **{name.title(): letter for name, letter in GREEK.items()},
    **{f"var{name}": letter for name, letter in GREEK.items()},
    **dict.fromkeys(["cdot", "times", "ast"], "*"),
    **dict.fromkeys(["vert", "lvert", "rvert", "Vert", "lVert", "rVert", "mid", "|"], "|"),
    **dict.fromkeys(["le", "leq", "leqslant"], "≤"),
    **dict.fromkeys(["ge", "geq", "geqslant"], "≥"),
    **dict.fromkeys(["{", "lbrace", "lbrack"], "("),
    **dict.fromkeys(["}", "rbrace", "rbrack"], ")"),
    **{"Gamma": "Γ", "gamma": "γ", "pi": "π", "ell": "l", "infty": "∞", "propto": "∝"},
    **{"lt": "<", "gt": ">", "div": "/", "in": "∈"},
}
_FONTS = "mathrm mathit mathbf mathbb mathsf mathcal boldsymbol bm text textrm textit mbox"
_ACCENTS = "tilde widetilde hat widehat bar"
_TEMPLATES = {
    **dict.fromkeys(["frac", "dfrac", "tfrac", "cfrac", "nicefrac", "over"], "((#)/(#))"),
    **dict.fromkeys(["binom", "dbinom", "tbinom", "choose"], "(binom(#,#))"),
    **dict.fromkeys(f"{_FONTS} {_ACCENTS} operatorname".split(), "#"),
    "sqrt": " sqrt(#)",
}
"""Each # takes an argument."""


def without_latex(typed: Spelling) -> Spelling:
    """A `Misread` from here has a place in the typed text."""
    source = _without_rendering(typed)
    reader = _Reader(source.sub(_INDICATOR, " 1 "))
    plain = reader.run(depth=0)
    if reader.tokens:
        raise Misread("The closing bracket {at} has no opening bracket.", reader.tokens[0][1])
    return plain


def _without_rendering(typed: Spelling) -> Spelling:
    """A formula copied from Wikipedia comes twice: as bare symbols, and then as its source."""
    found = _DISPLAYED.fullmatch(typed.text)
    if found:
        symbols = re.findall(r"\\[a-zA-Z]+|([a-zA-Z0-9])", found[2])
        if Counter(filter(None, symbols)) <= Counter(found[1]):
            return typed[found.start(2) :]
    return typed


class _Reader:
    def __init__(self, source: Spelling) -> None:
        found = _TOKEN.finditer(source.text)
        self.tokens = deque((each[0].strip(), source.places[each.start()]) for each in found)

    def run(self, depth: int, closer: str = "}", in_cases: bool = False) -> Spelling:
        """Everything up to the end, or up to what closes the group at hand."""
        plain = Spelling()
        while self.tokens:
            token, place = self.tokens[0]
            if token == closer or _END_OF_CASES.fullmatch(token):
                break
            if token in (r"\over", r"\choose"):
                self.tokens.popleft()
                rest = self.run(_deeper(depth, place), closer)
                return _filled(_TEMPLATES[token[1:]], place, plain, rest)
            if in_cases and (token == "&" or token.startswith("\\\\")):
                self.tokens.popleft()
                plain += Spelling.of(" if " if token == "&" else " else ", place)
            else:
                plain += self._next(depth)
        return plain

    def _peek(self) -> str:
        """Drops any spaces, and gives the token that follows them, if there is one."""
        while self.tokens and self.tokens[0][0] in ("", r"\,", r"\!"):
            self.tokens.popleft()
        return self.tokens[0][0] if self.tokens else ""

    def _next(self, depth: int) -> Spelling:
        token, place = self.tokens.popleft()
        name = token[1:] if token.startswith("\\") else None
        if token == "{" or _CASES.fullmatch(token):
            return _filled("(#)", place, self._group(token, place, depth))
        if name == "sqrt" and self._peek() == "[":
            degree = self._group(*self.tokens.popleft(), depth)
            return _filled("((#)^(1/(#)))", place, self._argument(token, place, depth), degree)
        if name in _TEMPLATES:
            template = _TEMPLATES[name]
            arguments = [self._argument(token, place, depth) for _ in range(template.count("#"))]
            return _filled(template, place, *arguments)
        if name in FUNCTIONS and self.tokens and self.tokens[0][0].endswith("frac"):
            fraction = self._next(_deeper(depth, place))
            if self._peek().isalpha() or self._peek()[1:] in GREEK:
                raise Misread(f"“{token}” {{at}} has two readings. Bracket its argument.", place)
            return Spelling.of(_SYMBOLS[name], place) + fraction
        if name in _SYMBOLS:
            return Spelling.of(_SYMBOLS[name], place)
        if name in ("quad", "qquad") and any(_COMPARES.match(later) for later, _ in self.tokens):
            return Spelling.of(" if ", place)  # A wide space sets off the condition.
        if _UNSEEN.fullmatch(token):
            return Spelling()
        if not token or _SPACE.fullmatch(token):
            return Spelling.of(" ", place)
        if name is None:
            return Spelling.of(token, place)
        raise Misread(f"“{token}” {{at}} is LaTeX that a formula cannot have.", place)

    def _group(self, opener: str, place: int, depth: int) -> Spelling:
        closer, in_cases = "]" if opener == "[" else "}", opener not in "{["
        inside = self.run(_deeper(depth, place), closer, in_cases)
        if not self.tokens or in_cases == (self.tokens.popleft()[0] == closer):
            raise Misread(f"The “{opener}” {{at}} is never closed.", place)
        return inside

    def _argument(self, command: str, place: int, depth: int) -> Spelling:
        """A group, or else a single token, as in \\frac12."""
        if self._peek() in ("", "}", "(", r"\left"):
            raise Misread(f"“{command}” {{at}} lacks an argument in curly brackets.", place)
        if self._peek() == "{":
            return self._group(*self.tokens.popleft(), depth)
        return self._next(_deeper(depth, place))


def _deeper(depth: int, place: int) -> int:
    if depth == MAX_NESTING:
        raise Misread(f"Brackets are nested over {MAX_NESTING} deep {{at}}.", place)
    return depth + 1


def _filled(template: str, place: int, *arguments: Spelling) -> Spelling:
    *pieces, last = (Spelling.of(piece, place) for piece in template.split("#"))
    return Spelling.joined(a + b for a, b in zip(pieces, arguments, strict=True)) + last
