"""From a batch of documents to WH counts, or to resolved sluices."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from miner.jit import Array
from miner.models.base import Model
from miner.reading.batch import Batch, Document
from miner.sluices.detection import KINDS, find_phrases, is_lookalike, is_overt, is_sluice
from miner.sluices.phrases import WH_TYPES
from miner.sluices.results import Sluice, describe
from miner.sluices.window import Span, Window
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
        phrases = Phrases(batch, batch.with_wh_word() if prefilter else np.arange(batch.firsts[-1]))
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
    start, end = sentences.starts[phrase["sentence"] : phrase["sentence"] + 2]
    words = sentences.tokens["word"][start:end].tobytes() + phrase["start"].tobytes()
    return int.from_bytes(hashlib.blake2b(words, digest_size=8).digest(), signed=True)


def sluice_windows(phrases: Phrases, radius: int) -> list[tuple[Document, int, Window]]:
    """Each sluice's document, the number there of its window's first sentence, and the window."""
    hits = []
    for document, number, place, phrase in phrases.located(is_sluice(phrases.found)):
        before, after = min(radius, place), min(radius, document.sentences - 1 - place)
        remnant = Span(before, int(phrase["start"]), int(phrase["end"]))
        hits.append((document, place - before, range(number - before, number + after + 1), remnant))
    if not hits:
        return []
    needed = sorted({number for _, _, numbers, _ in hits for number in numbers})
    context = dict(zip(needed, phrases.batch.read(np.array(needed)), strict=True))
    return [
        (document, first, Window.of([context[number] for number in numbers], remnant))
        for document, first, numbers, remnant in hits
        if not document.skipped
    ]


def resolve_batch(
    batch: Batch, model: Model, radius: int, prefilter: bool
) -> tuple[list[tuple[Document, Sluice]], list[tuple[Document, Lookalike]]]:
    phrases = Phrases(batch, batch.with_possible_sluice() if prefilter else np.arange(batch.firsts[-1]))
    sluices = [
        (document, describe(window, first, model.rank(window)))
        for document, first, window in sluice_windows(phrases, radius)
    ]
    lookalikes = []
    for document, _, place, phrase in phrases.located(is_lookalike(phrases.found)):
        sentence, start, end = phrases.sentences[int(phrase["sentence"])], int(phrase["start"]), int(phrase["end"])
        text, wh_type, reason = sentence.string(start, end), WH_TYPES[phrase["wh"]], KINDS[phrase["kind"]]
        lookalikes.append((document, Lookalike(place, start, end, text, wh_type, reason, sentence.string())))
    return sluices, lookalikes
