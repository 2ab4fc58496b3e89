"""Every choice that a handle offers is a real setting, and puts the handle where it says."""

import json
from urllib.parse import parse_qsl, urlencode

import numpy as np
import pytest
from scipy import stats

import sampling_core as sc
from sampling_lab.lessons import LESSONS
from sampling_lab.previews import preview
from sampling_lab.scene import Handle, Knob, Spot, pack, value_at

WITH_HANDLES = [
    pytest.param(selection, id=f"{path}-{each.id}")
    for path, lesson in LESSONS.items()
    for each in lesson.experiments
    if (selection := lesson.select({"experiment": each.id})).view.handles
    and not selection.view.heavy(selection.settings)
]


def handles(scene):
    marks = [mark for panel in scene.panels.values() for mark in panel.marks]
    return {mark.name: mark for mark in marks if isinstance(mark, Handle)}


def after(selection, link):
    changes = dict(parse_qsl(link, keep_blank_values=True))
    changed = selection.changed(changes, {})
    assert not changed.problems.keys() & changes.keys()
    return changed


@pytest.mark.parametrize("selection", WITH_HANDLES)
@pytest.mark.slow
def test_a_handle_goes_where_it_is_put(selection):
    for name, handle in handles(selection.build()).items():
        for link in handle.links if isinstance(handle, Spot) else []:
            assert after(selection, link).settings != selection.settings
        ways = {"x": handle.across, "y": handle.up} if isinstance(handle, Knob) else {}
        for axis, notches in ways.items():
            if notches:
                assert (np.diff(notches.places) > 0).all()
                also, here = value_at(handle.also, 40) or "", value_at(getattr(handle, axis), 40)
                moved = [after(selection, f"{link}&{also}") for link in notches.links]
                near = min(np.searchsorted(notches.places, here), len(moved) - 3)
                there = value_at(getattr(handles(moved[near + 2].build())[name], axis), 40)
                assert there == pytest.approx(notches.places[near + 2], abs=1e-9)


def test_the_envelope_goes_down_through_p_into_broken():
    selection = LESSONS["rejection"].select({})
    knob = handles(selection.build())["k"]
    lower = np.searchsorted(knob.up.places, knob.y / 2)
    scene = after(selection, knob.up.links[lower]).build()
    assert scene.warning.startswith("Broken on purpose") and scene.facts["is_too_low"]


def test_a_node_is_observed_asked_about_and_let_go():
    def choose(selection, node, label):
        spot = handles(selection.build())[node]
        return after(selection, spot.links[spot.labels.index(label)])

    seen = choose(LESSONS["ancestral"].select({}), "WetGrass", "Observe: no")
    assert (seen.view.id, seen.settings.evidence) == ("evidence", (("WetGrass", "no"),))
    both = choose(seen, "Rain", "Observe: yes")
    asked = choose(both, "WetGrass", "Make it the query").settings
    assert (asked.query, asked.evidence) == ("WetGrass", (("Rain", "yes"),))
    assert choose(both, "Rain", "Make it unobserved").settings == seen.settings


def test_a_flipped_spin_changes_the_start_and_nothing_else():
    plain, flipped = (sc.ising_gibbs(4, 0.3, sweeps=3, flipped=f, rng=1) for f in ([], [6]))
    assert np.flatnonzero(plain.spins[0] != flipped.spins[0]).tolist() == [6]
    assert np.array_equal(plain.uniforms, flipped.uniforms)


def test_a_drawn_curve_is_sampled_gaps_and_all():
    target = sc.drawn_density([0, 0, 2, 0, 0, 0, 1, 1, 3], (-4, 4))
    assert target.support == (-3, 4)
    assert np.exp(target.log_p([-2, 0, 2.5])) == pytest.approx([2, 0, 1])
    samples = sc.rejection_sample(target, stats.norm(0, 3), 100_000, rng=1).samples
    assert stats.kstest(samples, target.cdf).pvalue > 1e-4
    assert sc.drawn_density([1, 1], (0, 2)).log_z == pytest.approx(np.log(2))


@pytest.mark.parametrize("heights", [[0, 0], [1], [1, -1], [1, np.nan], [[1, 2]], "ab", [1e200, 1]])
def test_a_curve_that_is_none_is_refused(heights):
    with pytest.raises(sc.InputError):
        sc.drawn_density(heights)


def test_a_preview_is_the_scene_that_the_page_will_show():
    before = LESSONS["gibbs"].select({"target": "two-modes"}).texts
    reply = json.loads(preview(f"gibbs?{urlencode(before)}".encode(), {"offset": "3"}))
    link = dict(parse_qsl(reply["query"]))
    assert reply["scene"] == json.loads(json.dumps(pack(LESSONS["gibbs"].select(link).build())))
    assert (
        link["start1"] == link["start2"] != before["start1"]
    )  # An unmoved start follows the target.


@pytest.mark.parametrize(
    ("page", "changes"),
    [
        (b"rejection?", {"width": "-1"}),
        (b"ancestral?network=own:1", {}),
        (b"ancestral?", {"samples": "1000000"}),
    ],
)
def test_bad_private_and_heavy_settings_get_no_preview(page, changes):
    with pytest.raises(sc.InputError):
        preview(page, changes)
