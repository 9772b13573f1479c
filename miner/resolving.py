"""Judging and resolving the sluices of a batch with a model."""

from collections.abc import Iterator
from dataclasses import dataclass

from miner.antecedents.answers import follows_yes
from miner.antecedents.results import Sluice, describe
from miner.antecedents.window import RADIUS, Marks
from miner.detection.classify import ECHO
from miner.detection.detector import LIKELY, are_sluices
from miner.mining import Hit, Phrases, possible_sluices
from miner.models.base import Model
from miner.models.marker import DISMISSED
from miner.models.marking import Marking
from miner.models.model_files import marker_of
from miner.syntax.batch import Batch

_AFTER_YES = 0.9  # for a bare "What?", which the detector's trees take for an echo since they see only its sentence


@dataclass(frozen=True)
class Resolver:
    model: Model
    radius: int | None = None
    min_probability: float = LIKELY

    def phrases(self, batch: Batch, prefilter: bool = True) -> Iterator[Phrases]:
        return possible_sluices(batch, marker_of(self.model).detector, prefilter)

    def hits(self, phrases: Phrases) -> Iterator[Hit]:
        """An encoder revises the phrases' probabilities, for all but the clear cases."""
        marker = marker_of(self.model)
        least = min(self.min_probability, DISMISSED) if marker.encoder else self.min_probability
        # A model that only ranks clauses has not learned from windows that reach further back.
        radius = RADIUS if self.radius is None and not isinstance(self.model, Marking) else self.radius
        echoes = phrases.found["kind"] == ECHO
        for k, hit in phrases.hits(are_sluices(phrases.found, phrases.probabilities, least) | echoes, radius):
            first = _AFTER_YES if echoes[k] and follows_yes(hit.window) else hit.probability
            phrases.probabilities[k] = probability = marker.probability(hit.window, first)
            if probability >= self.min_probability:
                yield hit._replace(probability=probability)

    def sluice(self, hit: Hit) -> Sluice:
        ranking = self.model.rank(hit.window)
        marks = ranking.marks or Marks((), None, None)
        if ranking.spans and not ranking.marks:  # the model chooses only a clause
            marks = marker_of(self.model).marks_within(hit.window, ranking.spans[0])
            marks = marks._replace(confidence=ranking.confidence)
        return describe(hit.window, hit.first, ranking, marks, hit.probability)
