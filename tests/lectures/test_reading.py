"""Chapters, and lectures that are read as chapters."""

import json
import re
from base64 import b64decode

import pytest

import sampling_core as sc
from sampling_core.networks.files.packed import pack
from sampling_lab.export.chapters import built
from sampling_lab.lectures import calls, reading
from sampling_lab.lectures.lecture import parse_lecture
from sampling_lab.lectures.offered import CHAPTERS, chapters, offered, readable
from sampling_lab.lectures.slide import Slide
from sampling_lab.lectures.staging import staged
from sampling_lab.lectures.start import start_data
from sampling_lab.lectures.text import edited
from sampling_lab.practice.calls import exercise_at

DOT = b64decode("R0lGODlhAQABAAAAACwAAAAAAQABAAACAkQBADs=")
CORE_OF_0_4_0 = {
    "rejection": ["envelope", "loose", "low"],
    "importance": ["weights", "missed-mode"],
    "ancestral": ["parents-first", "rejection", "weighting"],
    "gibbs": ["one-axis", "high-correlation", "burn-in", "markov-blanket"],
}


def section(lines):
    return reading.chapter("mine", parse_lecture(f"format: 3\n# A\n{lines}"))["sections"][0]


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_chapter_has_predictions_a_knob_a_turn_a_derivation_an_exercise_and_cards(name):
    sections = reading.chapter(name, chapters()[name])["sections"]
    pictures = [each["picture"] for each in sections if "picture" in each]
    abouts = [reading.picture(each["link"], each["asksStock"], built) for each in pictures]
    questions = [about["question"] for about in abouts if "question" in about]
    assert {question["label"] for question in questions} == {"Predict", "Your turn"}
    assert all(len(each["choices"]) > 1 and each["answer"] is not None for each in questions)
    assert not any("unusual" in question["notice"] for question in questions)
    assert any(about["sliders"] for about in abouts)
    assert any(re.search(r'(?s)<ol>.*display="block".*</ol>', each["html"]) for each in sections)
    assert any("question" in each for each in sections) and sections[-1]["cardIds"]
    for each in sections:
        assert not re.search(r"<code>|\$|\\|\*\*", each["html"]), each["title"]


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_chapters_links_lead_to_experiments(name):
    for slide in chapters()[name].slides:
        for link in re.findall(r"\]\((.*?)\)", slide.text):
            to = Slide("", link)
            assert exercise_at(to.query) if to.path == "practice" else to.select().experiment


@pytest.mark.parametrize(("name", "ids"), CORE_OF_0_4_0.items())
def test_the_ticks_of_the_core_route_carry_over(name, ids):
    card = next(card for card in start_data()["lessons"] if card["path"] == name)
    assert {f"{name}/{id}" for id in ids} <= {each["id"] for each in card["chapter"]}


def test_the_numbers_that_the_chapters_state_are_those_of_their_pictures():
    def facts(name, title):
        slide = next(each for each in chapters()[name].slides if each.title == title)
        return slide.select().build().facts

    assert 1 / facts("rejection", "Where the method fails")["share_exact"] == pytest.approx(
        21_000, abs=100
    )
    flood = facts("importance", "How likely is a flood?")
    assert (flood["n"], flood["t"]) == (10_000, "4") and flood["blind"] > flood["runs"] / 2
    assert facts("ancestral", "Where the method fails")["ess_share"] < 0.01
    assert facts("gibbs", "How slow can it be?")["cross_exact"] == pytest.approx(0.99)


def test_every_lecture_can_be_read_and_none_shows_its_notes():
    for name, lecture in readable().items():
        sent = json.dumps(reading.chapter(name, lecture), ensure_ascii=False)
        assert not [each.notes for each in lecture.slides if each.notes[:40] in sent and each.notes]


def test_a_chapter_can_be_presented_with_its_text_as_notes():
    first = staged(chapters()["rejection"].slides[0], built)
    assert "robot" in first["notes"] and "experiment" not in first and first["start"] == 0


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("- a\n  - b\n- c", "<li>a\n<ul>\n<li>b</li>"),
        ("| a | b |\n|---|---|\n| $P(x|y)$ | 2 |", "<td>2</td>"),
        ("```python\n# no title\nask: x < 1\n```", "# no title\nask: x &lt; 1\n</code>"),
        ("Use `a*b*c` here.", "<code>a*b*c</code>"),
        ("> Remember.", "<blockquote>"),
        ("See [the lab](/gibbs?seed=2).", '<a href="gibbs?seed=2">'),
        ("See [it](https://a.test/b).", 'href="https://a.test/b" target="_blank" rel="noreferrer"'),
        ("It is E[X](1 - p) and E[X](p).", "E[X](1 - p) and E[X](p)."),
        (r"So $\target{p}$.", "color: var(--target)"),
        ("The acceptance rate falls.", '<a href="glossary#acceptance-rate" title="'),
    ],
)
def test_markdown(markdown, html):
    indented = markdown.replace("\n", "\n  ")
    assert html in section(f"text:\n  {indented}")["html"]
    through_the_form = edited("format: 3", 0, 0, {"title": "A", "text": markdown})
    assert html in reading.chapter("mine", parse_lecture(through_the_form))["sections"][0]["html"]


