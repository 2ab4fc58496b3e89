"""Tiny probabilities and huge counts, as products of ratios that are each easy to estimate."""
