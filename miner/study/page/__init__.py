"""This package builds the report, one HTML file. Its scripts are joined in the order that `render.py` gives."""
