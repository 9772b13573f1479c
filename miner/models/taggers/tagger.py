"""A trained tagger as a model: from a chance for each word to spans. It reads only the words."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from miner.jit import Array
from miner.models.base import Model
from miner.models.taggers.network import ANTECEDENT, ARCHITECTURES, Network
from miner.models.taggers.vectors import Vectors
from miner.pmi import PmiTable
from miner.sluices.window import Ranking, Span, Window

# A word is the prefixed sluice; or in the remnant, before it or after it; or in the sentence before, earlier or later.
MARKS = 7


def encode(window: Window, vectors: Vectors) -> tuple[Array, Array]:
    """The sluice followed by its context, float32[tokens, inputs]; and the row at which each sentence starts.

    Each word's vector is joined by a mark of its place, since the sluice's words alone do not say where it stands.
    """
    at, start, end = window.remnant
    words = window.sentences[at].words(start, end)
    marks = [0] * len(words)
    starts = []
    for n, sentence in enumerate(window.sentences):
        starts.append(len(words))
        words += sentence.words()
        own = [2] * start + [1] * (end - start) + [3] * (len(sentence) - end)
        marks += own if n == at else [4 if n == at - 1 else 5 if n < at else 6] * len(sentence)
    return np.hstack([vectors.of(words), np.eye(MARKS, dtype=np.float32)[marks]]), np.array([*starts, len(words)])


@dataclass(frozen=True, eq=False)
class Tagger(Model):
    network: Network
    vectors: Vectors
    labels: dict[str, int]

    @classmethod
    def untrained(cls, kind: str, pmi: PmiTable, vectors: Vectors, labels: dict[str, int]) -> "Tagger":
        return cls(kind, pmi, Network(ARCHITECTURES[kind], vectors.table.shape[1] + MARKS, labels), vectors, labels)

    @classmethod
    def restored(cls, kind: str, pmi: PmiTable, parameters: dict[str, Any], arrays: dict[str, Array]) -> "Tagger":
        torch.set_num_threads(1)
        vectors = Vectors(parameters["words"], arrays.pop("vectors.rows"), arrays.pop("vectors.table"))
        tagger = cls.untrained(kind, pmi, vectors, parameters["labels"])
        tagger.network.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})
        return tagger

    def parameters(self) -> dict[str, Any]:
        return {"labels": self.labels, "words": self.vectors.words}

    def arrays(self) -> dict[str, Array]:
        weights = {name: tensor.numpy() for name, tensor in self.network.state_dict().items()}
        return weights | {"vectors.rows": self.vectors.rows, "vectors.table": self.vectors.table}

    def _expected_f1(self, window: Window) -> list[Array]:
        """For each sentence, [start, end]: the token F1 that a span can expect, given each word's chance."""
        inputs, starts = encode(window, self.vectors)
        with torch.no_grad():
            logits = self.network.eval()(torch.from_numpy(inputs), np.array([0, len(inputs)]), ANTECEDENT)
        chances = logits.softmax(1)[:, 1].numpy()
        counted = [np.isin(np.arange(len(s)), s.word_places(0, len(s))) for s in window.sentences]
        sums = [np.cumsum([0, *(chances[a:b] * own)]) for a, b, own in zip(starts, starts[1:], counted, strict=False)]
        gold = sum(own[-1] for own in sums) + 1e-9
        sizes = [np.cumsum([0, *own]) for own in counted]
        return [2 * (s - s[:, None]) / (abs(n - n[:, None]) + gold) for s, n in zip(sums, sizes, strict=True)]

    def score(self, window: Window, features: Array) -> Array:
        expected = self._expected_f1(window)
        return np.log([expected[n][start, end] + 1e-9 for n, start, end in window.candidates.tolist()])

    def confidence(self, scores: Array) -> float:
        return float(min(np.exp(scores[0]), 1))

    def rank(self, window: Window) -> Ranking:
        """Unless candidates were given, they are each sentence's best span."""
        if window.given:
            return super().rank(window)
        spans = []
        for n, expected in enumerate(self._expected_f1(window)):
            if places := window.sentences[n].word_places(*divmod(int(expected.argmax()), len(expected))):
                spans.append(Span(n, places[0], places[-1] + 1))
        return super().rank(Window.of(window.sentences, window.remnant, spans))
