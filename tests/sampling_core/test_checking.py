"""`check_samples`: its verdicts, its causes, and samples as people hand them in."""

from io import StringIO

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import sampling_core as sc
from benchmarks import homework
from benchmarks.checking import (
    BELL,
    CALLS,
    HOUSE,
    HUMPS,
    RIDGE,
    RIGHT,
    STUDENT,
    WEAK,
    WRONG,
    resampled,
    sticky,
)
from sampling_core.checking import mistakes

Z = BELL.rvs(1000, random_state=0).round(6)
LINES = [str(z) for z in Z]


@pytest.mark.parametrize("name", RIGHT)
@pytest.mark.slow
def test_a_right_sampler_is_not_accused(name):
    verdicts = {RIGHT[name](seed).verdict for seed in range(3)}
    is_doubtful = any(words in name for words in ("too short", "rare", "infinite", "Cauchy"))
    assert verdicts <= ({"passed", "too few"} if is_doubtful else {"passed"})


@pytest.mark.parametrize("name", WRONG)
def test_a_known_mistake_is_named(name):
    cause, case = WRONG[name]
    check = case(0)
    assert not check and not check.passed and cause in check.cause and cause in repr(check)


@pytest.mark.parametrize(
    "samples", [Z[:1], Z[:50], np.sort(Z), np.full(5000, 0.3), sticky(0.999, (1, 5000), 1)]
)
def test_too_few_effective_samples_do_not_pass(samples):
    assert sc.check_samples(samples, BELL).verdict == "too few"


def test_weights_that_look_even_for_want_of_a_heavy_one_are_too_few():
    run = sc.likelihood_weighting(HOUSE, CALLS, n=200, rng=0)
    assert np.ptp(run.log_weights) == 0 and sc.check_samples(run, HOUSE).verdict == "too few"


def test_a_fault_of_the_stated_size_is_seen():
    size, rng = sc.check_samples(Z, BELL).detectable, np.random.default_rng(1)
    tilted = (abs(Z) * np.where(rng.random(1000) < 0.5 + size, 1, -1) for _ in range(40))
    assert sum(sc.check_samples(each, BELL).verdict == "failed" for each in tilted) >= 36
    assert sc.check_samples(Z, BELL, within=size / 2).verdict == "too few"


@pytest.mark.parametrize("name", homework.TARGETS)
@pytest.mark.parametrize(
    "way", sorted({*homework.WAYS} - {*homework.POSITIVE_ONLY, homework.STALE})
)
@pytest.mark.slow
def test_metropolis_homework_passes_only_if_it_is_right(way, name):
    target = homework.TARGETS[name]
    (chains,) = homework.homework(way, target, 1, 2000, range(1))
    for sampler in ("metropolis", "Random walk"):
        assert sc.check_samples(chains, target, sampler=sampler).passed == (way == homework.RIGHT)


def test_only_a_random_walk_must_propose_symmetrically():
    drifting = sc.langevin(sc.TARGETS["gaussian"], draws=2000, step=1.4, rng=0)
    assert sc.check_samples(drifting, BELL, sampler="Metropolis-Hastings").passed
    assert sc.check_samples(drifting, BELL, sampler="random_walk").verdict == "failed"
    (redrawn,) = homework.homework(homework.REDRAWN, homework.TARGETS["gamma"], 1, 5000, range(1))
    check = sc.check_samples(redrawn, stats.gamma(3), sampler="random_walk")
    assert check.cause == mistakes.UNRECORDED


@pytest.mark.parametrize("digits", [2, 15])
def test_a_chain_without_its_repeats_is_pointed_out(digits):
    run = sc.metropolis(BELL, draws=5000, chains=1, rng=0)
    whole, moved = run.samples[0].round(digits), run.samples[run.accepted].round(digits)
    assert "never repeats" not in sc.check_samples(whole, BELL).message
    assert "never repeats a value" in sc.check_samples(moved, BELL).message
    assert sc.check_samples(moved, BELL, sampler="metropolis").cause == mistakes.NO_REPEATS
    assert sc.check_samples(whole, BELL, sampler="random_walk").passed


def test_one_wrong_chain_does_not_hide_among_right_ones():
    run = sc.metropolis(BELL, draws=5000, step=2, rng=0)
    *right, last = run.samples
    dropped = sc.check_samples([*right, last[run.accepted[-1]]], BELL, sampler="metropolis")
    assert "Chain 4 is wrong" in dropped.message and dropped.cause == mistakes.NO_REPEATS
    assert "Chain 4 fails" in sc.check_samples([*right, last + 2], BELL).cause


def test_samples_that_contradict_the_evidence_were_not_clamped():
    prior = sc.ancestral_sample(STUDENT, n=3000, rng=0)
    assert sc.check_samples(prior, STUDENT, WEAK).cause == mistakes.NO_EVIDENCE


