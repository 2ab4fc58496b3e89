"""The samplers' single decisions as tasks, for Your turn and for Practice.

The right answer always comes from the sampler. Here are the words, and the usual mistakes.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from sampling_core.type_aliases import Floats
from sampling_lab.scene import Given, Task
from sampling_lab.scene.numbers import typeset


def said(number: float) -> str:
    """Enough digits that a product of several is still within a task's tolerance."""
    return typeset(f"{number + 0:.6g}" if abs(number) >= 1000 else f"{number + 0:.4g}")


def joined(numbers: Iterable[float], sign: str = ", ") -> str:
    texts = (f"({said(x)})" if x < 0 and sign != ", " else said(x) for x in numbers)
    return sign.join(texts)


def places(is_right: ArrayLike) -> list[int]:
    return np.flatnonzero(is_right).tolist()


def rows(heads: Sequence[str], **named: Iterable[float | str]) -> Given:
    """A table with a row for each keyword. Its first head is over their names."""
    cells = [[n, *(x if isinstance(x, str) else said(x) for x in row)] for n, row in named.items()]
    return Given(heads, cells)


def is_clear_of_borders(u: float, chances: Floats, gap: float = 0.002) -> bool:
    return bool((abs(chances.cumsum()[:-1] - u) > gap).all())


def landing(what: str, names: Sequence[str], chances: Floats, u: float, landed: int) -> Task:
    ends = np.r_[0, chances.cumsum()]
    from_right = int((ends[1:-1] <= 1 - u).sum())
    return Task(
        f"The uniform number is u = {said(u)}. The pieces lie in this order, from 0. What is "
        f"{what}?",
        [int(landed)],
        tables=[rows([what, *names], chance=chances)],
        choices=list(names),
        mistakes=[
            ([from_right], "You measured u from the wrong end of the bar."),
            ([int(chances.argmax())], "That is the likeliest, but a sampler goes where u lands."),
        ],
        hint="Add up the chances from the left. Take the first whose running total is above u.",
        solution=f"The running totals are {joined(ends[1:])}. u lies between {said(ends[landed])} "
        f"and {said(ends[landed + 1])}, so it is {names[landed]}.",
    )


@np.errstate(all="ignore")
def keep_chance(p: float, q: float, k: float, chance: float) -> Task:
    p, q = np.array([p, q])
    return Task(
        f"At this z, p(z) = {said(p)} and q(z) = {said(q)}. With k = {said(k)}, what is the chance "
        "that a dart there is kept?",
        float(chance),
        mistakes=[
            (p / q, "You left out k."),
            (p / k, "You left out q(z): the envelope's height is k q(z)."),
            (1 - chance, "That is the chance that it is rejected."),
            (k * q / p, "That ratio is upside down."),
        ],
        hint="The dart's height is spread evenly from 0 to k q(z). What share of that is under p?",
        solution=f"p(z) / (k q(z)) = {said(p)} / ({said(k)} × {said(q)}) = {said(p / (k * q))}"
        + (", and a chance stops at 1." if p > k * q else "."),
    )


@np.errstate(all="ignore")
def importance_weight(p: float, q: float, weight: float) -> Task:
    p, q = np.array([p, q])
    return Task(
        f"At this draw, p(z) = {said(p)} and q(z) = {said(q)}. What is its weight?",
        float(weight),
        mistakes=[
            (q / p, "That is q/p, upside down. A draw that q makes too seldom must count more."),
            (p, "That is p alone. The draw came from q, so divide by q."),
            (p * q, "You multiplied by q. The weight must undo q."),
        ],
        hint="How many times as often would p have drawn here as q does?",
        solution=f"w = p(z) / q(z) = {said(p)} / {said(q)} = {said(weight)}.",
    )


