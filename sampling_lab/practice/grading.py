"""Reads an answer as people type it, and says what is right or wrong with it."""

import re
import unicodedata
from typing import Literal, NamedTuple

import numpy as np

import sampling_core as sc
from sampling_lab.scene import Task
from sampling_lab.scene.tasks import Answer, tidy

NEARLY = 5
"""Within so many tolerances, a wrong number is put down to rounding."""
LONGEST_ANSWER = 300
HOW = "Type a number, such as 0.25, 1/4 or 25%, or a calculation such as 0.3*0.5/0.6."


class Verdict(NamedTuple):
    verdict: Literal["right", "wrong", "close"]
    words: str


def read_number(typed: str) -> float:
    if len(typed) > LONGEST_ANSWER:
        raise sc.InputError(
            f"Your answer is too long: the limit is {LONGEST_ANSWER} characters. {HOW}"
        )
    text = re.sub(r"(?<=\d)\s*(?=[¼-¾⅐-⅞])", "+", typed.strip().removeprefix("="))
    text = re.sub(r"[¼-¾⅐-⅞]", lambda m: f"({unicodedata.numeric(m[0])})", text)
    text = re.sub(r"(?<=[\d)])\s*[xX]\s*(?=[\d.(])", "*", text)
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+\s*", text):
        text = text.replace(",", "")
    elif not re.search(r"[a-z]{3}", text):  # In min(1,2), a comma parts the arguments.
        text = re.sub(r"(?<=\d),(?=\d)", ".", text)
    text = re.sub(r"(?<![\d.])([\d.]++)\s*%", r"(\1/100)", text)
    try:
        first, second = sc.parse_function(text)(np.array([0.37, 1.91])).tolist()
    except sc.InputError:
        raise sc.InputError(f"Your answer could not be read. {HOW}") from None
    if not (first == second and np.isfinite(first)):
        raise sc.InputError(f"Your answer does not give a single finite number. {HOW}")
    return tidy(first)


def grade(task: Task, given: str | list[int]) -> Verdict:
    if not isinstance(given, str):
        return _judged(task, sorted(given))
    verdict = _judged(task, number := read_number(given))
    if re.fullmatch(r"\s*[1-9]\d{0,2},\d{3}\s*", given):  # It may be a decimal comma after all.
        return min(verdict, _judged(task, number / 1000), key=lambda each: each.verdict != "right")
    return verdict


def _judged(task: Task, given: Answer) -> Verdict:
    if task.matches(given, task.answer):
        return Verdict("right", "Correct.")
    for wrong, words in task.mistakes:
        if task.matches(given, wrong):
            return Verdict("wrong", words)
    if isinstance(given, list) and isinstance(task.answer, list) and task.several:
        missing, extra = len(set(task.answer) - set(given)), len(set(given) - set(task.answer))
        counts = (
            f"Correct choices that you missed: {missing}. Wrong choices that you ticked: {extra}."
        )
        return Verdict("wrong", f"Your answer is not correct yet. {counts}")
    if task.matches(given, task.answer, NEARLY):
        if task.is_least and given < task.answer:  # type: ignore[operator]
            return Verdict(
                "close", "Your answer is close, but too small. Round only at the end, and round up."
            )
        return Verdict(
            "close",
            "Your answer is close. Use at least three significant digits, or type the calculation.",
        )
    return Verdict("wrong", "Your answer is not correct.")
