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
            result="The product of the {stages} estimated ratios is {product}. The exact fraction "
            "of the square is {product_exact:.1g}.",
            moral="Each ratio is large enough to estimate from {darts:,} samples. If we sampled "
            "all {total:,} points from the whole square, only about 1 run in {plain_runs:,.0f} "
            "would have a point in the target.",
        ),
        kit.Experiment(
            "one-leap",
            "Only two stages",
            words="too few stages",
            settings={"stages": 2},
            question="The target fills one billionth of the square. With only {stages} stages, we "
            "have fewer ratios to estimate, but each ratio is much smaller. How does using so few "
            "stages change the estimate of the target's area?",
            choices=[
                "It becomes more accurate",
                "Its accuracy hardly changes",
                "It becomes useless",
            ],
            usual=2,
            judge=lambda run: bool(run.product.withheld),
            result="Region 1 fills a fraction {ratio:.1g} of the square, and it contained "
            "{first_kept} of the {darts:,} samples. The final estimate is {product}.",
            moral="If a ratio is very small, usually no sample is inside the next region, and the "
            "product becomes 0. So we need enough stages to make every ratio fairly large.",
        ),
        kit.Experiment(
            "edge-by-edge",
            "Count independent sets",
            words="independent sets, approximate counting, self-reducibility, counting from "
            "sampling, edge by edge",
            view="edges",
            question="When we add an edge to a graph, a set that contains both ends of that edge "
            "is no longer independent. What is the largest fraction of the independent sets that "
            "one new edge can remove?",
            choices=["Nearly all of the sets", "Half of the sets", "A quarter of the sets"],
            usual=2,
            judge=lambda run: kit.nearest(1 - run.lowest, [1, 0.5, 0.25]),
            result="The largest fraction of samples that one edge removed was "
            "{most_rejected:.1%}, which includes some random error. The estimated count is "
            "{count}, and the exact count is {count_exact:,.0f}.",
            moral="The exact fraction is at most a quarter, because each removed set matches "
            "three sets that stay independent: delete one end of the edge, the other end, or both "
            "ends.",
        ),
        kit.Experiment(
            "big-grid",
            "The 8×8 grid",
            words="hard-core model",
            view="edges",
            settings={"side": 8, "samples": 100_000},
            question="In this 8×8 grid, only 1 set of vertices in {one_in:,.0f} is independent. "
            "We use {samples:,} samples for each edge. How close will our estimate of the number "
            "of independent sets be to the exact count?",
            choices=["Within 10%", "Within a factor of 10", "Wrong by more than a factor of 10"],
            usual=0,
            judge=lambda run: 0 if run.off < 0.1 else 1 if run.off < 0.9 else 2,
            result="The exact count is {count_exact:,.0f}, and the estimate differs from it by "
            "{off:.1%}.",
            moral="Every ratio is at least 3/4, so each ratio is estimated accurately. To "
            "guarantee an error below {epsilon:.0%} with probability {confidence:.0%}, a simple "
            "proof with the Chernoff bound would require {proven:,} samples for each edge.",
        ),
        kit.Experiment(
            "almost-uniform",
            "An almost uniform sampler",
            words="FPAUS, almost uniform sampling, mixing time, total variation distance",
            view="flips",
            question="This graph has {sets:,} independent sets. The Markov chain starts from the "
            "empty set. After how many iterations are all the independent sets about equally "
            "probable?",
            choices=[
                "A few dozen iterations",
                "About {sets:,} iterations",
                "Millions of iterations",
            ],
            usual=0,
            judge=lambda run: kit.nearest_in_size(run.mixing, [40, run.sets, 1e6]),
            result="After {mixing} iterations, the total variation distance from the uniform "
            "distribution is at most {tolerance}. This means that the probability of any event is "
            "within {tolerance} of its probability under the uniform distribution.",
            moral="The chain does not have to visit every set. It only has to run until its state "
            "hardly depends on where it started.",
        ),
        kit.Experiment(
            "skip-refused",
            "Skip rejected proposals (broken)",
            words="self-loops, lazy chain, skip refused moves",
            view="flips",
            settings={"skip": True, "moves": 50_000},
            question="When a proposal is rejected, a correct sampler records the current set "
            "again. This broken sampler records nothing. Which independent sets will it sample "
            "too often?",
            choices=[
                "Sets with many vertices",
                "Sets with few vertices",
                "None: the samples stay uniform",
            ],
            usual=1,
            judge=lambda run: kit.nearest(run.size.value - run.size_exact, [0.15, -0.15, 0]),
            result="The sampled sets contain {size} vertices on average. Under the uniform "
            "distribution, the mean is {size_exact:.2f} vertices.",
            moral="The broken sampler records each set in proportion to the number of changes "
            "that are allowed from it. Small sets allow more changes, so they are sampled too "
            "often. A longer run does not remove this bias.",
        ),
    ],
)
