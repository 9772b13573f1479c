"""This package parses text that comes without syntax, with spaCy or stanza."""