def test_a_chain_that_runs_away_fails_and_a_far_start_does_not():
    walk = np.random.default_rng(0).normal(0, 0.3, 5000).cumsum()
    check = sc.check_samples(walk, BELL)
    assert (check.verdict, check.cause) == ("failed", mistakes.RUNAWAY)
    arriving = sc.metropolis(BELL, draws=5000, step=1, start=100, rng=0)
    assert sc.check_samples(arriving, BELL, sampler="random_walk").passed


def test_each_method_has_its_own_rule():
    q, chain = stats.norm(0, 2), sc.metropolis(BELL, draws=3000, rng=0)
    drawn = sc.importance_sample(BELL, q, 3000, rng=0)
    run = sc.likelihood_weighting(STUDENT, WEAK, n=3000, rng=0)
    lw, named = "likelihood weighting", {"sampler": "importance", "proposal": q}
    for check, cause in [
        (sc.check_samples(Z, BELL, sampler="rejection"), ""),
        (sc.check_samples(chain, BELL, sampler="rejection"), mistakes.DEPENDENT),
        (sc.check_samples(sticky(0.5, (1, 3000), 0), BELL, sampler="gibbs"), ""),
        (sc.check_samples(chain, BELL, sampler="slice"), mistakes.NOT_REDRAWN),
        (sc.check_samples(drawn, BELL, **named), ""),
        (sc.check_samples(drawn.z, BELL, sampler="importance"), mistakes.UNWEIGHTED),
        (sc.check_samples(drawn.z, BELL, weights=BELL.pdf(drawn.z), **named), mistakes.UNDIVIDED),
        (sc.check_samples(run, STUDENT, sampler=lw), ""),
        (sc.check_samples(run.without_weights(), STUDENT, sampler=lw), mistakes.CLAMPED),
        (
            sc.check_samples(run, STUDENT, log_weights=1.1 * run.log_weights, sampler=lw),
            mistakes.WRONG_LIKELIHOODS,
        ),
    ]:
        assert (check.passed, check.cause) == (not cause, cause)
    with pytest.raises(sc.InputError, match="must be one of rejection"):
        sc.check_samples(Z, BELL, sampler="ancestral")


def test_impossible_samples_fail_however_few():
    assert "outside" in sc.check_samples([1, -1], stats.expon()).message
    assert (
        "contradict"
        in sc.check_samples({"Letter": ["strong"], "SAT": ["low"]}, STUDENT, WEAK).message
    )


def test_swapped_chains_and_draws_are_no_fault():
    assert sc.check_samples(sticky(0.99, (8, 8000), 1).T, BELL).passed


