"""Which method suits which problem."""

from sampling_lab.lessons.compare import grids, mean_field, race
from sampling_lab.lessons.lesson import Experiment, Lesson

METHODS = ["Rejection", "Weighting", "Gibbs"]

LESSON = Lesson(
    path="compare",
    title="Compare",
    views=[race.VIEW, grids.VIEW, mean_field.VIEW],
    experiments=[
        Experiment(
            id="common",
            name="Common evidence",
            view="race",
            question="The grass is wet, as on {evidence} of days. How will rejection's error "
            "compare with the best?",
            choices=["Ten times as large", "Much the same"],
            answer=1,
            notice="Rejection keeps {kept} of its samples, so little is wasted. "
            "With common evidence, the simplest method is hard to beat.",
        ),
        Experiment(
            id="rare-root",
            name="Rare evidence at a root",
            view="race",
            settings={"network": "burglary", "evidence": "Earthquake=yes", "query": "MaryCalls"},
            question="An earthquake has struck, which had a chance of {evidence}. Which method "
            "will fall far behind?",
            choices=METHODS,
            answer=0,
            notice="Rejection keeps {kept} of its samples. Weighting just sets the root and draws "
            "what follows: every weight is the same, so nothing is wasted.",
        ),
        Experiment(
            id="leaves",
            name="Unusual evidence at the leaves",
            view="race",
            settings={"network": "asia", "evidence": "xray=yes,dysp=yes", "query": "smoke"},
            question="A patient has two symptoms, as {evidence} of patients do. Which method "
            "will win?",
            choices=METHODS,
            answer=2,
            notice="Weighting draws the causes before it meets the symptoms, so its effective "
            "sample size (ESS) is {ess} of its samples. Gibbs lets the symptoms steer the causes.",
        ),
        Experiment(
            id="rare-leaves",
            name="Rare evidence at the leaves",
            view="race",
            settings={
                "network": "burglary",
                "evidence": "JohnCalls=yes,MaryCalls=yes",
                "query": "Burglary",
            },
            question="Both neighbours call, a chance of {evidence}. Weighting keeps every "
            "sample. Its error will be…",
            choices=["Near rejection's", "Near that of Gibbs"],
            answer=0,
            notice="Nearly all weighted samples have no alarm and weigh next to nothing, so only "
            "{ess} count. Rejection keeps {kept}. Gibbs stays where the evidence is likely.",
        ),
        Experiment(
            id="grids",
            name="Why sample at all?",
            view="grids",
            question="How much work is the exact answer on {variables} variables, beside "
            "{samples:,} samples?",
            choices=["Less work", "A hundred times more", "A million times more"],
            answer=2,
            notice="Exact: {work:.1e} table entries, over twice as many with each row. Sampling: "
            "{draws:,} draws, in step with the number of variables, and its error bar has not "
            "grown.",
        ),
        *mean_field.EXPERIMENTS,
    ],
)
