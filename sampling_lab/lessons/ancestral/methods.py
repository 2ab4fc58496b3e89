"""The words for each way of dealing with evidence in one pass."""

from dataclasses import replace

from sampling_lab.lessons.ancestral.stage import DRAW, SELECT, record
from sampling_lab.scene import Phase

METHODS = {
    "rejection": "Rejection",
    "weighting": "Likelihood weighting",
    "clamping": "No weights (broken)",
}
BROKEN = "Broken on purpose: the evidence is clamped, but the samples are not weighted."
_COMPARE = "reject if the evidence differs"
REJECTION = {
    "start": Phase("", "Every variable is drawn, even those that were seen."),
    "select": SELECT,
    "draw": DRAW,
    "agree": Phase(_COMPARE, "{node} = {state} is what was seen, so the sample goes on."),
    "reject": Phase(
        _COMPARE,
        "Sample {n:,} has {node} = {state}, but {seen} was seen. It is thrown away.",
        when={"last": "{ending}"},
        stop="A sample is rejected",
    ),
    "record": record(
        "keep it if it gets through",
        "Sample {n:,} agrees with all the evidence. It is kept, with {node} = {state}.",
    ),
}
WEIGHTING = {
    "start": Phase("", "Variables that were seen are never drawn. Each weight starts at 1."),
    "select": SELECT,
    "draw": replace(DRAW, line="not seen: draw u"),
    "clamp": Phase(
        "seen: clamp; multiply weight",
        "{node} is clamped to {state}, which has probability {p:.3g} in this row. "
        "That multiplies the weight.",
        stop="The evidence is clamped",
    ),
    "record": record(
        "record sample and weight", "Sample {n:,} has {node} = {state}, with weight {weight}."
    ),
}
CLAMPING = WEIGHTING | {
    "start": Phase("", "Variables that were seen are never drawn. Every sample counts alike."),
    "clamp": Phase(
        "seen: clamp, with no weight",
        "{node} is clamped to {state}. That has probability {p:.3g} in this row, which is ignored.",
        stop="The evidence is clamped",
    ),
    "record": record(
        "record the sample", "Sample {n:,} has {node} = {state}, and counts like any other."
    ),
}

WHY = r"""
    Write $e$ for the evidence, the states that were seen, and $x$ for the other variables. We
    want the chances of $x$ once $e$ is known: the **posterior** $p(x \mid e) = p(x, e) / p(e)$.

    **Rejection** draws everything, and keeps a sample only if it agrees with $e$. It keeps $x$
    with chance $p(x, e)$, so the kept samples follow the posterior exactly, and the share kept
    estimates $p(e)$.

    **Likelihood weighting** *clamps* each observed variable $e_j$: it sets it to the state that was
    seen, and draws only the rest. The chance of drawing $x$ then lacks the tables of the evidence.
    The weight puts them back:

    $$
    w = \prod_j p(e_j \mid \text{parents of } e_j).
    $$

    The estimate is the share of all weight that falls on the state in question, and the mean
    weight estimates $p(e)$. This is importance sampling.

    The **effective sample size** (ESS) is $(\sum w)^2 / \sum w^2$: about how many equally
    weighted samples would do as well. This run's {samples:,} samples are worth {ess:,.0f}.
"""
FAILS = """
    - **Rare evidence.** Rejection keeps a share $p(e)$ of its samples, and that share typically
      shrinks exponentially as more variables are observed. A run that keeps none has no estimate.
    - **Evidence at the leaves.** Weighting draws the causes before it meets the evidence, so it
      draws them from the prior. If the evidence points to a rare cause, a few samples carry
      nearly all the weight. Until one of them comes up, the estimate is wrong, yet the ESS and
      the usual error bar look fine. So this page reads from the tables how heavy a sample the run
      may have missed. It gives no error bar until the weights add up to ten of those, and then
      allows for two more such samples than it has seen.
    - **Clamping without weights.** The evidence then reaches its descendants but never its
      ancestors. That answers another question: what happens if we *set* those variables?

    Gibbs sampling lets the evidence act on every draw. [Compare](compare) races all three.
"""
