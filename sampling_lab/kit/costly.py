"""Reading a visitor's formula, network or lecture can take long, so a worker does it."""

from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")
runner: Callable[..., Any] | None = None
"""The server sets it. In a worker, a notebook or an export, the work is done on the spot."""


def elsewhere(function: Callable[..., T], *arguments: Any) -> T:
    result: T = runner(function, *arguments) if runner else function(*arguments)
    return result
