"""A one-pass trace as steps: node by node at first, and later a whole sample at a time."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

import sampling_core as sc
from sampling_core.networks.evidence import observe, parents_of
from sampling_core.networks.forward import table_row
from sampling_core.networks.samples import NetworkSamples
from sampling_core.type_aliases import Bools, Floats, Ints
from sampling_lab.kit.networks.answer import Asked, shown_counts
from sampling_lab.kit.networks.graph import Drawing, short, some
from sampling_lab.scene import Coded, Panel, Phases, Timeline, Track

DETAILED_STEPS = 150
FEWEST_DETAILED = 5
LATE_STEPS = 500
HIDDEN_EVIDENCE = 12
"""So many observed variables get steps of their own even where the picture leaves them out."""


class Walk:
    """Its arrays have one entry per step, but for `counts`, which has one per finished sample."""

    def __init__(self, asked: Asked[NetworkSamples], phases: Phases) -> None:
        self.trace, self.net = asked.trace, asked.trace.net
        self.query = self.net.index(asked.query)
        self.observed = observe(self.net, self.trace.evidence)
        self.drawing = Drawing.around(self.net, asked.query, self.trace.evidence)
        self.timeline = self._timeline(phases)
        self.counts, self.endings = self.timeline.shown, self.timeline.ends
        self.sample = np.maximum(self.timeline.iteration - 1, 0)
        self.variable = self.timeline.part
        """The node in hand. When a sample is recorded, that is the query."""
        self.state = self.trace.states[self.variable, self.sample].astype(int)

    def _timeline(self, phases: Phases) -> Timeline:
        n, done = len(self.trace.log_weights), 0
        events: list[tuple[int, str, int]] = []
        while done < n and (len(events) + 1 < DETAILED_STEPS or done < FEWEST_DETAILED):
            events += [(done + 1, phase, variable) for phase, variable in self._events(done)]
            done += 1
        late = shown_counts(done + 1, n, LATE_STEPS)
        fault = self.trace.rejected_at[late - 1]
        is_whole = fault == len(self.net)
        endings = np.where(is_whole, "record", "reject"), np.where(is_whole, self.query, fault)
        return Timeline.of(phases, events).then(late, *endings)

    def _events(self, sample: int) -> Iterator[tuple[str, int]]:
        fault = int(self.trace.rejected_at[sample])
        visited = {
            *self.drawing.variables.tolist(),
            *sorted(self.observed)[:HIDDEN_EVIDENCE],
            fault,
        }
        for variable in sorted(visited - {len(self.net)}):
            is_seen = variable in self.observed
            yield "select", variable
            yield "clamp" if is_seen and self.trace.clamped else "draw", variable
            if variable == fault:
                yield "reject", variable
                return
            if is_seen and not self.trace.clamped:
                yield "agree", variable
        yield "record", self.query

    @cached_property
    def row(self) -> Ints:
        """The row that the parents select in the table of the node in hand."""
        rows = np.zeros_like(self.sample)
        for variable in np.unique(self.variable).tolist():
            here = self.variable == variable
            rows[here] = table_row(self.net, variable, self.trace.states[:, self.sample[here]])
        return rows

    @cached_property
    def p(self) -> Floats:
        """The probability of the node's state in that row."""
        places = zip(self.variable.tolist(), self.row.tolist(), self.state.tolist(), strict=True)
        return np.array([self.net.nodes[v].rows[row, state] for v, row, state in places])

    @cached_property
    def u(self) -> Floats:
        """NaN until it is drawn, and for a clamped node."""
        u, detailed = np.full(len(self.sample), np.nan), self.timeline.detailed
        landed = np.flatnonzero(~self.timeline.is_in("start", "select", "record")[:detailed])
        uniforms = self.trace.uniforms(self.timeline.iteration[detailed - 1])
        u[landed] = uniforms[self.variable[landed], self.sample[landed]]
        return u

    @cached_property
    def known(self) -> Bools:
        """(steps, nodes in the picture): which have their state in the sample in hand."""
        reached = self.variable - self.timeline.is_in("start", "select")
        reached[self.timeline.at("record")] = len(self.net)
        return self.drawing.variables <= reached[:, None]

    def fields(self) -> dict[str, Any]:
        nodes, states, selections = self.net.nodes, self.trace.states, self.timeline.at("select")
        pairs, pair = np.unique(np.stack([self.variable, self.state]), axis=1, return_inverse=True)
        parents = [
            some([_is(nodes[p], states[p, sample]) for p in parents_of(self.net, v)], 3)
            for sample, v in zip(self.sample[selections], self.variable[selections], strict=True)
        ]
        return {
            "node": Track(Coded([short(nodes[v].name) for v in pairs[0]], pair)),
            "state": Track(Coded([short(nodes[v].states[s]) for v, s in pairs.T], pair)),
            "parents": Track(parents, selections),
            "is_root": Track([not names for names in parents], selections),
            "u": Track(self.u),
            "p": Track(self.p),
        }

    def graph(self) -> Panel:
        shown, timeline = self.drawing.variables, self.timeline
        seen = np.isin(shown, list(self.observed))
        in_hand = (shown == self.variable[:, None]) & ~timeline.is_in("start", "record")[:, None]
        wrong = in_hand & (self.variable == self.trace.rejected_at[self.sample])[:, None]
        unjudged = in_hand & timeline.is_in("select", "draw")[:, None]
        wrong &= ~unjudged
        forms = ["", "{}", "observed: {}", "{} ✓", "{} ✗"]
        judged = self.known & seen & ~unjudged
        form = np.select(
            [seen & (self.trace.clamped | ~self.known), wrong, judged, self.known], [2, 4, 3, 1], 0
        )
        wanted = np.array([self.observed.get(variable, 0) for variable in shown.tolist()])
        states = np.where(self.known, self.trace.states[np.ix_(shown, self.sample)].T, wanted)
        tint = np.select([wrong, np.broadcast_to(seen, wrong.shape), self.known], [3, 2, 1], 0)
        # One pattern of lit edges for each node, and a last one with none.
        lit = self.drawing.edges[:, 1] == np.arange(len(shown) + 1)[:, None]
        head = np.where((in_hand & ~wrong).any(axis=1), in_hand.argmax(axis=1), len(shown))
        return self.drawing.panel(
            color=Track(Coded(["paper", "target", "evidence", "rejected"], tint)),
            ring=Track(Coded(["none", "active", "rejected"], in_hand.astype(int) + wrong)),
            note=Track(self.drawing.notes(states, forms, form)),
            edge_color=Track(Coded(["muted", "active"], lit), pick=head),
        )


def _is(node: sc.Node, state: int) -> str:
    return f"{short(node.name)} = {short(node.states[state])}"
