"""Counting: tiny probabilities and huge counts as products of ratios."""

from sampling_lab import kit
from sampling_lab.lessons.counting import edges, flips, nested

LESSON = kit.Lesson(
    path="counting",
    title="Counting",
    cover=kit.Cover(
        "Estimate a huge count or a tiny probability as a product of ratios.",
        "nested-regions",
        "board",
        2,
    ),
    methods=[
        kit.Method(
            "Product of ratios",
            "nested-regions",
            suits="Estimating a huge count or a tiny probability",
            formula=r"$\Pr(A_n) = \prod_i \Pr(A_i \mid A_{i-1})$, where $A_i \subset A_{i-1}$",
            cost="It needs one set of samples for each ratio",
            failure="One of the ratios is very small, or we cannot sample from one of the sets",
        ),
    ],
    views=[nested.VIEW, edges.VIEW, flips.VIEW],
    experiments=[
        kit.Experiment(
            "nested-regions",
            "One in a billion",
            words="product of ratios, splitting, subset simulation, telescoping product, nested "
            "events",
            question="A tiny target region fills one billionth of the square. Can we estimate its "
            "area with only {total:,} samples, if we use them in {stages} stages?",
            choices=["No, we need billions of samples", "Yes, approximately"],
            usual=1,
            judge=lambda run: 0.2 < run.product.value / nested.PROBABILITY < 5,
            result="The product of the {stages} estimated ratios is {product}. The target really "
            "fills a fraction {product_exact:.1g} of the square.",
            moral="In each stage, the next region is large enough to contain many of the {darts:,} "
            "samples. Without stages, all {total:,} points would come from the whole square. The "
            "probability that any of them falls in the target would be only about 1 in "
            "{plain_runs:,.0f}.",
        ),
        kit.Experiment(
            "one-leap",
            "Only two stages",
            words="too few stages",
            settings={"stages": 2},
            question="The target fills one billionth of the square. With only {stages} stages, we "
            "have fewer ratios to estimate, but each ratio is much smaller. What happens to the "
            "estimate of the target's area?",
            choices=[
                "It becomes more accurate",
                "Its accuracy hardly changes",
                "It becomes useless",
            ],
            usual=2,
            judge=lambda run: bool(run.product.withheld),
            result="Region 1 fills a fraction {ratio:.1g} of the square, and it contained "
            "{first_kept} of the {darts:,} samples. The final estimate is {product}.",
            moral="If a ratio is very small, usually no sample is inside the next region, so the "
            "estimated ratio is 0. The product of the ratios is then 0 too. We need enough stages "
            "to make every ratio fairly large.",
        ),
        kit.Experiment(
            "edge-by-edge",
            "Count independent sets",
            words="independent sets, approximate counting, self-reducibility, counting from "
            "sampling, edge by edge",
            view="edges",
            question="We add one edge to a graph. Every independent set that contains both ends of "
            "this edge stops being independent. At most, what fraction of the independent sets can "
            "we lose in this way?",
            choices=["Nearly all of the sets", "Half of the sets", "A quarter of the sets"],
            usual=2,
            judge=lambda run: kit.nearest(1 - run.lowest, [1, 0.5, 0.25]),
            result="In this run, no edge made us reject more than {most_rejected:.1%} of the "
            "samples.",
            moral="We lose at most a quarter of all independent sets. (The fraction in a sample "
            "can be a little higher.) A lost set contains both ends of the edge. Deleting one end, "
            "the other end or both ends gives three sets that stay independent. So we keep three "
            "sets for each set that we lose.",
        ),
        kit.Experiment(
            "big-grid",
            "The 8×8 grid",
            words="hard-core model",
            view="edges",
            settings={"side": 8, "samples": 100_000},
            question="In this 8×8 grid, only 1 set of vertices in {one_in:,.0f} is an independent "
            "set. We use {samples:,} samples for each edge. How close will our estimate of the "
            "number of independent sets be to the exact count?",
            choices=["Within 10%", "Within a factor of 10", "Wrong by more than a factor of 10"],
            usual=0,
            judge=lambda run: 0 if run.off < 0.1 else 1 if run.off < 0.9 else 2,
            result="The exact count is {count_exact:,.0f}, and the estimate differs from it by "
            "{off:.1%}.",
            moral="When we add an edge, at least 3/4 of the sets stay independent. Such a large "
            "ratio is easy to estimate. But the simplest proof of accuracy asks for far more "
            "samples than we used. To be {confidence:.0%} sure of an error below {epsilon:.0%}, "
            "this proof asks for {proven:,} samples for each edge.",
        ),
        kit.Experiment(
            "almost-uniform",
            "An almost uniform sampler",
            words="FPAUS, almost uniform sampling, mixing time, total variation distance",
            view="flips",
            question="This graph has {sets:,} independent sets. The Markov chain starts from the "
            "empty set, and tries one random change in each iteration. After how many iterations "
            "are all the independent sets about equally probable?",
            choices=[
                "A few dozen iterations",
                "About {sets:,} iterations",
                "Millions of iterations",
            ],
            usual=0,
            judge=lambda run: kit.nearest_in_size(run.mixing, [40, run.sets, 1e6]),
            result="After {mixing} iterations, the distribution of the current set is almost "
            "uniform. The probability of any event is within {tolerance} of its probability under "
            "the uniform distribution. We say that the total variation distance is at most "
            "{tolerance}.",
            moral="The chain does not have to visit every set. It only has to run until the "
            "starting set has almost no effect on the current set.",
        ),
        kit.Experiment(
            "skip-refused",
            "Skip rejected proposals (broken)",
            words="self-loops, lazy chain, skip refused moves",
            view="flips",
            settings={"skip": True, "moves": 50_000},
            question="The chain rejects a proposed change if the set would stop being independent. "
            "A correct sampler then records the current set again, but this broken sampler records "
            "nothing. Which sets will it sample too often?",
            choices=[
                "Sets with many vertices",
                "Sets with few vertices",
                "None: the samples stay uniform",
            ],
            usual=1,
            judge=lambda run: kit.nearest(run.size.value - run.size_exact, [0.15, -0.15, 0]),
            result="The sampled sets contain {size} vertices on average. For uniform samples, the "
            "mean would be {size_exact:.2f}.",
            moral="If the current set is large, few vertices can be added to it, so the chain "
            "rejects many proposals. The broken sampler skips those iterations, so it records "
            "large sets too rarely and small sets too often. A longer run does not help.",
        ),
    ],
)
