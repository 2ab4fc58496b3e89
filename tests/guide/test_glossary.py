"""The glossary's entries, and how they are marked in prose."""

import re
from collections import Counter

import pytest

from sampling_lab.guide.glossary import glossed, terms
from sampling_lab.lectures.slide import Slide
from sampling_lab.lessons import LESSONS
from sampling_lab.markup import text_html

MARK = re.compile(r'\[([^\[\]]+)\]\(glossary#([\w-]+) "[^"]+"\)')


def marked(markdown, defined=None):
    return [words for words, _ in MARK.findall(glossed(markdown, defined))]


def test_each_entry_leads_to_an_experiment():
    assert len(terms()) >= 80
    for term in terms():
        assert Slide("", term.link).select().experiment, term.id


def test_a_definition_is_up_to_three_sentences_of_plain_text():
    for term in terms():
        assert not re.search(r'["|$*{}\[\]<>`\\_]', term.definition.replace("E[f]", "")), term.id
        assert re.fullmatch(r"[A-Z].{20,280}\.", term.definition), term.id
        assert len(re.findall(r"\. [A-Z]", term.definition)) <= 2, term.id


def test_no_two_entries_have_the_same_name_or_id():
    names = Counter(name.lower() for term in terms() for name in term.names)
    assert [name for name in names if names[name] > 1 or f"{name}s" in names] == []
    assert len({term.id for term in terms()}) == len(terms())


def test_each_name_is_marked_whole_with_its_own_definition():
    for term in terms():
        for name in term.names:
            text = glossed(f"See {name} here.")
            assert MARK.findall(text) == [(name, term.id)]
            assert re.sub(r"<[^<>]+>", "", text_html(text)).count(" ") == name.count(" ") + 2


def test_a_word_with_several_meanings_is_not_marked():
    assert marked("The mean weight of a sample, a state on the map, the target, a factor.") == []


def test_only_the_first_occurrence_of_an_entry_is_marked():
    text = "Standard errors shrink. The standard error, the ESS and the effective sample size."
    assert marked(text) == ["Standard errors", "ESS"]


def test_a_chapter_marks_a_term_in_one_section_only():
    defined = set()
    assert marked("The envelope.", defined) == ["envelope"]
    assert marked("The envelope and the posterior.", defined) == ["posterior"]


def test_the_longest_name_is_chosen_and_part_of_a_word_is_not():
    assert marked("Markov chain Monte Carlo, likelihood weighting") == [
        "Markov chain Monte Carlo",
        "likelihood weighting",
    ]
    assert marked("A model of the process has a covariance, and is non-Gaussian.") == []


@pytest.mark.parametrize(
    "other",
    [
        r"$\text{variance}$",
        "$$\n\\text{variance}\n$$",
        r"\(\text{variance}\)",
        "`variance`",
        "```\nx = variance\n```",
        "[the variance](importance?experiment=narrow)",
        "[this](monte-carlo?experiment=variance)",
    ],
)
def test_formulas_code_and_links_are_left_alone(other):
    assert glossed(other) == other
    assert glossed(f"{other} and the variance").startswith(f"{other} and the [variance](")


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=list(LESSONS))
def test_a_computed_number_in_an_explanation_is_left_alone(lesson):
    for view in lesson.views:
        for text in (view.tagline, view.why, view.fails):
            fields = re.findall(r"\{\w+(?::[^{}]*)?\}", text)
            assert re.findall(r"\{\w+(?::[^{}]*)?\}", glossed(text)) == fields
