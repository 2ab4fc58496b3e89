"""Your turn: what the next table is over, how large the product is, and one of its sums."""

import math
from collections.abc import Iterator

import numpy as np

from sampling_core.networks.elimination import Elimination
from sampling_lab.kit.decisions import joined, places, rows, said
from sampling_lab.kit.networks.graph import short
from sampling_lab.lessons.elimination.tables import name_of, scope_of
from sampling_lab.scene import Task, Timeline, Turn

MOST_CHOICES, MOST_TABLES = 10, 5


def turns(run: Elimination, timeline: Timeline) -> Iterator[Turn]:
    for step, turn in zip(timeline.at("pick").tolist(), timeline.shown.tolist(), strict=False):
        if len(run.steps[turn - 1].tables) > MOST_TABLES:
            continue
        if len(run.plan.neighbours[turn - 1]) < MOST_CHOICES:
            yield Turn(step - 1, step, _scope(run, turn))
        if len(run.net[run.order[turn - 1]].states) <= MOST_CHOICES:
            task = _entry(run, turn)
            if len(task.told_apart().mistakes) >= 2:  # Else one term is as good as the sum.
                yield Turn(step, step + 2, task)


def _scope(run: Elimination, turn: int) -> Task:
    going, left = run.plan.order[turn - 1], sorted(run.plan.neighbours[turn - 1])
    name, tables = short(run.order[turn - 1]), run.steps[turn - 1].tables
    later = [v for v in [*run.plan.order[turn:], run.net.index(run.query or "")] if v not in left]
    offered = sorted([going, *left, *later[:2]])
    names = [short(run.net.nodes[v].name) for v in offered]
    right = places(np.isin(offered, left))
    own = set(scope_of(run, next(iter(tables)))) - {going}
    return Task(
        f"We multiply the factors that contain {name}: "
        f"{', '.join(name_of(run, t) for t in tables)}. Then we sum out {name}. Which variables, "
        "if any, does the new factor depend on?",
        right,
        choices=names,
        several=True,
        mistakes=[
            (
                places(np.isin(offered, [going, *left])),
                f"Those are the variables of the product. Summing out {name} removes that "
                "variable.",
            ),
            (
                places(np.isin(offered, list(own))),
                "You used only one of the factors. Include the variables of all of them.",
            ),
        ],
        hint="List every unobserved variable in these factors, except the variable that we sum "
        "out.",
        solution=f"We list the unobserved variables in these factors, and remove {name}. The new "
        f"factor depends on {', '.join(names[i] for i in right) or 'no variables'}.",
    )


@np.errstate(all="ignore")
def _entry(run: Elimination, turn: int) -> Task:
    """The one to which its largest term adds the least."""
    step, node = run.steps[turn - 1], run.net[run.order[turn - 1]]
    scope, logs = step.product.scope, step.product.log_table
    cell = np.unravel_index(
        np.nan_to_num(step.result.log_table - logs.max(axis=0)).argmax(), logs.shape[1:]
    )
    entries = {
        name_of(run, origin): np.exp(np.broadcast_to(table.aligned(scope), logs.shape)[:, *cell])
        for origin, table in step.tables.items()
    }
    numbers, total = np.array(list(entries.values())), math.exp(step.result.log_table[cell])
    others = (run.net.nodes[variable] for variable in scope[1:])
    held = [f"{short(n.name)} = {short(n.states[s])}" for n, s in zip(others, cell, strict=True)]
    terms = " + ".join(joined(column, " × ") for column in numbers.T)
    return Task(
        f"We multiply these factors and sum out {short(node.name)}. What is the entry of the new "
        f"factor{' for ' * bool(held)}{', '.join(held[:4])}?",
        total,
        tables=[rows([f"{short(node.name)} =", *map(short, node.states)], **entries)],
        mistakes=[
            (
                numbers.sum(axis=1).prod(),
                "You summed each factor before multiplying. Multiply first, and then add.",
            ),
            (
                numbers[:, 0].prod(),
                f"That is the product for only one value of {short(node.name)}. Add the products "
                "for all its values.",
            ),
            (numbers.prod(axis=0).max(), "That is only the largest product. Add all the products."),
        ],
        hint=f"For each value of {short(node.name)}, multiply the numbers in its column. Then add "
        "these products.",
        solution=f"{terms} = {said(total)}.",
    )
