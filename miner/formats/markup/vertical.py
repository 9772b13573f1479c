"""Read the vertical files of CWB, Sketch Engine and TreeTagger, which have a token and its attributes on each line."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import zip_longest

from miner.formats.base import Format, Head, Item, ReadOptions, Split
from miner.formats.doc_tags import attributes_of, pop_speaker
from miner.formats.sections import Section, read_sections
from miner.io.streams import Stream
from miner.text.markup import without_entities
from miner.text.prose import GAP, Prose
from miner.text.texts import Text, TurnAt
from miner.text.tidying import detokenized

_SENTENCE = "s|sent|sentence"
_DOCUMENT_TAG = r"(?:doc|document|text|article|file|book|story|conversation|interview)(?:_\w+)?(?: [^\n]*)?>"
_OPENING = re.compile(rf"(?i)<(?<![^\n]<){_DOCUMENT_TAG}(?:\s*<{_DOCUMENT_TAG})*+")
_DECODED_ATTRIBUTE = re.compile(r"<[a-z]+_(\w+) ([^\n]*)>")  # cwb-decode writes <text_year 1991>
_BOUNDARIES = rb"[\r\n](?=<doc[ >])", rb"[\r\n](?=<text[ >])", rb"[\r\n](?=<s(?:entence)?[ >])"
_TAG_WITH_VALUES = re.compile(r"<(?<![^\n]<)\w+ ([^\n]*)>")
_SENTENCE_TAG = re.compile(rf"(?i)</?(?:{_SENTENCE})[\s>]")
_TAG_LINE = re.compile(rb"\s*<[/?!]?[\w-][^\t]*>\s*$")
_TOKEN_LINE = re.compile(rb"\S{1,200}(\t[^\t ]*( [^\t ]*){0,2})*\s*$")
_STRUCTURE = re.compile(rf"(?i)(\A|[\r\n])<({_SENTENCE}|paragraph|text|doc)[ >]".encode())
_LETTER = re.compile(rb"[A-Za-z]")
_POS_TAG = re.compile(rb"[A-Z][A-Z\d$+_-]{1,9}")
_BREAK = re.compile(
    rf"(?i)</?(?:{_SENTENCE}|p|para|paragraph|u|utt|utterance|sp|turn|speaker|div\d?|head|title|item|text|doc)[\s>/]"
)
_GAP = re.compile(r"<gap[\s>/]|<unclear ?/>", re.IGNORECASE)
_GLUE = re.compile(r"<g ?/?>", re.IGNORECASE)
_XML_TAGS = r"<[\w/?!][^\t\n]*>"
_FALSE_START = r"<trunc>\s*+(?:[^<\n].*+\n){0,20}</trunc>"
_COMMENT = r"#+ [^\t\n]++"
_LINE_WITHOUT_TOKEN = rf"[ \t]*+(?:{_FALSE_START}|{_COMMENT}|{_XML_TAGS})?[ \t]*+(?:\n|\Z)"
_COLUMNS_SEARCHED, _MAX_CELLS_PER_WORD = 4, 3  # for finding the column of words
_MIN_TOKENS, _MIN_TOKEN_LINE_SHARE = 4, 0.9  # for recognizing the format


def _word_column(head: Head, separator: bytes) -> int | None:
    """Return the index of the first column that holds words rather than numbers or POS tags, or None."""
    rows = [line.split(separator)[:_COLUMNS_SEARCHED] for line in head.lines if not _TAG_LINE.match(line)]
    has_xml_tags = len(rows) < len(head.lines)
    for n, cells in enumerate(zip_longest(*rows, fillvalue=b"")):
        words = [cell for cell in cells if _LETTER.search(cell) and not _POS_TAG.fullmatch(cell)]
        is_running_text = has_xml_tags or {b".", b"?", b","}.intersection(cells)  # and not a word list
        if is_running_text and _MAX_CELLS_PER_WORD * len(words) > len(cells):
            return n
    return None


def _recognizes(head: Head) -> bool:
    if b"\t" not in head.content and b"<" not in head.content:
        return False
    lines = [line for line in head.lines if not _TAG_LINE.match(line)]
    is_regular = sum(1 for line in lines if _TOKEN_LINE.match(line)) > _MIN_TOKEN_LINE_SHARE * len(lines)
    has_columns = 2 * sum(b"\t" in line.strip() for line in lines) > len(lines)
    has_structure = re.search(_STRUCTURE, head.content) and len(lines) >= _MIN_TOKENS
    return is_regular and bool(has_columns or has_structure) and _word_column(head, b"\t") is not None


def _read(stream: Stream, options: ReadOptions) -> Iterator[Item]:
    head = Head(stream.file)
    separator = "\t" if b"\t" in head.content else " "
    column = _word_column(head, separator.encode()) or 0
    return read_sections(stream, partial(_parse_section, column, separator), _OPENING, *_BOUNDARIES)


def _parse_section(column: int, separator: str, section: Section) -> Text:
    meta: dict[str, str] = {}
    for tag in section.opening[0].splitlines() if section.opening else ():  # an inner tag overrides an outer one
        meta |= dict(_DECODED_ATTRIBUTE.findall(tag)) or attributes_of(tag)
    document = section.document(meta.pop("id", None), meta)
    tags = ((tag.end(), attributes_of(tag[1])) for tag in _TAG_WITH_VALUES.finditer(section.text))
    turns = [TurnAt(place, speaker, fields) for place, fields in tags if (speaker := pop_speaker(fields))]
    has_sentences = bool(_SENTENCE_TAG.search(section.text))
    prose = join_token_lines(section.text, column, separator, blank_ends_sentence=not has_sentences)
    return Text.of_prose(document, detokenized(without_entities(prose)), has_sentences, turns)


def join_token_lines(text: str, column: int, separator: str = "\t", blank_ends_sentence: bool = False) -> Prose:
    """Return the words of one column as prose, with a line for each sentence or paragraph that the file marks."""
    cell = r"[^\t\n]*+\t" if separator == "\t" else r"\S*+ ++"
    rest_of_line, cells_before = rf"(?:{separator}.*+)?(?:\n|\Z)", rf"(?:{cell}){{0,{column}}}"
    between_words = re.compile(rf"(?:\A|{rest_of_line})(?P<tags>(?:{_LINE_WITHOUT_TOKEN})*+){cells_before}")
    return Prose(text).sub(between_words, partial(_word_separator, blank_ends_sentence))


def _word_separator(blank_ends_sentence: bool, between: re.Match[str]) -> str:
    """Return what joins two words, given the lines of tags between them."""
    if not (tags := between["tags"]):
        return " "
    if _GAP.search(tags):
        return GAP
    if _BREAK.search(tags) or (blank_ends_sentence and "<" not in tags):
        return "\n"
    return "" if _GLUE.search(tags) else " "


FORMAT = Format("vertical", _read, _recognizes, needs_parser=True, split=Split.FROM_THE_START)
