"""This module defines what is known about a document apart from its sentences."""

import datetime
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from miner.io.dates import iso_date

_GIGAWORD_ID = re.compile(r"([A-Za-z]{3})(?:_[A-Za-z]{3}_(?=\w+\.\d+$)|(?=\d{8}\.\d+$))(\d{8})?")
_FIRST_EDITION_NAMES = {"afe": "afp", "xie": "xin"}


@lru_cache(maxsize=256)
def source_name(name: str) -> str:
    """Return the standard spelling of a news agency's name: `XIE`, `xin` and `xin_eng` are all `xin`."""
    name = name.lower().removesuffix("_eng")
    return _FIRST_EDITION_NAMES.get(name, name)


class Turn(NamedTuple):
    """A Turn is a speaker's run of sentences, which lasts until the next turn starts."""

    sentence: int  # the number of its first sentence
    speaker: str | None
    fields: dict[str, str]
    written_date: str | None = None  # the turn's date as the input writes it, which may be unreadable
    date: datetime.date | None = None  # that date, once it is parsed


class Branch(NamedTuple):
    """A Branch is a reply in a thread that does not answer the post just before it."""

    sentence: int  # the number of its first sentence
    answers: int  # the last sentence of the post that it answers, or -1 if that is missing


class Share(NamedTuple):
    """A Share totals the turns of a document that have the same speaker and fields."""

    speaker: str | None
    tokens: int
    fields: dict[str, str]
    words: int
    date: datetime.date | None


@dataclass(slots=True)
class Document:
    doc_id: str
    file_name: str  # the column `shard`
    place: int  # its offset in the file, which is unique even where ids repeat
    type: str | None = None
    source: str | None = None  # the news agency, or the like
    date: datetime.date | None = None
    sentences: int = 0
    tokens: int = 0
    skipped: bool = False
    meta: dict[str, str] = field(default_factory=dict)  # its other fields
    origin: int = 0  # the base of its tokens' offsets, whose 32 bits cannot count through a whole file
    turns: tuple[Turn, ...] = ()
    gaps: tuple[int, ...] = ()  # for each place where the corpus has left words out, the sentence after it
    branches: tuple[Branch, ...] = ()
    shares: tuple[Share, ...] = ()  # filled in before the turns far from any sluice are dropped
    words: int = 0
    fingerprint: int = 0  # a hash of its letters and digits

    def __post_init__(self) -> None:
        if match := _GIGAWORD_ID.match(self.doc_id):
            self.source = self.source or source_name(match[1])
            self.date = self.date or iso_date(match[2])

    def source_and_type(self) -> tuple[str, str]:
        """Return the source and the type, spelled as the filters expect them."""
        return source_name(self.source or ""), (self.type or "").lower()

    def turn_at(self, sentence: int) -> Turn:
        next_turn = bisect_right(self.turns, sentence, key=lambda turn: turn.sentence)
        return self.turns[next_turn - 1] if next_turn else Turn(0, None, {})

    def starts_turn(self, sentence: int) -> bool:
        return sentence > 0 and self.turn_at(sentence).sentence == sentence

    def date_at(self, sentence: int) -> datetime.date | None:
        """Return the date of the sentence's turn or, if that gives none, the document's."""
        turn = self.turn_at(sentence)
        return self.date if turn.written_date is None else turn.date

    def before(self, sentence: int) -> Iterator[int]:
        """Yield the sentences that lead up to one, the nearest first. They follow its thread, and stop at a gap."""
        while True:
            if branch := self._branch_at(sentence):
                sentence = branch.answers
            else:
                sentence = -1 if self._follows_gap(sentence) else sentence - 1
            if sentence < 0:
                return
            yield sentence

    def after(self, sentence: int) -> Iterator[int]:
        """Yield the sentences after one, up to a gap or another branch of its thread."""
        for later in range(sentence + 1, self.sentences):
            if self._branch_at(later) or self._follows_gap(later):
                return
            yield later

    def _branch_at(self, sentence: int) -> Branch | None:
        n = bisect_left(self.branches, (sentence,))
        return self.branches[n] if n < len(self.branches) and self.branches[n].sentence == sentence else None

    def _follows_gap(self, sentence: int) -> bool:
        return bisect_left(self.gaps, sentence) < bisect_right(self.gaps, sentence)
