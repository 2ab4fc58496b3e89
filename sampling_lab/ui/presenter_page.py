"""The page that presents a lecture. One player stays mounted, so full screen survives."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import streamlit as st

from sampling_core import InputError
from sampling_lab.lectures.lecture import Lecture
from sampling_lab.lectures.offered import chapters, first_chapter, offered, readable
from sampling_lab.lectures.staging import lecture_page, staged
from sampling_lab.server.scenes import heavy_job, scene_of
from sampling_lab.sharing.address import ONLY_HERE, is_this_computer, reachable
from sampling_lab.sharing.links import qr_code
from sampling_lab.ui import component
from sampling_lab.ui.frame import app_url, page_memory
from sampling_lab.ui.menu import page
from sampling_lab.ui.own_lectures import MINE, Reading, read_own
from sampling_lab.ui.shelf import copy_of_shelf
from sampling_lab.ui.widgets import bind

HEAD_START_SECONDS = 120
NOTES_WITHHELD = (
    "Students can open a course's lectures, so their notes show only on the computer that runs the "
    "app. To see them here, open the lecture's file under “Your own lectures”."
)


def presenter_page() -> None:
    asked = st.query_params.get("lecture", "")
    own = copy_of_shelf("lecture", needed=asked.partition(":")[0] == MINE)
    if latest := next(iter(own.items), None):
        is_usual = not asked and read_own(own, latest).lecture
        asked = f"{MINE}:{latest}" if asked == MINE or is_usual else asked
    is_mine, key = asked.partition(":")[0] == MINE, asked.removeprefix(f"{MINE}:")
    given = {name: each for name, each in readable().items() if not each.is_assignment}
    listed = [*(offered().lectures or chapters() or [first_chapter()]), asked]
    titles = {name: given[name].title for name in listed if name in given}
    titles |= {f"{MINE}:{key}": f"{kept.name} (yours)" for key, kept in own.items.items()}
    reading = read_own(own, key) if is_mine and key in own.items else Reading(None)
    with st.container(key="presenter"):
        if not is_mine:
            asked = asked if asked in given else next(iter(titles))
            is_private = asked.startswith("course-") and not _is_at_the_server()
            _present(_without_notes(given[asked]) if is_private else given[asked], titles, asked)
        elif reading.lecture:
            _present(reading.lecture, titles, asked)
        elif own.arrived:
            absent = "This lecture is not in this browser."
            st.info("This lecture cannot be shown yet: see below." if reading.problem else absent)
            st.button("Present another", on_click=_go, args=(next(iter(titles)), 1))
    with st.container(key="lecture-editor"):
        st.subheader("Your own lectures", anchor="your-own-lecture")
        data = {"presented": key if is_mine else "", "problem": reading.problem}
        component.mount(
            "lectures/editor.js", "lectures", data, present=lambda key: _go(f"{MINE}:{key}", 1)
        )


def _is_at_the_server() -> bool:
    """Streamlit gives no address for this computer, but a proxy on it speaks for everyone."""
    is_proxied = any("forwarded" in name.lower() for name in st.context.headers)
    return not is_proxied and st.context.ip_address is None and is_this_computer(app_url())


def _without_notes(lecture: Lecture) -> Lecture:
    slides = (replace(slide, notes=slide.notes and NOTES_WITHHELD) for slide in lecture.slides)
    return replace(lecture, slides=tuple(slides))


def _go(lecture: str, scene: object) -> None:
    st.query_params.from_dict({"lecture": lecture, "scene": str(scene)})


def _picker(label: str, names: dict[str, str], shown: str, pick: Callable[[str], None]) -> None:
    # A select box reports the label chosen. So no two may be equal.
    counts = Counter(names.values())
    names = {
        key: name if counts[name] == 1 else f"{name} ({key.removeprefix('course-')})"
        for key, name in names.items()
    }
    st.selectbox(
        label,
        list(names),
        format_func=names.__getitem__,
        label_visibility="collapsed",
        filter_mode=None,
        **bind(f"picker-{label}", shown, pick, labels=tuple(names.items())),
    )


def _present(lecture: Lecture, names: dict[str, str], chosen: str) -> None:
    slides = lecture.slides
    numbers = {str(number): slide for number, slide in enumerate(slides, start=1)}
    number = st.query_params.get("scene", "")
    number = number if number in numbers else "1"

    with st.container(horizontal=True, vertical_alignment="center", key="pickers"):
        _picker("Lecture", names, chosen, lambda key: _go(key, 1))
        titles = {key: f"{key}. {slide.title}" for key, slide in numbers.items()}
        _picker("Scene", titles, number, lambda key: _go(chosen, key))
        st.page_link(page("read"), label="Read it", query_params={"chapter": chosen})
        st.markdown("[Make your own](#your-own-lecture)", width="content")
    slide, coming, memory = numbers[number], slides[int(number) :][:1], page_memory()
    base = reachable(app_url(), st.get_option("server.address"))
    if memory.get("slide") != slide:
        shown = staged(slide, scene_of)
        qr = base and "link" in shown and qr_code(base + shown["link"])
        memory.update(staged=shown | {"qr": qr, "address": base}, slide=slide)
    place = {
        "lecture": chosen,
        "isNamed": "lecture" in st.query_params,
        "number": int(number),
        "count": len(slides),
        "content": str(slide.prints),
        "scenes": [each.prints for each in slides],
        # A room marks the votes on an earlier scene anew if its answer is corrected.
        "answers": [each.right and (each.question, each.choices, each.right) for each in slides],
        "next": coming[0].title if coming else "",
    }
    component.mount(
        "lectures/stage.js",
        "player",
        memory["staged"] | place,
        turn=lambda scene: _go(chosen, scene),
        resume=lambda where: _go(*map(str, where)),
    )
    if base is None:
        st.caption(f"Phones cannot reach this app, for a room or a QR code. {ONLY_HERE}")
    st.download_button(
        "Download this lecture as one offline file",
        lambda: lecture_page(lecture, scene_of),
        "lecture.html",
        "text/html",
        on_click="ignore",
    )
    for later in coming:
        with suppress(InputError):  # A head start is a courtesy.
            selection = later.select()
            if selection.experiment and selection.view.heavy(selection.settings):
                heavy_job(selection).keep(HEAD_START_SECONDS)
