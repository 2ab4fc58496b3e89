import re

import flashcards as fc

DECK = fc.builtin_deck()
CARDS = {card.id: card for card in DECK.cards}


def test_every_entry_is_a_card_with_an_id_a_topic_and_a_link():
    assert DECK.left_out == ()
    assert all(card.id[0] != "~" and card.topic and card.link for card in DECK.cards)


def test_the_notes_have_24_cards_and_30_blanks():
    notes = [card for card in DECK.cards if "notes" in card.tags]
    assert len(notes) == 24
    assert sum(card.kind == "cloze" for card in notes) == 12
    assert sum(len(card.blanks) for card in notes) == 30


def test_fair_alternatives_are_right():
    for card_id, typed in [
        ("ancestral-name", ["directed", "forward sampling"]),
        ("central-task", ["expectation", "continuous", "discrete"]),
        ("posterior-uses", ["latent", "expectations", "predictions"]),
        ("gibbs-name", ["rejection", "gibbs", "multivariate"]),
    ]:
        assert {verdict for verdict, _ in fc.grade_card(CARDS[card_id], typed)} == {"right"}


def test_a_near_miss_that_means_something_else_is_wrong():
    assert fc.grade_card(CARDS["map-estimate"], ["MAP", "uninformative"])[1][0] == "wrong"
    assert fc.grade_card(CARDS["chain-converges"], ["connected", "aperiodic"])[0][0] == "wrong"


def test_a_blank_that_another_card_hides_shows_only_its_first_answer():
    assert "filter moves its particles" in CARDS["filter-steps::2"].front
    assert not any("||" in part for card in DECK.cards for part in card.parts)


def test_an_unnormalised_density_may_be_typed_with_or_without_its_tilde():
    for typed in ["p/q", "p(z)/q(z)", "p~/q", "p̃/q", r"\tilde p/q"]:
        assert fc.grade_card(CARDS["smallest-k"], [typed])[0][0] == "right"
    assert fc.grade_card(CARDS["smallest-k"], ["q/p"])[0][0] == "wrong"


def test_the_cards_use_the_standard_terms():
    others = re.compile(r"\b(draws?|drawn|redraws?|chances?|shares?|refused?|kept|darts?)\b")
    for card in DECK.cards:
        assert not others.search(" ".join([*card.parts, *card.answers])), card.id
