"""An export never replaces a file that it did not write."""

import errno
import json
from pathlib import Path

import pytest

from sampling_core import InputError
from sampling_lab.export.folder import RECORD, write

FILES = {"index.html": b"start", "gibbs/one.html": b"one"}


def contents(folder):
    return {
        str(p.relative_to(folder)): p.read_bytes()
        for p in folder.rglob("*")
        if p.is_file() and p.name != RECORD
    }


def test_a_second_export_replaces_and_tidies_only_its_own(tmp_path):
    (tmp_path / "CNAME").write_bytes(b"mine")
    write(tmp_path, FILES | {"old.html": b"old", "changed.html": b"old"})
    (tmp_path / "changed.html").write_bytes(b"mine")
    write(tmp_path, newer := FILES | {"index.html": b"new"})
    assert contents(tmp_path) == newer | {"CNAME": b"mine", "changed.html": b"mine"}


@pytest.mark.parametrize("theirs", ["index.html", "gibbs", "gibbs/one.html/inside", RECORD])
def test_anothers_file_stops_it_before_anything_is_written(tmp_path, theirs):
    (tmp_path / theirs).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / theirs).write_bytes(b"mine")
    with pytest.raises(InputError, match="folder"):
        write(tmp_path, FILES)
    assert [p.read_bytes() for p in tmp_path.rglob("*") if p.is_file()] == [b"mine"]


def test_a_file_that_was_edited_since_is_no_longer_its_own(tmp_path):
    write(tmp_path, FILES)
    (tmp_path / "index.html").write_bytes(b"edited")
    with pytest.raises(InputError, match=r"index\.html"):
        write(tmp_path, FILES)


@pytest.mark.parametrize("room", range(4))
def test_it_can_be_run_again_after_the_disk_was_full(tmp_path, monkeypatch, room):
    write(tmp_path, {"index.html": b"old"})
    write_bytes, left = Path.write_bytes, iter(range(room, -1, -1))

    def filling(path, data):
        if next(left):
            return write_bytes(path, data)
        write_bytes(path, data[:2])
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(Path, "write_bytes", filling)
        write(tmp_path, FILES)
    write(tmp_path, FILES)
    assert contents(tmp_path) == FILES


def test_no_link_or_record_leads_it_outside(tmp_path):
    site, outside = tmp_path / "site", tmp_path / "outside"
    write(outside, FILES)
    write(site, {"index.html": b"start"})
    record = json.loads((site / RECORD).read_text())
    record["files"]["../outside/index.html"] = record["files"]["index.html"]
    (site / RECORD).write_text(json.dumps(record))
    write(site, {"index.html": b"start"})
    (site / "gibbs").symlink_to(outside / "gibbs")
    with pytest.raises(InputError):
        write(site, {"gibbs/two.html": b"two"})
    assert contents(outside) == FILES
