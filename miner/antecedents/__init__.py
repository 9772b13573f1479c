"""This package finds the candidate antecedents in the sentences around a sluice, and computes their features."""
