"""Answers, results, read-outs and downloads are those of the run on screen, on any seed."""

import re
from io import BytesIO

import numpy as np
import pandas as pd
import pytest

import sampling_core as sc
from sampling_lab.kit.packed_scene import PackedScene
from sampling_lab.kit.results import Results
from sampling_lab.lessons import LESSONS
from sampling_lab.scene import value_at
from sampling_lab.scene.numbers import estimate_text, exact_text, percent, typeset
from sampling_lab.sharing.downloads import samples_csv
from tests.lessons.looking import FAR_OFF, last, notes

EXPERIMENTS = [
    pytest.param((path, experiment), id=f"{path}-{experiment.id}")
    for path, lesson in LESSONS.items()
    for experiment in lesson.experiments
]


@pytest.fixture(scope="module", params=EXPERIMENTS)
def example(request):
    """A lesson's path, one of its experiments, and that experiment's scene with seed 2."""
    path, experiment = request.param
    return path, experiment, LESSONS[path].scene(experiment.id, seed=2)


def told(path, experiment, seed):
    selection = LESSONS[path].select({"experiment": experiment, "seed": str(seed)})
    asked = PackedScene.of(selection.build()).for_player(selection)["experiment"]
    return None if asked["answer"] is None else asked["choices"][asked["answer"]], asked["notice"]


def download(scene):
    return pd.read_csv(BytesIO(samples_csv(scene.samples)), encoding="utf-8-sig")


def spoilt(fact, factor):
    match fact:
        case sc.Estimate():
            return sc.Estimate(fact.value * factor + factor, factor**2)
        case bool():
            return not fact
        case dict():
            return type(fact)()
        case list():  # Two lengths, so that one of them differs from the list's own.
            return [None] * (2 if factor < 1 else 1)
        case np.ndarray():
            return fact[::-1] * factor ** np.arange(len(fact))
        case str():
            return fact[::-1]
        case Results():
            return fact
    return fact * factor + (factor > 1)


@pytest.mark.slow
def test_the_run_bears_out_the_rule_and_another_run_would_not(example):
    path, experiment, second = example
    seeds = range(1, 2 if experiment.id == "big-grid" else 7)
    runs, answers = [], []
    for seed in seeds:
        runs.append((second if seed == 2 else LESSONS[path].scene(experiment.id, seed=seed)).facts)
        answers.append(experiment.answer(runs[-1]))
        if answers.count(experiment.usual) > len(seeds) / 2:
            break  # The other seeds cannot change the majority.
    assert answers[0] == experiment.usual
    assert answers.count(experiment.usual) > len(seeds) / 2

    def with_one_fact_changed():
        for name, fact in runs[0].items():
            for factor in (1e-6, 1e-2, 0.04, 0.5, 1e3):
                yield experiment.answer(runs[0] | {name: spoilt(fact, factor)})

    with np.errstate(all="ignore"):
        assert any(answer != experiment.usual for answer in with_one_fact_changed())


@pytest.mark.parametrize(
    ("path", "experiment", "seed", "answer", "words"),
    [
        ("guarantees", "dnf-long-clauses", 238, "A few", "satisfied by 2 of the"),
        ("compare", "leaves", 3, None, "There is no clear winner"),
        ("ising", "two-starts", 36, "Yes", "all spins up ends with |m| = 0.9"),
    ],
)
def test_a_seed_that_goes_against_the_rule_says_so(path, experiment, seed, answer, words):
    right, notice = told(path, experiment, seed)
    assert right == answer
    assert words in notice and "This run is unusual" in notice
    moral = LESSONS[path].select({"experiment": experiment}).experiment.moral
    assert moral.partition("{")[0] not in notice


def test_the_key_of_a_rare_state_follows_the_samples_downloaded():
    answers = set()
    for seed in range(12):
        burglaries = (
            download(LESSONS["ancestral"].scene("rare-state", seed=seed)).Burglary == "yes"
        ).sum()
        right, notice = told("ancestral", "rare-state", seed)
        assert right == ("About 1% or less" if burglaries == 2 else "50% or more")
        assert f"samples with a burglary is {burglaries}," in notice
        answers.add(right)
    assert len(answers) == 2


