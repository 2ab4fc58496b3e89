"""Processes that work for the app, whose one interpreter has a whole class to answer."""

import gc
import os
import signal
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import suppress
from importlib import import_module
from threading import Lock, Thread
from typing import Any, TypeVar

import psutil
from loky import ProcessPoolExecutor

from sampling_core import InputError

T = TypeVar("T")
# The libraries' own threads would spin on the cores that the other processes need.
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
IDLE_SECONDS = 300


class Workers:
    """They start on first use. Those in the `background` give way to others, and end when idle."""

    def __init__(self, count: int, *, background: bool = False) -> None:
        self.count, self._background = count, background
        self._executor: Executor | None = None
        self._lock = Lock()
        self._unfinished: set[Future[Any]] = set()

    @property
    def unfinished(self) -> int:
        return len(self._unfinished)

    def submit(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        with self._lock:
            future = self._submit(function, *arguments)
        self._unfinished.add(future)
        future.add_done_callback(self._unfinished.discard)
        return future

    def _submit(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        with suppress(BrokenExecutor):  # One process that dies takes the others with it.
            if self._executor:
                return self._executor.submit(function, *arguments)
        self._executor = self._started()
        return self._executor.submit(function, *arguments)

    def _started(self) -> Executor:
        executor: Executor = ProcessPoolExecutor(
            self.count,
            timeout=IDLE_SECONDS if self._background else None,
            initializer=_settle_in,
            initargs=(os.getpid(), self._background),
            env=ONE_THREAD,
        )
        return executor

    def shut_down(self) -> None:
        with self._lock:
            if self._executor:
                self._executor.shutdown(kill_workers=True)  # type: ignore[call-arg]
            self._executor = None


def result_of(future: Future[T]) -> T:
    try:
        return future.result()
    except BrokenExecutor:
        raise InputError("The server had to stop this run. Try it again.") from None


def collect_garbage_seldom() -> None:
    """Call it once the libraries are loaded, which need never be searched for garbage."""
    gc.set_threshold(50_000)  # One change makes thousands of short-lived lists.
    gc.freeze()


def _settle_in(app_process: int, background: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the app, which then ends them.
    Thread(target=_end_with, args=[psutil.Process(app_process)], daemon=True).start()
    if background:
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 15))
    import_module("sampling_lab.lessons")
    collect_garbage_seldom()


def _end_with(app: psutil.Process) -> None:
    """An app that is killed cannot tell its workers to stop."""
    with suppress(psutil.NoSuchProcess):
        while app.is_running() and app.status() != psutil.STATUS_ZOMBIE:
            time.sleep(1)
    os._exit(0)
