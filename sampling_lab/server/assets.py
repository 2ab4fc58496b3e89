"""What the app serves beside Streamlit: its own scripts and styles, and deep links."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from sampling_lab.lessons import LESSONS
from sampling_lab.server.compression import PLOTLY_URL
from sampling_lab.server.streamlit_internals import FONTS_GO, FONTS_WAIT, front_page
from sampling_lab.sharing.typed_links import with_pluses_kept

MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css"}
FIRST_MODULES = re.compile(r"lab/((player|guide|ui)/.*|storage/(ticks|log|database))\.js")
FILES = {
    f"lab/{file.parents[1].name}/{file.name}": file
    for file in Path(__file__).parents[1].glob("*/static/*")
}


def _serve(request: Request) -> Response:
    if file := FILES.get(f"lab/{request.path_params['file']}"):
        headers = {"Cache-Control": "no-cache"}
        return FileResponse(file, headers=headers, media_type=MEDIA_TYPES.get(file.suffix))
    return Response(status_code=404)


def _head_start() -> str:
    """Fetches the player beside Streamlit, and before the fonts that a first screen can spare."""
    modules = [url for url in FILES if FIRST_MODULES.fullmatch(url)]
    return (
        f'{FONTS_WAIT}<link rel="preload" as="script" href="{PLOTLY_URL}" '
        f'onload="{FONTS_GO}" onerror="{FONTS_GO}">'
    ) + "".join(f'<link rel="modulepreload" href="{url}">' for url in modules)


def _page(html: str) -> Callable[[Request], Response]:
    def serve(request: Request) -> Response:
        if (query := with_pluses_kept(request.url.query)) != request.url.query:
            return RedirectResponse(f"?{query}")
        return HTMLResponse(html, headers={"Cache-Control": "no-cache"})

    return serve


def routes(base: str, page_paths: Iterable[str]) -> list[Route]:
    plain, with_player = _page(front_page()), _page(front_page(_head_start()))
    pages = [
        Route(f"{base}/{path}", with_player if path in (*LESSONS, "", "present") else plain)
        for path in ("", *page_paths)
    ]
    return [Route(f"{base}/lab/{{file:path}}", _serve), *pages]
