"""From a batch of documents to WH counts, or to sluices in their windows."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from miner.antecedents.window import Span, Window
from miner.context import read_contexts
from miner.detection.classify import PHRASE_KINDS, find_phrases
from miner.detection.detector import are_lookalikes, are_overt, probabilities
from miner.detection.phrases import WH_TYPES
from miner.forest import Forest
from miner.jit import Array
from miner.syntax.batch import Batch
from miner.syntax.documents import Document
from miner.syntax.sentences import Sentences


class Hit(NamedTuple):
    document: Document
    first: int  # the number there of the window's first sentence
    window: Window
    probability: float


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

    def __init__(self, batch: Batch, numbers: Array, detector: Forest) -> None:
        self.batch = batch
        self.numbers = numbers[batch.kept(numbers)]
        self.sentences: Sentences = batch.skim(self.numbers)
        self.found = find_phrases(self.sentences.tokens, self.sentences.starts)
        self.probabilities = probabilities(detector, self.sentences, self.found)

    def kept(self, wanted: Array) -> Array:
        """The numbers of those wanted, unless reading has shown their document to be damaged."""
        chosen = np.flatnonzero(wanted)
        return chosen[self.batch.kept(self.numbers[self.found["sentence"][chosen]])] if len(chosen) else chosen

    def place(self, k: int) -> tuple[Document, int]:
        """A phrase's document, and its sentence's number there."""
        number = self.numbers[self.found["sentence"][k]]
        owner = self.batch.owners(number)
        return self.batch.documents[owner], int(number - self.batch.firsts[owner])

    def hits(self, wanted: Array, radius: int | None) -> Iterator[tuple[int, Hit]]:
        """Each with its phrase's number."""
        chosen = self.kept(wanted).tolist()
        spans = self.found[["sentence", "start", "end"]][chosen].tolist()
        contexts = read_contexts(self.batch, [Span(int(self.numbers[n]), *ends) for n, *ends in spans], radius)
        for k, context in zip(chosen, contexts, strict=True):
            document, _ = self.place(k)
            if not document.skipped:  # reading the context may have shown it to be damaged
                yield k, Hit(document, *context, float(self.probabilities[k]))


class OvertCounts:
    """Overt WH-phrases by type and governor lemma."""

    def __init__(self, detector: Forest, keyed: bool = False) -> None:
        """If `keyed`, phrases are told apart by a key that is the same only in repeats of a sentence."""
        self._detector, self._keyed = detector, keyed
        self._counts: Counter[tuple[int, int, int]] = Counter()
        self._lemmas: dict[int, str] = {}

    def add(self, batch: Batch, prefilter: bool) -> None:
        for numbers in batch.sections(batch.with_wh_word() if prefilter else np.arange(batch.firsts[-1])):
            self._add(Phrases(batch, numbers, self._detector))

    def _add(self, phrases: Phrases) -> None:
        overt = phrases.found[phrases.kept(are_overt(phrases.found, phrases.probabilities))]
        lemmas = overt["lemma"].tolist()
        keys = [_key(phrases.sentences, phrase) for phrase in overt] if self._keyed else [0] * len(overt)
        self._counts.update(zip(overt["wh"].tolist(), lemmas, keys, strict=True))
        for i, lemma in enumerate(lemmas):
            if lemma not in self._lemmas:
                self._lemmas[lemma] = phrases.sentences[overt["sentence"][i]].lemma(overt["predicate"][i])

    def __len__(self) -> int:
        return len(self._counts)

    def take(self) -> list[tuple[str, str, int, int]]:
        """The type, governor, count and key of what has been added since the last call."""
        counts, self._counts = self._counts, Counter()
        return [(WH_TYPES[wh], self._lemmas[lemma], count, key) for (wh, lemma, key), count in counts.items()]


def _key(sentences: Sentences, phrase: Array) -> int:
    words = sentences[int(phrase["sentence"])].tokens["word"].tobytes() + phrase["start"].tobytes()
    return int.from_bytes(hashlib.blake2b(words, digest_size=8).digest(), signed=True)


def possible_sluices(batch: Batch, detector: Forest, prefilter: bool = True) -> Iterator[Phrases]:
    """A section at a time."""
    numbers = batch.with_possible_sluice() if prefilter else np.arange(batch.firsts[-1])
    return (Phrases(batch, section, detector) for section in batch.sections(numbers))


def lookalikes(phrases: Phrases, least: float) -> Iterator[tuple[Document, Lookalike]]:
    for k in phrases.kept(are_lookalikes(phrases.found, phrases.probabilities, least)):
        phrase, (document, place) = phrases.found[k], phrases.place(k)
        sentence, start, end = phrases.sentences[int(phrase["sentence"])], int(phrase["start"]), int(phrase["end"])
        text, wh_type, reason = sentence.string(start, end), WH_TYPES[phrase["wh"]], PHRASE_KINDS[phrase["kind"]]
        yield document, Lookalike(place, start, end, text, wh_type, reason, sentence.string())
