"""Checks on a formula's tokens, between the lexer and the parser."""

import re
import unicodedata
from collections.abc import Iterator

from lark import Token
from lark.lark import PostLex

from sampling_core.densities.formula.spelling import MAX_NESTING, Misread

_ENDS_A_VALUE = {
    *("NUMBER", "VARIABLE", "PI", "E", "INFINITY", "SUPERSCRIPT"),
    *("_CLOSE", "_END_BAR", "_BANG"),
}
_KNOWN = (
    "one letter for the variable, pi, e, exp, log, sqrt, abs, sin, cos, tan, sinh, cosh, tanh, "
    "atan, min, max, gamma, beta and binom"
)


def unknown_word(word: str, index: int | None) -> Misread:
    return Misread(f"“{word}” {{at}} is unknown. Use {_KNOWN}.", index)


def variable_name(token: str) -> str:
    """The same for x_1, x_(1) and x₁."""
    subscript = re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", token[1:]))
    return f"{token[0]}_{subscript}" if subscript else token[0]


class Checking(PostLex):
    """Pairs up brackets and |bars|, and refuses what could be read in two ways."""

    def __init__(self, letters: tuple[str, ...], most: int) -> None:
        self.letters, self.most = letters, most

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        tokens = list(stream)
        _refuse_stray_letters(tokens, self.letters, self.most)
        last: Token | None = None
        unclosed: list[Token] = []
        in_condition = False
        for index, token in enumerate(tokens):
            if token == "|" and last and last.type in _ENDS_A_VALUE and unclosed[-1:] == ["|"]:
                token = token.update(type="_END_BAR")
            if token == "," and not unclosed:
                token = token.update(type=_role_of_comma(tokens, index, in_condition))
            if token.type in ("IF", "_ELSE") and not unclosed:
                in_condition = token.type == "IF"
            if token.type in ("_OPEN", "_BAR"):
                unclosed.append(token)
            elif token.type in ("_CLOSE", "_END_BAR"):
                if not unclosed:
                    raise Misread(
                        "The closing bracket {at} has no opening bracket.", token.start_pos
                    )
                if token == ")" and unclosed[-1] == "|":
                    break
                unclosed.pop()
            if len(unclosed) > MAX_NESTING:
                raise Misread(
                    f"Brackets are nested over {MAX_NESTING} deep {{at}}.", token.start_pos
                )
            if last:
                _refuse_ambiguity(last, token)
            last = token
            yield token
        if unclosed:
            raise Misread(f"The “{unclosed[-1]}” {{at}} is never closed.", unclosed[-1].start_pos)


def _role_of_comma(tokens: list[Token], index: int, in_condition: bool) -> str:
    """In "x y, x > 0, y > 0, 0 otherwise", the commas mean "if", "and" and "else"."""
    comma, later = tokens[index], tokens[index + 1 :]
    if not later or (later[0].type == "NUMBER" and later[0].start_pos == comma.end_pos):
        return comma.type  # It may be a decimal comma.
    if not in_condition:
        return "IF" if any(token.type == "COMPARE" for token in later) else comma.type
    depth = 0
    for token in later:
        depth += (token.type == "_OPEN") - (token.type == "_CLOSE")
        if not depth and token.type in ("_COMMA", "IF", "_ELSE"):
            break
        if token.type == "COMPARE":
            if _may_share_limits(tokens[index - 2 : index + 3]):
                raise Misread(
                    "The comma {at} has two readings. For two variables with the same limits, "
                    "write 0 < x < 1, 0 < y < 1. For two separate conditions, write “and”.",
                    comma.start_pos,
                )
            return "AND"
    return "_ELSE"


def _may_share_limits(around: list[Token]) -> bool:
    """As x and y do in "0 < x, y < 1"."""
    types = ["COMPARE", "VARIABLE", "_COMMA", "VARIABLE", "COMPARE"]
    return [token.type for token in around] == types and around[1] != around[3]


def _refuse_ambiguity(last: Token, token: Token) -> None:
    if token.type == "SUPERSCRIPT" and token[0] == "⁻" and last.type == "FUNCTION":
        raise Misread(f"{last}{token} {{at}} has two readings. Write 1/{last}(z).", last.start_pos)
    if token == last == "!":
        raise Misread("!! {at} has two readings. Write (n!)!, or a product.", last.start_pos)
    glued = last.end_pos == token.start_pos
    if token.type == "NUMBER" and (last.type == "NUMBER" or (glued and last.type == "VARIABLE")):
        raise Misread(f"A sign such as * or ^ is missing before {token} {{at}}.", token.start_pos)


def _refuse_stray_letters(tokens: list[Token], allowed: tuple[str, ...], most: int) -> None:
    """Several letters are a word that we do not know, or parameters that have no value."""
    variables = [token for token in tokens if token.type == "VARIABLE"]
    letters = list(dict.fromkeys(map(variable_name, variables)))
    if set(letters) <= set(allowed or letters[:most]):
        return
    if len(tokens) > 2 and tokens[-2] == "d" and tokens[-1].type == "VARIABLE":
        raise Misread(f"Leave out the “d{tokens[-1]}” {{at}}.", tokens[-2].start_pos)
    for word in _words(tokens):
        text = "".join(word)
        strays = {token for token in word if token.type == "VARIABLE"}
        if len(text) > 2 and (len(strays) > 1 or text in ("asin", "acos")):
            raise unknown_word(text, word[0].start_pos)
    for stray in (token for token in variables if allowed and variable_name(token) not in allowed):
        message = f"“{stray}” {{at}} has no value. Use {' and '.join(allowed)}, and numbers."
        raise Misread(message, stray.start_pos)
    extra = next(token for token in variables if variable_name(token) == letters[most])
    place, keep = (
        ("second", "one letter as the variable")
        if most == 1
        else ("third", "two letters as the variables")
    )
    listed = f"{'both ' * (len(letters) == 2)}{', '.join(letters[:-1])} and {letters[-1]}"
    raise Misread(
        f"The formula has {listed} (the {place} {{at}}). Keep {keep}, "
        "and put a number in place of each other.",
        extra.start_pos,
    )


def _words(tokens: list[Token]) -> Iterator[list[Token]]:
    """Runs of Latin letters with no space between them."""
    word: list[Token] = []
    for token in tokens:
        is_latin = token.isascii() and token.isalpha()
        if word and not (is_latin and token.start_pos == word[-1].end_pos):
            yield word
            word = []
        word += [token] * is_latin
    yield word
