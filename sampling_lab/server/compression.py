"""The large scripts of plotly and Streamlit, compressed once for a whole class on one Wi-Fi.

Streamlit serves its own uncompressed, and allows no route in their place: hence a middleware.
"""

import gzip
from importlib.metadata import version
from pathlib import Path
from threading import Condition

from cachetools import cached
from starlette.concurrency import run_in_threadpool
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from sampling_lab.player import PLOTLY_FILE
from sampling_lab.server.streamlit_internals import FIREWORKS, SCRIPTS

PLOTLY_URL = f"lab/plotly/{version('plotly')}.js"
# Each address holds a version or a hash, so browsers need never ask again.
HEADERS = {"Cache-Control": "public, max-age=31536000, immutable", "Content-Encoding": "gzip"}


class CompressedLibraries:
    def __init__(self, app: ASGIApp, base: str) -> None:
        self._app = app
        scripts = SCRIPTS | {PLOTLY_URL: PLOTLY_FILE}
        self._files = {f"{base}/{url}": file for url, file in scripts.items()}
        self._needless = {f"{base}/{url}" for url in FIREWORKS}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self._app
        if scope["type"] == "http" and (file := self._files.get(scope["path"])):
            body = await run_in_threadpool(_zipped, file)
            answer = Response(body, headers=HEADERS, media_type="text/javascript")
        elif scope["type"] == "http" and scope["path"] in self._needless:
            answer = Response(
                '<svg xmlns="http://www.w3.org/2000/svg"/>', media_type="image/svg+xml"
            )
        await answer(scope, receive, send)


@cached({}, condition=Condition())  # A class asks all at once.
def _zipped(file: Path) -> bytes:
    return gzip.compress(file.read_bytes(), 6)
