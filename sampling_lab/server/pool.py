"""Heavy runs, in a few low-priority processes that all visitors share."""

import math
import os
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from tempfile import mkstemp
from threading import Lock, RLock
from typing import Any

from cachetools import LRUCache
from loky import cpu_count

from sampling_core import InputError
from sampling_lab.kit.lesson import WATCHER, Selection
from sampling_lab.kit.packed_scene import PackedScene, public_key
from sampling_lab.scene import Scene
from sampling_lab.server.workers import Workers, result_of

WORKERS = Workers(max(1, min(4, cpu_count() // 2)), background=True)
MAX_WAITING = 20
MAX_SECONDS = 60
DIGITS = 6
"""The length of the progress, as in 0.1234. Anything after it means stop."""


class Job:
    """One run. Its worker writes its progress to a file, and stops if the file says so.

    Windows cannot delete a file that is open, so it goes only once the run is over.
    """

    def __init__(self, selection: Selection) -> None:
        handle, name = mkstemp(prefix="sampling-lab-")
        os.close(handle)
        self._file, self._in_use = Path(name), Lock()
        self.public = public_key(selection) is not None
        try:
            self.future = _submit(selection, self._file)
        except InputError:
            self._file.unlink()
            raise
        self.future.add_done_callback(lambda _: self._clear_up())

    def _clear_up(self) -> None:
        with self._in_use, suppress(OSError):  # A worker that was killed may still hold it.
            self._file.unlink()

    @property
    def progress(self) -> float | None:
        """The share done, or None while the run waits its turn."""
        with self._in_use, suppress(OSError, ValueError):
            return float(self._file.read_bytes()[:DIGITS])
        return None

    def result(self) -> PackedScene:
        return result_of(self.future)

    def abandon(self) -> None:
        if not self.public:
            with self._in_use, suppress(OSError), self._file.open("r+b") as file:
                file.seek(DIGITS)
                file.write(b"stop")


_lock = RLock()
_public: LRUCache[object, Job] = LRUCache(maxsize=16)


def started(selection: Selection) -> Job | None:
    """The run of this experiment, if anyone has started it and it has not failed."""
    with _lock:
        job = _public.get(public_key(selection))
    return None if job is None or (job.future.done() and job.future.exception()) else job


def start(selection: Selection) -> Job:
    with _lock:
        job = started(selection) or Job(selection)
        if job.public:
            _public[public_key(selection)] = job
    return job


def _submit(selection: Selection, file: Path) -> Future[PackedScene]:
    with _lock:
        if WORKERS.unfinished >= MAX_WAITING:
            raise InputError("Many long runs are waiting. Try again in a minute, or ask for less.")
        return WORKERS.submit(_run, selection.view.build, selection.settings, file)


def _run(build: Callable[[Any], Scene], settings: Any, file: Path) -> PackedScene:
    deadline = time.process_time() + MAX_SECONDS
    told = -math.inf

    def watch(share_done: float) -> None:
        nonlocal told
        if time.monotonic() < told + 0.05:  # Samplers report far more often than a bar can show.
            return
        told = time.monotonic()
        if time.process_time() > deadline:
            raise InputError(f"This run needs over {MAX_SECONDS} seconds. Ask for fewer samples.")
        with file.open("r+b") as progress:
            progress.write(b"%.4f" % min(max(share_done, 0), 1))
            if progress.read():
                raise InputError("This run was stopped.")

    WATCHER.set(watch)
    watch(0)
    return PackedScene.of(build(settings))
