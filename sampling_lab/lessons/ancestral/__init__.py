"""Ancestral sampling in a Bayesian network, without evidence and with it."""

import sampling_core as sc
from sampling_lab.kit import Cover, Experiment, Lesson, Method, agrees, nearest, nearest_in_size
from sampling_lab.lessons.ancestral import evidence, prior

BOTH_CALL: dict[str, str | float] = {
    "network": "burglary",
    "evidence": "JohnCalls=yes,MaryCalls=yes",
    "query": "Burglary",
    "samples": 20_000,
}
GIVEN_RAIN = sc.exact_posterior(sc.example_network("sprinkler"), "Sprinkler", {"Rain": "yes"})[
    "yes"
]

LESSON = Lesson(
    path="ancestral",
    title="Ancestral sampling",
    short_title="Ancestral",
    is_core=True,
    by_hand="parents-first",
    cover=Cover(
        "Sample a network, parents first, with or without evidence.", "parents-first", "graph", 6
    ),
    methods=[
        Method(
            "Ancestral",
            "parents-first",
            suits="A Bayesian network with no evidence",
            formula=r"Parents first, draw $x_i \sim p(x_i \mid \text{parents})$",
            cost="One draw per variable for each sample",
            failure="Rare states hardly come up",
        ),
        Method(
            "Rejecting on evidence",
            "rejection",
            suits="Common evidence $e$",
            formula="Keep the samples that agree with $e$",
            cost="$1/p(e)$ passes for each sample",
            failure="Rare evidence leaves nothing",
        ),
        Method(
            "Likelihood weighting",
            "weighting",
            suits="Evidence on variables that are drawn early",
            formula=r"Hold $e$ fixed, and weigh: $w = \prod_j p(e_j \mid \text{parents})$",
            cost="One pass for each sample",
            failure="Unlikely evidence that comes late gives a few samples all the weight",
        ),
    ],
    views=[prior.VIEW, evidence.VIEW],
    experiments=[
        Experiment(
            "parents-first",
            "Parents first",
            words="ancestral sampling, forward sampling, prior sampling, direct sampling, logic "
            "sampling, topological order, Bayesian network, Bayes net, belief network, "
            "directed graphical model, conditional probability table, CPT",
            question="No table gives P(WetGrass = yes). What must we do to estimate it?",
            choices=["Count wet samples", "Average its table", "Weigh samples"],
            usual=0,
            judge=lambda run: agrees(run.estimate, run.exact),
            result="The share of wet samples is {estimate}, against the exact {exact:.3f}.",
            moral="Each row was used as often as the parents selected it, so counting is enough.",
        ),
        Experiment(
            "rare-state",
            "A rare state",
            words="small probability, relative error",
            settings={"network": "burglary", "query": "Burglary"},
            question="P(Burglary) is {exact:.3f}. How near will {samples:,} samples get to that?",
            choices=["Within about 1%", "Within about 10%", "50% off, or more"],
            usual=2,
            judge=lambda run: nearest(abs(run.hits / run.expected_hits - 1), [0, 0.1, 0.5]),
            result="Burglaries in this run: {hits:,}, where {expected_hits:.0f} are expected.",
            moral="Only those count, so one more or one fewer changes the estimate greatly.",
        ),
        Experiment(
            "rejection",
            "Reject on evidence",
            words="rejection sampling in a network, evidence, conditioning, posterior, "
            "probabilistic logic sampling",
            view="evidence",
            settings={"seed": 2},
            question="We want the chance of rain, having seen Sprinkler = yes, so we reject "
            "samples that differ. What share is kept?",
            choices=["Half of them", "P(Sprinkler = yes)", "P(Sprinkler = yes | Rain)"],
            usual=1,
            judge=lambda run: nearest(run.share, [0.5, run.p_evidence, GIVEN_RAIN]),
            result="This run kept {share:.1%}, and P(Sprinkler = yes) is {p_evidence:.1%}.",
            moral="Rejecting adds no bias, only noise. But evidence that happens once in 1,000 "
            "times would waste the other 999.",
        ),
        Experiment(
            "weighting",
            "Likelihood weighting",
            words="likelihood weighted sampling, evidence weighting, mutilated network",
            view="evidence",
            settings={
                "method": "weighting",
                "evidence": "Cloudy=yes,WetGrass=yes",
                "query": "Sprinkler",
            },
            question="Cloudy and WetGrass are fixed at yes, so a sample's weight is "
            "P(Cloudy = yes) × P(WetGrass = yes | its parents). Which samples have weight 0?",
            choices=["All with no rain", "All with no sprinkler", "Those lacking both"],
            usual=2,
            judge=lambda run: run.weightless.get("Rain") == run.weightless.get("Sprinkler") == "no",
            result="{zeros:,} of the {samples:,} samples weigh 0: with no water, the grass is "
            "never wet.",
            moral="All the rest count, by their weights. Rejecting would lose more, since it also "
            "waits for the evidence to come up by luck.",
        ),
        Experiment(
            "clamping",
            "Just clamp it (broken)",
            words="clamping, intervention, do-operator",
            view="evidence",
            settings={"method": "clamping"},
            question="Clamp Sprinkler = yes and skip the weights. Where does P(Rain = yes) go?",
            choices=["To the posterior", "To the prior", "It never settles"],
            usual=1,
            judge=lambda run: nearest(run.estimate.value, [run.exact, run.limit]),
            result="It ends at {estimate}. The prior is {limit:.2f}, and the posterior "
            "{exact:.2f}.",
            moral="A running sprinkler hints at a clear sky, and only the weights carry that "
            "hint up to Cloudy.",
        ),
        Experiment(
            "rare-evidence",
            "Rare evidence: reject",
            words="unlikely evidence, burglary alarm",
            view="evidence",
            settings=BOTH_CALL,
            question="John and Mary both call. How many of {samples:,} samples will agree?",
            choices=["A few dozen", "A few hundred", "A few thousand"],
            usual=0,
            judge=lambda run: nearest_in_size(run.kept, [30, 300, 3000]),
            result="{kept:,} samples are kept.",
            moral="P(evidence) is {p_evidence:.2%}, and the estimate rests on those few alone.",
        ),
        Experiment(
            "rare-weights",
            "Rare evidence: weigh",
            words="downstream evidence",
            view="evidence",
            settings=BOTH_CALL | {"method": "weighting"},
            question="Both call, and weighting keeps all {samples:,} samples. What are they worth?",
            choices=["Nearly all of them", "About half", "Under 1%"],
            usual=2,
            judge=lambda run: 2 if run.ess_share < 0.01 else nearest(run.ess_share, [1, 0.5]),
            result="They are worth {ess:,.0f}, or {ess_share:.2%}.",
            moral="The few samples with an alarm carry most of the weight, and the estimate "
            "jumps at each.",
        ),
    ],
)
