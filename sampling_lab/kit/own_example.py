"""An example that the visitor typed or drew: the settings that hold it, and its letters."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

import sampling_core as sc
from sampling_core.densities.formula.grammar import parse_pair
from sampling_lab.kit.costly import elsewhere
from sampling_lab.kit.settings import Choice, Control, Earlier

Controls = Mapping[str, Control[object]]


@dataclass(frozen=True)
class Kind:
    """A kind of example that goes with its visitor. Every view gives its settings these names."""

    boxes: tuple[str, ...]
    chooser: str = ""
    """The choice that shows these boxes, if they are not always there."""
    along: tuple[str, ...] = ()
    """Settings that belong to the example, but do not make it the visitor's own."""

    @property
    def names(self) -> tuple[str, ...]:
        return self.boxes + self.along

    def fits(self, controls: Controls) -> bool:
        return controls.keys() >= {*self.names, self.chooser} - {""}

    def part_of(self, texts: Mapping[str, str]) -> dict[str, str]:
        is_there = self.boxes[0] in texts
        return {name: texts[name] for name in self.names if is_there and name in texts}


TARGETS = (
    Kind(("formula", "range"), "target"),
    Kind(("drawn",), "target"),
    Kind(("joint", "x_range", "y_range"), "target"),
)
KINDS = (
    Kind(("q_formula", "q_range"), "proposal", along=("target",)),
    *TARGETS,
    Kind(("integrand", "limits")),
    Kind(("g",)),
    Kind(("matrix",), along=("start",)),
    Kind(("weights",), along=("proposal",)),
    Kind(("clauses",)),
    Kind(("edges",)),
    Kind(
        ("transition", "emission", "prior", "states", "signs", "observations"),
        along=("numbers", "starting_particles", "moving", "reported", "particles", "scheme"),
    ),
)
"""Where two set the same setting, the later one wins."""


def own_example(
    controls: Controls, texts: Mapping[str, str], ours: Iterable[Mapping[str, str]] = ()
) -> dict[str, str]:
    """The settings of each example that is neither the default nor in one of `ours`."""
    own: dict[str, str] = {}
    for kind in KINDS:
        if kind.fits(controls) and (part := kind.part_of(texts)):
            boxes = {name: part[name] for name in kind.boxes if name in part}
            default = {name: controls[name].initial(Earlier()) for name in boxes}
            if not any(boxes.items() <= each.items() for each in (default, *ours)):
                own |= part
    return own


def links_for(controls: Controls, own: Mapping[str, str]) -> Iterable[dict[str, str]]:
    """The settings that choose each of these examples, of those that a view can take."""
    for kind in KINDS:
        if kind.fits(controls) and (part := kind.part_of(own)):
            if not isinstance(chooser := controls.get(kind.chooser), Choice):
                yield part
                continue
            for option in chooser.options:
                if controls[kind.boxes[0]].when(Earlier(**{kind.chooser: option})):
                    yield {kind.chooser: option, **part}
                    break


def link_for(controls: Controls, own: Mapping[str, str]) -> dict[str, str]:
    return {name: text for link in links_for(controls, own) for name, text in link.items()}


def typed_letters(controls: Controls, texts: Mapping[str, str]) -> tuple[str, ...]:
    """Those of a typed target. Our example in one variable takes the course's letter."""
    if texts.keys() >= {"target", "joint"}:
        return _remembered(texts["joint"], True)
    own = own_example(controls, texts)
    if "formula" in own and own["formula"] != controls["formula"].initial(Earlier()):
        return _remembered(own["formula"], False)
    return ()


@lru_cache(maxsize=512)
def _remembered(formula: str, is_joint: bool) -> tuple[str, ...]:
    return elsewhere(_letters, formula, is_joint)


def _letters(formula: str, is_joint: bool) -> tuple[str, ...]:
    return parse_pair(formula)[1] if is_joint else tuple(sc.parse_function(formula).tree.variables)
