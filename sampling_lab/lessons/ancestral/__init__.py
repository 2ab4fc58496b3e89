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
SPRINKLER = sc.example_network("sprinkler")
GIVEN_RAIN = sc.exact_posterior(SPRINKLER, "Sprinkler", {"Rain": "yes"})["yes"]
ROW_AVERAGE = SPRINKLER["WetGrass"].rows[:, 0].mean()

LESSON = Lesson(
    path="ancestral",
    title="Ancestral sampling",
    short_title="Ancestral",
    is_core=True,
    by_hand="parents-first",
    cover=Cover(
        "Sample each variable of a Bayesian network after its parents.", "parents-first", "graph", 6
    ),
    methods=[
        Method(
            "Ancestral",
            "parents-first",
            suits="A Bayesian network with no evidence",
            formula=r"Sample in topological order: $x_i \sim p(x_i \mid \text{parents})$",
            cost="One pass through the network for each sample",
            failure="A rare value appears in very few samples",
        ),
        Method(
            "Rejecting on evidence",
            "rejection",
            suits="Evidence $e$ that has a high probability",
            formula="Accept only the samples that agree with $e$",
            cost="On average, $1/p(e)$ passes for each accepted sample",
            failure="If the evidence is rare, almost every sample is rejected",
        ),
        Method(
            "Likelihood weighting",
            "weighting",
            suits="Evidence on variables that are sampled early",
            formula=r"Clamp $e$, and use the weight $w = \prod_j p(e_j \mid \text{parents})$",
            cost="One pass through the network for each sample",
            failure="If the evidence is rare and its variables come last, a few samples get almost "
            "all the weight",
        ),
    ],
    views=[prior.VIEW, evidence.VIEW],
    experiments=[
        Experiment(
            "parents-first",
            "Parents first",
            words="ancestral sampling, forward sampling, prior sampling, direct sampling, logic "
            "sampling, topological order, Bayesian network, Bayes net, belief network, "
            "directed graphical model, conditional probability table, CPT, marginal probability",
            question="The CPT of WetGrass has four rows, and each row gives a probability of wet "
            "grass. As the number of samples grows, what will the fraction of samples with wet "
            "grass converge to?",
            choices=[
                "The simple average of the rows",
                "A weighted average of the rows",
                "The row that is used most often",
            ],
            usual=1,
            judge=lambda run: agrees(run.estimate, run.exact),
            result="The fraction with wet grass is {estimate}, and the exact P(WetGrass = yes) is "
            f"{{exact:.3f}}. The simple average of the rows is {ROW_AVERAGE:.2f}.",
            moral="The values of Sprinkler and Rain select a row, and some rows are selected more "
            "often than others. So the fraction converges to a weighted average of the rows. A "
            "row's weight is the probability that a sample selects that row.",
        ),
        Experiment(
            "rare-state",
            "A rare event",
            words="small probability, relative error, rare state",
            shows="graph table estimate finished",
            settings={"network": "burglary", "query": "Burglary"},
            question="The probability of a burglary is {exact:.3f}. We estimate it from "
            "{samples:,} samples. How large will the error of our estimate be, as a percentage of "
            "the exact probability?",
            choices=["About 1% or less", "About 10%", "50% or more"],
            usual=2,
            judge=lambda run: nearest(abs(run.hits / run.expected_hits - 1), [0, 0.1, 0.5]),
            result="The number of samples with a burglary is {hits:,}, and the expected number is "
            "{expected_hits:.0f}. So the error of our estimate is {relative_error:.0%} of the "
            "exact probability.",
            moral="The estimate is based on very few burglaries, so one extra burglary would "
            "change it greatly.",
        ),
        Experiment(
            "rejection",
            "Rejection with evidence",
            words="rejection sampling in a network, evidence, conditioning, posterior, "
            "probabilistic logic sampling, reject on evidence",
            shows="graph table stack kept estimate",
            view="evidence",
            settings={"seed": 2},
            question="We observe Sprinkler = yes, and we want the probability of rain. We reject "
            "every sample that has Sprinkler = no. What fraction of the samples will be accepted?",
            choices=["One half", "P(Sprinkler = yes)", "P(Sprinkler = yes | Rain = yes)"],
            usual=1,
            judge=lambda run: nearest(run.share, [0.5, run.p_evidence, GIVEN_RAIN]),
            result="This run accepted {share:.1%} of its samples, and P(Sprinkler = yes) is "
            "{p_evidence:.1%}.",
            moral="A sample is accepted only if its sampled values agree with the evidence. So "
            "the expected fraction of accepted samples is the probability of the evidence. If the "
            "evidence is improbable, most samples are rejected.",
        ),
        Experiment(
            "weighting",
            "Likelihood weighting",
            words="likelihood weighted sampling, evidence weighting, mutilated network",
            shows="graph table stack kept estimate",
            view="evidence",
            settings={
                "method": "weighting",
                "evidence": "Cloudy=yes,WetGrass=yes",
                "query": "Sprinkler",
            },
            question="We clamp Cloudy and WetGrass to yes. The weight of a sample is "
            "P(Cloudy = yes) × P(WetGrass = yes | Sprinkler, Rain). Which samples will have "
            "weight 0?",
            choices=[
                "All samples with no rain",
                "All samples with no sprinkler",
                "Samples with no rain and no sprinkler",
            ],
            usual=2,
            judge=lambda run: run.weightless.get("Rain") == run.weightless.get("Sprinkler") == "no",
            result="Of the {samples:,} samples, {zeros:,} have weight 0.",
            moral="If Sprinkler = no and Rain = no, the grass is never wet. For these samples, "
            "P(WetGrass = yes | Sprinkler, Rain) is 0, so the weight is 0. A sample with weight 0 "
            "has no effect on the estimate.",
        ),
        Experiment(
            "clamping",
            "Clamping only (broken)",
            words="clamping, intervention, do-operator",
            view="evidence",
            settings={"method": "clamping"},
            question="We clamp Sprinkler to yes, but we do not weight the samples. What will the "
            "fraction of samples with rain converge to?",
            choices=[
                "The posterior probability of rain",
                "The prior probability of rain",
                "It will not converge",
            ],
            usual=1,
            judge=lambda run: nearest(run.estimate.value, [run.exact, run.limit]),
            result="The fraction with rain is {estimate}. The prior P(Rain = yes) is {limit:.2f}, "
            "and the posterior P(Rain = yes | Sprinkler = yes) is {exact:.2f}.",
            moral="The sprinkler is used mostly on clear days, so Sprinkler = yes makes rain less "
            "probable. But we sample Cloudy without using the evidence, and Cloudy is the only "
            "parent of Rain. So without weights, the evidence has no effect on Rain.",
        ),
        Experiment(
            "rare-evidence",
            "Rare evidence: rejection",
            words="unlikely evidence, burglary alarm",
            shows="graph table kept estimate",
            view="evidence",
            settings=BOTH_CALL,
            question="Your burglar alarm rarely rings. When it does, your neighbours John and "
            "Mary may call you. We observe that both of them call. How many of {samples:,} "
            "samples will agree with this evidence?",
            choices=["About 30", "About 300", "About 3,000"],
            usual=0,
            judge=lambda run: nearest_in_size(run.kept, [30, 300, 3000]),
            result="Only {kept:,} samples agree with the evidence and are accepted.",
            moral="The probability of the evidence is {p_evidence:.2%}. Our estimate of "
            "P(Burglary = yes | evidence) uses only the few accepted samples, so it is not "
            "precise.",
        ),
        Experiment(
            "rare-weights",
            "Rare evidence: weighting",
            words="downstream evidence",
            shows="graph table result estimate ess",
            view="evidence",
            settings=BOTH_CALL | {"method": "weighting"},
            question="John and Mary both report your alarm. This evidence is rare. We take "
            "{samples:,} weighted samples. The effective sample size (ESS) is a rough guide to how "
            "many unweighted samples would be as useful. What will the ESS be?",
            choices=["Nearly {samples:,}", "About half of {samples:,}", "Under 1% of {samples:,}"],
            usual=2,
            judge=lambda run: 2 if run.ess_share < 0.01 else nearest(run.ess_share, [1, 0.5]),
            result="The effective sample size is {ess:,.0f}, which is {ess_share:.2%} of the "
            "number of samples.",
            moral="A sample's weight is the probability of the evidence, given the sampled value "
            "of Alarm. This probability is far higher if Alarm = yes. So the few samples with "
            "Alarm = yes get most of the total weight. The estimate jumps each time that one of "
            "these samples appears.",
        ),
    ],
)
