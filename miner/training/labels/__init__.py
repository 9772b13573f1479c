"""This package reads labelled data, and makes training and test examples from it."""
