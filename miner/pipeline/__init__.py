"""The way from a batch of documents to sluices: `scan` selects the sentences, and `score` applies a model."""
