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
MULTIPLY = "multiply the factors that contain it"
PHASES = {
    "start": Phase(
        "",
        "We start with one factor for each variable: the table of that variable's conditional "
        "probabilities. An arrow or a dashed line connects two variables that appear in the same "
        "factor.",
    ),
    "pick": Phase(
        "choose the next variable",
        "The next variable to sum out is {going}. For this step, we need only the factors that "
        "contain {going}.",
        when={
            "skipped": "We have summed out {skipped:,} more of the variables in the same way. The "
            "next variable to sum out is {going}."
        },
        stop="Choose a variable",
    ),
    "multiply": Phase(
        MULTIPLY,
        "We multiply the factors that contain {going}. The product is a table with {entries} "
        "entries. There is one entry for each combination of its variables' values.",
        stop="Multiply",
    ),
    "sum": Phase(
        "sum out the variable",
        "To sum out {going}, we add the rows that differ only in the value of {going}. The result "
        "is a new factor that depends on {neighbours}.",
        when={
            "is_alone": "To sum out {going}, we add all the rows. The result is a single number, "
            "because the product depends on no other variable."
        },
        stop="Sum out",
    ),
    "join": Phase(
        "connect its neighbours",
        "The new factor replaces the factors that we multiplied. We remove {going} from the graph. "
        "The connections between the other variables do not change.",
        when={
            "fills": "The new factor contains {neighbours}. Variables in the same factor must be "
            "joined by a line (an edge), so we add any missing line. An added line is called a "
            "fill edge."
        },
        stop="Connect the neighbours",
    ),
    "finish": Phase(
        "at the end, normalise",
        "Only {query} remains. It is the query variable: we want its distribution. We multiply the "
        "remaining factors, and their product is P({query}{and_evidence}).",
        stop="The last product",
    ),
    "normalise": Phase(
        "at the end, normalise",
        "The entries add up to P(evidence) = {p_evidence}, the probability of the observed values. "
        "We divide each entry by this sum to get the posterior: P({query} | evidence).",
        when={
            "has_no_evidence": "There is no evidence (no variable is observed), so the entries of "
            "the product already add up to 1. These entries are the distribution of {query}."
        },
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
        advice = (
            "Try another elimination order, or choose “Two orders” to see how the factors grow."
        )
        raise sc.TooLargeForExact(f"{refusal} {advice}") from None


def handles(settings: Ordered, scene: Scene) -> Handles:
    return node_spots(settings, scene) if len(settings.network) <= MAX_WHOLE else {}


def draw(run: Elimination) -> Scene:
    if run.query is None or not run.joint.scope:
        raise sc.InputError(
            "Choose a query variable that is unobserved and has at least two states."
        )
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
            Readout("entries in the largest product so far", "{largest}"),
            Readout("entries in the full joint table", "{joint}"),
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
            "first_scope": progress.names(plan.neighbours[0]) if count else "",
            "first_fills": sum(map(len, progress.fills[:1])),
        },
        samples={
            "variable": np.array([*run.order, run.query], dtype=object),
            "entries in the product": [*plan.entries, run.joint.log_table.size],
            "fill edges": [*map(len, progress.fills), 0],
        },
        samples_note="Variable elimination does not sample. There is one row for each variable, "
        "in the elimination order. The query variable comes last.",
        code=[sc.eliminate, product, Factor.sum_out],
        turns=lambda: your_turns(run, timeline),
    )


def _tables(run: Elimination, timeline: Timeline) -> Panel:
    """The list of tables between products, and a product's numbers while it is worked on."""
    sheets, picks = [tables.in_play(run, 0, (), "The initial factors")], [0]
    for turn in timeline.shown[:-1].tolist():
        going = short(run.order[turn - 1])
        sheets += [
            tables.in_play(
                run, turn - 1, run.steps[turn - 1].tables, f"Factors (those with {going} in blue)"
            ),
            tables.summing(run, turn),
            tables.in_play(run, turn, [-turn], f"Factors after summing out {going}"),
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
    tagline="**Variable elimination** calculates an exact probability in a Bayesian network. It "
    "works with tables of numbers, called **factors**. The method removes one variable at a time "
    "by **summing it out**: it adds up the table rows that differ only in that variable.",
    settings=Ordered,
    run=run,
    draw=draw,
    handles=handles,
    heavy=is_slow,
    why=r"""
        A Bayesian network writes the joint distribution as a product of conditional probability
        tables (CPTs). Each CPT is a **factor**: a table with one number for each combination of the
        values of its variables. We fix each observed variable at its observed value. The **query
        variable** is the variable whose distribution we want. To find this distribution, we could
        multiply all the factors, and then sum over all the other unobserved variables. For this
        network, a table of the full joint distribution would have {joint} entries.

        We can avoid building that table. A factor that does not contain a variable can be moved
        outside the sum over that variable. For example, in the network $a \to b \to c$,

        $$
        P(c) = \sum_b P(c \mid b) \underbrace{\sum_a P(a)\,P(b \mid a)}_{f_1(b)}.
        $$

        **Variable elimination** uses this idea to remove one variable at a time. It multiplies only
        the factors that contain the variable. Then it **sums out** the variable, by adding the rows
        that differ only in the value of that variable. The result is a new factor $f$, whose
        entries do not have to add up to 1. Two variables are **neighbours** if they appear in the
        same factor. The new factor depends on the neighbours of the removed variable.

        In the graph, an arrow or a dashed line connects two variables that appear in the same
        factor. A grey dashed line connects two variables that both have an arrow to the same third
        variable. An orange dashed line is a **fill edge**. A fill edge connects two variables that
        appear together for the first time in a new factor.

        If a path of arrows leads from $a$ to $c$, we call $a$ an ancestor of $c$. We need only the
        query variable, the observed variables and their ancestors. Every other variable is marked
        “not needed”. The probabilities of a variable's values add up to 1. So summing out the “not
        needed” variables would only multiply the answer by 1, and we can ignore their CPTs.

        Here the largest product has {largest} entries, and all the products together have {total:,}
        entries. The answer is exact: it has no random error.
    """,
    fails="""
        - **The elimination order may be bad.** The elimination order is the sequence in which we
          sum out the variables. Summing out a variable with many neighbours creates one large
          factor that contains all those neighbours. Every order gives the same answer, but
          [the amount of work can be very different](elimination?experiment=bad-order).
        - **The network may have no good order.** A factor with $k$ variables has $2^k$ entries, if
          each variable has two values. In some networks,
          [such as a grid](elimination?experiment=grid), every order creates a large factor. This
          app does not calculate a product with more than ten million entries.
        - **The variables may be continuous.** The sums then become integrals, and most of these
          integrals cannot be calculated exactly.

        Sampling gives only an approximate answer, but it does not need to build large factors. The
        first sampling method is [simple Monte Carlo estimation](monte-carlo?experiment=circle).
    """,
)
