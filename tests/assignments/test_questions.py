"""What an assignment asks, the example course, and the unpacking of a class's files."""

import json
from io import BytesIO
from pathlib import Path
from types import SimpleNamespace
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import pytest

import sampling_core as sc
from sampling_lab.assignments import calls, questions
from sampling_lab.assignments.remedies import REMEDIES, remedy
from sampling_lab.lectures.lecture import parse_lecture
from sampling_lab.lectures.slide import Slide
from sampling_lab.practice.kinds import KINDS
from tests.practice.checker import grade

EXAMPLE = Path(__file__).parents[2] / "examples/course"
SCENES = [
    "# Words\ntext: Only to read.",
    "# Predict\nlink: /rejection?experiment=loose",
    "# Turn\nlink: /rejection?turn=1",
    "# ESS\nlink: /practice?kind=ess&seed=4",
    "# Number\nask: What is $1/4$?\nanswer: 0.25 ± 0.01",
    "# Choice\nask: Which?\nchoices: This | That\nanswer: B",
    "# Opinion\nask: Was it hard?\nchoices: Yes | No",
    "# Why\nask: Why?\nnotes: A secret.",
]


def asked(*scenes):
    return questions.chapter("week", parse_lecture("\n".join(["assignment: Week", *scenes])))


def test_each_kind_of_scene_has_its_role_and_no_notes():
    chapter = asked(*SCENES)
    roles = [each["role"] for each in chapter["questions"]]
    assert roles == ["choice", "marked", "marked", "marked", "marked", "choice", "text"]
    assert chapter["title"] == "Week" and "secret" not in json.dumps(chapter)
    assert not any("question" in section for section in chapter["sections"])


def test_moving_scenes_keeps_every_id_and_all_the_numbers():
    first, second = (
        {q["id"]: q["versions"] for q in asked(*order)["questions"]}
        for order in (SCENES, SCENES[::-1])
    )
    assert first == second and len(first) == 7


def test_an_exercise_added_above_its_twin_has_other_numbers_and_takes_nothing_over():
    (alone,) = asked(SCENES[3])["questions"]
    added, kept = asked(SCENES[3].replace("seed=4", "seed=3"), SCENES[3])["questions"]
    assert (kept["id"], kept["versions"]) == (alone["id"], alone["versions"])
    tasks = [KINDS["ess"].exercise(seed).task.for_browser() for seed in range(75, 125)]
    assert added["id"] != kept["id"] and added["versions"] + kept["versions"] == tasks


@pytest.mark.parametrize(
    ("first", "second", "remedy"),
    [
        (SCENES[3], SCENES[3].replace("ESS", "Again"), "another seed"),
        (SCENES[1], SCENES[1] + "&step=4", "told apart"),
        ("# Q\nask: Why?", "# R\nask: Why?", "told apart"),
    ],
)
def test_two_questions_that_could_be_confused_are_refused(first, second, remedy):
    with pytest.raises(sc.InputError, match=rf"Line [45].*same as line [23]\..*{remedy}"):
        asked(first, second)


def test_a_question_is_known_by_its_scenes_text_and_not_by_its_title():
    def ids(*coins):
        scenes = (f"# {title}\ntext: {heads} heads.\nask: The mean?" for title, heads in coins)
        return [each["id"] for each in asked(*scenes)["questions"]]

    before, after = ids(("A", 7), ("B", 2)), ids(("A", 5), ("B", 7), ("C", 2))
    assert after[1:] == before and after[0] not in before


def test_beside_a_lectures_title_an_assignment_is_only_a_remark():
    lecture = parse_lecture("lecture: Week\nAssignment: read the notes\n" + SCENES[0])
    assert (lecture.title, lecture.is_assignment) == ("Week", False)
    assert "questions" not in questions.chapter("week", lecture)


