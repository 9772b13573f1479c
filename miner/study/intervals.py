"""95% intervals. docs/study.md says what they assume."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from math import sqrt
from typing import NamedTuple

Z = 1.959964


class Size(NamedTuple):
    """The size of some documents."""

    documents: int
    words: int
    squares: float  # of each one's words, summed


class Hit(NamedTuple):
    document: Hashable
    original: Hashable  # the same for a sluice and its repeats


def poisson(count: float) -> tuple[float, float]:
    """Byar's form, which takes a count that is not whole."""
    low = count * max(1 - 1 / (9 * count) - Z / (3 * sqrt(count)), 0) ** 3 if count else 0.0
    high = (count + 1) * (1 - 1 / (9 * (count + 1)) + Z / (3 * sqrt(count + 1))) ** 3
    return low, high


def per_million(hits: Sequence[Hit], words_of: Mapping[Hashable, int], size: Size) -> tuple[float, float, float]:
    """Return the rate and its bounds. Clustered or repeated sluices tell as much as fewer independent ones would."""
    factor, millions = 1.0, size.words / 1e6
    if hits:
        alone = {hit.document: hit.document for hit in hits}
        clustering = (_clustering(hits, clusters, words_of, size) for clusters in (alone, _linked(hits)))
        factor = max(repetition(hit.original for hit in hits), *clustering)
    low, high = poisson(len(hits) / factor)
    return len(hits) / millions, low * factor / millions, high * factor / millions


def repetition(originals: Iterable[Hashable]) -> float:
    """Return how many times the variance of a count grows because some of its sluices are repeats."""
    copies = Counter(originals).values()
    return sum(count**2 for count in copies) / sum(copies) if copies else 1.0


def _linked(hits: Sequence[Hit]) -> dict[Hashable, Hashable]:
    """Return a cluster for each document. Those that share a sluice are in the same one."""
    parents, first_holders = {hit.document: hit.document for hit in hits}, dict[Hashable, Hashable]()

    def root(document: Hashable) -> Hashable:
        while parents[document] != document:
            parents[document] = parents[parents[document]]
            document = parents[document]
        return document

    for document, original in hits:
        parents[root(document)] = root(first_holders.setdefault(original, document))
    return {document: root(document) for document in parents}


def _clustering(
    hits: Sequence[Hit], clusters: Mapping[Hashable, Hashable], words_of: Mapping[Hashable, int], size: Size
) -> float:
    """Return how many times the variance between clusters exceeds what chance would give.

    A document without a sluice is a cluster by itself, and is known only through `size`.
    """
    counts, words = Counter(clusters[hit.document] for hit in hits), Counter[Hashable]()
    for document, cluster in clusters.items():
        words[cluster] += words_of[document]
    number, rate = size.documents - len(clusters) + len(counts), len(hits) / size.words
    if number < 2:
        return 1.0
    residuals = sum((count - rate * words[cluster]) ** 2 for cluster, count in counts.items())
    residuals += rate**2 * (size.squares - sum(words_of[document] ** 2 for document in clusters))
    return residuals * number / (number - 1) / len(hits)


def wilson(share: float, trials: float) -> tuple[float, float]:
    centre = (share + Z**2 / (2 * trials)) / (1 + Z**2 / trials)
    margin = Z * sqrt(share * (1 - share) / trials + Z**2 / (4 * trials**2)) / (1 + Z**2 / trials)
    return centre - margin if share > 0 else 0.0, centre + margin if share < 1 else 1.0
