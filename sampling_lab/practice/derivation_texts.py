"""The chapters' derivations, with the mistakes that each line invites.

Every line is a statement that is true or false by itself. The tests evaluate the very text.
"""

from collections.abc import Sequence
from typing import NamedTuple


class Slip(NamedTuple):
    """A wrong right-hand side, and the mistake that leads to it."""

    right: str
    why: str
    later: Sequence[str] = ()
    """The right-hand sides of the next lines, worked validly from this one. Any more are cut."""


class Line(NamedTuple):
    left: str
    """It ends with the relation, such as =."""
    right: str
    reason: str
    """It is also the hint, so it does not state the line."""
    slips: Sequence[Slip]


class Derivation(NamedTuple):
    setting: str
    lines: Sequence[Line]
    conclusion: str


def line(left: str, right: str, reason: str, *slips: tuple[str, ...]) -> Line:
    """A slip is its wrong side, a sentence that follows “This line”, and the later sides."""
    named = [Slip(wrong, f"This line {why}", later) for wrong, why, *later in slips]
    return Line(left, right, reason, named)


# fmt: off
REJECTION = (
    "We want samples from a target density p. We can calculate p̃(z) = Z p(z), where Z is a "
    "constant. We choose a density q that is easy to sample from, and a constant k with k q(z) ≥ "
    "p̃(z) for every z. "
    "Rejection sampling takes a proposal z from q, and a number u uniformly between 0 and k q(z). "
    "It accepts z if u ≤ p̃(z)."
)
ACCEPTED_SAMPLES = Derivation(f"{REJECTION} We want g(z), the density of an accepted sample.", [
    line("P(accept | z) =", "p̃(z) / (k q(z))",
         "The number u is uniform on an interval. We need the fraction of this interval that is "
         "below p̃(z).",
         ("p̃(z) / q(z)", "leaves out k. The interval for u has length k q(z).",
          "p̃(z)", "Z", "p̃(z) / Z"),
         ("p̃(z) / k", "leaves out q(z). The interval for u has length k q(z).",
          "q(z) p̃(z) / k", "(∫ q(z) p̃(z) dz) / k", "q(z) p̃(z) / ∫ q(z) p̃(z) dz")),
    line("q(z) P(accept | z) =", "p̃(z) / k",
         "We multiply line 1 by q(z), to get the density of proposing z and accepting it.",
         ("q(z) p̃(z) / k", "forgets that q(z) cancels with the q(z) in line 1.",
          "(∫ q(z) p̃(z) dz) / k", "q(z) p̃(z) / ∫ q(z) p̃(z) dz"),
         ("p̃(z)", "cancels k as well as q(z), but only q(z) cancels.", "Z", "p̃(z) / Z")),
    line("P(accept) =", "Z / k",
         "We integrate line 2 over all z.",
         ("1 / k", "assumes that the integral of p̃ is 1, but it is Z.", "p̃(z)"),
         ("Z", "drops the constant factor 1/k from the integral.", "p̃(z) / (k Z)")),
    line("g(z) =", "p̃(z) / Z",
         "By Bayes' rule, we divide the density of proposing and accepting z by P(accept).",
         ("p̃(z) / k", "gives the density of proposing z and accepting it. We must still "
          "divide by P(accept)."),
         ("Z p̃(z) / k²", "multiplies by P(accept), but Bayes' rule divides by it."),
         ("p̃(z) / (Z q(z))", "uses line 1 as the numerator of Bayes' rule. The numerator must be "
         "line 2, which includes q(z).")),
], "Line 4 equals p(z), so the accepted samples have the target density.")
ACCEPTANCE_RATE = Derivation(
    f"{REJECTION} Let T be the number of proposals up to and including the first accepted one. We "
    "want the acceptance rate, P(accept), and the expectation of T.", [
    line("P(accept) =", "∫ q(z) P(accept | z) dz",
         "We multiply the probability of accepting z by the density of proposing z, and integrate "
         "over all z.",
         ("∫ p(z) P(accept | z) dz", "averages over p, but the proposals come from q.",
          "(∫ p(z) p̃(z) / q(z) dz) / k", "Z (∫ p(z)² / q(z) dz) / k",
          "k / (Z ∫ p(z)² / q(z) dz)"),
         ("∫ P(accept | z) dz", "leaves out q(z), the density of proposing z.",
          "(∫ p̃(z) / q(z) dz) / k", "Z (∫ p(z) / q(z) dz) / k", "k / (Z ∫ p(z) / q(z) dz)")),
    line("P(accept) =", "(∫ p̃(z) dz) / k",
         "We substitute P(accept | z) = p̃(z) / (k q(z)), and simplify.",
         ("∫ p̃(z) dz", "cancels k as well as q(z), but only q(z) cancels.", "Z", "1 / Z"),
         ("(∫ p(z) dz) / k", "uses p, but the sampler compares u with p̃.", "1 / k", "k")),
    line("P(accept) =", "Z / k",
         "We use p̃(z) = Z p(z), and the fact that the integral of p is 1.",
         ("1 / k", "assumes that the integral of p̃ is 1, but it is Z.", "k"),
         ("1 / (Z k)", "uses p̃ = p / Z, but the definition is p̃ = Z p.", "Z k")),
    line("E[T] =", "k / Z",
         "The proposals are independent. So on average, we need 1 / P(accept) proposals to get one "
         "accepted proposal.",
         ("Z / k", "gives the acceptance rate. The expectation of T is 1 divided by this rate."),
         ("k / Z − 1", "counts only the rejected proposals. T includes the accepted one.")),
], "So the acceptance rate is Z / k, and one sample needs k / Z proposals on average.")

