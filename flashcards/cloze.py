"""The two ways to write blanks: {{c1::answer::hint}}, and underscores with a line of answers."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from flashcards import limits, splitter
from flashcards.model import Blank, UnusableNote

MARKUP = re.compile(r"\{\{c(\d{1,4}(?:,\d{1,4}){0,20})::")
UNDERSCORES = re.compile("___")
_SHORT = r"(?<!\w)__?(?!\w)"  # a word of one or two letters, which counts beside a longer one
_GAP = re.compile(rf"(?=_)(?:{_SHORT}[ -]){{0,3}}_{{3,}}(?:[ -](?:_{{3,}}|{_SHORT}))*")
_TEXT = r"\\[{}\\]|[{}]|::|[^{}:\\]+|."
_TOKEN = re.compile(f"{MARKUP.pattern}|{_TEXT}", re.DOTALL)
_SINGLE_TOKEN = re.compile(r"\{\{c(\d{1,4})::|" + _TEXT, re.DOTALL)
# Of three braces, the first is TeX's: \sqrt{{{N}}}.
_EDITOR_TOKEN = re.compile(MARKUP.pattern + r"|\{\{(?!\{)()|[^{]+|.", re.DOTALL)

# Not TeX's braces, as in \frac{{a}}{b}.
_UNNUMBERED = re.compile(r"(?<![\w^{}\\])\{\{(?![{}]|c[\d,]*::)")
_HAS_A_BACK = re.compile(r'\t|^\s*(?:"|(?:q|a|question|answer|front|back|note) ?\d* ?:)', re.I)

_TOO_MANY = f"The card has more than {limits.BLANKS_PER_NOTE} blanks."

Front = tuple[tuple[str, ...], tuple[Blank, ...]]  # a card's parts and blanks


@dataclass
class _Cloze:
    numbers: frozenset[int]
    content: list["str | _Cloze"] = field(default_factory=list)
    hint: list["str | _Cloze"] | None = None
    open_braces: int = 0

    def add(self, piece: "str | _Cloze") -> None:
        pieces = self.content if self.hint is None else self.hint
        if pieces and isinstance(pieces[-1], str) and isinstance(piece, str):
            pieces[-1] += piece
        else:
            pieces.append(piece)


def from_markup(text: str, *, alternatives: bool) -> dict[int, Front]:
    """One front for each cloze number in the text."""
    pieces = _parse(text, _TOKEN, _TOKEN)
    numbers = sorted(set(_numbers(pieces)))
    if len(numbers) > limits.BLANKS_PER_NOTE:
        raise UnusableNote(_TOO_MANY)
    choices = split_alternatives if alternatives else lambda answer: (answer,)
    return {number: _front(_hiding(pieces, number, choices), choices) for number in numbers}


def from_editor(text: str) -> Front:
    """One front that hides every blank. A blank needs no number, and || may have spaces."""

    def choices(answer: str) -> tuple[str, ...]:
        trimmed = tuple(choice.strip() for choice in splitter.split(answer, r"\|\|"))
        return trimmed if all(trimmed) else (answer,)

    return _front(_parse(text, _EDITOR_TOKEN, _TOKEN), choices)


def numbered(text: str, *, is_front: bool = False) -> str:
    """With the editor's {{answer}} as {{c1::answer}}, on the lines that it makes into cards."""

    def on(line: str) -> str:
        before, _, rest = line.partition("{{")
        after = rest.rpartition("}}")[2]
        is_card = "}}" in rest and (before + after).strip() and "?" not in after
        has_a_back = not is_front and _HAS_A_BACK.search(line.rstrip())
        is_text = has_a_back or not is_card or line.count("`") > 1
        return line if is_text else _UNNUMBERED.sub("{{c1::", line)

    return "\n".join(on(line) if "{{" in line else line for line in text.split("\n"))


def outside_markup(text: str) -> str:
    """The text with every blank of a single number hidden."""
    pieces = _parse(text, _SINGLE_TOKEN, _SINGLE_TOKEN)
    return "".join(piece if isinstance(piece, str) else "[...]" for piece in pieces)


def from_underscores(text: str, answer_line: str) -> Front | None:
    """Match answers split by semicolons to the text's blanks; None if they don't fit."""
    if not (found := gaps(text)):
        return None
    answers = fit(found, splitter.split(answer_line, ";"))
    blanks = tuple(Blank(split_alternatives(answer)) for answer in answers)
    return (tuple(_GAP.split(text)), blanks) if blanks else None


