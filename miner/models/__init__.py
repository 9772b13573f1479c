"""This package holds `Model`, its parts, and the files that store it."""
