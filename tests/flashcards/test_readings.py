"""Text as people type it, the choice between its readings, and the ids that it must keep."""

import time

import pytest

import flashcards as fc


def sides(deck):
    return [(card.front, *card.answers) for card in deck.cards]


FORMULAS = [
    "P(X|Y)",
    "Gamma(2,3)",
    "q(z; a, b)",
    "[0, 1)",
    "{1, 2: 3}",
    "Var(f(X) - g(Y, Z))",
    "$a = b - c; d|e, f: g$",
    r"\(]0,1[ - x :: y\)",
    "`x = 1; y - 2`",
]


@pytest.mark.parametrize("formula", FORMULAS)
@pytest.mark.parametrize("mark", [" - ", ": ", " = ", " → ", " :: ", ",", ";", "; ", "|", "\t"])
@pytest.mark.parametrize("count", [1, 4])
def test_a_mark_inside_brackets_or_maths_never_separates(formula, mark, count):
    deck = fc.parse_deck("\n".join(f"{formula} {n}{mark}is {formula}" for n in range(count)))
    found = [tuple(side.replace("`", "") for side in card) for card in sides(deck)]
    whole = formula.replace("`", "")
    assert found == [(f"{whole} {n}", f"is {whole}") for n in range(count)]
    assert deck.readings == deck.left_out == ()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("mode - the peak, or peaks; all", [("mode", "the peak, or peaks; all")]),
        ("Terms\nmode - the peak", [("mode", "the peak")]),
        ("```tsv\nmode\tthe peak\n```\n", [("mode", "the peak")]),
        ("mode; p = 1", [("mode", "p = 1")]),
        ("|x| - size\nE|X| - mean size", [("|x|", "size"), ("E|X|", "mean size")]),
        ("fee - $5, or $6\nsad :( - no", [("fee", "$5, or $6"), ("sad :(", "no")]),
        ("a - 1\nb: 2\nc—3", [("a", "1"), ("b", "2"), ("c", "3")]),
        ("Define it - so\nA ___ die - fair", [("Define it", "so"), ("A [...] die", "fair")]),
        ("If p = 1, what is q?\nq = 0", [("If p = 1, what is q?", "q = 0")]),
        ("Mean = {{c1::3}}", [("Mean = [...]", "3")]),
        ("t(1,2),a;F(3;4),b", [("t(1,2)", "a"), ("F(3;4)", "b")]),
        ("Skip the ____-__.\nwarm; up", [("Skip the [...].", "warm-up")]),
        ("A small _-_____\tp-value", [("A small [...]", "p-value")]),
        ("Fit ___ now.\nq(z; a)", [("Fit [...] now.", "q(z; a)")]),
        ("{{c1::KL[p||q]}}", [("[...]", "KL[p||q]")]),
        ("{{c1,3::a}} {{c3::b}}", [("[...] b", "a"), ("[...] [...]", "a", "b")]),
        ("[$$]x[/$$]\t[latex]So $a$.[/latex]", [(r"\(x\)", r"So \(a\).")]),
        (r"x,[latex]\frac{a}{b}, c[/latex]", [("x", r"\(\frac{a}{b}, c\)")]),
        ("- **mode:** the *top*\n- [[a|z]]: 2*x*y, z*", [("mode", "the top"), ("z", "2*x*y, z*")]),
        ("|Front|Back|\n|---|---|\n|**P(A\\|B)**|b|", [("P(A|B)", "b")]),
        ("## Mode\nm = 1\n## Range\nr = 2", [("Mode", "m = 1"), ("Range", "r = 2")]),
        ("## How?\n```\n# draw\n  go()\n```", [("How?", "# draw\n  go()")]),
        (
            "A {{fair||true}} die has mean {{3.5}}.",
            [("A [...] die has mean [...].", "fair", "3.5")],
        ),
        ("Mean = {{3}}\nWhich? {{So}}", [("Mean = [...]", "3"), ("Which? [...]", "So")]),
        ("C: A {{fair}} die\nQ: Why {{x}}\nA: So", [("A [...] die", "fair"), ("Why {{x}}", "So")]),
        ("What is {{x}} for?\nA name", [("What is {{x}} for?", "A name")]),
        (
            "Q: Show one\nA: This:\nHi {{name}}, hello.",
            [("Show one", "This:\nHi {{name}}, hello.")],
        ),
        (
            "What is a template?\nHi {{name}}, hello.",
            [("What is a template?", "Hi {{name}}, hello.")],
        ),
        ('C: "Fair" means {{even}}.', [('"Fair" means [...].', "even")]),
        ("#separator:Semicolon\n#html:false\nUse {{x}};in Jinja", [("Use {{x}}", "in Jinja")]),
        ("Use {{x}}\tin Jinja", [("Use {{x}}", "in Jinja")]),
        (r"half - \(\frac{{1}}{2}\)", [("half", r"\(\frac{{1}}{2}\)")]),
        ("a - E[f](x), [a](b), x^* and y^*", [("a", "E[f](x), [a](b), x^* and y^*")]),
        ("a - [**b** `c*d*`](https://e.org/f_(g))", [("a", "b c*d*")]),
        ("## How?\n~~~\n# draw\n~~~\n## C#\nNo", [("How?", "# draw"), ("C#", "No")]),
        ("## How?\n```\nls /*.a\nls /*.b\n```", [("How?", "ls /*.a\nls /*.b")]),
        ("mode::peak\nrange::span", [("mode", "peak"), ("range", "span")]),
        ("base::max :: 1 - p", [("base::max", "1 - p")]),
        ("base::max - top\nbase::min - low", [("base::max", "top"), ("base::min", "low")]),
        ("a\nb\n??\nc\nd\n?\ne", [("a\nb", "c"), ("c", "a\nb"), ("d", "e")]),
        ("==a== or ==b==, x == y", [("[...] or b, x == y", "a"), ("a or [...], x == y", "b")]),
    ],
)
def test_typed_text(text, expected):
    assert sides(fc.parse_deck(text)) == expected


