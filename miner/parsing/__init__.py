"""Parsers for text that comes without syntax."""
