import pytest
from hypothesis import given
from hypothesis import strategies as st

import flashcards as fc


def test_the_shared_table_of_verdicts(shared):
    lines = (shared / "decks/grading.tsv").read_text("utf-8").splitlines()[1:]
    rows = [line.split("\t") for line in lines]
    assert len(rows) > 50
    assert [row for row in rows if fc.grade(row[0], row[1]) != row[2]] == []


@pytest.mark.parametrize(
    ("expected", "typed"),
    [
        ("Markov blanket", " the  MARKOV-blanket. "),
        ("burn-in", "burnin"),
        ("Lévy flight", "levy flights"),
        ("probabilities", "probability"),
        ("randomized neighbor", "randomised neighbours"),
        ("flat||uniform", "uniform"),
        ("i.i.d.", "iid"),
        ("Markov chain (MC)", "markov chain (MC)"),
        ("KL(p||q)", "KL(p || q)"),
        (r"\lambda", "λ"),
        (r"\(\frac{\sigma}{\sqrt{N} }\)", "sigma/sqrt(N)"),
        (r"\frac{\sigma}{\sqrt{N}}", "σ / √N"),
        (r"\frac{1}{2k}", "1/(2k)"),
        (r"\frac{x^{2}}{2}", "x²/2"),
        ("−1", "-1"),
        ("N^{d}", "N^d"),
        ("0.5", ".5"),
        ("0.5", "0,50"),
        ("-0.25 each", "-.25 each"),
        ("10000", "10,000"),
        ("2", "2.0"),
        ("-sin x", "−sin(x)"),
        ("n log n", "n log(n)"),
        ("x-ray", "xray"),
        ("NP-hard", "np hard"),
        ("log odds", "Log-odds"),
    ],
)
def test_right(expected, typed):
    assert fc.grade(expected, typed) == "right"


@pytest.mark.parametrize(
    ("expected", "typed"),
    [
        ("posterior", "postreior"),
        ("acceptance", "aceptance"),
        ("macrostate", "microstate"),
        ("Monte Carlo", "Monte Karlo"),
    ],
)
def test_typo(expected, typed):
    assert fc.grade(expected, typed) == "typo"


@pytest.mark.parametrize(
    ("expected", "typed"),
    [
        ("unbiased", "biased"),
        ("unbiased", "ubiased"),
        ("periodic", "a-periodic"),
        ("mode", "made"),
        ("mode", ""),
        ("mode", "..."),
        ("10000 draws", "10001 draws"),
        ("0.5 each", "05 each"),
        ("-1 each", "1 each"),
        ("1.5", "15"),
        ("12", "1 2"),
        ("p/q", "q/p"),
        ("p-q", "pq"),
        ("x^2", "x2"),
        (r"\sigma", "Σ"),
        ("P(A)", "p(a)"),
        (r"\frac{1}{a+b}", "1/a+b"),
        (r"\frac{1}{2k}", "1/2k"),
        ("C++", "C"),
        ("vitamin C", "vitamin"),
        ("-sin x", "sin x"),
        ("sin x", "-sin x"),
        ("a sin x", "sin x"),
        ("sin x - cos x", "sin x cos x"),
        ("-entropy", "entropy"),
        ("np", "n-p"),
        ("np-nq", "npnq"),
        ("10", "1"),
        ("Python 3.10", "Python 3.1"),
        ("0.5", "0.05"),
        ("N(1,100)", "N(1100)"),
    ],
)
def test_wrong(expected, typed):
    assert fc.grade(expected, typed) == "wrong"


def verdicts(text, *typed):
    (card,) = fc.parse_deck(f"C: {text}").cards
    return [verdict for verdict, _ in fc.grade_card(card, typed)]


def test_only_blanks_joined_by_or_may_swap():
    either = "{{c1::heads}} or {{c1::tails}}"
    assert verdicts(either, "tails", "heads") == ["right", "right"]
    assert sorted(verdicts(either, "tails", "tails")) == ["right", "wrong"]
    assert verdicts("{{c1::mean}} and {{c1::mode}}", "mode", "mean") == ["wrong", "wrong"]