@pytest.mark.parametrize(
    "markdown",
    [
        "<script>alert(1)</script> <img src=x onerror=alert(1)>",
        "![a](https://a.test/b.png) ![b](//a.test/b.png) ![c](data:image/png;base64,AAAA)",
        "[a](javascript:alert(1)) [b](data:text/html,x) <javascript:alert(1)> [c](//a.test/b)",
        "![a](../../etc/passwd.png)",
        r"$\style{background:url(//a.test)}{x} \class{x}{y} \href{//a.test}{z}$",
    ],
)
def test_a_text_runs_no_script_and_fetches_nothing(markdown):
    html = section(f"text: {markdown}")["html"]
    assert not re.search(r'<(script|img|a)\b|style="|href="', html)


def test_pictures_come_from_beside_the_lecture_or_from_the_top_of_the_course(folder):
    (folder / "week 1").mkdir()
    (folder / "week 1/My Dot.GIF").write_bytes(DOT)
    (folder / "top.gif").write_bytes(DOT)
    text = "# A\ntext: ![a dot](<my dot.gif>) ![](top.gif) ![lost](gone.png)"
    (folder / "week 1/a.lecture.txt").write_text(text)
    html = reading.chapter("a", offered().lectures["course-a"])["sections"][0]["html"]
    assert html.count('<img src="data:image/gif;base64,') == 2 and 'alt="a dot"' in html
    assert "the course folder has no “gone.png”" in html and not offered().problems
    assert offered().warnings == ["a: the course folder has no “gone.png”."]


@pytest.mark.parametrize("gap", ["", "\n"])
def test_prose_under_a_link_is_its_text(gap):
    assert section(f"link: /gibbs\n{gap}Look at this.")["html"] == "<p>Look at this.</p>\n"


def test_a_comment_is_hidden_unless_it_is_code():
    html = section("text: One <!-- it is\n  42 --> two `<!-- shown -->`\n\n  \\Note: three")["html"]
    assert "42" not in html and "shown" in html and "two" in html and "Note: three" in html


@pytest.mark.parametrize(
    ("tex", "part"),
    [
        (r"$2\log w$", '<mo lspace="0.17em" rspace="0.17em">log</mo>'),
        (r"$\exp(-E)$", '<mo lspace="0" rspace="0">−</mo>'),
        (r"$a - b$", "<mo>−</mo>"),
        (r"$\foo{x}$", r"<code>\foo{x}</code>"),
        (r"\begin{align} a &= b \\ c &= d \end{align}", "<mtable"),
    ],
)
def test_a_formula_is_set_as_tex_would_set_it_or_shown_as_typed(tex, part):
    assert part in section(f"text: {tex}")["html"]


def test_an_answer_may_have_an_explanation():
    asked = section("ask: Which?\nchoices: a | b\nanswer: b\n  It is **so**.\nnotes: mine")
    assert asked["question"]["answer"] == 1
    assert asked["question"]["notice"] == "<p>It is <strong>so</strong>.</p>\n"


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        ("/rejection?show=dart", "“dart” cannot follow “show=” here. Choose from darts, kept,"),
        ("/rejection?only=blue", "Choose from target, proposal,"),
        ("/rejection?turn=99", "this run has 10 turns"),
    ],
)
def test_a_picture_that_cannot_be_shown_says_why(link, cause):
    with pytest.raises(sc.InputError, match=cause):
        reading.picture(link, False, built)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("text:\n  ```\n  x = 1\nnotes: mine\n  ```", "Line 4: this block of code has no closing"),
        ("link: /flashcards?cards=no-such-card", "no card “no-such-card”. Similar ids are"),
        ("text: One.\n\nNote: two.\n\nThree.", "Line 5: “Note:” could be for the speaker or"),
    ],
)
def test_a_mistake_is_named(lines, cause):
    with pytest.raises(sc.InputError, match=cause):
        section(lines)


def test_a_picture_on_a_network_from_its_link_keeps_that_network():
    coin = sc.Network([sc.Node("Coin", ("heads", "tails"), (), [0.3, 0.7])])
    request = {"link": f"/ancestral?network={pack(coin)}&query=Coin", "asksStock": False}
    about = json.loads(calls.picture(json.dumps(request).encode(), {}))
    assert b"Coin = heads" in calls.scene(f"ancestral?{about['query']}".encode(), {})
