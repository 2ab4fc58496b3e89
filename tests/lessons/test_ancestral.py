import numpy as np
import pytest

import sampling_core as sc
from sampling_lab.kit.networks.answer import Asked
from sampling_lab.lessons.ancestral import LESSON, evidence
from sampling_lab.scene import pack, value_at

SPRINKLER = sc.example_network("sprinkler")
NAMES = [node.name for node in SPRINKLER.nodes]


def steps_of(scene, line):
    return [step for step in range(120) if value_at(scene.line, step) == line]


def field(scene, name, step):
    return value_at(scene.values[name], step)


def notes(scene, step):
    return list(value_at(scene.panels["graph"].marks[0].note, step))


def test_each_draw_shows_the_traces_row_uniform_and_state():
    scene, trace = LESSON.scene(seed=4), sc.ancestral_sample(SPRINKLER, n=2_000, rng=4)
    [table] = scene.panels["table"].marks
    draws = steps_of(scene, 1)
    assert [field(scene, "node", step) for step in draws[:8]] == NAMES * 2
    for count, step in enumerate(draws):
        sample, variable = divmod(count, 4)
        node, states = SPRINKLER.nodes[variable], trace.states[:, sample]
        row = node.table[tuple(states[SPRINKLER.index(parent)] for parent in node.parents)]
        sheet, lit, u, piece = (
            value_at(track, step) for track in (table.sheet, table.lit, table.u, table.piece)
        )
        *given, bars = table.sheets[sheet].columns
        assert [column.cells[lit] for column in given] == [
            notes(scene, step)[NAMES.index(parent)] for parent in node.parents
        ]
        assert (bars.cells[lit] == row).all() and piece == states[variable]
        assert u == trace.uniforms(sample + 1)[variable, sample]
        assert row[:piece].sum() <= u < row[: piece + 1].sum()
        drawn = [("yes", "no")[state] for state in states[: variable + 1]]
        assert notes(scene, step) == drawn + [""] * (3 - variable)
        assert f"{node.name} = {drawn[-1]}" in scene.text_at(scene.caption, step)
    assert field(scene, "estimate", scene.steps) == pytest.approx(
        trace.posterior("WetGrass")["yes"]
    )
    shares = scene.panels["result"].marks[0].sheets[0].columns[1].cells
    assert value_at(shares, scene.steps) == pytest.approx(
        [trace.posterior(n)["yes"] for n in NAMES]
    )


@pytest.mark.parametrize("n", [1, 3, 500])
def test_a_notebooks_own_trace_is_drawn(n):
    trace = sc.likelihood_weighting(SPRINKLER, {"Sprinkler": "yes"}, n=n, rng=2)
    scene = evidence.draw(Asked(trace, "Rain"))
    assert scene.facts["estimate"].value == pytest.approx(trace.estimate("Rain")["yes"].value)
    assert pack(scene)["steps"] > n


def test_a_sample_is_thrown_away_at_the_node_that_contradicts_the_evidence():
    scene = LESSON.scene("rejection", seed=1)
    trace = sc.ancestral_sample(SPRINKLER, {"Sprinkler": "yes"}, n=5_000, rng=1)
    for step in steps_of(scene, 2):
        sample = field(scene, "n", step)
        kept = trace.kept[sample - 1]
        assert notes(scene, step)[1:] == ["yes ✓" if kept else "no ✗", "", ""]
        assert field(scene, "n", step + 1) == sample + (not kept)
    assert field(scene, "kept", scene.steps) == trace.kept.sum()


def test_the_weight_multiplies_up_node_by_node():
    scene = LESSON.scene("weighting")
    weight = scene.panels["table"].marks[0].footer
    first, second = next(
        pair
        for pair in np.reshape(steps_of(scene, 2)[:20], (-1, 2))
        if notes(scene, pair[1])[1:3] == ["no", "yes"]
    )
    assert value_at(weight, first - 1) == "weight = 1"
    assert value_at(weight, first) == "weight = 0.5 (Cloudy) = 0.5"
    assert value_at(weight, second) == "weight = 0.5 (Cloudy) × 0.9 (WetGrass) = 0.45"
    assert scene.text_at(scene.caption, second + 1).endswith(
        "weight is 0.45. We record that Sprinkler = no."
    )


@pytest.mark.parametrize(
    ("experiment", "claim"),
    [
        ("parents-first", lambda f: abs(f["estimate"].value - 0.6471) < 0.03),
        (
            "rejection",
            lambda f: abs(f["share"] - 0.3) < 0.03 and abs(f["estimate"].value - 0.3) < 0.05,
        ),
        ("weighting", lambda f: f["share"] < 0.9 and abs(f["estimate"].value - f["exact"]) < 0.03),
        (
            "clamping",
            lambda f: abs(f["estimate"].value - 0.5) < 0.03 and round(f["limit"], 9) == 0.5,
        ),
        ("rare-evidence", lambda f: 24 <= f["kept"] <= 72),
        ("rare-weights", lambda f: f["share"] == 1 and f["ess_share"] < 0.01),
    ],
)
def test_claims_hold_on_the_default_seed_and_most_others(experiment, claim):
    assert claim(LESSON.scene(experiment).facts)
    assert sum(claim(LESSON.scene(experiment, seed=seed).facts) for seed in range(2, 22)) >= 18


def test_a_rare_state_is_often_half_off():
    hits = np.array([LESSON.scene("rare-state", seed=seed).facts["hits"] for seed in range(1, 41)])
    assert abs(hits[0] - 2) >= 1
    assert np.mean(abs(hits - 2) >= 1) > 0.5


def test_an_empty_run_offers_no_estimate():
    scene = LESSON.scene(view="evidence", network="asia", evidence="asia=yes,tub=yes", samples=100)
    assert "None of the 100 samples" in scene.warning
    assert scene.text_at(scene.readouts[0].note, scene.steps) == (
        "No standard error: every sample so far has been rejected or has weight 0"
    )


@pytest.mark.parametrize("method", ["rejection", "weighting", "clamping"])
def test_impossible_evidence_is_named(method):
    with pytest.raises(sc.ImpossibleEvidence):
        LESSON.scene(view="evidence", network="asia", evidence="lung=yes,either=no", method=method)
