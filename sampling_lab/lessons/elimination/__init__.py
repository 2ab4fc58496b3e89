"""Variable elimination: exact inference, and where it becomes too costly."""

from sampling_lab.kit import Cover, Experiment, Lesson, Method, nearest, nearest_in_size
from sampling_lab.kit.networks.shapes import ARMS, CHAIN_COLUMNS, CHAIN_ROWS, GRID_SIDE
from sampling_lab.lessons.elimination import orders, steps

LESSON = Lesson(
    path="elimination",
    title="Variable elimination",
    short_title="Elimination",
    by_hand="by-hand",
    cover=Cover(
        "Calculate an exact answer, and see why it can be too expensive.", "by-hand", "graph", 1
    ),
    methods=[
        Method(
            "Variable elimination",
            "by-hand",
            suits="An exact answer in a network with small treewidth",
            formula=r"Repeat $\tau = \sum_{x} \prod \text{factors that contain } x$",
            cost="Exponential in the treewidth",
            failure="A densely connected network needs a factor too large to store",
        ),
    ],
    views=[steps.VIEW, orders.VIEW],
    switch={"steps": "One order", "orders": "Two orders"},
    experiments=[
        Experiment(
            "by-hand",
            "One query by hand",
            words="variable elimination, exact inference, sum-product, bucket elimination, "
            "marginalisation, marginalization, factor, enumeration",
            question="We sum out the variable Earthquake first. We multiply the factors that "
            "contain Earthquake, and add over the values of Earthquake. The result is a new "
            "factor. Which variables will the new factor depend on?",
            choices=["Only Alarm", "Alarm and Burglary", "All the other variables"],
            usual=1,
            judge=lambda run: nearest(run.first_neighbours, [1, 2, 4]),
            result="The new factor depends on {first_scope}.",
            moral="Two factors contain Earthquake: P(Earthquake) and P(Alarm | Burglary, "
            "Earthquake). Summing out Earthquake from their product leaves only Burglary and "
            "Alarm. At the end, we find that {asked} = {answer:.3f}.",
        ),
        Experiment(
            "fill-edge",
            "A fill edge",
            words="fill-in, induced graph, moral graph, triangulation",
            settings={"network": "asia", "evidence": "dysp=yes", "query": "lung", "first": "smoke"},
            question="In this network, smoking (smoke) can cause lung cancer (lung) and "
            "bronchitis (bronc). At first, no factor contains both lung and bronc. Will a factor "
            "contain both after we sum out smoke?",
            choices=["Yes", "No"],
            usual=0,
            judge=lambda run: nearest(run.first_fills, [1, 0]),
            result="Summing out smoke creates a new factor that depends on {first_scope}.",
            moral="We multiplied all the factors that contain smoke. One of them contains lung and "
            "another contains bronc, so the product contains both. To show that lung and bronc now "
            "share a factor, the graph joins them with a new line, called a fill edge.",
        ),
        Experiment(
            "bad-order",
            "A bad elimination order",
            words="elimination ordering, min-fill, min-degree, heuristic",
            view="orders",
            settings={
                "network": "hub",
                "evidence": ",".join(f"e{arm + 1}=on" for arm in range(ARMS)),
                "query": "m1",
                "first": "hub",
                "rival": "cheapest",
            },
            question="The variable “hub” is connected to many others. Order A sums out the hub "
            "first, and order B sums it out last. How large is the largest table in order A, "
            "compared with the largest table in order B?",
            choices=["The same size", "4 times as large", "16 times as large"],
            usual=2,
            judge=lambda run: nearest_in_size(run.A / run.B, [1, 4, 16]),
            result="The largest product has {A_largest} entries in order A, and {B_largest} "
            "entries in order B.",
            moral="To sum out the hub first, we must build one factor that contains the hub and "
            "all its children (the variables that its arrows point to). Each child has two values, "
            "so each child doubles the size of that factor.",
        ),
        Experiment(
            "chain",
            "A long chain",
            words="dynamic programming, polytree",
            settings={"network": "chain", "query": f"x{CHAIN_ROWS * CHAIN_COLUMNS}"},
            question=f"This network is a chain of {CHAIN_ROWS * CHAIN_COLUMNS:,} variables. A "
            f"table of its joint distribution would have {{joint}} entries. How many entries will "
            "the largest product of factors have?",
            choices=["4 entries", "About 1,000 entries", "About a million entries"],
            usual=0,
            judge=lambda run: nearest_in_size(run.largest_factor, [4, 1e3, 1e6]),
            result="The largest product has {largest} entries, and all the products together have "
            "{total:,} entries.",
            moral="We sum out the variables from one end of the chain, so each product contains at "
            "most two variables. Each variable has two values, so a product has at most 2 × 2 "
            "entries. The total work is only proportional to the length of the chain.",
        ),
        Experiment(
            "grid",
            "A grid",
            words="treewidth, induced width, intractable, NP-hard",
            view="orders",
            settings={
                "network": "grid",
                "query": f"{GRID_SIDE},{GRID_SIDE}",
                "rule": "parents-first",
                "rival": "children-first",
            },
            question=f"This network is a grid of {GRID_SIDE**2} variables, each with two values. "
            "We try two elimination orders. In the better order, how many entries will the "
            "largest product of factors have?",
            choices=["Fewer than 100", "A few thousand", "Millions or more"],
            usual=2,
            judge=lambda run: nearest_in_size(min(run.A, run.B), [10, 3e3, 1e6]),
            result="The largest product has {A_largest} entries in order A, and {B_largest} "
            "entries in order B.",
            moral="In an n × n grid, every order creates a factor with at least n variables. Each "
            "extra variable doubles the size of a factor. So the work grows exponentially with n. "
            "For large grids, we use sampling instead.",
        ),
    ],
)
