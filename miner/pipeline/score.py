"""The score is the second stage. With a model, it finds the sluices among a scan's excerpts, and resolves them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from miner.antecedents.window import Window
from miner.detection.classify import PHRASE_KINDS
from miner.detection.detector import LIKELY, are_lookalikes
from miner.detection.phrases import WH_TYPES
from miner.models.model import Model
from miner.pipeline.phrases import Phrases, wh_phrases
from miner.pipeline.sluice import Sluice, build_sluice
from miner.syntax.batch import Batch
from miner.syntax.documents import Document


class Hit(NamedTuple):
    """A Hit is a WH-phrase that the model takes for a sluice."""

    document: Document
    numbers: list[int]  # of the window's sentences, in the document
    window: Window
    probability: float


class Lookalike(NamedTuple):
    """A Lookalike is a WH-phrase without a clause of its own that the model does not take for a sluice."""

    document: Document
    sentence: int
    start: int
    end: int
    phrase: str
    wh_type: str
    reason: str
    sentence_text: str


@dataclass(frozen=True)
class Scorer:
    model: Model
    radius: int | None = None  # None leaves it to the model
    min_probability: float = LIKELY

    def findings(self, batch: Batch) -> Iterator[Hit | Lookalike]:
        """Yield the hits and the look-alikes in a batch of excerpts."""
        radius = self.model.default_radius if self.radius is None else self.radius
        for phrases in wh_phrases(batch):
            shortlist = self.model.shortlist(phrases.sentences, phrases.records, self.min_probability)
            is_at_gap, is_hit = phrases.at_gaps(), np.zeros(len(shortlist), bool)
            for k, (numbers, window) in phrases.windows(shortlist & ~is_at_gap, radius):
                probability = self.model.probability(window)
                if probability >= self.min_probability:
                    is_hit[k] = True
                    yield Hit(phrases.locate(k)[0], numbers, window, probability)
            for k in phrases.kept(are_lookalikes(phrases.records, is_hit) | is_at_gap):
                yield _lookalike(phrases, k, is_at_gap[k])

    def hits(self, batch: Batch) -> Iterator[Hit]:
        return (finding for finding in self.findings(batch) if isinstance(finding, Hit))

    def sluice(self, hit: Hit) -> Sluice:
        return build_sluice(hit.window, hit.numbers, self.model.resolve(hit.window), hit.probability)


def _lookalike(phrases: Phrases, k: int, is_at_gap: bool) -> Lookalike:
    phrase, (document, number) = phrases.records[k], phrases.locate(k)
    sentence, start, end = phrases.sentences[int(phrase["sentence"])], int(phrase["start"]), int(phrase["end"])
    reason = "at a gap" if is_at_gap else PHRASE_KINDS[phrase["kind"]]
    text, wh_type = sentence.string(start, end), WH_TYPES[phrase["wh"]]
    return Lookalike(document, number, start, end, text, wh_type, reason, sentence.string())
