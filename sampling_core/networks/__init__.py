"""Discrete Bayesian networks, with exact and sampled inference."""
