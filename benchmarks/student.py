"""A visitor without a browser: it speaks Streamlit's websocket protocol."""

import asyncio
import json
import random
import time
from dataclasses import dataclass, field
from typing import Any, Self

from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection

RERUN_FOLLOWS = ForwardMsg.FINISHED_EARLY_FOR_RERUN


def _is_widget(element: Any) -> bool:
    return element.WhichOneof("type") in ("slider", "number_input")


@dataclass
class Browser:
    """One connection for plain HTTP. It is far lighter than a library's, beside the server."""

    address: str

    async def __aenter__(self) -> Self:
        self._reader, self._writer = await asyncio.open_connection(*self.address.split(":"))
        return self

    async def __aexit__(self, *_: object) -> None:
        self._writer.close()

    async def fetch(self, path: str, body: bytes = b"") -> tuple[dict[str, str], bytes]:
        self._writer.write(
            f"{'POST' if body else 'GET'} {path} HTTP/1.1\r\nHost: {self.address}\r\n"
            f"Accept-Encoding: gzip\r\nContent-Length: {len(body)}\r\n\r\n".encode()
            + body
        )
        status, *lines = (await self._reader.readuntil(b"\r\n\r\n")).decode().lower().splitlines()
        if " 200 " not in status:
            raise OSError(f"{path}: {status}")
        headers = dict(line.split(": ", 1) for line in lines if line)
        if "content-length" in headers:
            return headers, await self._reader.readexactly(int(headers["content-length"]))
        chunks = [b""]
        while size := int(await self._reader.readline(), 16):
            chunks.append((await self._reader.readexactly(size + 2))[:-2])
        await self._reader.readline()
        return headers, b"".join(chunks)


@dataclass
class Student:
    socket: ClientConnection
    page: str
    query: str
    dice: random.Random
    page_hash: str = ""
    fragment: str = ""
    page_elements: dict[tuple[int, ...], Any] = field(default_factory=dict)
    """By their place. A run of a fragment leaves the others as they were."""
    received_bytes: int = 0

    async def run(self, *changed: WidgetState) -> float:
        """Has the page run, and returns the seconds until all of it has arrived."""
        message = BackMsg()
        rerun = message.rerun_script
        rerun.page_name, rerun.page_script_hash = self.page, self.page_hash
        rerun.query_string = self.query
        # As a browser does, it reruns only the fragment that holds the widget, if there is one.
        rerun.fragment_id = self.fragment if changed else ""
        rerun.widget_states.widgets.extend(changed)
        fresh: dict[tuple[int, ...], Any] = {}
        self.received_bytes = 0
        began = time.perf_counter()
        await self.socket.send(message.SerializeToString())
        while True:
            data = await self.socket.recv(decode=False)
            self.received_bytes += len(data)
            reply = ForwardMsg.FromString(data)
            kind = reply.WhichOneof("type")
            if kind == "delta" and reply.delta.HasField("new_element"):
                fresh[tuple(reply.metadata.delta_path)] = reply.delta.new_element
                if reply.delta.new_element.HasField("slider"):
                    self.fragment = reply.delta.fragment_id
            elif kind == "navigation":
                self.page_hash = reply.navigation.page_script_hash
            elif kind == "page_info_changed":
                self.query = reply.page_info_changed.query_string
            elif kind == "script_finished" and reply.script_finished != RERUN_FOLLOWS:
                has_widgets = any(each.HasField("slider") for each in fresh.values())
                kept = self.page_elements.items() if changed and not has_widgets else ()
                self.page_elements = {at: each for at, each in kept if _is_widget(each)} | fresh
                return time.perf_counter() - began

    def of_kind(self, kind: str) -> list[Any]:
        return [getattr(each, kind) for each in self.page_elements.values() if each.HasField(kind)]

    @property
    def errors(self) -> list[str]:
        alerts = [each.body for each in self.of_kind("alert") if each.format == Alert.ERROR]
        return alerts + [each.message for each in self.of_kind("exception")]

    @property
    def has_scene(self) -> bool:
        return any(b'"columns"' in each.bytes for each in self.of_kind("bidi_component"))

    @property
    def _player(self) -> Any:
        """What the player was told, but for its scene."""
        sent = (each.bytes for each in self.of_kind("bidi_component") if b'"sliders"' in each.bytes)
        return json.loads(next(sent, b"{}").partition(b', "onward"')[0].removesuffix(b"}") + b"}")

    @property
    def sliders(self) -> list[dict[str, Any]]:
        return list(self._player.get("sliders", []))

    @property
    def settings(self) -> str:
        return str(self._player["query"])

    def a_change(self) -> WidgetState:
        """A slider moved to any other place in its range, or a new seed."""
        seeds = [box for box in self.of_kind("number_input") if box.label == "Seed"]
        widget = self.dice.choice(self.of_kind("slider") + seeds)
        state = WidgetState(id=widget.id)
        if widget in seeds:
            state.double_value = self.dice.randrange(10**9)
        elif widget.options:
            others = [option for option in widget.options if option not in widget.raw_value]
            widget.raw_value[:] = [self.dice.choice(others)]
            state.string_array_value.data.extend(widget.raw_value)
        else:
            state.double_array_value.data.append(self.dice.uniform(widget.min, widget.max))
        return state