def gaps(text: str) -> list[str]:
    """The blanks that are written as underscores."""
    return _GAP.findall(text) if UNDERSCORES.search(text) else []


def fit(gaps: list[str], pieces: list[str]) -> list[str]:
    """One answer for each gap, or none at all."""
    answers = [piece.strip() for piece in pieces if piece.strip()]
    if len(answers) > len(gaps):
        answers = _join_at_hyphens(gaps, answers)
    return answers if len(answers) == len(gaps) else []


def split_alternatives(answer: str) -> tuple[str, ...]:
    """Split "a||b", but not the bars of ||x|| or KL(p||q)."""
    choices = splitter.split(answer, r"\|\|") if "||" in answer else [answer]
    return tuple(choices) if all(c and c == c.strip() for c in choices) else (answer,)


def _front(pieces: Iterable[str | _Cloze], choices: Callable[[str], tuple[str, ...]]) -> Front:
    parts, blanks = [""], []
    for piece in pieces:
        if isinstance(piece, str):
            parts[-1] += piece
            continue
        answer = _revealed(piece.content, choices).strip()
        if not answer:
            raise UnusableNote("A blank has no answer inside it.")
        blanks.append(Blank(choices(answer), _revealed(piece.hint or [], choices).strip()))
        parts.append("")
    return tuple(parts), tuple(blanks)


def _join_at_hyphens(gaps: list[str], pieces: list[str]) -> list[str]:
    """A semicolon also stands where a blank has a hyphen: "one; pass" fills ___-___."""
    answers, waiting = [], pieces[::-1]
    for gap in gaps:
        words_left, hyphens = len(re.split("[ -]", gap)), gap.count("-")
        taken: list[str] = []
        while waiting and words_left > 0 and len(taken) <= hyphens:
            taken.append(waiting.pop())
            words_left -= len(re.split(r"[\s-]+", taken[-1]))
        answers.append("-".join(taken))
    return answers if all(answers) and not waiting else []


def _parse(text: str, outside: re.Pattern[str], inside: re.Pattern[str]) -> list[str | _Cloze]:
    """The patterns give the next token, outside any blank and inside one."""
    stack = [_Cloze(frozenset())]
    position = opened = 0
    while token := (inside if len(stack) > 1 else outside).match(text, position):
        inner, position = stack[-1], token.end()
        if token.lastindex:
            opened += 1
            if opened > limits.BLANKS_PER_NOTE:
                raise UnusableNote(_TOO_MANY)
            if len(stack) > limits.CLOZE_DEPTH:
                raise UnusableNote(
                    f"The card's blanks are nested more than {limits.CLOZE_DEPTH} deep."
                )
            stack.append(_Cloze(frozenset(map(int, (token[1] or "1").split(",")))))
            inner.add(stack[-1])
        elif len(stack) > 1 and inner.open_braces <= 0 and text.startswith("}}", token.start()):
            stack.pop()
            position += 1
        elif len(stack) > 1 and token[0] == "::" and inner.hint is None:
            inner.hint = []
        else:
            # Counting TeX's own braces keeps \frac{1}{\sqrt{N}} from closing its blank.
            inner.open_braces += (token[0] == "{") - (token[0] == "}")
            inner.add(token[0])
    if len(stack) > 1:
        raise UnusableNote("A blank is opened with {{ and not closed with }}.")
    return stack[0].content


def _numbers(pieces: list[str | _Cloze]) -> Iterator[int]:
    for piece in pieces:
        if isinstance(piece, _Cloze):
            yield from piece.numbers
            yield from _numbers(piece.content)


def _hiding(
    pieces: list[str | _Cloze], number: int | None, choices: Callable[[str], tuple[str, ...]]
) -> Iterator[str | _Cloze]:
    """The text, with only the clozes of this number hidden. The others show their first answer."""
    for piece in pieces:
        if isinstance(piece, str) or number in piece.numbers:
            yield piece
        elif number in set(_numbers(piece.content)):
            yield from _hiding(piece.content, number, choices)
        else:
            yield choices(_revealed(piece.content, choices))[0]


def _revealed(pieces: list[str | _Cloze], choices: Callable[[str], tuple[str, ...]]) -> str:
    return "".join(map(str, _hiding(pieces, None, choices)))
