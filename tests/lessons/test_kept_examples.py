import pytest

from sampling_lab.kit.own_example import link_for
from sampling_lab.kit.typed_numbers import on_one_line, read_rows
from sampling_lab.lessons import LESSONS
from sampling_lab.ui.last_typed import on_offer
from sampling_lab.ui.visit import Visit

MATRIX, Q = "0 1; 1/4 3/4", {"proposal": "typed", "q_formula": "1/(1+z^2)"}


def visiting(path, experiment, **kept):
    visit = Visit(LESSONS[path], **kept)
    visit.current = visit.selection({"experiment": experiment}, {})
    return visit


def after(visit, **changes):
    visit.changes.update(changes)
    visit.current = visit.selection(visit.link, {})
    return visit.current


def previous(visit):
    visit.open(on_offer(visit.typed, visit.current))
    return after(visit).texts


@pytest.mark.parametrize(
    ("path", "first", "typed", "keeps", "shows_ours"),
    [
        ("markov", "sticky", {"matrix": MATRIX, "start": "B"}, "settles", "periodic"),
        ("markov", "build", {"weights": "1 2", "proposal": "next"}, "build", "settles"),
        ("particles", "by-hand", {"transition": MATRIX}, "by-hand", "corridor"),
        ("guarantees", "dnf-naive", {"clauses": "a and b"}, "karp-luby", "dnf-long-clauses"),
        ("counting", "edge-by-edge", {"edges": "1-2, 2-3"}, "skip-refused", "big-grid"),
        ("rejection", "envelope", Q | {"target": "gaussian"}, "loose", "tails"),
    ],
)
def test_an_example_is_kept_and_comes_back(path, first, typed, keeps, shows_ours):
    visit = visiting(path, first)
    after(visit, **typed)
    assert after(visit, experiment=shows_ours).experiment.id == shows_ours
    assert after(visit, experiment=keeps).texts.items() >= typed.items()
    assert not on_offer(visit.typed, visit.current)
    visit.leave_example()
    assert after(visit).experiment.id == keeps and not visit.examples
    reloaded = visiting(path, first, typed=dict(visit.typed))
    assert previous(reloaded).items() >= typed.items()


def test_examples_for_different_lessons_travel_together():
    own = {}
    after(visiting("particles", "by-hand", examples=own), transition=MATRIX)
    after(visiting("rejection", "envelope", examples=own), target="typed", formula="1", **Q)
    markov = visiting("markov", "settles", examples=own)
    after(markov, matrix=MATRIX)
    markov.leave_example()
    links = {path: link_for(lesson.views[0].controls, own) for path, lesson in LESSONS.items()}
    assert links["particles"]["transition"] == MATRIX and not links["markov"]
    assert links["importance"].items() >= (Q | {"formula": "1"}).items()


def test_trying_something_on_our_example_does_not_lose_a_typed_one():
    visit = visiting("particles", "by-hand")
    after(visit, transition=MATRIX)
    for is_grabbed, seen in [(True, "none"), (True, "umbrella"), (False, "none, none")]:
        visit.leave_example()
        after(visit)
        visit.is_grabbed = is_grabbed
        after(visit, observations=seen)
    assert previous(visit)["transition"] == MATRIX
    assert previous(visit)["observations"] == "none, none"


def test_an_experiments_matrix_is_not_the_visitors_own():
    visit = visiting("markov", "periodic")
    assert not after(visit, start="B").own_example and not visit.typed


def test_an_experiment_says_why_it_cannot_take_an_example():
    visit, path = visiting("counting", "edge-by-edge"), ", ".join(f"0-{n}" for n in range(1, 20))
    after(visit, edges=path)
    assert after(visit, experiment="almost-uniform").experiment and "at most 16" in visit.unfit
    assert after(visit, experiment="edge-by-edge").settings.edges == path and not visit.unfit


@pytest.mark.parametrize(
    "pasted",
    ["0\t1\r\n1\t0\r\n", "0 1;\n\n1 0", "[[0\n  1]\n [1 0]]", "[0 1\n1 0]", "0 & 1 \\\\\n1 & 0"],
)
def test_pasted_rows_stay_rows(pasted):
    assert read_rows(on_one_line(pasted)) == [[0, 1], [1, 0]]
