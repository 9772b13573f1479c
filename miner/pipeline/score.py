"""Judging and resolving the sluices of a batch with a model."""

from collections.abc import Iterator
from dataclasses import dataclass

from miner.antecedents.window import RADIUS
from miner.detection.classify import ECHO
from miner.detection.detector import LIKELY, are_sluices
from miner.jit import Array
from miner.models.base import Model
from miner.models.marker import DISMISSED
from miner.models.marking import Marking
from miner.models.model_files import marker_of
from miner.models.resolution import Antecedent
from miner.pipeline.phrases import Hit, Lookalike, Phrases, wh_phrases
from miner.pipeline.sluice import Sluice, describe
from miner.questions.answers import follows_yes
from miner.syntax.batch import Batch

_AFTER_YES = 0.9  # for a bare "What?", which the detector's trees take for an echo since they see only its sentence


@dataclass(frozen=True)
class Resolver:
    model: Model
    radius: int | None = None
    min_probability: float = LIKELY

    def findings(self, batch: Batch) -> Iterator[Hit | Lookalike]:
        """In a batch of excerpts."""
        for phrases in wh_phrases(batch):
            chances = phrases.judged(marker_of(self.model).detector)
            yield from self._hits(phrases, chances)
            yield from phrases.lookalikes(chances, self.min_probability)

    def _hits(self, phrases: Phrases, chances: Array) -> Iterator[Hit]:
        """An encoder revises the chances, for all but the clear cases."""
        marker = marker_of(self.model)
        least = min(self.min_probability, DISMISSED) if marker.encoder else self.min_probability
        # A model that only ranks clauses has not learned from windows that reach further back.
        radius = RADIUS if self.radius is None and not isinstance(self.model, Marking) else self.radius
        echoes = phrases.found["kind"] == ECHO
        wanted = (are_sluices(phrases.found, chances, least) | echoes) & ~phrases.at_gaps()
        for k, document, (first, window) in phrases.contexts(wanted, radius):
            by_trees = _AFTER_YES if echoes[k] and follows_yes(window) else float(chances[k])
            chances[k] = probability = marker.probability(window, by_trees)
            if probability >= self.min_probability:
                yield Hit(document, first, window, probability)

    def sluice(self, hit: Hit) -> Sluice:
        ranking = self.model.rank(hit.window)
        marks = ranking.marks or Antecedent((), None, None)
        if ranking.spans and not ranking.marks:  # the model chooses only a clause
            marks = marker_of(self.model).marks_within(hit.window, ranking.spans[0])
            marks = marks._replace(confidence=ranking.confidence)
        return describe(hit.window, hit.first, ranking, marks, hit.probability)
