"""What a model returns."""

from typing import NamedTuple

from miner.antecedents.window import Span
from miner.jit import Array


class Antecedent(NamedTuple):
    """An antecedent's own words."""

    pieces: tuple[Span, ...]  # in one sentence; none if the text does not have them
    correlate: Span | None
    confidence: float | None


class Ranking(NamedTuple):
    """A window's candidates, best first."""

    spans: list[Span]
    scores: Array
    features: Array  # [candidates, names]
    names: tuple[str, ...]
    confidence: float | None  # in the first candidate
    marks: Antecedent | None = None  # from a model that chooses words as well as clauses
