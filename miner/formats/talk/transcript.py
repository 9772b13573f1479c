"""Read transcripts, chats, plays and screenplays, in which a label names the speaker of each turn."""

from miner.formats.base import Head
from miner.formats.sections import Section, section_format
from miner.text.markup import without_markup
from miner.text.speakers import COLON, label_style
from miner.text.talk import as_transcript
from miner.text.texts import Text

_EMPHASIS_MARKS = b"*_"  # "**Ann:**", "_Basil._"


def _recognizes(head: Head) -> bool:
    lines = head.content.translate(None, _EMPHASIS_MARKS).splitlines()
    return bool(label_style(b"\n".join(lines).decode(errors="ignore")))


def _parse_section(section: Section) -> Text:
    prose = without_markup(section.text)
    prose, turns = as_transcript(prose, label_style(prose.text) or COLON, may_be_wrapped=True)
    return Text.of_prose(section.document(), prose, turns=turns)


FORMAT = section_format("transcript", _parse_section, _recognizes)
