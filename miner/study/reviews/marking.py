"""Find the tokens of a passage that a reviewer has marked as the antecedent or the correlate."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress

from miner.antecedents.window import Span
from miner.pipeline.quotation import Quotation, SluiceRow
from miner.runs.matching import letters
from miner.training.labels.finding import TokenFinder
from miner.training.labels.records import UnplacedError

_PIECE_SEPARATOR = re.compile(r" (?:…|\.\.\.) ")
REMEDY = "copy the antecedent's words from `passage`, with ' ... ' between pieces, or clear the cell"


class MarkedPassage:
    """A MarkedPassage is a row's context and spans. Its sentences are counted from the first of the context."""

    def __init__(self, row: SluiceRow) -> None:
        self.quotation = Quotation.of(row)
        self.numbers, self.sentences = self.quotation.full_context, list(self.quotation.tokens.values())
        spans = {role: tuple(map(self._span, pieces)) for role, pieces in self.quotation.spans.items()}
        (self.remnant,), self.pieces = spans["remnant"], spans["antecedent"]
        self.correlate = next(iter(spans["correlate"]), None)

    def _span(self, in_document: Sequence[int]) -> Span:
        number, start, end = in_document
        return Span(self.numbers.index(number), start, end)

    def text(self, spans: Sequence[Span]) -> str:
        return " ".join(word for n, start, end in spans for word in self.sentences[n][start:end])

    def find_pieces(self, text: str, positions: str = "") -> list[Span]:
        """Return the spans of an antecedent, or raise UnplacedError. `positions` may give them, as JSON."""
        with suppress(ValueError, TypeError, KeyError):  # The cell is empty, or no longer goes with the text.
            given = [self._span([piece[key] for key in Span._fields]) for piece in json.loads(positions)]
            is_inside = all(0 <= start < end <= len(self.sentences[n]) for n, start, end in given)
            if is_inside and letters(self.text(given)) == letters(text):
                return sorted(given)
        spans: list[Span] = []
        for piece in sorted(filter(None, _PIECE_SEPARATOR.split(text)), key=len, reverse=True):
            # A short piece may occur anywhere, so it is looked for near the longest.
            finder = TokenFinder(self.sentences, spans[0].sentence if spans else self.remnant.sentence)
            spans += finder.spans(finder.find(piece))
        return sorted(spans)

    def find_correlate(self, text: str, pieces: Sequence[Span]) -> Span | None:
        """Return the last span of an antecedent that has the text, or None if it has none."""
        for n, start, end in reversed(pieces):
            finder = TokenFinder([self.sentences[n][start:end]], 0)
            with suppress(UnplacedError):
                ((_, first, last),) = finder.spans(finder.find(text))
                return Span(n, start + first, start + last)
        return None

    def trimmed(self, span: Span) -> Span | None:
        """Return a span without the punctuation at its edges, or None if it has no word."""
        n, start, end = span
        words = [i for i in range(start, end) if letters(self.sentences[n][i]) or self.sentences[n][i] in "$£€%"]
        return Span(n, words[0], words[-1] + 1) if words else None