FORMS = {
    "list": Z.tolist(),
    "column": Z[:, None],
    "series": pd.Series(Z),
    "frame": pd.DataFrame({"Draw": range(1000), "my samples": Z}),
    "dicts": [{"Z": z, "note": "x"} for z in Z],
    "bare": "\n".join(LINES),
    "one line": ",".join(LINES) + "\n",
    "savetxt": "# z\n" + "\n".join(f"{z:.18e}" for z in Z),
    "pandas": pd.DataFrame(Z).to_csv(),
    "R": '"","x"\n' + "\n".join(f'"{i}",{z}' for i, z in enumerate(LINES)),
    "titled": "Homework 3, part b\n\nZ;Weight\r\n"
    + "\r\n;\r\n".join(f"{z};1".replace(".", ",") for z in LINES),
    "titled, one column": 'My run\n""\nz\n' + "\n".join(LINES),
    "decimal commas": "z\n" + "\n".join(LINES).replace(".", ","),
    "utf-16": ("θ\tchain\n" + "\n".join(f"{z}\t1" for z in LINES)).encode("utf-16"),
    "with a mark": ("z,kept\n9,False\n" + "\n".join(f"{z},True" for z in LINES)).encode(
        "utf-8-sig"
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_samples_as_people_hand_them_in(form):
    assert sc.check_samples(FORMS[form], BELL).draws.values[:, 0] == pytest.approx(Z)


def test_files_weights_and_columns_in_any_order(tmp_path):
    points = stats.norm(0, 2).rvs((20_000, 2), random_state=1)
    logs = RIDGE.log_p(points) - stats.norm(0, 2).logpdf(points).sum(axis=1)
    frame = pd.DataFrame({"log_weight": logs, "Y": points[:, 1], "X": points[:, 0]})
    frame.to_csv(path := tmp_path / "mine.csv")
    by_hand = sc.check_samples(points.T, RIDGE, weights=np.exp(logs))
    assert by_hand.passed
    for given in (path, str(path), StringIO(path.read_text()), frame):
        assert sc.check_samples(given, RIDGE).message == by_hand.message


def test_states_by_name_or_by_truth():
    net = sc.example_network("sprinkler")
    run = sc.ancestral_sample(net, n=2000, rng=1)
    named = {
        name.upper(): np.take(["Yes", "NO "], row)
        for name, row in zip(net, run.states, strict=True)
    }
    truths = pd.DataFrame(run.states.T == 0, columns=list(net))
    forms = [run, named, truths, truths.to_csv().replace("WetGrass", "wet grass")]
    forms += [truths * 1, 1 - run.states.T, (truths * 1.0).to_csv(index=False)]
    forms.append(truths.to_csv(sep=" ", index_label=False).replace("rue", "").replace("alse", ""))
    checks = [sc.check_samples(each, net) for each in forms]
    assert checks[0].passed and all(check.shares == checks[0].shares for check in checks)
    mirrored = sc.check_samples(run.states.T, net)
    assert not mirrored and mirrored.cause == mistakes.OTHER_CODING


def test_states_that_are_not_true_or_false_go_by_place():
    places = sc.ancestral_sample(STUDENT, n=2000, rng=1).states.T
    assert "read as positions" in (check := sc.check_samples(places, STUDENT)).message and check
    with pytest.raises(sc.InputError, match="counted from 0"):
        sc.check_samples(places + 1, STUDENT)


@pytest.mark.parametrize(
    ("samples", "target", "more", "words"),
    [
        ("a,b\n1,2\n3,4", BELL, {}, "columns are: a, b"),
        ("x,y\n1,2\n3,4", BELL, {}, "1 coordinate"),
        ("z\n1\ntwo\n3", BELL, {}, "entry 2 is “two”"),
        ("z,w\n1,1\n2\n3,1", BELL, {}, "weight of sample 2 is empty"),
        ("z\n", BELL, {}, "no samples"),
        ("z,Z\n1,2", BELL, {}, "Two columns"),
        (bytes(range(256)) * 9, BELL, {}, "not a text file"),
        ("missing.csv", BELL, {}, "no file"),
        ([1, np.nan], BELL, {}, "Sample 2 is NaN"),
        (Z, BELL, {"weights": Z}, "negative"),
        (Z, BELL, {"weights": [1]}, "1,000 samples, and 1 weights"),
        (Z, BELL, {"weights": 0 * Z}, "weight 0"),
        (Z, RIDGE, {}, r"\(n, 2\)"),
        (Z, [1, 2], {}, "The target must be"),
        (Z, sc.Target(np.sum, 1), {}, "finite bounds"),
        ({"Grade": ["Z"]}, STUDENT, {}, "Grade has no state"),
        ({"Mark": ["A"]}, STUDENT, {}, "No column"),
    ],
)
def test_bad_input_is_named(samples, target, more, words):
    with pytest.raises(sc.InputError, match=words):
        sc.check_samples(samples, target, **more)


@pytest.mark.parametrize("correlation", [0, 0.7, 0.8, -0.95, 0.99])
def test_a_million_exact_points_pass(correlation):
    spread = [[1, correlation], [correlation, 1]]
    points = np.random.default_rng(0).multivariate_normal([0, 0], spread, 1_000_000)
    check = sc.check_samples(points, sc.CorrelatedGaussian(correlation))
    assert check.passed and max(abs(ours - exact) for ours, exact in check.shares.values()) < 0.003


def test_a_flat_target_with_a_sharp_rim():
    points = np.random.default_rng(0).uniform(-1, 1, (200_000, 2))
    disc = sc.parse_joint("x^2 + y^2 < 1", [(-1, 1), (-1, 1)])
    assert sc.check_samples(points[np.hypot(*points.T) < 1], disc).passed


def test_clipping_fails_and_rounding_does_not():
    z = BELL.rvs(20_000, random_state=0)
    assert "clipped" in sc.check_samples(z.clip(-1.5, 1.5), BELL).message
    assert sc.check_samples(z.round(2), "exp(-x^2/2)").passed
    assert "location or scale" in sc.check_samples(z / 2**0.5, BELL).cause


def test_rounded_samples_are_judged_as_sharply_as_any():
    beta = stats.beta(2, 5)
    right = sc.check_samples(beta.rvs(200_000, random_state=0).round(2), beta, sampler="inverse")
    assert right.passed and right.detectable < 0.05
    assert (
        sc.check_samples((1.1 * BELL.rvs(10_000, random_state=0)).round(2), BELL).verdict
        == "failed"
    )
    assert sc.check_samples(resampled(0).round(2), HUMPS).passed


def test_one_column_of_a_frame_with_true_as_evidence():
    asia = sc.example_network("asia")
    lung = pd.Series(np.random.default_rng(0).random(2000) < 0.4887, name="lung")
    assert sc.check_samples(lung, asia, {"xray": True}).passed
