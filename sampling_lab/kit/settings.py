"""Settings declared as data. Each kind knows how it is written in a link, and read back.

A view's settings are a frozen dataclass whose fields come from the functions at the end of this
file. A field's name and a choice's ids appear in links, so they must not change.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from types import SimpleNamespace
from typing import Any, ClassVar, Generic, TypedDict, TypeVar, Unpack

from sampling_core import InputError
from sampling_lab.kit.costly import elsewhere

T = TypeVar("T")
Earlier = SimpleNamespace
"""The settings declared before this one, and the extras that the page gave."""
MAX_SEED, LONGEST_TEXT = 2**53 - 1, 5_000


class Common(TypedDict, total=False):
    help: str
    when: Callable[[Earlier], bool]
    tucked: bool


@dataclass(frozen=True, kw_only=True)
class Control(ABC, Generic[T]):
    label: str
    help: str = ""
    when: Callable[[Earlier], bool] = lambda earlier: True
    """While false, the control is hidden and has its initial value."""
    tucked: bool = False
    """Puts it under "More settings"."""
    is_costly: ClassVar[bool] = False
    """Reading it can take a good part of a second, or rests on a setting that can."""
    has_box: ClassVar[bool] = False
    """It is typed, so a refused value can stay on screen."""

    @abstractmethod
    def initial(self, earlier: Earlier) -> T: ...

    @abstractmethod
    def read(self, text: str, earlier: Earlier) -> T:
        """The value that a link or a widget gives as text. Raises `InputError` if it is no good."""

    def write(self, value: T) -> str:
        return str(value)

    def caution(self, value: T) -> str:
        """What a reader of the results must know about this value."""
        return ""

    def share(self, value: T) -> str:
        """The text for a link that must work in someone else's browser."""
        return self.write(value)


@dataclass(frozen=True, kw_only=True)
class Choice(Control[str]):
    options: Mapping[str, str]
    default: str

    def initial(self, earlier: Earlier) -> str:
        return self.default

    def offered(self, earlier: Earlier) -> list[str]:
        """The options that the other settings leave."""
        return list(self.options)

    def read(self, text: str, earlier: Earlier) -> str:
        if text not in self.options:
            raise InputError(f"The value must be one of {', '.join(self.options)}.")
        return text


@dataclass(frozen=True, kw_only=True)
class Switch(Control[bool]):
    default: bool = False

    def initial(self, earlier: Earlier) -> bool:
        return self.default

    def read(self, text: str, earlier: Earlier) -> bool:
        if text.lower() not in ("true", "false", "1", "0"):
            raise InputError("The value must be true or false.")
        return text.lower() in ("true", "1")

    def write(self, value: bool) -> str:
        return str(value).lower()


@dataclass(frozen=True, kw_only=True)
class Number(Control[float]):
    """A box to type a number in. It is a whole number if `low` and `high` are ints."""

    default: float | Callable[[Earlier], float]
    low: float
    high: float
    has_box = True

    @property
    def kind(self) -> type[int] | type[float]:
        return int if isinstance(self.low, int) and isinstance(self.high, int) else float

    def initial(self, earlier: Earlier) -> float:
        return self.kind(self.default(earlier) if callable(self.default) else self.default)

    def read(self, text: str, earlier: Earlier) -> float:
        try:
            if self.low <= (value := self.kind(text)) <= self.high:
                return value
        except ValueError:
            pass
        noun = "a whole number" if self.kind is int else "a number"
        raise InputError(f"The value must be {noun} from {self.low:,} to {self.high:,}.")

    def write(self, value: float) -> str:
        return str(value).removesuffix(".0")


@dataclass(frozen=True, kw_only=True)
class Slider(Number):
    step: float
    has_box = False

    @cached_property
    def values(self) -> list[float]:
        count = round((self.high - self.low) / self.step) + 1
        return [round(self.low + i * self.step, 9) for i in range(count)]


@dataclass(frozen=True, kw_only=True)
class Ladder(Number):
    rungs: Sequence[float]
    has_box = False

    def rungs_with(self, value: float) -> list[float]:
        return sorted({*map(self.kind, self.rungs), value})


class Seed(Number):
    pass


