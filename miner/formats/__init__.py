"""This package reads corpora. It has a module for each format, and `registry` lists them."""