def test_semicolons_among_comments():
    deck = fc.parse_deck("% one\nMode; Peak, top\n% two\nDefine f; $f(x; a)$\n% three\nWhy?; So")
    assert sides(deck) == [("Mode", "Peak, top"), ("Define f", "$f(x; a)$"), ("Why?", "So")]


def test_custom_separators_spare_formulas():
    deck = fc.parse_deck("P(A-B)-x/E[a/b]-y", side_separator="-", card_separator="/")
    assert sides(deck) == [("P(A-B)", "x"), ("E[a/b]", "y")]


@pytest.mark.parametrize(
    "card", ["{}? - {}\n", "{}?\n{}\n", "### {}?\n{}\n", "{}? :: {}\n<!--SR:!2030-01-01-->\n"]
)
def test_headings_over_cards_are_topics(card):
    first, second, third = (card.format(*pair) for pair in ("ab", "cd", "ef"))
    deck = fc.parse_deck(f"## One: dice\n{first}{second}## Two\n{third}")
    assert [(card.topic, card.front, card.back) for card in deck.cards] == [
        ("One: dice", "a?", "b"),
        ("One: dice", "c?", "d"),
        ("Two", "e?", "f"),
    ]


def test_an_obsidian_note_lists_its_prose_and_skips_its_properties():
    deck = fc.parse_deck("---\ntags: a\n---\n#flashcards\nSome prose.\n\nmode::peak ![[a.png]]")
    assert sides(deck) == [("mode", "peak")]
    assert [item.place for item in deck.left_out] == ["line 5"]
    assert "a.png" in deck.notices[-1]


TWO_WAYS = "odds: p - q\nrest: 1 - p\n"


def test_the_other_reading_is_offered_and_can_be_taken():
    dash = fc.Option("dash", "Split at the dash: 2 cards")
    colon = fc.Option("colon", "Split at the colon: 2 cards")
    assert fc.parse_deck(TWO_WAYS).readings == (dash, colon)
    deck = fc.read_deck(TWO_WAYS.encode(), reading="colon")
    assert (deck.reading, deck.readings) == ("colon", (colon, dash))
    assert sides(deck) == [("odds", "p - q"), ("rest", "1 - p")]
    assert fc.parse_deck("a\tb", reading="colon").reading == "tab"


