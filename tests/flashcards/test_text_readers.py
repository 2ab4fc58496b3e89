import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import flashcards as fc
from flashcards import limits


def sides(deck):
    return [(card.front, *card.answers) for card in deck.cards]


def omissions(deck):
    return [(item.place, item.reason) for item in deck.left_out]


NOTES = """Week 2
A _____ _____ forgets its past after a ____-____.
That takes a while in some of the harder cases.
Markov chain; burn; in
Why thin a chain?
Why run several chains?
To compare them.
They may disagree.
Explain mixing.
Compare the start with the end.
This _____ has no answer line.
A coin shows _____.
heads
Both _____ and _____ matter.
bias, variance
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\n\n"])
def test_notes(newline):
    assert sides(fc.parse_deck(NOTES.replace("\n", newline))) == [
        (
            "A [...] forgets its past after a [...].\n"
            "That takes a while in some of the harder cases.",
            "Markov chain",
            "burn-in",
        ),
        ("Why run several chains?", "To compare them.\nThey may disagree."),
        ("Explain mixing.", "Compare the start with the end."),
        ("A coin shows [...].", "heads"),
    ]


def test_notes_list_what_was_left_out():
    left_out = dict(omissions(fc.parse_deck(NOTES)))
    assert list(left_out) == ["line 1", "line 5", "line 11", "line 14"]
    assert left_out["line 5"] == "The card has no answer."
    assert "line 15" in left_out["line 14"]


TABLE = [("Café, or tea?", "Tea; always"), ('"Fair" coin?', "0,5"), ("Two\nlines?", "NA")]


def table(separator, rows):
    def cell(text):
        plain = not set(text) & {separator, '"', "\n"}
        return text if plain else '"' + text.replace('"', '""') + '"'

    return "".join(separator.join(map(cell, row)) + "\r\n" for row in rows)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
@pytest.mark.parametrize(
    "rows",
    [
        TABLE,
        [("Question", "Answer"), *TABLE],
        [("Week 1", ""), ("", ""), ("TERM", "definition"), TABLE[0], ("", ""), (), *TABLE[1:]],
        [("My cards",), *TABLE],
        [("", "Back", "Front"), *(("", back, front) for front, back in TABLE)],
    ],
)
def test_a_table_however_it_was_saved(rows, separator, encoding):
    assert sides(fc.read_deck(table(separator, rows).encode(encoding))) == TABLE


def test_a_row_with_a_stray_comma_is_left_out_not_cut():
    deck = fc.parse_deck("Front,Back\nMean?,3\nRules?,sum, product\nLonely?,\n")
    assert sides(deck) == [("Mean?", "3")]
    assert [place for place, _ in omissions(deck)] == ["line 3", "line 4"]


def test_commas_in_prose_separate_nothing():
    assert sides(fc.parse_deck("a,one, two\nb,three, four")) == [
        ("a", "one, two"),
        ("b", "three, four"),
    ]
    assert sides(fc.parse_deck("A, or B?\nB, then\nC, or D?\nC, now")) == [
        ("A, or B?", "B, then"),
        ("C, or D?", "C, now"),
    ]
    assert sides(fc.parse_deck("{{c1::a}}, {{c1::b}}\nSo, {{c1::c}}")) == [
        ("[...], [...]", "a", "b"),
        ("So, [...]", "c"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Week 1\n\nprior - before, in short\nburn-in - the start: drop it",
        "• prior – before, in short\n• burn-in – the start: drop it",
        "prior: before, in short\nburn-in: the start: drop it",
        "prior = before, in short\nburn-in = the start: drop it",
        "Question: prior\nAnswer: before, in short\nFront: burn-in\nBack: the start: drop it",
        "Q1: prior\nA1: before, in short\nQ2: burn-in\nA2: the start: drop it",
        "|Front|Back|\n|:---|---|\n|prior|before, in short|\n|burn-in|the start: drop it|",
        "1\tprior\tbefore, in short\n2\tburn-in\tthe start: drop it",
    ],
)
def test_a_list_however_it_was_typed(text):
    expected = [("prior", "before, in short"), ("burn-in", "the start: drop it")]
    assert sides(fc.parse_deck(text)) == expected


def test_commas_in_every_meaning_do_not_make_a_table():
    assert sides(fc.parse_deck("a - b, c\nd - e, f\ng - h, i"))[0] == ("a", "b, c")


def test_numbered_notes_with_labelled_answers():
    text = (
        "1. Why?\nAnswer: So.\n2. Explain it.\n1. Define p.\n2. Derive q.\n3. A ___.\nAnswer: die"
    )
    assert sides(fc.parse_deck(text)) == [
        ("1. Why?", "So."),
        ("2. Explain it.", "1. Define p.\n2. Derive q."),
        ("3. A [...].", "die"),
    ]


def test_anki_text_saved_again_by_a_spreadsheet():
    deck = fc.parse_deck("#separator:tab;;\n#guid column:1;;\ng1;Mean?;3,5\n#g2;Mode?;1\n")
    assert sides(deck) == [("Mean?", "3,5")]
    assert omissions(deck) == [
        ("line 4", "The line starts with a # that is not in quotes, so it was read as a comment.")
    ]


def test_broken_html_stays_text():
    text = "a<b &#" + "9" * 5000
    assert sides(fc.parse_deck(f"#html:true\n{text}\t<i>c")) == [(text, "c")]


def test_quizlet():
    deck = fc.parse_deck('"Fair" die\tsix sides\nRules\tsum\nproduct\nA ___ coin\tfair')
    assert sides(deck) == [
        ('"Fair" die', "six sides"),
        ("Rules", "sum\nproduct"),
        ("A [...] coin", "fair"),
    ]
    assert "line 3" in deck.notices[-1]
    pairs = [("a", "b"), ("c", "d")]
    assert sides(fc.parse_deck("a,b;c,d;")) == pairs
    assert sides(fc.parse_deck("a=b##c=d", side_separator="=", card_separator="##")) == pairs
    with pytest.raises(fc.DeckError, match="with a tab"):
        fc.parse_deck("a,b, or c;d,e; f;g,h")


def test_anki_text():
    deck = fc.parse_deck(
        "#separator:Pipe\n#html:true\n#guid column:1\n#notetype column:2\n#deck:Stats\n"
        "# a comment\n"
        '"#1"|Basic (and reversed card)|x<sup>2</sup>&lt;1<script>go()</script>|a<div>b</div>\n'
        "g2|Cloze|{{c1::a {{c2::b::hint}}}} c|more<img src=x>\n"
        "g3|Basic|Hear [sound:a.mp3]|it\n"
    )
    assert deck.name == "Stats"
    assert sides(deck) == [
        ("x^2<1", "a\nb"),
        ("a\nb", "x^2<1"),
        ("[...] c", "a b"),
        ("a [...] c", "b"),
        ("Hear", "it"),
    ]
    assert [card.id for card in deck.cards] == ["#1", "#1::2", "g2", "g2::2", "g3"]
    assert deck.notices[1:] == (
        "These files are missing, "
        "because only an Anki package (.apkg) can contain pictures: picture x.",
        "These files are missing, because cards show only text and picture files: sound a.mp3.",
    )


def test_our_own_format():
    deck = fc.parse_deck(
        "Deck: Mine\nTopic: Dice\n\nId: one\nQ: Mean?\nA: 3.5,\nfor six sides\nSee: gibbs?seed=1\n"
        "\nc: \\(\\frac{1}{{{c1::\\sqrt{N}||root N::a root}}}\\)\nid: two\nSee: //example.org\n"
        "\nId: one\nQ: Again?\nA: No\n\nC: Nothing hidden"
    )
    first, second = deck.cards
    assert deck.name == "Mine"
    assert first == fc.Card(
        "one", ("Mean?",), back="3.5,\nfor six sides", topic="Dice", link="gibbs?seed=1"
    )
    assert (second.id, second.front, second.link) == ("two", r"\(\frac{1}{[...]}\)", "")
    assert second.blanks == (fc.Blank((r"\sqrt{N}", "root N"), "a root"),)
    assert [place for place, _ in omissions(deck)] == ["line 14", "line 18"]


def test_a_card_without_an_id_is_known_by_its_front():
    def ids(text):
        return [card.id for card in fc.parse_deck(text).cards]

    assert ids("Mean?\t3\nA {{c1::fare}} die") == ids("Mean?\t3.5\nA {{c1::fair}} die")
    assert ids("Mean?\t3") == ["~824601da1743"]  # stored progress depends on this very value
    assert len(set(ids("Mean?\t3\nMean?\t4\nMean?\t3"))) == 2


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"just words", "nothing splits the lines"),
        (b"Read me\nThis has, for week 1, the files.\nSee you, and bring a pen", "nothing splits"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not text"),
        (b"{\\rtf1\\ansi{\\fonttbl Helvetica;}", "rich text"),
        (b'{"kind":"sampling-lab-study","format":1,"entries":[]}', "Restore a backup"),
        (b"Format: 2\nQ: a\nA: b", "format 1"),
        (b"#separator:banana\na\tb", "#separator"),
        (b"#guid column:x\na\tb", "#guid column"),
        (b"C: " + b"{{c1::" * 11 + b"a" + b"}}" * 11, "nested more than 10"),
        (b"C: {{c1::open", "not closed"),
        (b"a\t" + b"b" * limits.NOTE_CHARACTERS, "longer than"),
        (b"a" * (limits.TEXT_BYTES + 1), "10 MB"),
        (b"\n" * (limits.LINES + 1), "lines"),
        (b"".join(b"%d\tb\n" % i for i in range(limits.CARDS + 1)), "20,000 cards"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_their_cause(data, message):
    with pytest.raises(fc.DeckError, match=message):
        fc.read_deck(data)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(fc.DeckError, match=r"absent\.csv"):
        fc.read_deck(tmp_path / "absent.csv")


PIECES = [
    *'\n\n\t\t,;"|?{}\\-_ #<>&é\x00\r',
    *["{{c1::", "{{c2::", "}}", "::", "||", "____", "word", "Q:", "A:", "C:", "Id:", "Front"],
    *["(", ")", "[", "]", "$", "## ", "\n?\n", "==", "**", "![[a]]", "\ufffc", "[/$]", "{{c1,2::"],
    *[
        "Back",
        " - ",
        ": ",
        "1. ",
        "#html:true\n",
        "#separator:",
        "#deck column:1\n",
        "<![",
        "<img>",
        "sep=",
        "&#",
    ],
]


@settings(max_examples=600)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_text_gives_a_deck_or_a_message(text):
    try:
        deck = fc.parse_deck(text)
    except fc.DeckError as error:
        assert str(error)
        return
    assert len({card.id for card in deck.cards}) == len(deck.cards)
    for card in deck.cards:
        assert all(card.answers)
        assert len(card.parts) == len(card.blanks) + 1
        assert fc.edited(card, fc.card_text(card), card.back, card.extra) == card


@pytest.mark.parametrize("read", [fc.read_deck, fc.parse_deck])
def test_what_is_neither_file_nor_text_is_refused(read):
    with pytest.raises(fc.DeckError, match="Give the deck"):
        read(None)
