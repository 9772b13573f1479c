"""Input that exceeds these limits is refused and listed in the `problems` table. docs/input.md states them."""

DOCUMENT_BYTES = 256 << 20  # about half a million tokens of Annotated Gigaword
RECORD_BYTES = 32 << 20  # a document in the other formats
TOKENS_TO_PARSE, CHARACTERS_TO_PARSE = 400, 20_000  # in a sentence that is to be parsed
SENTENCE_TOKENS = 2000  # in input that is already parsed
TREE_DEPTH = 500
ARCHIVE_MEMBERS = 1_000_000  # OpenSubtitles has 450,000 in English
ARCHIVE_NESTING = 3  # archives within archives
ARCHIVE_BYTES, ARCHIVE_EXPANSION = 256 << 20, 100  # the larger applies; text expands 3 times, and XML 20
MEMBER_BYTES = 32 << 20  # for Parquet or zip inside an archive, which cannot be streamed
SIDE_BYTES = 256 << 20  # the table of --metadata, or one of ConvoKit's side files
GATHERED_BYTES = 16 << 20  # of turns that wait for the rest of their conversations
GROUPS_REMEMBERED = 200_000  # conversations per file, to notice one whose turns are scattered
