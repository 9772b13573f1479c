"""Read transcripts in which a turn starts with its speaker: `JOAN: Why?`, or `[00:12:05] Speaker 2: Why?`"""

from miner.formats.base import Head
from miner.formats.sections import Section, section_format
from miner.io.decoding import decode_lines
from miner.text.markup import without_markup
from miner.text.talk import as_transcript, is_transcript
from miner.text.texts import Text

_MAX_LINES_PER_COLON = 10  # a file with fewer colons is prose, and is spared the slower test


def _recognizes(head: Head) -> bool:
    lines = head.lines[:200]
    has_colons = _MAX_LINES_PER_COLON * sum(b":" in line[:80] for line in lines) > len(lines)
    return has_colons and is_transcript(decode_lines(b"\n".join(lines)))


def _parse_section(section: Section) -> Text:
    prose, turns = as_transcript(without_markup(section.text), may_be_wrapped=True)
    return Text.of_prose(section.document(), prose, turns=turns)


FORMAT = section_format("transcript", _parse_section, _recognizes)
