"""A trained tagger as a model: from a chance for each word to spans. It reads only the words."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import torch

from miner.antecedents.pmi import PmiTable
from miner.antecedents.window import Span, Window
from miner.jit import Array
from miner.models.base import Model
from miner.models.resolution import Ranking
from miner.taggers.network import ANTECEDENT, ARCHITECTURES, Network
from miner.taggers.vectors import Vectors

# The marks of a word's place
MARKS = 7
_PREFIXED, _IN_REMNANT, _BEFORE_REMNANT, _AFTER_REMNANT, _PREVIOUS_SENTENCE, _EARLIER, _LATER = range(MARKS)


def encode(window: Window, vectors: Vectors) -> tuple[Array, Array]:
    """The sluice followed by its context, float32[tokens, inputs]; and the row at which each sentence starts.

    Each word's vector is joined by a mark of its place, since the sluice's words alone do not say where it stands.
    """
    at, start, end = window.remnant
    words = window.sentences[at].words(start, end)
    marks = [_PREFIXED] * len(words)
    starts = []
    for n, sentence in enumerate(window.sentences):
        starts.append(len(words))
        words += sentence.words()
        if n == at:
            marks += (
                [_BEFORE_REMNANT] * start + [_IN_REMNANT] * (end - start) + [_AFTER_REMNANT] * (len(sentence) - end)
            )
        elif n == at - 1:
            marks += [_PREVIOUS_SENTENCE] * len(sentence)
        else:
            marks += [_EARLIER if n < at else _LATER] * len(sentence)
    return np.hstack([vectors.of(words), np.eye(MARKS, dtype=np.float32)[marks]]), np.array([*starts, len(words)])


@dataclass(frozen=True, eq=False)
class Tagger(Model):
    network: Network
    vectors: Vectors
    labels: dict[str, int]

    @classmethod
    def untrained(
        cls, kind: str, pmi: PmiTable, feature_names: tuple[str, ...], vectors: Vectors, labels: dict[str, int]
    ) -> Self:
        network = Network(ARCHITECTURES[kind], vectors.table.shape[1] + MARKS, labels)
        return cls(kind, pmi, feature_names, network, vectors, labels)

    @classmethod
    def restored(cls, parameters: dict[str, Any], arrays: dict[str, Array], **common: Any) -> Self:
        torch.set_num_threads(1)
        vectors = Vectors(parameters["words"], arrays.pop("vectors.rows"), arrays.pop("vectors.table"))
        tagger = cls.untrained(**common, vectors=vectors, labels=parameters["labels"])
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
        _, chances = logits.softmax(1).numpy().T
        # Running totals in each sentence: of its words, and of those that can be expected to be gold
        words, hits = [], []
        for sentence, first in zip(window.sentences, starts, strict=False):
            is_word = np.isin(np.arange(len(sentence)), sentence.word_places(0, len(sentence)))
            words.append(np.cumsum([0, *np.where(is_word, 1, 0)]))
            hits.append(np.cumsum([0, *np.where(is_word, chances[first : first + len(sentence)], 0)]))
        gold = sum(own[-1] for own in hits) + 1e-9
        return [2 * _in_spans(own) / (abs(_in_spans(sizes)) + gold) for own, sizes in zip(hits, words, strict=True)]

    def score(self, window: Window, features: Array) -> Array:
        expected = self._expected_f1(window)
        return np.log([expected[n][start, end] + 1e-9 for n, start, end in window.candidates])

    def confidence(self, scores: Array) -> float:
        return float(min(np.exp(scores[0]), 1))

    def rank(self, window: Window) -> Ranking:
        """Unless candidates were given, they are each sentence's best span."""
        if window.given:
            return super().rank(window)
        spans = []
        for n, expected in enumerate(self._expected_f1(window)):
            start, end = divmod(int(expected.argmax()), len(expected))
            if places := window.sentences[n].word_places(start, end):
                spans.append(Span(n, places[0], places[-1] + 1))
        return super().rank(Window.of(window.sentences, window.remnant, spans))


def _in_spans(running_total: Array) -> Array:
    """[start, end]: what it gains from the one to the other."""
    return running_total[None, :] - running_total[:, None]
