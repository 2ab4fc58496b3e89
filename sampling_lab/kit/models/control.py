"""The setting that chooses a model with its data. Declare it first among a view's settings:

    model: kit.ChosenModel = kit.ModelChoice("model", "Model")

A link or an experiment gives it as `coin`, `course:NAME`, `own:ID`, or a `model_setting`.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from typing import Any, Unpack

import sampling_core as sc
from sampling_core.models.examples import EXAMPLES
from sampling_lab import course, model_file
from sampling_lab.kit.costly import elsewhere
from sampling_lab.kit.settings import Common, Control, Earlier, setting
from sampling_lab.model_file import ModelFile

OWN, COURSE = "own:", "course:"
MAX_LINK = 4_000
"""Characters of packed model. Web servers commonly refuse an address of over 8,000."""


@dataclass(frozen=True)
class ChosenModel:
    """A model that is known to have no mistake, and what a link calls it."""

    link: str
    file: ModelFile
    stands_in: bool = field(default=False, compare=False)
    """Whether it is in the picture only because the visitor's own model has a mistake."""

    @property
    def title(self) -> str:
        return self.file.title

    @cached_property
    def model(self) -> sc.Model:
        return elsewhere(_parsed, self.file)

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker gets only the texts, and keeps its own reading of them."""
        return ChosenModel, (self.link, self.file)


@lru_cache(maxsize=8)
def _parsed(file: ModelFile) -> sc.Model:
    return file.parse()


def _checked(link: str, file: ModelFile) -> ChosenModel:
    chosen = ChosenModel(link, file)
    _ = chosen.model
    return chosen


@dataclass
class OwnModel:
    """One from the visitor's shelf. It is read when it is first used."""

    link: str
    name: str
    text: str
    last_good: ChosenModel | None = field(default=None, compare=False)
    """It stays in the picture while the text has a mistake. At first it is another model."""

    @cached_property
    def problem(self) -> str:
        try:
            file = replace(model_file.read(self.text), title=self.name)
            self.last_good = _checked(self.link, file)
        except sc.InputError as error:
            return str(error)
        return ""

    def chosen(self, stand_in: ChosenModel) -> ChosenModel:
        """A model with a mistake stays chosen, so that it can be corrected."""
        if self.problem and not (self.last_good and self.last_good.stands_in):
            self.last_good = replace(self.last_good or stand_in, link=self.link, stands_in=True)
        return self.last_good or stand_in


Own = Mapping[str, OwnModel]
"""By link, the one used last first."""


def offered_models(own: Own) -> dict[str, str]:
    """What a visitor can choose from: a label for each link text."""
    labels = {name: example.title for name, example in EXAMPLES.items()}
    labels |= {COURSE + n: f"Course: {file.title}" for n, file in course.current().models.items()}
    return labels | {link: f"Yours: {each.name}" for link, each in own.items()}


def find_model(link: str) -> ChosenModel:
    """Any but a visitor's own, which only their page has."""
    if link in EXAMPLES:
        return _given(link, _example(link))
    if link.startswith(COURSE) and (file := course.current().models.get(link[len(COURSE) :])):
        return _given(link, file)
    if link[:1].isdigit() and len(link) <= MAX_LINK:
        return _from_link(link)
    if link.startswith(OWN):
        raise sc.InputError(
            "The link refers to a model that is saved in a browser, but this browser does not "
            "have that model. Ask the sender for a link made with the Share button, or for the "
            "model's file."
        )
    raise sc.InputError(f"The value must be one of {', '.join(offered_models({}))}.")


def _example(name: str) -> ModelFile:
    example = EXAMPLES[name]
    return ModelFile(example.title, example.text.rstrip("\n"), example.data)


_given = cache(ChosenModel)


@lru_cache(maxsize=32)
def _from_link(packed: str) -> ChosenModel:
    return _checked(packed, model_file.unpack(packed))


@dataclass(frozen=True, kw_only=True)
class ModelControl(Control[ChosenModel]):
    key: str
    default: str
    is_costly = True

    def initial(self, earlier: Earlier) -> ChosenModel:
        return find_model(self.default)

    def read(self, text: str, earlier: Earlier) -> ChosenModel:
        own: Own = getattr(earlier, "own_models", {})
        if text not in own:
            return find_model(text)
        return own[text].chosen(earlier.model_on_screen() or self.initial(earlier))

    def write(self, value: ChosenModel) -> str:
        return value.link

    def caution(self, value: ChosenModel) -> str:
        return value.stands_in * (
            "Your model has a mistake, which its editor names. These results are for "
            f"“{value.title}”, as it was before the mistake."
        )

    def share(self, value: ChosenModel) -> str:
        if value.stands_in:
            raise sc.InputError(
                "Your model has a mistake, so a link cannot carry it. Correct it in the editor, or "
                "download the model there and send the file. The picture and its samples are for "
                f"“{value.title}”, as it was before the mistake."
            )
        if not value.link.startswith(OWN):
            return value.link
        if len(value.file.data) <= model_file.MAX_UNPACKED:
            with suppress(sc.InputError):
                return find_model(value.file.packed()).link  # As its reader will.
        raise sc.InputError(
            "Your model and its data are too large to fit in a link. Press “Edit the model”, "
            "download the model and send the file. Or put the file in the course folder, and "
            "choose it from there."
        )


def ModelChoice(key: str, label: str, default: str = "coin", **more: Unpack[Common]) -> Any:
    """A `ChosenModel`, in the field named `key`: built in, the course's, or the visitor's own."""
    return setting(ModelControl(key=key, label=label, default=default, **more))


def model_setting(title: str, text: str, data: str = "") -> str:
    """For an experiment that has a model of its own: `settings={"model": model_setting(…)}`."""
    return ModelFile(title, text.strip("\n"), data).packed()
