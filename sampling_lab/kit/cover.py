"""How a lesson appears outside its own page: on Start, and in the summary."""

from dataclasses import KW_ONLY, dataclass


@dataclass(frozen=True)
class Cover:
    """A line about the lesson, and its picture: one panel of an experiment, at one step."""

    line: str
    experiment: str
    panel: str
    step: int


@dataclass(frozen=True)
class Method:
    """A row of the summary. Its texts are Markdown."""

    name: str
    experiment: str
    _: KW_ONLY
    suits: str
    formula: str
    cost: str
    failure: str