def test_a_turn_that_the_run_lacks_is_named_with_its_line():
    with pytest.raises(sc.InputError, match=r"Line 3, “Far”.*turn 99"):
        asked("# Far\nlink: /rejection?turn=99")


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("answer: 100 samples", "only the number"),
        ("answer: 0.2 (because it is Z/k)", "only the number"),
        ("answer: False", "choices:"),
        ("answer: 1,500", "1500 or 1.500"),
        ("choices: a | b | c\nanswer: A, C", "must be one of"),
    ],
)
def test_an_answer_that_would_not_be_marked_as_meant_is_refused(lines, words):
    assert parse_lecture(f"# Q\nask: What?\n{lines}")
    with pytest.raises(sc.InputError, match=rf"Line \d.*{words}"):
        asked(f"# Q\nask: What?\n{lines}")


@pytest.mark.parametrize(
    ("answer", "right", "not_right"),
    [
        ("0.8", ["4/5", "0.805"], ["0.75", "0.82"]),
        ("0.14", ["0.1376", "0.144"], ["0.134", "0.15"]),
        ("38%", ["38", "0.38", "37.6%"], ["3.8", "37", "0.38%"]),
        ("100", ["101"], ["102"]),
        ("100 ± 10", ["91"], ["89"]),
        ("-2.5", ["−2.46"], ["2.5"]),
    ],
)
def test_an_instructors_number_has_a_homeworks_margin(answer, right, not_right):
    (question,) = asked(f"# Q\nask: What?\nanswer: {answer}")["questions"]
    task = SimpleNamespace(for_browser=lambda: question["versions"][0])
    assert [text for text in right + not_right if grade(task, text).verdict == "right"] == right


def test_a_line_that_nobody_would_see_is_named():
    lecture = parse_lecture("assignment: Week\ndue: Friday\n" + SCENES[0])
    assert [warning[:40] for warning in lecture.warnings] == [
        "Line 2: this line is above the first sce"
    ]


def test_every_kind_of_exercise_has_a_scene():
    assert REMEDIES.keys() == KINDS.keys()
    for link in map(remedy, KINDS.values()):
        assert link.startswith("read?") or Slide("", link).select().experiment


def test_the_example_lectures_answer_is_the_exact_one():
    network = sc.read_network(EXAMPLE / "week1/commute.bif")
    exact = sc.exact_posterior(network, "Strike", {"Late": "yes"})["yes"]
    assert f"answer: {exact:.3f} " in (EXAMPLE / "week1/slides.lecture.txt").read_text("utf-8")


def zipped(files, method=ZIP_DEFLATED):
    with ZipFile(data := BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def unzipped(data):
    entries = json.loads(calls.unzip(data, {"name": "all.zip"}))
    return {each["path"]: each.get("text") or each["problem"] for each in entries}


def test_a_zip_gives_its_texts_and_names_what_it_cannot_give():
    files = {
        "Élève_17_assignsubmission_file/a.txt": "\ufeffé".encode(),
        "inner.ZIP": zipped({"b.txt": "b"}),
        "__MACOSX/._a.txt": "litter",
        "x/.DS_Store": "litter",
        "film.mp4": bytes(2_000_000),
        "cut.zip": zipped({"c.txt": "c"})[:30],
        "odd.zip": zipped({"d.txt": "d"}, ZIP_BZIP2),
    }
    assert unzipped(zipped(files)) == {
        "all.zip/Élève_17_assignsubmission_file/a.txt": "é",
        "all.zip/inner.ZIP/b.txt": "b",
        "all.zip/film.mp4": "It is too large to be a file of answers.",
        "all.zip/cut.zip": "This zip file is damaged.",
        "all.zip/odd.zip/d.txt": "It is encrypted or unusually packed. Unzip it first.",
    }


def test_one_damaged_member_spares_the_rest():
    data = zipped({"a.txt": "first text", "b.txt": "second text"}, 0).replace(b"first", b"fir5t")
    assert list(unzipped(data).values()) == ["It is damaged in the zip file.", "second text"]


def test_a_zip_that_unpacks_to_too_much_is_refused(monkeypatch):
    monkeypatch.setattr(calls, "MOST_UNPACKED", 2_000_000)
    with pytest.raises(sc.InputError, match="may hold"):
        unzipped(zipped({str(i): "a" * 900_000 for i in range(3)}))
