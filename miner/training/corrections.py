"""Teaching a finished detector what reviewers said of its hits."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from miner.detection.detector import CUES, cue_matrix
from miner.forest import Forest, sigmoid
from miner.models.marker import Marker
from miner.syntax.sentences import Sentences
from miner.training.boosting import boosted, dumped
from miner.training.labels.analyses import Analysis
from miner.training.labels.examples import suggested_at

# Few and small, since a review is small and says nothing of the sluices that were missed.
_ROUNDS = 40
_OPTIONS: dict[str, Any] = {
    "learning_rate": 0.1,
    "num_leaves": 4,
    "min_data_in_leaf": 3,
    "min_sum_hessian_in_leaf": 0.0,
    "lambda_l2": 2.0,
}


def corrected(marker: Marker, reviewed: Sequence[Analysis], seed: int) -> Marker:
    """Trees are added to the detector's, and learn only what those got wrong."""
    rows, verdicts = [], []
    for record, sentences in reviewed:
        at, start, end = record.remnant
        for row in cue_matrix(Sentences.of([sentences[at]]), suggested_at(sentences[at], start, end)):
            rows.append(row)
            verdicts.append(record.is_sluice)
    if len(set(verdicts)) < 2:
        return marker
    cues, detector = np.array(rows), marker.detector
    sums = detector.sums(cues)
    # An accepted hit keeps its probability. To raise it would raise the non-hits like it, which nobody has seen.
    wanted = np.where(np.array(verdicts), sigmoid(sums), 0.0)
    more = boosted(cues, wanted, CUES, _ROUNDS, objective="cross_entropy", init_score=sums, seed=seed, **_OPTIONS)
    return replace(marker, detector=Forest(CUES, [*detector.trees, *dumped(more)]))