def test_another_answer_of_the_card_is_not_a_typo():
    text = "A {{c1::macrostate}} holds each {{c1::microstate}}"
    assert verdicts(text, "microstate", "microstate") == ["wrong", "right"]


def test_the_words_beside_a_blank_may_be_typed_with_it():
    text = "One kind, {{c1::Gibbs}} sampling, needs the Markov {{c1::blanket}}. It is fast."
    assert verdicts(text, "Gibbs sampling", "Markov blanket") == ["right", "right"]
    assert verdicts(text, "sampling", "blanket it") == ["wrong", "wrong"]
    assert verdicts("un{{c1::biased}}", "unbiased") == ["wrong"]


@pytest.mark.parametrize(
    ("words_on_card", "typed"),
    [
        ("Inference means", ["exact", "random samples"]),
        ("Some methods take", ["importance sampling", "Gibbs sampling", "high dimensional"]),
        ("To halve the standard", ["4 times"]),
        ("The value at which the", ["MAP estimate", "uniform"]),
        ("We list the variables", ["a topological ordering"]),
        ("The first states", ["the burn in period"]),
        ("Find the event", ["total variation distance"]),
        ("We want to count the members", ["uniformly at random", "size of the space"]),
    ],
)
def test_a_student_who_understands_is_right_on_the_built_in_cards(words_on_card, typed):
    (card,) = (each for each in fc.builtin_deck().cards if words_on_card in each.front)
    assert {verdict for verdict, _ in fc.grade_card(card, typed)} == {"right"}


def test_bad_calls_are_named():
    with pytest.raises(fc.DeckError, match="1 blanks"):
        verdicts("{{c1::a}}", "a", "b")
    with pytest.raises(fc.DeckError, match="text"):
        fc.grade("4", 4)


@given(st.text().filter(lambda text: text.strip() and "||" not in text), st.text())
def test_any_answer_is_right_for_itself(answer, other):
    assert fc.grade(answer, answer) == "right"
    assert fc.grade(answer, other) in ("right", "typo", "wrong")


@pytest.mark.parametrize(
    ("expected", "typed", "verdict"),
    [
        (r"\frac{P(B|A)P(A)}{P(B)}", "P(B|A)P(A)/P(B)", "right"),
        (r"\(\dfrac{P(B \mid A)\,P(A)}{P(B)}\)", "(P(B|A) * P(A)) / P(B)", "right"),
        (r"P(A)\frac{P(B|A)}{P(B)}", "P(A) P(B|A)/P(B)", "right"),
        (r"\frac{p(z)}{k\,q(z)}", "p(z)/(k*q(z))", "right"),
        (r"\frac{p(1-p)}{n}", "p*(1-p)/n", "right"),
        (r"\frac{1}{N}\sum_i f(z_i)", "(1/N) sum_i f(z_i)", "right"),
        (r"\frac{p(z)}{k\,q(z)}", "p(z)/[k q(z)]", "right"),
        (r"\frac12", "½", "right"),
        ("(ab)^2", "ab^2", "wrong"),
        (r"e^{\frac{-x^2}{2}}", "e^(-x^2/2)", "right"),
        (r"\frac{P(B|A)P(A)}{P(B)}", "P(A|B)P(A)/P(B)", "wrong"),
        (r"\frac{p(z)}{k\,q(z)}", "p(z)/k q(z)", "wrong"),
        (r"\frac{a+b}{c}", "a+b/c", "wrong"),
        (r"\frac{1}{P(A)P(B)}", "1/P(A)P(B)", "wrong"),
        (r"\frac{f(xy)}{z}", "fxy/z", "wrong"),
        ("p*(x)", "p(x)", "wrong"),
        ("2*3", "23", "wrong"),
    ],
)
def test_a_fraction_needs_only_the_brackets_that_change_its_meaning(expected, typed, verdict):
    assert fc.grade(expected, typed) == verdict