_SAMPLES = (
    "We want μ = ∫ f p dz, the expectation of a function f under a density p. To keep the formulas "
    "short, we write f for f(z) and p for p(z). We have N independent samples from another "
    "density, q. The density q is positive everywhere. The symbol E means an expectation under q."
)
IMPORTANCE = (
    f"{_SAMPLES} The importance weight is w = p / q, and the estimate μ̂ is the average of w f over "
    "the samples."
)
UNBIASED = Derivation(f"{IMPORTANCE} We want to find out whether μ̂ is unbiased, which means that "
"E[μ̂] = μ.", [
    line("E[μ̂] =", "E[w f]",
         "The estimate is an average of N terms, which all have the same expectation.",
         ("N E[w f]", "gives the expectation of the sum. To get the average, we must divide the "
         "sum by N.",
          "N ∫ w f q dz", "N ∫ (p / q) f q dz", "N ∫ f p dz"),
         ("E[w] E[f]", "treats w and f as independent, but both depend on the same z.",
          "(∫ w q dz) (∫ f q dz)", "(∫ (p / q) q dz) (∫ f q dz)", "∫ f q dz")),
    line("E[μ̂] =", "∫ w f q dz",
         "We write the expectation as an integral, with the density that the samples come from.",
         ("∫ w f p dz", "takes the expectation under p, but the samples come from q.",
          "∫ (p / q) f p dz", "∫ f p² / q dz"),
         ("∫ w f dz", "leaves out q, the density of the samples.",
          "∫ (p / q) f dz", "∫ f p / q dz")),
    line("E[μ̂] =", "∫ (p / q) f q dz",
         "We substitute the definition of the weight.",
         ("∫ (q / p) f q dz", "inverts the weight, which is p / q.", "∫ f q² / p dz"),
         ("∫ p f q dz", "uses p as the weight, but the weight is p / q.", "∫ f p q dz")),
    line("E[μ̂] =", "∫ f p dz",
         "We cancel a factor that is in both the numerator and the denominator.",
         ("∫ f q dz", "drops the whole weight. The result is the mean of f under q."),
         ("∫ f p / q dz", "removes q from the numerator, but not from the denominator.")),
], "Line 4 equals μ, so the estimate is unbiased.")
VARIANCE = Derivation(f"{IMPORTANCE} We know that E[w f] = μ, and we want the variance of μ̂.", [
    line("Var(μ̂) =", "Var(w f) / N",
         "The estimate is a sum of N independent terms, divided by N. The variance of the sum is N "
         "times the variance of one term. Dividing the sum by N then divides its variance by N².",
         ("Var(w f) / N²", "forgets that the sum has N terms, whose variances add.",
          "E[w² f²] − μ²", "∫ f² p² / q dz", "((∫ f² p² / q dz) − μ²) / N²"),
         ("Var(w f)", "divides the variance of the sum by N. We must divide by N².",
          "E[w² f²] − μ²", "∫ f² p² / q dz", "(∫ f² p² / q dz) − μ²")),
    line("Var(w f) =", "E[w² f²] − μ²",
         "A variance is the mean of the square minus the square of the mean.",
         ("E[w² f²]", "does not subtract the square of the mean.",
          "∫ f² p² / q dz", "(∫ f² p² / q dz) / N"),
         ("E[w² f²] − μ", "subtracts the mean, but we must subtract its square.",
          "∫ f² p² / q dz", "((∫ f² p² / q dz) − μ) / N")),
    line("E[w² f²] =", "∫ f² p² / q dz",
         "We write the expectation as an integral with the density q, and substitute w = p / q.",
         ("∫ f² p² / q² dz", "leaves out the factor q, the density of the samples.",
          "((∫ f² p² / q² dz) − μ²) / N"),
         ("∫ f² p dz", "does not square the weight.", "((∫ f² p dz) − μ²) / N")),
    line("Var(μ̂) =", "((∫ f² p² / q dz) − μ²) / N",
         "We substitute line 3 into line 2, and then substitute the result into line 1.",
         ("(∫ f² p² / q dz) / N − μ²", "divides only the integral by N, and not μ²."),
         ("(∫ f² p² / q dz) − μ²", "gives the variance of one term. We must still divide by N.")),
], "In this formula, q is in a denominator. So the variance can be large if q is very small where "
   "f² p² is large.")
