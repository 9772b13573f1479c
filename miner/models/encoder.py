"""A fine-tuned text encoder, in ONNX, that judges a WH-word and marks its antecedent from the words alone."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyarrow as pa

from miner.antecedents.window import Span, Window
from miner.jit import Array
from miner.models.view import View, splitter

_OUTPUTS = ["sluice", "none", "spans", "gaps", "correlates"]
_SURE_GAP = 5.0  # summed log odds
_UNLIKELY = -12.0  # the least log chance that the encoder gives, so that it has no veto


def unpacked(content: bytes) -> bytes:
    return pa.input_stream(pa.py_buffer(content), "zstd").read()


def onnx_runtime(graph: bytes, vocabulary: bytes) -> tuple[Any, Any]:
    """A session on one thread, and a tokenizer."""
    import onnxruntime
    import tokenizers

    onnxruntime.disable_telemetry_events()  # the caller's program may have loaded it before `miner`
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    tokenizer = tokenizers.Tokenizer.from_str(vocabulary.decode())
    # From tokenizers 1.0 on, only a compiled one encodes. transformers, which training needs, installs an older.
    return session, tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer


@dataclass(frozen=True, eq=False)
class Reading:
    """The encoder's log odds for one window. Those of tokens are in the order of `view.tokens`."""

    view: View
    sluice: float
    none: float
    spans: Array  # [first token, last token]
    gaps: Array
    correlates: Array

    def favourites(self, count: int) -> list[Span]:
        scores = np.where(self.view.allowed, self.spans, -np.inf).ravel()
        best = np.argsort(-scores, kind="stable")[: min(count, self.view.allowed.sum())]
        return [self._span(*divmod(int(k), len(self.spans))) for k in best]

    def log_chances(self, spans: list[Span]) -> Array:
        """Of no antecedent, and then of each span; NaN for one that is out of view."""
        total = np.logaddexp.reduce([self.none, *self.spans[self.view.allowed]])
        seen = [self._seen(span) for span in spans]
        scores = [self.none, *(self.spans[own.start, own.stop - 1] if own else np.nan for own in seen)]
        return np.maximum(np.array(scores) - total, _UNLIKELY)

    def correlate_odds(self, spans: list[Span]) -> Array:
        """For each span; 0 for one that is out of view."""
        return np.array([self.correlates[own].sum() if (own := self._seen(span)) else 0.0 for span in spans])

    def gaps_in(self, span: Span) -> list[tuple[int, int]] | None:
        """At most one, since tokens judged one by one leave scraps. None if the span is out of view."""
        if not (own := self._seen(span)):
            return None
        running = np.r_[0, np.cumsum(self.gaps[own])]
        odds = np.triu(running[None] - running[:, None])
        start, end = divmod(int(odds.argmax()), len(odds))
        return [(span.start + start, span.start + end)] if odds[start, end] > _SURE_GAP else []

    def _seen(self, span: Span) -> slice | None:
        offset = int(self._starts[span.sentence] - self.view.tokens[0])
        start, end = offset + span.start, offset + span.end
        return slice(start, end) if start >= 0 and end <= len(self.view.tokens) else None

    def _span(self, first: int, last: int) -> Span:
        n = int(np.searchsorted(self._starts, self.view.tokens[first], side="right")) - 1
        start, end = (self.view.tokens[[first, last]] - self._starts[n]).tolist()
        return Span(n, start, end + 1)

    @cached_property
    def _starts(self) -> Array:
        return self.view.window.flat.starts


@dataclass(frozen=True, eq=False)
class Encoder:
    """Both parts stay compressed until they are used."""

    graph: bytes  # ONNX
    vocabulary: bytes  # a `tokenizers` file

    @classmethod
    def of(cls, graph: bytes, vocabulary: bytes) -> "Encoder":
        return cls(*(pa.compress(part, "zstd", asbytes=True) for part in (graph, vocabulary)))

    @cached_property
    def _runtime(self) -> tuple[Any, Any]:
        session, tokenizer = onnx_runtime(unpacked(self.graph), unpacked(self.vocabulary))
        return session, splitter(tokenizer)

    def load(self) -> None:
        """Now, rather than for the first window."""
        _ = self._runtime

    def read(self, window: Window) -> Reading:
        session, split = self._runtime
        view = View.of(window, split)
        inputs = {"pieces": [view.pieces], "marks": [view.mark], "firsts": [view.firsts]}
        outputs = session.run(_OUTPUTS, {name: np.array(values, np.int64) for name, values in inputs.items()})
        return Reading(view, *(output[0] for output in outputs))

    def arrays(self) -> dict[str, Array]:
        return {name: np.frombuffer(getattr(self, name), np.uint8) for name in ("graph", "vocabulary")}

    @classmethod
    def of_arrays(cls, arrays: dict[str, Array]) -> Self:
        return cls(arrays["graph"].tobytes(), arrays["vocabulary"].tobytes())
