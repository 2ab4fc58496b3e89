"""In a query, + means a space. But whoever types `formula=(1+z)^2` by hand means a plus."""

import re
from urllib.parse import unquote

GUESSED = "guessed"
"""Where an address lists its settings in which a + could have meant either."""
BY_HAND = re.compile(r"[(^|/]|( |%20)\+( |%20)")
"""A program that writes + for a space also escapes brackets, and never writes a space otherwise."""
SPACED_SIGN = re.compile(r"\+(%2[Bb]|-)\+")
"""As in a program's link that was then edited by hand."""
UNESCAPED_FORMULA = re.compile(r"(\w*formula|joint|integrand|g|quantity)=[^%]*$")


def with_pluses_read(query: str) -> tuple[str, list[str]]:
    """The query with each doubtful + as %2B or %20, and the names of the settings that had one."""
    parts, guessed = [], []
    for part in query.split("&"):
        if "+" in part and (BY_HAND.search(part) or UNESCAPED_FORMULA.match(part)):
            is_plus = BY_HAND.search(part) and not SPACED_SIGN.search(part)
            part = part.replace("+", "%2B" if is_plus else "%20")
            guessed.append(unquote(part.partition("=")[0]))
        parts.append(part)
    return "&".join(parts), guessed


def about_guess(name: str, text: str) -> str:
    return (
        f"In a link, + can mean a plus or a space. This link's “{name}” was read as “{text}”. "
        "If that is not what you meant, write %2B for a plus and %20 for a space."
    )
