"""The encoder is a fine-tuned transformer, in ONNX, that judges a WH-word and marks its antecedent without syntax."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache
from typing import Any, ClassVar, Self

import numpy as np

from miner.antecedents.window import Span, Window
from miner.io.container import compress, decompress
from miner.jit import Array
from miner.models.view import EncoderInput, splitter

_SURE_GAP = 5.0  # the summed log odds from which some tokens count as a gap
_MIN_LOG_PROBABILITY = -12.0  # so that the encoder cannot veto a span


def onnx_runtime(graph: bytes, vocabulary: bytes) -> tuple[Any, Any]:
    """Return an inference session that uses one thread, and a tokenizer."""
    import onnxruntime
    import tokenizers

    onnxruntime.disable_telemetry_events()  # the caller's program may have loaded it before `miner`
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    slow_fusions = {"SkipLayerNormFusion"}  # The fused operator takes five times as long as the two that it replaces.
    session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"], disabled_optimizers=slow_fusions)
    tokenizer = tokenizers.Tokenizer.from_str(vocabulary.decode())
    # From tokenizers 1.0 on, only a compiled one encodes. transformers, which training needs, installs an older.
    return session, tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer


def _best_run(log_odds: Array) -> tuple[int, int, float]:
    """Return the start and the end of the run of tokens whose log odds have the highest sum, and that sum."""
    cumulative = np.r_[0, np.cumsum(log_odds)]
    sums = np.triu(cumulative[None] - cumulative[:, None])
    start, end = divmod(int(sums.argmax()), len(sums))
    return start, end, float(sums[start, end])


@dataclass(frozen=True, eq=False)
class EncoderOutput:
    """The encoder's output for one window is a set of log odds. Those of tokens are in the order of `view.tokens`."""

    view: EncoderInput
    sluice: float  # that the WH-word is a sluice
    none: float  # that it has no antecedent
    spans: Array  # [first token, last token]: that the antecedent runs from the one to the other
    gaps: Array  # that each token interrupts the antecedent
    correlates: Array  # that each token is in the correlate
    reprise: float  # that the sluice is a reprise
    kept: Array  # that the question keeps each token, if it is in the antecedent
    added: Array  # that the question adds each of `edits.ADDED_WORDS`

    def best_spans(self, count: int) -> list[Span]:
        scores = np.where(self.view.allowed, self.spans, -np.inf).ravel()
        best = np.argsort(-scores, kind="stable")[: min(count, self.view.allowed.sum())]
        return [self._span(*divmod(int(k), len(self.spans))) for k in best]

    def log_probabilities(self, spans: list[Span]) -> Array:
        """Return the log probability of no antecedent, and then that of each span, or NaN if it is out of view."""
        total = np.logaddexp.reduce([self.none, *self.spans[self.view.allowed]])
        visible = map(self._in_view, spans)
        scores = [self.none, *(self.spans[tokens.start, tokens.stop - 1] if tokens else np.nan for tokens in visible)]
        return np.maximum(np.array(scores) - total, _MIN_LOG_PROBABILITY)

    def correlate_log_odds(self, spans: list[Span]) -> Array:
        """Return the log odds that each span is the correlate, or 0 if it is out of view."""
        return np.array([self.correlates[tokens].sum() if tokens else 0.0 for tokens in map(self._in_view, spans)])

    def best_correlates(self, pieces: Iterable[Span]) -> list[Span]:
        """Return the likeliest correlate in each piece of an antecedent, unless it is likelier to have none."""
        visible = ((piece, tokens) for piece in pieces if (tokens := self._in_view(piece)))
        runs = ((piece, *_best_run(self.correlates[tokens])) for piece, tokens in visible)
        return [Span(n, first + start, first + end) for (n, first, _), start, end, log_odds in runs if log_odds > 0]

    def kept_log_odds(self, pieces: Iterable[Span]) -> Array:
        """Return the log odds that the question keeps each token of an antecedent, or 0 in a piece out of view."""
        places = ((self._in_view(piece), piece.end - piece.start) for piece in pieces)
        return np.concatenate([self.kept[tokens] if tokens else np.zeros(size) for tokens, size in places])

    def gaps_in(self, span: Span) -> list[tuple[int, int]] | None:
        """Return the start and end of what interrupts a span, as a list, or None if the span is out of view.

        The list has at most one gap, since judging each token alone would leave scraps.
        """
        if not (tokens := self._in_view(span)):
            return None
        start, end, log_odds = _best_run(self.gaps[tokens])
        return [(span.start + start, span.start + end)] if log_odds > _SURE_GAP else []

    def _in_view(self, span: Span) -> slice | None:
        """Return where a span lies in `view.tokens`, or None unless all of it is there."""
        offset = int(self._starts[span.sentence] - self.view.tokens[0])
        start, end = offset + span.start, offset + span.end
        return slice(start, end) if start >= 0 and end <= len(self.view.tokens) else None

    def _span(self, first: int, last: int) -> Span:
        sentence = int(np.searchsorted(self._starts, self.view.tokens[first], side="right")) - 1
        start, end = (self.view.tokens[[first, last]] - self._starts[sentence]).tolist()
        return Span(sentence, start, end + 1)

    @cached_property
    def _starts(self) -> Array:
        return self.view.window.flat.starts


@dataclass(frozen=True, eq=False)
class Encoder:
    """The graph and the vocabulary stay compressed until they are used."""

    graph: bytes  # ONNX
    vocabulary: bytes  # a `tokenizers` file

    # This scales `Model.clause_exponent` for root sluices, of which the clause ranker knows only "the line before".
    root_clause_share: ClassVar[float] = 0.5

    @classmethod
    def of(cls, graph: bytes, vocabulary: bytes) -> "Encoder":
        return cls(compress(graph), compress(vocabulary))

    @cached_property
    def _runtime(self) -> tuple[Any, Any]:
        session, tokenizer = onnx_runtime(decompress(self.graph), decompress(self.vocabulary))
        return session, splitter(tokenizer)

    def load(self) -> None:
        _ = self._runtime

    @lru_cache(1)  # noqa: B019
    def encode(self, window: Window) -> EncoderOutput:
        """Run the network on a window. The last output is cached, since `probability` and `resolve` both need it."""
        return self._output(window)

    def _output(self, window: Window) -> EncoderOutput:
        view = EncoderInput.of(window, self._runtime[1])
        return EncoderOutput(view, **self._run(view, [field.name for field in fields(EncoderOutput)[1:]]))

    def _run(self, view: EncoderInput, names: list[str]) -> dict[str, Any]:
        inputs = {"pieces": [view.pieces], "marks": [view.mark], "firsts": [view.firsts]}
        outputs = self._runtime[0].run(names, {name: np.array(values, np.int64) for name, values in inputs.items()})
        return {name: output[0] for name, output in zip(names, outputs, strict=True)}

    def arrays(self) -> dict[str, Array]:
        return {name: np.frombuffer(getattr(self, name), np.uint8) for name in ("graph", "vocabulary")}

    @classmethod
    def of_arrays(cls, arrays: dict[str, Array]) -> Self:
        return cls(arrays["graph"].tobytes(), arrays["vocabulary"].tobytes())
