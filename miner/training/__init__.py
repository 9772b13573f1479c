"""This package fits models to labelled examples, and evaluates them."""
