"""Find, given what students really type."""

import pytest

from sampling_lab.guide.find import MOST_FOUND, PAGES, PROOFS, find
from sampling_lab.guide.glossary import terms
from sampling_lab.lectures.offered import chapters
from sampling_lab.ui.menu import SCRIPTS


def links(text):
    return [hit["link"] for hit in find(text)]


@pytest.mark.parametrize(
    ("text", "link"),
    [
        ("burn-in period", "gibbs?experiment=burn-in"),
        ("how does likelihood weighting work", "ancestral?experiment=weighting"),
        ("why is my acceptance rate low", "rejection?experiment=loose"),
        ("explain detailed balance", "markov?experiment=build"),
        ("I don’t understand the Markov blanket at all!", "gibbs?experiment=markov-blanket"),
        ("why do weights collapse in high dimensions", "importance?experiment=dimension"),
        ("systematic resampling for my dissertation", "importance?experiment=equal-weights"),
    ],
)
def test_a_question_leads_to_its_topic(text, link):
    assert links(text)[0] == link


def test_a_question_about_two_methods_finds_both():
    found = links("what's the difference between gibbs and metropolis")
    assert found[0].startswith(("gibbs?", "metropolis?"))
    assert {"gibbs?experiment=one-axis", "metropolis?experiment=gibbs"} <= set(found)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("liklihood weigh", "likelihood weighting"),
        ("importnace sampling", "importance sampling"),
        ("gibs", "gibbs"),
        ("marcov blan", "Markov blanket"),
        ("metroplis", "metropolis"),
        ("independant sets", "independent set"),
        ("randomized approximation scheme", "randomised approximation scheme"),
        ("warmup", "warm-up"),
        ("R̂", "R-hat"),
    ],
)
def test_a_slip_or_another_spelling_is_forgiven(typed, meant):
    assert links(typed)[0] == links(meant)[0]


@pytest.mark.parametrize(
    ("word", "look_alike"),
    [
        ("coupling", "cooling"),
        ("cooking", "cooling"),
        ("tampering", "tempering"),
        ("clumping", "clamping"),
        ("repression", "regression"),
        ("icing", "Ising"),
        ("filler", "filter"),
    ],
)
def test_a_real_word_is_not_taken_for_its_look_alike(word, look_alike):
    assert links(look_alike)[0] not in links(word)


def test_each_name_in_the_glossary_leads_to_its_example():
    for term in terms():
        for name in term.names:
            assert links(name)[0] == term.link, name


@pytest.mark.parametrize("word", ["chapter", "read", "derivation", "glossary"])
def test_the_chapters_and_the_glossary_are_found(word):
    assert links(word)[0] == ("glossary" if word == "glossary" else "read")


@pytest.mark.parametrize("place", PROOFS)
def test_a_proof_is_found_in_a_section_that_has_a_derivation(place):
    name, _, number = place.partition("&scene=")
    assert "\n3. " in chapters()[name].slides[int(number) - 1].text
    assert links(f"proof that {PROOFS[place]}")[0] == f"read?chapter={place}"


def test_each_page_exists():
    assert set(PAGES) <= set(SCRIPTS)


@pytest.mark.parametrize("text", ["how does it work?", "what's that", "’", "日本語", "x" * 1000])
def test_a_query_with_no_topic_finds_nothing(text):
    assert find(text) == []


def test_a_common_word_gives_a_short_list_with_no_repeats():
    assert len(set(links("sampling"))) == len(links("sampling")) == MOST_FOUND
