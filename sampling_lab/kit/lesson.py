"""A lesson: views that turn settings into scenes, and experiments to try on them."""

from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, fields, replace
from functools import cached_property, partial
from typing import Any

from sampling_core import InputError
from sampling_core.type_aliases import Progress, unwatched
from sampling_lab import notation
from sampling_lab.kit.cover import Cover, Method
from sampling_lab.kit.experiment import Experiment, Question
from sampling_lab.kit.handles import Handles
from sampling_lab.kit.own_example import links_for, own_example, typed_letters
from sampling_lab.kit.settings import Control, Earlier, Extra
from sampling_lab.notation import Notation
from sampling_lab.scene import Scene

WATCHER: ContextVar[Progress] = ContextVar("watcher", default=unwatched)
WITH_NAMES = ("network", "states")
"""A view with such a setting shows names that somebody chose, and none of our letters."""


def report_progress(share_done: float) -> None:
    """Heavy views pass this to their sampler, for the progress bar."""
    WATCHER.get()(share_done)


@dataclass(frozen=True, kw_only=True)
class View:
    """One idea on screen. `why` and `fails` are Markdown, with `{fields}` filled in outside `$`."""

    id: str
    tagline: str
    settings: type[Any]
    run: Callable[[Any], Any]
    """From settings to a trace. All the sampling happens here."""
    draw: Callable[[Any], Scene]
    """From a trace, anyone's, to a scene."""
    why: str
    fails: str
    heavy: Callable[[Any], bool] = lambda settings: False
    """Whether these settings take so long that they start from a button, in the slow queue."""

    replay: Callable[[Any], Scene] | None = None
    """From settings whose `numbers` are typed in to a scene, in place of `run` and `draw`."""
    caveat: Callable[[Any], str] | None = None
    """A warning about the settings that no trace could give."""
    handles: Callable[[Any, Scene], Handles] | None = None
    """From the settings and their scene, to what can be grabbed in it."""
    leads_to: tuple[str, Callable[[Any], dict[str, str]]] | None = None
    """A button's label, and from the settings to the link in this lesson that it opens."""
    main: Sequence[str] = ()
    """A phone shows one slider beside the picture: the first, or else the first of these."""
    shows: str = ""
    """Names of panels and read-outs, with spaces between. Any others wait behind More detail."""
    letters: Notation = notation.OURS
    """Its lesson sets them."""
    as_written: "View | None" = None
    """The same view in our letters, if this one is in others."""

    def in_letters(self, letters: Notation) -> "View":
        if letters == self.letters or not self.controls.keys().isdisjoint(WITH_NAMES):
            return self
        ours = self.as_written or self
        view = replace(ours, letters=letters, as_written=ours)
        return letters.within(view, "tagline", "why", "fails")

    def for_target(self, typed: tuple[str, ...]) -> "View":
        """In the letters of a typed target."""
        ours = self.as_written or self
        return self.in_letters(self.letters.with_typed(typed, ours.tagline + ours.why + ours.fails))

    @property
    def build(self) -> Callable[[Any], Scene]:
        """From settings to a scene. It goes to a worker without the rest of the view."""
        return partial(
            _build, self.run, self.draw, self.replay, self.caveat, self.handles, self.letters
        )

    @cached_property
    def controls(self) -> dict[str, Control[Any]]:
        return {
            each.name: self.letters.within(each.metadata["control"], "label", "help", "options")
            for each in fields(self.settings)
        }


def _build(
    run: Callable[[Any], Any],
    draw: Callable[[Any], Scene],
    replay: Callable[[Any], Scene] | None,
    caveat: Callable[[Any], str] | None,
    handles: Callable[[Any, Scene], Handles] | None,
    letters: Notation,
    settings: Any,
) -> Scene:
    try:
        scene = replay(settings) if replay and settings.numbers else draw(run(settings))
    except InputError as error:
        if (message := letters.message(str(error))) == str(error):
            raise
        raise InputError(message) from None
    added = handles(settings, scene) if handles else {}
    panels = {n: replace(p, marks=[*p.marks, *added.get(n, ())]) for n, p in scene.panels.items()}
    warning = f"{scene.warning} {caveat(settings) if caveat else ''}".strip()
    return replace(scene, panels=panels, warning=warning, worded=letters.texts if letters else None)


@dataclass(frozen=True)
class Selection:
    """A view of a lesson with a value for each of its settings."""

    lesson: "Lesson"
    view: View
    settings: Any
    earlier: Earlier
    texts: dict[str, str]
    """The view's id and every setting in use, as they stand in the address bar."""
    problems: dict[str, str]
    """Why the text asked for was not used, by setting."""

    @cached_property
    def experiment(self) -> Experiment | None:
        """The experiment that these settings are, whatever the seed."""
        wanted = self.texts | {"seed": ""}
        for experiment in self.lesson.experiments:
            if self.lesson.experiment_texts[experiment.id] | {"seed": ""} == wanted:
                return experiment
        return None

    def has_view_of(self, experiment: str) -> bool:
        """Is this the view that the experiment with this id uses, whatever the settings?"""
        return self.lesson.experiment_texts.get(experiment, {}).get("view") == self.view.id

    @property
    def is_replay(self) -> bool:
        return bool(self.view.replay and self.settings.numbers)

    @property
    def own_example(self) -> dict[str, str]:
        ours = self.lesson.experiment_texts.values()
        return own_example(self.view.controls, self.texts, ours)

    @property
    def letters_note(self) -> str:
        """Says so if the pictures cannot use a typed letter."""
        if self.lesson.path not in notation.WITH_Z:
            return ""
        letters, typed = self.view.letters, typed_letters(self.view.controls, self.texts)
        return " ".join(
            f"This page writes {used} for your {notation.shown(theirs)}, because it uses the "
            f"letter {theirs[0]} for something else."
            for theirs, used in zip(typed, letters.pair or [letters.variable], strict=False)
            if theirs[0] != used[0]
        )

    @property
    def shows(self) -> list[str]:
        if self.is_replay:
            return []  # Such a scene has only what a short run needs.
        return ((self.experiment and self.experiment.shows) or self.view.shows).split()

    def changed(self, changes: Mapping[str, str], extras: Mapping[str, Any]) -> "Selection":
        """A default that depends on other settings goes on following them until it is moved."""
        untouched = [
            name
            for name, control in self.view.controls.items()
            if callable(getattr(control, "default", None))
            and control.initial(self.earlier) == getattr(self.settings, name)
        ]
        kept = {name: text for name, text in self.texts.items() if name not in untouched}
        return self.lesson.select({**kept, **changes}, extras)

    def shared_texts(self) -> dict[str, str]:
        return {"view": self.view.id} | {
            name: control.share(getattr(self.settings, name))
            for name, control in self.view.controls.items()
            if name in self.texts and (self.texts[name] or not isinstance(control, Extra))
        }

    def build(self) -> Scene:
        return self.view.build(self.settings)

    def question(self, facts: Mapping[str, Any]) -> Question | None:
        """The experiment's, about the run that has these facts."""
        asking = self.experiment
        return asking.asked(self.lesson.path, self.texts, facts) if asking else None


