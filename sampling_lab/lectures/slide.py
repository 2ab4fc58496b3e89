"""One scene of a lecture: its link, its text and what it asks."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from urllib.parse import parse_qsl

from rapidfuzz import process

import flashcards as fc
from sampling_core import InputError
from sampling_lab.kit.lesson import Selection
from sampling_lab.kit.packed_scene import PackedScene
from sampling_lab.lectures.pictures import data_url
from sampling_lab.lectures.typed_number import read_number
from sampling_lab.lessons import LESSONS
from sampling_lab.markup import MEANINGS, text_html
from sampling_lab.rooms.activities import ACTIVITIES
from sampling_lab.rooms.charts import LETTERS
from sampling_lab.sharing.typed_links import GUESSED, about_guess, with_pluses_read

MARGIN = r"±|\+/?-"
NO_SETTINGS = ("experiment", "view", "step", "turn", "show", "only")
CLOSE_ENOUGH = 0.1
"""A number that is off by at most this share counts as right, unless the lecture says otherwise."""


@dataclass(frozen=True)
class Slide:
    title: str
    link: str = ""
    question: str = ""
    line: int = 0
    text: str = ""
    choices: tuple[str, ...] = ()
    answer: str = ""
    """As it was written. It may name a choice or a number, or else is only shown."""
    notes: str = ""
    activity: str = ""
    prints: tuple[int, ...] = ()
    right: tuple[float, ...] = ()
    """The lowest and the highest vote that counts, if its own question has a right answer."""
    explanation: str = ""
    """It is shown with the answer."""
    folder: str = ""
    """The lecture's place in the course folder."""

    def html(self, markdown: str, address: Callable[[str], str] = str) -> str:
        return text_html(markdown, address, partial(data_url, folder=self.folder))

    @property
    def has_picture(self) -> bool:
        is_lesson = self.link and self.path not in ("practice", "flashcards")
        return bool(is_lesson) and self.activity not in ACTIVITIES

    @property
    def asks_stock(self) -> bool:
        """Whether it asks its experiment's question. A text may only be using the same run."""
        is_meant = "experiment" in self.query or not self.text
        return is_meant and not self.turn and not self.question

    @property
    def path(self) -> str:
        """Only the link's last segment and query count, so it may come from any server."""
        return self.link.partition("?")[0].rstrip("/").rpartition("/")[2].lower()

    @property
    def right_choice(self) -> int | None:
        """By its words, or else by its letter, or by its place if no choice is a number."""
        places = [str(place + 1) for place in range(len(self.choices))]
        has_numbers = any(re.match(r"[-−$.]*\d[\d.,/%$]*$", choice) for choice in self.choices)
        for names in (self.choices, LETTERS[: len(places)], [] if has_numbers else places):
            for answer in (self.answer, self.answer.strip("(). ")):
                with suppress(ValueError):
                    return [name.casefold() for name in names].index(answer.casefold())
        return None

    @property
    def number(self) -> str:
        """The answer without its margin."""
        return re.split(MARGIN, self.answer)[0].strip()

    @property
    def right_number(self) -> tuple[float, float] | None:
        """The number, and how far off a right guess may be."""
        value, *margin = re.split(MARGIN, self.answer, maxsplit=1)
        number, size = read_number(value), read_number(margin[0]) if margin else CLOSE_ENOUGH
        if number is None or size is None:
            return None
        is_share = not margin or ("%" in margin[0] and "%" not in value)
        return number, abs(size * number if is_share else size)

    @property
    def query(self) -> dict[str, str]:
        query = dict(parse_qsl(with_pluses_read(self._written_query)[0]))
        return {name: text for name, text in query.items() if name != GUESSED}

    @property
    def guesses(self) -> list[str]:
        """How each doubtful + in the link was read."""
        names = with_pluses_read(self._written_query)[1]
        told = (about_guess(name, text) for name, text in self.query.items() if name in names)
        return [f"Line {self.line}: {words}" for words in told]

    @property
    def _written_query(self) -> str:
        return self.link.partition("?")[2].partition("#")[0]

    @property
    def step(self) -> int | None:
        return self._number("step")

    @property
    def turn(self) -> int | None:
        """Which of the run's decisions is asked, from 1."""
        return self._number("turn")

    def _number(self, name: str) -> int | None:
        text = self.query.get(name, "")
        return int(text) if text.isdecimal() and len(text) < 12 else None

    def _names(self, name: str) -> list[str]:
        return self.query.get(name, "").replace(",", " ").split()

    @property
    def shows(self) -> list[str]:
        """The names of the panels, read-outs and settings to show, and of the only colours."""
        return [*self._names("show"), *(f"only {name}" for name in self._names("only"))]

    def check_shows(self, selection: Selection, run: PackedScene) -> None:
        settings = [name for name in selection.view.controls if name in selection.texts]
        for label, known in {"show": [*run.parts, *settings], "only": MEANINGS}.items():
            for name in set(self._names(label)) - {*known}:
                names = ", ".join(dict.fromkeys(known))
                raise InputError(f"“{name}” cannot follow “{label}=” here. Choose from {names}.")

    @property
    def cards(self) -> list[fc.Card]:
        known = fc.builtin_deck().cards
        cards = []
        for name in dict.fromkeys(self._names("cards")) or [""]:
            if not (found := [card for card in known if card.id.partition("::")[0] == name]):
                ids = dict.fromkeys(card.id.partition("::")[0] for card in known)
                near = ", ".join(each[0] for each in process.extract(name[:80], list(ids), limit=5))
                raise InputError(
                    f"The built-in deck has no card “{name[:80]}”. Similar ids are {near}."
                )
            cards += found
        return cards

    def select(self, *, quickly: bool = False) -> Selection:
        """`quickly` passes over formulas and networks, which take long to check."""
        path = self.path
        where = f"Line {self.line}, “{self.title}”"
        if not self.link:
            raise InputError(
                f"{where}: it has no link, text or question. Add one, such as “link: /rejection”."
            )
        if path not in LESSONS:
            raise InputError(f"{where}: “{path}” is not one of the lessons, {', '.join(LESSONS)}.")
        skipped = LESSONS[path].costly_settings if quickly else ()
        selection = LESSONS[path].select({n: t for n, t in self.query.items() if n not in skipped})
        for name, problem in selection.problems.items():
            raise InputError(f"{where}: the link's “{name}” cannot be used. {problem}")
        for name in ("step", "turn"):
            if name in self.query and self._number(name) is None:
                raise InputError(f"{where}: the link's “{name}” must be a whole number.")
        for name in self.query.keys() - {*NO_SETTINGS, *selection.view.controls}:
            raise InputError(f"{where}: this scene has no setting “{name}”.")
        return selection
