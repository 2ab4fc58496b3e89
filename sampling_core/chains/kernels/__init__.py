"""A module for each way to step. A step is `step(target, state, rng, …) -> (state, info)`.

It changes nothing that it is given but `rng`, and moves all chains at once.
"""
