"""The pictures of a race: each method's error against cost, and each run's estimate."""

import numpy as np

from sampling_core.networks.race import Race, Runner
from sampling_lab import kit
from sampling_lab.scene import Axis, Curve, Mark, Panel, Points, Timeline, label

SETTLED = 5
"""The checkpoint that the page opens on, before the race is decided."""
LOOKS = {
    "rejection": ("chain4", "cross"),
    "weighting": ("target", "square"),
    "Gibbs": ("chain1", "dot"),
}


def methods(result: Race) -> dict[str, Runner]:
    """By their short names, which also name their phases."""
    return dict(zip(LOOKS, result.runners, strict=True))


def errors_panel(result: Race, timeline: Timeline) -> Panel:
    costs, sixth = result.costs, slice((len(result.costs) - 1) % 6, None, 6)
    marks: list[Mark] = []
    for method, runner in methods(result).items():
        (color, symbol), error, at = LOOKS[method], runner.error, timeline.at(method)
        marks += [
            *kit.named_line(costs, error, at, method, color, width=3),
            Points(costs[sixth], error[sixth], born=at[sixth], color=color, symbol=symbol, size=10),
        ]
    ticks = {10.0**power: f"{10**power:,}" for power in range(2, 6) if 10**power <= costs[-1]}
    title = "cost of a run (variables sampled or weighted)"
    return Panel(
        marks, Axis(costs[0], 10 * costs[-1], title, log=True, ticks=ticks), _error_axis(result)
    )


def _error_axis(result: Race) -> Axis:
    """The errors often span little more than one power of ten, so the ticks go 1, 3, 10."""
    errors = np.array([runner.error for runner in result.runners])
    seen = errors[errors > 0] if (errors > 0).any() else np.array([0.01, 0.5])
    low, high = seen.min() / 1.5, seen.max() * 1.5
    places = [digit * 10.0**power for power in range(-4, 1) for digit in (1, 3)]
    ticks = {place: f"{place:g}" for place in places if low <= place <= high}
    are_enough = low > 1e-4 and len(ticks) > 1
    return Axis(low, high, "root mean square error", log=True, ticks=ticks if are_enough else True)


def runs_panel(result: Race, timeline: Timeline) -> Panel:
    """One row per method and one mark per run, closing in on the exact answer."""
    posterior = result.rejection.exact
    state = int(np.argmax((posterior * (1 - posterior)).round(12)))
    exact, given = posterior[state], " | evidence" if result.evidence else ""
    asked = f"P({result.query} = {result.net[result.query].states[state]}{given})"

    late = np.array([runner.estimates[:, SETTLED:, state] for runner in result.runners])
    misses = abs(late[~np.isnan(late)] - exact)
    reach = 1.05 * misses.max(initial=1e-9) if misses.size else 1
    low, high = max(exact - reach, 0), min(exact + reach, 1)
    margin, rows = (high - low) / 50, dict(zip([2.5, 1.5, 0.5], LOOKS, strict=True))
    marks: list[Mark] = [Curve([exact, exact], [0, 3.1], "exact", width=2, dash="dash")]
    for row, method in rows.items():
        (color, symbol), heights = LOOKS[method], row + np.linspace(-0.25, 0.25, result.repeats)
        estimates = timeline.track(methods(result)[method].estimates[:, :, state].T, method)
        marks.append(Points(estimates, heights, color=color, symbol=symbol, size=7, opacity=0.7))
    marks.append(label(exact, 3.1, f"exact {exact:.3g}", "exact"))
    across = Axis(low - margin, high + margin, f"each run's estimate of {asked}")
    return Panel(marks, across, Axis(0, 3.9, ticks=rows))
