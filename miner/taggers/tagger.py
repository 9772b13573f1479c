"""A `Tagger` gives each word a probability of being in the antecedent, and ranks spans by those. It uses no syntax."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import torch

from miner.antecedents.pmi import PmiTable
from miner.antecedents.window import Span, Window
from miner.jit import Array
from miner.models.clauses import ClauseRanker, Ranking
from miner.syntax import tag
from miner.taggers.network import ANTECEDENT, ARCHITECTURES, TaggerNetwork
from miner.taggers.vectors import Vectors

# The one-hot marks that say where a word stands
MARKS = 7
_PREFIXED, _IN_REMNANT, _BEFORE_REMNANT, _AFTER_REMNANT, _PREVIOUS_SENTENCE, _EARLIER, _LATER = range(MARKS)


def encode(window: Window, vectors: Vectors) -> tuple[Array, Array]:
    """Return the remnant and then its window, as float32[tokens, inputs], and the row at which each sentence starts.

    Each word's vector is joined by a mark of its position, since the sluice's words alone do not say where it stands.
    """
    at, start, end = window.remnant
    words = window.sentences[at].words(start, end)
    marks = [_PREFIXED] * len(words)
    starts = []
    for n, sentence in enumerate(window.sentences):
        starts.append(len(words))
        words += sentence.words()
        if n == at:
            before, after = [_BEFORE_REMNANT] * start, [_AFTER_REMNANT] * (len(sentence) - end)
            marks += before + [_IN_REMNANT] * (end - start) + after
        elif n == at - 1:
            marks += [_PREVIOUS_SENTENCE] * len(sentence)
        else:
            marks += [_EARLIER if n < at else _LATER] * len(sentence)
    return np.hstack([vectors.of(words), np.eye(MARKS, dtype=np.float32)[marks]]), np.array([*starts, len(words)])


@dataclass(frozen=True, eq=False)
class Tagger(ClauseRanker):
    network: TaggerNetwork
    vectors: Vectors
    labels: dict[str, int]  # the number of labels in each task

    @classmethod
    def untrained(
        cls, kind: str, pmi: PmiTable, feature_names: tuple[str, ...], vectors: Vectors, labels: dict[str, int]
    ) -> Self:
        network = TaggerNetwork(ARCHITECTURES[kind], vectors.table.shape[1] + MARKS, labels)
        return cls(kind, pmi, feature_names, network, vectors, labels)

    @classmethod
    def restored(cls, parameters: dict[str, Any], arrays: dict[str, Array], **fields: Any) -> Self:
        torch.set_num_threads(1)
        vectors = Vectors(parameters["words"], arrays.pop("vectors.rows"), arrays.pop("vectors.table"))
        tagger = cls.untrained(**fields, vectors=vectors, labels=parameters["labels"])
        tagger.network.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})
        return tagger

    def parameters(self) -> dict[str, Any]:
        return {"labels": self.labels, "words": self.vectors.words}

    def arrays(self) -> dict[str, Array]:
        weights = {name: tensor.numpy() for name, tensor in self.network.state_dict().items()}
        return weights | {"vectors.rows": self.vectors.rows, "vectors.table": self.vectors.table}

    def _expected_f1(self, window: Window) -> list[Array]:
        """Return, for each sentence, the expected token F1 of every span, as a matrix indexed by start and end."""
        inputs, starts = encode(window, self.vectors)
        with torch.no_grad():
            logits = self.network.eval()(torch.from_numpy(inputs), np.array([0, len(inputs)]), ANTECEDENT)
        _, probabilities = logits.softmax(1).numpy().T
        # Each sentence has running totals of its words, and of the expected number of those in the antecedent.
        words, hits = [], []
        for sentence, first in zip(window.sentences, starts, strict=False):
            is_word = sentence.tokens["tag"] & tag.PUNCTUATION == 0
            words.append(np.cumsum([0, *is_word]))
            hits.append(np.cumsum([0, *np.where(is_word, probabilities[first : first + len(sentence)], 0)]))
        gold = sum(totals[-1] for totals in hits) + 1e-9
        return [2 * _in_spans(hit) / (abs(_in_spans(size)) + gold) for hit, size in zip(hits, words, strict=True)]

    def score(self, window: Window, features: Array) -> Array:
        expected = self._expected_f1(window)
        return np.log([expected[n][start, end] + 1e-9 for n, start, end in window.candidates])

    def confidence(self, scores: Array) -> float:
        return float(min(np.exp(scores[0]), 1))

    def rank(self, window: Window) -> Ranking:
        """Rank the given candidates or, if none were given, each sentence's best span."""
        if window.candidates_given:
            return super().rank(window)
        spans = []
        for n, expected in enumerate(self._expected_f1(window)):
            start, end = divmod(int(expected.argmax()), len(expected))
            if words := window.sentences[n].word_indices(start, end):
                spans.append(Span(n, words[0], words[-1] + 1))
        return super().rank(Window.of(window.sentences, window.remnant, spans))


def _in_spans(running_total: Array) -> Array:
    """Return what a running total gains over every span, as a matrix indexed by start and end."""
    return running_total[None, :] - running_total[:, None]
