"""Two orders side by side. Their costs follow from the graph, so no table need be built."""

from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np

import sampling_core as sc
from sampling_core.networks.elimination import HOPELESS, MAX_FACTOR, past_the_limit
from sampling_core.networks.evidence import Evidence
from sampling_core.networks.orders import EliminationPlan
from sampling_lab import kit
from sampling_lab.kit.networks import control
from sampling_lab.kit.networks.answer import Query
from sampling_lab.kit.networks.graph import short
from sampling_lab.lessons.elimination.pictures import Progress, sizes, turns_to_show
from sampling_lab.lessons.elimination.settings import RULES, Ordered
from sampling_lab.scene import Phase, Readout, Scene, Timeline
from sampling_lab.scene.numbers import exact_text, large_count

SHOWN_TURNS = 24
QUICK_ENTRIES = 500_000
COLORS = {"A": "target", "B": "chain1"}
PHASES = {
    "start": Phase(
        "",
        "We compare two elimination orders, A and B. Both sum out the same variables, one at a "
        "time.",
    ),
    "pick": Phase(
        "choose the next variable",
        "Elimination step {n:,}. Order A sums out {A_going}, and order B sums out {B_going}.",
        stop="Choose a variable",
    ),
    "join": Phase(
        "sum it out, and connect its neighbours",
        "To sum out a variable, we first multiply the factors that contain it. The product is a "
        "table with {A_entries} entries in order A, and {B_entries} entries in order B.",
        when={"last": "{ending}"},
        stop="Sum it out",
    ),
}


@dataclass(frozen=True)
class Settings(Ordered):
    rival: str = kit.choice("Order B", RULES, "most-neighbours")
    rival_first: tuple[str, ...] = control.variables("In order B, sum out first", tucked=True)


@dataclass(frozen=True)
class TwoOrders:
    net: sc.Network
    query: str
    evidence: Evidence
    names: tuple[str, str]
    plans: tuple[EliminationPlan, EliminationPlan]
    posterior: dict[str, float] | None
    """If either order gets there quickly."""


def run(settings: Settings) -> TwoOrders:
    net, query, evidence = settings.network, settings.query, dict(settings.evidence)
    sides = (settings.rule, settings.first), (settings.rival, settings.rival_first)
    a, b = (settings.plan(rule, first, limit=HOPELESS) for rule, first in sides)
    name_a, name_b = ("Your order" if first else RULES[rule] for rule, first in sides)
    cheaper = min(a, b, key=lambda plan: plan.total_entries)
    order, posterior = [net.nodes[variable].name for variable in cheaper.order], None
    if cheaper.total_entries <= QUICK_ENTRIES:
        posterior = sc.eliminate(net, query, evidence, order).posterior
    return TwoOrders(net, query, evidence, (name_a, name_b), (a, b), posterior)


def draw(two: TwoOrders) -> Scene:
    count = max(len(plan.order) for plan in two.plans)
    if not count:
        raise sc.InputError(
            "No variable needs to be summed out for this query. Change the evidence, or choose "
            "another query variable."
        )
    peaks = [int(np.argmax([0, *plan.entries])) for plan in two.plans]
    turns = turns_to_show(count, SHOWN_TURNS, *peaks)
    timeline = Timeline.of(PHASES, [(turn, p, 0) for turn in turns for p in ("pick", "join")])
    sides = {
        side: Progress(two.net, two.query, two.evidence, plan, timeline)
        for side, plan in zip(COLORS, two.plans, strict=True)
    }
    fields: dict[str, Any] = {
        "joint": large_count(sides["A"].joint_entries),
        "ending": _ending(two),
    }
    panels = {"sizes": sizes({COLORS[side]: sides[side] for side in sides}, "join")}
    for (side, progress), name in zip(sides.items(), two.names, strict=True):
        panels[side] = progress.graph(
            f"Order {side} ({'blue' if side == 'A' else 'green'}): {name.lower()}"
        )
        fields |= _fields(side, progress)
    return Scene(
        timeline,
        panels,
        grid=["A B"] * 5 + ["sizes sizes"] * 3,
        phone_grid=["A"] * 3 + ["B"] * 3 + ["sizes"] * 2,
        opening=1,
        setup=["A", "B"],
        stops={timeline.after(max(peaks)): "The largest product"},
        readouts=[
            Readout("entries in A's largest product", "{A_largest}"),
            Readout("entries in B's largest product", "{B_largest}"),
            Readout("entries in the full joint table", "{joint}"),
        ],
        fields=fields,
        samples={
            f"entries in {side}": [
                *map(float, plan.entries),
                *[np.nan] * (count - len(plan.order)),
            ]
            for side, plan in zip(sides, two.plans, strict=True)
        },
        samples_note="Variable elimination does not sample. Each row describes one elimination "
        "step.",
        code=[sc.elimination_plan, sc.eliminate],
    )


