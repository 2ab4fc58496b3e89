"""The settings that both views share: the question, and the order in which to sum out."""

from dataclasses import dataclass

import sampling_core as sc
from sampling_core.networks.orders import EliminationPlan
from sampling_lab import kit
from sampling_lab.kit.networks import control

RULES = {
    "cheapest": "Chosen by a heuristic",
    "parents-first": "Parents first",
    "children-first": "Children first",
    "most-neighbours": "Most neighbours first",
    "random": "Random order",
}
SEED_HELP = "Variable elimination does not sample. The seed matters only for a random order."


@dataclass(frozen=True)
class Ordered:
    network: sc.Network = control.network("burglary", offers_shapes=True)
    evidence: control.Observations = control.evidence("JohnCalls=yes,MaryCalls=yes")
    query: str = control.query("Burglary")
    first: tuple[str, ...] = control.variables(
        "Sum out first", help="Choose the variables to sum out first, in the order that you want."
    )
    rule: str = kit.choice("Order of the other variables", RULES)
    seed: int = kit.random_seed(tucked=True, help=SEED_HELP)

    def plan(self, rule: str, first: tuple[str, ...], limit: float) -> EliminationPlan:
        question = self.network, self.query, dict(self.evidence)
        return sc.elimination_plan(*question, order=first, rule=rule, rng=self.seed, limit=limit)
