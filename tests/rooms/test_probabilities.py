"""A room does not count an impossible probability."""

import pytest

from sampling_core import InputError
from sampling_lab.practice.kinds import KINDS
from sampling_lab.rooms.polls import ASKS_FOR_PROBABILITY, Poll, Round


def asking(question):
    return Poll("number", question, [], [Round("1")], True, False, None)


def test_an_impossible_probability_leaves_the_earlier_vote():
    poll = asking("What is the exact value of P(A = yes | C = no)? (To within 1%.)")
    poll.vote("voter", "1", 1)
    for given in 9.2, -0.1:
        with pytest.raises(InputError, match="between 0 and 1"):
            poll.vote("voter", "1", given)
    assert poll.rounds[0].ballots == {"voter": 1}


@pytest.mark.parametrize(
    "question",
    [
        "What is the probability density at 0?",
        "What is the probability of rain, in per cent?",
        "By what factor does the probability of rain grow?",
        "What is the ratio of the probability of A to that of B?",
        "What is the reciprocal of the acceptance rate?",
        "What is P(A) / P(B)?",
    ],
)
def test_other_questions_take_any_number(question):
    assert asking(question).vote("voter", "1", 9.2) == {"value": 9.2}


def test_no_exercise_has_its_answer_refused():
    tasks = [kind.exercise(seed).task for kind in KINDS.values() for seed in range(3)]
    answers = [task.answer for task in tasks if ASKS_FOR_PROBABILITY.search(task.question)]
    assert len(answers) > 30 and all(0 <= answer <= 1 for answer in answers)
