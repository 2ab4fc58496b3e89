"""The player of scenes. static/ has its JavaScript, and this puts it in pages with no server."""

import json
import re
from base64 import b64encode
from collections.abc import Callable, Mapping
from functools import cache
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

from sampling_lab.scene import Scene
from sampling_lab.scene.packing import to_json

STATIC = Path(__file__).parent / "static"
STYLE, MATH, MODULES = "player.css", "math.css", "player.js"
EXTRAS = {"slides": "presenter.js", "chapter": "chapter-file.js"}
"""A page that shows only a scene, as in a notebook, is smaller without these modules."""
IMPORT = re.compile(r'(?: from|^import) "(.+)";', re.MULTILINE)


def to_html(
    scene: Scene | str,
    title: str = "Sampling Lab",
    tagline: str = "",
    *,
    step: int | None = None,
    question: Mapping[str, Any] | None = None,
) -> str:
    """A page that plays a scene, or its JSON, with no server and no network."""
    packed = scene if isinstance(scene, str) else to_json(scene)
    header = f"<h1>{escape(title)}</h1> " * bool(title) + escape(tagline.replace("**", ""))
    shown = {"scene": packed, "step": step, "experiment": question}
    return page(title, shown, header=header)


def page(
    title: str,
    shown: Mapping[str, Any] | None,
    *,
    header: str = "",
    article: str = "",
    shared_at: str | None = None,
) -> str:
    """`header` and `article` are HTML. Pages can share the `assets`, at a relative address."""
    data = json.dumps(shown)
    styles = [STYLE, MATH] if "<math" in header + article + data else [STYLE]
    if shared_at is None:
        head = f"<style>{''.join(map(asset, styles))}</style>"
        extras = [module for name, module in EXTRAS.items() if name in (shown or {})]
        tail = f"<script>{_import_map(*extras)}</script>"
    else:
        head = "".join(f'<link rel="stylesheet" href="{shared_at}{name}">' for name in styles)
        tail = f'<script src="{shared_at}{MODULES}"></script>'
    screen, article = "", article and f"<article>{article}</article>"
    if shown:
        data = data.replace("<", r"\u003c")  # so that no name can end the element
        screen = f'<div class="screen"><header>{header}</header><main></main></div>'
        tail += f'<script type="application/json" id="shown">{data}</script>\n'
        tail += '<script type="module">import "standalone.js";</script>'
    return (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<link rel="icon" href="data:,"><title>{escape(title)} · Sampling Lab</title>{head}\n'
        f"{screen}{article}\n{tail * bool(shown)}</html>\n"
    )


@cache
def asset(name: str) -> str:
    if name == MATH:
        font = b64encode((STATIC / "math.woff2").read_bytes()).decode()
        return _text(STATIC / MATH).replace("math.woff2", f"data:font/woff2;base64,{font}")
    if name == STYLE:
        return "".join(
            _text(STATIC / f"{each}.css")
            for each in ("player", "presenter", "chapter", "standalone")
        )
    return _import_map(*EXTRAS.values())


@cache
def _import_map(*extras: str) -> str:
    """A page opened from a file may load no module from another, so they go in as data."""
    imports = json.dumps({"imports": _module_urls(["standalone.js", *extras])})
    fields = json.dumps({"type": "importmap", "textContent": imports})
    return f'document.head.append(Object.assign(document.createElement("script"), {fields}));\n'


def needed_by(modules: list[str], source_of: Callable[[str], str]) -> dict[str, str]:
    """These modules and all that they import: the source of each, by its relative address."""
    found, waiting = {}, list(modules)
    while waiting:
        if (url := waiting.pop()) not in found:
            found[url] = source_of(url)
            waiting += [urljoin(url, name) for name in IMPORT.findall(found[url])]
    return found


def _module_urls(modules: list[str]) -> dict[str, str]:
    """A data URL has no folder, so imports go by bare names."""
    sources = needed_by(modules, lambda name: _text(STATIC / name))
    bare = {
        name: re.sub(r'(from |import[ (])"\./', r'\1"', text).encode()
        for name, text in sources.items()
    }
    return {
        name: f"data:text/javascript;base64,{b64encode(text).decode()}"
        for name, text in bare.items()
    }


def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8")
