"""The word selector is the part of a model that chooses the antecedent's words and the correlate among them.

Trees score each span from its features. If the model has an encoder, a weighted sum combines its scores with theirs.
"""

from collections.abc import Hashable, Set
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np

from miner.antecedents import rare_cases
from miner.antecedents.features.span_matrix import span_matrix
from miner.antecedents.spans import (
    are_phrases,
    containment_matrix,
    pieces_of,
    possible_antecedents,
    possible_correlates,
    reporting_clauses,
)
from miner.antecedents.window import Span, Window
from miner.forest import Forest, logit, sigmoid, softmax
from miner.jit import Array
from miner.models.encoder import EncoderOutput

RIGHT_F1 = 0.8  # the word F1 from which an antecedent counts as right
_FROM_ENCODER = 10  # spans that the encoder adds to those from the syntax
_FINALISTS = 12  # the likeliest options, among which the final choice is made


class AntecedentWords(NamedTuple):
    """These are the words that supply a sluice's missing clause. The column `antecedent` has the clause around them."""

    pieces: tuple[Span, ...]  # all in one sentence; empty if the text has no antecedent
    correlate: Span | None
    confidence: float | None


class SpanDistribution(NamedTuple):
    """A SpanDistribution gives the probability that each span is the antecedent, and that there is none."""

    spans: list[Span]
    probabilities: Array  # first that of no antecedent, and then that of each span

    def reweighted(self, weights: Array) -> "SpanDistribution":
        """Multiply each span's probability by a weight and normalize. The probability of no antecedent is kept."""
        none, weighted = self.probabilities[0], self.probabilities[1:] * weights
        if not weighted.any():
            return self
        return SpanDistribution(self.spans, np.r_[none, (1 - none) * weighted / weighted.sum()])

    def within(self, clause: Span) -> "SpanDistribution":
        """Return the distribution given that the antecedent lies in a clause. If no span does, take the clause."""
        inside = self.probabilities * np.r_[0, containment_matrix(self.spans, [clause])[:, 0]]
        if not inside.any():
            return SpanDistribution([clause], np.array([0.0, 1.0]))
        return SpanDistribution(self.spans, inside / inside.sum())


@dataclass(frozen=True, eq=False)
class WordSelector:
    """The weights are fitted on documents that neither the trees nor the encoder have seen."""

    span_trees: Forest
    correlate_trees: Forest
    span_weights: list[float]  # one for each column of `span_evidence`
    correlate_weights: list[float]  # one for each column of `correlate_evidence`
    calibration: list[float]  # the slope and intercept of the confidence, in log odds

    def distribution(self, window: Window, encoded: EncoderOutput | None) -> SpanDistribution:
        spans, evidence = self.span_evidence(window, encoded)
        return SpanDistribution(spans, softmax(evidence @ self.span_weights))

    def choose(self, window: Window, encoded: EncoderOutput | None, distribution: SpanDistribution) -> AntecedentWords:
        """Return the antecedent that is expected to agree best with the true one, with its correlate."""
        pieces, probability_right = _best_in_expectation(window, encoded, distribution)
        confidence = float(sigmoid(np.dot([logit(min(probability_right, 1)), 1.0], self.calibration)))
        pieces = rare_cases.without_addressees(window, pieces)
        if not pieces:
            return AntecedentWords((), None, confidence)
        correlate = self.correlate(window, encoded, pieces)
        pieces = pieces if correlate else rare_cases.without_interrupted_predicate(window, pieces)
        return AntecedentWords(rare_cases.with_doubt(window, pieces), correlate, confidence)

    def correlate(self, window: Window, encoded: EncoderOutput | None, pieces: tuple[Span, ...]) -> Span | None:
        spans, evidence = self.correlate_evidence(window, encoded, pieces)
        ranked = [[None, *spans][k] for k in np.argsort(-evidence @ self.correlate_weights, kind="stable")]
        return rare_cases.corrected(window, ranked[0], list(filter(None, ranked)))

    def span_evidence(self, window: Window, encoded: EncoderOutput | None) -> tuple[list[Span], Array]:
        """Return the spans that could be the antecedent, and a matrix of the evidence for them.

        Its first row stands for no antecedent, and each later row for a span. Every span lies in some candidate clause.
        """
        spans = sorted({*possible_antecedents(window), *(encoded.best_spans(_FROM_ENCODER) if encoded else ())})
        is_possible = containment_matrix(spans, window.candidates).any(axis=1) & are_phrases(window, spans)
        spans = list(compress(spans, is_possible))
        columns = _tree_columns(self.span_trees, window, spans)
        if encoded:
            log_probabilities = encoded.log_probabilities(spans)
            columns += [np.nan_to_num(log_probabilities), np.isnan(log_probabilities)]
        return spans, np.stack(columns, axis=1)

    def correlate_evidence(
        self, window: Window, encoded: EncoderOutput | None, pieces: tuple[Span, ...]
    ) -> tuple[list[Span], Array]:
        """Return the spans of an antecedent that could be its correlate, and a matrix like that of `span_evidence`."""
        spans = sorted({*possible_correlates(window, pieces), *(encoded.best_correlates(pieces) if encoded else ())})
        columns = _tree_columns(self.correlate_trees, window, spans)
        if encoded:
            columns.append(np.r_[0, encoded.correlate_log_odds(spans)])
        return spans, np.stack(columns, axis=1)


def _tree_columns(trees: Forest, window: Window, spans: list[Span]) -> list[Array]:
    """Return the trees' scores, and an indicator of the first row. There, the remnant stands for choosing no span."""
    return [trees.sums(span_matrix(window, [window.remnant, *spans])), np.arange(len(spans) + 1) == 0]


def without_interruptions(window: Window, encoded: EncoderOutput | None, span: Span) -> tuple[Span, ...]:
    """Return the pieces that are left of a span without the sluice itself and without an insert such as "he said"."""
    gaps = encoded.gaps_in(span) if encoded else None
    return pieces_of(window, span, reporting_clauses(window.sentences[span.sentence]) if gaps is None else gaps)


def _best_in_expectation(
    window: Window, encoded: EncoderOutput | None, distribution: SpanDistribution
) -> tuple[tuple[Span, ...], float]:
    """Return the option with the highest sum of expected F1 and probability of being right, and that probability.

    Spans that differ by a word share their probability, so the single likeliest span is often not the best choice.
    """
    finalists = np.argsort(-distribution.probabilities, kind="stable")[:_FINALISTS]
    finalists = finalists[distribution.probabilities[finalists] > 0]
    probabilities = distribution.probabilities[finalists]
    options = [without_interruptions(window, encoded, distribution.spans[k - 1]) if k else () for k in finalists]
    words = [set(window.word_indices(pieces)) for pieces in options]
    agreement = np.array([[f1(chosen, true) for true in words] for chosen in words])
    probability_right = (agreement >= RIGHT_F1) @ probabilities
    winner = (agreement @ probabilities + probability_right).argmax()
    return options[winner], float(probability_right[winner])


def f1(chosen: Set[Hashable], true: Set[Hashable]) -> float:
    """Return the F1 of two sets of words. Two empty sets agree fully."""
    return 2 * len(chosen & true) / (len(chosen) + len(true)) if chosen or true else 1.0
