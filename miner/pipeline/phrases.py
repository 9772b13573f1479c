"""From a batch of documents to its WH-phrases, and to sluices in their windows."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from miner.antecedents.window import RADIUS, Span, Window
from miner.detection.classify import PHRASE_KINDS, find_phrases
from miner.detection.detector import are_lookalikes, probabilities
from miner.detection.phrases import WH_TYPES
from miner.forest import Forest
from miner.jit import Array
from miner.syntax import tag
from miner.syntax.batch import Batch
from miner.syntax.documents import Document
from miner.syntax.sentences import Sentences


class Context(NamedTuple):
    first: int  # the number in its document of the window's first sentence
    window: Window


class Hit(NamedTuple):
    document: Document
    first: int  # the number there of the window's first sentence
    window: Window
    probability: float


class Lookalike(NamedTuple):
    document: Document
    sentence: int
    start: int
    end: int
    phrase: str
    wh_type: str
    reason: str
    sentence_text: str


class Phrases:
    """The WH-phrases in some sentences of a batch."""

    def __init__(self, batch: Batch, numbers: Array) -> None:
        self.batch = batch
        self.numbers = numbers[batch.kept(numbers)]
        self.sentences: Sentences = batch.skim(self.numbers)
        self.found = find_phrases(self.sentences.tokens, self.sentences.starts)

    def judged(self, detector: Forest) -> Array:
        """The probability that each is a sluice."""
        return probabilities(detector, self.sentences, self.found)

    def kept(self, wanted: Array) -> Array:
        """The numbers of those wanted, unless reading has shown their document to be damaged."""
        chosen = np.flatnonzero(wanted)
        return chosen[self.batch.kept(self.numbers[self.found["sentence"][chosen]])] if len(chosen) else chosen

    def place(self, k: int) -> tuple[Document, int]:
        """A phrase's document, and its sentence's number there."""
        number = self.numbers[self.found["sentence"][k]]
        owner = self.batch.owners(number)
        return self.batch.documents[owner], int(number - self.batch.firsts[owner])

    def spans(self, chosen: Array) -> list[Span]:
        """With their sentences numbered through the batch."""
        found = self.found[chosen]
        return list(map(Span, self.numbers[found["sentence"]].tolist(), found["start"].tolist(), found["end"].tolist()))

    def contexts(self, wanted: Array, radius: int | None) -> Iterator[tuple[int, Document, Context]]:
        """Each with its phrase's number."""
        chosen = self.kept(wanted)
        for k, context in zip(chosen.tolist(), read_contexts(self.batch, self.spans(chosen), radius), strict=True):
            document, _ = self.place(k)
            yield k, document, context

    def at_gaps(self) -> Array:
        """Which suggested ones may belong with words that the corpus has left out: "He asked how @ @ @"."""
        found = np.zeros(len(self.found), bool)
        if any(document.gaps for document in self.batch.documents):
            suggested = np.flatnonzero(self.found["is_suggested"])
            found[suggested] = [self._is_at_gap(k) for k in suggested.tolist()]
        return found

    def _is_at_gap(self, k: int) -> bool:
        phrase, (document, place) = self.found[k], self.place(k)
        sentence, gaps = self.sentences[int(phrase["sentence"])], document.gaps
        follows = phrase["start"] == 0 and sentence.string(0, 1).islower() and place in gaps
        runs_into = not (sentence.tokens["tag"][phrase["end"] :] & tag.BREAK).any() and place + 1 in gaps
        return follows or runs_into

    def lookalikes(self, chances: Array, least: float) -> Iterator[Lookalike]:
        at_gaps = self.at_gaps()
        for k in self.kept(are_lookalikes(self.found, chances, least) | at_gaps):
            phrase, (document, place) = self.found[k], self.place(k)
            sentence, start, end = self.sentences[int(phrase["sentence"])], int(phrase["start"]), int(phrase["end"])
            text, wh_type = sentence.string(start, end), WH_TYPES[phrase["wh"]]
            reason = "at a gap" if at_gaps[k] else PHRASE_KINDS[phrase["kind"]]
            yield Lookalike(document, place, start, end, text, wh_type, reason, sentence.string())


def wh_phrases(batch: Batch, prefilter: bool = True) -> Iterator[Phrases]:
    """A section at a time."""
    numbers = batch.with_wh_word() if prefilter else np.arange(batch.firsts[-1])
    return (Phrases(batch, section) for section in batch.sections(numbers) if len(section))


# In conversation, one antecedent in five lies beyond two sentences, since they are so short.
_TOKENS_BEFORE = 60
_MOST_BEFORE = 10  # sentences


def within_reach(batch: Batch, remnants: Sequence[Span], radius: int | None) -> list[range]:
    """The sentences that each one's window may take, as far as can be told without reading them."""
    owners = batch.owners(np.array([remnant.sentence for remnant in remnants], int))
    reaches = []
    for remnant, owner, first in zip(remnants, owners.tolist(), batch.firsts[owners].tolist(), strict=True):
        own = batch.documents[owner].between_gaps(remnant.sentence - first)
        reaches.append(_extent(remnant, range(first + own.start, first + own.stop), radius, batch.length))
    return reaches


def read_contexts(batch: Batch, remnants: Sequence[Span], radius: int | None) -> list[Context]:
    """For remnants whose sentences are numbered through the batch."""
    if not remnants:
        return []
    reaches = within_reach(batch, remnants, radius)
    numbers = sorted(set().union(*reaches))
    sentences = dict(zip(numbers, batch.read(np.array(numbers)), strict=True))
    contexts = []
    for remnant, reach in zip(remnants, reaches, strict=True):
        own = _extent(remnant, reach, radius, lambda n: len(sentences[n]))
        window = Window.of([sentences[n] for n in own], remnant._replace(sentence=remnant.sentence - own.start))
        contexts.append(Context(own.start - int(batch.firsts[batch.owners(np.array(own.start))]), window))
    return contexts


def _extent(remnant: Span, available: range, radius: int | None, length: Callable[[int], int]) -> range:
    """Without a radius, a window has two sentences on either side, and more before if those are short."""
    at, reach = remnant.sentence, RADIUS if radius is None else radius
    start = max(at - reach, available.start)
    if radius is None:
        tokens = remnant.start + sum(map(length, range(start, at)))
        while tokens < _TOKENS_BEFORE and start > max(at - _MOST_BEFORE, available.start):
            start -= 1
            tokens += length(start)
    return range(start, min(at + reach + 1, available.stop))
