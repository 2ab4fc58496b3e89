"""Rejection sampling."""

from sampling_lab.lessons.lesson import Experiment, Lesson
from sampling_lab.lessons.rejection import darts, dimension

LESSON = Lesson(
    path="rejection",
    title="Rejection sampling",
    views=[darts.VIEW, dimension.VIEW],
    experiments=[
        Experiment(
            id="envelope",
            name="Darts under an envelope",
            view="darts",
            question="Most darts fall near z = 0. What shape will the kept ones take?",
            choices=["The target's", "The envelope's", "A blend of both"],
            answer=0,
            notice="The darts fill the envelope evenly, so those under p follow p. "
            "The share kept is the ratio of the two areas, {acceptance:.1%}.",
        ),
        Experiment(
            id="loose",
            name="A larger k",
            view="darts",
            settings={"lift": 3, "draws": 5000},
            question="k is raised from {smallest} to {k}. What changes?",
            choices=["The histogram's shape", "The share kept", "Both"],
            answer=1,
            notice="The kept darts still follow p, but {acceptance:.1%} are kept "
            "where the smallest k keeps {best:.1%}. Too large a k costs time, not correctness.",
        ),
        Experiment(
            id="low",
            name="A smaller k (broken)",
            view="darts",
            settings={"broken": True},
            question="k is lowered from {smallest} to {k}. Where will the mean of the kept darts "
            "end up?",
            choices=["Too far left", "On the mark", "Too far right"],
            answer=2,
            notice="No dart can land in the shaded part, so the tall hump gets too few. "
            "The mean tends to {limit:.2f}, not {mean:.2f}, however many darts are thrown.",
        ),
        Experiment(
            id="tails",
            name="Heavy tails",
            view="darts",
            settings={"target": "cauchy", "proposal": "gaussian"},
            question="k grows tenfold at each try. What happens to the shaded parts?",
            choices=["They move out", "They shrink to nothing", "They stay put"],
            answer=0,
            notice="Even k = {k} fails beyond |z| = {fails:.1f}. A larger k only moves the failure "
            "outward. The tails of q must be at least as heavy as those of p.",
        ),
        Experiment(
            id="typed",
            name="Type your own target",
            view="darts",
            settings={"target": "typed", "proposal": "cauchy"},
            question="This formula's area is not 1. Must it be rescaled before we can sample?",
            choices=["Yes", "No"],
            answer=1,
            notice="Only the shape of p matters: a constant in front of it scales k to match. "
            "Try one, and the share kept stays {acceptance:.1%}. Then type a formula of your own.",
        ),
        Experiment(
            id="dimension",
            name="Many dimensions",
            view="dimension",
            question="q is only {excess} too wide. How many darts are kept "
            "in {dimension:,} dimensions?",
            choices=["Nearly all", "About 1 in 100", "About 1 in 20,000"],
            answer=2,
            notice="One dart in {k} is kept. The misfit multiplies over the axes, so the share "
            "falls exponentially: a straight line on this log axis.",
        ),
    ],
)
