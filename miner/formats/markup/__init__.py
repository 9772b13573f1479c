"""Readers of text with tags or codes in it."""
