"""Markov chains on densities, a few states and the Ising lattice, and how far to trust a chain."""

from sampling_core.chains.diagnostics import (
    ChainEstimate,
    autocorrelation,
    chain_estimate,
    running_chain_mean,
)
from sampling_core.chains.finite import MarkovChain, Walk
from sampling_core.chains.gibbs import GibbsTrace, gibbs_sample
from sampling_core.chains.ising import (
    CRITICAL_BETA,
    IsingTrace,
    exact_magnetisation,
    infinite_magnetisation,
    ising_gibbs,
)
from sampling_core.chains.kernels.drift import langevin
from sampling_core.chains.kernels.hastings import metropolis
from sampling_core.chains.kernels.heat import AnnealedTrace, TemperedTrace, anneal, tempering
from sampling_core.chains.kernels.momentum import hamiltonian
from sampling_core.chains.kernels.no_u_turn import NutsTrace, nuts
from sampling_core.chains.kernels.slicing import slice_sample
from sampling_core.chains.mean_field import MeanFieldTrace, mean_field
from sampling_core.chains.race import CostByDimension, KernelRace, cost_by_dimension, kernel_race
from sampling_core.chains.rivals import RivalTrace, importance_rival, rejection_rival
from sampling_core.chains.shapes import Funnel, Regression, Ring, UnbentFunnel
from sampling_core.chains.target import Target, as_target
from sampling_core.chains.targets import Banana, CorrelatedGaussian, JointTarget, TwoModes
from sampling_core.chains.trace import ChainTrace
from sampling_core.chains.typed import parse_joint

__all__ = [
    "CRITICAL_BETA",
    "AnnealedTrace",
    "Banana",
    "ChainEstimate",
    "ChainTrace",
    "CorrelatedGaussian",
    "CostByDimension",
    "Funnel",
    "GibbsTrace",
    "IsingTrace",
    "JointTarget",
    "KernelRace",
    "MarkovChain",
    "MeanFieldTrace",
    "NutsTrace",
    "Regression",
    "Ring",
    "RivalTrace",
    "Target",
    "TemperedTrace",
    "TwoModes",
    "UnbentFunnel",
    "Walk",
    "anneal",
    "as_target",
    "autocorrelation",
    "chain_estimate",
    "cost_by_dimension",
    "exact_magnetisation",
    "gibbs_sample",
    "hamiltonian",
    "importance_rival",
    "infinite_magnetisation",
    "ising_gibbs",
    "kernel_race",
    "langevin",
    "mean_field",
    "metropolis",
    "nuts",
    "parse_joint",
    "rejection_rival",
    "running_chain_mean",
    "slice_sample",
    "tempering",
]
