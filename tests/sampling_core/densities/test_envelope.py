import numpy as np
import pytest
from scipy import stats

import sampling_core as sc

HUMPS = sc.TARGETS["two-humps"]


def test_the_default_target_has_its_known_values():
    envelope = sc.smallest_envelope(HUMPS, stats.norm(0, 2))
    assert envelope.k == pytest.approx(23.096545, abs=1e-6)
    assert envelope.touch == pytest.approx(-1.948, abs=1e-3)
    assert np.exp(HUMPS.log_z) == pytest.approx(7.852178, abs=1e-6)
    assert HUMPS.mean == pytest.approx(-0.682815, abs=1e-6)
    assert 1 - HUMPS.cdf(0) == pytest.approx(0.300555, abs=1e-6)


@pytest.mark.parametrize(
    ("target", "proposal", "log_k"),
    [
        (stats.norm(), stats.norm(), 0),
        (stats.norm(), stats.norm(0, 3), np.log(3)),
        (stats.norm(), stats.cauchy(), np.log(2 * np.pi / np.e) / 2),
        (stats.norm(), stats.laplace(), np.log(2 * np.e / np.pi) / 2),
        # These two touch at z = 51 and z = 5,001, far outside any picture.
        (stats.norm(1), stats.norm(0, 1.01), np.log(1.01) + 0.5 / (1.01**2 - 1)),
        (stats.norm(1), stats.norm(0, 1.0001), np.log(1.0001) + 0.5 / (1.0001**2 - 1)),
        # The highest p/q is only approached, at infinity.
        (stats.cauchy(0, 3), stats.cauchy(), np.log(3)),
        (stats.expon(), stats.expon(), 0),
        (stats.expon(1), stats.expon(), 1),
        (stats.gamma(2), stats.expon(0, 2), np.log(4 / np.e)),
        (stats.beta(2, 2), stats.uniform(), np.log(1.5)),
        (stats.beta(2, 2), stats.beta(2, 2), 0),
        (stats.beta(0.5, 2), stats.beta(0.5, 1), np.log(1.5)),
        (stats.laplace(), stats.laplace(0, 2), np.log(2)),
        (stats.norm(1e6, 1e-3), stats.norm(1e6, 2e-3), np.log(2)),
        (sc.parse_density("1", (-0.1, 0.2)), stats.uniform(-0.1, 0.3), np.log(0.3)),
        (sc.parse_density("max(0, 1 - |z|)"), stats.uniform(-1, 2), np.log(2)),
        (sc.parse_density("z", (0, 1)), stats.beta(2, 1), np.log(0.5)),
        (sc.parse_density("1", (0, 1)), stats.norm(0, 0.01), 5000 + np.log(2e-4 * np.pi) / 2),
    ],
)
def test_k_meets_its_closed_form(target, proposal, log_k):
    assert sc.smallest_envelope(target, proposal).log_k == pytest.approx(log_k, abs=2e-6)


@pytest.mark.parametrize(
    ("target", "proposal", "cause"),
    [
        (sc.TARGETS["cauchy"], stats.norm(0, 100), "q has a lighter tail"),
        (sc.TARGETS["cauchy"], stats.laplace(0, 5), "q has a lighter tail"),
        (sc.TARGETS["cauchy"], stats.t(1.01), "q has a lighter tail"),
        (sc.TARGETS["skewed"], stats.norm(1, 50), "to the right"),
        (stats.norm(1), stats.norm(), "to the right"),
        (stats.norm(-1e-3), stats.norm(), "to the left"),
        (stats.norm(), stats.norm(0, 0.9999), "q has a lighter tail"),
        (stats.gamma(2), stats.expon(), "q has a lighter tail"),
        (HUMPS, stats.uniform(-20, 40), "q is zero"),
        (HUMPS, stats.expon(), "q is zero"),
        (sc.parse_density("1", (0, 1)), stats.uniform(0, 0.99999), "q is zero"),
        (sc.parse_density("1", (0, 1)), stats.beta(1, 1.1), "near z = 1"),
        (stats.expon(), stats.gamma(2, 0, 3), "near z = 0"),
        (stats.beta(0.5, 0.5), stats.uniform(), "near z = 0"),
        (stats.norm(), stats.dgamma(2, 0.123), "near z = 0.123"),
        (stats.uniform(0, 3), stats.rv_histogram(([1, 0, 1], [0, 1, 2, 3]))(), "q is zero"),
    ],
)
def test_no_k_is_reported_with_its_cause(target, proposal, cause):
    with pytest.raises(sc.NoEnvelopeError, match=cause):
        sc.smallest_envelope(target, proposal)


def test_a_proposal_that_underflows_is_refused():
    with pytest.raises(sc.InputError, match="too small to compute"):
        sc.smallest_envelope(sc.parse_density("1", (900, 901)), stats.laplace())


@pytest.mark.parametrize("target", sc.TARGETS.values(), ids=sc.TARGETS)
def test_the_envelope_is_above_the_target_and_touches_it(target):
    z = np.linspace(-60, 60, 240_001)
    for centre, width in np.random.default_rng(0).uniform((-4, 0.1), (4, 5), (5, 2)):
        proposal = stats.cauchy(centre, width)
        envelope = sc.smallest_envelope(target, proposal)
        assert (target.log_p(z) - proposal.logpdf(z)).max() <= envelope.log_k
        at_touch = target.log_p(envelope.touch) - proposal.logpdf(envelope.touch)
        assert at_touch == pytest.approx(envelope.log_k, abs=1e-8)
