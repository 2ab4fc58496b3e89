import itertools
import json

import numpy as np
import pytest

import sampling_core as sc
from sampling_lab.lessons.elimination import LESSON, orders, steps
from sampling_lab.scene import pack, value_at
from tests.lessons.looking import readouts
from tests.lessons.test_any_network import AWKWARD
from tests.sampling_core.networks.builders import random_network


def sheet_at(scene, step):
    [table] = scene.panels["tables"].marks
    columns = table.sheets[value_at(table.sheet, step)].columns
    return {c.head: list(c.cells) for c in columns[: value_at(table.columns_shown, step)]}


def numbers(cells):
    plain = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
    return np.array([float(cell.replace("×10", "e").translate(plain)) for cell in cells])


def test_the_query_by_hand_has_the_textbooks_numbers():
    scene = LESSON.scene("by-hand")
    assert list(sheet_at(scene, 2))[-1] == "product"
    sums = sheet_at(scene, 3)["sum of 2 rows: f₁(Burglary, Alarm)"]
    assert sums == ["0.94", "0.06", "0.00158", "0.998"]
    assert sheet_at(scene, scene.steps)["normalised"] == ["0.284", "0.716"]
    assert "P(evidence) = 0.00208" in scene.text_at(scene.caption, scene.steps)
    assert readouts(scene, scene.steps - 1)["P(Burglary = yes | evidence)"] == "?"


@pytest.mark.parametrize("seed", range(8))
def test_every_row_on_screen_multiplies_and_sums(seed):
    net = random_network(seed, 14, zeros=0.1)
    query, *rest = [node.name for node in net.nodes if len(node.states) > 1][::-1]
    scene = steps.draw(sc.eliminate(net, query, order=rest[::-1]))
    for step in scene.timeline.at("sum"):
        columns = sheet_at(scene, step)
        *tables, product, sums = (
            numbers(cells) for head, cells in columns.items() if head not in net
        )
        assert np.prod(tables, axis=0) == pytest.approx(product, rel=0.02)
        span = len(net[scene.text_at("{going}", step)].states)
        assert product[: span * len(sums)].reshape(-1, span).sum(axis=1) == pytest.approx(
            sums, rel=0.01
        )


def test_the_hubs_arms_are_joined_once_it_is_gone():
    scene = LESSON.scene("bad-order")
    assert (scene.facts["A"], scene.facts["B"]) == (64, 4)
    [left], [right] = (scene.panels[side].marks for side in "AB")
    pairs = zip(left.links.tails, left.links.heads, strict=True)
    joined = {(left.names[a], left.names[b]) for a, b in pairs}
    assert joined == set(itertools.combinations(["m1", "m2", "m3", "m4", "m5"], 2))
    assert set(left.links.born) == {scene.timeline.after(1)}
    assert not len(right.links.tails)


def test_two_orders_show_their_answer_and_claim_none_that_they_lack():
    assert "P(m1 = on | evidence) = 0.9" in LESSON.scene("bad-order").facts["ending"]
    with pytest.raises(sc.ImpossibleEvidence):
        LESSON.scene(view="orders", network="asia", evidence="lung=yes,either=no", query="smoke")
    abandoned = LESSON.scene("grid", rival="random").facts
    assert abandoned["B_width"].startswith("at least") and "was stopped" in abandoned["B_going"]


def test_the_chain_is_easy_and_the_grid_is_refused_at_once_with_its_cost():
    chain = LESSON.scene("chain").facts
    assert (chain["largest_factor"], chain["answer"]) == (4, pytest.approx(0.5 - 0.2 * 0.998**999))
    selection = LESSON.select({"network": "grid", "query": "24,24", "rule": "parents-first"})
    assert not selection.view.heavy(selection.settings)
    with pytest.raises(
        sc.TooLargeForExact, match="This order needs a factor with 33,554,432 entries"
    ):
        selection.build()
    assert "Both orders need a factor larger than" in LESSON.scene("grid").facts["ending"]


def test_an_order_in_a_link_is_checked_and_keeps_odd_names():
    link = {"network": "grid", "query": "3,3", "first": "2%2C2, 1%2C1"}
    assert LESSON.select(link).settings.first == ("2,2", "1,1")
    assert "query variable" in LESSON.select({"first": "Burglary"}).problems["first"]
    assert (
        "does not depend on it"
        in LESSON.select({"evidence": "", "first": "Alarm"}).problems["first"]
    )
    assert "Nobody" in LESSON.select({"first": "Nobody"}).problems["first"]


@pytest.mark.parametrize("kind", AWKWARD)
def test_any_network_gives_a_scene_of_modest_size_or_a_refusal(kind):
    net, seen = AWKWARD[kind]()
    query = next(node.name for node in net.nodes if len(node.states) > 1)
    shared = net, tuple(seen.items()), query, (), "cheapest", 1
    for view, settings in (
        (steps, steps.Ordered(*shared)),
        (orders, orders.Settings(*shared, "random", ())),
    ):
        try:
            scene = view.VIEW.build(settings)
        except sc.InputError as refusal:
            assert kind == "past exact" or "No variable needs to be summed out" in str(refusal)
        else:
            assert len(json.dumps(pack(scene), allow_nan=False)) < 600_000
            assert all(scene.text_at(scene.caption, step) for step in range(scene.steps + 1))
