"""The calls, over HTTP. An answer thus reruns no page, and survives a restart of the server."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

import flashcards as fc
from flashcards.limits import MB
from sampling_core import InputError
from sampling_lab.running.quick import chore
from sampling_lab.study.calls import CALLS

# Whole decks wait in a thread of their own, so that they never hold up the class's answers.
_DECK_WORK = ThreadPoolExecutor(max_workers=1, thread_name_prefix="decks")
_CARD_WORK = ThreadPoolExecutor(max_workers=4, thread_name_prefix="cards")
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)


def routes(base: str) -> list[Route]:
    return [Route(f"{base}/lab/study-api/{{call}}", _answer, methods=["POST"])]


async def _answer(request: Request) -> Response:
    name = request.path_params["call"]
    if name not in CALLS:
        return PlainTextResponse("There is no such call.", 404)
    call, limit = CALLS[name]
    pool = _CARD_WORK
    if name in ("read", "export"):
        pool, call = _DECK_WORK, partial(chore, call)
    try:
        body = await _body(request, limit)
        result = await asyncio.wrap_future(pool.submit(call, body, dict(request.query_params)))
    except (fc.DeckError, InputError) as error:
        # A refused deck is an ordinary outcome, and browsers log any other status as a fault.
        return PlainTextResponse(str(error), headers={"X-Refused": "true"})
    except (*_MALFORMED, ClientDisconnect):
        return PlainTextResponse("The server did not understand. Reload the page.", 400)
    return Response(result, media_type="application/octet-stream")


async def _body(request: Request, limit: int) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise fc.DeckError(f"That is too large: the limit is {limit / MB:g} MB.")
    return bytes(body)
