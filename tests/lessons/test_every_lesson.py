"""What holds for every lesson, whatever it teaches."""

import inspect
import json
import pickle
import random
import re
from contextlib import suppress

import numpy as np
import pytest

from sampling_core import InputError
from sampling_lab.kit import settings as kinds
from sampling_lab.kit.packed_scene import PackedScene
from sampling_lab.kit.replay import without_figures
from sampling_lab.lectures.offered import CHAPTERS
from sampling_lab.lectures.slide import Slide
from sampling_lab.lessons import LESSONS
from sampling_lab.scene import Layer, Track, value_at
from sampling_lab.scene.numbers import fill
from sampling_lab.scene.packing import packed_axis
from sampling_lab.scene.tracks import strings_in
from sampling_lab.server.compression import FILES
from sampling_lab.server.scenes import scene_of
from sampling_lab.sharing.downloads import samples_csv
from tests.lessons.looking import FAR_OFF

EXPERIMENTS = [
    pytest.param(lesson, experiment.id, id=f"{path}-{experiment.id}")
    for path, lesson in LESSONS.items()
    for experiment in lesson.experiments
]
VIEWS = [
    pytest.param(lesson, view, id=f"{path}-{view.id}")
    for path, lesson in LESSONS.items()
    for view in lesson.views
]
GARBAGE = [
    "",
    "nan",
    "inf",
    "-1",
    "1e999",
    "9" * 5000,
    "0.5",
    "<b>{x}</b>",
    "\0",
    "a=b,=",
    "٣",
    "1.",
]
CANNOT_GO_TOGETHER = [
    "With no tosses", "every sample falls where p is zero", "Every weight is 0",
    "cannot start at", "multiplies z by a positive number",
    "whose conditional distributions are known", "no Hastings correction",
    "To leave out the repeated samples",
]  # fmt: skip
OUT_OF_REACH = r"chain start [D-T]|(tempering|annealing) (correlation|offset|start_y|y\d) .*"
"""Those states need a typed matrix, and those views have no target in two dimensions."""
PALETTE = FILES["lab/player/palette.js"].read_text(encoding="utf-8")
MEANINGS = {"none", *re.findall(r"^  (\w+):", PALETTE, re.MULTILINE)}


def check(selection):
    """Builds the scene and everything that a page makes from it."""
    scene = selection.build()
    assert scene.steps and any(panel.marks for panel in scene.panels.values())
    show = PackedScene.of(scene)
    json.dumps(show.for_player(selection), allow_nan=False)
    prose = selection.view.why + selection.view.fails
    fill(without_figures(prose) if selection.is_replay else prose, show.facts)
    for step in {0, 1, 2, 3, scene.opening, scene.steps // 2, scene.steps}:
        assert scene.text_at(scene.caption, step)
        assert -1 <= value_at(scene.line, step) < len(scene.algorithm)
        for readout in scene.readouts:
            for template in (readout.label, readout.value, readout.exact, readout.note):
                scene.text_at(template, step)
    for panel in scene.panels.values():
        for axis in (panel.x, panel.y):
            assert np.isfinite(packed_axis(axis)["range"]).all() and axis.start != axis.end
    return scene, show


@pytest.mark.parametrize(("lesson", "name"), EXPERIMENTS)
def test_an_experiment_is_whole(lesson, name):
    selection = lesson.select({"experiment": name})
    experiment = selection.experiment
    assert not selection.problems
    assert experiment.id == name
    assert set(experiment.settings) <= set(selection.texts)
    assert 0 <= experiment.usual < len(experiment.choices)
    assert lesson.select(selection.shared_texts()).settings == selection.settings

    scene, show = check(selection)
    assert scene.opening < scene.steps
    assert scene.code and all(inspect.getsource(function) for function in scene.code)
    assert samples_csv(scene.samples).count(b"\n") > 1
    for panel in scene.panels.values():
        for mark in panel.marks:
            assert strings_in(mark.color) <= MEANINGS
            for value in vars(mark).values() if isinstance(mark, Layer) else []:
                if isinstance(value, Track) and value.at is not None:
                    assert (np.diff(value.at) >= 0).all()
    assert not any(FAR_OFF in scene.text_at(each.note, scene.steps) for each in scene.readouts)
    pickle.dumps((selection.view.build, selection.settings, show))
    if not selection.view.heavy(selection.settings):
        assert scene_of(selection).scene == show.scene


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=list(LESSONS))
def test_a_bare_link_opens_the_first_experiment_and_each_view_has_one(lesson):
    assert lesson.select({"seed": "7"}).experiment == lesson.experiments[0]
    assert {t["view"] for t in lesson.experiment_texts.values()} == {
        view.id for view in lesson.views
    }


