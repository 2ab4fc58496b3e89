"""The jobs that build scenes. A class that opens the same experiment shares one."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from threading import Lock
from typing import Any

from cachetools import LRUCache

from sampling_lab.kit.lesson import Selection
from sampling_lab.kit.packed_scene import PackedScene, public_key
from sampling_lab.scene import Scene
from sampling_lab.server.jobs import Job, in_worker
from sampling_lab.sharing.downloads import samples_csv

Build = Callable[[Any], Scene]
_lock = Lock()
_shared: dict[bool, LRUCache[object, Job[Any]]] = {False: LRUCache(64), True: LRUCache(16)}
"""By whether they are heavy."""


def quick_job(selection: Selection) -> Job[PackedScene | None]:
    """It gives None if the settings are heavy. Even finding that out can take long."""
    view = selection.view
    return _job(
        selection, False, partial(_unless_heavy, view.heavy, view.build, selection.settings)
    )


def heavy_job(selection: Selection) -> Job[PackedScene]:
    return _job(selection, True, partial(_packed, selection.view.build, selection.settings))


def shared_job(selection: Selection, is_heavy: bool) -> Job[Any] | None:
    """The run of this experiment, if anyone has started it and it has not failed."""
    job = _shared[is_heavy].get(public_key(selection))
    return None if job is None or job.has_failed else job


def _job(selection: Selection, is_heavy: bool, work: Callable[[], Any]) -> Job[Any]:
    key = public_key(selection)
    with _lock:
        job = shared_job(selection, is_heavy) or Job(work, "slow" if is_heavy else "quick")
        if key:
            _shared[is_heavy][key] = job
    return job


def scene_of(selection: Selection) -> PackedScene:
    """However long it takes."""
    return quick_job(selection).result() or heavy_job(selection).result()


def _packed(build: Build, settings: Any) -> PackedScene:
    return PackedScene.of(build(settings))


def _unless_heavy(heavy: Callable[[Any], bool], build: Build, settings: Any) -> PackedScene | None:
    return None if heavy(settings) else replace(_packed(build, settings), samples=None)


def csv_of(selection: Selection, show: PackedScene) -> bytes:
    """Few ever ask for a quick scene's samples. So they are drawn again, and not carried around."""
    if show.samples is None:
        return in_worker(_drawn_again, selection.view.build, selection.settings)
    return in_worker(samples_csv, show.samples)


def _drawn_again(build: Build, settings: Any) -> bytes:
    return samples_csv(build(settings).samples)
