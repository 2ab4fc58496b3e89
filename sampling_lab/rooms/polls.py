"""One question in a room: its rounds of votes, and the picture of them."""

import re
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any

import numpy as np

from sampling_core import InputError
from sampling_lab.markup import line_html
from sampling_lab.rooms.activities import ACTIVITIES, Draw
from sampling_lab.rooms.charts import LETTERS, bars, dots
from sampling_lab.scene import Scene
from sampling_lab.scene.numbers import typeset

MOST_PHONES, LONGEST_TEXT, LARGEST = 2_000, 2_000, 1e15
KINDS = ("choice", "number", *ACTIVITIES)
ASKS_FOR_PROBABILITY = re.compile(
    r"[Ww]hat is (the exact value of |the [\w' -]*estimate of )?(the (exact |acceptance )?)?"
    r"(probability|acceptance rate|\$?P\()(?![^?]*(density|ratio\b|/|\bdivided|%|per ?cent))"
)
"""It goes by the words alone, so that a refusal tells nothing of the answer."""


@dataclass
class Round:
    id: str
    ballots: dict[str, Any] = field(default_factory=dict)
    """By voter, in the order in which they first voted."""
    _draws: dict[str, Draw] = field(default_factory=dict)

    def draw_of(self, voter: str, kind: str) -> Draw:
        """It depends on the round and the voter alone, so a restart cannot change it."""
        if voter not in self._draws:
            seed = int.from_bytes(sha256(f"{self.id} {voter}".encode()).digest()[:8])
            draw = ACTIVITIES[kind].draw
            self._draws[voter] = draw(seed) if draw else Draw((), "")
        return self._draws[voter]


@dataclass
class Poll:
    kind: str
    question: str
    choices: list[str]
    rounds: list[Round]
    """The one in hand comes last, after the one before it, if any."""
    is_open: bool
    is_shown: bool
    right: list[float] | None
    """The lowest and the highest right answer. The presenter sends it only once it is out."""

    @classmethod
    def told(cls, said: dict[str, Any], before: "Poll | None") -> "Poll":
        """From the presenter, whose copy of the ballots fills in those that a restart has lost."""
        kind, question, choices = (
            said["kind"],
            str(said["question"]),
            list(map(str, said["choices"])),
        )
        is_long = len(question + "".join(choices)) > LONGEST_TEXT or len(choices) > len(LETTERS)
        if kind not in KINDS or is_long or not said["rounds"]:
            raise InputError("This question is too long for a room.")
        is_same = before and (before.kind, before.choices) == (kind, choices)
        known = {each.id: each for each in before.rounds} if before and is_same else {}
        rounds = [
            known.get(each["id"]) or Round(str(each["id"])[:40]) for each in said["rounds"][-2:]
        ]
        right = said.get("right") and [float(end) for end in said["right"][:2]]
        poll = cls(
            kind, question, choices, rounds, bool(said["isOpen"]), bool(said["isShown"]), right
        )
        for round, copy in zip(rounds, said["rounds"][-2:], strict=True):
            for voter, value in copy["ballots"]:
                if voter not in round.ballots and len(round.ballots) < MOST_PHONES:
                    round.ballots[str(voter)[:40]] = poll.ballot(value)
        return poll

    def ballot(self, given: Any) -> Any:
        """Raises `InputError` for what is no answer to this question."""
        if self.kind == "number":
            if type(given) not in (int, float):
                raise InputError("That answer is not a number. Reload this page, and try again.")
            if not abs(given) < LARGEST:
                raise InputError("That number is too large.")
            return float(given)
        if self.kind == "choice":
            if type(given) is not int or not 0 <= given < len(self.choices):
                raise InputError("That answer is not one of the choices.")
            return given
        if self.kind == "finger":
            x, y = map(float, given)
            if not (abs(x) <= 1 and abs(y) <= 1):
                raise InputError("That point is outside the square.")
            return [round(x, 3), round(y, 3)]
        return True

    def vote(self, voter: str, round_id: str, given: Any) -> dict[str, Any]:
        """A later vote replaces the voter's earlier one. Returns the phone's receipt."""
        round = self.rounds[-1]
        if round_id != round.id or not self.is_open:
            raise InputError("Voting has closed, so this answer was not counted.")
        if voter not in round.ballots and len(round.ballots) >= MOST_PHONES:
            raise InputError("This room is full, so your answer was not counted.")
        value = self.ballot(given)
        if (
            self.kind == "number"
            and ASKS_FOR_PROBABILITY.search(self.question)
            and not 0 <= value <= 1
        ):
            raise InputError(
                f"A probability is between 0 and 1, so {typeset(f'{value:g}')} was not counted. "
                "If you mean a percentage, add the % sign."
            )
        round.ballots[voter] = value
        if value is not True:
            return {"value": value}
        numbers, words = round.draw_of(voter, self.kind)
        number = list(round.ballots).index(voter) + 1
        return {
            "value": value,
            "point": numbers,
            "words": f"Your sample is number {number:,}. {words}",
        }

    @property
    def for_phones(self) -> dict[str, Any]:
        texts = {
            "question": line_html(self.question),
            "choices": list(map(line_html, self.choices)),
        }
        return {"kind": self.kind, **texts, "round": self.rounds[-1].id, "isOpen": self.is_open}

    def scene(self) -> Scene | None:
        """Draws show as they come. Votes and picked points would sway the rest, so they wait."""
        last, activity = self.rounds[-1], ACTIVITIES.get(self.kind)
        if not last.ballots:
            return None
        if activity and activity.draw:
            return activity.scene(
                [last.draw_of(voter, self.kind).numbers for voter in last.ballots]
            )
        if not self.is_shown:
            return None
        if activity:
            return activity.scene(list(last.ballots.values()))
        votes = [np.array(list(each.ballots.values())) for each in self.rounds if each.ballots]
        return bars(votes, self.choices, self.right) if self.choices else dots(votes, self.right)
