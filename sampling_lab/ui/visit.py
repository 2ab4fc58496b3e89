"""What one visitor has set on the lesson page that they are on."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, urlencode

from sampling_lab.kit.lesson import Lesson, Selection
from sampling_lab.kit.own_example import KINDS, Kind
from sampling_lab.kit.packed_scene import PackedScene
from sampling_lab.kit.settings import Number, Typed
from sampling_lab.server.jobs import Job
from sampling_lab.ui.last_typed import remember


@dataclass
class Visit:
    lesson: Lesson
    link: dict[str, str] = field(default_factory=dict)
    """The settings asked for, as the address bar has them."""
    changes: dict[str, str] = field(default_factory=dict)
    """What widgets have asked for since the last look: settings, an `experiment` or a `link`."""
    is_grabbed: bool = False
    """They were made in the picture, and not in a box."""
    refused: dict[str, str] = field(default_factory=dict)
    problems: dict[str, str] = field(default_factory=dict)
    shown: tuple[Any, PackedScene] | None = None
    """The view and settings on screen, and their scene."""
    job: tuple[Any, Job[Any]] | None = None
    refusals: int = 0
    """It tells the player to drop a preview whose settings were then refused."""
    opened: str = ""
    """The experiment that was asked for, until a setting changes."""
    latest: str = ""
    """The experiment that was last asked for or on screen."""
    typed: dict[str, str] = field(default_factory=dict)
    """The last text typed into each box, on any page. It comes back when its box does.

    The browser keeps these texts, so `last_typed` puts its examples here too.
    """
    examples: dict[str, str] = field(default_factory=dict)
    """The visitor's own examples, on any page. Each goes with them until they choose ours."""
    unfit: str = ""
    """Why the experiment that was just opened cannot take their example."""
    own_openings: int = 0
    """How many experiments have opened on them. The player starts each from its beginning."""
    current: Selection = field(init=False)
    """The settings in use."""

    def follow(self, link: object) -> None:
        """It leads to one of this lesson's experiments."""
        self.changes = self.changes_for(link)

    def open(self, link: Mapping[str, str]) -> None:
        self.changes = {"link": urlencode(link)}

    @staticmethod
    def changes_for(link: object) -> dict[str, str]:
        return {"experiment": str(link).partition("=")[2]}

    def changes_only_the_run(self, extras: Mapping[str, Any]) -> bool:
        """Whether the waiting changes are of numbers, and leave the rest of the page as it is."""
        before = self.current
        if self.refused or self.problems or before.problems:
            return False
        if not all(isinstance(before.view.controls.get(name), Number) for name in self.changes):
            return False
        after = before.changed(self.changes, extras)
        moved = {name for name, _ in before.texts.items() ^ after.texts.items()}
        is_same_experiment = after.experiment is before.experiment
        return not after.problems and moved <= self.changes.keys() and is_same_experiment

    def selection(self, link: dict[str, str], extras: Mapping[str, Any]) -> Selection:
        """The settings after the latest changes. Typed ones that are no good wait in `refused`."""
        changes, self.changes = self.changes, {}
        selection = self._after(changes, link, extras)
        self.is_grabbed = False
        if selection.experiment:
            self.latest = selection.experiment.id
        own, controls = selection.own_example, selection.view.controls
        self.own_openings += bool(own) and not changes.keys().isdisjoint(["experiment", "link"])
        choosers = {kind.chooser for kind in KINDS if kind.part_of(own)} - {""}
        for kind in KINDS:
            is_changed = not changes.keys().isdisjoint([kind.chooser, *kind.boxes])
            is_replaced = kind.chooser in choosers or kind.part_of(own)
            takes_part = kind.fits(controls) or kind.chooser == "target"
            if takes_part and (is_changed or is_replaced):
                self._drop(kind, own)
        self.examples.update(own)
        return selection

    def _drop(self, kind: Kind, own: Mapping[str, str]) -> None:
        """Its texts return if the visitor chooses its kind again."""
        for name in kind.part_of(self.examples):
            text = self.examples.pop(name)
            if kind.chooser and name in kind.boxes and name not in own:
                self.typed[name] = text

    @property
    def base(self) -> str:
        """The experiment whose example the visitor's own has replaced."""
        experiments = self.lesson.experiment_texts
        in_view = [n for n, texts in experiments.items() if texts["view"] == self.current.view.id]
        return self.latest if self.latest in in_view else next(iter(in_view), "")

    def leave_example(self) -> None:
        """Goes back to our example. Those for other lessons stay."""
        remember(self.typed, self.current, self.current, is_typed=False)
        for kind in KINDS:
            if any(kind.fits(view.controls) for view in self.lesson.views):
                self._drop(kind, {})
        self.changes = {"experiment": self.base}

    def _after(
        self, changes: dict[str, str], link: dict[str, str], extras: Mapping[str, Any]
    ) -> Selection:
        if not changes:
            self.link = link
            return self.lesson.select(link, extras)
        self.opened, self.unfit = changes.get("experiment", ""), ""
        if "experiment" in changes:
            self.refused, self.problems, self.latest = {}, {}, self.opened
            brought = extras["brought"]() if "brought" in extras else {}
            asked = self.lesson.with_example(self.opened, self.examples)
            after = self.lesson.select(changes | asked | brought, extras)
            if unfit := [problem for n, problem in after.problems.items() if n in self.examples]:
                self.unfit, after = unfit[0], self.lesson.select(changes | brought, extras)
        else:
            # Not from `link`: after two quick changes the address bar is a change behind.
            before = self.lesson.select(self.link, extras)
            if "link" in changes:
                self.refused, self.problems = {}, {}
                asked = dict(parse_qsl(changes["link"], keep_blank_values=True))
                after = self.lesson.select(asked, extras)
            else:
                after = self._apply(changes, before, extras)
            remember(self.typed, before, after, not self.is_grabbed)
        self.link = after.texts
        return self.lesson.select(self.link, extras)

    def _apply(
        self, changes: dict[str, str], current: Selection, extras: Mapping[str, Any]
    ) -> Selection:
        controls = current.view.controls
        self.typed.update({n: t for n, t in changes.items() if isinstance(controls.get(n), Typed)})
        alone = current.changed(changes, extras)
        returning = alone.texts.keys() - current.texts.keys() & self.typed.keys()
        # A new range may be all that a refused formula lacked, so they are tried together first.
        together = self.refused | {name: self.typed[name] for name in returning} | changes
        changed = alone if together == changes else current.changed(together, extras)
        self.problems, self.refused = self._objections(changed, together), {}
        if self.problems:
            self.refusals += 1
            changed = current if self._objections(alone, changes) else alone
            # Only what stays in sight, in its box, may take effect later.
            self.refused = {
                name: text
                for name, text in together.items()
                if changed.texts.get(name, text) != text and controls[name].has_box
            }
            if changed is alone and not self.refused:
                self.problems = {}
        return changed

    @staticmethod
    def _objections(changed: Selection, changes: dict[str, str]) -> dict[str, str]:
        """Other settings, such as evidence on another network, just go back to their defaults."""
        return {
            name: problem
            for name, problem in changed.problems.items()
            if name in changes or isinstance(changed.view.controls.get(name), Typed)
        }
