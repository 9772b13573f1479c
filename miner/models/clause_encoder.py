"""The encoder in a `best` model of format version 1, which scores clauses. None is trained any more."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from miner.antecedents.window import Window
from miner.jit import Array
from miner.models.encoder import Encoder, onnx_runtime
from miner.parsing.base import straighten
from miner.syntax.spelling import plain

MOST_PIECES = 256
_SHORT = 12  # tokens; a sentence this short is often passed over for the one before it
_MOST_AFTER = 60  # tokens after the remnant


class _Word(NamedTuple):
    text: str
    sentence: int
    token: int = -1  # for a mark of ours


class View(NamedTuple):
    """What the encoder sees of a window: the sluice's sentence and one or two before it."""

    pieces: list[int]
    types: list[int]  # 1 in the sluice's sentence
    places: dict[tuple[int, int], int]  # (sentence, token) to its first piece

    def span(self, window: Window, sentence: int, start: int, end: int) -> tuple[int, int] | None:
        """The pieces of a candidate's first and last word, if it is in view."""
        if (sentence, start) not in self.places:
            return None
        words = window.sentences[sentence].word_places(start, end) or [start]
        last = self.places.get((sentence, words[-1]))
        return None if last is None else (self.places[sentence, words[0]], last)


def view_of(window: Window, tokenizer: Any) -> View:
    """A [MASK] stands for the missing clause. If there is too much text, its beginning goes."""
    at, _, end = window.remnant
    back = 2 if at and len(window.sentences[at - 1]) < _SHORT else 1
    words: list[_Word] = []
    for n in range(max(at - back, 0), at + 1):
        own = [_Word(straighten(plain(text)), n, i) for i, text in enumerate(window.sentences[n].words())]
        if n == at:
            own = [*own[:end], _Word("[MASK]", n), *own[end : end + _MOST_AFTER]]
        words += [*own, _Word("[SEP]", n)]
    pieces = [(piece, word) for word in words for piece in _pieces(word.text, tokenizer)]
    view = View([tokenizer.token_to_id("[CLS]")], [0], {})
    for piece, word in pieces[1 - MOST_PIECES :]:
        view.places.setdefault((word.sentence, word.token), len(view.pieces))
        view.pieces.append(piece)
        view.types.append(1 if word.sentence == at else 0)
    return view


def _pieces(word: str, tokenizer: Any) -> list[int]:
    """At least one, and at most four."""
    return tokenizer.encode(word, add_special_tokens=False).ids[:4] or [0]


class ClauseEncoder(Encoder):
    """Its graph takes pieces, types and spans, and gives a score for each span. Nothing in it is compressed."""

    @cached_property
    def _runtime(self) -> tuple[Any, Any]:
        return onnx_runtime(self.graph, self.vocabulary)

    def score(self, window: Window) -> Array:
        """For each candidate; NaN for those out of view."""
        session, tokenizer = self._runtime
        view = view_of(window, tokenizer)
        spans = [view.span(window, *candidate) for candidate in window.candidates]
        scores = np.full(len(spans), np.nan)
        if seen := [span for span in spans if span]:
            inputs = {"pieces": [view.pieces], "types": [view.types], "spans": [(0, *span) for span in seen]}
            found = session.run(None, {name: np.array(values, np.int64) for name, values in inputs.items()})[0]
            scores[[span is not None for span in spans]] = found
        return scores
