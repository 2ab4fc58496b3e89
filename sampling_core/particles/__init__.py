"""Particle filters: importance sampling and resampling, again and again as the data come in."""
