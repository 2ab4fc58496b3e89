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
_COMPARE = "reject if it contradicts the evidence"
REJECTION = {
    "start": Phase(
        "", "We sample every variable, even an observed one. Then we compare it with the evidence."
    ),
    "select": SELECT,
    "draw": DRAW,
    "agree": Phase(
        _COMPARE,
        "The sampled value {node} = {state} agrees with the evidence, so we continue.",
    ),
    "reject": Phase(
        _COMPARE,
        "Sample {n:,} has {node} = {state}, but we observed {node} = {seen}. We reject the whole "
        "sample.",
        when={"last": "{ending}"},
        stop="A sample is rejected",
    ),
    "record": record(
        "after the last variable, accept",
        "Sample {n:,} agrees with all the evidence, so we accept it. It has {node} = {state}.",
    ),
}
WEIGHTING = {
    "start": Phase(
        "", "We sample only the unobserved variables. The weight of each sample starts at 1."
    ),
    "select": SELECT,
    "draw": replace(DRAW, line="if unobserved: sample a value"),
    "clamp": Phase(
        "if observed: clamp and weight",
        "{node} is observed, so we clamp it to {state}. This value has probability {p:.3g} in the "
        "selected row, so we multiply the weight by {p:.3g}.",
        stop="The evidence is clamped",
    ),
    "record": record(
        "record the sample and its weight",
        "Sample {n:,} is complete. It has {node} = {state}, and its weight is {weight}.",
    ),
}
CLAMPING = WEIGHTING | {
    "start": Phase("", "We sample only the unobserved variables. Every sample will count equally."),
    "clamp": Phase(
        "if observed: clamp, with no weight",
        "{node} is observed, so we clamp it to {state}. This value has probability {p:.3g} in the "
        "selected row, but this broken sampler ignores that probability.",
        stop="The evidence is clamped",
    ),
    "record": record(
        "record the sample",
        "Sample {n:,} is complete, and it has {node} = {state}. Every sample counts equally.",
    ),
}

WHY = r"""
    Write $e$ for the evidence, and $x$ for the unobserved variables. We want the **posterior
    distribution** $p(x \mid e)$.

    **Rejection** samples every variable, and accepts a sample only if it agrees with $e$. The
    accepted samples follow the posterior exactly. The acceptance rate is an estimate of $p(e)$,
    the probability of the evidence.

    **Likelihood weighting** clamps each observed variable $e_j$, and samples only the other
    variables. It is importance sampling, and the weight of a sample is

    $$
    w = \prod_j p(e_j \mid \text{parents of } e_j).
    $$

    [The chapter](read?chapter=ancestral) derives this weight. To estimate the probability of an
    event, we add the weights of the samples in which the event happens. Then we divide by the
    total weight. The mean of the weights is an estimate of $p(e)$.

    The **effective sample size** (ESS) is $(\sum w)^2 / \sum w^2$. It is roughly the number of
    unweighted samples that would give an equally accurate estimate. This run has {samples:,}
    samples, and its ESS is {ess:,.0f}.
"""
FAILS = """
    - **The evidence is rare.** The acceptance rate of rejection is $p(e)$. This probability
      usually falls exponentially as more variables are observed. If a run accepts no sample, it
      gives no estimate.
    - **The evidence is at the bottom of the network.** Likelihood weighting samples the causes
      before it reaches the evidence, so it samples them from the prior. If the evidence suggests
      a rare cause, then the few samples with that cause get almost all the weight.
    - **No sample with a large weight has appeared yet.** The estimate is then wrong, although the
      ESS and the usual standard error look good. To guard against this, the page uses the
      conditional probability tables to find a large weight that the run may have missed. It shows
      no standard error until the total weight is ten times that large weight. After that, it
      makes the standard error large enough to allow for two missed samples with that weight.
    - **The evidence is clamped, but there are no weights.** The evidence then affects the
      descendants of the observed variables, but not their ancestors. The samples answer a
      different question: what would happen if we *forced* the variables to have these values?

    In Gibbs sampling, the evidence can also affect how its ancestors are sampled. The
    [Compare](compare) lesson runs rejection, likelihood weighting and Gibbs sampling side by side.
"""
