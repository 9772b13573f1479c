"""WH-phrases, sluices, their candidate antecedents and features."""
