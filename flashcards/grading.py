"""Verdicts on typed answers.

No similarity score would do: "dependently" is nearer to "independently" than "exatc" is to
"exact". So we fold away what never changes the meaning, and ask for a retype after a small slip.
"""

import re
import unicodedata
from collections.abc import Sequence
from typing import Literal

from rapidfuzz.distance import OSA

from flashcards.cloze import split_alternatives
from flashcards.formulas import canonical_formula, is_formula, plain_numbers
from flashcards.model import Card, DeckError

Verdict = Literal["right", "typo", "wrong"]
_BEST_FIRST: tuple[Verdict, ...] = ("right", "typo", "wrong")

_TYPOGRAPHY = str.maketrans("‘’“”‐‑–—−", "''\"\"-----")
_WORD = re.compile(r"(?:(?<!\w)-)?\.?\d+(?:[.,:-]\d+)*|[^\W\d]+|[^\w\s.,;:!?\"-]")
_MINUS = re.compile(r"(?<![\w-])-(?=\s*[^\W\d])|(?:(?<=\b[^\W\d])|(?<=\b[^\W\d]{2}))-(?=\w{1,2}\b)")
"""A hyphen joins two words. With nothing before it, or between two symbols, it is a sign."""
_CONTEXT = 3
"""So many of the words next to a blank may be typed along with its answer."""
_ARTICLE = re.compile(r"^(?:a|an|the)\s+")
_NEGATION = re.compile(r"^(?:un|in|im|ir|il|non|dis)")
_NOT_A_PLURAL = re.compile(r"(?:ss|us|is|^gibbs|^bayes|^hastings|^.{,2})$")
_BRITISH = [
    (re.compile(r"(?<=\w{3})([iy])s(?=(?:e|es|ed|er|ers|ing|ation|ations)$)"), r"\1z"),
    (re.compile(r"(?<=\w{3})our(?=(?:s|ed|ing|hood|hoods|al)?$)"), "or"),
    (re.compile(r"(?<=\w{2})tre(?=s?$)"), "ter"),
    (re.compile(r"(?<=\w{3})ell(?=(?:ed|ing)$)"), "el"),
]


def grade(expected: str | Sequence[str], typed: str, *, rivals: Sequence[str] = ()) -> Verdict:
    """Judge an answer against one expected text, or several given as a list or as "a||b".

    A slip that is as near to one of the `rivals` is wrong, not a typo.
    """
    if not isinstance(typed, str) or not isinstance(expected, Sequence):
        raise DeckError("Give the expected answer and the typed one as text.")
    accepted = split_alternatives(expected) if isinstance(expected, str) else expected
    rival_words = {word for rival in rivals for word in _words(rival)}
    verdicts = {_grade_one(answer, typed, rival_words) for answer in accepted}
    return next((verdict for verdict in _BEST_FIRST if verdict in verdicts), "wrong")


def grade_card(card: Card, typed: Sequence[str]) -> list[tuple[Verdict, str]]:
    """For each blank, the verdict and the answer it was held against.

    Two blanks with only "or" between them may be filled in either order.
    """
    if len(typed) != len(card.blanks):
        raise DeckError(
            f"The card has {len(card.blanks)} blanks, but {len(typed)} answers were given."
        )
    blanks, answers = list(card.blanks), card.answers

    def verdict(blank: int, place: int) -> Verdict:
        accepted = _in_context(blanks[blank].accepted, *card.parts[place : place + 2])
        return grade(accepted, typed[place], rivals=answers)

    def faults(*verdicts: Verdict) -> int:
        return sum(map(_BEST_FIRST.index, verdicts))

    for i in range(len(blanks) - 1):
        if card.parts[i + 1].strip() == "or" and "respectively" not in card.front:
            as_written = faults(verdict(i, i), verdict(i + 1, i + 1))
            if faults(verdict(i + 1, i), verdict(i, i + 1)) < as_written:
                blanks[i], blanks[i + 1] = blanks[i + 1], blanks[i]
    return [(verdict(i, i), blank.accepted[0]) for i, blank in enumerate(blanks)]


def _in_context(answers: Sequence[str], before: str, after: str) -> list[str]:
    """The answers, also with the words beside their blank: "Gibbs sampling" for "[…] sampling"."""
    earlier = re.split(r"[^\w\s'-]", before)[-1].split()[-_CONTEXT:]
    later = re.split(r"[^\w\s'-]", after)[0].split()[:_CONTEXT]
    is_whole = not (before[-1:].isalnum() or after[:1].isalnum())
    return [
        " ".join([*earlier[first:], answer, *later[:last]])
        for answer in answers
        for first in (range(len(earlier) + 1) if is_whole else [len(earlier)])
        for last in range(len(later) * is_whole + 1)
    ]


def _grade_one(expected: str, typed: str, rivals: set[str]) -> Verdict:
    expected, typed = (plain_numbers(t.translate(_TYPOGRAPHY).strip()) for t in (expected, typed))
    if not typed:
        return "wrong"
    if is_formula(expected):
        return "right" if canonical_formula(expected) == canonical_formula(typed) else "wrong"
    wanted, given = _words(expected), _words(typed)
    if _same("".join(wanted), "".join(given)):
        return "right"
    if len(wanted) != len(given):
        return "wrong"
    misses = [(want, got) for want, got in zip(wanted, given, strict=True) if not _same(want, got)]
    if not misses:
        return "right"
    return "typo" if all(_is_slip(want, got, rivals) for want, got in misses) else "wrong"


def _words(text: str) -> list[str]:
    """Words and numbers, without case, accents, punctuation or a leading article."""
    text = re.sub("[\u0300-\u036f']", "", unicodedata.normalize("NFKD", text.casefold()))
    return _WORD.findall(_MINUS.sub("−", _ARTICLE.sub("", text)))


def _american(word: str) -> str:
    for pattern, spelling in _BRITISH:
        word = pattern.sub(spelling, word)
    return word


def _same(first: str, second: str) -> bool:
    short, long = sorted((_american(first), _american(second)), key=len)
    if short == long:
        return True
    if _NOT_A_PLURAL.search(long):
        return False
    if short.endswith(("s", "x", "z", "ch", "sh")) and long == short + "es":
        return True
    return long == short + "s" or (short.endswith("y") and long == short[:-1] + "ies")


def _is_slip(wanted: str, given: str, rivals: set[str]) -> bool:
    """One edit or swap in a long word, unless that is as near to a word with another meaning."""
    if len(wanted) < 5 or not wanted.isalpha():
        return False
    if wanted[0] != given[0] and wanted[1:] != given[1:]:  # A letter more or less may negate it.
        return False

    def near(word: str) -> bool:
        spellings = (word, given), (_american(word), _american(given))
        return any(OSA.distance(a, b, score_cutoff=1) <= 1 for a, b in spellings)

    others = rivals | {_NEGATION.sub("", wanted)}
    return near(wanted) and not any(near(word) and not _same(word, wanted) for word in others)
