"""Exercises are right, fair to mark, and lead to the very run that they describe."""

import json
from zlib import crc32

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sampling_core as sc
from sampling_lab.lectures.slide import Slide
from sampling_lab.lectures.typed_number import read_number
from sampling_lab.lessons import LESSONS
from sampling_lab.practice import calls
from sampling_lab.practice.kinds import KINDS
from sampling_lab.scene import Task, value_at
from tests.practice.checker import grade
from tests.practice.on_paper import WORKED

NUMERICAL = {id: kind for id, kind in KINDS.items() if not id.startswith("derive-")}
"""The derivations have their own tests."""
CHECKSUMS = {
    "kept-darts": 5717, "smallest-k": 6858, "acceptance-rate": 8790, "keep-chance": 7913,
    "importance-weight": 7700, "weighted-mean": 5329, "ess": 1223, "resampling": 3393,
    "prior-sample": 9684, "surviving-samples": 2395, "rejection-estimate": 6733,
    "sample-weight": 9590, "weighted-samples": 9580, "gibbs-slice": 9934, "blanket": 2943,
    "gibbs-conditional": 4840, "acceptance-ratio": 7891, "dart-area": 8653, "table-draw": 9875,
    "inverse-cdf": 3362, "posterior": 2235, "largest-factor": 8175, "stationary": 130,
    "two-steps": 7918, "spin": 8747, "leapfrog": 8108, "particle-update": 2418,
    "forward-step": 8103, "mean-field": 1059, "chernoff": 3409, "karp-luby": 1486,
    "product-of-ratios": 1180, "posterior-mean": 64,
    "antithetic-error": 6005, "stratified-estimate": 123, "control-estimate": 9007,
    "tangent-envelope": 2701, "box-muller": 2761, "noisy-pixel": 7152,
    "coupling-bound": 1680,
}  # fmt: skip
"""Of the answers for the seeds 0 to 11. Links to these exercises are in use."""
QUARTER = Task("", 0.25, hint="", solution="")


def typed(answer):
    return answer if isinstance(answer, list) else f"{answer:.6g}"


@pytest.mark.parametrize("kind", NUMERICAL.values(), ids=list(NUMERICAL))
@pytest.mark.slow
def test_paper_agrees_and_no_named_mistake_is_let_through(kind):
    shown = [set(), set()]
    for seed in range(200):
        task = kind.exercise(seed, for_marks=seed % 2).task
        shown[seed % 2].add(repr([task.setting, task.tables, task.question]))
        as_worked = task.inverted() if task.question == task.opposite else task
        assert WORKED[kind.id](task) == pytest.approx(as_worked.answer, rel=1e-5)
        if task.several and seed % 2:  # In Canvas, ticking every box must earn nothing.
            assert len(task.answer) <= len(task.choices) - len(task.answer)
        assert not task.choices or 0 < len(task.answer) < len(task.choices)
        assert grade(task, typed(task.answer)).verdict == "right"
        for wrong, _ in task.mistakes:
            words = (graded := grade(task, typed(wrong))).words
            assert graded.verdict == "wrong" and words in [words for _, words in task.mistakes]
            assert all(told == words for other, told in task.mistakes if other == wrong)
    assert min(map(len, shown)) >= 10 and not shown[0] & shown[1]


@pytest.mark.parametrize("kind", CHECKSUMS)
def test_a_seed_keeps_its_numbers_however_the_exercise_is_worded(kind):
    answers = (KINDS[kind].exercise(seed).task.answer for seed in range(12))
    text = " ".join(str(each) if isinstance(each, list) else f"{each:.7g}" for each in answers)
    assert crc32(text.encode()) % 10_000 == CHECKSUMS[kind]


def test_two_mistakes_with_one_number_are_both_named():
    task = KINDS["chernoff"].exercise(7922).task
    words = grade(task, typed(task.mistakes[0][0])).words
    assert "did not square" in words and "left out μ" in words


def test_the_least_m_takes_no_smaller_number():
    task = KINDS["chernoff"].exercise(1).task
    verdicts = [grade(task, str(task.answer + more)).verdict for more in (-1, 0, 1)]
    assert verdicts == ["close", "right", "right"] and task.ends(task.answer)[0] == task.answer


