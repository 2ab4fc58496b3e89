"""Splits the exercises of a kind into a half for practice and a half for marks.

The half is one bit of a checksum of what the exercise shows. The checksum is taken over a fixed
pattern, so an exercise can be reworded freely. Nobody sees these patterns. Never edit one: links
would give other numbers, and Practice would show questions from sets that are already in use.
"""

from collections.abc import Iterable, Sequence
from typing import Any
from zlib import crc32

from sampling_lab.kit.decisions import said

_SLOPE = (
    "The target is p(z) = {} for z from 0 to {}, up to a constant, and 0 elsewhere. The proposal q "
    "is uniform on that range."
)
_ENVELOPE = _SLOPE + " The envelope is k q, with k = {}."
_NETWORK = "Each variable of this Bayesian network is yes or no."
_RULE = "A variable is yes if its uniform number u is below its chance of yes."
_SAMPLES = "These samples were drawn from a Bayesian network with nothing observed."
_ARROWS = "A Bayesian network has the arrows {}."
_CHAIN = "A Markov chain moves from the state of a row to that of a column with these chances."
_WEATHER = "The hidden weather is rain or dry, and each day we see an umbrella or none."
_MODEL = "on a day with¦rain¦dry¦P(rain the next day)¦{}¦P(umbrella)¦{}"
PATTERNS = {
    "kept-darts": _ENVELOPE + " Each dart has a place z and a uniform number v from 0 to 1. Its "
    "height is u = v k q(z).¦Which darts are kept?¦dart¦1¦2¦3¦4¦5¦z¦{}¦v¦{}",
    "smallest-k": _SLOPE + "¦What is the smallest k for which k q(z) ≥ p(z) everywhere?",
    "acceptance-rate": _ENVELOPE + "¦In the long run, what share of the darts is kept?",
    "keep-chance": _ENVELOPE + "¦A dart lands at z = {}. What is the chance that it is kept?",
    "importance-weight": "For z from 0 to 1, the target is p(z) = {} and the proposal is q(z) = "
    "{}.¦The proposal gives z = {}. What is that draw's weight?",
    "weighted-mean": "Importance sampling gave these draws. The area of p is unknown.¦What is the "
    "self-normalised estimate of the mean of z?¦draw¦1¦2¦3¦4¦z¦{}¦weight¦{}",
    "ess": "Five draws have these weights.¦What is their effective sample size (ESS)?¦"
    "draw¦1¦2¦3¦4¦5¦weight¦{}",
    "resampling": "Five weighted draws are resampled to five, by the systematic scheme. Their "
    "weights lie in this order on a bar from 0 to 1. The first pointer is at {}.¦Which draws get "
    "at least one copy?¦draw¦1¦2¦3¦4¦5¦weight¦{}",
    "table-draw": "¦The uniform number is u = {}. The pieces lie in this order, from 0. What is "
    "the outcome?¦the outcome¦A¦B¦C¦D¦chance¦{}",
    "inverse-cdf": "A density is proportional to z for z from 0 to {}, and 0 elsewhere.¦The "
    "uniform number is u = {}. Which z does the inverse of the cumulative curve give?",
    "prior-sample": f"{_NETWORK} Draw one sample, parents first. {_RULE}"
    "¦Which variables come out as yes?¦{}",
    "surviving-samples": _SAMPLES + "¦We want P(A = yes | {}). Which samples does rejection "
    "sampling keep?¦{}",
    "rejection-estimate": _SAMPLES + "¦What is rejection sampling's estimate of "
    "P(A = yes | {})?¦{}",
    "sample-weight": _NETWORK + " We have seen {}. Draw one sample by likelihood weighting. "
    + _RULE + "¦What is this sample's weight?¦{}",
    "weighted-samples": "Likelihood weighting gave these samples.¦What is the estimate of "
    "P(A = yes | {})?¦{}",
    "blanket": _ARROWS + "¦Which variables are in the Markov blanket of {}?",
    "gibbs-conditional": _NETWORK + " D is observed. A Gibbs chain is now at {}.¦What is the "
    "chance that Gibbs sets {} = yes?¦{}",
    "posterior": _NETWORK + "¦What is P(A = yes | {})?¦{}",
    "largest-factor": _ARROWS + " Each variable has two states. To find P(F | G = yes), we sum "
    "out {}, in that order. G is fixed, so it adds no entries.¦How many entries has the largest "
    "product of tables, before its variable is summed out?",
    "gibbs-slice": "¦The target is Gaussian, with means 0, variances 1 and correlation {}. z₂ is "
    "held at {}. Around what mean is z₁ redrawn?",
    "stationary": _CHAIN + "¦In the long run, what share of its time does it spend at A?¦{}",
    "two-steps": _CHAIN + "¦It starts at A. What is the chance that it is at C after two "
    "steps?¦{}",
    "acceptance-ratio": "A Metropolis–Hastings chain is at z, where p(z) = {}. It proposes z′, "
    "where p(z′) = {}. The proposal has q(z′ | z) = {} and q(z | z′) = {}.¦What is the chance that "
    "the move is accepted?",
    "leapfrog": "The target has log p(z) = −z²/2. HMC is at z = {} with momentum {}. The step size "
    "is {}, and the mass is 1.¦What is the momentum after one leapfrog step?",
    "spin": "An Ising lattice has p ∝ exp(β Σ sᵢsⱼ), summed over pairs of neighbours, with β = {}. "
    "Of one spin's four neighbours, {} have +1 and the rest −1.¦What is the chance that Gibbs sets "
    "it to +1?",
    "mean-field": "The target p is Gaussian, with variances 1 and correlation {}. Mean-field fits "
    "q₁(z₁) q₂(z₂) by minimising KL(q ‖ p).¦What variance does the best q₁ have?",
    "dart-area": "A shape lies in a square of side {}. Of {} darts thrown evenly at the square, {} "
    "hit the shape.¦What is the estimate of the shape's area?",
    "chernoff": "We estimate μ = {} by the share of hits in m samples. By Chernoff's bound, the "
    "chance of missing it by εμ or more is at most 2 exp(−m μ ε²/3). We want that to be at most "
    "δ = {}, for ε = {}.¦What is the least m for which the bound promises that?",
    "karp-luby": "A formula in {} variables is {}. Karp and Luby's method draws 20 pairs of a "
    "clause and an assignment that satisfies it. In {} of them, no earlier clause is satisfied.¦"
    "What is the estimate of the number of solutions?",
    "product-of-ratios": "A graph has {} vertices and 3 edges, which we add one at a time. Before "
    "each, we draw 100 independent sets, and count those that stay independent with it.¦What is "
    "the estimate of the number of independent sets?¦edge¦1¦2¦3¦sets that stay¦{}",
    "particle-update": _WEATHER + " Move these equal particles on by a day: each becomes rain if "
    "its u is below its chance of rain. The new day's observation is: {}.¦After weighing, what "
    "chance do the particles give to rain?¦" + _MODEL + "¦particle¦1¦2¦3¦4¦was¦{}¦u¦{}",
    "forward-step": _WEATHER + " Given all seen so far, the chance of rain today is {}.¦Tomorrow's "
    "observation is: {}. What is then the exact chance of rain tomorrow?¦" + _MODEL,
}  # fmt: skip
"""A new kind needs no pattern."""


def _cells(value: Any) -> str:
    if isinstance(value, str):
        return value
    return "¦".join(map(_cells, value)) if isinstance(value, Iterable) else said(value)


def is_for_marks(kind: str, givens: Sequence[object]) -> bool:
    """`givens` are the numbers, names and tables that tell one exercise from another."""
    text = PATTERNS[kind].format(*map(_cells, givens)) if kind in PATTERNS else _cells(givens)
    return crc32(repr(text.split("¦")).encode()) % 2 == 1
