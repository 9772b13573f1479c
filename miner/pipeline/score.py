"""The score is the second stage. With a model, it finds the sluices among a scan's excerpts, and resolves them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from miner.antecedents.window import Window
from miner.detection.detector import LIKELY
from miner.jit import Array
from miner.models.model import Model
from miner.pipeline.lookalikes import Lookalike, lookalikes_among
from miner.pipeline.phrases import Phrases, wh_phrases
from miner.pipeline.sluice import Sluice, build_sluice
from miner.syntax.batch import Batch
from miner.syntax.documents import Document
from miner.text.unparsed import UnparsedBatch

# A sentence is parsed if the shallow parse gives a phrase this fraction of the probability that a hit needs.
_SHALLOW_MARGIN = 0.02


class Hit(NamedTuple):
    """A Hit is a WH-phrase that the model takes for a sluice."""

    document: Document
    numbers: list[int]  # of the window's sentences, in the document
    window: Window
    probability: float


@dataclass(frozen=True)
class Scorer:
    model: Model
    radius: int | None = None  # None leaves it to the model
    min_probability: float = LIKELY
    prefilter: bool = True  # if not, every sentence of text that the scan has selected gets a full parse

    def findings(self, batch: Batch, with_lookalikes: bool = True) -> Iterator[Hit | Lookalike]:
        """Yield the hits and the look-alikes in a batch of excerpts."""
        radius = self.model.default_radius if self.radius is None else self.radius
        for skimmed in wh_phrases(batch):
            phrases = (
                skimmed.read_in_full(self._worth_parsing(skimmed)) if isinstance(batch, UnparsedBatch) else skimmed
            )
            probabilities = phrases.probabilities(self.model.detector.trees)
            shortlist = self.model.shortlist(phrases.records, probabilities, self.min_probability)
            is_at_gap, is_hit = phrases.at_gaps(), np.zeros(len(shortlist), bool)
            for k, (numbers, window) in phrases.windows(shortlist & ~is_at_gap, radius):
                probabilities[k] = self.model.probability(window)
                is_hit[k] = probabilities[k] >= self.min_probability
                if is_hit[k]:
                    yield Hit(phrases.locate(k)[0], numbers, window, float(probabilities[k]))
            if with_lookalikes:
                yield from lookalikes_among(phrases, is_hit, probabilities, radius)

    def _worth_parsing(self, phrases: Phrases) -> Array:
        """Return which phrases in text may still turn out to be sluices, after the shallow parser's look at them."""
        if not self.prefilter:
            return np.ones(len(phrases.records), bool)
        probabilities = phrases.probabilities(self.model.detector.trees)
        return self.model.shortlist(phrases.records, probabilities, _SHALLOW_MARGIN * self.min_probability)

    def hits(self, batch: Batch) -> Iterator[Hit]:
        return (finding for finding in self.findings(batch, with_lookalikes=False) if isinstance(finding, Hit))

    def sluice(self, hit: Hit) -> Sluice:
        return build_sluice(hit.window, hit.numbers, self.model.resolve(hit.window), hit.probability)
