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
from sampling_lab.practice.exercise import Draft, kind, lesson_run, numbered, one_of
from sampling_lab.practice.kinds.small_networks import (
    INTRO,
    RULE,
    STATES,
    arrows,
    edges,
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

PRIOR_SAMPLES = (
    "Each row of the table is one sample of all the variables of a Bayesian network. The samples "
    "come from ancestral sampling, so they were generated without using any observed values."
)


@kind("prior-sample", "ancestral", "One pass of ancestral sampling")
def prior_sample(rng: Generator) -> Draft | None:
    trace, watch = one_pass(rng, {})
    is_yes, names = trace.states[:, 0] == 0, list(trace.net)
    if not (draws := first_draws(trace)) or not 0 < is_yes.sum() < 4:
        return None
    u, yes, _ = draws
    first_rows = np.array([node.rows[0, 0] for node in trace.net.nodes])
    steps = (
        f"For {name}, u = {said(x)} is {'below' if hit else 'above'} {said(p)}, so {name} = "
        f"{STATES[not hit]}"
        for name, x, p, hit in zip(names, u, yes, is_yes.tolist(), strict=True)
    )
    task = Task(
        "Which variables have the value yes in this sample?",
        places(is_yes),
        setting=f"{INTRO} Generate one sample by ancestral sampling. {RULE}",
        tables=[*tables(trace.net), rows(["", *names], u=u)],
        choices=names,
        several=True,
        mistakes=[
            (
                places(u < first_rows),
                "You used the first row of every table. Use the row that matches the values of "
                "the parents.",
            )
        ],
        hint="Start with A. For each later variable, use the row of its table that matches the "
        "values that you sampled for its parents.",
        solution=f"{'. '.join(steps)}.",
    )
    return Draft(task, [task.tables], watch)


@kind("surviving-samples", "ancestral", "Which samples agree with the evidence?")
def surviving_samples(rng: Generator) -> Draft | None:
    evidence = observed(rng, one_of(rng, ["BD", "CD", "BC"]))
    trace = sc.ancestral_sample(network(rng), evidence, n=6, rng=rng)
    agree = np.array(
        [trace.states[trace.net.index(n)] == STATES.index(s) for n, s in evidence.items()]
    )
    if not trace.kept.any():
        return None
    task = Task(
        f"We want to estimate P(A = yes | {listed(evidence)}). Which samples does rejection "
        "sampling accept?",
        places(trace.kept),
        setting=PRIOR_SAMPLES,
        tables=[sample_table(trace, 6)],
        choices=[f"Sample {number}" for number in numbered(6)],
        several=True,
        mistakes=[
            (
                places(agree.any(axis=0)),
                "A sample is accepted only if it agrees with both of the observed values.",
            ),
            (
                places(trace.kept & (trace.states[0] == 0)),
                "A sample with A = no is also accepted, if it agrees with the evidence.",
            ),
        ],
        hint=f"The evidence (the observed values) is {listed(evidence)}. Compare each sample with "
        "this evidence. The value of A does not affect whether a sample is accepted.",
        solution=f"We accept a sample if it agrees with the evidence ({listed(evidence)}). "
        f"Accepted samples: {joined(np.flatnonzero(trace.kept) + 1)}.",
    )
    return Draft(task, [listed(evidence), task.tables])


@kind("rejection-estimate", "ancestral", "An estimate by rejection sampling")
def rejection_estimate(rng: Generator) -> Draft | None:
    evidence = observed(rng, one_of(rng, "CD"))
    trace = sc.ancestral_sample(network(rng), evidence, n=8, rng=rng)
    kept, is_yes = trace.kept.sum(), trace.states[0] == 0
    if not 0 < (hits := (trace.kept & is_yes).sum()) < kept:
        return None
    task = Task(
        f"What is the rejection sampling estimate of P(A = yes | {listed(evidence)})?",
        trace.estimate("A")["yes"].value,
        setting=PRIOR_SAMPLES,
        tables=[sample_table(trace, 8)],
        mistakes=[
            (
                hits / 8,
                "You divided by the total number of samples. Divide by the number of accepted "
                "samples.",
            ),
            (is_yes.mean(), "You also counted the samples that contradict the evidence."),
            (
                hits / is_yes.sum(),
                f"That estimates P({listed(evidence)} | A = yes). You exchanged the event and the "
                "condition.",
            ),
        ],
        hint=f"Reject the samples that contradict the evidence, {listed(evidence)}. What fraction "
        "of the remaining samples have A = yes?",
        solution=f"We accept the {kept} samples that have {listed(evidence)}. We find A = yes in "
        f"{hits} of these samples, so the estimate is {hits}/{kept} = {said(hits / kept)}.",
    )
    return Draft(task, [listed(evidence), task.tables])


@kind("sample-weight", "ancestral", "The weight in likelihood weighting")
def sample_weight(rng: Generator) -> Draft | None:
    evidence = observed(rng, one_of(rng, ["BD", "CD"]))
    trace, watch = one_pass(rng, evidence)
    if not (draws := first_draws(trace)):
        return None
    u, _, is_drawn = draws
    task = replace(
        decisions.sample_weight(trace, 0, range(4)),
        setting=f"{INTRO} We observe {listed(evidence)}. Generate one sample by likelihood "
        f"weighting. {RULE}",
        question="What is the weight of this sample?",
        tables=[
            *tables(trace.net),
            rows(["", *np.array(list(trace.net))[is_drawn]], u=u[is_drawn]),
        ],
    )
    return Draft(task, [listed(evidence), task.tables], watch)


@kind("weighted-samples", "ancestral", "An estimate from weighted samples")
def weighted_samples(rng: Generator) -> Draft | None:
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
        setting="We used likelihood weighting in a Bayesian network. Each row of the table shows "
        "one sample and its weight.",
        tables=[sample_table(trace, 5, weighted=True)],
        mistakes=[
            (is_yes.mean(), "You counted the samples and ignored their weights."),
            (held, "You did not normalise. Divide by the sum of all the weights."),
            (
                held / 5,
                "You divided by the number of samples. Divide by the sum of the weights instead.",
            ),
        ],
        hint="What fraction of the total weight belongs to the samples that have A = yes?",
        solution="Add the weights of the samples that have A = yes, and divide by the sum of all "
        f"the weights: ({joined(weights[is_yes], ' + ')}) / {said(weights.sum())} = {said(share)}.",
    )
    return Draft(task, [listed(evidence), task.tables], watch)


