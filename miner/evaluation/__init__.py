"""Labelled data, metrics and cross-validation."""
