"""A module for each corpus format, found through `registry`."""
