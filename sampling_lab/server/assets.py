"""Streamlit's front page at each of our paths, with a head start on our scripts."""

import re
from collections.abc import Callable, Iterable
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from sampling_lab.lessons import LESSONS
from sampling_lab.player.bundle import needed_by
from sampling_lab.server.compression import FILES
from sampling_lab.server.streamlit_internals import front_page
from sampling_lab.sharing.typed_links import GUESSED, with_pluses_read

FIRST_MODULES = ["lab/player/adapter.js", "lab/guide/find.js", "lab/guide/experiments.js"]
WHERE_HOSTED = """<script type="module">
const hosted = (name) => import(new URL(`lab/server/${name}.js`, document.baseURI));
if (top !== self) hosted("framed");
const isBlank = () => !document.querySelector("[data-test-connection-state=CONNECTED]");
setTimeout(() => isBlank() && hosted("blank").then((m) => m.explain()).catch(() => {}), 3000);
</script>"""
"""Each of these modules is fetched only where it is needed."""


def _head_start() -> str:
    """Fetches the player beside Streamlit."""
    modules = needed_by(FIRST_MODULES, lambda url: FILES[url].read_text(encoding="utf-8"))
    return "".join(f'<link rel="modulepreload" href="{url}">' for url in modules)


def _page(html: str) -> Callable[[Request], Response]:
    def serve(request: Request) -> Response:
        query, guessed = with_pluses_read(request.url.query)
        if guessed:
            return RedirectResponse(f"?{query}&{urlencode({GUESSED: ','.join(guessed)})}")
        return HTMLResponse(html, headers={"Cache-Control": "no-cache"})

    return serve


def _as_typed(path: str) -> Route:
    """A phone's keyboard makes /join into /Join."""

    def redirect(request: Request) -> Response:
        # It is relative, since a proxy may have taken a prefix off the path.
        up = "../" if request.url.path.endswith("/") else ""
        return RedirectResponse(f"{up}{path.rpartition('/')[2]}?{request.url.query}".rstrip("?"))

    route = Route(path, redirect)
    route.path_regex = re.compile(f"^{re.escape(path)}/?$", re.IGNORECASE)
    return route


def routes(base: str, page_paths: Iterable[str]) -> list[Route]:
    plain = _page(front_page(WHERE_HOSTED))
    with_player = _page(front_page(WHERE_HOSTED + _head_start()))
    pages = [
        Route(f"{base}/{path}", with_player if path in (*LESSONS, "", "present", "read") else plain)
        for path in ("", *page_paths)
    ]
    slips = [_as_typed(f"{base}/{path}") for path in ("join", *page_paths) if path]
    return [Route(f"{base}/lab/{{file:path}}", Response(status_code=404)), *pages, *slips]
