"""Exercises on Markov chains and their kernels."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

import sampling_core as sc
from sampling_core.chains.ising import chance_up
from sampling_core.chains.kernels.momentum import Puck, leapfrog
from sampling_core.type_aliases import Floats
from sampling_lab.kit import decisions
from sampling_lab.kit.decisions import joined, rows, said
from sampling_lab.kit.typed_numbers import written
from sampling_lab.practice.exercise import Draft, kind, lesson_run, one_of, tenths
from sampling_lab.scene import Given, Task

CORRELATIONS = [sign * twentieths / 20 for sign in (-1, 1) for twentieths in range(6, 20)]
CHAIN = "The table gives the transition probabilities of a Markov chain."


def transitions(matrix: Floats) -> Given:
    names = "ABC"[: len(matrix)]
    named = {f"from {name}": row for name, row in zip(names, matrix, strict=True)}
    return rows(["", *(f"to {name}" for name in names)], **named)


@kind("gibbs-slice", "gibbs", "The conditional mean of a Gaussian")
def gibbs_slice(rng: Generator) -> Draft:
    correlation, held = one_of(rng, CORRELATIONS), one_of(rng, [-3, -2, -1.5, 0.5, 1.5, 2, 2.5, 3])
    mean = sc.CorrelatedGaussian(correlation).conditional(0, [0, held]).mean
    return Draft(decisions.gaussian_slice(correlation, held, mean), [correlation, held])


@kind("stationary", "markov", "A stationary distribution")
def stationary(rng: Generator) -> Draft:
    matrix = np.array([tenths(rng, 2), tenths(rng, 2)])
    walk, watch = lesson_run(rng, "markov", {"matrix": written(matrix), "steps": 100})
    leave, back, share = matrix[0, 1], matrix[1, 0], walk.chain.stationary[0]
    task = Task(
        "What is the probability of state A in the stationary distribution of this chain?",
        float(share),
        setting=CHAIN,
        tables=[transitions(matrix)],
        mistakes=[
            (1 - share, "That is the stationary probability of state B."),
            (matrix[0, 0], "That is the probability of staying at A for one step."),
            (
                back / leave,
                "That is the ratio of the probabilities of A and B. You did not normalise.",
            ),
        ],
        hint="In the stationary distribution, the probability of being at A and moving to B equals "
        "the probability of being at B and moving to A.",
        solution="Let x be the stationary probability of A. Moves from A to B must balance moves "
        f"from B to A, so {said(leave)} x = {said(back)} (1 − x). This gives x = {said(back)} / "
        f"{said(leave + back)} = {said(share)}.",
    )
    return Draft(task, [task.tables], watch)


@kind("two-steps", "markov", "Two steps of a chain")
def two_steps(rng: Generator) -> Draft:
    matrix = np.array([tenths(rng, 3) for _ in range(3)])
    walk, watch = lesson_run(rng, "markov", {"matrix": written(matrix), "steps": 100})
    chance = walk.chain.distributions(0, 2)[2, 2]
    ways = " + ".join(joined(pair, " × ") for pair in zip(matrix[0], matrix[:, 2], strict=True))
    task = Task(
        "The chain starts at A. What is the probability that it is at C after two steps?",
        float(chance),
        setting=CHAIN,
        tables=[transitions(matrix)],
        mistakes=[
            (
                matrix[0, 1] * matrix[1, 2],
                "That is only the path through B. Add the paths through A and through C.",
            ),
            (matrix[0, 2] ** 2, "You squared one entry. You need an entry of the squared matrix."),
            (
                matrix[2] @ matrix[:, 0],
                "That is the probability of going from C to A. You exchanged rows and columns.",
            ),
        ],
        hint="After one step, the chain is at A, B or C. Add the probabilities of these three "
        "paths to C.",
        solution="Add the probabilities of the paths A → A → C, A → B → C and A → C → C: "
        f"{ways} = {said(chance)}.",
    )
    return Draft(task, [task.tables], watch)


@kind("acceptance-ratio", "metropolis", "The acceptance probability")
def acceptance_ratio(rng: Generator) -> Draft | None:
    heights = rng.choice(np.arange(1.0, 10), 2, replace=False)
    proposal = np.array([tenths(rng, 2), tenths(rng, 2)])
    there, back = proposal[0, 1], proposal[1, 0]
    chance = sc.MarkovChain(proposal).accepting(heights)[0, 1]
    task = decisions.acceptance(heights[0], heights[1], back / there, chance)
    task = replace(
        task,
        setting="A Metropolis–Hastings chain is at the state z, and proposes z′. The unnormalised "
        f"target density has p̃(z) = {said(heights[0])} and p̃(z′) = {said(heights[1])}. The "
        f"proposal distribution has q(z′ | z) = {said(there)} and q(z | z′) = {said(back)}.",
        question="What is the probability that z′ is accepted?",
        mistakes=task.mistakes[1:],
    )
    return Draft(task, [*heights, there, back]) if chance < 1 else None


@kind("leapfrog", "hamiltonian", "One leapfrog step")
def one_leapfrog(rng: Generator) -> Draft | None:
    z, momentum = (float(one_of(rng, [-3, -2, -1, 1, 2, 3])) for _ in range(2))
    step = one_of(rng, [0.2, 0.4, 0.5, 1.0])
    bell = sc.Target(lambda z: -(z**2).sum(axis=-1) / 2, 1, gradient=np.negative)
    start = Puck(*np.array([[[z]], [[momentum]], [[-z]]]))
    end, half = leapfrog(bell, start, np.array(step)), momentum - step / 2 * z
    there, answer, whole = end.z.item(), end.momentum.item(), momentum - step * z
    task = Task(
        "What is the momentum after one leapfrog step?",
        answer,
        setting="The target has log p̃(z) = −z²/2. Hamiltonian Monte Carlo is at the position "
        f"z = {said(z)} with momentum {said(momentum)}. The step size is {said(step)}, and the "
        "mass is 1.",
        mistakes=[
            (half, "You left out the second half step for the momentum."),
            (
                whole,
                "You used the old gradient twice. The second half step for the momentum uses the "
                "gradient at the new position.",
            ),
            (
                whole - step * (z + step * whole),
                "You used the full step size for the momentum. Use half of it each time.",
            ),
        ],
        hint="The gradient of log p̃ is −z. Update the momentum by a half step, then the position "
        "by a full step, and then the momentum by another half step.",
        solution=f"The first half step changes the momentum to {said(half)}. The full step moves "
        f"the position to {said(there)}. The second half step uses the gradient at this new "
        f"position, and changes the momentum to {said(answer)}.",
    )
    return Draft(task, [z, momentum, step]) if abs(answer) > 0.1 else None


@kind("spin", "ising", "The conditional distribution of a spin")
def spin(rng: Generator) -> Draft:
    beta, up = (
        one_of(rng, [0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6]),
        one_of(rng, [0, 1, 3, 4]),
    )
    pull = 2 * up - 4
    chance = float(chance_up(beta, pull))
    task = Task(
        "What is the probability that a Gibbs update sets this spin to +1?",
        chance,
        setting="In an Ising model, each spin is +1 or −1, and p(s) ∝ exp(β Σ sᵢsⱼ). The sum is "
        f"over all pairs of neighbours, and β = {beta}. One spin has four neighbours, of which "
        f"{up} {'is' if up == 1 else 'are'} +1 and {4 - up} {'is' if up == 3 else 'are'} −1.",
        mistakes=[
            (
                float(chance_up(beta / 2, pull)),
                "You lost a factor of 2 in the exponent. The unnormalised probability of −1 is "
                "exp(−β h), where h is the sum of the neighbours.",
            ),
            (
                np.exp(beta * pull),
                "You did not normalise. Divide by the sum of the terms for +1 and for −1.",
            ),
            (1 - chance, "That is the probability that the spin is set to −1."),
        ],
        hint="Let h be the sum of the four neighbours. The probabilities of +1 and −1 are "
        "proportional to exp(β h) and exp(−β h).",
        solution=f"The sum of the neighbours is h = {said(pull)}. So the probability of +1 is "
        f"exp(β h) / (exp(β h) + exp(−β h)) = 1 / (1 + exp({said(-2 * beta * pull)})) = "
        f"{said(chance)}.",
    )
    return Draft(task, [beta, up])


@kind("mean-field", "compare", "The variance of a mean-field approximation")
def mean_field(rng: Generator) -> Draft:
    correlation = one_of(rng, CORRELATIONS)
    variance = sc.mean_field(sc.CorrelatedGaussian(correlation), sweeps=2, start=(1, 1)).variances[
        0
    ]
    task = Task(
        "What is the variance of the optimal factor q₁?",
        float(variance),
        setting="The target p(z₁, z₂) is a Gaussian with variances 1 and correlation ρ = "
        f"{said(correlation)}. The mean-field approximation q = q₁(z₁) q₂(z₂) is chosen to "
        "minimise the Kullback–Leibler divergence KL(q ‖ p).",
        mistakes=[
            (1, "That is the variance of z₁ under p. The mean-field variance is smaller."),
            (variance**0.5, "That is the standard deviation of q₁. Square it to get the variance."),
            (1 - abs(correlation), "You did not square the correlation."),
        ],
        hint="The optimal q₁ has the same variance as the conditional distribution p(z₁ | z₂).",
        solution="The optimal q₁ has the conditional variance of z₁ given z₂, which is 1 − ρ² = "
        f"1 − {said(correlation**2)} = {said(variance)}.",
    )
    return Draft(task, [correlation])