def _fields(side: str, progress: Progress) -> dict[str, Any]:
    plan = progress.plan
    names = [f"“{short(progress.net.nodes[variable].name)}”" for variable in plan.order]
    largest = list(map(large_count, accumulate(plan.entries, max)))
    final = "more than " * (not plan.is_whole) + large_count(plan.largest_factor)
    return {
        f"{side}_going": progress.track(names, "nothing (it became too expensive and was stopped)"),
        f"{side}_entries": progress.track(list(map(large_count, plan.entries)), final),
        f"{side}_largest": progress.track(largest, final, "join"),
        side: float(plan.largest_factor),
        f"{side}_width": "at least " * (not plan.is_whole) + str(plan.width),
    }


def _ending(two: TwoOrders) -> str:
    refused = [side for side, plan in zip(COLORS, two.plans, strict=True) if past_the_limit(plan)]
    limit = f"the limit of {large_count(MAX_FACTOR)} entries"
    if len(refused) == 2:
        return (
            f"Both orders need a factor larger than {limit}, so this app does not calculate the "
            "exact answer. We could still sample from this network."
        )
    if refused:
        return (
            f"Order {refused[0]} needs a factor larger than {limit}, so this app does not "
            "calculate the answer in that order."
        )
    first, second = (large_count(plan.total_entries) for plan in two.plans)
    cost = f"In total, order A calculates {first} entries and order B calculates {second} entries."
    if not two.posterior:
        return cost
    query = Query.answered(two.query, two.evidence, two.posterior)
    return f"{cost} Both orders give {query.name} = {exact_text(query.truth)}."


VIEW = kit.View(
    id="orders",
    tagline="Variable elimination multiplies tables of numbers, called **factors**. It removes one "
    "variable at a time by **summing it out** (adding over its values). The **elimination order** "
    "is the order of these removals. Every order gives the same answer, but a bad order builds "
    "much larger tables.",
    settings=Settings,
    run=run,
    draw=draw,
    heavy=lambda settings: len(settings.network) > 1_000,
    why="""
        The **neighbours** of a variable are the variables that appear in a factor with it. The
        picture shows in blue the neighbours of the variable that we are summing out. To sum out a
        variable, we first multiply all the factors that contain it. This product depends on the
        variable and on all its neighbours. If every variable has two values, then a variable with
        $k$ neighbours gives a product with $2^{k+1}$ entries.

        After we sum out the variable, all its neighbours appear together in one new factor, so they
        become neighbours of each other. The picture shows each new connection as an orange **fill
        edge**. A fill edge gives a new neighbour to the variable at each of its ends. The product
        for such a variable can then be larger when we sum it out. A good order therefore starts
        with variables that add few fill edges. A variable adds few fill edges if it has few
        neighbours, or if its neighbours are already connected.

        Each time we sum out a variable, we count its neighbours. The largest of these counts is the
        **induced width** of the order. Here the induced width is {A_width} for order A, and
        {B_width} for order B. The best order has the smallest induced width, and this smallest
        value is the **treewidth** of the graph. A chain (variables connected in one line) has
        treewidth 1, whatever its length. An $n$ by $n$ grid has a treewidth of at least $n$.

        A **heuristic** is a quick rule that usually finds a good order. The heuristic in this app
        tries two orders, and uses the one that needs less work. The first order prefers variables
        that add few fill edges (the min-fill rule). The second order follows the arrows: it sums
        out the variable at the start of each arrow before the variable at the end.
    """,
    fails="""
        Finding the best elimination order is NP-hard: it is at least as hard as many famously
        difficult problems. No fast algorithm is known that always finds the best order. So we use a
        quick rule, or heuristic, which may miss the best order.

        In some graphs, even the best order builds a factor with many variables. We say that such a
        graph has a large treewidth. Each extra variable at least doubles the size of a factor, so
        the factor may be too large to store.

        Ancestral sampling builds no new factors. To make one sample of the network, it chooses one
        random value for each variable. So its work does not grow with the treewidth. On a large
        grid of variables, [sampling needs less work than elimination](compare?experiment=grids).
    """,
)
