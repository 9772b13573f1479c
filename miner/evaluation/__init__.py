"""Scoring the choices of a model."""
