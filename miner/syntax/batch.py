"""What a reader yields: some whole documents, whose sentences are decoded or parsed only on request."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from miner.errors import Problem
from miner.io.search import padded
from miner.jit import Array
from miner.syntax.documents import Document
from miner.syntax.sentences import Sentences, edges_of
from miner.syntax.words import measured

SECTION = 1000  # sentences


class Batch(ABC):
    """Sentences are numbered through the batch."""

    def __init__(self, documents: list[Document]) -> None:
        self.documents = documents
        self.firsts = np.cumsum([0, *(document.sentences for document in documents)])
        self.problems: list[Problem] = []
        self._listed: set[Problem] = set()
        self.words = np.zeros(0, np.int64)  # of each sentence, once the reader has counted them

    def measure(self, sentences: list[bytes]) -> None:
        """Count the words and take the fingerprints, from each sentence's text in UTF-8."""
        edges = edges_of(sentences)
        self.take_sizes(*measured(padded(b"".join(sentences)), edges[:-1], edges[1:], self.firsts))

    def take_sizes(self, words: Array, fingerprints: Array) -> None:
        """Keep what `measured` has returned."""
        self.words, totals = words, np.diff(np.append(0, words.cumsum())[self.firsts])
        for document, total, fingerprint in zip(self.documents, totals.tolist(), fingerprints.tolist(), strict=True):
            document.words, document.fingerprint = total, fingerprint

    @abstractmethod
    def with_wh_word(self) -> Array:
        """The numbers of the sentences that may hold a WH-phrase, in order."""

    @abstractmethod
    def length(self, number: int) -> int:
        """Without reading a sentence: its number of tokens, or somewhat fewer."""

    def tokens_between(self, owner: int, edges: list[int]) -> list[int]:
        """The size of each stretch of a document's sentences, counted as its `tokens` are."""
        first = int(self.firsts[owner])
        return [sum(map(self.length, range(first + start, first + end))) for start, end in pairwise(edges)]

    def words_between(self, owner: int, edges: list[int]) -> list[int]:
        """Return the number of words in each stretch of a document's sentences."""
        words = self.words[self.firsts[owner] : self.firsts[owner + 1]].tolist()
        return [sum(words[start:end]) for start, end in pairwise(edges)]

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

    @property
    def kept_documents(self) -> list[Document]:
        return [document for document in self.documents if not document.skipped]

    def skip(self, document: Document, reason: str, detail: str) -> None:
        if not document.skipped:
            document.skipped = True
            self.problems.append(Problem(document.file_name, document.doc_id, reason, detail))

    def skip_sentence(self, document: Document, number: int, reason: str, fault: str) -> None:
        detail = f"Sentence {number} is skipped: {fault}."
        self.add_problems([Problem(document.file_name, document.doc_id, reason, detail)])

    def add_problems(self, problems: Iterable[Problem]) -> None:
        """Unless they are listed already: a sentence may be read twice."""
        new = [problem for problem in problems if problem not in self._listed]
        self._listed.update(new)
        self.problems += new