@kind("blanket", "gibbs", "The Markov blanket")
def markov_blanket(rng: Generator) -> Draft | None:
    net, variable = larger_network(rng), int(rng.integers(2, 5))
    mentions = [variable, *children(net)[variable]]
    members = sorted({*mentions, *(p for v in mentions for p in parents_of(net, v))} - {variable})
    task = decisions.blanket(net, variable, members, range(len(net)))
    givens = [edges(net), net.nodes[variable].name]
    return Draft(replace(task, setting=arrows(net)), givens) if len(members) < 6 else None


@kind("gibbs-conditional", "gibbs", "One Gibbs update")
def gibbs_conditional(rng: Generator) -> Draft | None:
    net, evidence = network(rng), observed(rng, "D")
    settings = {"view": "network", "network": pack(net), "query": "A", "sweeps": 50, "chains": 4}
    asked, watch = lesson_run(
        rng, "gibbs", settings | {"evidence": write_evidence(evidence.items())}
    )
    update = asked.trace.update(0, int(rng.integers(len(asked.trace.blocks))))
    if len(update.block.variables) > 1 or not children(net)[update.block.variables[0]]:
        return None
    state = listed({name: STATES[s] for name, s in zip(net, update.before, strict=True)})
    updated = net.nodes[update.block.variables[0]].name
    task = replace(
        decisions.conditional(net, update),
        setting=f"{INTRO} D is observed. The current state of a Gibbs sampler is {state}.",
        question=f"The sampler now updates {updated}. What is the probability that the new value "
        f"of {updated} is yes?",
        hint=f"Suppose that {updated} is yes. Look up the probability of yes, given the current "
        f"values of any parents of {updated}. For each child of {updated}, look up the probability "
        "of the child's current value, given its parents. Multiply all these probabilities. "
        f"Repeat with {updated} set to no. Then "
        "divide the first product by the sum of both products.",
        tables=tables(net),
    )
    return Draft(task, [state, updated, task.tables], watch)