@dataclass(frozen=True, kw_only=True)
class Typed(Control[str]):
    """Free text. A change to any setting that would make it fail its check is refused."""

    default: str
    check: Callable[[str, Earlier], str]
    has_rows: bool = False
    """Its box has a line for each row. A link has semicolons between the rows."""
    is_costly = has_box = True

    def initial(self, earlier: Earlier) -> str:
        return self.default

    def read(self, text: str, earlier: Earlier) -> str:
        if len(text) > LONGEST_TEXT:
            raise InputError(f"The text is too long: the limit is {LONGEST_TEXT:,} characters.")
        self.echo(text, earlier)
        return text

    def echo(self, text: str, earlier: Earlier) -> str:
        return str(worked_out(self.check, earlier, text))


@dataclass(frozen=True, kw_only=True)
class Extra(Typed):
    """A box that is usually empty. Its check is quick, and needs no worker."""

    default: str | Callable[[Earlier], str] = ""  # type: ignore[assignment]

    def initial(self, earlier: Earlier) -> str:
        return self.default(earlier) if callable(self.default) else self.default

    def read(self, text: str, earlier: Earlier) -> str:
        return super().read(text.strip(), earlier)

    def echo(self, text: str, earlier: Earlier) -> str:
        return text and self.check(text, earlier)


def worked_out(function: Callable[..., Any], earlier: Earlier, *arguments: Hashable) -> Any:
    """`function(*arguments, earlier)`, from a worker, which gets only the plain settings."""
    plain = (pair for pair in vars(earlier).items() if isinstance(pair[1], str | int | float))
    return _remembered(function, arguments, tuple(plain))


@lru_cache(maxsize=512)
def _remembered(function: Callable[..., Any], arguments: Any, earlier: Any) -> Any:
    return elsewhere(function, *arguments, Earlier(**dict(earlier)))


def setting(control: Control[Any]) -> Any:
    return field(metadata={"control": control})


def choice(
    label: str, options: Mapping[str, str], default: str = "", **more: Unpack[Common]
) -> Any:
    """One of `options`, which maps stable ids to labels. The first is the default unless given."""
    first = next(iter(options))
    return setting(Choice(label=label, options=options, default=default or first, **more))


def switch(label: str, default: bool = False, **more: Unpack[Common]) -> Any:
    return setting(Switch(label=label, default=default, **more))


def number(
    label: str,
    default: float | Callable[[Earlier], float],
    low: float,
    high: float,
    **more: Unpack[Common],
) -> Any:
    return setting(Number(label=label, default=default, low=low, high=high, **more))


def slider(
    label: str,
    default: float | Callable[[Earlier], float],
    low: float,
    high: float,
    step: float = 1,
    **more: Unpack[Common],
) -> Any:
    return setting(Slider(label=label, default=default, low=low, high=high, step=step, **more))


def ladder(label: str, default: float, rungs: Sequence[float], **more: Unpack[Common]) -> Any:
    """A slider over uneven rungs, such as 100, 200, 500. A link may give any value between."""
    low, high = min(rungs), max(rungs)
    return setting(Ladder(label=label, default=default, low=low, high=high, rungs=rungs, **more))


def typed(
    label: str, default: str, check: Callable[[str, Earlier], str], **more: Unpack[Common]
) -> Any:
    """`check` raises `InputError`, or returns LaTeX (which may be empty) to echo under the box."""
    return setting(Typed(label=label, default=default, check=check, **more))


def matrix(label: str, default: str, read: Callable[[str], object], help: str) -> Any:
    help += " To use what you have typed, press Ctrl+Enter, or click or tap outside the box."
    check = checked_by(read)
    return setting(Typed(label=label, default=default, check=check, help=help, has_rows=True))


def extra(
    label: str,
    read: Callable[[str], object],
    default: str | Callable[[Earlier], str] = "",
    **more: Unpack[Common],
) -> Any:
    """A box under "More settings" that may be left empty. `read` is quick to refuse bad text."""
    more["tucked"] = True
    return setting(Extra(label=label, default=default, check=checked_by(read), **more))


def checked_by(read: Callable[[str], object]) -> Callable[[str, Earlier], str]:
    """A `check` for a box that stands alone, and echoes nothing."""

    def check(text: str, earlier: Earlier) -> str:
        read(text)
        return ""

    return check


def random_seed(default: int = 1, **more: Unpack[Common]) -> Any:
    """Every view has one, in a field named `seed`."""
    return setting(Seed(label="Seed", default=default, low=0, high=MAX_SEED, **more))
