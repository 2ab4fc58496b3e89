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
    "start": Phase("", "Orders A and B must sum out the same variables. Only the order differs."),
    "pick": Phase(
        "pick the next variable",
        "Turn {n:,}: A takes {A_going}, and B takes {B_going}.",
        stop="Pick a variable",
    ),
    "join": Phase(
        "sum it out; join its neighbours",
        "The product has {A_entries} entries in A, and {B_entries} in B.",
        when={"last": "{ending}"},
        stop="Sum it out",
    ),
}


@dataclass(frozen=True)
class Settings(Ordered):
    rival: str = kit.choice("Order B", RULES, "most-neighbours")
    rival_first: tuple[str, ...] = control.variables("B sums out first", tucked=True)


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
        raise sc.InputError("No variable needs summing out here. Observe or ask about another.")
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
            f"{side} ({'blue' if side == 'A' else 'green'}): {name.lower()}"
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
            Readout("largest product in A", "{A_largest}"),
            Readout("largest product in B", "{B_largest}"),
            Readout("the full joint", "{joint}"),
        ],
        fields=fields,
        samples={
            f"entries in {side}": [
                *map(float, plan.entries),
                *[np.nan] * (count - len(plan.order)),
            ]
            for side, plan in zip(sides, two.plans, strict=True)
        },
        samples_note="Nothing is sampled here. A row is a turn.",
        code=[sc.elimination_plan, sc.eliminate],
    )


def _fields(side: str, progress: Progress) -> dict[str, Any]:
    plan = progress.plan
    names = [short(progress.net.nodes[variable].name) for variable in plan.order]
    largest = list(map(large_count, accumulate(plan.entries, max)))
    final = "over " * (not plan.is_whole) + large_count(plan.largest_factor)
    return {
        f"{side}_going": progress.track(names, "nothing: it has given up"),
        f"{side}_entries": progress.track(list(map(large_count, plan.entries)), final),
        f"{side}_largest": progress.track(largest, final, "join"),
        side: float(plan.largest_factor),
        f"{side}_width": "at least " * (not plan.is_whole) + str(plan.width),
    }


def _ending(two: TwoOrders) -> str:
    refused = [side for side, plan in zip(COLORS, two.plans, strict=True) if past_the_limit(plan)]
    limit = f"the limit of {large_count(MAX_FACTOR)} entries"
    if len(refused) == 2:
        return f"Both orders exceed {limit}, so neither would be run. Sampling still works."
    if refused:
        return f"Order {refused[0]} exceeds {limit}, so it would not be run."
    first, second = (large_count(plan.total_entries) for plan in two.plans)
    cost = f"In all, A builds {first} entries and B {second}."
    if not two.posterior:
        return cost
    query = Query.answered(two.query, two.evidence, two.posterior)
    return f"{cost} Either way, {query.name} = {exact_text(query.truth)}."


VIEW = kit.View(
    id="orders",
    tagline="Every order gives the same answer. The cost can differ enormously.",
    settings=Settings,
    run=run,
    draw=draw,
    heavy=lambda settings: len(settings.network) > 1_000,
    why=r"""
        When a variable is summed out, the product is a table over it and its **neighbours**, the
        variables that share a table with it. They are lit in blue. With two states each, a variable
        with $k$ neighbours needs $2^{k+1}$ entries.

        Afterwards those neighbours all share the new table, so amber **fill edges** join them. That
        gives them more neighbours when their own turn comes. A good order takes variables whose
        neighbours are few, or joined already.

        The most neighbours that any variable has in its turn is the order's **width**. Here that is
        {A_width} for A and {B_width} for B. The smallest width that any order
        can reach is the graph's **treewidth**. A chain has treewidth 1, however long. An $n$ by $n$
        grid has at least $n$.

        The heuristic tries two orders, and keeps the cheaper. One prefers variables that need few
        fill edges. The other takes parents first.
    """,
    fails="""
        Finding the best order is NP-hard, so a heuristic can miss it. And where the treewidth is
        large, even the best order is too costly: each further neighbour at least doubles a table.

        A sample from the same network costs one draw per variable, however tangled the graph. See
        [sampling overtake elimination](compare?experiment=grids) as a grid grows.
    """,
)
