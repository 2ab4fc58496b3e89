"""The route, Find and the summary."""

import json
import re
from itertools import groupby

import pytest

import flashcards as fc
from sampling_lab.guide.calls import cover
from sampling_lab.guide.find import find
from sampling_lab.guide.route import STOPS, listed, onward
from sampling_lab.guide.summary import summary
from sampling_lab.lectures.offered import CHAPTERS
from sampling_lab.lectures.slide import Slide
from sampling_lab.lessons import LESSONS
from sampling_lab.ui.menu import MENU


@pytest.mark.parametrize(
    ("text", "link"),
    [
        ("prior sampling", "ancestral?experiment=parents-first"),
        ("Forward  Sampling", "ancestral?experiment=parents-first"),
        ("likelihood weighting", "ancestral?experiment=weighting"),
        ("liklihood weigh", "ancestral?experiment=weighting"),
        ("burn-in", "gibbs?experiment=burn-in"),
        ("what is burnin?", "gibbs?experiment=burn-in"),
        ("quasi-Monte Carlo", "variance?experiment=sobol"),
        ("antithetic variates", "variance?experiment=antithetic"),
        ("FPRAS", "guarantees?experiment=karp-luby"),
        ("rhat", "gibbs?experiment=two-modes"),
        ("gibbs", "gibbs?experiment=one-axis"),
        ("rejection sampling", "rejection?experiment=envelope"),
        ("Hoeffding’s bound", "guarantees?experiment=chernoff"),
        ("cheat sheet", "summary"),
    ],
)
def test_a_textbooks_word_leads_to_its_experiment(text, link):
    assert find(text)[0]["link"] == link


@pytest.mark.parametrize("text", ["", "  ", "<>", "the", "photosynthesis", "quantum sampling"])
def test_what_is_not_covered_finds_nothing(text):
    assert find(text) == []


def test_each_search_word_finds_its_own_experiment():
    for stop in STOPS:
        for word in stop.experiment.words.split(", "):
            assert stop.link in [hit["link"] for hit in find(word)], word


@pytest.mark.parametrize("path", LESSONS)
def test_no_list_has_over_seven_and_each_lesson_has_a_cover(path):
    groups = [
        sum(bool(e["group"]) for e in listed(path)[: i + 1]) for i in range(len(listed(path)))
    ]
    assert max(len(list(members)) for _, members in groupby(groups)) <= 7
    packed = json.loads(cover(path))
    assert len(packed["panels"]) == 1 and packed["opening"] == LESSONS[path].cover.step


def test_next_walks_every_experiment_in_the_order_of_the_chapters_and_the_menu():
    links = [onward(stop.lesson, stop.experiment)["link"] for stop in STOPS]
    assert links == [*(stop.link for stop in STOPS[1:]), "flashcards"]
    assert tuple(LESSONS)[: len(CHAPTERS)] == CHAPTERS
    assert MENU[""] == ["start", *CHAPTERS[:4], "practice", "flashcards"]


def test_each_row_of_the_summary_is_whole_and_leads_to_an_experiment():
    rows = [row for row in summary().splitlines() if row.startswith("| [")]
    assert len(rows) == sum(len(lesson.methods) for lesson in LESSONS.values()) >= 12
    for row in rows:
        assert row.count("|") == 6 and row.count("$") % 2 == 0
        assert Slide("", re.search(r"\]\((.*?)\)", row)[1]).select().experiment


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=list(LESSONS))
def test_a_lesson_opens_with_a_few_sentences_one_panel_and_one_draw(lesson):
    tagline = lesson.views[0].tagline.replace("*", "")
    assert len(re.findall(r"[.?](?: |$)", tagline)) >= 2 and len(tagline) <= 300
    scene = lesson.scene()
    assert len(scene.setup) <= 1
    assert scene.timeline.iteration[scene.opening] <= 1


def test_no_card_cites_notes_that_a_student_has_not_seen():
    assert not [card for card in fc.builtin_deck().cards if "the notes" in repr(card).lower()]
