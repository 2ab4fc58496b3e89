"""Markov chains on densities, a few states and the Ising lattice, and how far to trust a chain."""
