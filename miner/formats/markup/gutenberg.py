"""Read Project Gutenberg's books, without their header and licence."""

import re

from miner.formats.base import Head
from miner.formats.sections import Section, section_format
from miner.io.decoding import decode_lines
from miner.text.markup import without_markup
from miner.text.prose import Prose
from miner.text.talk import maybe_as_transcript
from miner.text.texts import Text

_START = re.compile(
    r"\*(?:\*\* ?START OF TH\w+ PROJECT GUTENBERG[^*]{0,500}\*+|END\*? ?THE SMALL PRINT.*)", re.IGNORECASE
)
_END = re.compile(r"(?i)^[ *]*+END OF (?:TH\w+ )?PROJECT GUTENBERG", re.MULTILINE)
_FIELD = re.compile(r"(?im)^(Title|Author|Editor|Translator|Release date|Language): *(.*\S)")
_EDITORIAL_MATTER = re.compile(
    r"\A\s*+(?:Produced|E-?text prepared|Transcribed) by.*(?:\n[ \t]*\S.*)*+"
    r"|\[(?:Illustration|Transcriber)(?:[^\[\]]|\[[^\[\]]*+\]){0,3000}+\]"
    r"|(?<=\n)\[(?:Pg|Page) \w+\]\s*|\[(?:Pg |Page )?\d+\]|\[Pg \w+\]|_+",
    re.IGNORECASE,
)
_TITLE_LINE = r"(?:The )?Project Gutenberg(?:'s)? (?:e-?Book|e-?text)\b"
_OPENING = re.compile(rf"(?im)^(?P<text>)(?={_TITLE_LINE})(?s:.{{0,20000}}?){_START.pattern}")
_BOUNDARY = rb"[\r\n](?=(?i:The Project Gutenberg eBook))"


def without_gutenberg_boilerplate(prose: Prose) -> Prose:
    """Return the prose between Project Gutenberg's start and end marks, or all of it if it has none."""
    start = next((mark.end() for mark in _START.finditer(prose.text)), 0)
    end = _END.search(prose.text, start)
    return prose[start : end.start() if end else None] if start or end else prose


def _recognizes(head: Head) -> bool:
    return b"*" in head.content and bool(_START.search(decode_lines(head.content)))


def _parse_section(section: Section) -> Text:
    start = _START.search(section.text)
    opening = section.opening[0] if section.opening else ""
    header = section.text[: start.start()] if start else opening
    meta = {name.lower(): value for name, value in _FIELD.findall(header)}
    prose = without_markup(without_gutenberg_boilerplate(Prose(section.text))).sub(_EDITORIAL_MATTER, "")
    prose, turns = maybe_as_transcript(prose, may_be_wrapped=True)
    return Text.of_prose(section.document(meta=meta), prose, turns=turns)


FORMAT = section_format("gutenberg", _parse_section, _recognizes, _OPENING, _BOUNDARY)
