"""Read POS-tagged text: `why/wrb` as in Brown and Penn's .pos files, or `why_RRQ` as CLAWS writes it."""

import re
from collections.abc import Iterator
from functools import partial

from miner.formats.base import Format, Head, Item, ReadOptions, Split
from miner.formats.sections import Section, read_sections
from miner.io.streams import Stream
from miner.text.markup import PAREN_CODE, round_bracket, without_entities
from miner.text.prose import Prose
from miner.text.texts import Text, TurnAt
from miner.text.tidying import detokenized
from miner.text.wrapping import unwrapped

_TAG = r"""[A-Za-z$*#.,:;?!()`'"+|^@%-][\w$*#.,:;?!()`'"+|^@%-]{0,19}"""
_TAG_WITHOUT_UNDERSCORES = _TAG.replace(r"\w", r"\dA-Za-z")
_TAGS = {"/": re.compile(rf"/{_TAG}(?!\S)"), "_": re.compile(rf"_{_TAG_WITHOUT_UNDERSCORES}(?!\S)")}
_BRACKET = re.compile(r"(?<!\S)[\[\]^](?!\S)")  # around a noun phrase, or before a sentence
_LINE_ID = re.compile(r"(?m)^[A-Z]\d\d +\d+ ")  # LOB's
_CODE = re.compile(r"(?<!\S)(?![()]/)\S+/(?:ID|CODE)(?!\S)|\*\*\[[^\]\n]*\]|\\0")  # the historical corpora's, and LOB's
_LOB_MARK = re.compile(r"(?<!\S)\*\*?(['\"-])(?!\S)")
_SPEAKER = re.compile(r"(?:Speaker|^)(?P<name>[A-Z]+)\.?\d*(?:/SYM\s+\./\.|:(?!\S))", re.MULTILINE)
_BREAK = re.compile(rf"(?m)^(?:=====|\*x\*).*|</?[a-z]\w*(?: [^<>\n]*)?>|{_SPEAKER.pattern}")
_DOUBLED = re.compile(r"([?!;:]) \1(?!\S)")  # Brown writes each of these twice
_MAX_WRAP_WIDTH = 100  # a file with longer lines is not hard-wrapped
_MAX_LINES_PER_BRACKET = 10  # with brackets more frequent than this, lines break at phrases and not at sentences
_MIN_TAGGED_SHARE = 0.6  # of a line's words, and of a file's lines
_MIN_TAGS = 3


def _separator(head: Head) -> str | None:
    """Return the character between a word and its tag, or None if the file is not tagged text."""
    sample = head.content[:5000]
    if max(sample.count(b"/"), sample.count(b"_")) < _MIN_TAGS:  # a quick way out for most prose
        return None
    text = _BREAK.sub(" ", _LINE_ID.sub("", sample.decode(errors="replace")))
    lines = [words for line in _BRACKET.sub("", text).splitlines() if (words := line.split())]
    for separator, tag in _TAGS.items():
        counts = [sum(word.count(separator) == 1 and bool(tag.search(word, 1)) for word in words) for words in lines]
        tagged = [count for count, words in zip(counts, lines, strict=True) if count > _MIN_TAGGED_SHARE * len(words)]
        if sum(tagged) >= _MIN_TAGS and len(tagged) > _MIN_TAGGED_SHARE * len(lines):
            return separator
    return None


def _read(stream: Stream, options: ReadOptions) -> Iterator[Item]:
    return read_sections(stream, partial(_parse_section, _TAGS[_separator(Head(stream.file)) or "/"]))


def _parse_section(tag: re.Pattern[str], section: Section) -> Text:
    turns = [TurnAt(mark.end(), mark["name"], {}) for mark in _SPEAKER.finditer(section.text)]
    prose = Prose(section.text).sub(_LINE_ID, "").sub(PAREN_CODE, round_bracket).sub(_CODE, "")
    if _MAX_LINES_PER_BRACKET * len(_BRACKET.findall(section.text)) > section.text.count("\n"):
        prose = prose.sub(_BREAK, "\r").map_text(lambda text: text.replace("\n", " ").replace("\r", "\n"))
    else:
        is_wrapped = max(map(len, section.text.split("\n"))) <= _MAX_WRAP_WIDTH
        prose = (prose.map_text(unwrapped) if is_wrapped else prose).sub(_BREAK, "\n")
    prose = prose.sub(_BRACKET, "").sub(tag, "").sub(_DOUBLED, lambda marks: marks[1])
    prose = prose.sub(_LOB_MARK, lambda mark: "--" if mark[1] == "-" else '"')
    return Text.of_prose(section.document(), detokenized(without_entities(prose)), turns=turns)


FORMAT = Format("tagged", _read, lambda head: bool(_separator(head)), needs_parser=True, split=Split.FROM_THE_START)
