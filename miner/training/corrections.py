"""This module teaches a trained detector the verdicts that reviewers gave its hits."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from miner.detection.detector import CUES, cue_matrix
from miner.forest import Forest, sigmoid
from miner.models.detector import Detector
from miner.syntax.sentences import Sentences
from miner.training.boosting import dumped, fit_trees
from miner.training.labels.analyses import Analysis
from miner.training.labels.examples import find_suggestion

# The new trees are few and small, since a review is small and says nothing of the sluices that were missed.
_ROUNDS = 40
_OPTIONS: dict[str, Any] = {
    "learning_rate": 0.1,
    "num_leaves": 4,
    "min_data_in_leaf": 3,
    "min_sum_hessian_in_leaf": 0.0,
    "lambda_l2": 2.0,
}


def corrected(detector: Detector, reviewed: Sequence[Analysis], seed: int) -> Detector:
    """Return the detector with some more trees, which learn only what its present trees get wrong."""
    rows, verdicts = [], []
    for record, sentences in reviewed:
        at, start, end = record.remnant
        for row in cue_matrix(Sentences.of([sentences[at]]), find_suggestion(sentences[at], start, end)):
            rows.append(row)
            verdicts.append(record.is_sluice)
    if len(set(verdicts)) < 2:
        return detector
    cues = np.array(rows)
    sums = detector.trees.sums(cues)
    # An accepted hit keeps its probability. To raise it would raise the non-hits like it, which nobody has seen.
    targets = np.where(np.array(verdicts), sigmoid(sums), 0.0)
    more = fit_trees(cues, targets, CUES, _ROUNDS, objective="cross_entropy", init_score=sums, seed=seed, **_OPTIONS)
    return replace(detector, trees=Forest(CUES, [*detector.trees.trees, *dumped(more)]))
