"""From typed text to a tree, or to a message that says where the text went wrong."""

import math
import re
from functools import cache, reduce
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken, v_args

from sampling_core.densities.formula import names
from sampling_core.densities.formula.ambiguity import refuse_two_readings
from sampling_core.densities.formula.plain import plain_spelling
from sampling_core.densities.formula.spelling import Misread
from sampling_core.densities.formula.tokens import Checking, unknown_word, variable_name
from sampling_core.densities.formula.tree import Node
from sampling_core.errors import InputError

MAX_LENGTH = 300

_GRAMMAR = rf"""
?start: value | value IF value (_ELSE start)? -> cases
?value: comparison | value AND comparison -> both
?comparison: sum | sum (COMPARE sum)+ -> compared
?sum: signed_product | sum (PLUS | MINUS) signed_product -> binary
?signed_product: product | MINUS signed_product -> negate | PLUS signed_product -> keep
?product: power | product (TIMES | OVER) signed -> binary | product power -> beside
?signed: power | MINUS signed -> negate | PLUS signed -> keep
?power: atom | atom _POWER signed -> raised | atom raised_digits -> raised
?atom: number | variable | pi | E -> e | INFINITY -> infinity | _OPEN start _CLOSE | bars
     | atom _BANG -> factorial
     | FUNCTION argument -> call
     | FUNCTION (_POWER number | _POWER _OPEN number _CLOSE | raised_digits) argument -> raised_call
     | (SEVERAL | BETA) _OPEN start (_COMMA start)* _CLOSE -> call_on_several
?argument: _OPEN start _CLOSE | bars | multiple | letter | multiple letter -> beside
?multiple: number | pi | number pi -> beside | number _BANG -> factorial
?letter: variable | variable _POWER signed -> raised | variable raised_digits -> raised
       | variable _BANG -> factorial
bars: _BAR start _END_BAR
number: NUMBER
variable: VARIABLE
pi: PI
raised_digits: SUPERSCRIPT

FUNCTION.2: /{names.any_of(names.OF_ONE)}/
SEVERAL.2: /{names.any_of(names.OF_SEVERAL)}/
BETA.2: /{names.BETA}/
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]+)?/
INFINITY.2: /infinity|inf|∞/
SUPERSCRIPT: /⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+/
VARIABLE: /{names.VARIABLE}/
PI.2: /pi|π/
E: "e"
IF.2: /\bif\b/
_ELSE.2: /\belse\b|;/
AND.3: /\band\b|&&?|∧/
COMPARE: /[<>]=?|≤|≥/
_POWER.2: "^" | "**"
PLUS: "+"
MINUS: "-"
TIMES: "*"
OVER: "/"
_BANG: "!"
_OPEN: "("
_CLOSE: ")"
_BAR: "|"
_COMMA: ","
%declare _END_BAR
%ignore /\s+/
"""
_SUPERSCRIPTS = "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"


def parse_pair(text: str) -> tuple[Node, tuple[str, str]]:
    """A formula in any two letters, and their order: x first, y second, or else alphabetical."""
    tree = parse(text, most=2)
    others = iter(sorted(tree.variables - {"x", "y"}))
    first, second = (each if each in tree.variables else next(others, each) for each in "xy")
    return tree, (first, second)


def parse(text: str, letters: tuple[str, ...] = (), most: int = 1) -> Node:
    """In these letters, or else in any, up to `most` of them."""
    if not isinstance(text, str):
        raise InputError(f"A formula is text, such as 'exp(-z^2/2)', not {type(text).__name__}.")
    if len(text) > MAX_LENGTH:
        raise InputError(f"The formula is too long: {len(text):,} characters, of {MAX_LENGTH}.")
    plain = plain_spelling(text)
    if not plain.text.strip():
        example = "x^2 - y^2" if letters or most > 1 else "z^2/2"
        raise InputError(f"The formula is empty. Try exp(-{example}).")
    try:
        tree = _tree(plain.text, letters, most)
    except Misread as fault:
        raise InputError(fault.at(plain.places[fault.index])) from None
    refuse_two_readings(text, plain)
    return tree


