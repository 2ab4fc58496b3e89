"""The known mistakes, in words."""

from typing import NamedTuple

from sampling_core.type_aliases import Floats


class Mistake(NamedTuple):
    words: str
    chances: Floats
    """Of the events, if it was made. A row for each way of making it."""
    freedom: int
    """How much was fitted to the samples. Of two that fit alike, the less free one is named."""


LOW_ENVELOPE = "A low envelope: k q dips below p, so the peaks are cut off. Raise k."
NO_HASTINGS = "A missing Hastings term: the ratio needs q(z | z′) / q(z′ | z) too."
NO_REPEATS = "Dropped repeats: when a proposal is rejected, the old point must be recorded again."
STUCK = "A stuck chain: it stays in one part of the target. Try longer steps, blocks or tempering."
UNWEIGHTED = "Missing weights: these are the proposal's own draws. Pass their weights too."
UNDIVIDED = "Weights that were not divided by q: each must be p(z) / q(z)."
MOVED = (
    "A wrong centre or width: the shape is right. Was a variance taken for a standard deviation, "
    "or a rate for a scale?"
)
CLAMPED = (
    "Clamping without weights: the evidence does not reach its ancestors. Pass the weights, or in "
    "Gibbs use the children's tables too."
)
NO_EVIDENCE = "Ignored evidence: these samples follow the network with nothing observed."
FROZEN = f"{STUCK} If a variable never changes because it was observed, give it as evidence."
SLOW = (
    "A chain that mixes slowly: run it for longer, or change its step size. A far start with no "
    "burn_in looks like that too, and so do sorted, coarsely rounded or unfilled samples."
)
MOTIONLESS = (
    "A chain that hardly ever moves: its step is far too large, or it rejects moves that it should "
    "accept. Is u compared with the log of the ratio?"
)
DISAGREE = "The chains disagree: chain {} fails when it is checked alone, while another passes."
RUNAWAY = (
    "A chain that runs away: it accepts moves that it should reject. Is the ratio upside down? Is "
    "a probability compared with a log? Or are the proposals recorded, and not the current point?"
)
GREEDY = (
    "A wrong comparison: a move to a lower density must be accepted with probability p(z′) / p(z). "
    "Is u compared with the log of that ratio?"
)
WRONG_RULE = (
    "A wrong acceptance probability: it must be min(1, p(z′) / p(z)), with the right p. Is p(z) "
    "updated after each move? A thinned chain, or another kind of proposal, also looks like this."
)
UNRECORDED = (
    "Rejections that were not recorded: a proposal outside the support must be rejected, and not "
    "drawn again. Another kind of proposal also looks like this."
)
DEPENDENT = (
    "Dependent samples: each must be drawn afresh, and a rejected proposal must record nothing. Or "
    "were the samples sorted?"
)
NOT_REDRAWN = "An update that was skipped or rejected: this method always moves to a new point."
WRONG_LIKELIHOODS = (
    "Wrong weights: each must be the product, over the observed variables only, of P(observed "
    "state | its parents)."
)
OTHER_CODING = (
    "Another coding of the states: these samples fit if 0 and 1 are swapped. If that is how you "
    "numbered them, write the states' names instead."
)
APART = (
    "Each variable is right alone, but not with the others. Was one drawn from an old or missing "
    "value of another?"
)
