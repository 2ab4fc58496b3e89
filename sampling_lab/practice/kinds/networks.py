"""Exercises on Bayesian networks: one pass, Gibbs, and elimination."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

import sampling_core as sc
from sampling_core.networks.evidence import children, parents_of
from sampling_core.networks.files.packed import pack
from sampling_lab.kit.decisions import joined, places, rows, said
from sampling_lab.kit.networks import decisions
from sampling_lab.kit.networks.control import write_evidence
from sampling_lab.practice.exercise import Exercise, kind, lesson_run, numbered, one_of
from sampling_lab.practice.kinds.small_networks import (
    INTRO,
    RULE,
    STATES,
    arrows,
    first_draws,
    larger_network,
    listed,
    network,
    observed,
    one_pass,
    sample_table,
    tables,
)
from sampling_lab.scene import Task


@kind("prior-sample", "ancestral", "A sample from given uniforms")
def prior_sample(rng: Generator) -> Exercise | None:
    trace, watch = one_pass(rng, {})
    is_yes, names = trace.states[:, 0] == 0, list(trace.net)
    if not (draws := first_draws(trace)) or not 0 < is_yes.sum() < 4:
        return None
    u, yes, _ = draws
    first_rows = np.array([node.rows[0, 0] for node in trace.net.nodes])
    steps = (
        f"{name}: {said(x)} is {'below' if hit else 'above'} {said(p)}, so {STATES[not hit]}"
        for name, x, p, hit in zip(names, u, yes, is_yes.tolist(), strict=True)
    )
    task = Task(
        "Which variables come out as yes?",
        places(is_yes),
        setting=f"{INTRO} Draw one sample, parents first. {RULE}",
        tables=[*tables(trace.net), rows(["", *names], u=u)],
        choices=names,
        several=True,
        mistakes=[
            (places(u < first_rows), "You used each table's first row. The parents pick it.")
        ],
        hint="Start with A. For each variable, use the row that matches its parents' new states.",
        solution=f"{'. '.join(steps)}.",
    )
    return Exercise(task, watch)


@kind("surviving-samples", "ancestral", "Which samples survive?")
def surviving_samples(rng: Generator) -> Task | None:
    evidence = observed(rng, one_of(rng, ["BD", "CD", "BC"]))
    trace = sc.ancestral_sample(network(rng), evidence, n=6, rng=rng)
    agree = np.array(
        [trace.states[trace.net.index(n)] == STATES.index(s) for n, s in evidence.items()]
    )
    if not trace.kept.any():
        return None
    return Task(
        f"We want P(A = yes | {listed(evidence)}). Which samples does rejection sampling keep?",
        places(trace.kept),
        setting="These samples were drawn from a Bayesian network with nothing observed.",
        tables=[sample_table(trace, 6)],
        choices=[f"Sample {number}" for number in numbered(6)],
        several=True,
        mistakes=[
            (places(agree.any(axis=0)), "A sample must agree with all of the evidence."),
            (places(trace.kept & (trace.states[0] == 0)), "Those with A = no are kept too."),
        ],
        hint="Only the evidence decides. The variable that we ask about does not.",
        solution=f"Those with {listed(evidence)}: {joined(np.flatnonzero(trace.kept) + 1)}.",
    )


@kind("rejection-estimate", "ancestral", "An estimate by rejection")
def rejection_estimate(rng: Generator) -> Task | None:
    evidence = observed(rng, one_of(rng, "CD"))
    trace = sc.ancestral_sample(network(rng), evidence, n=8, rng=rng)
    kept, is_yes = trace.kept.sum(), trace.states[0] == 0
    if not 0 < (hits := (trace.kept & is_yes).sum()) < kept:
        return None
    return Task(
        f"What is rejection sampling's estimate of P(A = yes | {listed(evidence)})?",
        trace.estimate("A")["yes"].value,
        setting="These samples were drawn from a Bayesian network with nothing observed.",
        tables=[sample_table(trace, 8)],
        mistakes=[
            (hits / 8, "You divided by all the samples. Divide by those that are kept."),
            (is_yes.mean(), "You counted the samples that contradict the evidence too."),
            (
                hits / is_yes.sum(),
                "That is the chance of the evidence given A: the wrong way round.",
            ),
        ],
        hint="Cross out the samples that disagree with the evidence. Count among the rest.",
        solution=f"{kept} samples have {listed(evidence)}, and {hits} of those have A = yes: "
        f"{hits}/{kept} = {said(hits / kept)}.",
    )


@kind("sample-weight", "ancestral", "A sample and its weight")
def sample_weight(rng: Generator) -> Exercise | None:
    evidence = observed(rng, one_of(rng, ["BD", "CD"]))
    trace, watch = one_pass(rng, evidence)
    if not (draws := first_draws(trace)):
        return None
    u, _, is_drawn = draws
    task = replace(
        decisions.sample_weight(trace, 0, range(4)),
        setting=f"{INTRO} We have seen {listed(evidence)}. Draw one sample by likelihood "
        f"weighting. {RULE}",
        tables=[
            *tables(trace.net),
            rows(["", *np.array(list(trace.net))[is_drawn]], u=u[is_drawn]),
        ],
    )
    return Exercise(task, watch)


@kind("weighted-samples", "ancestral", "An estimate from weighted samples")
def weighted_samples(rng: Generator) -> Exercise | None:
    evidence = observed(rng, one_of(rng, ["BD", "CD"]))
    whole, watch = one_pass(rng, evidence)
    trace = replace(whole, states=whole.states[:, :5], log_weights=whole.log_weights[:5])
    weights, is_yes = np.exp(trace.log_weights), trace.states[0] == 0
    if not 0 < is_yes.sum() < 5:
        return None
    held, share = weights[is_yes].sum(), trace.estimate("A")["yes"].value
    task = Task(
        f"What is the estimate of P(A = yes | {listed(evidence)})?",
        share,
        setting="Likelihood weighting gave these samples.",
        tables=[sample_table(trace, 5, weighted=True)],
        mistakes=[
            (is_yes.mean(), "You counted the samples and ignored their weights."),
            (held, "You did not normalise: divide by the total weight."),
            (held / 5, "You divided by the number of samples, not by the total weight."),
        ],
        hint="It is the share of all the weight that the samples with A = yes hold.",
        solution=f"({joined(weights[is_yes], ' + ')}) / {said(weights.sum())} = {said(share)}.",
    )
    return Exercise(task, watch)


@kind("blanket", "gibbs", "The Markov blanket")
def markov_blanket(rng: Generator) -> Task | None:
    net, variable = larger_network(rng), int(rng.integers(2, 5))
    mentions = [variable, *children(net)[variable]]
    members = sorted({*mentions, *(p for v in mentions for p in parents_of(net, v))} - {variable})
    task = decisions.blanket(net, variable, members, range(len(net)))
    return replace(task, setting=arrows(net)) if len(members) < 6 else None


@kind("gibbs-conditional", "gibbs", "One Gibbs update")
def gibbs_conditional(rng: Generator) -> Exercise | None:
    net, evidence = network(rng), observed(rng, "D")
    settings = {"view": "network", "network": pack(net), "query": "A", "sweeps": 50, "chains": 4}
    asked, watch = lesson_run(
        rng, "gibbs", settings | {"evidence": write_evidence(evidence.items())}
    )
    update = asked.trace.update(0, int(rng.integers(len(asked.trace.blocks))))
    if len(update.block.variables) > 1 or not children(net)[update.block.variables[0]]:
        return None
    state = listed({name: STATES[s] for name, s in zip(net, update.before, strict=True)})
    setting = f"{INTRO} D is observed. A Gibbs chain is now at {state}."
    return Exercise(
        replace(decisions.conditional(net, update), setting=setting, tables=tables(net)), watch
    )


@kind("posterior", "elimination", "An exact posterior")
def posterior(rng: Generator) -> Exercise:
    net, evidence = network(rng, ["", "A", "B"]), observed(rng, "C")
    settings = {"network": pack(net), "query": "A", "evidence": write_evidence(evidence.items())}
    run, watch = lesson_run(rng, "elimination", settings)
    prior, middle = net["A"].table, net["B"].table
    seen = net["C"].table[:, STATES.index(evidence["C"])]
    left, joint, share = middle @ seen, np.exp(run.joint.log_table), run.posterior["yes"]
    sums = [
        " + ".join(joined(pair, " × ") for pair in zip(row, seen, strict=True)) for row in middle
    ]
    task = Task(
        f"What is P(A = yes | {listed(evidence)})?",
        share,
        setting=INTRO,
        tables=tables(net),
        mistakes=[
            (joint[0], "You did not normalise: divide by the chance of the evidence."),
            (left[0], "That is the chance of the evidence given A: the wrong way round."),
            (left[0] / left.sum(), "You left out the table of A."),
            (prior[0], "That is the chance of A before the evidence."),
        ],
        hint="Sum out B, for A = yes and for A = no. Multiply by P(A), and scale to sum to 1.",
        solution=f"Summing out B gives {sums[0]} = {said(left[0])} for A = yes, and {sums[1]} = "
        f"{said(left[1])} for no. Times P(A), these are {said(joint[0])} and {said(joint[1])}. "
        f"The first is the share {said(share)} of their sum.",
    )
    return Exercise(task, watch)


@kind("largest-factor", "elimination", "The largest factor of an order")
def largest_factor(rng: Generator) -> Exercise | None:
    net = larger_network(rng).pruned(["F", "G"])
    if len(net) < 6:
        return None
    order = rng.permutation([name for name in net if name not in "FG"]).tolist()
    settings = {"network": pack(net), "query": "F", "evidence": "G=yes", "first": ",".join(order)}
    run, watch = lesson_run(rng, "elimination", settings)
    size = run.largest_factor
    scopes = [sorted(net.nodes[v].name for v in step.product.scope) for step in run.steps]
    steps = "; ".join(
        f"{name}: {', '.join(scope)}" for name, scope in zip(order, scopes, strict=True)
    )
    task = Task(
        "How many entries has the largest product of tables, before its variable is summed out?",
        size,
        setting=f"{arrows(net)} Each variable has two states. To find P(F | G = yes), we sum out "
        f"{', '.join(order)}, in that order. G is fixed, so it adds no entries.",
        tolerance=0,
        mistakes=[
            (size / 2, "That is its size after the sum."),
            (np.log2(size), "That is the number of its variables."),
            (2 ** (len(net) - 1), "That is the whole joint table, which this order avoids."),
        ],
        hint="At each step, list the variables in all the tables that mention the one that goes.",
        solution=f"The products are over these variables. {steps}. The largest has {size} entries.",
    )
    return Exercise(task, watch)
