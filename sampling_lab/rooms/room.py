"""A room, and the list of them. All of it is in memory, and the browsers in it can rebuild it."""

import json
import re
import secrets
import time
from asyncio import Event
from collections.abc import Iterator
from dataclasses import dataclass, field
from hashlib import pbkdf2_hmac
from typing import Any

from sampling_core import InputError
from sampling_lab.calls import Call, Query, as_json
from sampling_lab.rooms.polls import MOST_PHONES, Poll
from sampling_lab.scene.packing import pack
from sampling_lab.sharing.links import qr_code

SIGNS, CODE_LENGTH = "ABCDEFGHJKMNPQRSTUVWXYZ23456789", 6
"""With no I, L, O, 0 or 1, which a back row cannot tell apart."""
MOST_ROOMS, MOST_IN_ALL, MOST_PAST = 100, 6_000, 60
LONELY_SECONDS, OLDEST_SECONDS = 30 * 60, 12 * 60 * 60
RETURN_SECONDS = 5 * 60
"""For so long after its presenter has left, a room does not give way to a new one."""
LINK = re.compile(r"[a-z-]+\?[\w=&%.+~-]{0,400}")


def code_of(secret: str) -> str:
    """Whoever has the secret can open this room again, on any process. The hash is a slow one."""
    digest = pbkdf2_hmac("sha256", secret.encode(), b"room", 2_000)
    return "".join(SIGNS[byte % len(SIGNS)] for byte in digest[:CODE_LENGTH])


@dataclass(eq=False)
class Listener:
    """One connection. It is sent only the latest news, so a slow one holds nothing up."""

    has_news: Event = field(default_factory=Event)
    farewell: str = ""

    def dismiss(self, reason: str) -> None:
        self.farewell = reason
        self.has_news.set()


@dataclass
class Room:
    secret: str
    opened: float = field(default_factory=time.monotonic)
    alone_since: float = 0
    presenter: Listener | None = None
    phones: set[Listener] = field(default_factory=set)
    poll: Poll | None = None
    news: str = "{}"
    """What every phone is told."""
    serial: int = 0
    is_over: bool = False

    def steer(self, said: dict[str, Any]) -> None:
        """The presenter always sends the whole state."""
        self.poll = Poll.told(said["poll"], self.poll) if said["poll"] else None
        self.serial, self.is_over = int(said["serial"]), bool(said["isOver"])
        news = {
            "title": str(said["title"])[:200],
            "poll": self.poll and self.poll.for_phones,
            "past": list(map(_answered, said["past"][-MOST_PAST:])),
            "isOver": self.is_over,
        }
        if self.news != (text := json.dumps(news, allow_nan=False)):
            self.news = text
            for phone in self.phones:
                phone.has_news.set()
        self.tell_presenter()

    def vote(self, voter: str, said: dict[str, Any]) -> dict[str, Any]:
        about = {"round": str(said["round"])[:40], "given": said["given"]}
        if not self.presenter:  # The room may have moved. The phone will say its vote again.
            return {}
        try:
            if not self.poll:
                raise InputError("Voting has closed, so this answer was not counted.")
            receipt = self.poll.vote(voter, about["round"], about["given"])
        except InputError as error:
            return {"receipt": about | {"refused": str(error)}}
        self.tell_presenter()
        return {"receipt": about | receipt}

    def tell_presenter(self) -> None:
        if self.presenter:
            self.presenter.has_news.set()

    def report(self, *, with_scene: bool = True) -> str:
        """For the presenter, who keeps a copy of the ballots."""
        report: dict[str, Any] = {"phones": len(self.phones), "serial": self.serial}
        if poll := self.poll:
            report |= {
                "round": poll.rounds[-1].id,
                "ballots": list(poll.rounds[-1].ballots.items()),
            }
            report["scene"] = pack(scene) if with_scene and (scene := poll.scene()) else None
        return json.dumps(report)

    @property
    def is_expired(self) -> bool:
        now = time.monotonic()
        is_abandoned = not self.presenter and now - self.alone_since > LONELY_SECONDS
        return is_abandoned or now - self.opened > OLDEST_SECONDS

    @property
    def is_given_up(self) -> bool:
        is_late = time.monotonic() - self.alone_since > RETURN_SECONDS
        return not self.presenter and (self.is_over or is_late)

    def listeners(self) -> Iterator[Listener]:
        yield from filter(None, [self.presenter, *self.phones])


def _answered(said: dict[str, Any]) -> dict[str, Any]:
    """A question whose answer is out. Its link can only lead to a page of this app."""
    return {
        "scene": str(said.get("scene"))[:20],
        "title": str(said["title"])[:100],
        "rounds": [str(each)[:40] for each in said["rounds"][-10:]],
        "right": [float(end) for end in said["right"][:2]],
        "link": said["link"] if LINK.fullmatch(str(said.get("link"))) else "",
    }


class Rooms(dict[str, Room]):
    """By code."""

    def sweep(self) -> None:
        for code in [code for code, room in self.items() if room.is_expired]:
            self.close(code)

    def close(self, code: str) -> None:
        for listener in self.pop(code).listeners():
            listener.dismiss("absent")

    def host(self, code: str, secret: str, presenter: Listener) -> Room:
        """Opens the room, or takes it over from the presenter's earlier connection."""
        self.sweep()
        if (
            not secrets.compare_digest(
                secret.encode(), (self[code].secret if code in self else secret).encode()
            )
            or code_of(secret) != code
        ):
            raise InputError("This browser did not open that room.")
        if code not in self and len(self) >= MOST_ROOMS:
            if not (lonely := [each for each, room in self.items() if room.is_given_up]):
                raise InputError(
                    "This server already has as many rooms as it allows. Try again later."
                )
            self.close(min(lonely, key=lambda each: len(self[each].phones)))
        room = self.setdefault(code, Room(secret))
        if room.presenter:
            room.presenter.dismiss("replaced")
        room.presenter = presenter
        for phone in room.phones:
            phone.has_news.set()
        return room

    def join(self, code: str, phone: Listener) -> Room:
        if not (room := self.get(code)) or room.is_expired:
            raise InputError("absent")
        if (
            len(room.phones) >= MOST_PHONES
            or sum(len(each.phones) for each in self.values()) >= MOST_IN_ALL
        ):
            raise InputError("full")
        room.phones.add(phone)
        room.tell_presenter()
        phone.has_news.set()
        return room


def new_room(body: bytes, query: Query) -> bytes:
    """It only makes up a secret. The body is the app's address, if phones can reach it."""
    code = code_of(secret := secrets.token_urlsafe(18))
    qr = qr_code(f"{body.decode()}join?room={code}") if body else None
    return as_json({"secret": secret, "code": code, "qr": qr})


CALLS = {"new-room": Call(new_room, 500, "fixed")}
