"""Corpus files in, batches of documents out."""
