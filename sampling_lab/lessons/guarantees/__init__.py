"""Guarantees: how many samples make an estimate trustworthy, and when that number is small."""

import math

from sampling_lab import kit
from sampling_lab.lessons.guarantees import chernoff, dnf

LESSON = kit.Lesson(
    path="guarantees",
    title="Guarantees",
    cover=kit.Cover("How many samples are enough?", "really-enough", "landings", 3000),
    methods=[
        kit.Method(
            "Chernoff's bound",
            "chernoff",
            suits=r"A promise: within $\varepsilon\mu$, but for a chance $\delta$",
            formula=r"$m \ge 3 \ln(2/\delta) / (\varepsilon^2 \mu)$",
            cost="$m$ samples",
            failure=r"A tiny probability $\mu$ needs too many",
        ),
        kit.Method(
            "Karp and Luby",
            "karp-luby",
            suits="Counting the solutions of a DNF formula",
            formula="Draw a clause and a solution of it; count first clauses only",
            cost=r"$\mu \ge 1/\text{clauses}$",
            failure="It needs sets that are easy to count and to sample",
        ),
    ],
    views=[chernoff.VIEW, dnf.VIEW],
    experiments=[
        kit.Experiment(
            "chernoff",
            "Chernoff's promise",
            words="Chernoff bound, Hoeffding bound, concentration inequality, sample complexity, "
            "epsilon-delta approximation",
            question="With m = {chernoff:,} samples, at most {delta:.0%} of runs may miss the "
            "band. How many of {runs:,} will?",
            choices=["None", "A handful", "About {allowed:.0f}"],
            usual=0,
            judge=lambda run: kit.nearest_in_size(run.failed, [0.1, 4, run.allowed]),
            result="{failed} missed. The exact chance is {failure:.2g}, against the promised "
            "{delta:.0%}.",
            moral="The bound says what is enough, not what is needed.",
        ),
        kit.Experiment(
            "really-enough",
            "Far fewer samples",
            words="loose bound",
            settings={"samples": "enough"},
            question="Use {enough:,} samples where Chernoff asks for {chernoff:,}. "
            "How many of {runs:,} runs will miss?",
            choices=["Hardly any", "Dozens", "Hundreds"],
            usual=1,
            judge=lambda run: kit.nearest_in_size(run.failed, [3, 40, 400]),
            result="{failed} of {runs:,} missed, and the exact chance is {failure:.1%}.",
            moral="Every m from {enough:,} on keeps the promise, for this μ.",
        ),
        kit.Experiment(
            "rare-event",
            "A rare event",
            words="relative error",
            settings={"mu": chernoff.BOTH_NEIGHBOURS_CALL},
            question="Now μ = {mu:.2g}: both neighbours call, in the burglary network. "
            "How does m grow as μ shrinks?",
            choices=["Not at all", "Like ln(1/μ)", "Like 1/μ"],
            usual=2,
            judge=lambda run: kit.nearest_in_size(
                run.chernoff / run.for_darts, [1, -math.log(run.mu), 1 / run.mu]
            ),
            result="Chernoff asks for {chernoff:,} samples, where darts at a circle took "
            "{for_darts:,}.",
            moral="It is hits that make an estimate precise, and a hit costs 1/μ samples.",
        ),
        kit.Experiment(
            "dnf-naive",
            "Count a formula's solutions",
            words="DNF counting, disjunctive normal form, satisfying assignments",
            view="dnf",
            question="Can {n:,} random tries count this formula's solutions to within a third?",
            choices=["Yes", "No"],
            usual=0,
            judge=lambda run: int(abs(run.count.value / run.count_exact - 1) > 1 / 3),
            result="They give {count}, for the true {count_exact:,}.",
            moral="Solutions make up {naive_mu:.0%} of all assignments, so hits are common. Now "
            "lengthen the clauses.",
        ),
        kit.Experiment(
            "dnf-long-clauses",
            "Long clauses",
            words="RAS, randomised approximation scheme",
            view="dnf",
            settings={"length": 20},
            question="This formula has {count_exact:,} solutions. How many will {n:,} random "
            "tries find?",
            choices=["Hundreds", "A few", "None"],
            usual=2,
            judge=lambda run: kit.nearest_in_size(run.counted, [300, 3, 0.1]),
            result="They found {counted:,}. One assignment in {one_in:,.0f} is a solution.",
            moral="Each extra literal doubles the samples needed: a randomised approximation "
            "scheme (RAS), but not a polynomial one.",
        ),
        kit.Experiment(
            "karp-luby",
            "Karp and Luby's space",
            words="FPRAS, Karp-Luby, fully polynomial randomized approximation scheme, union of "
            "sets",
            view="dnf",
            settings={"length": 20, "method": "karp-luby"},
            question="Draw only solutions, and discard duplicates. What share of draws is left?",
            choices=["Over 1 in {clauses}", "1 in a thousand", "1 in a million"],
            usual=0,
            judge=lambda run: run.share > 1 / run.clauses,
            result="This run has {share:.0%} left.",
            moral="Any {clauses} clauses leave at least 1/{clauses} in the long run. So this is "
            "a fully polynomial randomised approximation scheme (FPRAS).",
        ),
    ],
)
