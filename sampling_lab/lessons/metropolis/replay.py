"""Metropolis–Hastings on typed numbers."""

from collections.abc import Iterator

import numpy as np

import sampling_core as sc
from sampling_core.chains.target import Line
from sampling_core.randomness import Listed
from sampling_core.type_aliases import Floats
from sampling_lab.kit.chains.choices import (
    Chosen,
)
from sampling_lab.kit.decisions import acceptance, in_full, said
from sampling_lab.kit.one_dimension.choices import OUR_FORMULA
from sampling_lab.kit.one_dimension.on_paper import built_in_formula
from sampling_lab.kit.replay import (
    GAUSSIAN,
    IN_ORDER,
    Problem,
    Standard,
    asking,
    deciding,
    givens_of,
    in_rounds,
)
from sampling_lab.lessons.metropolis.fixed_q import read_q
from sampling_lab.notation import as_typed
from sampling_lab.scene import (
    Given,
    Scene,
    Task,
    Turn,
    value_at,
)

TAKING = {
    "walk": "A proposal takes {}. It adds to z the step size times the standard Gaussian's "
    "inverse CDF at that number.",
    "uniform": "A proposal takes {}. It adds to z the step size times (2 × that number − 1).",
    "independent": "A proposal takes {}, and puts it through the inverse CDF of q.",
    "scale": "A proposal takes {}. It multiplies z by eᵃ, where a is the step size times the "
    "standard Gaussian's inverse CDF at that number.",
    "conditional": "A proposal takes two. The first selects the first variable if it is below 0.5, "
    "and the second samples that variable.",
}


def dealt(numbers: Floats, way: str, dimension: int) -> Floats:
    """A row for each iteration: the numbers for its proposal, and then one for its decision."""
    rounds = in_rounds(numbers, (2 if way == "conditional" else dimension) + 1, "iteration")
    if way == "conditional":
        Listed(rounds[:, 1]).standard_normal(len(rounds))  # It refuses a 0.
    return rounds


def problem(
    settings: Chosen, numbers: Floats, rounds: Floats, *, way: str, omit: str, typed_q: str
) -> Problem:
    target, model, tables = settings.p, "", list[Given]()
    taken = "one number" + " for each variable" * (target.dimension > 1)
    rule = (
        f"{IN_ORDER} {TAKING[way].format(taken)} We "
        "accept the proposal if the next number is below the acceptance ratio. That number is "
        "used up even if the ratio is above 1."
    )
    if isinstance(target, Line) and omit == "none" and settings.target != "drawn":
        how, standard = f"the step size {said(settings.size())}", GAUSSIAN
        if way == "independent":
            q = read_q(typed_q)
            how = f"an independence proposal whose density q(z) is proportional to {q.formula}"
            standard = Standard("proposal distribution q", q.law.ppf)
        model = (
            f"The unnormalised target density p̃(z) is {_formula(settings, target.density)}. We use "
            f"Metropolis–Hastings with {how}, starting from z = {said(settings.start[0])}."
        )
        if way != "uniform":
            model, tables = f"{model} {standard.note}", standard.tables(rounds[:, 0])
    return Problem(numbers, rule, model, tables)


def _formula(settings: Chosen, p: sc.Density) -> str:
    if settings.target != "typed-1d":
        return built_in_formula(p)
    low, high = map(said, p.support)
    formula = f"{p.name}, for {sc.parse_function(p.name).letter} from {low} to {high}"
    return formula if settings.formula == OUR_FORMULA else as_typed(formula)


def turns(scene: Scene, rounds: Floats, way: str, size: float, omit: str) -> Iterator[Turn]:
    names = "here_x", "p_here", "p_there", "hastings", "ratio", "is_accepted"
    for step, numbers in zip(scene.timeline.at("propose").tolist(), rounds, strict=False):
        z, here, there, hastings, ratio, moved = (value_at(scene.fields[n], step) for n in names)
        name = f"proposal {scene.timeline.iteration[step]}"
        question = f"What is the value z′ of {name}?"
        if way == "uniform" and len(numbers) == 2:
            yield Turn(step - 1, step, _uniform_move(question, numbers[0], z, size))
        if way == "walk" and len(numbers) == 2:
            givens = (
                f"The proposal is Gaussian, with the current state z = {said(z)} as its mean, and "
                f"with standard deviation {said(size)}."
            )
            yield Turn(step - 1, step, GAUSSIAN.task(question, givens, numbers[0], z, size))
        if here > 0 and np.isfinite([here, there, hastings, ratio]).all():
            task = acceptance(here, there, hastings, ratio, omits_hastings=omit == "hastings")
            question = f"What is the acceptance probability of {name}?"
            yield Turn(step, step + 1, asking(task, question, givens_of(task)))
            yield Turn(step + 1, step + 2, deciding(name, numbers[-1], min(1, ratio), bool(moved)))


def _uniform_move(question: str, u: float, z: float, step: float) -> Task:
    there = round(z + step * (2 * u - 1), 10) + 0
    return Task(
        question,
        there,
        setting=f"The current state is z = {said(z)}. The proposal is uniform from z − "
        f"{said(step)} to z + {said(step)}. The next number is {in_full(u)}.",
        mistakes=[
            (z + step * u, "The noise can be negative too. Multiply the step size by 2u − 1."),
            (z + step * (u - 0.5), "The interval is twice as long as the step size."),
        ],
        hint="Start at the lower end of the interval, and add the number times its length.",
        solution=f"z′ = {said(z)} + {said(step)} × (2 × {in_full(u)} − 1) = {said(there)}.",
        margin=float(f"{2e-3 * abs(z):.1g}"),
    )
