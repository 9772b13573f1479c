"""Read COCA, COHA, GloWbE, NOW and their siblings, whose lines are either whole texts or a word, lemma and tag."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from statistics import mode

from miner.formats.base import Format, Head, Item, ReadOptions, Split
from miner.formats.markup.vertical import join_token_lines
from miner.formats.sections import Section, read_sections, section_format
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
_COLUMN_HEADER = re.compile(r"(?i)\s*(?:word|text_?id)\t.*[\s-]*")
_CAPITALS = r"(?:(?:Mr|Ms|Mrs|Dr)-|Ma?c|De)?[A-Z](?:[A-Z\d'-]++|\.)"
_TITLE = r"(?:(?:Mrs?|Ms|Dr|Sen|Rep|Gov|Pres|Gen|Prof|Rev|Sec|Amb|Lt|Col|Sgt|Adm)(?: ?\.)?|Miss|Sir|President|Senator) "
_NAME = rf"(?:Unidentified(?: [A-Z]\w+){{1,3}}(?: # ?\d+)?|(?:{_TITLE})?(?:{_CAPITALS} ){{0,3}}{_CAPITALS})"
_ROLE = r"(?: ?,(?: [^\s:.?!@]++){1,8}?)?(?: \([^()]{1,40}\))?"  # ", CNN anchor ( voice-over )"
_MARKED_SPEAKER = re.compile(
    rf"(?:qwq )?(?:@ ?! ?(?:(?P<full>{_NAME}){_ROLE} ?:|(?P<first>[^\s:#]+)(?:#|(?: [A-Z,\d][^\s:]*){{0,6}} ?:)?)"
    rf"|@ ?1 ?(?P<enclosed>[^@]{{1,60}}?) ?@ ?2{_ROLE} ?:?)(?: \( ?[A-Za-z-]+ ?\))?"
)
_BARE_SPEAKER = re.compile(rf"(?:(?:\A|(?<=[.?!\"#>)@\n-])) *+|qwq )(?P<full>{_NAME}){_ROLE} :(?!\S)")
_PARAGRAPH = r"<[phPH]>|(?<!\S)(?:#|//)(?!\S)"
_STAGE_DIRECTION = r"@\([^()\n]*\)|\( (?:BEGIN|END) [A-Z ]+\)"
_NON_WORD = r"(?<!\S)[@#]{2}\d+(?!\S)|\*\*\d+;\d+;TOOLONG|\bqwq\b"  # the text's id, or one of the database's codes
_MARKUP = re.compile("|".join([_PARAGRAPH, _STAGE_DIRECTION, _NON_WORD]))
_MIN_WORDS_PER_TEXT = 4  # a column that changes more often numbers the words, not the texts
_FILE_NAME_FIELDS = {
    "genre": re.compile(r"(?<![a-z])(?:acad|blog|fic|mag|news|nf|spok|tvm|web)(?![a-z])"),
    "year": re.compile(r"(?<!\d)(?:18|19|20)\d\d(?!\d)"),
}


def _is_running_text(head: Head) -> bool:
    return bool(re.match(rb"\s*+(?:[^\r\n]{1,200}+[\r\n]\s*+){0,2}(?:@@\d|##\d{3})\d*\s", head.content[:1000]))


def _count_id_columns(head: Head) -> int | None:
    """Return how many columns of ids precede the word, or None if these are not COCA's word-lemma-tag columns."""
    ids_by_line = [line[1].split() for line in map(_WORD_LINE.match, head.lines) if line]
    text_ids = [ids[0] for ids in ids_by_line if ids]
    text_count = 1 + sum(previous != current for previous, current in pairwise(text_ids))
    has_text_ids = 2 * len(text_ids) > len(head.lines) and len(text_ids) >= _MIN_WORDS_PER_TEXT * text_count
    is_coca = has_text_ids or (ids_by_line and _OPENING_CELL.search(head.content))
    return mode(map(len, ids_by_line)) if is_coca else None


def _parse_running_text(section: Section) -> Text | None:
    return _parse_section(section, Prose(section.text))


def _read_words(stream: Stream, options: ReadOptions) -> Iterator[Item]:
    id_columns = _count_id_columns(Head(stream.file)) or 0
    opening = _LINES_OF_ONE_ID if id_columns else _OPENING_LINE
    return read_sections(stream, partial(_parse_word_lines, id_columns), opening, _BOUNDARY)


def _parse_word_lines(id_columns: int, section: Section) -> Text | None:
    is_column_header = id_columns and not section.opening
    return None if is_column_header else _parse_section(section, join_token_lines(section.text, id_columns))


def _parse_section(section: Section, prose: Prose) -> Text | None:
    if not section.opening and _COLUMN_HEADER.fullmatch(section.text):
        return None
    name = section.file_name.rpartition("/")[2].lower()
    meta = {field: match[0] for field, pattern in _FILE_NAME_FIELDS.items() if (match := pattern.search(name))}
    document = section.document(section.opening and section.opening["id"], meta)
    marked = list(_MARKED_SPEAKER.finditer(prose.text)) if "@" in prose.text else []
    turns = _turns(prose, marked)
    prose = prose.edited((*label.span(), "\n") for label in marked)
    bare = list(_BARE_SPEAKER.finditer(prose.text)) if " :" in prose.text else []
    has_recurring_name = len({label["full"] for label in bare}) < len(bare)
    if marked or has_recurring_name or meta.get("genre") == "spok":  # elsewhere, "RESULTS :" is a heading
        turns = sorted(turns + _turns(prose, bare), key=lambda turn: turn.offset)
        prose = prose.edited((*label.span(), "\n") for label in bare)
    return Text.of_prose(document, detokenized(without_entities(prose.sub(_MARKUP, "\n"))), turns=turns)


def _turns(prose: Prose, labels: list[re.Match[str]]) -> list[TurnAt]:
    names = (next(filter(None, label.groups())).replace(" .", ".") for label in labels)
    return [TurnAt(prose.start_of(label.start()), name, {}) for label, name in zip(labels, names, strict=True)]


TEXT = section_format("coca", _parse_running_text, _is_running_text, _OPENING, _BOUNDARY)
WORDS = Format(
    "wlp", _read_words, lambda head: _count_id_columns(head) is not None, needs_parser=True, split=Split.FROM_THE_START
)