@kind("posterior", "elimination", "An exact posterior")
def posterior(rng: Generator) -> Draft:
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
        f"What is the exact value of P(A = yes | {listed(evidence)})?",
        share,
        setting=INTRO,
        tables=tables(net),
        mistakes=[
            (joint[0], "You did not normalise. Divide by the probability of the evidence."),
            (
                left[0],
                f"That is P({listed(evidence)} | A = yes). You exchanged the event and the "
                "condition.",
            ),
            (left[0] / left.sum(), "You did not multiply by the prior probability P(A)."),
            (prior[0], "That is the prior probability P(A = yes). It ignores the evidence."),
        ],
        hint=f"For each value of A, sum over B to get P({listed(evidence)} | A). Multiply this "
        "probability by P(A). Then divide the result for A = yes by the sum of both results.",
        solution=f"Summing over B gives P({listed(evidence)} | A = yes) = {sums[0]} = "
        f"{said(left[0])}, and P({listed(evidence)} | A = no) = {sums[1]} = {said(left[1])}. "
        f"Multiplying by P(A) gives {said(joint[0])} for A = yes and {said(joint[1])} for A = no. "
        "Divide the result for A "
        f"= yes by the sum of both results: {said(joint[0])} / ({joined(joint, ' + ')}) = "
        f"{said(share)}.",
    )
    return Draft(task, [listed(evidence), task.tables], watch)


@kind("largest-factor", "elimination", "The largest factor in variable elimination")
def largest_factor(rng: Generator) -> Draft | None:
    net = larger_network(rng).pruned(["F", "G"])
    if len(net) < 6:
        return None
    order = rng.permutation([name for name in net if name not in "FG"]).tolist()
    settings = {"network": pack(net), "query": "F", "evidence": "G=yes", "first": ",".join(order)}
    run, watch = lesson_run(rng, "elimination", settings)
    size = run.largest_factor
    scopes = [sorted(net.nodes[v].name for v in step.product.scope) for step in run.steps]
    steps = " ".join(
        f"When we eliminate {name}, the product contains {{{', '.join(scope)}}}."
        for name, scope in zip(order, scopes, strict=True)
    )
    task = Task(
        "Each product of factors is a table. How many entries does the largest product have, "
        "before we sum over the variable that we are eliminating?",
        size,
        setting=f"{arrows(net)} Each variable has two values. Each variable also has a table of "
        "its probabilities, given its parents. The tables are called factors. To find P(F | G = "
        f"yes), we eliminate {', '.join(order)}, in that order. To eliminate a variable, we "
        "multiply all the factors that contain it. We then sum this product over the variable's "
        "values, which gives a new factor. The value of G is fixed, so do not count G as a "
        "variable of any factor.",
        tolerance=0,
        mistakes=[
            (
                size / 2,
                "That is the size of the largest product after we sum over the variable. Before "
                "the sum, the product has one more variable.",
            ),
            (
                np.log2(size),
                "That is the number of variables in the largest product. A product with n "
                "variables has 2ⁿ entries.",
            ),
            (
                2 ** (len(net) - 1),
                "That is the size of a table that contains all the unobserved variables. With this "
                "elimination order, no product contains all of them.",
            ),
        ],
        hint=f"Find the factors that contain {order[0]}. Their product contains all the variables "
        "of these factors. Replace these factors with one new factor, which has all the variables "
        f"of the product except {order[0]}. Then repeat for the next variable in the order.",
        solution=f"{steps} The largest product has {max(map(len, scopes))} variables with two "
        f"values each, so it has {size} entries.",
    )
    return Draft(task, [edges(net), ", ".join(order)], watch)
