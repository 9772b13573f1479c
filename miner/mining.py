"""From a batch of documents to WH counts, or to sluices in their windows."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from miner.antecedents.window import Span, Window
from miner.detection.classify import PHRASE_KINDS, find_phrases, is_lookalike, is_overt, is_sluice
from miner.detection.phrases import WH_TYPES
from miner.jit import Array
from miner.syntax.batch import Batch
from miner.syntax.documents import Document
from miner.syntax.sentences import Sentences


class Lookalike(NamedTuple):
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

    def where(self, wanted: Array) -> Array:
        """Those wanted, unless reading has shown their document to be damaged."""
        found = self.found[wanted]
        return found[self.batch.kept(self.numbers[found["sentence"]])] if len(found) else found

    def located(self, wanted: Array) -> Iterator[tuple[Document, int, int, Array]]:
        """Each with its document, and its sentence's number in the batch and in the document."""
        for phrase in self.where(wanted):
            number = int(self.numbers[phrase["sentence"]])
            owner = self.batch.owners(np.array(number))
            yield self.batch.documents[owner], number, number - int(self.batch.firsts[owner]), phrase


class OvertCounts:
    """Overt WH-phrases by type and governor lemma."""

    def __init__(self, keyed: bool = False) -> None:
        """If `keyed`, phrases are told apart by a key that is the same only in repeats of a sentence."""
        self._keyed = keyed
        self._counts: Counter[tuple[int, int, int]] = Counter()
        self._lemmas: dict[int, str] = {}

    def add(self, batch: Batch, prefilter: bool) -> None:
        for numbers in batch.sections(batch.with_wh_word() if prefilter else np.arange(batch.firsts[-1])):
            self._add(Phrases(batch, numbers))

    def _add(self, phrases: Phrases) -> None:
        overt = phrases.where(is_overt(phrases.found))
        lemmas = overt["lemma"].tolist()
        keys = [_key(phrases.sentences, phrase) for phrase in overt] if self._keyed else [0] * len(overt)
        self._counts.update(zip(overt["wh"].tolist(), lemmas, keys, strict=True))
        for i, lemma in enumerate(lemmas):
            if lemma not in self._lemmas:
                self._lemmas[lemma] = phrases.sentences[overt["sentence"][i]].lemma(overt["governor"][i])

    def __len__(self) -> int:
        return len(self._counts)

    def take(self) -> list[tuple[str, str, int, int]]:
        """The type, governor, count and key of what has been added since the last call."""
        counts, self._counts = self._counts, Counter()
        return [(WH_TYPES[wh], self._lemmas[lemma], count, key) for (wh, lemma, key), count in counts.items()]


def _key(sentences: Sentences, phrase: Array) -> int:
    words = sentences[int(phrase["sentence"])].tokens["word"].tobytes() + phrase["start"].tobytes()
    return int.from_bytes(hashlib.blake2b(words, digest_size=8).digest(), signed=True)


def possible_sluices(batch: Batch, prefilter: bool = True) -> Iterator[Phrases]:
    """A section at a time."""
    numbers = batch.with_possible_sluice() if prefilter else np.arange(batch.firsts[-1])
    return (Phrases(batch, section) for section in batch.sections(numbers))


def sluice_windows(phrases: Phrases, radius: int) -> Iterator[tuple[Document, int, Window]]:
    """Each sluice's document, the number there of its window's first sentence, and the window."""

    def hits() -> Iterator[tuple[Document, int, range, Span]]:
        for document, number, place, phrase in phrases.located(is_sluice(phrases.found)):
            before, after = min(radius, place), min(radius, document.sentences - 1 - place)
            remnant = Span(before, int(phrase["start"]), int(phrase["end"]))
            yield document, place - before, range(number - before, number + after + 1), remnant

    needed = np.unique(np.fromiter((number for _, _, numbers, _ in hits() for number in numbers), np.int64))
    if not len(needed):
        return
    context = phrases.batch.read(needed)  # this may show a document to be damaged, and so leave fewer hits
    for document, first, numbers, remnant in hits():
        yield document, first, Window.of([context[n] for n in np.searchsorted(needed, numbers).tolist()], remnant)


def lookalikes(phrases: Phrases) -> Iterator[tuple[Document, Lookalike]]:
    for document, _, place, phrase in phrases.located(is_lookalike(phrases.found)):
        sentence, start, end = phrases.sentences[int(phrase["sentence"])], int(phrase["start"]), int(phrase["end"])
        text, wh_type, reason = sentence.string(start, end), WH_TYPES[phrase["wh"]], PHRASE_KINDS[phrase["kind"]]
        yield document, Lookalike(place, start, end, text, wh_type, reason, sentence.string())
