"""Vertical files, as CWB, Sketch Engine and TreeTagger have them: a token and its attributes on each line."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import zip_longest

from miner.formats.base import Format, Head, Item, ReadOptions, Split
from miner.formats.doc_tags import attributes_of, speaker_of
from miner.formats.markup.token_lines import joined_words
from miner.formats.sections import Section, read_sections
from miner.io.streams import Stream
from miner.text.markup import without_entities
from miner.text.texts import Text, TurnAt
from miner.text.tidying import detokenized

_DOCUMENT_TAG = r"(?:doc|document|text|article|file|book|story|conversation|interview)(?:_\w+)?(?: [^\n]*)?>"
_OPENING = re.compile(rf"(?i)<(?<![^\n]<){_DOCUMENT_TAG}(?:\s*<{_DOCUMENT_TAG})*+")
_DECODED_ATTRIBUTE = re.compile(r"<[a-z]+_(\w+) ([^\n]*)>")  # cwb-decode writes <text_year 1991>
_BOUNDARIES = rb"[\r\n](?=<doc[ >])", rb"[\r\n](?=<text[ >])", rb"[\r\n](?=<s[ >])"
_TAG_WITH_VALUES = re.compile(r"<(?<![^\n]<)\w+ ([^\n]*)>")
_SENTENCE_TAG = re.compile(r"</?[sS][\s>]")
_TAG_LINE = re.compile(rb"\s*<[/?!]?[\w-][^\t]*>\s*$")
_TOKEN_LINE = re.compile(rb"\S{1,200}(\t[^\t ]*( [^\t ]*){0,2})*\s*$")
_LETTER = re.compile(rb"[A-Za-z]")
_TAG = re.compile(rb"[A-Z][A-Z\d$+_-]{1,9}")


def _word_column(head: Head, separator: bytes) -> int | None:
    """The first that has words and is no column of tags. Without structure, only punctuation tells it from a list."""
    rows = [line.split(separator) for line in head.lines if not _TAG_LINE.match(line)]
    for n, cells in enumerate(zip_longest(*(row[:4] for row in rows), fillvalue=b"")):
        words = [cell for cell in cells if _LETTER.search(cell) and not _TAG.fullmatch(cell)]
        if 3 * len(words) > len(cells) and (len(rows) < len(head.lines) or {b".", b"?", b","}.intersection(cells)):
            return n
    return None


def _recognizes(head: Head) -> bool:
    if b"\t" not in head.content and b"<" not in head.content:
        return False
    tokens = [line for line in head.lines if not _TAG_LINE.match(line)]
    regular = sum(1 for line in tokens if _TOKEN_LINE.match(line))
    has_columns = 2 * sum(b"\t" in line.strip() for line in tokens) > len(tokens)
    has_structure = re.search(rb"(?i)(\A|[\r\n])<(s|text|doc)[ >]", head.content) and len(tokens) > 3
    return regular > 0.9 * len(tokens) and bool(has_columns or has_structure) and _word_column(head, b"\t") is not None


def _read(stream: Stream, options: ReadOptions) -> Iterator[Item]:
    head = Head(stream.file)
    separator = "\t" if b"\t" in head.content else " "
    column = _word_column(head, separator.encode()) or 0
    return read_sections(stream, partial(_text, column, separator), _OPENING, *_BOUNDARIES)


def _text(column: int, separator: str, section: Section) -> Text:
    meta: dict[str, str] = {}
    for tag in section.opening[0].splitlines() if section.opening else ():  # the innermost has the last word
        meta |= dict(_DECODED_ATTRIBUTE.findall(tag)) or attributes_of(tag)
    document = section.document(meta.pop("id", None), meta)
    tags = ((tag.end(), attributes_of(tag[1])) for tag in _TAG_WITH_VALUES.finditer(section.text))
    turns = [TurnAt(place, speaker, fields) for place, fields in tags if (speaker := speaker_of(fields))]
    has_sentences = bool(_SENTENCE_TAG.search(section.text))
    prose = joined_words(section.text, column, separator, blank_ends_sentence=not has_sentences)
    return Text.of_prose(document, detokenized(without_entities(prose)), has_sentences, turns)


FORMAT = Format("vertical", _read, _recognizes, needs_parser=True, split=Split.FROM_THE_START)
