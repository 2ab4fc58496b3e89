"""Exercises on filtering."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

import sampling_core as sc
from sampling_core.type_aliases import Floats
from sampling_lab.kit import decisions
from sampling_lab.kit.decisions import joined, rows, said
from sampling_lab.kit.typed_numbers import written
from sampling_lab.practice.exercise import GAP, Draft, kind, lesson_run, numbered, tenths
from sampling_lab.scene import Given, Task

STATES, SIGNS = ["rain", "dry"], ["umbrella", "none"]
INTRO = (
    "Each day's weather is “rain” or “dry”, and it depends on the previous day's weather. The "
    "weather is the hidden state: we cannot see it. We observe only whether a visitor has an "
    "umbrella, so each observation is “umbrella” or “none”."
)


def weather(rng: Generator) -> sc.HiddenMarkovModel:
    prior, *tables = (tenths(rng, 2) for _ in range(5))
    return sc.HiddenMarkovModel(prior, tables[:2], tables[2:])


def model_rows(model: sc.HiddenMarkovModel) -> list[Floats]:
    return [model.transition[:, 0], model.emission[:, 0]]


def model_table(model: sc.HiddenMarkovModel) -> Given:
    rains, umbrellas = model_rows(model)
    named = {"P(rain the next day)": rains, "P(umbrella)": umbrellas}
    return rows(["given the state", *STATES], **named)


@kind("particle-update", "particles", "One update of a particle filter")
def particle_update(rng: Generator) -> Draft | None:
    model, sign = weather(rng), int(rng.integers(2))
    settings = {name: written(getattr(model, name)) for name in ("transition", "emission")}
    settings |= {"observations": f"umbrella, {SIGNS[sign]}", "particles": "4"}
    named, watch = lesson_run(rng, "particles", settings)
    (before, step), u = named.trace.steps, named.trace.uniforms[1].round(2)
    was, now = before.particles[before.parents], step.particles
    if (abs(u - model.transition[was, 0]) < GAP).any() or not 0 < now.sum() < 4 or u.max() == 1:
        return None
    share, weights = named.trace.filtered[1, 0], model.emission[now, sign]
    task = decisions.particle_share("rain", now == 0, weights, share)
    task = replace(
        task,
        setting=f"{INTRO} A particle filter has four particles (samples of the state) with equal "
        "weights. Give each particle a new state for the next day, by using its uniform random "
        "number u. Look up P(rain the next day) for the particle's current state. The new state is "
        "“rain” if u is below this probability, and “dry” otherwise. The observation on the new "
        f"day is “{SIGNS[sign]}”.",
        tables=[
            model_table(model),
            rows(["particle", *numbered(4)], state=np.take(STATES, was), u=u),
        ],
        solution=f"The new states of the particles are {', '.join(np.take(STATES, now))}. Their "
        f"weights are {joined(weights)}. {task.solution}",
    )
    givens = [SIGNS[sign], *model_rows(model), np.take(STATES, was), u]
    return Draft(task, givens, watch.replace("step=0", "step=4"))


@kind("forward-step", "particles", "One step of the forward algorithm")
def forward_step(rng: Generator) -> Draft:
    model, sign = weather(rng), int(rng.integers(2))
    today, seen = model.prior, model.emission[:, sign]
    moved = today @ model.transition
    exact = sc.HiddenMarkovModel(moved, model.transition, model.emission).forward([sign])
    share = float(exact.filtered[0, 0])
    ways = " + ".join(
        joined(pair, " × ") for pair in zip(today, model.transition[:, 0], strict=True)
    )
    joint = moved * seen
    task = Task(
        f"Tomorrow's observation is “{SIGNS[sign]}”. Given this observation too, what is the exact "
        "probability of rain tomorrow?",
        share,
        setting=f"{INTRO} Given all the observations so far, the probability of rain today is "
        f"{said(today[0])}.",
        tables=[model_table(model)],
        mistakes=[
            (
                moved[0],
                "That is the prediction before tomorrow's observation. Now use Bayes' rule.",
            ),
            (
                joint[0],
                "You did not normalise. Repeat your calculation for “dry”, and divide by "
                "the sum of the two results.",
            ),
            (
                today[0] * seen[0] / (today @ seen),
                "You used today's probability of rain. First predict tomorrow's state, with the "
                "first row of the table.",
            ),
        ],
        hint="First use the top row of the table to predict the probability of each state "
        "tomorrow. Multiply each prediction by the probability of the observation, given that "
        "state. Then divide the result for “rain” by the sum of both results.",
        solution=f"The predicted probability of rain is {ways} = {said(moved[0])}. Multiplying "
        f"each prediction by the probability of the observation gives {said(joint[0])} for “rain” "
        f"and {said(joint[1])} for “dry”. Divide the result for “rain” by the sum of both results: "
        f"{said(joint[0])} / ({joined(joint, ' + ')}) = {said(share)}.",
    )
    return Draft(task, [today[0], SIGNS[sign], *model_rows(model)])
