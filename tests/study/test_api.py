import asyncio
import json
import os
from base64 import b64decode
from dataclasses import asdict

import pytest
from starlette.routing import Router

import flashcards as fc
from sampling_lab.server import api
from sampling_lab.server.jobs import Job, Stopped


def post(path, body, query=b"", leaves=False):
    """Returns the status, whether the request was refused, and the reply."""
    sent, waiting = [], [{"type": "http.request", "body": body}]

    async def receive():
        if not (waiting or leaves):
            await asyncio.Event().wait()
        return waiting.pop() if waiting else {"type": "http.disconnect"}

    async def send(message):
        sent.append(message)

    scope = {"type": "http", "method": "POST", "headers": [], "query_string": query}
    router = Router(api.routes("/course"))
    asyncio.run(router(scope | {"path": f"/course/lab/api/{path}"}, receive, send))
    return sent[0]["status"], b"x-refused" in dict(sent[0]["headers"]), sent[1]["body"]


def test_a_deck_is_read_graded_and_exported():
    _, _, reply = post("read-deck", b"A {{c1::fair}} die=", b"name=Dice&sides=%3D")
    deck = json.loads(reply)
    assert deck["name"] == "Dice"
    request = json.dumps({"card": deck["cards"][0], "typed": ["FAIR"]}).encode()
    assert json.loads(post("grade", request)[2]) == [["right", "fair"]]
    request = deck | {"format": "csv", "firstName": "Dice", "id": "x1"}
    exported = json.loads(post("export-deck", json.dumps(request).encode())[2])
    assert exported["readBack"] == [[card["id"], card] for card in deck["cards"]]
    assert fc.read_deck(b64decode(exported["file"])).export_id == "x1"


def test_a_renamed_deck_keeps_its_ids_in_anki():
    deck = asdict(fc.parse_deck("Why?\tBecause", name="Dice"))
    request = deck | {"name": "Week 1", "format": "apkg", "firstName": "Dice", "id": "x1"}
    ((own_id, card),) = json.loads(post("export-deck", json.dumps(request).encode())[2])["readBack"]
    released = fc.read_deck(fc.to_apkg(fc.parse_deck("Why?\tBecause", name="Dice")))
    assert (own_id, card["id"]) == (deck["cards"][0]["id"], released.cards[0].id)


def test_days_are_counted_as_the_browser_counts_them():
    missed, easy = json.loads(post("schedule", b"[[[20000,1]],[[20000,4]]]")[2])
    assert missed == {"due": 20000, "known": False}
    assert 20001 < easy["due"] <= 20030


@pytest.mark.parametrize(
    ("call", "body", "message"),
    [("read-deck", b"", b"empty"), ("grade", bytes(300_000), b"too large")],
    ids=["empty", "large"],
)
def test_a_refusal_names_its_cause(call, body, message):
    _, refused, reply = post(call, body)
    assert refused
    assert message in reply


@pytest.mark.parametrize("call", ["grade", "schedule", "export-deck"])
@pytest.mark.parametrize(
    "body", [b"", b"null", b"[[[1e99,3]]]", b'{"card":1}', b"[" * 9999], ids=len
)
def test_a_malformed_request_is_no_server_error(call, body):
    assert post(call, body)[0] == 400


def spin(body, query):
    while True:
        pass


def test_work_stops_when_its_visitor_has_left(monkeypatch):
    monkeypatch.setitem(api.CALLS, "spin", api.CALLS["grade"]._replace(function=spin))
    started = []
    monkeypatch.setattr(api, "Job", lambda *given: started.append(Job(*given)) or started[0])
    assert post("spin", b"", leaves=True)[0] == 400
    assert isinstance(started[0].future.exception(30), Stopped)


def die(body, query):
    os._exit(1)


def test_a_worker_that_dies_in_an_edit_gives_a_message_and_the_next_edit_works(monkeypatch):
    monkeypatch.setitem(api.CALLS, "die", api.CALLS["edit-network"]._replace(function=die))
    assert post("die", b"") == (200, True, b"The server had to stop this run. Try it again.")
    request = json.dumps({"link": "asia", "drafts": {}, "variable": "lung"}).encode()
    assert json.loads(post("edit-network", request)[2])["variable"] == "lung"
