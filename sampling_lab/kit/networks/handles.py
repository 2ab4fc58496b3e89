"""A click on a node makes it the query variable, or says what value was observed."""

from typing import Any
from urllib.parse import urlencode

from sampling_lab.kit.handles import Handles
from sampling_lab.kit.networks.control import write_evidence
from sampling_lab.kit.networks.graph import Drawing, short
from sampling_lab.scene import Scene, Spot

MOST_STATES = 12
"""In a menu. The setting beside the picture has the rest."""


def node_spots(settings: Any, scene: Scene, panel: str = "graph", **with_evidence: str) -> Handles:
    """`with_evidence` is what else must change for evidence to count, such as the view."""
    net, query = settings.network, settings.query
    evidence = dict(getattr(settings, "evidence", ()))
    drawing = Drawing.around(net, query, evidence)

    def link(seen: dict[str, str], asked: str) -> str:
        more = with_evidence if seen else {}
        return urlencode({"evidence": write_evidence(seen.items()), "query": asked, **more})

    spots = []
    for variable, x, y in zip(drawing.variables, *drawing.places, strict=True):
        node = net.nodes[variable]
        others = {name: state for name, state in evidence.items() if name != node.name}
        choices = {"Make it the query": link(others, node.name)} if node.name != query else {}
        unseen = (name for name in (query, *net) if name != node.name and name not in others)
        if asked := next(unseen, None):
            states = [s for s in node.states[:MOST_STATES] if s != evidence.get(node.name)]
            for state in states:
                choices[f"Observe: {short(state)}"] = link(others | {node.name: state}, asked)
        if node.name in evidence:
            choices["Make it unobserved"] = link(others, query)
        menu = [*choices], [*choices.values()]
        spots.append(Spot("evidence", short(node.name), x, y, *menu, hint="Click a node"))
    return {panel: [spot for spot in spots if spot.links]}