@dataclass(frozen=True, kw_only=True)
class Lesson:
    path: str
    title: str
    short_title: str = ""
    """For the menu, if the title is too long."""
    is_core: bool = False
    """Puts it in the menu's first row."""
    by_hand: str = ""
    """An experiment whose scene has turns, to offer beside those that have none."""
    has_results: bool = False
    """Its scenes have a `Results` table in the field `results`, which gets the first tab."""
    cover: Cover | None = None
    methods: Sequence[Method] = ()
    views: Sequence[View]
    experiments: Sequence[Experiment]
    switch: Mapping[str, str] | None = None
    """A label for each view, if a student may change between them and keep their settings."""

    def __post_init__(self) -> None:
        """Puts its texts into the course's notation."""
        if letters := notation.current().of(self.path):
            texts = "name", "question", "choices", "result", "moral"
            worded = {
                "views": [view.in_letters(letters) for view in self.views],
                "experiments": [letters.within(each, *texts) for each in self.experiments],
            }
            vars(self).update(worded)

    @property
    def name(self) -> str:
        return self.short_title or self.title

    def view_with(self, setting: str) -> View | None:
        return next((view for view in self.views if setting in view.controls), None)

    @cached_property
    def experiment_texts(self) -> dict[str, dict[str, str]]:
        return {each.id: self.select({"experiment": each.id}).texts for each in self.experiments}

    @cached_property
    def costly_settings(self) -> set[str]:
        return {n for view in self.views for n, each in view.controls.items() if each.is_costly}

    def select(self, link: Mapping[str, str], extras: Mapping[str, Any] | None = None) -> Selection:
        """Read a link's query. `experiment=id` stands for that experiment's settings."""
        problems: dict[str, str] = {}
        experiments = {each.id: each for each in self.experiments}
        if experiment := experiments.get(link.get("experiment", "")):
            preset = {name: str(value) for name, value in experiment.settings.items()}
            link = {"view": experiment.view or self.views[0].id, **preset, **link}
        elif "experiment" in link:
            problems["experiment"] = f"The value must be one of {', '.join(experiments)}."
        views = {each.id: each for each in self.views}
        view = views.get(link.get("view", ""), self.views[0])
        if link.get("view", view.id) != view.id:
            problems["view"] = f"The value must be one of {', '.join(views)}."

        earlier, texts = Earlier(**(extras or {})), {"view": view.id}
        for name, control in view.controls.items():
            value = control.initial(earlier)
            if control.when(earlier):
                try:
                    value = control.read(link[name], earlier) if name in link else value
                except InputError as error:
                    problems[name] = view.letters.message(str(error))
                texts[name] = control.write(value)
            setattr(earlier, name, value)
        settings = view.settings(**{name: getattr(earlier, name) for name in view.controls})
        if self.path in notation.WITH_Z and (typed := typed_letters(view.controls, texts)):
            view = view.for_target(typed)
        return Selection(self, view, settings, earlier, texts, problems)

    def with_example(self, experiment: str, own: Mapping[str, str]) -> dict[str, str]:
        """The link of an experiment, on the visitor's `own` examples where that makes sense."""
        link = {"experiment": experiment}
        asked = next((each for each in self.experiments if each.id == experiment), None)
        if not (asked and own) or asked.keeps_example is False:
            return link
        preset = self.experiment_texts[experiment]
        for chosen in links_for(self.select(link).view.controls, own):
            mine = self.select(link | chosen).texts
            if asked.keeps_example or all(mine.get(n) == preset.get(n) for n in asked.settings):
                link |= chosen
        return link

    def scene(self, experiment: str | None = None, **settings: object) -> Scene:
        """The scene of an experiment or of some settings, for tests and notebooks."""
        return self._checked(experiment, settings).build()

    def question(self, experiment: str, seed: int = 1) -> Question:
        """Runs the experiment, and gives its question with the answer for this seed."""
        selection = self._checked(experiment, {"seed": seed})
        asked = next(each for each in self.experiments if each.id == experiment)
        return asked.asked(self.path, selection.texts, selection.build().facts)

    def _checked(self, experiment: str | None, settings: Mapping[str, object]) -> Selection:
        link = {name: str(value) for name, value in settings.items()}
        selection = self.select(link | ({"experiment": experiment} if experiment else {}))
        for name, problem in selection.problems.items():
            raise InputError(f"{name}: {problem}")
        return selection
