"""The pictures of a drag. Each is a function of its request alone, and reruns no page."""

import json
from typing import Any
from urllib.parse import parse_qsl, urlencode

from sampling_core import InputError
from sampling_lab.calls import Call, Query
from sampling_lab.kit.lesson import Selection
from sampling_lab.kit.settings import Ladder, Slider
from sampling_lab.lessons import LESSONS
from sampling_lab.scene.packing import to_json


def preview(body: bytes, query: Query) -> bytes:
    """The body has the page's settings, and the query what the hand has changed."""
    path, _, settings = body.decode().partition("?")
    before = LESSONS[path].select(dict(parse_qsl(settings, keep_blank_values=True)))
    after = before.changed(query, {})
    # One's own network is such a problem: only the page has a copy of it.
    if before.problems or after.problems or after.view.heavy(after.settings):
        raise InputError("These settings have no preview.")
    return run_json(after, to_json(after.build())).encode()


def run_json(selection: Selection, scene: str) -> str:
    return f'{{"query":{json.dumps(urlencode(selection.texts))},"scene":{scene}}}'


def sliders(selection: Selection) -> list[dict[str, Any]]:
    """What the browser must know to preview each slider. The main one comes first.

    A ladder's slider counts its `rungs` from 0.
    """
    found: list[dict[str, Any]] = []
    for name, control in selection.view.controls.items():
        value, about = getattr(selection.settings, name), {"setting": name, "label": control.label}
        if name in selection.texts and isinstance(control, Slider):
            reach = {"min": control.low, "max": control.high, "step": control.step, "value": value}
            found.append(about | {"range": reach})
        elif name in selection.texts and isinstance(control, Ladder):
            rungs = control.rungs_with(value)
            reach = {"min": 0, "max": len(rungs) - 1, "step": 1, "value": rungs.index(value)}
            found.append(about | {"range": reach, "rungs": rungs})
    return sorted(found, key=lambda each: each["setting"] not in selection.view.main)


CALLS = {"preview": Call(preview, 50_000, "optional")}
