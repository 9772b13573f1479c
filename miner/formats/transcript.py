"""Plain transcripts, in which a turn starts with its speaker: `JOAN: Why?`, or `[00:12:05] Speaker 2: Why?`"""

import re
from collections import Counter
from collections.abc import Iterator

from miner.formats.base import Format, Head, Item, ReadOptions, Split
from miner.formats.sections import Section, read_sections
from miner.io.decoding import decode
from miner.io.streams import Stream
from miner.text.markup import without_markup
from miner.text.prose import GAP
from miner.text.texts import Text, TurnAt
from miner.text.wrapping import unwrapped

_TIME = r"[\[(]?\d{1,2}(?::\d\d){1,2}(?:[.,]\d+)?[\])]?"
_NAME = r"[a-z][\w-]{0,30}|[A-Z][\w.'’-]{0,30}?(?: [A-Z\d#][\w.'’-]{0,30}?){0,3}"
_UNHEARD = re.compile(r"(?i)[\[(](?:inaudible|unintelligible|indiscernible|unclear|crosstalk)[^\[\]()\n]*[\])][.,?!]?")
_REMARK = re.compile(r"\[[^\[\]\n]*+\]|\([A-Z ]{4,}+\)")
_LABEL = re.compile(rf"(?m)^[ \t]*+(?:{_TIME}[ \t]*+)?(?P<name>{_NAME})(?:\.\d+)?(?: {_TIME})? ?:(?!\S)")


def _recognizes(head: Head) -> bool:
    """Most lines have a label or, where turns take several, two speakers keep coming back."""
    text = decode(b"\n".join(head.lines[:200]))
    labels, lines = Counter(label["name"] for label in _LABEL.finditer(text)), text.count("\n") + 1
    recurring = [count for count in labels.values() if count >= 3]
    return labels.total() > max(0.7 * lines, 1) or (len(recurring) > 1 and sum(recurring) > 0.15 * lines)


def _read(stream: Stream, options: ReadOptions) -> Iterator[Item]:
    return read_sections(stream, _text)


def _text(section: Section) -> Text:
    prose = without_markup(section.text)
    labels = list(_LABEL.finditer(prose.text))
    turns = [TurnAt(prose.start_of(label.start()), label["name"], {}) for label in labels]
    prose = prose.respelled(unwrapped).edited((*label.span(), "\n") for label in labels)
    return Text.of_prose(section.document(), prose.sub(_UNHEARD, GAP).sub(_REMARK, ""), turns=turns)


FORMAT = Format("transcript", _read, _recognizes, needs_parser=True, split=Split.FROM_THE_START)
