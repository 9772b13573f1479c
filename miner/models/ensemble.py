"""`best` in format version 1: the trees, mixed with an encoder that scores clauses."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from miner.antecedents.window import Window
from miner.jit import Array
from miner.models.boosted import Boosted
from miner.models.clause_encoder import ClauseEncoder

ENCODER_SHARE = 0.25  # chosen by likelihood, on the records that chose the trees' settings


@dataclass(frozen=True, eq=False)
class Ensemble(Boosted):
    encoder: ClauseEncoder

    @classmethod
    def restored(cls, parameters: dict[str, Any], arrays: dict[str, Array], **common: Any) -> Self:
        return cls(**common, **parameters, encoder=ClauseEncoder.of_arrays(arrays))

    def score(self, window: Window, features: Array) -> Array:
        """The encoder shifts chances among the candidates in its view, and leaves their total as the trees have it."""
        scores, encoded = super().score(window, features), self.encoder.score(window)
        seen = ~np.isnan(encoded)
        if seen.any():
            mixed = (1 - ENCODER_SHARE) * scores[seen] + ENCODER_SHARE * encoded[seen]
            scores[seen] = mixed - np.logaddexp.reduce(mixed) + np.logaddexp.reduce(scores[seen])
        return scores

    def arrays(self) -> dict[str, Array]:
        return self.encoder.arrays()
