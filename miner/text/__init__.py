"""This package turns running text into sentences: it removes markup, keeps offsets, and parses on request."""