def test_a_long_text_is_read_whole_in_the_chosen_way():
    deck = fc.parse_deck("".join(f"n{n}: a - b\n" for n in range(3000)), reading="colon")
    assert (len(deck.cards), sides(deck)[-1]) == (3000, ("n2999", "a - b"))
    assert [option.label for option in deck.readings] == ["Split at the colon", "Split at the dash"]


def test_a_guessed_encoding_is_named_with_its_rivals():
    data = "Front,Back\nboard,8 × 8\ndie,six sides".encode("cp1252")
    deck = fc.read_deck(data)
    assert (deck.encoding, deck.cards[0].back) == (deck.encodings[0].id, "8 × 8")
    assert fc.Option("cp1252", "Windows-1252: 8 × 8") in deck.encodings
    assert len(deck.encodings) > 1
    for option in deck.encodings:
        other = fc.read_deck(data, encoding=option.id)
        assert other.encodings[0] == option
        assert option.label.endswith(other.cards[0].back)


@pytest.mark.parametrize("encoding", ["mac-roman", "koi8-r"])
def test_an_encoding_that_is_never_guessed_is_offered(encoding):
    data = "bound\tp ≤ 1".encode(encoding)
    assert encoding in [option.id for option in fc.read_deck(data).encodings]
    assert fc.read_deck(data, encoding=encoding).cards[0].back == "p ≤ 1"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_leaves_no_choice(encoding):
    deck = fc.read_deck("board\t8 × 8".encode(encoding))
    assert (deck.cards[0].back, deck.encodings) == ("8 × 8", ())


@pytest.mark.parametrize("encoding", ["zip", "nonsense", "\0"])
def test_an_unknown_encoding_is_refused(encoding):
    with pytest.raises(fc.DeckError, match="must be one of"):
        fc.read_deck(b"a\tb", encoding=encoding)


# Students' progress is stored under these very values.
STORED_IDS = {
    "## Why?\nSo\n## How?\nThus": "~548990cbdd8d",
    "**mode** - peak\nrange - span": "~8834ef3d37f1",
    "mode :: peak\nrange :: span": "~d9a3ce7a7a75",
    "Skip the ____-__.\nwarm-up": "~6b798b21f672",
    "Skip the ____-__.\twarm; up": "~785b13dff4bb",
    "Fit ___ now.\tq(z; a)": "~7ab9f48bf7ed",
    "#separator:tab\n{{c1,2::a}} and {{c2::b}}": "~12099f8fe9a7::2",
    "[$]x[/$]\tan unknown": "~553123230915",
    "#html:true\n[$]x[/$] [latex]y[/latex]\tb": "~cc9ab7497b8c",
    "#html:true\nWhy?\t<img src=a>\nWhy?\tSo": "~5d8a995a6fa7",
}


@pytest.mark.parametrize("text", STORED_IDS)
def test_ids_stay(text):
    assert STORED_IDS[text] in [card.id for card in fc.parse_deck(text).cards]


@pytest.mark.parametrize("unit", ["(", "((a)", "$a ", r"\(", "[latex]", "__-", "*a ", "[[", "==a "])
@pytest.mark.parametrize("form", ["{} - b", "Front,Back\n{},b", "{}?\nb", "{} :: b"])
def test_a_long_line_of_unclosed_marks_is_refused_quickly(unit, form):
    start = time.process_time()
    with pytest.raises(fc.DeckError):
        fc.parse_deck(form.format(unit * 100_000))
    assert time.process_time() - start < 3  # quadratic time would take minutes


@pytest.mark.parametrize("place", range(4))
def test_one_stray_line_anywhere_in_a_short_list_is_left_out(place):
    lines = ["prior - before", "posterior - after", "mode - peak"]
    deck = fc.read_deck("\n".join([*lines[:place], "lonely line", *lines[place:]]).encode())
    assert [card.front for card in deck.cards] == ["prior", "posterior", "mode"]
    assert [each.text for each in deck.left_out] == ["lonely line"]
