"""Endless ranges, poles and cut-off formulas, on the Rejection and Importance pages."""

import numpy as np
import pytest

from sampling_lab.kit.one_dimension.choices import FAMILIES
from sampling_lab.lessons import LESSONS
from sampling_lab.scene.packing import pack

VIEWS = [("rejection", "darts"), ("importance", "weights"), ("importance", "repeats")]
TARGETS = [
    ("x^2 e^-x", "0 to inf"),
    ("1/(1 + t^2)", "-inf to inf"),
    ("x^-1.9", "1 to inf"),
    ("x^-0.5 (1-x)^-0.5", "0 to 1"),
    ("-ln(1 - θ)", "0 to 1"),
    ("x^-0.5 e^-x", "0 to inf"),
]


def chosen(path, formula, span, **more):
    selection = LESSONS[path].select({"target": "typed", "formula": formula, "range": span, **more})
    assert not selection.problems
    return selection


@pytest.mark.parametrize("proposal", FAMILIES)
@pytest.mark.parametrize(("formula", "span"), TARGETS)
@pytest.mark.filterwarnings("error")
def test_every_proposal_gives_pictures_with_finite_axes(formula, span, proposal):
    for path, view in VIEWS:
        scene = chosen(path, formula, span, view=view, proposal=proposal).build()
        axes = [axis for panel in scene.panels.values() for axis in (panel.x, panel.y)]
        assert all(-np.inf < axis.start < axis.end < np.inf for axis in axes)
        assert pack(scene)


@pytest.mark.parametrize(
    ("formula", "span", "proposal", "advice"),
    [
        ("x^-0.5 (1-x)^-0.5", "0 to 1", "uniform", "no upper bound there. Try importance"),
        ("-ln(1 - θ)", "0 to 1", "cauchy", "tends to infinity at z = 1"),
        ("x^2 e^-x", "0 to inf", "gaussian", "Try a Cauchy"),
        ("x^2 e^-x", "0 to inf", "uniform", "q is zero"),
        ("x^-1.9", "1 to inf", "cauchy", "finite ends"),
    ],
)
def test_without_an_envelope_each_k_fails_where_it_is_said_to(formula, span, proposal, advice):
    selection = chosen("rejection", formula, span, proposal=proposal)
    scene, p, q = selection.build(), selection.settings.p, selection.settings.q
    k, z = scene.samples["k"], scene.samples["fails_at"]
    assert advice in scene.warning
    assert (np.diff(k) > 0).all()
    assert (p.log_p(z) > np.log(k) + q.logpdf(z)).all()


def test_a_failing_k_beyond_the_range_of_floats_is_drawn_in_units():
    scene = chosen("rejection", "exp(900) x^-0.5", "0 to 1").build()
    assert scene.panels["ratio"].y.title == "p̃/q / 10³⁹¹"
    assert np.isfinite(scene.samples["k / 10³⁹¹"]).all()


def test_an_endless_range_comes_with_a_proposal_that_covers_it():
    facts = chosen("rejection", "x^2 e^-x", "0 to inf").build().facts
    assert facts["mean_exact"] == pytest.approx(3)
    assert abs(facts["mean"].value - 3) < 3 * facts["mean"].error


def test_a_target_with_no_mean_places_q_by_its_quartiles():
    settings = chosen("rejection", "1/(4 + (x-3)^2)", "-inf to inf", stretch="1").settings
    assert settings.placement() == pytest.approx((3, 2), abs=0.01)


@pytest.mark.parametrize(("path", "view"), VIEWS)
def test_a_range_that_cuts_off_mass_is_pointed_out(path, view):
    def warning(formula, span):
        return chosen(path, formula, span, view=view).build().warning

    assert "cuts off 32%" in warning("e^(-x^2/2)", "-1 to 1")
    assert "type the range 0 to inf" in warning("x^9 e^-x", "0 to 6")
    assert warning("x^2(1-x)^5", "0 to 1") == warning("e^(-x^2/2)", "-3 to 3") == ""
