"""Rejection sampling."""

from sampling_lab import kit
from sampling_lab.lessons.rejection import adaptive, darts, dimension

LESSON = kit.Lesson(
    path="rejection",
    title="Rejection sampling",
    short_title="Rejection",
    is_core=True,
    by_hand="envelope",
    cover=kit.Cover(
        "Propose values from an easy distribution, and accept only some of them.",
        "envelope",
        "darts",
        900,
    ),
    methods=[
        kit.Method(
            "Rejection",
            "envelope",
            suits="Sampling from a density in one or two dimensions",
            formula=r"Sample $z \sim q$, and accept it with probability "
            r"$\tilde p(z) / (k\,q(z))$.",
            cost="On average, $k/Z$ proposals for each accepted sample",
            failure=r"There may be no $k$ with $k\,q \ge \tilde p$ everywhere. In many "
            r"dimensions, $k$ must be very large.",
        ),
    ],
    views=[darts.VIEW, dimension.VIEW, adaptive.VIEW],
    experiments=[
        kit.Experiment(
            "envelope",
            "Darts under an envelope",
            words="rejection sampling, accept-reject, acceptance-rejection, envelope, proposal "
            "distribution, comparison function, von Neumann",
            shows="darts kept share",
            question="Compare the area under the target curve with the area under the envelope. "
            "What fraction of the proposals will be accepted?",
            choices=["About 1 in 10", "About 1 in 3", "About 2 in 3"],
            usual=1,
            judge=lambda run: kit.nearest(run.acceptance, [1 / 10, 1 / 3, 2 / 3]),
            result="This run accepted {acceptance:.1%} of the proposals.",
            moral="The darts are spread uniformly under the envelope. The area under q is 1, so "
            "the area under the envelope is k = {k}. We accept only the darts under the target "
            "curve, whose area is Z = {area}. So the expected fraction accepted (the acceptance "
            "rate) is Z/k = {share_exact:.1%}.",
        ),
        kit.Experiment(
            "loose",
            "A larger k",
            words="acceptance rate, acceptance probability, efficiency",
            shows="darts kept share",
            settings={"lift": 3, "draws": 5000},
            question="We increase k from {smallest} to {k}, so the envelope is now far above the "
            "target. What does the larger k change?",
            choices=["The distribution of the samples", "The acceptance rate", "Both of these"],
            usual=1,
            judge=lambda run: (
                kit.agrees(run.mean, run.mean_exact) and run.acceptance < run.best / 2
            ),
            result="This run accepted {acceptance:.1%} of the proposals. With the smaller k = "
            "{smallest}, we would expect to accept {best:.1%}.",
            moral="The histogram of the accepted samples still matches the target. A larger k "
            "makes the method slower, but the samples are still correct.",
        ),
        kit.Experiment(
            "low",
            "A smaller k (broken)",
            words="bias, envelope too low",
            shows="darts kept mean limit",
            settings={"broken": True},
            question="We reduce k from {smallest} to {k}, so part of the target curve is now "
            "above the envelope. Where will the mean of the accepted samples be?",
            choices=["Left of the exact mean", "At the exact mean", "Right of the exact mean"],
            usual=2,
            judge=lambda run: kit.nearest(run.mean.value - run.mean_exact, [-0.3, 0, 0.3]),
            result="The mean of the accepted samples is {mean}. The exact mean of the target is "
            "{mean_exact:.2f}.",
            moral="No dart can land in the red region above the envelope, so too few samples "
            "come from the left peak. As a result, the mean of the samples is too far to the "
            "right. This error is a bias: taking more samples does not remove it.",
        ),
        kit.Experiment(
            "tails",
            "Heavy tails",
            words="fat tails, no envelope, unbounded ratio",
            shows="curves ratio k",
            settings={"target": "cauchy", "proposal": "gaussian"},
            question="In the shaded regions, the envelope k q is below the target p̃. We now "
            "multiply k by 10, several times. What will happen to the shaded regions?",
            choices=["They will move outwards", "They will disappear", "They will not change"],
            usual=0,
            judge=lambda run: run.fails > run.first_fails,
            result="With the first k that we tried, the envelope is below p̃ where |z| > "
            "{first_fails:.1f}. With k = {k}, the envelope is still below p̃ where |z| > "
            "{fails:.1f}.",
            moral="As |z| grows, q falls to zero faster than p̃ does: we say that q has lighter "
            "tails. The ratio p̃/q grows without limit, so no k is large enough. We need a q with "
            "heavier tails: q must fall to zero at least as slowly as p̃.",
        ),
        kit.Experiment(
            "typed",
            "Type your own target",
            words="formula, custom density, unnormalised target, normalising constant",
            shows="darts kept share",
            settings={"target": "typed", "proposal": "cauchy", "seed": 2},
            question="You can type any formula for p̃. For the curve shown, the area under p̃ "
            "is Z = {area}. The area under the envelope is k = {k}. What fraction of the "
            "proposals will be accepted?",
            choices=["About 10%", "About 40%", "About 90%"],
            usual=1,
            judge=lambda run: kit.nearest(run.acceptance, [0.1, 0.4, 0.9]),
            result="This run accepted {acceptance:.1%} of the proposals. The expected acceptance "
            "rate is Z/k = {share_exact:.1%}.",
            moral="The sampler never uses Z, so the area under your formula does not have to be "
            "1. Try multiplying the formula by 10. The area Z and the smallest valid k both become "
            "10 times larger, so the samples stay the same.",
        ),
        kit.Experiment(
            "drawn",
            "Draw your own target",
            words="freehand, sketch",
            shows="darts kept mean",
            settings={"target": "drawn"},
            question="This target curve was drawn by hand. The proposal distribution q has mean "
            "0. What will the mean of the accepted samples be?",
            choices=["Clearly below 0", "Very close to 0", "Clearly above 0"],
            usual=0,
            judge=lambda run: kit.nearest(run.mean.value, [-0.3, 0, 0.3]),
            result="The mean of the accepted samples is {mean}. The exact mean of the target is "
            "{mean_exact:.2f}.",
            moral="The accepted samples have the distribution of the target, not of q. The method "
            "needs no formula for p̃, because we can read each value p̃(z) from the curve. Now "
            "draw your own curve in the picture.",
        ),
        kit.Experiment(
            "dimension",
            "Many dimensions",
            group="Further topics",
            words="curse of dimensionality, high dimensions",
            view="dimension",
            question="The standard deviation of q is only {excess} larger than that of p. In one "
            "dimension, nearly all proposals are accepted. What fraction will be accepted in "
            "{dimension:,} dimensions?",
            choices=["Nearly all", "About 1 in 100", "About 1 in 20,000"],
            usual=2,
            judge=lambda run: kit.nearest_in_size(run.kept / run.thrown, [1, 1 / 100, 1 / 20_000]),
            result="In {dimension:,} dimensions, this run accepted {kept:,.0f} of {thrown:,.0f} "
            "proposals. On average, 1 proposal in {k} is accepted.",
            moral="We need a constant k such that k q is never below p. Each extra dimension "
            "multiplies the smallest such k by {s}. The acceptance rate is 1/k, so it falls "
            "exponentially as the number of dimensions grows.",
        ),
        kit.Experiment(
            "adaptive",
            "Adaptive rejection",
            words="adaptive rejection sampling, ARS, log-concave, log concave, tangent, piecewise "
            "exponential envelope, Gilks and Wild, squeeze",
            view="adaptive",
            settings={"target": "gamma"},
            keeps_example=True,
            question="The first envelope would reject {first_loss:.0%} of the proposals. As the "
            "envelope adapts, how many of the {n:,} proposals will be rejected?",
            choices=["About 20", "About 100", "About 300"],
            usual=0,
            judge=lambda run: kit.nearest_in_size(run.rejected, [20, 100, 300]),
            result="This run rejected {rejected} of the {n:,} proposals. The last envelope accepts "
            "a proposal with probability {chance:.1%}.",
            moral="Rejections are most likely where the envelope is far above p̃, so new tangents "
            "appear where they help most. Now choose the target “Two close modes”, which is not "
            "log-concave.",
        ),
    ],
)
