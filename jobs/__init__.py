"""This package has a file for each command."""
