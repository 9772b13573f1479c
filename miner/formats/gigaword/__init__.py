"""This package reads Annotated Gigaword. It scans the bytes, and decodes only the sentences that can matter."""
