"""What is known of a document besides its sentences."""

import datetime
import re
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from miner.io.dates import iso_date

_GIGAWORD_ID = re.compile(r"([A-Za-z]{3})(?:_[A-Za-z]{3}_(?=\w+\.\d+$)|(?=\d{8}\.\d+$))(\d{8})?")
_FIRST_EDITION = {"afe": "afp", "xie": "xin"}


@lru_cache(maxsize=256)
def source_name(name: str) -> str:
    """One spelling for each news agency: `XIE`, `xin` and `xin_eng` are all `xin`."""
    name = name.lower().removesuffix("_eng")
    return _FIRST_EDITION.get(name, name)


class Turn(NamedTuple):
    """It lasts until the next."""

    sentence: int  # its first
    speaker: str | None
    fields: dict[str, str]
    written_date: str | None = None  # if it has a date of its own, which need not be readable
    date: datetime.date | None = None  # that date, once it is read


class Share(NamedTuple):
    """All the turns of a document that have the same speaker and fields."""

    speaker: str | None
    tokens: int
    fields: dict[str, str]
    words: int
    date: datetime.date | None


@dataclass(slots=True)
class Document:
    doc_id: str
    file_name: str  # the column `shard`
    place: int  # where in the file it starts; ids repeat, places do not
    type: str | None = None
    source: str | None = None  # the news agency, or the like
    date: datetime.date | None = None
    sentences: int = 0
    tokens: int = 0
    skipped: bool = False
    meta: dict[str, str] = field(default_factory=dict)  # its other fields
    origin: int = 0  # to be added to its tokens' offsets, which are too small a type to count through a file
    turns: tuple[Turn, ...] = ()
    gaps: tuple[int, ...] = ()  # for each place where the corpus has left words out, the sentence after it
    shares: tuple[Share, ...] = ()  # filled in before the turns far from any sluice are dropped
    words: int = 0
    fingerprint: int = 0  # a hash of its letters and digits

    def __post_init__(self) -> None:
        if match := _GIGAWORD_ID.match(self.doc_id):
            self.source = self.source or source_name(match[1])
            self.date = self.date or iso_date(match[2])

    def source_and_type(self) -> tuple[str, str]:
        """As filters spell them."""
        return source_name(self.source or ""), (self.type or "").lower()

    def turn_at(self, sentence: int) -> Turn:
        after = bisect_right(self.turns, sentence, key=lambda turn: turn.sentence)
        return self.turns[after - 1] if after else Turn(0, None, {})

    def date_at(self, sentence: int) -> datetime.date | None:
        """Return the date of the sentence's turn or, if that gives none, the document's."""
        turn = self.turn_at(sentence)
        return self.date if turn.written_date is None else turn.date

    def between_gaps(self, sentence: int) -> range:
        """The sentences that no gap parts from this one."""
        k = bisect_right(self.gaps, sentence)
        return range(self.gaps[k - 1] if k else 0, self.gaps[k] if k < len(self.gaps) else self.sentences)
