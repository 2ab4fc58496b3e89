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
        "",
        "We sample every variable, even the observed variables. For each observed variable, "
        "we then compare the sampled value with the observed value.",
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
        "{node} is observed, so we clamp it to {state}. In the selected row of its table, this "
        "value has probability {p:.3g}. So we multiply the weight by {p:.3g}.",
        stop="The evidence is clamped",
    ),
    "record": record(
        "record the sample and its weight",
        "Sample {n:,} is complete, and its weight is {weight}. We record that {node} = {state}.",
    ),
}
CLAMPING = WEIGHTING | {
    "start": Phase("", "We sample only the unobserved variables. Every sample will count equally."),
    "clamp": Phase(
        "if observed: clamp, with no weight",
        "{node} is observed, so we clamp it to {state}. In the selected row of its table, this "
        "value has probability {p:.3g}. The broken sampler ignores this probability.",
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
    variables. This method is a form of importance sampling. For each $e_j$, we look up the
    probability of its observed value, given the values of its parents in the sample. The sample's
    weight $w$ is the product of these probabilities:

    $$
    w = \prod_j p(e_j \mid \text{parents of } e_j).
    $$

    [The chapter on ancestral sampling](read?chapter=ancestral) derives this weight. To estimate the
    posterior probability of an event, we add the weights of the samples in which the event happens.
    Then we divide this sum by the total weight of all the samples. The mean of the weights is an
    estimate of $p(e)$.

    The **effective sample size** (ESS) is $(\sum w)^2 / \sum w^2$. An ESS of 100 suggests that our
    samples are about as useful as 100 unweighted samples from the posterior. This comparison is
    only a rough guide: the error also depends on which probability we estimate. In rejection, an
    accepted sample has weight 1, and a rejected sample has weight 0. So the ESS of rejection is the
    number of accepted samples. This run has {samples:,} samples, and its ESS is {ess:,.0f}.
"""
FAILS = """
    - **The evidence is rare.** Rejection accepts a sample with probability $p(e)$, the probability
      of the evidence $e$. A sample must match every observed value. Each extra observed variable
      multiplies $p(e)$ by another probability, so $p(e)$ usually falls exponentially as we observe
      more variables. If a run accepts no sample, it gives no estimate.
    - **We observe effects, and ask about their causes.** Likelihood weighting samples the causes
      (the parents) first, without using the observed effects. Suppose that a rare cause, such as a
      burglary, makes the evidence far more probable. The few samples that contain this cause then
      have very large weights, and can get almost all of the total weight.
    - **No sample with a large weight has appeared yet.** The estimate can then be far from the
      exact value, even if the effective sample size is high. The usual formula for the standard
      error also gives too small a number. To be safe, this page hides the standard error until the
      total weight is large enough. Even then, the page shows a larger standard error than the usual
      formula gives.
    - **The evidence is clamped, but there are no weights.** A clamped variable still affects its
      children, which we sample later. But it cannot affect its parents, which we have already
      sampled. So in general, the samples do not follow the posterior. Instead, the samples show
      what would happen if we *forced* the variable to have its value. For example, we could force
      Sprinkler = yes by turning the sprinkler on ourselves.

    Gibbs sampling is another method for networks with evidence. Unlike likelihood weighting, it
    uses the observed effects when it samples their causes. The [Compare](compare) lesson tests
    rejection, likelihood weighting and Gibbs sampling on the same network.
"""