SELF_NORMALISED = Derivation(
    f"{_SAMPLES} We can calculate only p̃ = Z p, where Z is an unknown constant. So the weights "
    "are w̃ = p̃ / q. The self-normalised estimate μ̃ is the average of w̃ f divided by the "
    "average of w̃. Is μ̃ consistent (does it converge to μ)? Is it unbiased (does its expectation "
    "equal μ)?", [
    line("E[w̃ f] =", "Z μ",
         "We write the expectation as an integral, cancel q, and use p̃ = Z p.",
         ("μ", "treats p̃ as normalised, and so it loses the factor Z.",
          "Z", "μ / Z", "∫ f q dz"),
         ("Z ∫ f q dz", "treats w̃ and f as independent, but both depend on the same z.",
          "Z", "∫ f q dz", "∫ f q dz")),
    line("E[w̃] =", "Z",
         "We write the expectation as an integral, and cancel q. The integral of p̃ remains.",
         ("1", "gives the mean of p / q, but these weights use p̃.", "Z μ", "∫ f q dz"),
         ("1 / Z", "uses p̃ = p / Z, but the definition is p̃ = Z p.", "Z² μ", "∫ f q dz")),
    line("As N grows, μ̃ →", "μ",
         "By the law of large numbers, each of the two averages converges to its expectation.",
         ("Z μ", "gives the limit of the numerator only. The denominator converges to Z.",
          "∫ f q dz"),
         ("μ / Z", "divides by Z, but forgets that the numerator also contains Z.",
          "∫ f q dz")),
    line("For N = 1, E[μ̃] =", "∫ f q dz",
         "With one sample, the weight cancels, so μ̃ is the value of f at a sample from q.",
         ("μ", "assumes that the expectation of a ratio is the ratio of the expectations. "
          "The estimate is consistent, but in general it is biased."),
         ("Z μ", "gives the expectation of the numerator only.")),
], "So the estimate is consistent (line 3), but in general it is biased (line 4).")

