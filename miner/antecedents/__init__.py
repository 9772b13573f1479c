"""A sluice's window, its candidate antecedents with their features, and its question."""
