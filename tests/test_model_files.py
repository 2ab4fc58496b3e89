"""A model as a file, in a link, in the course folder, and as a view's setting."""

import json
import pickle
from dataclasses import dataclass

import pytest

import sampling_core as sc
from sampling_core.models.examples import EXAMPLES
from sampling_lab import course, kit, model_file
from sampling_lab.kit.models.control import OwnModel, find_model
from sampling_lab.model_file import ModelFile
from sampling_lab.own_model import calls

TEXT, DATA = "θ ~ beta(1, 1)\ny ~ bernoulli(θ)", "y\n1\n0\n1\n"
MINE = ModelFile("Mine", TEXT, DATA)
FORMAT_1 = "model: Mine\nformat: 1\n\nθ ~ beta(1, 1)\ny ~ bernoulli(θ)\n\ndata:\ny\n1\n0\n1\n"


@dataclass(frozen=True)
class Settings:
    model: kit.ChosenModel = kit.ModelChoice("model", "Model")


VIEW = kit.View(id="one", tagline="", settings=Settings, run=id, draw=id, why="", fails="")
LESSON = kit.Lesson(path="model", title="Model", views=[VIEW], experiments=[])


def select(link, text=None, last_good=None):
    own = {} if text is None else {"own:a": OwnModel("own:a", "Mine", text, last_good)}
    return LESSON.select({"model": link}, {"own_models": own, "model_on_screen": lambda: None})


def opened(data, name="file.model.txt"):
    return json.loads(calls.read(data, {"name": name}))


def test_format_1_stays_readable():
    assert model_file.read(FORMAT_1) == MINE
    assert MINE.written() == FORMAT_1


@pytest.mark.parametrize("text", ["", "\n\na ~ flat()\n\n", "format: 2", "model: x\n data:"])
def test_the_text_comes_back_as_it_was_typed_so_that_its_lines_keep_their_numbers(text):
    file = ModelFile("A: b", text, "data:\n1")
    assert model_file.read(file.written()) == model_file.unpack(file.packed()) == file


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_from_windows_opens(encoding):
    found = opened(FORMAT_1.replace("\n", "\r\n").encode(encoding))
    assert found == {"name": "Mine", "text": TEXT, "data": DATA, "needs": ""}


def test_a_bare_model_is_named_after_its_file():
    assert opened(b"a ~ flat()\n", "Week 3.model.txt")["name"] == "Week 3"


@pytest.mark.parametrize(
    ("data", "words"),
    [(b"model: A\nformat: 2\na ~ flat()", "newer release"), (b"x,y\n1,2", "Upload a table")],
)
def test_a_file_that_is_no_model_is_refused(data, words):
    with pytest.raises(sc.InputError, match=words):
        opened(data)


def test_a_table_may_have_100_000_rows():
    assert calls.table(b"y\n" + b"1\n" * 100_000, {})
    with pytest.raises(sc.InputError, match="100,000 rows"):
        calls.table(b"y\r" + b"1\r" * 101_000, {})


def test_no_text_is_taken_for_a_path(tmp_path):
    (tmp_path / "m.txt").write_text("a ~ normal(0, 1)\n")
    (tmp_path / "d.csv").write_text(DATA)
    for file in ModelFile("", f"{tmp_path}/m.txt"), ModelFile("", TEXT, f"{tmp_path}/d.csv"):
        with pytest.raises(sc.InputError):
            file.parse()


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_edited_copy_of_each_example_fits_in_a_link(name):
    example = find_model(name)
    link = select("own:a", example.file.written()).shared_texts()["model"]
    assert select(link).settings.model.model.latex == example.model.latex


def test_an_experiment_can_give_a_model_of_its_own():
    chosen = select(kit.model_setting("Three flips", TEXT, DATA)).settings.model
    assert (chosen.title, chosen.model.rows) == ("Three flips", 3)


def test_a_large_model_is_refused_a_link_and_reaches_a_worker_as_text():
    data = "y\n" + "\n".join(str(i**3 % 99_991) for i in range(3000))
    selection = select("own:a", ModelFile("", "m ~ flat()\ny ~ normal(m, 1)", data).written())
    with pytest.raises(sc.InputError, match="too large to fit in a link"):
        selection.shared_texts()
    assert len(pickle.dumps(selection.settings.model)) < len(data) + 500


def test_a_model_with_a_mistake_stays_chosen_and_its_last_good_version_is_used():
    good, wrong = select("own:a", FORMAT_1), FORMAT_1.replace("bernoulli(θ)", "bernoulli(q)")
    later, reloaded = select("own:a", wrong, good.settings.model), select("own:a", wrong)
    assert later.settings == good.settings
    assert later.earlier.own_models["own:a"].problem.startswith("Line 2: ")
    assert reloaded.texts["model"] == "own:a"
    for selection in later, reloaded:
        assert "has a mistake" in selection.view.controls["model"].caution(selection.settings.model)
        with pytest.raises(sc.InputError, match="has a mistake, so a link cannot carry it"):
            selection.shared_texts()
    assert good.shared_texts() and not good.view.controls["model"].caution(good.settings.model)
    assert reloaded.settings.model.file == find_model("coin").file


@pytest.mark.parametrize("link", ["own:b", "course:none", "1.abc", "2.abc", MINE.packed()[:-9], ""])
def test_a_link_that_cannot_be_used_gives_a_message_and_the_default(link):
    selection = select(link)
    assert selection.problems["model"]
    assert selection.texts["model"] == "coin"


def test_a_course_s_table_is_in_the_file_or_beside_it_and_is_no_deck(folder):
    files = {
        "whole.model.txt": FORMAT_1,
        "whole.csv": "front,back\nWhat is 2 + 2?,4\n",
        "pair.model.txt": TEXT,
        "Pair.CSV": "y\n1\n",
        "named.model.txt": f"{TEXT}\ndata: flips.tsv\n",
        "flips.tsv": "y\n1\n0\n",
    }
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    loaded = course.current()
    assert (loaded.problems, list(loaded.decks)) == ([], ["whole"])
    rows = {name: find_model(f"course:{name}").model.rows for name in loaded.models}
    assert rows == {"whole": 3, "pair": 1, "named": 2}


def test_a_course_s_mistakes_are_reported_with_the_line_of_the_file(folder):
    (folder / "week").mkdir()
    (folder / "up.csv").write_text(DATA)
    (folder / "a.model.txt").write_text(FORMAT_1.replace("(θ)", "(q)"), encoding="utf-8")
    (folder / "week/b.model.txt").write_text("a ~ flat()\ndata: ../up.csv")
    wrong, missing, *_ = course.current().problems
    assert wrong.startswith("a.model.txt: Line 5: ")
    assert "no table “../up.csv”" in missing
    assert not course.current().models
