"""Fitting models to examples, and cross-validating them."""