def test_a_very_long_answer_is_refused():
    assert read_number("1+" * 45_000 + "1") is None
    assert "too long" in grade(QUARTER, "1" * 90_000).words


def test_every_lesson_has_a_kind_and_the_main_four_come_first():
    lessons = list(dict.fromkeys(kind.lesson for kind in KINDS.values()))
    assert lessons[:4] == ["rejection", "importance", "ancestral", "gibbs"]
    assert set(lessons) == set(LESSONS)


@pytest.mark.parametrize("kind", KINDS)
def test_a_link_gives_the_same_exercise_and_a_run_to_watch(kind):
    first, again = (calls.exercise(b"", {"kind": kind, "seed": "7"}) for _ in range(2))
    assert first == again
    if watch := json.loads(first)["watch"]:
        selection = Slide("", watch).select()
        assert not selection.problems and selection.build().steps


@pytest.mark.parametrize("seed", range(5))
def test_the_run_to_watch_is_that_of_the_exercise(seed):
    def watched(kind):
        task, watch = KINDS[kind].exercise(seed)
        return task.answer, Slide("", watch).select().build()

    kept, scene = watched("kept-darts")
    assert np.flatnonzero(scene.samples["kept"][:5]).tolist() == kept
    weight, scene = watched("sample-weight")
    assert scene.samples["weight"][0] == pytest.approx(weight)
    share, scene = watched("particle-update")
    assert value_at(scene.values["chance"], scene.steps) == pytest.approx(share)


@pytest.mark.parametrize(
    "text",
    ["0.25", ".25", " 1/4 ", "25%", "25 %", "0,25", "¼", "=0.5*0.5", "0.5 x 0.5", "0.5 × 50%",
     "0.1/(0.1+0.3)", "min(1,1/4)", "2.5e-1", "2^-2", "0.5²", "0.5**2", "1 ÷ 4", "1 − ¾",
     "√0.0625", "exp(-ln 4)", "e^(-2 ln(2))", "(1/2)(1/2)", "3!/24", "binom(2,1)/8", "-2^2/-16",
     "2^-1^2 · 0.5", "1/[2*(1+1)]", "pi/(4π)", "1/log2(16)", "0,5*0,5", "1/2/2"],
)  # fmt: skip
def test_a_quarter_as_people_type_it(text):
    assert read_number(text) == grade(QUARTER, text).number == 0.25


@pytest.mark.parametrize(
    "text", ["40 000", "40\u202f000", "40,000", "N = 40000", "≈ 4e4", "~40000"]
)
def test_a_count_as_students_type_it(text):
    assert grade(QUARTER, text).number == 40_000


NUMBERS = st.sampled_from(["2", "0.5", ".3", "10", "1e-2", "30%", "pi"])
CALCULATIONS = st.recursive(
    NUMBERS,
    lambda part: (
        st.builds("{}{}{}".format, part, st.sampled_from(["+", "-", " * ", "/", "^"]), part)
        | st.builds("{}({})".format, st.sampled_from(["", "-", "exp", "sqrt", "2"]), part)
    ),
    max_leaves=6,
)


@given(CALCULATIONS)
def test_the_browser_and_a_lecture_file_never_read_different_numbers(text):
    if (number := read_number(text)) is None:
        return
    graded = grade(QUARTER, text)
    assert "two things" in graded.words or graded.number == pytest.approx(number, rel=1e-9)


@pytest.mark.parametrize(
    "text", ["", "z", "a quarter", "1/0", "9^9^9", "1 2", "__import__('os')", "(" * 999]
)
def test_what_is_no_number_is_not_marked(text):
    assert read_number(text) is None
    assert grade(QUARTER, text).verdict == "unread"


def test_commas_and_rough_rounding():
    def verdict(answer, text):
        return grade(Task("", answer, hint="", solution=""), text).verdict

    assert verdict(1107, "1,107") == verdict(1.107, "1,107") == verdict(1.5, "1½") == "right"
    assert [verdict(1 / 6, text) for text in ("0.167", "0.17", "0.2")] == [
        "right",
        "close",
        "wrong",
    ]


@pytest.mark.parametrize("link", [{"kind": "x", "seed": "1"}, {"kind": "ess", "seed": "-1"}])
def test_a_bad_link_is_named(link):
    with pytest.raises(sc.InputError, match="link"):
        calls.exercise(b"", link)
