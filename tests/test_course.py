import pytest

import sampling_core as sc
from sampling_lab import course
from sampling_lab.lectures.offered import offered


def test_bad_files_are_named_with_their_cause_and_the_rest_load(folder):
    files = {
        "week 1/Lawn.BIF": sc.to_bif(sc.example_network("sprinkler")),
        "broken.bif": "variable A {",
        "terms.csv": "Question,Answer\nWhat is kept?,z\n",
        "gaps.csv": "Question,Answer\nWhat is kept?,z\nWhat is k?,\n",
        "broken.apkg": "not a package",
        "lectures/monday.txt": "# Lawn\n/ancestral?network=course:Lawn",
        "tuesday.lecture.txt": "# Lost\n/ancestral?network=course:broken",
        "slides.pdf": "%PDF",
        ".git/config": "",
        "README.txt": "Put your files here, please",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    loaded = course.current()
    assert (list(loaded.networks), list(loaded.decks)) == (["Lawn"], ["gaps", "terms"])
    assert len(offered().lectures["course-monday"].slides[0].select().settings.network) == 4
    problems = dict(problem.split(": ", 1) for problem in loaded.problems + offered().problems)
    assert problems.keys() == {
        "broken.bif",
        "broken.apkg",
        "tuesday",
        "slides.pdf",
        "gaps, line 3",
    }
    assert "“network” cannot be used" in problems["tuesday"]


def test_files_of_one_name_both_load(folder):
    for name in ("a.csv", "a.tsv"):
        (folder / name).write_text("Question\tAnswer\nWhat is kept?\tz\n")
    assert len(course.current().decks) == 2


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, "cp1252")


def test_decks_of_one_name_are_named_alike(folder):
    places = "week1/cards.csv", "week2/cards.txt", "dice.csv", "dice.tsv", "other/coins.txt"
    write(folder, dict.fromkeys(places, "mode - the peak\nrange - the span"))
    loaded = course.current()
    names = "week1/cards", "week2/cards", "dice.csv", "dice.tsv", "coins"
    assert loaded.deck_places == dict(zip(names, places, strict=True))
    assert loaded.decks.keys() == loaded.deck_places.keys()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Stats syllabus 2030.txt", "Week 1: Dice\nWeek 2: Chains\nRoom: 12"),
        ("about.txt", "Welcome.\nWe meet on Mondays.\nWhat should you bring?\nA pen.\nSome paper."),
        ("about.txt", "If you miss a class, write to me.\nWhen you need more time, ask.\n" * 2),
        ("about.txt", "# Marks\n" + "The exam counts for half. " * 3 + "\n# Books\nAsk me."),
    ],
)
def test_prose_is_no_deck(folder, name, text):
    write(folder, {name: text})
    assert (course.current().decks, course.current().problems) == ({}, [f"{name}: {course.PROSE}"])


def test_labels_always_make_a_deck(folder):
    write(folder, {"a/syllabus.txt": "Room: 12\nDay: Monday", "b/syllabus.txt": "Q: Room?\nA: 12"})
    assert course.current().deck_places == {"syllabus": "b/syllabus.txt"}


def test_a_guessed_encoding_is_named(folder):
    write(folder, {"cards.csv": "board,8 × 8"})
    (problem,) = course.current().problems
    assert "save the file as UTF-8." in problem and problem.endswith(": 8 × 8")
    assert course.current().decks["cards"].cards[0].back == "8 × 8"
