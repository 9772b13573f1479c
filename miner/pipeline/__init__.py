"""This package leads from documents to sluices: `scan` selects the sentences, and `score` applies a model."""
