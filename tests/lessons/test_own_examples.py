"""A typed q, the letters of a typed target, and a target that goes with its visitor."""

import json
import re

import numpy as np
import pytest

from sampling_core import InputError
from sampling_lab.kit.own_example import link_for
from sampling_lab.kit.packed_scene import PackedScene
from sampling_lab.lessons import LESSONS
from sampling_lab.notation import KEPT, Notation
from sampling_lab.plots.page import plots_of
from sampling_lab.ui.visit import Visit

BETA = {"formula": "θ^2 (1-θ)", "range": "0 to 1"}
PAIR = {"joint": "exp(-a^2 - b^2 - a b)", "x_range": "-4 to 4", "y_range": "-4 to 4"}
TYPED = {"target": "typed", **BETA}
RAMP = {**TYPED, "proposal": "typed", "q_formula": "x", "q_range": "0 to 1"}


def test_typed_numbers_go_through_the_inverse_cdf_of_a_typed_q():
    scene = LESSONS["rejection"].scene(**RAMP, k="0.2", numbers="0.25 0.6 0.81 0.3")
    assert scene.samples["z"] == pytest.approx([0.5, 0.9])
    assert scene.samples["kept"].tolist() == [True, False]  # The bars are 0.625 and 0.225.
    first = next(iter(scene.turns())).task
    assert first.answer == pytest.approx(0.5)
    assert "proportional to x, for x from 0 to 1. The area under this formula is 0.5" in (
        first.setting
    )
    scene = LESSONS["importance"].scene(**RAMP, numbers="0.25 0.81")
    assert scene.samples["weight"] == pytest.approx([1.5, 0.54])
    assert scene.facts["mean"].value == pytest.approx((0.75 + 0.486) / 2.04)
    with pytest.raises(InputError, match="where q is zero"):
        LESSONS["importance"].scene(**RAMP, numbers="0.25 0")


@pytest.mark.parametrize("view", ["weights", "repeats", "resampling"])
def test_a_typed_q_that_misses_part_of_p_is_pointed_out(view):
    scene = LESSONS["importance"].scene(**RAMP | {"q_range": "0.5 to 1"}, view=view)
    assert "q is zero to the left of z = 0.5" in scene.warning and "31.2%" in scene.warning
    assert "does not cover" not in LESSONS["importance"].scene(**RAMP, view=view).warning


@pytest.mark.parametrize("q", ["θ^3", "(θ - 0.3)^2", "|θ - 0.5| > 0.1"])
def test_each_k_fails_where_it_is_said_to(q):
    selection = LESSONS["rejection"].select(RAMP | {"q_formula": q})
    scene, p, q = selection.build(), selection.settings.p, selection.settings.q
    k, z = scene.samples["k"], scene.samples["fails_at"]
    assert scene.warning.startswith("No k works") and (np.diff(k) > 0).all()
    assert (p.log_p(z) > np.log(k) + q.logpdf(z)).all()


def words_of(selection):
    """All that a page shows, with no field's name and no link."""
    view, show = selection.view, PackedScene.of(selection.build())
    scene = json.loads(show.scene)
    for part in (*scene["panels"], *scene["readouts"]):
        del part["name"]

    def texts(value):
        if isinstance(value, dict | list):
            parts = value.values() if isinstance(value, dict) else value
            return [text for part in parts for text in texts(part)]
        return [value] if isinstance(value, str) and "=" not in value.replace(" = ", "") else []

    shown = [scene[key] for key in ("caption", "warning", "algorithm", "panels", "readouts")]
    labels = [view.controls[name].label for name in selection.texts if name != "view"]
    words = [*texts([shown, json.loads(show.turns or "[]")]), view.tagline, *labels]
    return re.sub(r"\{\w+(:[^}]*)?\}", "", "\n".join(words))


def lone(letters, text):
    return re.findall(rf"(?m)^.*(?<![A-Za-z_'’])[{letters}](?![A-Za-z]).*$", text)


VIEWS = [
    pytest.param(lesson, view, own, id=f"{path}-{view.id}-{len(own)}")
    for path, lesson in LESSONS.items()
    for view in lesson.views
    for own in (BETA, PAIR)
    if link_for(view.controls, own)
]


