"""This package computes the features of candidates and of other spans. docs/architecture.md shows how to add one."""
