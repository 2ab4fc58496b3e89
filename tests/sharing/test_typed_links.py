"""A + in a link is read as it was meant, or the reading is told."""

from urllib.parse import parse_qsl, urlencode

import pytest

from sampling_lab.lectures.lecture import parse_lecture
from sampling_lab.sharing.typed_links import with_pluses_read


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("formula=(1+z)^2", "(1+z)^2"),
        ("formula=x+e^(-x)", "x+e^(-x)"),
        ("formula=1%20+%20z", "1 + z"),
        ("formula=exp(-z^2)+(1+%2B+z^2)", "exp(-z^2) (1 + z^2)"),
        ("formula=z+(1+-+z)", "z (1 - z)"),
        ("joint=x+y", "x y"),
    ],
)
def test_a_doubtful_plus_is_settled_once_and_named(written, read):
    name = written.partition("=")[0]
    query, guessed = with_pluses_read(f"range=0+to+1&{written}")
    assert dict(parse_qsl(query)) == {"range": "0 to 1", name: read} and guessed == [name]
    assert with_pluses_read(query) == (query, [])


def test_a_link_that_the_app_wrote_is_left_alone():
    query = urlencode({"formula": "e^-|x| (1 + sin(3x))", "weights": "2 3 5", "matrix": "1/2 1/2"})
    assert with_pluses_read(query) == (query, [])


def test_a_lecture_says_how_its_link_was_read():
    link = "/rejection?target=typed&range=0+to+5&formula=x+e^(-x)"
    (warning,) = parse_lecture(f"# Mine\nlink: {link}").warnings
    assert warning.startswith("Line 2") and "“x+e^(-x)”" in warning