_FREE, _SEEN = "∏ᵢ p(xᵢ | paᵢ)", "∏ⱼ p(eⱼ | paⱼ)"
LIKELIHOOD_WEIGHT = Derivation(
    "In a Bayesian network, xᵢ are the unobserved variables and eⱼ are the observed ones. We write "
    "paᵢ for the values of xᵢ's parents, and paⱼ for the values of eⱼ's parents. Likelihood "
    "weighting fixes the observed values e, and samples the unobserved values x. We write q(x) for "
    "the probability that it samples x. We want the weight w(x) = p(x, e) / q(x), and its "
    "expectation under q.", [
    line("q(x) =", _FREE,
         "Each unobserved variable is sampled from its conditional probability table, given the "
         "values of its parents.",
         ("p(x | e)", "gives the posterior, the distribution of x given e. But each variable is "
         "sampled without using its observed children, so in general q is not the posterior.",
          f"{_FREE} {_SEEN}", "p(e)", "p(e)"),
         ("∏ᵢ p(xᵢ)", "samples each variable from its marginal distribution, and ignores its "
         "parents.",
          f"{_FREE} {_SEEN}", "p(x, e) / ∏ᵢ p(xᵢ)", "p(e)")),
    line("p(x, e) =", f"{_FREE} {_SEEN}",
         "The joint probability is a product with one factor for each variable: the probability of "
         "its value, given its parents.",
         (f"{_FREE} ∏ⱼ p(eⱼ)", "ignores the parents of the observed variables.",
          "∏ⱼ p(eⱼ)", "∏ⱼ p(eⱼ)"),
         (_FREE, "leaves out the factors of the observed variables.", "1", "1")),
    line("w(x) =", _SEEN,
         "We divide line 2 by line 1, and cancel the factors that are in both lines.",
         (_FREE, "gives the factors that cancel. We need the factors that remain, which belong to "
          "the observed variables.",
          "Σₓ q(x)²"),
         (f"{_FREE} {_SEEN}", "gives p(x, e). We must still divide by q(x).",
          "Σₓ q(x) p(x, e)")),
    line("E[w(x)] =", "p(e)",
         "We multiply w(x) by q(x), which gives p(x, e). Then we sum over all x.",
         ("1", "assumes that the sum of p(x, e) over x is 1. Only p(x | e) sums to 1."),
         ("∏ⱼ p(eⱼ)", "treats the observed variables as independent of each other.")),
], "So the weight has one factor for each observed variable.")

