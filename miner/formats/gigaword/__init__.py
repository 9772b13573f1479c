"""Annotated Gigaword, which is scanned as bytes: only the sentences that can matter are decoded."""
