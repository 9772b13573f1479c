"""COCA, COHA, GloWbE, NOW and their siblings: a text on each line, or a word with its lemma and tag on each."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from statistics import mode

from miner.formats.base import Format, Head, Item, ReadOptions, Split
from miner.formats.markup.token_lines import joined_words
from miner.formats.sections import Section, read_sections
from miner.io.streams import Stream
from miner.text.markup import without_entities
from miner.text.prose import Prose
from miner.text.texts import Text, TurnAt
from miner.text.tidying import detokenized

_OPENING = re.compile(r"[@#](?<![^\n].)[@#](?P<id>\d+)\b")
_OPENING_LINE = re.compile(rf"{_OPENING.pattern}.*")
_LINES_OF_ONE_ID = re.compile(r"(?m)^(?P<text>)(?P<id>\d+)\t.*(?:\n(?:(?P=id)\t|(?!\d+\t)).*)*+")
_BOUNDARY = rb"[\r\n](?=(?:\d+\t){0,2}[@#]{2}\d)"
_WORD_LINE = re.compile(rb"((?:\d+\t){0,2})[^\t]{1,80}\t[^\t]{0,80}\t[^\t]{0,60}\t?$")
_OPENING_CELL = re.compile(rb"(?:\A|[\t\r\n])[@#]{2}\d+(?:\t[^ \r\n]*)?[\r\n]+[^\t\r\n]+\t")
_HEADER = re.compile(r"(?i)\s*(?:word|text_?id)\t.*[\s-]*")
_SPEAKER = re.compile(r"@!(?P<name>[^\s:#]+)(?:#|(?: [A-Z,\d][^\s:]*){0,6} ?:)?(?: \( ?[A-Za-z-]+ ?\))?")
_PARAGRAPH = r"<[phPH]>|(?<!\S)(?:#|//)(?!\S)"
_STAGE_DIRECTION = r"@\([^()\n]*\)|\( (?:BEGIN|END) [A-Z ]+\)"
_NO_WORD = r"(?<!\S)[@#]{2}\d+(?!\S)|\*\*\d+;\d+;TOOLONG"  # the text's id, or a string too long for the database
_MARK = re.compile("|".join([_PARAGRAPH, _SPEAKER.pattern, _STAGE_DIRECTION, _NO_WORD]))
_IN_FILE_NAMES = {
    "genre": re.compile(r"(?<![a-z])(?:acad|blog|fic|mag|news|nf|spok|tvm|web)(?![a-z])"),
    "year": re.compile(r"(?<!\d)(?:18|19|20)\d\d(?!\d)"),
}


def _is_text(head: Head) -> bool:
    return bool(re.match(rb"\s*(?:[^\r\n]{1,200}[\r\n]\s*){0,2}(?:@@\d|##\d{3})\d*\s", head.content[:1000]))


def _ids_before_words(head: Head) -> int | None:
    """How many columns of ids there are; None if these are not COCA's columns."""
    ids = [line[1].split() for line in map(_WORD_LINE.match, head.lines) if line]
    if ids and _OPENING_CELL.search(head.content):
        return mode(map(len, ids))
    text_ids = [own[0] for own in ids if own]
    changes = sum(one != other for one, other in pairwise(text_ids))  # a word's number would change on every line
    return mode(map(len, ids)) if 2 * len(text_ids) > len(head.lines) and 4 * (changes + 1) <= len(text_ids) else None


def _read_text(stream: Stream, options: ReadOptions) -> Iterator[Item]:
    return read_sections(stream, lambda section: _text(section, Prose(section.text)), _OPENING, _BOUNDARY)


def _read_words(stream: Stream, options: ReadOptions) -> Iterator[Item]:
    ids = _ids_before_words(Head(stream.file)) or 0
    return read_sections(stream, partial(_of_words, ids), _LINES_OF_ONE_ID if ids else _OPENING_LINE, _BOUNDARY)


def _of_words(ids: int, section: Section) -> Text | None:
    is_title = ids and not section.opening
    return None if is_title else _text(section, joined_words(section.text, ids))


def _text(section: Section, prose: Prose) -> Text | None:
    if not section.opening and _HEADER.fullmatch(section.text):
        return None
    name = section.file_name.rpartition("/")[2].lower()
    meta = {field: found[0] for field, pattern in _IN_FILE_NAMES.items() if (found := pattern.search(name))}
    document = section.document(section.opening and section.opening["id"], meta)
    turns = [TurnAt(prose.start_of(mark.start()), mark["name"], {}) for mark in _SPEAKER.finditer(prose.text)]
    return Text.of_prose(document, detokenized(without_entities(prose.sub(_MARK, "\n"))), turns=turns)


TEXT = Format("coca", _read_text, _is_text, needs_parser=True, split=Split.FROM_THE_START)
WORDS = Format(
    "wlp", _read_words, lambda head: _ids_before_words(head) is not None, needs_parser=True, split=Split.FROM_THE_START
)
