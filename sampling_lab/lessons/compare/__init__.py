"""Which method suits which problem."""

from sampling_lab import kit
from sampling_lab.lessons.compare import grids, mean_field, race

METHODS = ["Rejection", "Weighting", "Gibbs"]

LESSON = kit.Lesson(
    path="compare",
    title="Compare",
    cover=kit.Cover(
        "Samplers race, beside exact and variational methods.", "leaves", "errors", 241
    ),
    methods=[
        kit.Method(
            "Mean-field (variational)",
            "mean-field",
            suits="A quick fit, with no noise",
            formula=r"In turn, $q_i \propto \exp E_{q}[\log p \mid z_i]$",
            cost="A few sweeps",
            failure="Too narrow, and more work does not mend that",
        ),
    ],
    views=[race.VIEW, grids.VIEW, mean_field.VIEW],
    experiments=[
        kit.Experiment(
            "common",
            "Common evidence",
            words="which sampler, benchmark",
            question="The grass is wet, as on {evidence} of days. How will rejection's error "
            "compare with the best?",
            choices=["Ten times as large", "Much the same"],
            usual=1,
            judge=lambda run: kit.nearest_in_size(run.errors[0] / run.errors.min(), [10, 1]),
            result="Rejection kept {kept} of its samples. {outcome}",
            moral="With common evidence, the simplest method is hard to beat.",
        ),
        kit.Experiment(
            "rare-root",
            "Rare evidence at a root",
            words="upstream evidence",
            settings={"network": "burglary", "evidence": "Earthquake=yes", "query": "MaryCalls"},
            question="An earthquake has struck, which had a chance of {evidence}. Which method "
            "will fall far behind?",
            choices=METHODS,
            usual=0,
            judge=lambda run: int(run.errors.argmax()),
            result="Rejection kept {kept} of its samples.",
            moral="Weighting just sets the root and draws what follows: every weight is the "
            "same, so nothing is wasted.",
        ),
        kit.Experiment(
            "leaves",
            "Unusual evidence at the leaves",
            words="diagnosis",
            settings={"network": "asia", "evidence": "xray=yes,dysp=yes", "query": "smoke"},
            question="A patient has two symptoms, as {evidence} of patients do. Which method "
            "will win?",
            choices=METHODS,
            usual=2,
            judge=lambda run: run.winners[0] if len(run.winners) == 1 else None,
            result="{outcome}",
            moral="Weighting draws the causes before it meets the symptoms, so only {ess} of "
            "its samples count. Gibbs lets the symptoms steer the causes.",
        ),
        kit.Experiment(
            "rare-leaves",
            "Rare evidence at the leaves",
            words="low-probability evidence",
            settings={
                "network": "burglary",
                "evidence": "JohnCalls=yes,MaryCalls=yes",
                "query": "Burglary",
            },
            question="Both neighbours call, a chance of {evidence}. Weighting keeps every "
            "sample. Its error will be…",
            choices=["Near rejection's", "Near that of Gibbs"],
            usual=0,
            judge=lambda run: kit.nearest_in_size(run.errors[1], run.errors[[0, 2]]),
            result="Rejection kept {kept} of its samples, and weighting's were worth {ess}.",
            moral="Nearly all have no alarm and weigh next to nothing. Gibbs stays where the "
            "evidence is likely.",
        ),
        kit.Experiment(
            "grids",
            "Why sample at all?",
            words="exact or approximate inference",
            view="grids",
            question="How much work is the exact answer on {variables} variables, beside "
            "{samples:,} samples?",
            choices=["Less work", "A hundred times more", "A million times more"],
            usual=2,
            judge=lambda run: kit.nearest_in_size(run.work / run.draws, [0.5, 100, 1e6]),
            result="Exact: {work:.1e} table entries. Sampling: {draws:,} draws.",
            moral="The first more than doubles with each row. The second keeps in step with the "
            "number of variables.",
        ),
        kit.Experiment(
            "mean-field",
            "Mean-field beside Gibbs",
            words="variational inference, mean field, KL divergence, ELBO, coordinate ascent",
            view="mean-field",
            question="The fit q to the target p is off centre and too narrow. What will sweeps "
            "mend?",
            choices=["Its centre", "Its width", "Both"],
            usual=0,
            judge=lambda run: max(abs(run.m1), abs(run.m2)) < 0.01 and run.variance < 0.5,
            result="Mean-field's variance ends at {variance:.2f}, for the true 1. Gibbs gives "
            "{gibbs_variance}.",
            moral="Mean-field finds the mean without noise. Gibbs is noisy, but right in the "
            "limit.",
        ),
    ],
)
