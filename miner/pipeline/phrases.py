"""This module finds the WH-phrases in a batch of documents, and builds the window of sentences around a phrase."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from miner.antecedents.window import RADIUS, Span, Window
from miner.detection.classify import find_phrases
from miner.detection.detector import probabilities
from miner.forest import Forest
from miner.jit import Array
from miner.syntax import tag
from miner.syntax.batch import Batch
from miner.syntax.documents import Document
from miner.syntax.sentences import Sentences


class PlacedWindow(NamedTuple):
    numbers: list[int]  # of the window's sentences, in their document
    window: Window


class Phrases:
    """This holds the WH-phrases of some sentences, as an array of `classify.PHRASE` records. `k` indexes it."""

    def __init__(self, batch: Batch, numbers: Array, sentences: Sentences) -> None:
        self.batch, self.sentences = batch, sentences
        self.numbers = numbers  # of the sentences, counted through the batch
        self.records = find_phrases(self.sentences.tokens, self.sentences.starts)

    def probabilities(self, detector: Forest) -> Array:
        """Return the probability that each phrase is a sluice, according to the detector's trees."""
        return probabilities(detector, self.sentences, self.records)

    def read_in_full(self, mask: Array) -> "Phrases":
        """Return the phrases as they are when each sentence with a selected phrase is read, and not just skimmed."""
        indices = np.unique(self.records["sentence"][mask])
        sentences = dict(enumerate(self.sentences))
        sentences.update(zip(indices.tolist(), self.batch.read(self.numbers[indices]), strict=True))
        return Phrases(self.batch, self.numbers, Sentences.of(sentences.values()))

    def kept(self, mask: Array) -> Array:
        """Return the indices of the phrases that a mask selects, except those in skipped documents."""
        chosen = np.flatnonzero(mask)
        return chosen[self.batch.are_kept(self.numbers[self.records["sentence"][chosen]])] if len(chosen) else chosen

    def locate(self, k: int) -> tuple[Document, int]:
        """Return a phrase's document, and the number of its sentence there."""
        number = self.numbers[self.records["sentence"][k]]
        owner = self.batch.document_indices(number)
        return self.batch.documents[owner], int(number - self.batch.firsts[owner])

    def spans(self, indices: Array) -> list[Span]:
        """Return the spans of some phrases, with their sentences counted through the batch."""
        records = self.records[indices]
        sentences = self.numbers[records["sentence"]].tolist()
        return list(map(Span, sentences, records["start"].tolist(), records["end"].tolist()))

    def windows(self, mask: Array, radius: int | None) -> Iterator[tuple[int, PlacedWindow]]:
        """Return the index and the window of each phrase that a mask selects."""
        indices = self.kept(mask)
        return zip(indices.tolist(), read_windows(self.batch, self.spans(indices), radius), strict=True)

    def at_gaps(self) -> Array:
        """Return which suggested phrases may belong with words that the corpus has left out: "He asked how @ @ @"."""
        mask = np.zeros(len(self.records), bool)
        if any(document.gaps for document in self.batch.documents):
            suggested = np.flatnonzero(self.records["is_suggested"])
            mask[suggested] = [self._is_at_gap(k) for k in suggested.tolist()]
        return mask

    def _is_at_gap(self, k: int) -> bool:
        phrase, (document, number) = self.records[k], self.locate(k)
        sentence, gaps = self.sentences[int(phrase["sentence"])], document.gaps
        follows_gap = phrase["start"] == 0 and sentence.string(0, 1).islower() and number in gaps
        runs_into_gap = not (sentence.tokens["tag"][phrase["end"] :] & tag.BREAK).any() and number + 1 in gaps
        return follows_gap or runs_into_gap


def wh_phrases(batch: Batch, prefilter: bool = True) -> Iterator[Phrases]:
    """Yield the batch's WH-phrases in groups. Without `prefilter`, every sentence is read in full."""
    if prefilter:
        return (Phrases(batch, group, batch.skim(group)) for group in in_groups(batch, batch.with_wh_word()))
    return (Phrases(batch, group, batch.read(group)) for group in in_groups(batch, np.arange(batch.firsts[-1])))


def in_groups(batch: Batch, numbers: Array) -> Iterator[Array]:
    """Yield sentences' numbers a group at a time, so that few are in memory at once. Skipped documents are left out."""
    return (kept for group in batch.sentence_groups(numbers) if len(kept := group[batch.are_kept(group)]))


# In conversation, one antecedent in five lies beyond two sentences, since they are so short.
_TOKENS_BEFORE = 60
_MAX_SENTENCES_BEFORE = 10


def within_reach(batch: Batch, remnants: Sequence[Span], radius: int | None) -> list[list[int]]:
    """Return the sentences that each remnant's window may need, as far as can be told without reading them."""
    owners = batch.document_indices(np.array([remnant.sentence for remnant in remnants], int))
    reaches = []
    for remnant, owner, first in zip(remnants, owners.tolist(), batch.firsts[owners].tolist(), strict=True):
        document, at = batch.documents[owner], remnant.sentence
        before = _context_before(remnant, (first + n for n in document.before(at - first)), radius, batch.length)
        after = [first + n for n in islice(document.after(at - first), RADIUS if radius is None else radius)]
        reaches.append([*before, at, *after])
    return reaches


def read_windows(batch: Batch, remnants: Sequence[Span], radius: int | None) -> list[PlacedWindow]:
    """Read the window of each remnant. The remnants' sentences are counted through the batch."""
    if not remnants:
        return []
    reaches = within_reach(batch, remnants, radius)
    numbers = sorted(set().union(*reaches))
    sentences = dict(zip(numbers, batch.read(np.array(numbers)), strict=True))
    windows = []
    for remnant, reach in zip(remnants, reaches, strict=True):
        at, owner = reach.index(remnant.sentence), batch.document_indices(np.array(reach[0]))
        document, first = batch.documents[owner], int(batch.firsts[owner])
        before = _context_before(remnant, reversed(reach[:at]), radius, lambda n: len(sentences[n]))
        extent = [*before, *reach[at:]]
        starts = [k for k, n in enumerate(extent) if batch.starts_paragraph(n) or document.starts_turn(n - first)]
        window = Window.of([sentences[n] for n in extent], remnant._replace(sentence=len(before)), None, starts)
        windows.append(PlacedWindow([n - first for n in extent], window))
    return windows


def _context_before(
    remnant: Span, earlier: Iterator[int], radius: int | None, length: Callable[[int], int]
) -> list[int]:
    """Take a window's first sentences from `earlier`. Without a radius it has two, or more if those are short."""
    numbers = list(islice(earlier, RADIUS if radius is None else radius))
    if radius is None:
        tokens = remnant.start + sum(map(length, numbers))
        for number in islice(earlier, _MAX_SENTENCES_BEFORE - RADIUS):
            if tokens >= _TOKENS_BEFORE:
                break
            numbers.append(number)
            tokens += length(number)
    return numbers[::-1]
