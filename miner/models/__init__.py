"""Models that rank candidate antecedents."""
