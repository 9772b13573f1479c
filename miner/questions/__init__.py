"""This package spells a sluice out as a full question, by rewriting its antecedent."""
