"""A `Model` judges whether a WH-phrase is a sluice, with `probability`, and finds its antecedent, with `resolve`."""

from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple, Self

import numpy as np

from miner.antecedents.pmi import PmiTable
from miner.antecedents.spans import containment_matrix
from miner.antecedents.window import RADIUS, Window
from miner.detection.classify import ECHO
from miner.detection.detector import are_sluices
from miner.forest import softmax
from miner.jit import Array
from miner.models.clauses import ClauseRanker, Ranking
from miner.models.detector import Detector
from miner.models.encoder import Encoder, EncoderOutput
from miner.models.readings import ReadingJudge
from miner.models.speller import Speller
from miner.models.words import AntecedentWords, SpanDistribution, WordSelector
from miner.questions.question import Question
from miner.questions.source import Source

DISMISSED = 0.03  # below this probability from the detector's trees, the encoder is not run
_MIN_SUPPORT = 0.01  # keeps a clause's score finite when no likely span lies in it
_MARGIN = 0.01  # by which a clause that lacks the chosen words scores below the best that has them
_NO_CLAUSE = AntecedentWords((), None, None)


class Resolution(NamedTuple):
    antecedent: AntecedentWords
    ranking: Ranking
    question: Question | None  # None if there is no antecedent
    reading: str  # one of `readings.READINGS`


class SupportWeights(NamedTuple):
    """These weights say how much a clause's score gains from the likely spans that lie in it."""

    weight: float
    size_exponent: float  # the higher it is, the less a clause gains from a span that a smaller clause also holds


@dataclass(frozen=True, eq=False)
class Model:
    detector: Detector
    clauses: ClauseRanker
    words: WordSelector
    speller: Speller
    readings: ReadingJudge
    encoder: Encoder | None = None
    support: SupportWeights = SupportWeights(2.0, 3)  # chosen on the newswire of 1994-95 and held-out training text
    clause_exponent: float = 0.5  # tempers the clauses' probabilities where they weight the spans

    default_radius: ClassVar[int | None] = None  # None lets a window reach further back over short sentences

    def probability(self, window: Window) -> float:
        """Return the probability that the window's WH-phrase is a sluice."""
        by_trees = self.detector.by_trees(window)
        if not self.encoder or by_trees < DISMISSED:
            return by_trees
        return self.detector.with_encoder(by_trees, self.encoder.encode(window))

    def resolve(self, window: Window) -> Resolution:
        """Return the antecedent of the window's sluice, the clauses in order, the full question and the reading."""
        antecedent, ranking = self.antecedent(window)
        (pieces, correlate, _), encoded = antecedent, self.encode(window) if window.candidates else None
        question = self.speller.question(Source(window, pieces, correlate), encoded) if pieces else None
        return Resolution(antecedent, ranking, question, self.readings.reading(window, encoded, correlate))

    def antecedent(self, window: Window) -> tuple[AntecedentWords, Ranking]:
        """Choose the antecedent's words, and rank the clauses. Each choice helps the other."""
        if not window.candidates:
            return _NO_CLAUSE, self.clauses.rank(window)
        features, encoded = self.clauses.features(window), self.encode(window)
        scores, spans = self.clauses.score(window, features), self.words.distribution(window, encoded)
        contains = containment_matrix(spans.spans, window.candidates)
        share = self.encoder.root_clause_share if self.encoder and window.site.governor < 0 else 1
        weighted = spans.reweighted((contains @ softmax(scores)) ** (share * self.clause_exponent))
        antecedent = self.words.choose(window, encoded, weighted)
        # Clauses that are cut from dependencies come in variants that differ by a word. There, support gains nothing.
        if window.candidates_given or len(window.sluice_sentence.clauses):
            scores = scores + self._support(window, spans, contains)
        if antecedent.pieces and not window.candidates_given:  # the first clause must hold the words
            has_words = containment_matrix(list(antecedent.pieces), window.candidates).all(axis=0)
            scores[~has_words] = np.minimum(scores[~has_words], scores[has_words].max() - _MARGIN)
        return antecedent, self.clauses.ranking(window, features, scores)

    def _support(self, window: Window, spans: SpanDistribution, contains: Array) -> Array:
        """Return what each clause gains from the probability that it holds the antecedent's words and little else."""
        weight, size_exponent = self.support
        sizes = np.where(contains, [end - start for _, start, end in window.candidates], np.inf)
        tightness = (sizes.min(axis=1, keepdims=True) / sizes) ** size_exponent
        of_spans = spans.probabilities[1:]
        return weight * np.log(of_spans @ tightness / max(of_spans.sum(), 1e-9) + _MIN_SUPPORT)

    def shortlist(self, phrases: Array, by_trees: Array, min_probability: float) -> Array:
        """Return which WH-phrases could reach a probability, so that no window has to be built for the others."""
        threshold = min(min_probability, DISMISSED) if self.encoder else min_probability
        return are_sluices(phrases, by_trees, threshold) | (phrases["kind"] == ECHO)

    def encode(self, window: Window) -> EncoderOutput | None:
        return self.encoder.encode(window) if self.encoder else None

    def warm_up(self) -> None:
        """Load the encoder's session now, so that the first window is not slow."""
        if self.encoder:
            self.encoder.load()

    def with_pmi(self, pmi: PmiTable) -> Self:
        return replace(self, clauses=replace(self.clauses, pmi=pmi))


class ClauseFirstModel(Model):
    """The papers' models only rank clauses. With the other parts of `fast`, they choose words within the best one."""

    default_radius = RADIUS  # they have not learned from windows that reach further back

    def antecedent(self, window: Window) -> tuple[AntecedentWords, Ranking]:
        ranking = self.clauses.rank(window)
        if not ranking.spans:
            return _NO_CLAUSE, ranking
        spans = self.words.distribution(window, None).within(ranking.spans[0])
        return self.words.choose(window, None, spans)._replace(confidence=ranking.confidence), ranking
