"""Labelled records, and the examples that are made from them."""
