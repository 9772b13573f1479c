"""What a reader yields: some whole documents, whose sentences are decoded or parsed only on request."""

import datetime
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from miner.errors import Problem
from miner.jit import Array
from miner.syntax.sentences import Sentences

_GIGAWORD_ID = re.compile(r"([A-Za-z]{3})(?:_[A-Za-z]{3}_(?=\w+\.\d+$)|(?=\d{8}\.\d+$))(\d{8})?")
SECTION = 1000  # sentences
_FIRST_EDITION = {"afe": "afp", "xie": "xin"}


@lru_cache(maxsize=256)
def source_name(name: str) -> str:
    """One spelling for each news agency: `XIE`, `xin` and `xin_eng` are all `xin`."""
    name = name.lower().removesuffix("_eng")
    return _FIRST_EDITION.get(name, name)


@dataclass(slots=True)
class Document:
    doc_id: str
    shard: str  # the name of its file
    place: int  # where in the file it starts; ids repeat, places do not
    type: str | None = None
    source: str | None = None
    date: datetime.date | None = None
    sentences: int = 0
    tokens: int = 0
    skipped: bool = False

    def __post_init__(self) -> None:
        if match := _GIGAWORD_ID.match(self.doc_id):
            self.source = self.source or source_name(match[1])
            self.date = self.date or date_of(match[2])


def date_of(text: str | None) -> datetime.date | None:
    try:
        return datetime.date.fromisoformat(text) if text else None
    except ValueError:
        return None


class Batch(ABC):
    """Sentences are numbered through the batch."""

    def __init__(self, documents: list[Document]) -> None:
        self.documents = documents
        self.firsts = np.cumsum([0, *(document.sentences for document in documents)])
        self.problems: list[Problem] = []
        self._listed: set[Problem] = set()

    @abstractmethod
    def with_wh_word(self) -> Array:
        """The numbers of the sentences that may hold a WH-phrase, in order."""

    def with_possible_sluice(self) -> Array:
        """Fewer of them, where reading a sentence costs enough to be worth a closer look."""
        return self.with_wh_word()

    def sections(self, numbers: Array) -> list[Array]:
        """Sentence numbers in lots that can be mined one after another, so that few are in memory at once.

        A batch in which one damaged sentence drops its whole document must read them all first, and so has one lot.
        """
        return np.split(numbers, range(SECTION, len(numbers), SECTION))

    @abstractmethod
    def read(self, numbers: Array) -> Sentences:
        """Decode or parse sentences. One that cannot be comes back empty, and it or its document is skipped."""

    def skim(self, numbers: Array) -> Sentences:
        """As `read`, for finding WH-phrases: offsets and clauses may be left out."""
        return self.read(numbers)

    def owners(self, numbers: Array) -> Array:
        """The place in `documents` of each sentence's document."""
        return np.searchsorted(self.firsts, numbers, side="right") - 1

    def kept(self, numbers: Array) -> Array:
        """Which of the sentences are in documents that are not skipped."""
        kept = [not document.skipped for document in self.documents]
        return np.ones(len(numbers), bool) if all(kept) else np.array(kept)[self.owners(numbers)]

    def skip(self, document: Document, reason: str, detail: str) -> None:
        if not document.skipped:
            document.skipped = True
            self.problems.append(Problem(document.shard, document.doc_id, reason, detail))

    def skip_sentence(self, document: Document, number: int, reason: str, fault: str) -> None:
        problem = Problem(document.shard, document.doc_id, reason, f"Sentence {number} is skipped: {fault}.")
        if problem not in self._listed:
            self._listed.add(problem)
            self.problems.append(problem)
