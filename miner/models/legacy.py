"""This module reads what only model files of earlier format versions hold.

Version 1 has a clause ranker and nothing else. In `best`, that ranker mixes boosted trees with an encoder of clauses.
The encoder of version 2 has learned nothing of paragraphs, reprises or questions.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from miner.antecedents.window import Span, Window
from miner.jit import Array
from miner.models.clauses import ClauseRanker
from miner.models.encoder import Encoder, EncoderOutput, onnx_runtime
from miner.models.rankers import BoostedRanker
from miner.models.view import EncoderInput
from miner.parsing.base import straighten
from miner.syntax.spelling import unescape_token

_ENCODER_WEIGHT = 0.25  # chosen by likelihood, on the records that chose the trees' settings
_MAX_PIECES = 256
_SHORT = 12  # tokens; the antecedent often lies before a sentence this short
_MAX_AFTER = 60  # tokens after the remnant
_VIEW = 88, 28  # the pieces on either side of the WH-word in version 2


class VersionTwoEncoder(Encoder):
    root_clause_share = 0.0

    def _output(self, window: Window) -> EncoderOutput:
        view = EncoderInput.of(replace(window, paragraph_starts=frozenset()), self._runtime[1], *_VIEW)
        outputs = self._run(view, ["sluice", "none", "spans", "gaps", "correlates"])
        return EncoderOutput(view, **outputs, reprise=0.0, kept=np.empty(0), added=np.empty(0))


def ranker_class(current: type[ClauseRanker], arrays: dict[str, Array]) -> type[ClauseRanker]:
    """Return the class that reads a stored ranker, given the class that its kind has today."""
    return EnsembleRanker if current is BoostedRanker and arrays else current


@dataclass(frozen=True, eq=False)
class EnsembleRanker(BoostedRanker):
    graph: Array  # the bytes of an ONNX graph that takes pieces, types and spans, and scores each span
    vocabulary: Array  # the bytes of a `tokenizers` file

    @classmethod
    def restored(cls, parameters: dict[str, Any], arrays: dict[str, Array], **fields: Any) -> Self:
        return cls(**fields, **parameters, graph=arrays["graph"], vocabulary=arrays["vocabulary"])

    def arrays(self) -> dict[str, Array]:
        return {"graph": self.graph, "vocabulary": self.vocabulary}

    @cached_property
    def _runtime(self) -> tuple[Any, Any]:
        return onnx_runtime(self.graph.tobytes(), self.vocabulary.tobytes())

    def score(self, window: Window, features: Array) -> Array:
        """Let the encoder move probability among the candidates that it sees, without changing their total."""
        scores, (session, tokenizer) = super().score(window, features), self._runtime
        text = _encoder_input(window, tokenizer)
        spans = [text.pieces_at(window, candidate) for candidate in window.candidates]
        if any(seen := [span is not None for span in spans]):
            inputs = {"pieces": [text.pieces], "types": [text.types], "spans": [(0, *span) for span in spans if span]}
            encoded = session.run(None, {name: np.array(values, np.int64) for name, values in inputs.items()})[0]
            mixed = (1 - _ENCODER_WEIGHT) * scores[seen] + _ENCODER_WEIGHT * encoded.astype(float)
            scores[seen] = mixed - np.logaddexp.reduce(mixed) + np.logaddexp.reduce(scores[seen])
        return scores


class _ClauseEncoderInput(NamedTuple):
    pieces: list[int]
    types: list[int]  # 1 in the sluice's sentence, else 0
    first_piece: dict[tuple[int, int], int]  # by sentence and token

    def pieces_at(self, window: Window, clause: Span) -> tuple[int, int] | None:
        """Return where a clause's first and last word begin among the pieces, or None if it is out of view."""
        sentence, start, end = clause
        if (sentence, start) not in self.first_piece:
            return None
        words = window.sentences[sentence].word_indices(start, end) or [start]
        last = self.first_piece.get((sentence, words[-1]))
        return None if last is None else (self.first_piece[sentence, words[0]], last)


def _encoder_input(window: Window, tokenizer: Any) -> _ClauseEncoderInput:
    """Encode the sluice's sentence and one or two before it, with a [MASK] for the missing clause."""
    at, _, end = window.remnant
    back = 2 if at and len(window.sentences[at - 1]) < _SHORT else 1
    pieces = []  # each with its sentence and token; a special piece has the token -1
    for n in range(max(at - back, 0), at + 1):
        words = list(enumerate(straighten(unescape_token(word)) for word in window.sentences[n].words()))
        if n == at:
            words = [*words[:end], (-1, "[MASK]"), *words[end : end + _MAX_AFTER]]
        for token, word in [*words, (-1, "[SEP]")]:
            pieces += [(piece, n, token) for piece in tokenizer.encode(word, add_special_tokens=False).ids[:4] or [0]]
    text = _ClauseEncoderInput([tokenizer.token_to_id("[CLS]")], [0], {})
    for piece, n, token in pieces[1 - _MAX_PIECES :]:
        text.first_piece.setdefault((n, token), len(text.pieces))
        text.pieces.append(piece)
        text.types.append(1 if n == at else 0)
    return text
