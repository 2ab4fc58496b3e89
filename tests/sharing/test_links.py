"""Links that people hold must go on opening the same run. The changelog names any that does not."""

import csv
from pathlib import Path

import pytest

from sampling_lab.lectures.slide import Slide
from sampling_lab.lessons import LESSONS
from tests.sharing.fingerprint import fingerprint

with (Path(__file__).parent / "links.tsv").open(encoding="utf-8") as file:
    ROWS = list(csv.DictReader(file, delimiter="\t"))


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["link"][:60])
def test_a_link_opens_the_same_run(row):
    selection = Slide("", row["link"]).select()
    assert not selection.problems
    # Some runs turn a difference in the last bit into other samples, and processors round
    # differently. For those, only the link is on record.
    if row["fingerprint"]:
        scene = selection.build()
        assert scene.steps == int(row["steps"])
        assert fingerprint(scene) == pytest.approx(float(row["fingerprint"]), rel=1e-6)


def test_every_experiment_has_a_link_on_record():
    selections = [Slide("", row["link"]).select() for row in ROWS]
    recorded = {(each.lesson.path, each.experiment.id) for each in selections if each.experiment}
    assert recorded == {(path, e.id) for path in LESSONS for e in LESSONS[path].experiments}
