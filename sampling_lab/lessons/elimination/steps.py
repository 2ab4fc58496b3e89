"""One elimination, with its numbers."""

from itertools import accumulate

import numpy as np

import sampling_core as sc
from sampling_core.networks.elimination import MAX_FACTOR, Elimination, past_the_limit
from sampling_core.networks.factors import Factor, product
from sampling_lab import kit
from sampling_lab.kit.handles import Handles
from sampling_lab.kit.networks.answer import Query
from sampling_lab.kit.networks.graph import MAX_WHOLE, short
from sampling_lab.kit.networks.handles import node_spots
from sampling_lab.lessons.elimination import tables
from sampling_lab.lessons.elimination.pictures import Progress, sizes, turns_to_show
from sampling_lab.lessons.elimination.settings import Ordered
from sampling_lab.lessons.elimination.turns import turns as your_turns
from sampling_lab.scene import Panel, Phase, Readout, Scene, Table, Timeline, Track
from sampling_lab.scene.numbers import exact_text, from_log, large_count

SHOWN_TURNS = 24
QUICK_ENTRIES = 2_000_000
MULTIPLY = "multiply the tables it is in"
PHASES = {
    "start": Phase(
        "",
        "The question needs these tables. Variables that share one have an arrow or a dashed line.",
    ),
    "pick": Phase(
        "pick the next variable",
        "{going} is next. Only the tables that mention it are needed.",
        when={"skipped": "{skipped:,} more variables have gone in the same way. {going} is next."},
        stop="Pick a variable",
    ),
    "multiply": Phase(
        MULTIPLY,
        "Their product has a row for each way that its variables can turn out: {entries} rows.",
        stop="Multiply",
    ),
    "sum": Phase(
        "sum the variable out",
        "Adding the rows that differ only in {going} leaves a table over {neighbours}.",
        when={"is_alone": "Adding the rows leaves a single number, with no trace of {going}."},
        stop="Sum out",
    ),
    "join": Phase(
        "join its neighbours",
        "{going} is gone, and the new table takes the place of those used. No new edge is needed.",
        when={
            "fills": "Now {neighbours} share a table. An amber fill edge joins each pair that did "
            "not before."
        },
        stop="Join the neighbours",
    ),
    "finish": Phase(
        "at the end, normalise",
        "Only {query} is left. The product of the last tables is P({query}{and_evidence}).",
        stop="The last product",
    ),
    "normalise": Phase(
        "at the end, normalise",
        "The products add up to P(evidence) = {p_evidence}. Dividing by that gives the answer.",
        when={"has_no_evidence": "With no evidence the products add up to 1 already."},
    ),
}
TURN = ["pick", "multiply", "sum", "join"]


def run(settings: Ordered) -> Elimination:
    net, query, evidence = settings.network, settings.query, dict(settings.evidence)
    try:
        return sc.eliminate(
            net, query, evidence, settings.first, rule=settings.rule, rng=settings.seed
        )
    except sc.TooLargeForExact as refusal:
        advice = "Try another order, or choose “Two orders” to watch this one grow."
        raise sc.TooLargeForExact(f"{refusal} {advice}") from None


def handles(settings: Ordered, scene: Scene) -> Handles:
    return node_spots(settings, scene) if len(settings.network) <= MAX_WHOLE else {}


