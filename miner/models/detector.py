"""The detector is the part of a model that estimates the probability that a WH-phrase is a sluice."""

from dataclasses import dataclass

import numpy as np

from miner.antecedents.window import Window
from miner.detection.classify import ECHO, find_phrases
from miner.detection.detector import probabilities
from miner.forest import Forest, logit, sigmoid
from miner.jit import Array
from miner.models.encoder import EncoderOutput
from miner.questions.answers import follows_yes
from miner.syntax.sentences import Sentences

# The trees see only one sentence, and so take a bare "What?" for an echo. After a "Yes", it is most likely a sluice.
_WHAT_AFTER_YES = 0.9


@dataclass(frozen=True, eq=False)
class Detector:
    trees: Forest
    weights: list[float]  # one for each value of `detector_evidence`; a model without an encoder has none

    def by_trees(self, window: Window) -> float:
        """Return the trees' probability, or 0 if the phrase cannot be a sluice. "What?" after "Yes" has a fixed one."""
        if _is_heading(window):
            return 0.0
        sentence, (_, start, end) = Sentences.of([window.sluice_sentence]), window.remnant
        phrases = find_phrases(sentence.tokens, sentence.starts)
        phrases = phrases[(phrases["start"] == start) & (phrases["end"] == end)]
        if (phrases["kind"] == ECHO).any() and follows_yes(window):
            return _WHAT_AFTER_YES
        return float(probabilities(self.trees, sentence, phrases).max(initial=0))

    def with_encoder(self, by_trees: float, encoded: EncoderOutput) -> float:
        """Return the probability according to the trees and the encoder together."""
        return float(sigmoid(detector_evidence(by_trees, encoded) @ self.weights))


def _is_heading(window: Window) -> bool:
    """Accept "Where and when" as a line of its own, without a stop. The encoder would take it for a question."""
    sentence, (_, start, end) = window.sluice_sentence, window.remnant
    if (start, end) != (0, len(sentence)):
        return False
    words = sentence.words()
    return words[0].istitle() and "and" in map(str.lower, words)


def detector_evidence(by_trees: float, encoded: EncoderOutput) -> Array:
    """Return the trees' log odds, the encoder's log odds, and a constant for the intercept."""
    return np.array([logit(by_trees), encoded.sluice, 1.0])
