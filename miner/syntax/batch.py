"""This module defines the batch of documents that a reader yields."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from miner.errors import Problem
from miner.jit import Array
from miner.syntax.documents import Document
from miner.syntax.sentences import Quote, Sentences

GROUP_SENTENCES = 1000  # the number of sentences that are read at once, which bounds the memory used


class Batch(ABC):
    """A Batch holds whole documents, whose sentences are numbered consecutively and decoded or parsed on request."""

    def __init__(self, documents: list[Document]) -> None:
        self.documents = documents
        # Document d has the sentences from firsts[d] up to firsts[d + 1].
        self.firsts = np.cumsum([0, *(document.sentences for document in documents)])
        self.problems: list[Problem] = []
        self._listed: set[Problem] = set()
        self.words = np.zeros(0, np.int64)  # each sentence's number of words, once the reader has counted them

    def store_word_counts(self, words: Array, fingerprints: Array) -> None:
        """Store each sentence's number of words, and give each document its total and its fingerprint."""
        self.words = words
        totals = np.diff(np.append(0, words.cumsum())[self.firsts])
        for document, total, fingerprint in zip(self.documents, totals.tolist(), fingerprints.tolist(), strict=True):
            document.words, document.fingerprint = total, fingerprint

    @abstractmethod
    def with_wh_word(self) -> Array:
        """Return the numbers of the sentences that may contain a WH-phrase, in order."""

    @abstractmethod
    def length(self, number: int) -> int:
        """Return a sentence's number of tokens, or a slight underestimate, without reading the sentence."""

    def starts_paragraph(self, number: int) -> bool:
        """Return whether a line break is known to stand between a sentence and the one before it."""
        return False

    def tokens_between(self, document_index: int, edges: list[int]) -> list[int]:
        """Count a document's tokens, as `Document.tokens` does, between each two successive sentence numbers."""
        first = int(self.firsts[document_index])
        return [sum(map(self.length, range(first + start, first + end))) for start, end in pairwise(edges)]

    def words_between(self, document_index: int, edges: list[int]) -> list[int]:
        """Count a document's words between each two successive sentence numbers."""
        words = self.words[self.firsts[document_index] : self.firsts[document_index + 1]].tolist()
        return [sum(words[start:end]) for start, end in pairwise(edges)]

    def sentence_groups(self, numbers: Array) -> list[Array]:
        """Split sentence numbers into groups to mine in turn. Override it if a bad sentence drops its document."""
        return np.split(numbers, range(GROUP_SENTENCES, len(numbers), GROUP_SENTENCES))

    @abstractmethod
    def read(self, numbers: Array) -> Sentences:
        """Decode or parse sentences. An unreadable one comes back empty, and it or its document is skipped."""

    def skim(self, numbers: Array) -> Sentences:
        """Read sentences only well enough to find WH-phrases: offsets and clauses may be left out."""
        return self.read(numbers)

    def quotes(self, numbers: Array) -> list[Quote]:
        """Return sentences as the source spells them. Text without syntax is not parsed for this."""
        return [sentence.quote for sentence in self.read(numbers)]

    def document_indices(self, numbers: Array) -> Array:
        """Return the index in `documents` of each sentence's document."""
        return np.searchsorted(self.firsts, numbers, side="right") - 1

    def are_kept(self, numbers: Array) -> Array:
        """Return a mask of the sentences whose documents are not skipped."""
        is_kept = [not document.skipped for document in self.documents]
        return np.ones(len(numbers), bool) if all(is_kept) else np.array(is_kept)[self.document_indices(numbers)]

    @property
    def kept_documents(self) -> list[Document]:
        return [document for document in self.documents if not document.skipped]

    def skip(self, document: Document, reason: str, detail: str) -> None:
        if not document.skipped:
            document.skipped = True
            self.problems.append(Problem(document.file_name, document.doc_id, reason, detail))

    def skip_sentence(self, number: int, reason: str, fault: str) -> None:
        """Report a sentence, and take its words out of the counts."""
        index = int(self.document_indices(np.array(number)))
        document, detail = self.documents[index], f"Sentence {number - self.firsts[index]} is skipped: {fault}."
        document.words -= int(self.words[number])
        self.words[number] = 0
        self.add_problems([Problem(document.file_name, document.doc_id, reason, detail)])

    def add_problems(self, problems: Iterable[Problem]) -> None:
        """Record the problems that are not listed yet, since a sentence may be read twice."""
        unlisted = [problem for problem in problems if problem not in self._listed]
        self._listed.update(unlisted)
        self.problems += unlisted
