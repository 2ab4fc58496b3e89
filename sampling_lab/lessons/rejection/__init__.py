"""Rejection sampling."""

from sampling_lab import kit
from sampling_lab.lessons.rejection import darts, dimension

LESSON = kit.Lesson(
    path="rejection",
    title="Rejection sampling",
    short_title="Rejection",
    is_core=True,
    by_hand="envelope",
    cover=kit.Cover(
        "Throw darts under an envelope; keep those under the target.", "envelope", "darts", 900
    ),
    methods=[
        kit.Method(
            "Rejection",
            "envelope",
            suits="A density in one or two dimensions",
            formula=r"Draw $z \sim q$; keep it with chance $p(z) / (k\,q(z))$",
            cost="$k/Z$ throws for each sample",
            failure="No $k$ covers $p$, or $k$ is huge, as in many dimensions",
        ),
    ],
    views=[darts.VIEW, dimension.VIEW],
    experiments=[
        kit.Experiment(
            "envelope",
            "Darts under an envelope",
            words="rejection sampling, accept-reject, acceptance-rejection, envelope, proposal "
            "distribution, comparison function, von Neumann",
            question="Most darts fall near z = 0. What shape will the kept ones take?",
            choices=["The target's", "The envelope's", "A blend of both"],
            usual=0,
            judge=lambda run: kit.agrees(run.mean, run.mean_exact),
            result="{acceptance:.1%} were kept. Their mean is {mean}, and the target's is "
            "{mean_exact:.2f}.",
            moral="The darts fill the envelope evenly, so those under p follow p.",
        ),
        kit.Experiment(
            "loose",
            "A larger k",
            words="acceptance rate, acceptance probability, efficiency",
            settings={"lift": 3, "draws": 5000},
            question="k is raised from {smallest} to {k}. What changes?",
            choices=["The histogram's shape", "The share kept", "Both"],
            usual=1,
            judge=lambda run: (
                kit.agrees(run.mean, run.mean_exact) and run.acceptance < run.best / 2
            ),
            result="This run kept {acceptance:.1%}, where the smallest k keeps {best:.1%} in the "
            "long run.",
            moral="The kept darts still follow p. Too large a k costs time, not correctness.",
        ),
        kit.Experiment(
            "low",
            "A smaller k (broken)",
            words="bias, envelope too low",
            settings={"broken": True},
            question="k is lowered from {smallest} to {k}. Where will the mean of the kept darts "
            "end up?",
            choices=["Too far left", "On the mark", "Too far right"],
            usual=2,
            judge=lambda run: kit.nearest(run.mean.value - run.mean_exact, [-0.3, 0, 0.3]),
            result="The kept darts average {mean}, and the target's mean is {mean_exact:.2f}.",
            moral="No dart can land in the shaded part, so the tall hump gets too few. More "
            "darts will not help.",
        ),
        kit.Experiment(
            "tails",
            "Heavy tails",
            words="fat tails, no envelope, unbounded ratio",
            settings={"target": "cauchy", "proposal": "gaussian"},
            question="k grows tenfold at each try. What happens to the shaded parts?",
            choices=["They move out", "They shrink to nothing", "They stay put"],
            usual=0,
            judge=lambda run: run.fails > run.first_fails,
            result="The first k fails beyond |z| = {first_fails:.1f}, and k = {k} beyond "
            "{fails:.1f}.",
            moral="No k will do. The tails of q must be at least as heavy as those of p.",
        ),
        kit.Experiment(
            "typed",
            "Type your own target",
            words="formula, custom density, unnormalised target",
            settings={"target": "typed", "proposal": "cauchy", "seed": 2},
            question="This formula's area is not 1. Must it be rescaled before we can sample?",
            choices=["Yes", "No"],
            usual=1,
            judge=lambda run: kit.agrees(run.mean, run.mean_exact),
            result="The area is {area}. The kept darts average {mean}, for the exact "
            "{mean_exact:.2f}.",
            moral="A constant in front of p only scales k to match. Try one, and then a formula "
            "of your own.",
        ),
        kit.Experiment(
            "drawn",
            "Draw your own target",
            words="freehand, sketch",
            settings={"target": "drawn"},
            question="This curve was drawn by hand, and has no formula. Can we sample from it?",
            choices=["Yes", "No"],
            usual=0,
            judge=lambda run: kit.agrees(run.mean, run.mean_exact),
            result="The kept darts average {mean}, for the exact {mean_exact:.2f}.",
            moral="We only need its height at each dart. Now draw over the curve.",
        ),
        kit.Experiment(
            "dimension",
            "Many dimensions",
            words="curse of dimensionality, high dimensions",
            view="dimension",
            question="q is only {excess} too wide, so in one dimension nearly all darts are kept. "
            "How many are kept in {dimension:,} dimensions?",
            choices=["Nearly all", "About 1 in 100", "About 1 in 20,000"],
            usual=2,
            judge=lambda run: kit.nearest_in_size(run.kept / run.thrown, [1, 1 / 100, 1 / 20_000]),
            result="{kept:,.0f} of {thrown:,.0f} were kept. In the long run it is 1 in {k}.",
            moral="The misfit multiplies over the axes, so the share falls exponentially.",
        ),
    ],
)
