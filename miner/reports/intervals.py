"""95% intervals. docs/study.md says what they assume."""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

Z = 1.959964


class Size(NamedTuple):
    """Of some documents."""

    documents: int
    tokens: int
    squares: float  # of each one's tokens, summed


def poisson(count: float) -> tuple[float, float]:
    """Byar's form, which takes a count that is not whole."""
    low = count * max(1 - 1 / (9 * count) - Z / (3 * sqrt(count)), 0) ** 3 if count else 0.0
    high = (count + 1) * (1 - 1 / (9 * (count + 1)) + Z / (3 * sqrt(count + 1))) ** 3
    return low, high


def clustering(hits: Sequence[tuple[int, int]], size: Size) -> float:
    """How many times the variance between documents exceeds what chance would give, and at least 1.

    `hits` has the sluices and tokens of each document that has any sluice.
    """
    count = sum(sluices for sluices, _ in hits)
    if not count or size.documents < 2:
        return 1.0
    rate = count / size.tokens
    # The sum of (sluices - rate * tokens)² over all documents, those without a sluice too
    residuals = sum(sluices * (sluices - 2 * rate * tokens) for sluices, tokens in hits) + rate**2 * size.squares
    return max(residuals * size.documents / (size.documents - 1) / count, 1.0)


def per_million(hits: Sequence[tuple[int, int]], size: Size) -> tuple[float, float, float]:
    """The rate and its bounds. Clustered sluices tell as much as fewer independent ones would."""
    count, factor, millions = sum(sluices for sluices, _ in hits), clustering(hits, size), size.tokens / 1e6
    low, high = poisson(count / factor)
    return count / millions, low * factor / millions, high * factor / millions


def wilson(share: float, trials: float) -> tuple[float, float]:
    centre = (share + Z**2 / (2 * trials)) / (1 + Z**2 / trials)
    margin = Z * sqrt(share * (1 - share) / trials + Z**2 / (4 * trials**2)) / (1 + Z**2 / trials)
    return centre - margin if share > 0 else 0.0, centre + margin if share < 1 else 1.0