@pytest.mark.parametrize(("lesson", "view", "own"), VIEWS)
def test_every_view_writes_the_typed_letters(lesson, view, own):
    selection = lesson.select({"view": view.id, **link_for(view.controls, own)})
    assert not selection.problems and not selection.letters_note
    words = words_of(selection)
    assert not lone("z" if own is BETA else "xy", words) and not re.search(r"z[₁₂]|\bxy\b", words)
    assert lone("θ" if own is BETA else "b", words)


def test_plots_and_messages_have_the_letter_and_the_samples_are_the_same():
    theta = LESSONS["importance"].select(TYPED | {"f": "typed", "f_formula": "ze^z"})
    view = theta.view
    figures = plots_of(view.run, view.draw, theta.settings, None, view.letters).figures
    text = json.dumps(list(map(json.loads, figures)), ensure_ascii=False).replace(KEPT, "")
    assert '"θ"' in text and "mean of ze^z" in text
    usual = theta.changed({"formula": "z^2 (1-z)"}, {})
    assert usual.view is LESSONS["importance"].views[0]
    assert usual.build().samples["z"].tolist() == theta.build().samples["z"].tolist()
    with pytest.raises(InputError, match=r"left of θ = 0\.5"):
        LESSONS["rejection"].scene(**RAMP | {"q_range": "0.5 to 1"}, numbers="0.1 0.2")


@pytest.mark.parametrize("letter", "ukqwfpn")
def test_a_letter_of_ours_is_not_given_a_second_meaning(letter):
    selection = LESSONS["rejection"].select(TYPED | {"formula": f"{letter}^2"})
    assert not selection.view.letters
    assert f"writes z for your {letter}," in selection.letters_note


@pytest.mark.parametrize(
    ("typed", "theirs"),
    [
        (("a", "b"), "an a and a b: ab, $a b$, p(a | b) at z, start_x={x}"),
        (("x_1", "x_2"), "an x₁ and an x₂: x₁x₂, $x₁ x₂$, p(x₁ | x₂) at z, start_x={x}"),
        (("β", "u"), "an x and a y: xy, $x y$, p(x | y) at z, start_x={x}"),
    ],
)
def test_two_letters_replace_both_of_our_ways_to_name_coordinates(typed, theirs):
    ours = "an x and a y: z₁z₂, $z_1 z_2$, p(z₁ | z₂) at z, start_x={x}"
    assert Notation().with_typed(typed, r"We raise $\beta$ to a power.").text(ours) == theirs


def visiting(path, link, target):
    visit = Visit(LESSONS[path], examples=target)
    visit.current = visit.selection(link, {})
    return visit


def after(visit, **changes):
    visit.changes.update(changes)
    visit.current = visit.selection({}, {})
    return visit.current


def test_a_target_stays_until_the_visitor_leaves_it():
    visit = visiting("rejection", TYPED, {})
    loose = after(visit, experiment="loose")
    assert loose.own_example == BETA and loose.settings.lift == 3
    assert loose.question({}) is None
    assert after(visit, experiment="tails").experiment.id == "tails"
    assert after(visit, experiment="low").own_example == BETA
    visit.leave_example()
    assert after(visit).experiment.id == "low"
    assert after(visit, experiment="loose").experiment.id == "loose"
    assert after(visit, target="typed").own_example == BETA
    after(visit, target="gaussian")
    assert not visit.examples


def test_a_link_wins_and_a_drawing_is_not_lost():
    drawn = {"drawn": "_".join(["1"] * 41)}
    visit = visiting("importance", {"experiment": "weights"}, dict(drawn))
    assert visit.current.experiment and not visit.current.own_example
    assert after(visit, experiment="uncovered").experiment
    assert after(visit, experiment="repeats").own_example == drawn
    visit.leave_example()
    assert after(visit).experiment.id == "repeats"
    assert after(visit, target="drawn").own_example == drawn


def test_a_kept_target_is_whole_in_a_shared_link():
    for lesson in LESSONS.values():
        for experiment in lesson.experiments:
            link = lesson.with_example(experiment.id, BETA)
            if "target" in link:
                selection = lesson.select(link)
                assert selection.own_example == BETA and not selection.experiment
                assert lesson.select(selection.shared_texts()).settings == selection.settings
