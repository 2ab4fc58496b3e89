"""Which method suits which problem."""

from sampling_lab import kit
from sampling_lab.lessons.compare import grids, mean_field, race

METHODS = ["Rejection sampling", "Likelihood weighting", "Gibbs sampling"]

LESSON = kit.Lesson(
    path="compare",
    title="Compare",
    cover=kit.Cover(
        "Compare samplers with each other, and with exact and variational methods.",
        "leaves",
        "errors",
        241,
    ),
    methods=[
        kit.Method(
            "Mean-field (variational)",
            "mean-field",
            suits="A fast approximation with no random error",
            formula=r"For each $i$ in turn, set $q_i \propto \exp E_{q}[\log p \mid z_i]$",
            cost="Usually a small number of sweeps",
            failure="It usually underestimates the variance, and more sweeps do not help",
        ),
    ],
    views=[race.VIEW, grids.VIEW, mean_field.VIEW],
    experiments=[
        kit.Experiment(
            "common",
            "Probable evidence",
            words="which sampler, benchmark, common evidence",
            question="We observe that the grass is wet. This evidence has probability {evidence}. "
            "Rejection sampling rejects every sample in which the grass is dry. How large will its "
            "error be, compared with the error of the best method?",
            choices=["About ten times as large", "About the same"],
            usual=1,
            judge=lambda run: kit.nearest_in_size(run.errors[0] / run.errors.min(), [10, 1]),
            result="{final_errors} Rejection sampling accepted {kept} of its samples.",
            moral="When the evidence is probable, few samples are rejected, so rejection sampling "
            "works about as well as the other methods.",
        ),
        kit.Experiment(
            "rare-root",
            "Rare evidence at a root",
            words="upstream evidence",
            settings={"network": "burglary", "evidence": "Earthquake=yes", "query": "MaryCalls"},
            question="We observe an earthquake, which has probability {evidence}. Earthquake is a "
            "root of the network: no arrow points to it. Which method will have the largest error?",
            choices=METHODS,
            usual=0,
            judge=lambda run: int(run.errors.argmax()),
            result="{final_errors} Rejection sampling accepted {kept} of its samples.",
            moral="Likelihood weighting sets Earthquake to “yes” in every sample, and samples the "
            "other variables. Every sample gets the same weight, P(earthquake), so no sample is "
            "wasted.",
        ),
        kit.Experiment(
            "leaves",
            "Unusual evidence at the leaves",
            words="diagnosis",
            settings={"network": "asia", "evidence": "xray=yes,dysp=yes", "query": "smoke"},
            question="A patient has an abnormal X-ray and is short of breath. This evidence has "
            "probability {evidence}. Both observed variables are leaves: no arrow starts from "
            "them. Which method will have the smallest error?",
            choices=METHODS,
            usual=2,
            judge=lambda run: run.winners[0] if len(run.winners) == 1 else None,
            result="{outcome}",
            moral="Likelihood weighting samples the diseases without using the symptoms. Most "
            "samples make the symptoms improbable, and get a small weight. In effect, only {ess} "
            "of the samples are useful (the effective sample size). Gibbs sampling does use the "
            "symptoms.",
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
            question="John and Mary both call to report an alarm. This evidence has probability "
            "{evidence}. Likelihood weighting rejects no samples. Will its error be closer to the "
            "error of rejection sampling, or of Gibbs sampling?",
            choices=["Closer to rejection sampling", "Closer to Gibbs sampling"],
            usual=0,
            judge=lambda run: kit.nearest_in_size(run.errors[1], run.errors[[0, 2]]),
            result="{final_errors}",
            moral="In likelihood weighting, the alarm is off in almost every sample. The calls are "
            "then improbable, so the sample gets a tiny weight. In effect, only {ess} of the "
            "samples are useful. Gibbs sampling takes the calls into account when it samples "
            "Alarm.",
        ),
        kit.Experiment(
            "grids",
            "Why sample at all?",
            words="exact or approximate inference",
            view="grids",
            question="The largest grid has {variables} variables. How much work does variable "
            "elimination need for the exact answer, compared with making {samples:,} samples of "
            "the whole grid?",
            choices=[
                "Less work than sampling",
                "About 100 times as much",
                "About a million times as much",
            ],
            usual=2,
            judge=lambda run: kit.nearest_in_size(run.work / run.draws, [0.5, 100, 1e6]),
            result="Variable elimination would calculate {work:,} table entries. Sampling "
            "generates only {draws:,} random values.",
            moral="The work of elimination grows exponentially with the number of rows in the "
            "grid. The work of sampling is only proportional to the number of variables.",
        ),
        kit.Experiment(
            "mean-field",
            "Mean-field compared with Gibbs",
            words="variational inference, mean field, KL divergence, ELBO, coordinate ascent",
            view="mean-field",
            question="The approximation q starts with two errors: its mean is wrong, and its "
            "variance is smaller than the variance of the target p. The mean-field method updates "
            "q again and again. Which errors will the updates correct?",
            choices=["Only the mean", "Only the variance", "Both the mean and the variance"],
            usual=0,
            judge=lambda run: max(abs(run.m1), abs(run.m2)) < 0.01 and run.variance < 0.5,
            result="For z₁, the approximation ends with mean {m1:.2f} and variance {variance:.2f}. "
            "The exact mean is 0, and the exact variance is 1. Gibbs sampling estimates the "
            "variance as {gibbs_variance}.",
            moral="The target p is high only in a narrow diagonal band. But q makes z₁ and z₂ "
            "independent, so its shape cannot be diagonal. To keep most of its probability where p "
            "is high, q must have a small variance.",
        ),
    ],
)
