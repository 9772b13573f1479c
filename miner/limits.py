"""Sizes past which input is refused and listed in `problems`. docs/input.md states them."""

DOCUMENT_BYTES = 256 << 20  # about half a million tokens of Annotated Gigaword
SENTENCE_TOKENS = 2000  # in input that is already parsed
TREE_DEPTH = 500
