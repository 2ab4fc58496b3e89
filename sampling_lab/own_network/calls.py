"""What the network editor may ask. The browser holds the network, and sends it with each call."""

import json
from typing import Any

import sampling_core as sc
from sampling_core.networks.files.draft import MAX_BYTES
from sampling_core.networks.files.packed import MAX_UNPACKED, pack, unpack
from sampling_lab.calls import Call, Query, as_json
from sampling_lab.kit.networks.control import find_network
from sampling_lab.kit.networks.graph import Drawing
from sampling_lab.own_network import edits
from sampling_lab.own_network.drafts import Bench
from sampling_lab.own_network.typed import written_states

MOST_CELLS = 50_000


def edit(body: bytes, query: Query) -> bytes:
    """Applies what was typed and any one action, and says what the editor shows afterwards."""
    request = json.loads(body)
    given = _network(request)
    bench = Bench(given, request["drafts"], request["variable"])
    bench.apply_drafts()
    refusal = bench.act(**request["action"]) if request.get("action") else ""
    is_known = bench.net is given and "packed" in request
    return as_json(
        {
            "packed": None if is_known else pack(bench.net),
            "title": bench.net.name,
            "drafts": bench.drafts,
            "renamed": bench.renamed,
            "refusal": refusal,
            **_view(bench.net, bench.net[bench.variable]),
        }
    )


def read(body: bytes, query: Query) -> bytes:
    net = sc.parse_network(body, query["name"])
    return as_json({"title": net.name, "packed": pack(net)})


def write(body: bytes, query: Query) -> bytes:
    request = json.loads(body)
    return sc.to_bif(sc.Network(_network(request).nodes, request["title"])).encode()


CALLS = {
    "edit-network": Call(edit, MAX_UNPACKED),
    "read-network": Call(read, MAX_BYTES),
    "write-network": Call(write, MAX_UNPACKED),
}


def _network(request: dict[str, Any]) -> sc.Network:
    if "packed" in request:
        return unpack(request["packed"])
    return find_network(request["link"], {}) if request["link"] else edits.blank()


def _view(net: sc.Network, node: sc.Node) -> dict[str, Any]:
    drawing = Drawing.around(net, node.name)
    fits = node.table.size <= MOST_CELLS
    return {
        "variables": list(net),
        "graph": {
            "names": [net.nodes[variable].name for variable in drawing.variables],
            **{axis: places.tolist() for axis, places in zip("xy", drawing.places, strict=True)},
            **dict(zip(["tails", "heads"], drawing.edges.T.tolist(), strict=True)),
        },
        "variable": node.name,
        "states": node.states,
        "written": written_states(node.states),
        "parents": [[parent, net[parent].states] for parent in node.parents],
        "cells": [f"{p:.10g}" for p in node.table.ravel().tolist()] if fits else None,
    }
