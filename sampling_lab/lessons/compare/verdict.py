"""A race's result in plain words."""

import math

from sampling_core.networks.race import Race
from sampling_lab.scene.numbers import percent


def outcome(result: Race) -> str:
    """Who won, and by how much."""
    winners, ranking = result.winners, result.ranking
    if not winners:
        return (
            "There is no winner, because each method had a run that gave no estimate. Increase the "
            "cost of a run."
        )
    if len(winners) > 1:
        names = [runner.name for runner in result.runners if runner in winners]
        tied = "the three methods" if len(names) == 3 else " and ".join(names)
        return (
            f"There is no clear winner. The errors of {tied} are so close that the difference "
            "could be due to random variation."
        )
    winner = winners[0].name[0].upper() + winners[0].name[1:]
    if len(ranking) == 1:
        return f"{winner} won, because no other method produced an estimate in every run."
    share = ranking[0].error[-1] / ranking[1].error[-1]
    return (
        f"{winner} won. Its error was {percent(share)} of the error of {ranking[1].name}, which "
        "was the second best method."
    )


def final_errors(result: Race) -> str:
    """A method has no error if one of its runs has no estimate."""
    first, second, third = (
        f"{'undefined' if runner.unfinished else format(runner.error[-1], '.2g')} for {runner.name}"
        for runner in result.runners
    )
    return f"The final error was {first}, {second}, and {third}."


def causes(result: Race) -> str:
    """What each method lost its effort on."""
    return f"{_rejection(result)}. {_weighting(result)}. {_gibbs(result)}."


def _rejection(result: Race) -> str:
    share = result.rejection.useful_share
    if share == 0:
        return "Rejection sampling accepted no samples"
    return f"Rejection sampling accepted {'only ' * (share < 0.25)}{percent(share)} of its samples"


def _weighting(result: Race) -> str:
    weighting = result.weighting
    if weighting.unfinished:
        return f"In {weighting.unfinished} of the runs of likelihood weighting, every weight was 0"
    if weighting.useful_share > 0.9999:
        return "In likelihood weighting, all the weights were equal"
    # The ESS looks at the weights alone, and misses it when the heavy ones decide the answer.
    if weighting.worth < weighting.useful_share / 3:
        return "In likelihood weighting, a few large weights determined the estimate"
    if weighting.useful_share > 0.95:
        return "In likelihood weighting, the weights were nearly equal"
    return (
        "In likelihood weighting, unequal weights reduced the effective sample size to "
        f"{percent(weighting.useful_share)} of the number of samples"
    )


def _gibbs(result: Race) -> str:
    worth = result.gibbs.worth
    if result.gibbs.declined:
        return "Gibbs sampling could not run"
    if math.isnan(worth):
        return "Every run of Gibbs sampling gave the same estimate"
    if worth > 0.75:
        return "One sweep of Gibbs sampling was about as useful as one independent sample"
    return (
        "For Gibbs sampling, the effective sample size was about "
        f"{percent(float(f'{worth:.1g}'))} of the number of sweeps"
    )
