"""This module estimates how likely each WH-phrase is to be a sluice, from its sentence alone."""

import numpy as np

from miner.detection import cues
from miner.detection.classify import SHARED
from miner.forest import Forest, as_matrix, row_type, sigmoid
from miner.jit import Array, kernel
from miner.syntax.sentences import Sentences

LIKELY = 0.5  # the probability from which a phrase counts as a sluice, unless the user says otherwise
CUES = cues.FEATURES
_ROW = row_type(CUES)


def probabilities(detector: Forest, sentences: Sentences, phrases: Array) -> Array:
    """Return the probability that each phrase is a sluice, which is 0 unless the phrase is suggested."""
    scores, is_suggested = np.zeros(len(phrases)), phrases["is_suggested"]
    scores[is_suggested] = sigmoid(detector.sums(cue_matrix(sentences, phrases[is_suggested])))
    return scores


def are_sluices(phrases: Array, scores: Array, threshold: float = LIKELY) -> Array:
    return phrases["is_suggested"] & (scores >= threshold)


def are_overt(phrases: Array, scores: Array) -> Array:
    """Return a mask of the phrases that PMI counts: those with an overt clause, even a shared one."""
    has_clause = (phrases["kind"] <= SHARED) & (phrases["predicate"] >= 0)
    return has_clause & ~are_sluices(phrases, scores)[phrases["leader"]]


def are_lookalikes(phrases: Array, is_sluice: Array) -> Array:
    """Return a mask of the phrases that were suggested or have no clause of their own, but are no sluices."""
    is_leader = phrases["leader"] == np.arange(len(phrases))
    return (phrases["is_suggested"] | (phrases["kind"] >= SHARED)) & is_leader & ~is_sluice


def cue_matrix(sentences: Sentences, phrases: Array) -> Array:
    """Return the phrases' features, as float64[len(phrases), len(CUES)]."""
    rows = np.zeros(len(phrases), _ROW)
    _describe_all(rows, sentences.tokens, sentences.starts, phrases)
    return as_matrix(rows, CUES)


@kernel
def _describe_all(rows: Array, tokens: Array, starts: Array, phrases: Array) -> None:
    for k in range(len(phrases)):
        n = phrases[k].sentence
        cues.describe(rows[k], tokens[starts[n] : starts[n + 1]], phrases[k])
