"""A sluice among its neighbouring sentences, and the clauses there that could be its antecedent."""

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

RADIUS = 2


class Span(NamedTuple):
    """Tokens `start` to `end`, exclusive, of a sentence."""

    sentence: int
    start: int
    end: int


def span_array(spans: Iterable[Span]) -> Array:
    """int[spans, 3]. `np.array` is slow on named tuples."""
    return np.fromiter(chain.from_iterable(spans), int).reshape(-1, 3)


@dataclass(frozen=True, eq=False)
class Window:
    """Spans count sentences from the window's first."""

    sentences: Sequence[Sentence]
    remnant: Span
    candidates: list[Span]  # in pre-order
    given: bool  # whether they came with the sluice

    @classmethod
    def of(cls, sentences: Sequence[Sentence], remnant: Span, given: Iterable[Span] | None = None) -> "Window":
        """With the given candidates, or else every clause that holds more than the remnant."""
        spans = _candidates(sentences, remnant) if given is None else given
        ordered = sorted(spans, key=lambda span: (span.sentence, span.start, -span.end))
        return cls(sentences, remnant, ordered, given is not None)

    @property
    def home(self) -> Sentence:
        """The sluice's sentence."""
        return self.sentences[self.remnant.sentence]

    @cached_property
    def site(self) -> Site:
        return site_of(self.home.tokens, self.remnant.start, self.remnant.end)

    @cached_property
    def flat(self) -> Sentences:
        return Sentences.of(self.sentences)

    @cached_property
    def wh_token(self) -> int:
        """The remnant's first WH-word, counted through the window."""
        at, start, end = self.remnant
        return int(self.flat.starts[at] + wh_word(self.home.tokens, start, end))

    def places(self, spans: Iterable[Span]) -> list[int]:
        """The tokens of some spans that are not punctuation, counted through the window."""
        starts, is_word = self._layout
        return [i for n, start, end in spans for i in range(starts[n] + start, starts[n] + end) if is_word[i]]

    @cached_property
    def _layout(self) -> tuple[list[int], list[bool]]:
        return self.flat.starts.tolist(), (self.flat.tokens["tag"] & tag.PUNCTUATION == 0).tolist()

    def words(self, span: Span) -> set[tuple[int, int]]:
        """The places in a span that are not punctuation."""
        return {(span.sentence, i) for i in self.sentences[span.sentence].word_places(span.start, span.end)}


def _candidates(sentences: Sequence[Sentence], remnant: Span) -> list[Span]:
    clauses = {
        Span(n, *map(int, trimmed(sentence.tokens, start, end)))
        for n, sentence in enumerate(sentences)
        for start, end in _clauses(sentence, remnant if n == remnant.sentence else None)
    }
    return [span for span in clauses if span.start < span.end and not _within(span, remnant)]


def _clauses(sentence: Sentence, remnant: Span | None) -> list[tuple[int, int]]:
    if len(sentence.clauses):
        return sentence.clauses.tolist()
    spans = dependency_clauses(sentence.tokens)
    if remnant:
        site = site_of(sentence.tokens, remnant.start, remnant.end)
        spans += [reattached(sentence.tokens, start, end, site) for start, end in spans]
    return spans


def _within(inner: Span, outer: Span) -> bool:
    return inner.sentence == outer.sentence and outer.start <= inner.start and inner.end <= outer.end
