"""The pages of the static site. Its links are relative, so it works at any address or none."""

import inspect
import re
from collections.abc import Callable, Iterable
from functools import partial
from html import escape
from pathlib import Path
from urllib.parse import parse_qsl

from sampling_lab import player
from sampling_lab.export import folder
from sampling_lab.guide.route import STOPS, Stop
from sampling_lab.guide.summary import summary
from sampling_lab.kit.lesson import Selection
from sampling_lab.kit.packed_scene import PackedScene
from sampling_lab.lectures.lecture import Lecture
from sampling_lab.lectures.offered import UNLISTED, offered
from sampling_lab.lectures.staging import lecture_page
from sampling_lab.lessons import LESSONS, core_first
from sampling_lab.markup import page_html, plain
from sampling_lab.scene.numbers import fill

SEEDS = 3
ASSETS = [player.STYLE, player.MODULES]
NEEDS_THE_APP = (
    "<p>These pages play runs that were made in advance. To change the settings, drag the picture, "
    "take your turn, practise, use flashcards or your own network, or open a live room, you need "
    "the "
    "full Sampling Lab app.</p>"
)


def _built(selection: Selection) -> PackedScene:
    return PackedScene.of(selection.build())


def _file(stop: Stop, run: int = 0) -> str:
    return f"{stop.lesson.path}/{stop.experiment.id}{f'.run-{run + 1}' if run else ''}.html"


def _address(link: str) -> str:
    """From a link in the app's prose, which names a lesson and perhaps an experiment."""
    path, _, query = link.partition("?")
    return (
        f"{path}/{dict(parse_qsl(query)).get('experiment', LESSONS[path].experiments[0].id)}.html"
    )


def _link(address: str, text: str) -> str:
    return f'<a href="{escape(address)}">{escape(text)}</a>'


def _listed(links: Iterable[str]) -> str:
    return f'<ul class="experiments">{"".join(f"<li>{link}</li>" for link in links)}</ul>'


def _experiment(place: int, run: int) -> str:
    stop = STOPS[place]
    lesson, usual = stop.lesson, stop.lesson.experiment_texts[stop.experiment.id]
    selection = lesson.select({**usual, "seed": str(int(usual["seed"]) + run)})
    show, view = _built(selection), selection.view

    def prose(markdown: str) -> str:
        return page_html(
            fill(inspect.cleandoc(markdown), show.facts, plain), lambda link: f"../{_address(link)}"
        )

    runs = [
        f"<b>{i + 1}</b>" if i == run else _link(f"../{_file(stop, i)}", str(i + 1))
        for i in range(SEEDS)
    ]
    ways = [_link("../index.html", "Start"), f"Run {' '.join(runs)}", _link("#why", "Why ↓")]
    ways += [_link(f"../{_file(later)}", "Next →") for later in STOPS[place + 1 : place + 2]]
    tagline = prose(view.tagline).removeprefix("<p>").removesuffix("</p>\n")
    siblings = (_link(f"../{_file(s)}", s.experiment.name) for s in STOPS if s.lesson is lesson)
    return player.page(
        f"{lesson.name}: {stop.experiment.name}",
        show.for_player(selection),
        header=f"<h1>{escape(lesson.title)}</h1> {tagline} <nav>{' · '.join(ways)}</nav>",
        article=f'<h2 id="why">Why it works</h2>{prose(view.why)}<h2>Where it fails</h2>'
        f"{prose(view.fails)}<h2>In this lesson</h2>{_listed(siblings)}{NEEDS_THE_APP}",
        shared_at="../assets/",
    )


def _lectures() -> dict[str, Lecture]:
    """By file. A course file's name may hold anything, and two may differ only in case."""
    files: dict[str, Lecture] = {}
    for name, lecture in offered().lectures.items():
        stem = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:80]
        while f"lectures/{stem}.html" in files:
            stem += "-2"
        files[f"lectures/{stem}.html"] = lecture
    del files[f"lectures/{UNLISTED}.html"]
    return files


def _start() -> str:
    parts = [
        "<h1>Sampling Lab</h1><p>Learn inference by sampling: predict, press Play, and see.</p>"
    ]
    for lesson in core_first():
        links = (_link(_file(s), s.experiment.name) for s in STOPS if s.lesson is lesson)
        line = f"<p>{escape(lesson.cover.line)}</p>" if lesson.cover else ""
        parts.append(f"<h2>{escape(lesson.title)}</h2>{line}{_listed(links)}")
    lectures = (_link(file, lecture.title) for file, lecture in _lectures().items())
    parts[1:1] = [
        f"<p>{_link('summary.html', 'All the methods on one page')} · "
        f"{_link('#lectures', 'Lectures')}</p>"
    ]
    parts += [f'<h2 id="lectures">Lectures</h2>{_listed(lectures)}', NEEDS_THE_APP]
    return player.page("Start", None, article="".join(parts), shared_at="assets/")


def _summary() -> str:
    table = page_html(summary(), _address).replace(
        "<table>", '<div class="wide" tabindex="0"><table>'
    )
    top = f"<p>{_link('index.html', 'Start')}</p><h1>The methods on one page</h1>"
    return player.page(
        "Summary",
        None,
        article=top + table.replace("</table>", "</table></div>"),
        shared_at="assets/",
    )


def makers() -> dict[str, Callable[[], str]]:
    """For each file, the function that writes it. The speaker's notes are not published."""
    made: dict[str, Callable[[], str]] = {"index.html": _start, "summary.html": _summary}
    made |= {f"assets/{name}": partial(player.asset, name) for name in ASSETS}
    for place, stop in enumerate(STOPS):
        made |= {_file(stop, run): partial(_experiment, place, run) for run in range(SEEDS)}
    for file, lecture in _lectures().items():
        made[file] = partial(
            lecture_page,
            lecture,
            _built,
            with_notes=False,
            shared_at="../assets/",
            header=_link("../index.html", "Start"),
        )
    return made


def export(destination: Path) -> int:
    """Returns the number of files. It looks before it works, so a refusal comes at once."""
    made = makers()
    folder.check(destination, list(made))
    folder.write(destination, {name: make().encode() for name, make in made.items()})
    return len(made)
