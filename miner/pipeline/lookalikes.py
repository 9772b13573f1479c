"""Describe the WH-phrases that were not taken for sluices, with enough context for a reviewer to judge them."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from miner.detection.classify import PHRASE_KINDS
from miner.detection.detector import are_lookalikes
from miner.detection.phrases import WH_TYPES
from miner.jit import Array
from miner.pipeline.phrases import Phrases, within_reach
from miner.syntax.batch import Batch
from miner.syntax.documents import Document
from miner.syntax.sentences import Quote

UNLIKELY = 0.01  # Nine look-alikes in ten are below this probability, and hardly any sluice is.
_FEW_TOKENS = 15


class Lookalike(NamedTuple):
    """A Lookalike is a WH-phrase that might have been a sluice, but that the model does not take for one."""

    document: Document
    sentence: int
    start: int
    end: int
    phrase: str
    wh_type: str
    reason: str
    sentence_text: str
    probability: float  # that it is a sluice
    characters: tuple[int | None, int | None]
    context: dict[int, Quote]  # its sentence and those around it, by their numbers in the document


def lookalikes_among(phrases: Phrases, is_hit: Array, probabilities: Array, radius: int | None) -> Iterator[Lookalike]:
    indices, is_at_gap = phrases.kept(are_lookalikes(phrases.records, is_hit)), phrases.at_gaps()
    spans = phrases.spans(indices)
    reaches = within_reach(phrases.batch, spans, radius)
    for n in np.flatnonzero(probabilities[indices] < UNLIKELY).tolist():
        reaches[n] = _shortened(phrases.batch, reaches[n], spans[n].sentence)
    around = sorted({n for span, reach in zip(spans, reaches, strict=True) for n in reach if n != span.sentence})
    quotes = dict(zip(around, phrases.batch.quotes(np.array(around, int)), strict=True))
    for k, (at, start, end), reach in zip(indices.tolist(), spans, reaches, strict=True):
        phrase, (document, number) = phrases.records[k], phrases.locate(k)
        sentence = phrases.sentences[int(phrase["sentence"])]
        # The context ends at a sentence that was skipped, or that the scan did not keep.
        before = takewhile(lambda n: quotes[n].text, reversed(reach[: reach.index(at)]))
        after = takewhile(lambda n: quotes[n].text, reach[reach.index(at) + 1 :])
        context = {n: quotes[n] for n in (*before, *after)} | {at: sentence.quote}
        yield Lookalike(
            document=document,
            sentence=number,
            start=start,
            end=end,
            phrase=sentence.string(start, end),
            wh_type=WH_TYPES[phrase["wh"]],
            reason="at a gap" if is_at_gap[k] else PHRASE_KINDS[phrase["kind"]],
            sentence_text=sentence.string(),
            probability=float(probabilities[k]),
            characters=sentence.characters(start, end),
            context={n - at + number: context[n] for n in reach if n in context},
        )


def _shortened(batch: Batch, reach: list[int], sentence: int) -> list[int]:
    """Keep a few words before a sentence, and after a short one the next. To spell out more slows mining down."""
    first, end, tokens = reach.index(sentence), reach.index(sentence) + 1, 0
    while first and tokens < _FEW_TOKENS:
        first -= 1
        tokens += batch.length(reach[first])
    return reach[first : end + (batch.length(sentence) < _FEW_TOKENS)]
