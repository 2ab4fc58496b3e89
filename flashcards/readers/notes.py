"""Course notes with no separators: a cloze or a question, then its answer on the next lines."""

import re
from itertools import pairwise

from flashcards import cloze, limits, splitter
from flashcards.readers import markdown
from flashcards.readers.builder import DeckBuilder

Line = tuple[int, str]

_ORDER = re.compile(r"(explain|describe|define|discuss|derive|prove|outline|summari[sz]e)\s", re.I)
# These also open answers ("Compare u with p."), so they don't count right under a question.
_MAYBE_ORDER = re.compile(r"(name|list|state|give|compare)\s+(the|an?|all|two|three|\d)\b", re.I)
_NUMBER = re.compile(r"(\d{1,4})[.)] +")
_ANSWER_LABEL = re.compile(r"^(answers?|ans) ?: *", re.I)
_LONGEST_CLOZE = 12  # lines
_LONGEST_ANSWER = 8  # words in one blank; a longer line is more of the text


def recognises(text: str, *, surely: bool = False) -> bool:
    """With `surely`, whole sentences that ask must be common, as they are not in a list."""
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    prompts = [line for line in lines[:-1] if _is_prompt(line)]
    if surely:
        return 3 * sum(line.endswith(("?", ".", "_")) for line in prompts) > len(lines)
    return bool(prompts)


def asks(line: str) -> bool:
    return line.rstrip("*").endswith("?") or bool(_ORDER.match(line))


def read(text: str, deck: DeckBuilder) -> None:
    deck.notice("Read as notes: each question or text with blanks is followed by its answer.")
    unlabelled = (_ANSWER_LABEL.sub("", line.strip()) for line in text.split("\n"))
    lines = [(number, line) for number, line in enumerate(unlabelled, 1) if line]
    # A heading just above an item is its topic, and no part of the answer before it.
    topics = {
        below: line[heading.end() :]
        for (_, line), (below, item) in pairwise(lines)
        if (heading := markdown.HEADING.match(line)) and _is_prompt(item) and not _is_prompt(line)
    }
    lines = [line for line, below in pairwise([*lines, (0, "")]) if below[0] not in topics]
    at, topic = 0, ""
    while at < len(lines):
        number, line = lines[at]
        topic = topics.get(number, topic)
        if cloze.UNDERSCORES.search(line):
            at += _read_cloze(lines[at : at + _LONGEST_CLOZE + 1], topic, deck)
        elif asks(line) or _is_order(line):
            end = at + 1
            while end < len(lines) and not _opens_item(lines[end][1], line, is_first=end == at + 1):
                end += 1
            deck.add(markdown.note(number, line, _joined(lines[at + 1 : end]), topic))
            at = end
        else:
            deck.leave_out(f"line {number}", line, "The line is not a question and has no blank.")
            at += 1


def _is_prompt(line: str) -> bool:
    return asks(line) or bool(cloze.UNDERSCORES.search(line))


def _is_order(line: str) -> bool:
    start = numbered.end() if (numbered := _NUMBER.match(line)) else 0
    return bool(_ORDER.match(line, start) or _MAYBE_ORDER.match(line, start))


def _opens_item(line: str, question: str, *, is_first: bool) -> bool:
    if _is_prompt(line):
        return True
    if numbered := _NUMBER.match(line):  # the next question, or a step of this one's answer
        last = _NUMBER.match(question)
        return last is not None and int(numbered[1]) == int(last[1]) + 1 and _is_order(line)
    return not is_first and _is_order(line)


def _read_cloze(lines: list[Line], topic: str, deck: DeckBuilder) -> int:
    """Read the cloze item that opens these lines, and return how many lines it took."""
    place, first = f"line {lines[0][0]}", lines[0][1]
    length = 0
    for end, (number, line) in enumerate(lines):
        length += len(line)
        if length > limits.NOTE_CHARACTERS:
            break
        if cloze.UNDERSCORES.search(line):
            continue
        if asks(line):
            break
        if not _could_be_answers(line):
            continue
        front = _joined(lines[:end])
        if cloze.from_underscores(front, line):
            deck.add(markdown.note(lines[0][0], front, line, topic))
            return end + 1
        if any(cloze.from_underscores(_joined(lines[i:end]), line) for i in range(1, end)):
            break  # these answers belong to a later item
        if ";" in line or not line.endswith("."):
            blanks = len(cloze.gaps(front))
            reason = f"The card's blanks ({blanks}) don't match the answers on line {number}."
            deck.leave_out(place, first, f"{reason} Put a semicolon between answers.")
            return end + 1
    deck.leave_out(place, first, "No line of answers follows this text.")
    return 1


def _could_be_answers(line: str) -> bool:
    is_sentence = line.endswith(".") and ";" not in line
    longest = _LONGEST_ANSWER // 4 if is_sentence else _LONGEST_ANSWER
    return all(len(answer.split()) <= longest for answer in splitter.split(line, ";"))


def _joined(lines: list[Line]) -> str:
    return "\n".join(line for _, line in lines)
