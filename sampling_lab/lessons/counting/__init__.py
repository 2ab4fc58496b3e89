"""Counting: tiny probabilities and huge counts as products of ratios."""

from sampling_lab import kit
from sampling_lab.lessons.counting import edges, flips, nested

LESSON = kit.Lesson(
    path="counting",
    title="Counting",
    cover=kit.Cover(
        "Huge counts and tiny chances, as products of ratios.", "nested-regions", "board", 2
    ),
    methods=[
        kit.Method(
            "Product of ratios",
            "nested-regions",
            suits="A huge count, or a tiny probability",
            formula=r"$\Pr(A_n) = \prod_i \Pr(A_i \mid A_{i-1})$, for nested $A_i$",
            cost="A run for each ratio",
            failure="One tiny ratio, or a stage with no sampler",
        ),
    ],
    views=[nested.VIEW, edges.VIEW, flips.VIEW],
    experiments=[
        kit.Experiment(
            "nested-regions",
            "One in a billion",
            words="product of ratios, splitting, subset simulation, telescoping product, nested "
            "events",
            question="The target fills a billionth of the square. Can {total:,} darts measure it?",
            choices=["No, that takes billions", "Yes, roughly"],
            usual=1,
            judge=lambda run: 0.2 < run.product.value / nested.PROBABILITY < 5,
            result="The {stages} shares multiply to {product}.",
            moral="As many plain darts would hit the target once in {plain_runs:,.0f} runs.",
        ),
        kit.Experiment(
            "one-leap",
            "Only two stages",
            words="too few stages",
            settings={"stages": 2},
            question="Take only {stages} stages, to have fewer errors to multiply. Is that better?",
            choices=["Better", "The same", "It fails"],
            usual=2,
            judge=lambda run: bool(run.product.withheld),
            result="{first_kept} of {darts:,} darts reached the first region, which fills "
            "{ratio:.1g} of the square.",
            moral="The method works only if every ratio is large enough to estimate.",
        ),
        kit.Experiment(
            "edge-by-edge",
            "Count edge by edge",
            words="independent sets, approximate counting, self-reducibility, counting from "
            "sampling",
            view="edges",
            question="A new edge rules out the sets that hold both its ends. At most what share?",
            choices=["Nearly all", "A half", "A quarter"],
            usual=2,
            judge=lambda run: kit.nearest(1 - run.lowest, [1, 0.5, 0.25]),
            result="The shares measured run from {lowest:.3f} to {highest:.3f}, and give "
            "{count} for the true {count_exact:,.0f}.",
            moral="No exact share is under 3/4, so each is easy to estimate.",
        ),
        kit.Experiment(
            "big-grid",
            "The 8×8 grid",
            words="hard-core model",
            view="edges",
            settings={"side": 8, "samples": 100_000},
            question="One subset in {one_in:,.0f} is independent. How close will we get?",
            choices=["Within 10%", "Within a factor of 10", "Nowhere near"],
            usual=0,
            judge=lambda run: 0 if run.off < 0.1 else 1 if run.off < 0.9 else 2,
            result="This run is {off:.1%} off the true {count_exact:,.0f}, from {samples:,} "
            "samples per ratio.",
            moral="A simple proof of 10% would ask for {proven:,}.",
        ),
        kit.Experiment(
            "almost-uniform",
            "An almost uniform sampler",
            words="FPAUS, almost uniform sampling, mixing time, total variation distance",
            view="flips",
            question="There are {sets:,} sets with no two neighbours. How many moves make them "
            "about equally likely?",
            choices=["Dozens", "About one per set", "Millions"],
            usual=0,
            judge=lambda run: kit.nearest_in_size(run.mixing, [40, run.sets, 1e6]),
            result="After {mixing} moves the chain is within {tolerance} of uniform.",
            moral="It need not visit every set: it need only forget where it started.",
        ),
        kit.Experiment(
            "skip-refused",
            "Skip refused moves (broken)",
            words="self-loops, lazy chain",
            view="flips",
            settings={"skip": True, "moves": 50_000},
            question="Record no sample when a move is refused. Which sets will come up too often?",
            choices=["Large sets", "Small sets", "Neither"],
            usual=1,
            judge=lambda run: kit.nearest(run.size.value - run.size_exact, [0.15, -0.15, 0]),
            result="The samples hold {size} vertices on average, where uniform ones hold "
            "{size_exact:.2f}.",
            moral="Small sets allow more moves, so they get too many samples, however long the "
            "chain runs.",
        ),
    ],
)
