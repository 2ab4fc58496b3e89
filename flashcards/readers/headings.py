"""Markdown in which each heading is a card's front, and the text under it is the back."""

from collections.abc import Iterator

from flashcards.readers import markdown, notes
from flashcards.readers.builder import DeckBuilder
from flashcards.readers.markdown import Line


def recognises(text: str, *, surely: bool = False) -> bool:
    """With `surely`, headings that may be the topics of the cards under them don't count."""
    cards = [(line.heading, body) for line, body in _sections(text) if line.heading and body]
    if not surely or not cards:
        return bool(cards)
    bodies = [line for _, body in cards for line in body if line]
    if 2 * sum(notes.asks(line) for line in bodies) > len(cards):
        return False
    questions = sum(notes.asks(heading) for heading, _ in cards)
    return 2 * questions >= len(cards) or len(bodies) == len(cards) > 1


def read(text: str, deck: DeckBuilder) -> None:
    deck.notice(
        "Read as Markdown: each heading is a card's front, and the text under it is the back."
    )
    sections = list(_sections(text))
    topics: dict[int, str] = {}  # by level
    for (line, body), following in zip(sections, [*sections[1:], None], strict=True):
        level = _level(line)
        topics = {above: topic for above, topic in topics.items() if above < level}
        if not line.heading:
            deck.leave_out(f"line {line.number}", line.text, "This text is not under a heading.")
        elif body or not following or _level(following[0]) <= level:
            topic = topics[max(topics)] if topics else ""
            note = markdown.note(line.number, line.heading, "\n".join(body), topic)
            note.known_as = line.text
            deck.add(note)
        else:
            topics[level] = line.heading


def _sections(text: str) -> Iterator[tuple[Line, list[str]]]:
    first, body = None, list[str]()
    for line in markdown.lines(text):
        if line.heading or (line.text and not first):
            if first:
                yield first, body
            first, body = line, []
        elif line.text:
            body.append(line.text)
    if first:
        yield first, body


def _level(line: Line) -> int:
    return len(line.text) - len(line.text.lstrip("#"))