@pytest.mark.parametrize("direction", ["heat", "cool"])
def test_a_lattices_caption_fits_its_spins(direction):
    scene = LESSONS["ising"].scene(view="temperature", direction=direction, sweeps=100)
    for step in range(1, scene.steps + 1):
        caption, size = scene.text_at(scene.caption, step), value_at(scene.values["size"], step)
        assert size < 0.25 or "about half of the spins" not in caption
        assert size >= 0.8 or "except in small patches" not in caption


@pytest.mark.slow
def test_at_every_step_an_estimate_has_an_error_bar_or_a_reason(example):
    *_, scene = example
    steps = {*range(min(scene.steps, 40)), *np.geomspace(1, scene.steps, 40).astype(int).tolist()}
    for readout in scene.readouts:
        name = next((field[:-6] for field in readout.fields if field.endswith("_error")), None)
        for step in sorted(steps):
            shown = typeset(scene.text_at(readout.value, step))
            assert not re.search(r"± 0(\.0*)?(?![\d.])|−0\.0+(?!\d)|0\.00×", shown)
            if name is None:
                assert "±" not in shown
            elif "–" not in shown:
                assert ("±" in shown) != scene.text_at(readout.note, step).startswith(
                    "No standard error"
                )


def test_a_run_far_from_the_exact_answer_says_so():
    scene = LESSONS["ancestral"].scene("rejection", seed=1)
    seen = {note for step in range(scene.steps + 1) for note in notes(scene, step)}
    assert FAR_OFF in seen


def test_numbers_keep_the_digits_that_matter():
    assert [exact_text(x) for x in (55_447.0, 9.0169e-5, -0.0, 0.3)] == [
        "55,447",
        "9.02e-05",
        "0",
        "0.300",
    ]
    assert estimate_text(sc.Estimate(3.1e-5, 1.4e-5)) == "3.1×10⁻⁵ ± 1.4×10⁻⁵"
    assert estimate_text(sc.Estimate(0.29812, 0.0061)) == "0.298 ± 0.006"
    assert [typeset(x) for x in ("-0.00", "-0.001", "0.00e+00")] == ["0.00", "−0.001", "0"]
    assert [percent(x) for x in (0.9997, 4e-6, 0.408, 1)] == ["99.97%", "0.0004%", "41%", "100%"]


@pytest.mark.parametrize("experiment", ["rejection", "weighting", "rare-weights"])
def test_a_networks_read_outs_follow_from_its_download(experiment):
    selection = LESSONS["ancestral"].select({"experiment": experiment})
    scene = selection.build()
    table = download(scene)
    assert table["log weight"].dtype == table.weight.dtype == float
    assert (table.kept == (table.weight > 0)).all()
    w, hit = table.weight, table[selection.settings.query] == "yes"
    share = (w * hit).sum() / w.sum()
    heaviest = float(re.findall(r"\d\.\d+|$", scene.samples_note)[0] or 1)
    squares = (w**2 * (hit - share) ** 2).sum() + 2 * (heaviest * max(share, 1 - share)) ** 2
    assert last(scene, "estimate") == pytest.approx(share)
    assert last(scene, "estimate_error") == pytest.approx(np.sqrt(squares) / w.sum())
    assert last(scene, "mean_weight") == pytest.approx(w.mean())
    assert last(scene, "ess") == pytest.approx(w.sum() ** 2 / (w**2).sum())


def test_a_download_has_the_uniforms_and_nothing_that_was_never_drawn():
    table = download(LESSONS["ancestral"].scene("rejection"))
    assert ((table["u for Cloudy"] < 0.5) == (table.Cloudy == "yes")).all()
    for column in ("Rain", "WetGrass", "u for Rain"):
        assert (table[column].notna() == table.kept).all()


def test_a_very_long_run_is_downloaded_whole_in_fewer_columns():
    scene = LESSONS["ancestral"].scene("rejection", samples=200_000)
    assert list(scene.samples) == ["Rain", "log weight", "kept", "weight"]
    assert len(scene.samples["Rain"]) == 200_000 and "only the columns" in scene.samples_note


def test_the_download_of_network_gibbs_has_every_chain():
    scene = LESSONS["gibbs"].scene("markov-blanket")
    table = download(scene)
    low = table[table.kept].filter(regex="^Intelligence, chain") == "low"
    assert low.shape == (240, 64)
    assert last(scene, "estimate") == pytest.approx(low.to_numpy().mean())
    assert last(scene, "own") == pytest.approx(low["Intelligence, chain 1"].mean())