def _tree(text: str, letters: tuple[str, ...], most: int) -> Node:
    try:
        tree = _parser(letters, most).parse(text)
    except UnexpectedCharacters as error:
        raise _unknown(text, error.pos_in_stream or 0) from None
    except UnexpectedToken as error:
        raise _misplaced(error.token) from None
    assert isinstance(tree, Node)
    return tree


def _unknown(text: str, index: int) -> Misread:
    for word in re.finditer(r"[^\W\d_]+", text):
        if word.start() <= index < word.end():
            return unknown_word(word[0], word.start())
    return Misread(f"{text[index]!r} {{at}} has no meaning in a formula.", index)


def _misplaced(token: Token) -> Misread:
    if token.type == "$END":
        message = "The formula ends too soon: something must follow the symbol {at}."
    else:
        hint = " Write decimals with a point, as in 0.5." if token == "," else ""
        message = f"“{token}” {{at}} is out of place.{hint}"
    return Misread(message, token.start_pos)


@v_args(inline=True)
class _Build(Transformer[Token, Node]):
    def number(self, digits: Token) -> Node:
        is_zero = not digits.split("e")[0].strip("0.")
        if not (is_zero or 1e-300 <= float(digits) < math.inf):
            message = "The number {at} is out of range. Write it as a power of 10."
            raise Misread(message, digits.start_pos)
        return Node("number", text=str(digits))

    def raised_digits(self, digits: Token) -> Node:
        plain = digits.translate(str.maketrans(_SUPERSCRIPTS, "-0123456789"))
        size = Node("number", text=plain.lstrip("-"))
        return Node("negate", (size,)) if plain[0] == "-" else size

    def variable(self, letter: Token) -> Node:
        return Node("variable", text=variable_name(letter))

    def pi(self, _: Token) -> Node:
        return Node("pi")

    def e(self, _: Token) -> Node:
        return Node("e")

    def infinity(self, _: Token) -> Node:
        return Node("number", text="inf")

    def factorial(self, value: Node) -> Node:
        return Node("factorial", (value,))

    def cases(self, value: Node, word: Token, condition: Node, *otherwise: Node) -> Node:
        if not condition.is_condition:
            raise Misread("What follows “if” {at} must be a comparison, as z > 0.", word.start_pos)
        return Node("if", (value, condition, *otherwise))

    def binary(self, left: Node, sign: Token, right: Node) -> Node:
        return Node(names.SYNONYMS.get(sign, str(sign)), (left, right))

    def compared(self, *parts: Any) -> Node:
        """0 < x < y is the product of 0 < x and x < y."""
        pairs = (self.binary(*parts[i : i + 3]) for i in range(0, len(parts) - 2, 2))
        return reduce(self.beside, pairs)

    def both(self, left: Node, word: Token, right: Node) -> Node:
        if not (left.is_condition and right.is_condition):
            raise Misread(f"“{word}” {{at}} must join two comparisons.", word.start_pos)
        return self.beside(left, right)

    def negate(self, _: Token, value: Node) -> Node:
        return Node("negate", (value,))

    def keep(self, _: Token, value: Node) -> Node:
        return value

    def beside(self, left: Node, right: Node) -> Node:
        return Node("*", (left, right))

    def raised(self, base: Node, exponent: Node) -> Node:
        return Node("^", (base, exponent))

    def bars(self, value: Node) -> Node:
        return Node("abs", (value,))

    def call(self, name: Token, *args: Node) -> Node:
        if name in names.RECIPROCALS:
            return Node("/", (Node("number", text="1"), Node(names.RECIPROCALS[name], args)))
        return Node(names.SYNONYMS.get(name, str(name)), args)

    def call_on_several(self, name: Token, *args: Node) -> Node:
        node = self.call(name, *args)
        takes_any = node.kind in ("min", "max")
        if len(args) < 2 or (len(args) > 2 and not takes_any):
            count = "two values or more" if takes_any else "two values"
            raise Misread(f"{node.kind} {{at}} takes {count}, with commas between.", name.start_pos)
        return node

    def raised_call(self, name: Token, exponent: Node, value: Node) -> Node:
        return Node("^", (self.call(name, value), exponent))


@cache
def _parser(letters: tuple[str, ...], most: int) -> Lark:
    checking = Checking(letters, most)
    return Lark(_GRAMMAR, parser="lalr", lexer="basic", postlex=checking, transformer=_Build())
