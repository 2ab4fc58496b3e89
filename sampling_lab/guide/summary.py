"""Every method on one page."""

from sampling_lab.lessons import LESSONS

INTRODUCTION = """
**Rejection** throws darts under an easy curve and keeps those under the target. **Importance**
keeps every draw and weighs it. **Ancestral** draws a network's variables in order, parents first.
**Gibbs** redraws one variable at a time. Next comes [Metropolis](metropolis), which needs only the
target's height.
"""
SYMBOLS = """
$p$ is the target and $Z$ its area. $q$ is the proposal, or the fit, and $k$ scales it to cover $p$.
$f$ is what is averaged, over $N$ draws. $z \\sim q$ means that $z$ is drawn from $q$.
$D$ is the number of dimensions. $H$ is the total energy in HMC, and $\\Delta H$ is its change along
a path. $\\varepsilon$ is the step size in Langevin, and the allowed relative
error in Chernoff's bound. $\\beta$ is one over the temperature.

Exact methods have no error, but their cost explodes as a model gets tangled. Sampling is noisy, but
its error keeps shrinking. Variational methods are quick, but their bias stays.
"""


def summary() -> str:
    """As Markdown."""
    rows = [
        f"| [{m.name}]({lesson.path}?experiment={m.experiment}) | {m.suits} | {m.formula} "
        f"| {m.cost} | {m.failure} |"
        for lesson in LESSONS.values()
        for m in lesson.methods
    ]
    head = ["| Method | Use it for | How | Cost | How it fails |", "|---" * 5 + "|"]
    return "\n".join([INTRODUCTION, *head, *rows, SYMBOLS])
