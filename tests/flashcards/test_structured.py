"""A deck in a structured format is refused by name. One that only mentions such markup is read."""

import pytest

import flashcards as fc

FRONT, BACK = "What is burn-in?", "The early samples."


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (f"cards:\n  - front: {FRONT}\n    back: {BACK}\n", "YAML"),
        (f"- q: {FRONT}\n  a: {BACK}\n", "YAML"),
        (f"1.1:\n    front: {FRONT}\n    back: {BACK}\n", "YAML"),
        (f"burn-in:\n  definition: {BACK}\n  topic: chains\n", "YAML"),
        (f"\\item[one] {BACK}\n\\item[two] {BACK}\n", "LaTeX"),
        (f"one & {BACK} \\\\\ntwo & {BACK} \\\\\n", "LaTeX"),
        (f"front: {FRONT}\nback: |\n  {BACK}\n", "YAML"),
        (f'[\n  {{"front": "{FRONT}",\n   "back": "{BACK}"}}\n]', "JSON"),
        (f'[["{FRONT}", "{BACK}"]]', "JSON"),
        (f'[[notes]]\nfront = "{FRONT}"\nback = "{BACK}"\n', "TOML"),
        (f"\\begin{{flashcard}}{{{FRONT}}}\n{BACK}\n\\end{{flashcard}}\n", "LaTeX"),
        (f"\\begin{{note}}\n\\xplain{{{FRONT}}}\n\\xplain{{{BACK}}}\n\\end{{note}}", "LaTeX"),
        (f"<deck>\n<card><front>{FRONT}</front><back>{BACK}</back></card>\n</deck>", "XML"),
        (f"## {FRONT}\n<details><summary>Show</summary>\n{BACK}\n</details>", "HTML"),
        (f"## Question\n{FRONT}\n\n## Answer\n{BACK}\n", "heading for each field"),
        (f"* Item :drill:\n{FRONT}\n** Answer\n{BACK}\n", "Org"),
        (f"::One:: {FRONT} {{={BACK}}}\n", "GIFT"),
        (f"START\nBasic\n{FRONT}\nBack: {BACK}\nEND\n", "START and END"),
    ],
)
def test_it_is_refused_by_name(text, name):
    with pytest.raises(fc.DeckError, match=name):
        fc.parse_deck(text)


@pytest.mark.parametrize(
    "text",
    [
        f"Front: {FRONT}\nBack: {BACK}\n",
        f"Q:\n  {FRONT}\nA:\n  {BACK}\n",
        f"<b>{FRONT}</b>\t<div>{BACK}</div>\n",
        f"[a, b],{BACK}\n",
        "\\begin{document} - starts the text of a LaTeX file\n",
        "Q: A matrix?\nA: \\[\n\\begin{pmatrix} 1 & 0 \\end{pmatrix}\n\\]\n",
        "## How is a list written in YAML?\n```\n- name: a\n  type: b\n```\n",
    ],
)
def test_a_card_may_hold_markup(text):
    assert len(fc.parse_deck(text).cards) == 1
