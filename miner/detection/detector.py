"""How likely each WH-phrase is to be a sluice, by its own sentence alone."""

import numpy as np

from miner.detection import cues
from miner.detection.classify import SHARED
from miner.forest import Forest, as_matrix, feature_names, row_type, sigmoid
from miner.jit import Array, kernel
from miner.syntax.sentences import Sentences

LIKELY = 0.5  # the probability from which a phrase counts as a sluice, unless the user says otherwise
CUES = feature_names(cues)
_ROW = row_type(CUES)


def probabilities(detector: Forest, sentences: Sentences, phrases: Array) -> Array:
    """0 for those that are not suggested."""
    found, suggested = np.zeros(len(phrases)), phrases["is_suggested"]
    found[suggested] = sigmoid(detector.sums(cue_matrix(sentences, phrases[suggested])))
    return found


def are_sluices(phrases: Array, chances: Array, least: float = LIKELY) -> Array:
    return phrases["is_suggested"] & (chances >= least)


def are_overt(phrases: Array, chances: Array) -> Array:
    """Those that count towards PMI. In "when and where it happened", both phrases have their clause."""
    has_clause = (phrases["kind"] <= SHARED) & (phrases["predicate"] >= 0)
    return has_clause & ~are_sluices(phrases, chances)[phrases["leader"]]


def are_lookalikes(phrases: Array, chances: Array, least: float) -> Array:
    is_own = phrases["leader"] == np.arange(len(phrases))
    return (phrases["kind"] >= SHARED) & is_own & ~are_sluices(phrases, chances, least)


def cue_matrix(sentences: Sentences, phrases: Array) -> Array:
    """float64[phrases, CUES]"""
    rows = np.zeros(len(phrases), _ROW)
    _describe_all(rows, sentences.tokens, sentences.starts, phrases)
    return as_matrix(rows, CUES)


@kernel
def _describe_all(rows: Array, tokens: Array, starts: Array, phrases: Array) -> None:
    for k in range(len(phrases)):
        n = phrases[k].sentence
        cues.describe(rows[k], tokens[starts[n] : starts[n + 1]], phrases[k])
