"""The frame that every lesson page shares."""

import inspect
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from sampling_core import InputError
from sampling_lab.guide.glossary import glossed
from sampling_lab.guide.route import listed, onward
from sampling_lab.kit.lesson import Lesson, Selection
from sampling_lab.kit.own_example import TARGETS, link_for
from sampling_lab.kit.packed_scene import PackedScene
from sampling_lab.kit.replay import without_figures
from sampling_lab.kit.settings import Extra, Typed
from sampling_lab.lectures.offered import chapters
from sampling_lab.markup import plain
from sampling_lab.previews import sliders
from sampling_lab.scene.numbers import fill
from sampling_lab.sharing.typed_links import GUESSED, about_guess
from sampling_lab.ui import component, last_typed
from sampling_lab.ui.flashcards import check_yourself
from sampling_lab.ui.frame import asked_settings, page_memory
from sampling_lab.ui.long_run import show_for
from sampling_lab.ui.plots import plots_tab
from sampling_lab.ui.practice import your_turn
from sampling_lab.ui.replay import NO_PLOTS, NOT_RANDOM, replay_offer
from sampling_lab.ui.results import results_tab
from sampling_lab.ui.share_dialog import share_dialog
from sampling_lab.ui.visit import Visit
from sampling_lab.ui.widgets import Slot, bind, widget

TABS = ["Why it works", "Where it fails", "Your turn", "Check yourself", "Plots", "Code"]
OWN_TARGET = [kind.boxes[0] for kind in TARGETS]
WITH_RESULTS = ["Results", "Plots", *(name for name in TABS if name != "Plots")]


@st.fragment(
    key="lesson"
)  # A new setting need not draw the menu again, or ask the browser's storage.
def lesson_page(lesson: Lesson, extras: Mapping[str, Any] | None = None) -> None:
    """`extras` reach the settings' `earlier`: what only the page knows, such as its storage."""
    extras = extras or {}
    visit, selection = settings_in_use(lesson, extras)

    def change(name: str, text: str) -> None:
        visit.changes[name] = text
        if visit.changes_only_the_run(extras):
            settings_in_use(lesson, extras)
            st.rerun("run")

    controls, main = st.container(key="lesson").columns([1, 4])
    with controls:
        _experiment_list(visit, selection)
        place = st.empty()  # The boxes below must not move when it is filled.
        if last := last_typed.on_offer(visit.typed, selection):
            place.button("Use your previous example", on_click=visit.open, args=[last])
        show_controls(visit, selection, change)
        if selection.view.leads_to:
            label, link = selection.view.leads_to
            st.button(label, on_click=visit.open, args=[link(selection.settings)])
    main.markdown(
        f"# {lesson.title}\n{glossed(selection.view.tagline)} [Why&nbsp;↓](#reading)", anchors=False
    )
    below = st.container(key="below").columns([1, 4])[1]  # On a phone it follows the settings.
    below.html('<div id="reading"></div>')
    names = WITH_RESULTS if lesson.has_results else TABS
    tabs = dict(zip(names, below.tabs(names, key="reading", on_change="rerun"), strict=True))
    name = next(name for name, tab in tabs.items() if tab.open)
    with main:
        _run(visit, extras, name, tabs[name].container())


@st.fragment(key="run")
def _run(visit: Visit, extras: Mapping[str, Any], tab_name: str, tab: Any) -> None:
    """All that depends on the run. Most changes of a number draw nothing else again."""
    selection = visit.current
    # Messages have a place of their own, so that the player keeps its place and its state.
    with st.container(key="messages"):
        show_problems(selection)
        for name in visit.link.get(GUESSED, "").split(","):
            if name in visit.link and name in selection.view.controls:
                st.info(plain(about_guess(name, visit.link[name])))
        if visit.unfit:
            st.info(plain(f"This experiment uses our example instead of yours. {visit.unfit}"))
        if selection.own_example:
            _offer_our_example(visit)
        elif visit.opened and not selection.experiment and "leave_behind" in extras:
            _offer_the_experiment(visit, extras["leave_behind"])
        try:
            show = show_for(visit, selection)
        except InputError as error:
            show = None
            st.warning(plain(str(error)))
    asked = _player(visit, selection, show)
    with tab:
        _below_the_fold(tab_name, selection, show)
    if show and asked.share is not None:
        share_dialog(selection, show, int(asked.share))


def settings_in_use(lesson: Lesson, extras: Mapping[str, Any]) -> tuple[Visit, Selection]:
    fresh = Visit(lesson, typed=_kept("typed"), examples=_kept("examples"))
    visit: Visit = page_memory().setdefault("visit", fresh)
    changed = bool(visit.changes)
    selection = visit.current = visit.selection(asked_settings(), extras)
    if changed:
        st.query_params.from_dict(selection.texts)
    return visit, selection


def show_problems(selection: Selection) -> None:
    for name, problem in selection.problems.items():
        st.warning(plain(f"The setting “{name}” was not used. {problem}"))


