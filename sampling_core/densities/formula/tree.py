"""A parsed formula, and how to typeset it."""

from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Node:
    """`kind` is "number", "variable", "pi", "e", an operator or a function's name."""

    kind: str
    args: tuple["Node", ...] = ()
    text: str = ""
    """A number or the variable, as typed."""

    @property
    def size(self) -> int:
        return 1 + sum(arg.size for arg in self.args)

    @cached_property
    def depth(self) -> int:
        return 1 + max((arg.depth for arg in self.args), default=0)

    @property
    def has_comparison(self) -> bool:
        return self.kind in _SIGNS or any(arg.has_comparison for arg in self.args)

    @property
    def is_condition(self) -> bool:
        """Is it a comparison, or a product of them, and so 0 or 1?"""
        return self.kind in _SIGNS or (self.kind == "*" and all(a.is_condition for a in self.args))

    @cached_property
    def as_cases(self) -> "Node":
        """A product with a condition is 0 where that is false, even if the rest has no value."""
        if self.kind not in ("*", "/") or self.is_condition:
            return self
        values, conditions = list[Node](), list[Node]()
        for place, arg in enumerate(self.args):
            is_factor, case = self.kind == "*" or not place, arg.as_cases
            if is_factor and arg.is_condition:
                values.append(Node("number", text="1"))
                conditions.append(arg)
            elif is_factor and case is not arg:
                values.append(case.args[0])
                conditions.append(case.args[1])
            else:
                values.append(arg)
        if not conditions:
            return self
        both = conditions[0] if len(conditions) == 1 else Node("*", tuple(conditions))
        return Node("if", (Node(self.kind, tuple(values)), both))

    @property
    def variables(self) -> set[str]:
        if self.kind == "variable":
            return {self.text}
        return {letter for arg in self.args for letter in arg.variables}

    @property
    def variable(self) -> str:
        """The variable's letter, or nothing for a constant."""
        return min(self.variables, default="")


_CASES, _COMPARISON, _SUM, _NEGATED, _PRODUCT, _POWER, _ATOM = range(7)
_SIGNS = {"<": "<", ">": ">", "<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne"}
_SIGNS |= {"and": r"\text{ and }", "or": r"\text{ or }"}
_NAMES = {
    **{"log": r"\ln", "log10": r"\log_{10}", "log2": r"\log_{2}"},
    **{"gamma": r"\Gamma", "beta": r"\mathrm{B}"},
    **{name: rf"\mathrm{{{name}}}" for name in ("sum", "mean", "sd", "logit")},
    **{"inv_logit": r"\mathrm{logit}^{-1}", "if_else": r"\text{if\_else}"},
}


def typeset(node: Node) -> str:
    """LaTeX built from the tree alone, so it shows what will be computed and nothing else."""
    return _latex(node)[0]


def as_factor(node: Node) -> str:
    """The same, with the brackets that a sum or a condition needs in a product or an integral."""
    return _part(node, _PRODUCT)


def _part(node: Node, at_least: int) -> str:
    latex, binding = _latex(node)
    if binding == _COMPARISON:
        return rf"\left[{latex}\right]"
    return latex if binding >= at_least else rf"\left({latex}\right)"


def _latex(node: Node) -> tuple[str, int]:
    """The LaTeX, and how tightly it binds."""
    match node.kind, node.args:
        case "number", _ if node.text == "inf":
            return r"\infty ", _ATOM
        case "variable", _ if "_" in node.text:
            return node.text.replace("_", "_{") + "}", _ATOM
        case "number", _ if "e" in node.text:
            digits, exponent = node.text.split("e")
            power = f"10^{{{int(exponent)}}}"
            return (power, _POWER) if digits == "1" else (rf"{digits}\times {power}", _PRODUCT)
        case (("number" | "variable" | "typeset"), _):
            return node.text, _ATOM
        case (("pi" | "e"), _):
            return (r"\pi " if node.kind == "pi" else "e"), _ATOM
        case "negate", (a,):
            return f"-{_part(a, _PRODUCT)}", _NEGATED
        case (("+" | "-"), (a, b)):
            return f"{_part(a, _SUM)} {node.kind} {_part(b, _PRODUCT)}", _SUM
        case "*", (a, b):
            right = _part(b, _PRODUCT)
            looks_joined = right[0].isdigit() or right.startswith((".", r"\frac", r"\text"))
            between = r"\cdot " if looks_joined else r"\,\allowbreak "
            left = _part(a, _NEGATED)
            return left + between + right, _NEGATED if left.startswith("-") else _PRODUCT
        case "/", (a, b):
            return rf"\frac{{{_part(a, _SUM)}}}{{{_part(b, _SUM)}}}", _PRODUCT
        case "^", (a, b):
            return f"{_part(a, _ATOM)}^{{{_part(b, _SUM)}}}", _POWER
        case "abs", (a,):
            return rf"\left|{_part(a, _SUM)}\right|", _ATOM
        case "sqrt", (a,):
            return rf"\sqrt{{{_part(a, _SUM)}}}", _POWER
        case "factorial", (a,):
            return f"{_part(a, _ATOM)}!", _POWER
        case "binom", (a, b):
            return rf"\binom{{{_part(a, _SUM)}}}{{{_part(b, _SUM)}}}", _ATOM
        case "if", (a, condition, *otherwise):
            rest = "".join(rf"\allowbreak\text{{, else }}{typeset(b)}" for b in otherwise)
            return rf"{_part(a, _SUM)}\allowbreak\text{{ if }}{typeset(condition)}{rest}", _CASES
        case sign, (a, b) if sign in _SIGNS:
            return f"{_part(a, _SUM)} {_SIGNS[sign]} {_part(b, _SUM)}", _COMPARISON
    name = _NAMES.get(node.kind, "\\" + node.kind)
    inside = ", ".join(_part(arg, _SUM) for arg in node.args)
    return rf"{name}\left({inside}\right)", _POWER  # sin(z)² could be read as the sine of z².