@np.errstate(all="ignore")
def weighted_average(values: Floats, weights: Floats, average: float, name: str = "f") -> Task:
    total, heads = np.float64(values @ weights), ["draw", *map(str, range(1, len(values) + 1))]
    return Task(
        f"What is the self-normalised estimate of the mean of {name}?",
        float(average),
        tables=[rows(heads, **{name: values, "weight": weights})],
        mistakes=[
            (values.mean(), "You ignored the weights."),
            (total / len(values), "You divided by the number of draws, not by the total weight."),
            (total, "You did not normalise: divide by the total weight."),
        ],
        hint="Multiply each value by its weight, and add. Then divide by the sum of the weights.",
        solution=f"({joined(values * weights, ' + ')}) / ({joined(weights, ' + ')}) = "
        f"{said(total)} / {said(weights.sum())} = {said(average)}.",
    )


@np.errstate(all="ignore")
def acceptance(
    here: float, there: float, hastings: float, ratio: float, *, omits_hastings: bool = False
) -> Task:
    """`hastings` is q(z | z′) / q(z′ | z)."""
    heights, chance = np.divide(there, here), min(1, ratio)
    way = "The proposal is symmetric"
    hint = "Divide the new height by the old. Multiply by the way back over the way there."
    if omits_hastings:
        way = "The proposal is asymmetric, but this broken sampler leaves out the Hastings term"
        hint = "Without the Hastings term, the ratio is just p(z′) / p(z)."
    elif hastings != 1:
        way = f"Proposing the way back is {said(hastings)} times as likely as the way there"
    return Task(
        f"p(z) = {said(here)}, and at the proposal p(z′) = {said(there)}. {way}. What is the "
        "chance of accepting?",
        float(chance),
        mistakes=[
            (ratio, "That is the ratio, but a chance stops at 1."),
            (min(1, heights), "You left out the Hastings term."),
            (min(1, heights / hastings), "Your Hastings term is upside down."),
            (min(1, hastings / heights), "Your heights are upside down: the new one goes on top."),
        ],
        hint=hint,
        solution=f"The ratio is {said(there)} / {said(here)}"
        + f" × {said(hastings)}" * bool(hastings != 1)
        + f" = {said(ratio)}. The chance is that, or 1 if that is less: {said(chance)}.",
    )


def under_the_bar(u: float, name: str, bar: float, is_under: bool, outcomes: Sequence[str]) -> Task:
    """Rejection and Metropolis both take the first of two outcomes if u is below some number."""
    right = 0 if is_under else 1
    return Task(
        f"u = {said(u)}, and {name} is {said(bar)}. What happens?",
        [right],
        choices=outcomes,
        mistakes=[([1 - right], "You have the comparison the wrong way round.")],
        hint=f"The larger {name} is, the more often this must happen: “{outcomes[0]}”.",
        solution=f"{said(u)} is {'below' if is_under else 'above'} {said(bar)}. {outcomes[right]}.",
    )


def gaussian_slice(correlation: float, held: float, mean: float) -> Task:
    return Task(
        f"The target is Gaussian, with means 0, variances 1 and correlation {said(correlation)}. "
        f"z₂ is held at {said(held)}. Around what mean is z₁ redrawn?",
        float(mean),
        mistakes=[
            (0, "That is the mean of z₁ alone. Gibbs draws it given z₂."),
            (held, "z₁ would follow z₂ all the way only if the correlation were 1."),
            (correlation**2 * held, "The correlation is squared in the variance, not in the mean."),
        ],
        hint="Given z₂, z₁ is Gaussian with mean ρ z₂ and variance 1 − ρ².",
        solution=f"ρ z₂ = {joined([correlation, held], ' × ')} = {said(mean)}.",
    )


def particle_share(state: str, is_it: ArrayLike, weights: Floats, share: float) -> Task:
    hits = np.asarray(is_it, dtype=bool)
    held = weights[hits].sum()
    return Task(
        f"After weighing, what chance do the particles give to {state}?",
        float(share),
        mistakes=[
            (hits.mean(), "That is their share before weighing: you ignored the observation."),
            (held, "You did not normalise: divide by the total weight."),
            (held / len(hits), "You divided by the number of particles, not by the total weight."),
        ],
        hint="A particle's weight is the chance of the observation in its state.",
        solution=f"{hits.sum()} of the {len(hits)} are {state}, and weigh {said(held)} together. "
        f"All weigh {said(weights.sum())}, so the share is {said(share)}.",
    )
