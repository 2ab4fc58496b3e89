"""One spelling for a formula, whether it was written in TeX, in Unicode or on a keyboard."""

import re
import unicodedata

_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
    "sigma tau upsilon phi chi psi omega"
)
_GREEK = dict(zip(_GREEK_NAMES.split(), "αβγδεζηθικλμνξοπρστυφχψω", strict=True))
_SYMBOLS = {
    **_GREEK,
    **{name.title(): letter.upper() for name, letter in _GREEK.items()},
    **{"varepsilon": "ε", "varphi": "φ", "sqrt": "√", "infty": "∞", "mid": "|"},
    **{"le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "cdot": "*", "times": "*"},
}
_PROSE = re.compile(r"[^\W_]|[\s.,;:!?'\"-]")
_HAS_WORD = re.compile(r"[^\W\d]\.?[^\W\d]")
_APPLIED_FUNCTION = re.compile(
    r"\b(?:(?:arc)?(?:sin|cos|tan)h?|exp|log|ln|sqrt|max|min|det)(?= \w)", re.IGNORECASE
)
_LAYOUT = re.compile(r"\\[()\[\],;! ]|\\(?:left|right|mathrm|text|operatorname)\b")
_FRACTION = re.compile(r"\\[dt]?frac\s*\{([^{}]*)\}\s*\{([^{}]*)\}")
_INNER_GROUP = re.compile(r"(?<!frac)(?<!\})\{([^{}]*)\}(?!\s*\{)")
_LONE_TERM = re.compile(r"(?<!\d)\((√?(?:[^\W\d_]|\d+)(?:\^\d)?)\)(?![\d^])")
_GROUP = r"\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\)"
_PRODUCT = re.compile(
    rf"(?<![^-+=*(),|])\(((?:(?<!\)\()-)?(?:[^-+=,|()<>≤≥]++|{_GROUP})++)\)(?![\^_!'\d])"
)
_DENOMINATOR = re.compile(
    rf"(?<=/)\(((?:exp|log|ln|var|Pr|[^\W\d_]|√)(?:_\w|_{_GROUP})?(?:{_GROUP})?(?:\^\w)?)\)(?![\^\d_])"
)
_STAR = re.compile(r"(?<=[^\W\d])\*(?=\([^\W\d]\))")
"""That of p*(x), which is no times."""
_TIMES = re.compile(r"(?<=[\w)])\*(?=[^\W\d_]|[√(])")
_DEPTH = 6  # deeper TeX is still compared, as written


def is_formula(text: str) -> bool:
    """Whether an answer is maths or a number, which must match exactly."""
    but_functions = _APPLIED_FUNCTION.sub(" ", text)
    return bool(_PROSE.sub("", text)) or not _HAS_WORD.search(but_functions)


def plain_numbers(text: str) -> str:
    """So that .5, 0,5 and 0.50 are all 0.5, and 10,000 is 10000."""
    text = re.sub(r"^(-?0),(?=\d+$)", r"\1.", text)
    text = re.sub(r"(?<![\d.,(\[])[1-9]\d{0,2}(?:,\d{3})+(?![\d,])", _without_commas, text)
    text = re.sub(r"(?<![\w.])\.(?=\d)", "0.", text)
    if not is_formula(text):  # "Python 3.10" is not "Python 3.1".
        return text
    return re.sub(r"(?<![\d.])(\d+)(?:\.0+|(\.\d*[1-9])0+)(?!\.?\d)", r"\1\2", text)


def _without_commas(number: re.Match[str]) -> str:
    return number[0].replace(",", "")


def canonical_formula(text: str) -> str:
    r"""So that \frac{\sigma}{\sqrt{N}}, σ/√N and sigma/sqrt(N) compare equal. No algebra."""
    if text.startswith("$") and text.endswith("$"):
        text = text.strip("$")
    text = re.sub("[⁰¹²³⁴-⁹⁻]+", r"^\g<0>", text)
    text = _LAYOUT.sub("", unicodedata.normalize("NFKC", text))
    text = re.sub(r"(\\[dt]?frac) ?(\d)(\d)", r"\1{\2}{\3}", _STAR.sub("∗", text))
    text = re.sub(r"(?<=[\w)}])\s?(?=\\[dt]?frac)", "*", text)
    for _ in range(_DEPTH):
        text = _FRACTION.sub(r"(\1)/(\2)", _INNER_GROUP.sub(r"(\1)", text))
    text = re.sub(r"\\?([A-Za-z]+)", lambda name: _spelling(name[1]), text)
    text = text.replace("<=", "≤").replace(">=", "≥").translate(str.maketrans("×·−⁄", "**-/"))
    text = re.sub(r"(?<!\d) | (?!\d)", "", " ".join(text.split()))
    text = re.sub(r"/\[([^][]*+)\]", r"/(\1)", text)
    for _ in range(_DEPTH):  # A product needs brackets only under a bar or a power.
        text = _DENOMINATOR.sub(r"\1", _PRODUCT.sub(r"\1", text))
    text = _TIMES.sub("", text)
    for _ in range(_DEPTH):
        text = _LONE_TERM.sub(r"\1", text)
    return text


def _spelling(name: str) -> str:
    """Case tells p from P, but not "Var" from "var"."""
    return _SYMBOLS.get(name, name.lower() if len(name) > 2 else name)
