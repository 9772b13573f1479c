"""Sizes past which input is refused and listed in `problems`. docs/input.md states them."""

DOCUMENT_BYTES = 256 << 20  # about half a million tokens of Annotated Gigaword
RECORD_BYTES = 32 << 20  # a document in the other formats
TOKENS_TO_PARSE = 400  # in a sentence that is to be parsed
SENTENCE_TOKENS = 2000  # in input that is already parsed
TREE_DEPTH = 500