def draw(run: Elimination) -> Scene:
    if run.query is None or not run.joint.scope:
        raise sc.InputError("Ask about a variable that is not observed and has several states.")
    net, plan, count = run.net, run.plan, len(run.steps)
    turns = turns_to_show(count, SHOWN_TURNS, int(np.argmax([0, *plan.entries])))
    events = [(turn, phase, 0) for turn in turns for phase in TURN]
    timeline = Timeline.of(PHASES, [*events, (count + 1, "finish", 0), (count + 1, "normalise", 0)])
    progress = Progress(net, run.query, run.evidence, plan, timeline)
    question = Query.answered(run.query, run.evidence, run.posterior)
    entries, largest = (
        progress.track(list(map(large_count, each)), last, "multiply", "finish")
        for each, last in [
            (plan.entries, large_count(run.joint.log_table.size)),
            (accumulate(plan.entries, max), large_count(run.largest_factor)),
        ]
    )
    answer = Track(["?", exact_text(question.truth)], [0, timeline.steps])
    is_small = progress.drawing.is_small
    return Scene(
        timeline,
        {
            "graph": progress.graph(),
            "tables": _tables(run, timeline),
            "sizes": sizes({"target": progress}, "multiply"),
        },
        grid=["graph " * 5 + "sizes " * 3] * (4 if is_small else 6) + ["tables " * 8] * 4,
        phone_grid=["graph"] * 2 + ["tables"] * 3,
        entrances={"sizes": 2},
        stops={int(progress.when("sum")[np.argmax(plan.entries)]): "The largest product"}
        if count
        else {},
        readouts=[
            Readout("entries in the latest product", "{entries}"),
            Readout("in the largest so far", "{largest}"),
            Readout("in the full joint", "{joint}"),
            Readout("{asked}", answer),
        ],
        fields={
            "query": short(run.query),
            "asked": question.name,
            "answer": question.truth,
            "skipped": Track(np.diff(timeline.shown, prepend=0) - 1, timeline.starts),
            "going": progress.track(list(map(short, run.order)), ""),
            "neighbours": progress.track(list(map(progress.names, plan.neighbours)), ""),
            "is_alone": progress.track([not near for near in plan.neighbours], False),
            "fills": progress.track(list(map(len, progress.fills)), 0),
            "entries": entries,
            "largest": largest,
            "joint": large_count(progress.joint_entries),
            "and_evidence": ", evidence" * bool(run.evidence),
            "has_no_evidence": not run.evidence,
            "p_evidence": from_log(run.log_evidence_probability),
            "largest_factor": run.largest_factor,
            "total": plan.total_entries + run.joint.log_table.size,
            "first_neighbours": sum(map(len, plan.neighbours[:1])),
            "first_fills": sum(map(len, progress.fills[:1])),
        },
        samples={
            "variable": np.array([*run.order, run.query], dtype=object),
            "entries in the product": [*plan.entries, run.joint.log_table.size],
            "fill edges": [*map(len, progress.fills), 0],
        },
        samples_note="Nothing is sampled here. A row is a variable, in the order in which they go.",
        code=[sc.eliminate, product, Factor.sum_out],
        turns=lambda: your_turns(run, timeline),
    )


def _tables(run: Elimination, timeline: Timeline) -> Panel:
    """The list of tables between products, and a product's numbers while it is worked on."""
    sheets, picks = [tables.in_play(run, 0, (), "The tables")], [0]
    for turn in timeline.shown[:-1].tolist():
        going = short(run.order[turn - 1])
        sheets += [
            tables.in_play(
                run, turn - 1, run.steps[turn - 1].tables, f"Tables that mention {going}"
            ),
            tables.summing(run, turn),
            tables.in_play(run, turn, [-turn], f"The tables without {going}"),
        ]
        picks += [len(sheets) - back for back in (3, 2, 2, 1)]
    sheets.append(tables.normalising(run))
    picks += [len(sheets) - 1] * 2
    columns = np.array([len(sheet.columns) for sheet in sheets])[picks]
    shown = Track(columns - timeline.is_in("multiply", "finish"))
    return Panel([Table(sheets, Track(picks), columns_shown=shown)])


def is_slow(settings: Ordered) -> bool:
    """An order past the limit is not slow: it is refused at once."""
    plan = settings.plan(settings.rule, settings.first, limit=MAX_FACTOR)
    return plan.total_entries > QUICK_ENTRIES and not past_the_limit(plan)


VIEW = kit.View(
    id="steps",
    tagline="To find the exact chance of something in a network, we must add up every way that the "
    "other variables could turn out. Summing them out one at a time keeps the tables small.",
    settings=Ordered,
    run=run,
    draw=draw,
    handles=handles,
    heavy=is_slow,
    why=r"""
        A Bayesian network writes the joint distribution as a product of tables, also called
        **factors**. An observed variable is fixed at the state that was seen. To ask about one
        variable, we must sum the product over all the others. Here the full joint, as one table,
        would have {joint} entries.

        But a table that does not mention a variable can be moved outside the sum over it. For
        three variables $a \to b \to c$:

        $$
        P(c) = \sum_b P(c \mid b) \underbrace{\sum_a P(a)\,P(b \mid a)}_{f_1(b)}.
        $$

        So **variable elimination** takes one variable at a time. It multiplies only the tables that
        mention it, and adds up the rows that differ only in it. That leaves a new table $f$ over
        its **neighbours**: the variables that shared a table with it. The numbers in $f$ need not
        sum to 1.

        In the graph, an arrow or a dashed line joins variables that share a table. A grey one joins
        two parents of one child. An amber **fill edge** joins two that share only a new table. A
        variable is not needed if neither it nor any of its descendants is observed or asked about,
        since its rows sum to 1.

        Here the largest product has {largest} entries, and all together have {total:,}. There is
        no error bar, because nothing is random.
    """,
    fails="""
        - **A bad order.** A variable with many neighbours leaves one table over all of them. The
          answer is the same, but [the cost is not](elimination?experiment=bad-order).
        - **A tangled graph.** A table over $k$ two-state variables has $2^k$ entries. In some
          graphs, [such as a grid](elimination?experiment=grid), every order must build a large one.
          This page refuses a product of over ten million entries.
        - **Continuous variables** have integrals in place of sums, and few can be done exactly.

        Sampling gives up exactness, and in return builds no table. It starts with
        [throwing darts](monte-carlo?experiment=circle).
    """,
)
