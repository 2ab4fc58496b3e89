"""Guarantees: how many samples make an estimate trustworthy, and when that number is small."""

import math

from sampling_lab import kit
from sampling_lab.lessons.guarantees import chernoff, dnf

LESSON = kit.Lesson(
    path="guarantees",
    title="Guarantees",
    cover=kit.Cover(
        "Calculate how many samples are enough for an accurate estimate.",
        "really-enough",
        "landings",
        3000,
    ),
    methods=[
        kit.Method(
            "Chernoff bound",
            "chernoff",
            suits=r"Estimating a probability $\mu$ to within $\varepsilon\mu$, with failure "
            r"probability at most $\delta$",
            formula=r"$m \ge 3 \ln(2/\delta) / (\varepsilon^2 \mu)$",
            cost="It needs $m$ independent samples",
            failure=r"If $\mu$ is very small, the number of samples is very large",
        ),
        kit.Method(
            "Karp–Luby algorithm",
            "karp-luby",
            suits="Counting the satisfying assignments of a DNF formula (an OR of AND clauses)",
            formula="Sample a clause and an assignment that satisfies it. Accept the pair if no "
            "earlier clause is satisfied",
            cost="With $t$ clauses, the acceptance rate is at least $1/t$",
            failure="The assignments that satisfy each clause must be easy to count and to sample",
        ),
    ],
    views=[chernoff.VIEW, dnf.VIEW],
    experiments=[
        kit.Experiment(
            "chernoff",
            "The Chernoff bound",
            words="Chernoff bound, Hoeffding bound, concentration inequality, sample complexity, "
            "epsilon-delta approximation",
            question="A run fails if its relative error is {epsilon:.0%} or more. With m = "
            "{chernoff:,} samples, the Chernoff bound guarantees a failure probability of at most "
            "{delta:.0%}. How many of {runs:,} runs will fail?",
            choices=["None", "About five", "About {allowed:.0f}"],
            usual=0,
            judge=lambda run: kit.nearest_in_size(run.failed, [0.1, 4, run.allowed]),
            result="In this experiment, {failed} of the {runs:,} runs failed. The exact failure "
            "probability is {failure:.2g}, far below the guaranteed limit of {delta:.0%}.",
            moral="The Chernoff bound gives a number of samples that is certainly enough. A much "
            "smaller number is often enough too.",
        ),
        kit.Experiment(
            "really-enough",
            "Far fewer samples",
            words="loose bound",
            settings={"samples": "enough"},
            question="The Chernoff bound requires {chernoff:,} samples, but we give each run only "
            "{enough:,}. A run fails if its relative error is {epsilon:.0%} or more. How many of "
            "{runs:,} runs will fail?",
            choices=["Almost none", "A few dozen", "Several hundred"],
            usual=1,
            judge=lambda run: kit.nearest_in_size(run.failed, [3, 40, 400]),
            result="In this experiment, {failed} of the {runs:,} runs failed. The exact failure "
            "probability is {failure:.1%}.",
            moral="For this μ, the failure probability is at most δ = {delta:.0%} whenever m is "
            "{enough:,} or more. The Chernoff bound overestimates the failure probability, so it "
            "asks for more samples than we need.",
        ),
        kit.Experiment(
            "rare-event",
            "A rare event",
            words="relative error",
            settings={"mu": chernoff.BOTH_NEIGHBOURS_CALL},
            question="We now estimate a small probability, μ = {mu:.2g}. The allowed relative "
            "error ε and the allowed failure probability δ stay the same. As μ gets smaller, how "
            "does the required number of samples m grow?",
            choices=["m does not grow", "In proportion to ln(1/μ)", "In proportion to 1/μ"],
            usual=2,
            judge=lambda run: kit.nearest_in_size(
                run.chernoff / run.for_darts, [1, -math.log(run.mu), 1 / run.mu]
            ),
            result="The Chernoff bound requires {chernoff:,} samples for μ = {mu:.2g}, but only "
            f"{{for_darts:,}} samples for μ = {chernoff.DART_HITS_CIRCLE:.2g}.",
            moral="To get a small relative error, we need many samples in which the event occurs. "
            "On average, the event occurs once in every 1/μ samples. So the number of samples that "
            "we need is proportional to 1/μ.",
        ),
        kit.Experiment(
            "dnf-naive",
            "Count satisfying assignments",
            words="DNF counting, disjunctive normal form, satisfying assignments, solutions of a "
            "formula",
            view="dnf",
            question="We want to count the assignments that satisfy this formula. We estimate the "
            "count by testing {n:,} random assignments. Will the error of the estimate be less "
            "than a third of the exact count?",
            choices=["Yes, the error will be smaller", "No, the error will be larger"],
            usual=0,
            judge=lambda run: int(abs(run.count.value / run.count_exact - 1) > 1 / 3),
            result="The estimate is {count}, and the exact count is {count_exact:,}.",
            moral="Here {naive_mu:.0%} of all assignments satisfy the formula, so the samples "
            "include many satisfying assignments. The next experiment uses longer clauses, which "
            "are harder to satisfy.",
        ),
        kit.Experiment(
            "dnf-long-clauses",
            "Long clauses",
            words="RAS, randomised approximation scheme",
            view="dnf",
            settings={"length": 20},
            question="This formula has {count_exact:,} satisfying assignments, but each clause "
            "fixes the values of many variables. We test {n:,} random assignments. How many of "
            "them will satisfy the formula?",
            choices=["Several hundred", "A few", "None"],
            usual=2,
            judge=lambda run: kit.nearest_in_size(run.counted, [300, 3, 0.1]),
            result="The formula was satisfied by {counted:,} of the {n:,} samples. Only 1 "
            "assignment in {one_in:,.0f} satisfies the formula.",
            moral="If each clause fixes one more variable, a random assignment is about half as "
            "likely to satisfy the formula. We then need twice as many samples. So the number of "
            "samples grows exponentially with the clause length.",
        ),
        kit.Experiment(
            "karp-luby",
            "The Karp–Luby algorithm",
            words="FPRAS, Karp-Luby, fully polynomial randomized approximation scheme, union of "
            "sets",
            view="dnf",
            settings={"length": 20, "method": "karp-luby"},
            keeps_example=True,
            question="The Karp–Luby algorithm chooses a clause, and samples an assignment that "
            "satisfies it. It rejects the sample if the assignment also satisfies an earlier "
            "clause. What fraction of the samples will it accept?",
            choices=["More than 1 in {clauses}", "About 1 in a thousand", "About 1 in a million"],
            usual=0,
            judge=lambda run: run.share > 1 / run.clauses,
            result="This run accepted {share:.0%} of its samples.",
            moral="An assignment can be sampled with at most {clauses} different clauses, all "
            "equally likely. We accept it with the first of those clauses. So the acceptance "
            "probability is at least 1/{clauses}, however long the clauses are. This makes the "
            "algorithm fast: it is a fully polynomial randomised approximation scheme (FPRAS).",
        ),
    ],
)
