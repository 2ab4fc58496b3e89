"""The plotly figures of a run, in a notebook and on a lesson's page."""

import json
import re

import numpy as np
import plotly.graph_objects as go
import pytest
from scipy import stats

import sampling_core as sc
import sampling_lab
from sampling_lab.lessons import LESSONS
from sampling_lab.plots import style
from sampling_lab.plots.page import plots_of
from sampling_lab.server.compression import FILES
from tests.sampling_core.runs import ASIA, BELL, LUNG, RUNS, X_RAY


def marks(figure):
    return {mark.name: mark for mark in figure.data}


@pytest.mark.parametrize("name", RUNS)
def test_the_plots_of_any_trace_agree_with_its_exact_answer(name):
    run = RUNS[name][0](2)
    assert isinstance(sampling_lab.plot(run), go.Figure)
    drawn = marks(sampling_lab.plot(run, "estimate"))
    band, last = drawn["95% interval"], drawn["estimate"].x[-1]
    low, high = sorted(band.y[band.x == last])
    assert (low + high) / 2 == pytest.approx(drawn["estimate"].y[-1])
    if name == "hamiltonian":  # A Python function in three dimensions has no exact answer.
        assert "exact" not in drawn
        return
    assert abs(drawn["exact"].y[-1] - drawn["estimate"].y[-1]) < high - low
    bars, exact = sampling_lab.plot(run, "histogram").data
    if bars.width is None:
        assert abs(bars.y - exact.y).sum() < 0.15
    else:
        assert (abs(bars.y - np.interp(bars.x, exact.x, exact.y)) * bars.width).sum() < 0.25


def test_each_kind_shows_what_it_says():
    run = sc.gibbs_sample(sc.CorrelatedGaussian(0.9), sweeps=2000, rng=1)
    [bars] = sampling_lab.plot(run, "autocorrelation").data
    assert bars.y[:4] == pytest.approx(0.81 ** np.arange(4), abs=0.05)
    second = sampling_lab.plot(run, "trace", variable="z2", burn_in=100).data[1]
    assert second.x[0] == 101 and (second.y == run.samples[1, 100:, 1]).all()
    [sheet] = sampling_lab.plot(sc.metropolis(sc.Banana(), draws=9, rng=1), "surface").data
    log_p = sc.Banana().log_p(np.array([[sheet.x[40], sheet.y[30]], [sheet.x[50], sheet.y[35]]]))
    assert np.log(sheet.z[30][40] / sheet.z[35][50]) == pytest.approx(log_p[0] - log_p[1])
    weighted = sc.importance_sample(stats.norm(), stats.norm(0, 2), 10_000, rng=1)
    [dots] = sampling_lab.plot(weighted, "weights").data
    assert dots.y.max() == pytest.approx(weighted.shares.max()) and len(dots.y) < 6000
    lung = sampling_lab.plot(RUNS["weighting"][0](1), "estimate", variable="lung")
    assert marks(lung)["exact"].y[0] == pytest.approx(LUNG)


def test_an_untrusted_run_gets_no_band_and_says_why():
    figure = sampling_lab.plot(sc.metropolis(BELL, draws=50, step=0.01, rng=1), "estimate")
    assert list(marks(figure)) == ["estimate"]
    assert "no standard error" in figure.layout.xaxis.title.text
    assert sampling_lab.plot(sc.ancestral_sample(ASIA, X_RAY | {"asia": "yes"}, n=2, rng=1)).data


def test_what_cannot_be_plotted_is_named():
    run = RUNS["rejection"][0](1)
    for given, more, message in [
        ([1, 2], {}, "Give the trace"),
        (run, {"kind": "weights"}, "It has histogram, estimate"),
        (run, {"variable": "x"}, "samples z"),
    ]:
        with pytest.raises(sc.InputError, match=message):
            sampling_lab.plot(given, **more)


def test_names_stay_text():
    node = sc.Node("<a href='x'>$a$</a>", ("<b>", "no"), (), np.array([0.5, 0.5]))
    figure = sampling_lab.plot(sc.network_gibbs(sc.Network([node]), sweeps=20, rng=1))
    assert not re.search(r"<a |<b>|\$a", json.dumps(json.loads(figure.to_json())))


def test_the_colours_are_the_players():
    palette = FILES["lab/player/palette.js"].read_text(encoding="utf-8")
    hues = dict(re.findall(r'const (\w+) = \["(#\w+)"', palette))
    pairs = re.findall(r'^  (\w+): (?:(\w+),|\["(#\w+)")', palette, re.MULTILINE)
    assert {meaning: hues.get(hue, own) for meaning, hue, own in pairs} == style.COLORS


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=list(LESSONS))
@pytest.mark.slow
def test_every_experiment_has_its_plots(lesson):
    counts = []
    for experiment in lesson.experiments:
        selection = lesson.select({"experiment": experiment.id})
        plots = plots_of(selection.view.run, selection.view.draw, selection.settings, None)
        assert sum(map(len, plots.figures)) < 1_000_000, experiment.id
        counts.append(len(plots.figures))
    assert all(counts), counts
