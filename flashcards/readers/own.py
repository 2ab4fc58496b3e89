"""Our own format: lines that start with Q:, A:, C: and a few optional labels."""

import re

from flashcards import cloze
from flashcards.model import DeckError
from flashcards.readers.builder import DeckBuilder, Note

_Q, _A = r"(?:q|question|front) ?\d*", r"(?:a|answer|back) ?\d*"
_LABEL = re.compile(rf"\s*(?:({_Q})|({_A})|(format|deck|topic|id|c|note|see|tags)) ?:(.*)", re.I)
_FRONT = re.compile(rf"^[ \t]*(?:{_Q} ?:[^\t\n]*$|c ?:.*\{{\{{c\d)", re.I | re.M)
_ANSWER = re.compile(rf"^[ \t]*{_A} ?:|\{{\{{c\d", re.I | re.M)
_LINK = re.compile(r"[a-z][a-z-]*(\?[\w=&.%+-]*)?", re.ASCII)


def recognises(text: str) -> bool:
    return bool(_FRONT.search(text) and _ANSWER.search(text))


def read(text: str, deck: DeckBuilder) -> None:
    deck.notice("Read as a Sampling Lab text deck.")
    topic, start = "", 0
    entry: dict[str, list[str]] = {}
    continued: list[str] | None = None
    after_gap = False
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip() or line.startswith("#"):
            after_gap = True
            continue
        labelled = _LABEL.match(line)
        if not labelled:
            if continued is None:
                deck.leave_out(f"line {number}", line, "The line is not part of a card.")
            else:
                continued.append(line.strip())
            continue
        label = "q" if labelled[1] else "a" if labelled[2] else labelled[3].lower()
        value = labelled[4].strip()
        has_front = "q" in entry or "c" in entry
        # An id right under a card belongs to it; after an empty line it opens the next.
        opens_card = label in ("q", "c") or (label == "id" and (after_gap or "id" in entry))
        if label in ("format", "deck", "topic") or (has_front and opens_card):
            _add(entry, start, topic, deck)
            entry = {}
        continued, after_gap = None, False
        if label == "format":
            if value != "1":
                raise DeckError(f"Line {number}: this release reads format 1, not {value[:20]}.")
        elif label == "deck":
            deck.name = value
        elif label == "topic":
            topic = value
        else:
            start = start if entry else number
            entry.setdefault(label, []).append(value)
            continued = entry[label] if label in ("q", "a", "c", "note") else None
    _add(entry, start, topic, deck)


def _add(entry: dict[str, list[str]], line: int, topic: str, deck: DeckBuilder) -> None:
    if not entry:
        return

    def text(label: str) -> str:
        return "\n".join(entry.get(label, []))

    place, link = f"line {line}", text("see")
    front = text("q") or cloze.numbered(text("c"), is_front=True)
    if "c" in entry and not (cloze.MARKUP.search(front) or cloze.UNDERSCORES.search(front)):
        deck.leave_out(place, front, "The card has no blank. Write a blank as {{c1::answer}}.")
        return
    if link and not _LINK.fullmatch(link):
        deck.notice("A See: line that leads outside this app was ignored.")
        link = ""
    tags = tuple(text("tags").split())
    deck.add(Note(place, front, text("a"), text("note"), text("id"), topic, link, tags))