GIBBS_INVARIANCE = Derivation(
    "The state is a pair of variables (z₁, z₂), and it has the target density p. A Gibbs update "
    "replaces z₁ with a new value z₁′. We write g(z₁′, z₂) for the density of the new state. We "
    "want to find out whether p is invariant, which means that g equals p.", [
    line("g(z₁′, z₂) =", "∫ p(z₁, z₂) p(z₁′ | z₂) dz₁",
         "We multiply the density of the old state by the density of sampling the new value z₁′. "
         "Then we integrate over the old value z₁.",
         ("∫ p(z₁, z₂) p(z₁′) dz₁", "samples z₁′ from its marginal distribution. Gibbs "
          "sampling uses its conditional distribution given z₂.",
          "p(z₁′) ∫ p(z₁, z₂) dz₁", "p(z₁′) p(z₂)"),
         ("∫ p(z₁, z₂) p(z₂ | z₁′) dz₁", "reverses the conditioning. The update samples z₁′ "
          "given z₂.", "p(z₂ | z₁′) ∫ p(z₁, z₂) dz₁", "p(z₂ | z₁′) p(z₂)",
          "p(z₁′, z₂) p(z₂) / p(z₁′)")),
    line("g(z₁′, z₂) =", "p(z₁′ | z₂) ∫ p(z₁, z₂) dz₁",
         "A factor that does not depend on the old value z₁ can be taken out of the integral.",
         ("p(z₁′) ∫ p(z₁, z₂) dz₁", "drops the condition z₂. The update does not depend on "
          "the old z₁, but it does depend on z₂.", "p(z₁′) p(z₂)"),
         ("p(z₁′ | z₂) ∫ p(z₁ | z₂) dz₁", "replaces the joint density of the old state with "
          "a conditional density.", "p(z₁′ | z₂)", "p(z₁′, z₂) / p(z₂)")),
    line("g(z₁′, z₂) =", "p(z₁′ | z₂) p(z₂)",
         "Integrating a joint density over one variable gives the marginal density of the other.",
         ("p(z₁′ | z₂)", "assumes that the integral is 1, but we integrate only over z₁.",
          "p(z₁′, z₂) / p(z₂)"),
         ("p(z₁′ | z₂) p(z₁′)", "takes the wrong marginal. Integrating over z₁ leaves the "
          "density of z₂.", "p(z₁′, z₂) p(z₁′) / p(z₂)")),
    line("g(z₁′, z₂) =", "p(z₁′, z₂)",
         "We apply the product rule of probability.",
         ("p(z₁′) p(z₂)", "treats z₁′ and z₂ as independent."),
         ("p(z₂ | z₁′)", "uses Bayes' rule without its denominator, p(z₁′).")),
], "The new state also has the distribution p. We say that p is invariant.")
_ALL, _OWN, _CHILDREN = "∏ⱼ p(xⱼ | paⱼ)", "p(xᵢ | paᵢ)", "∏ₖ p(xₖ | paₖ)"
MARKOV_BLANKET = Derivation(
    "A Gibbs update in a Bayesian network samples one variable xᵢ, given all the other variables. "
    "We write x₋ᵢ for those other variables, and we want a simple formula for p(xᵢ | x₋ᵢ). For any "
    "variable xⱼ, we write paⱼ for the values of its parents. The product ∏ⱼ is over all the "
    "variables, and the product ∏ₖ is over only the children of xᵢ. The sign ∝ means that the two "
    "sides are equal, except for a factor that does not depend on xᵢ.",
    [
    line("p(xᵢ | x₋ᵢ) =", "p(xᵢ, x₋ᵢ) / p(x₋ᵢ)",
         "We use the definition of a conditional probability.",
         ("p(xᵢ, x₋ᵢ) / p(xᵢ)", "reverses the conditioning. The ratio equals p(x₋ᵢ | xᵢ).",
          f"{_ALL} / p(xᵢ)", f"{_OWN} {_CHILDREN} / p(xᵢ)"),
         ("p(xᵢ, x₋ᵢ)", "gives the joint probability, which is proportional to the conditional "
          "probability, but not equal to it.", _ALL, f"{_OWN} {_CHILDREN}")),
    line("p(xᵢ | x₋ᵢ) ∝", _ALL,
         "We drop the denominator of line 1, because it does not depend on xᵢ. The numerator is "
         "the joint probability, which is a product with one factor for each variable.",
         ("∏ⱼ p(xⱼ)", "treats all the variables as independent.", "p(xᵢ)"),
         (f"p(xᵢ) {_ALL}", "has an extra factor p(xᵢ). The product is already the whole joint "
          "distribution.", f"p(xᵢ) {_OWN} {_CHILDREN}")),
    line("p(xᵢ | x₋ᵢ) ∝", f"{_OWN} {_CHILDREN}",
         "We drop every factor of line 2 that does not depend on xᵢ. Remember that the factor of "
         "each child of xᵢ depends on xᵢ.",
         (_OWN, "drops the factors of the children. These factors depend on xᵢ, because xᵢ is a "
          "parent in each of them."),
         (_CHILDREN, "drops the factor of xᵢ itself, p(xᵢ | paᵢ)."),
         (f"p(xᵢ) {_CHILDREN}", "ignores the parents of xᵢ.")),
], "So the update depends only on the parents of xᵢ, the children of xᵢ, and the children's other "
   "parents. These variables are called the Markov blanket of xᵢ.")