def _player(visit: Visit, selection: Selection, show: PackedScene | None) -> Any:
    lesson, experiment = selection.lesson, selection.experiment
    has_boxes = any(isinstance(each, Typed) for each in selection.view.controls.values())
    data = {
        "lesson": lesson.path,
        # A new list of numbers opens at its first step, as a new view or experiment does.
        "view": f"{selection.view.id} {selection.texts.get('numbers', '')} {visit.own_openings}",
        "isOwn": bool(selection.own_example),
        "query": urlencode(selection.texts),
        "sliders": sliders(selection),
        "refusals": visit.refusals,
        # The browser names its goal, so that an impatient second press skips nothing.
        "onward": experiment and onward(lesson, experiment),
        "typed": visit.typed if has_boxes else None,
        "turns": show.turns if show else "",
    }

    def ask(changes: Mapping[Any, Any]) -> None:
        visit.changes.update(_as_texts(changes))
        visit.is_grabbed = True
        st.rerun("lesson")  # The widgets must follow.

    def go(link: object) -> None:
        visit.leave_example()  # Back and Next lead to a question.
        ask(visit.changes_for(link))

    def recall(texts: Mapping[Any, Any]) -> None:
        visit.typed.update(_as_texts(texts))
        if last_typed.on_offer(visit.typed, selection):
            st.rerun("lesson")

    return component.mount(  # The fixed key keeps one player from scene to scene.
        "player/adapter.js",
        "player",
        data | (show.for_player(selection) if show else {}),
        share=lambda step: None,
        go=go,
        grab=ask,
        typed=recall,
    )


def _as_texts(sent: Mapping[Any, Any]) -> dict[str, str]:
    return {str(name): str(text) for name, text in sent.items()}


def _kept(name: str) -> dict[str, str]:
    """From page to page."""
    texts: dict[str, str] = st.session_state.setdefault(name, {})
    return texts


def bring_example(lesson: Lesson) -> None:
    """A page whose link has no settings opens on the visitor's own example, if it can take that."""
    if link := link_for(lesson.views[0].controls, _kept("examples")):
        asked_settings(link)


def _offer_our_example(visit: Visit) -> None:
    row = st.container(horizontal=True, vertical_alignment="center")
    row.markdown("This is your own example.", width="content")
    row.button("Back to our example", on_click=_leave_example, args=[visit])


def _leave_example(visit: Visit) -> None:
    visit.leave_example()
    st.rerun("lesson")


def _offer_the_experiment(visit: Visit, leave_behind: Callable[[], None]) -> None:
    def open_it() -> None:
        leave_behind()
        visit.changes = {"experiment": visit.opened}
        st.rerun("lesson")

    row = st.container(horizontal=True, vertical_alignment="center")
    row.markdown(
        "This page is using the network that you chose, instead of the experiment's network."
    )
    row.button("Use the experiment's network and question", on_click=open_it)


def _experiment_list(visit: Visit, selection: Selection) -> None:
    path = selection.lesson.path
    chosen = f"{path}/{visit.base}" if selection.experiment or selection.own_example else None
    chapter = f"read?chapter={path}" if path in chapters() else ""
    data = {"lesson": path, "experiments": listed(path), "chosen": chosen, "chapter": chapter}
    component.mount("guide/experiments.js", f"experiments-{path}", data, go=visit.follow)


def show_controls(visit: Visit, selection: Selection, change: Callable[[str, str], None]) -> None:
    def draw(name: str) -> None:
        if name not in selection.texts:
            return
        key = f"{selection.lesson.path}:{selection.view.id}:{name}"
        value, refused = getattr(selection.settings, name), visit.refused.get(name)
        if isinstance(box := controls[name], Typed) and value == box.default:
            value = selection.view.letters.text(value)  # It is ours until somebody changes it.
        slot = Slot(key, value, selection.earlier, partial(change, name), refused)
        widget(controls[name], slot)
        if problem := visit.problems.get(name):
            st.error(plain(f"{problem} The picture still uses the last valid setting."))
        if name in OWN_TARGET and (note := selection.letters_note):
            st.caption(plain(note))

    if labels := selection.lesson.switch:
        st.radio(
            "Show",
            list(labels),
            format_func=labels.__getitem__,
            horizontal=True,
            label_visibility="collapsed",
            **bind(f"{selection.lesson.path}:view", selection.view.id, partial(change, "view")),
        )
    controls = selection.view.controls
    tucked = [name for name, control in controls.items() if control.tucked]
    for name in controls:
        # Each has a place, in use or not. A box that moved would lose what is being typed in it.
        if name not in tucked:
            with st.container(gap="xsmall"):
                draw(name)
    has_more = not selection.texts.keys().isdisjoint(tucked)
    if has_more and (more := st.expander("More settings", key="more", on_change="rerun")).open:
        # These boxes are declared early, since they hide other settings, but few people need them.
        for name in sorted(tucked, key=lambda name: isinstance(controls[name], Extra)):
            with more.container():
                draw(name)


def _below_the_fold(tab: str, selection: Selection, show: PackedScene | None) -> None:
    if tab == "Your turn":
        replay_offer(selection, show)
        your_turn(selection, has_turns=bool(show and show.turns))
    elif tab == "Check yourself":
        check_yourself(selection)
    elif show is None:
        st.caption("This tab needs the results of a run, and there are none yet.")
    elif tab == "Results":
        results_tab(selection, show)
    elif tab == "Plots" and selection.is_replay:
        st.caption(NO_PLOTS)
    elif tab == "Plots":
        plots_tab(selection)
    elif tab == "Code":
        for function in show.code:
            st.code(inspect.getsource(function))
    else:
        text = selection.view.why if tab == "Why it works" else selection.view.fails
        text = inspect.cleandoc(text)
        if selection.is_replay:
            st.caption(NOT_RANDOM)
            text = without_figures(text)
        st.markdown(fill(glossed(text), show.facts, plain))
