"""This module holds a sluice's neighbouring sentences, and finds the clauses in them that could be its antecedent."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from miner.antecedents.site import Site, reattached, site_of
from miner.detection.phrases import wh_word
from miner.jit import Array
from miner.syntax import tag
from miner.syntax.clauses import dependency_clauses
from miner.syntax.sentences import Sentence, Sentences
from miner.syntax.tokens import trimmed

RADIUS = 2  # the default number of sentences on each side of the sluice's


class Span(NamedTuple):
    """A Span covers the tokens from `start` up to, but not including, `end` in the sentence with this index."""

    sentence: int
    start: int
    end: int


def span_array(spans: Iterable[Span]) -> Array:
    """Return the spans as int[spans, 3], faster than `np.array` converts named tuples."""
    return np.fromiter(chain.from_iterable(spans), int).reshape(-1, 3)


@dataclass(frozen=True, eq=False)
class Window:
    """A Window holds the sentences around a sluice. Its spans index `sentences`, not the document's sentences."""

    sentences: Sequence[Sentence]
    remnant: Span
    candidates: list[Span]  # in pre-order
    candidates_given: bool  # whether the candidates came from labelled data, rather than from the parse
    paragraph_starts: frozenset[int] = frozenset()  # the sentences that are known to start a paragraph or a turn

    @classmethod
    def of(
        cls,
        sentences: Sequence[Sentence],
        remnant: Span,
        given: Iterable[Span] | None = None,
        paragraph_starts: Iterable[int] = (),
    ) -> "Window":
        """Build a window whose candidates are the given spans, or else all the clauses not inside the remnant."""
        spans = _candidate_clauses(sentences, remnant) if given is None else given
        ordered = sorted(spans, key=lambda span: (span.sentence, span.start, -span.end))
        return cls(sentences, remnant, ordered, given is not None, frozenset(paragraph_starts))

    @property
    def sluice_sentence(self) -> Sentence:
        return self.sentences[self.remnant.sentence]

    @cached_property
    def site(self) -> Site:
        return site_of(self.sluice_sentence.tokens, self.remnant.start, self.remnant.end)

    @cached_property
    def flat(self) -> Sentences:
        """Return the sentences end to end. A "flat index" is an index into their tokens."""
        return Sentences.of(self.sentences)

    @cached_property
    def wh_token(self) -> int:
        """Return the flat index of the remnant's first WH-word."""
        n, start, end = self.remnant
        return int(self.flat.starts[n] + wh_word(self.sluice_sentence.tokens, start, end))

    def words(self, spans: Iterable[Span]) -> list[str]:
        """Return the spans' tokens, with their punctuation."""
        return [word for n, start, end in spans for word in self.sentences[n].words(start, end)]

    def word_indices(self, spans: Iterable[Span]) -> list[int]:
        """Return the flat indices of the spans' tokens, without punctuation."""
        starts, is_word = self._starts_and_word_mask
        return [i for n, start, end in spans for i in range(starts[n] + start, starts[n] + end) if is_word[i]]

    @cached_property
    def _starts_and_word_mask(self) -> tuple[list[int], list[bool]]:
        return self.flat.starts.tolist(), (self.flat.tokens["tag"] & tag.PUNCTUATION == 0).tolist()

    def word_positions(self, span: Span) -> set[tuple[int, int]]:
        """Return (sentence, token) for each token of a span, without punctuation."""
        return {(span.sentence, i) for i in self.sentences[span.sentence].word_indices(span.start, span.end)}


def _candidate_clauses(sentences: Sequence[Sentence], remnant: Span) -> list[Span]:
    clauses = {
        Span(n, *map(int, trimmed(sentence.tokens, start, end)))
        for n, sentence in enumerate(sentences)
        for start, end in _clause_extents(sentence, remnant if n == remnant.sentence else None)
    }
    return [span for span in clauses if span.start < span.end and not _is_within(span, remnant)]


def _clause_extents(sentence: Sentence, remnant: Span | None) -> list[tuple[int, int]]:
    """Return the extents of the tree's clauses or, without a tree, of clauses cut from the dependencies."""
    if len(sentence.clauses):
        return sentence.clauses.tolist()
    spans = dependency_clauses(sentence.tokens)
    if remnant:
        site = site_of(sentence.tokens, remnant.start, remnant.end)
        spans += [reattached(sentence.tokens, start, end, site) for start, end in spans]
    return spans


def _is_within(inner: Span, outer: Span) -> bool:
    return inner.sentence == outer.sentence and outer.start <= inner.start and inner.end <= outer.end