_CHAIN = "We write T(z → z′) for the probability that one iteration moves from z to z′."
_FORWARD, _BACK = "p(z) q(z′ | z)", "p(z′) q(z | z′)"
DETAILED_BALANCE = Derivation(
    "A Metropolis–Hastings chain has the target distribution p. At the state z, it proposes z′ "
    f"with probability q(z′ | z). It accepts with probability A(z → z′) = min(1, {_BACK} / "
    f"({_FORWARD})). {_CHAIN} Suppose that the current state has the distribution p, and that z′ "
    "differs from z. We want to show that moves from z to z′ are as frequent as moves from z′ to "
    "z. This property is called detailed balance.", [
    line("T(z → z′) =", "q(z′ | z) A(z → z′)",
         "To move from z to z′, the chain must propose z′ and then accept it.",
         ("q(z′ | z)", "assumes that every proposal is accepted.",
          _FORWARD, _BACK, f"{_FORWARD} − {_BACK}"),
         ("A(z → z′)", "leaves out the probability of proposing z′.",
          f"min(p(z), {_BACK} / q(z′ | z))", f"min(p(z′), {_FORWARD} / q(z | z′))")),
    line("p(z) T(z → z′) =", f"min({_FORWARD}, {_BACK})",
         "We multiply line 1 by p(z), and substitute the formula for A. For a positive number c, "
         "we have c min(a, b) = min(c a, c b).",
         (f"min(1, {_BACK})", "multiplies only the second term of the minimum.",
          f"min(1, {_FORWARD})", f"{_BACK} − {_FORWARD}"),
         ("q(z′ | z) min(p(z), p(z′))", "leaves the Hastings correction, "
          "q(z | z′) / q(z′ | z), out of A.",
          "q(z | z′) min(p(z′), p(z))", "(q(z′ | z) − q(z | z′)) min(p(z), p(z′))")),
    line("p(z′) T(z′ → z) =", f"min({_BACK}, {_FORWARD})",
         "We exchange z and z′ everywhere in line 2.",
         ("min(p(z′) q(z′ | z), p(z) q(z | z′))", "exchanges z and z′ in p, but not in q."),
         (_BACK, "assumes that the move from z′ to z is always accepted.",
          f"min({_FORWARD} − {_BACK}, 0)")),
    line("p(z) T(z → z′) − p(z′) T(z′ → z) =", "0",
         "We subtract line 3 from line 2. The order of the terms in a minimum does not matter.",
         (f"{_FORWARD} − {_BACK}", "assumes that each minimum equals its first term."),
         ("p(z) − p(z′)", "leaves out the transition probabilities.")),
], "Line 4 says that the two moves are equally frequent, which is detailed balance.")
BALANCE_GIVES_INVARIANCE = Derivation(
    f"The current state z of a Markov chain has the distribution p. {_CHAIN} The chain satisfies "
    "detailed balance: p(z) T(z → z′) = p(z′) T(z′ → z). We want g(z′), the probability that the "
    "next state is z′. Each sum Σ is over all the states z, including z = z′.", [
    line("g(z′) =", "Σ p(z) T(z → z′)",
         "For each state z, we find the probability of being at z and then moving to z′. We add "
         "these probabilities.",
         ("Σ T(z → z′)", "leaves out p(z), the probability of being at z.",
          "Σ p(z′) T(z′ → z) / p(z)", "p(z′) Σ T(z′ → z) / p(z)"),
         ("Σ p(z) T(z′ → z)", "uses the moves that leave z′. We need the moves to z′.",
          "Σ p(z)² T(z → z′) / p(z′)", "(Σ p(z)² T(z → z′)) / p(z′)")),
    line("g(z′) =", "Σ p(z′) T(z′ → z)",
         "We apply detailed balance to each term of the sum.",
         ("Σ p(z′) T(z → z′)", "exchanges z and z′ in p, but not in T.", "p(z′) Σ T(z → z′)"),
         ("Σ p(z) T(z′ → z)", "assumes that T is symmetric. Detailed balance also exchanges "
          "z and z′ in p.")),
    line("g(z′) =", "p(z′) Σ T(z′ → z)",
         "A factor that does not depend on z can be taken out of the sum.",
         ("Σ T(z′ → z)", "drops the factor p(z′), which must stay in front of the sum.", "1"),
         ("p(z′) Σ T(z → z′)", "reverses the direction of the move.")),
    line("g(z′) =", "p(z′)",
         "The probabilities of all the moves from one state add up to 1.",
         ("1", "drops the factor p(z′). Only the sum equals 1."),
         ("p(z′) (1 − T(z′ → z′))", "leaves out the term z = z′, in which the chain stays "
          "where it is.")),
], "The next state also has the distribution p. We say that p is invariant.")
# fmt: on

DERIVATIONS = {
    "rejection": [ACCEPTED_SAMPLES, ACCEPTANCE_RATE],
    "importance": [UNBIASED, VARIANCE, SELF_NORMALISED],
    "ancestral": [LIKELIHOOD_WEIGHT],
    "gibbs": [GIBBS_INVARIANCE, MARKOV_BLANKET],
    "metropolis": [DETAILED_BALANCE, BALANCE_GIVES_INVARIANCE],
}
