import numpy as np

from miner.detection import detector
from miner.detection.classify import find_phrases
from miner.detection.cues import FEATURES
from miner.forest import row_type
from miner.syntax.sentences import Sentences
from tests.helpers import tagged

UNSET = 0.5  # Every feature is a whole number, so both assigning to this and adding to it change it.


def test_the_kernels_set_exactly_the_declared_features():
    """Setting an undeclared feature raises an error, with or without the JIT, because the row has no such field."""
    sentences = Sentences.of([tagged("I know who left , but I do n't know why , why ?")])
    phrases = find_phrases(sentences.tokens, sentences.starts)
    rows = np.zeros(len(phrases), row_type(FEATURES))
    rows.view(np.float64)[:] = UNSET
    detector._describe_all(rows, sentences.tokens, sentences.starts, phrases)
    assert [name for name in FEATURES if (rows[name] == UNSET).all()] == []