@pytest.mark.parametrize(("lesson", "view"), VIEWS)
def test_links_in_the_texts_lead_to_real_scenes(lesson, view):
    for link in re.findall(r"\]\(([^)]+)\)", view.why + view.fails):
        if link.startswith("read?"):
            assert link.removeprefix("read?chapter=") in CHAPTERS
        else:
            assert Slide("", link).select().experiment


def ends(control):
    match control:
        case kinds.Choice():
            return list(control.options)
        case kinds.Switch():
            return ["true", "false"]
        case kinds.Number():
            return [control.write(control.kind(end)) for end in (control.low, control.high)]
    return []


CHECKED = set()
"""Many links lead to the same settings, since each choice has its default among its ends."""


def is_built(selection):
    """False for settings that cannot go together. Any other refusal fails the test."""
    key = selection.lesson.path, *selection.texts.items()
    try:
        if key not in CHECKED:
            check(selection)
            CHECKED.add(key)
        return True
    except InputError as error:
        assert re.search("|".join(CANNOT_GO_TOGETHER), str(error)), (selection.texts, error)
        return False


def surroundings(lesson, view):
    """Links under which a hidden setting may come into use, or a refused one make sense."""
    experiments = [each for each in lesson.experiment_texts.values() if each["view"] == view.id]
    others = [{name: text} for name, c in view.controls.items() for text in ends(c)]
    typed = {"numbers": "0.1 0.2 0.3 0.4", "starting_particles": "rain dry"}
    return [{}, *experiments, *others, typed]


@pytest.mark.parametrize(("lesson", "view"), VIEWS)
@pytest.mark.slow
def test_each_end_of_each_setting_gives_a_scene(lesson, view):
    for name, control in view.controls.items():
        for text in ends(control):
            links = ({"view": view.id, **each, name: text} for each in surroundings(lesson, view))
            in_use = (s for s in map(lesson.select, links) if s.texts.get(name) == text)
            about = f"{view.id} {name} {text}"
            assert any(map(is_built, in_use)) or re.fullmatch(OUT_OF_REACH, about), about


@pytest.mark.parametrize(("lesson", "view"), VIEWS)
@pytest.mark.slow
def test_settings_at_their_ends_together_give_a_scene_or_a_known_message(lesson, view):
    texts = {name: ends(control) for name, control in view.controls.items() if ends(control)}
    dice, selections = random.Random(0), {}
    for _ in range(25):
        link = [(name, dice.choice(texts[name])) for name in dice.sample(list(texts), len(texts))]
        # The longest runs take a minute, so such a link loses settings until it is quick.
        while (
            view.heavy((chosen := lesson.select({"view": view.id, **dict(link)})).settings) and link
        ):
            link.pop()
        selections[str(chosen.texts)] = chosen
    assert sum(map(is_built, selections.values())) > len(selections) / 3


@pytest.mark.parametrize(("lesson", "view"), VIEWS)
@pytest.mark.slow
def test_garbage_in_a_link_is_named_and_not_used(lesson, view):
    clean = lesson.select({"view": view.id})
    assert not view.controls.keys() & {"view", "experiment", "step"}  # A link has its own.
    for name in clean.texts.keys() - {"view"}:
        for garbage in GARBAGE:
            selection = lesson.select({"view": view.id, name: garbage})
            if name in selection.problems:
                assert selection.texts == clean.texts
            else:
                with suppress(InputError):  # Any message will do for garbage, but no other error.
                    check(selection)
