"""Compute 95% confidence intervals. docs/study.md says what they assume, and page.rates.js repeats the arithmetic.

A design effect is the factor by which the variance of a count exceeds that of a count of independent sluices.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import sqrt
from typing import NamedTuple

Z = 1.959964  # the 97.5th percentile of the standard normal distribution


@dataclass
class Subcorpus:
    """A Subcorpus holds the size of the text that a rate is divided by."""

    documents: int = 0
    words: int = 0
    sum_of_squares: float = 0  # of the documents' numbers of words
    tokens: int = 0
    words_by_document: Counter[Hashable] = field(default_factory=Counter)  # needed only for documents with sluices


class Occurrence(NamedTuple):
    document: Hashable
    original: Hashable  # A sluice and its repeats have the same original.


def poisson_interval(count: float) -> tuple[float, float]:
    """Return the bounds of a count by Byar's approximation, which accepts a fractional count."""
    low = count * max(1 - 1 / (9 * count) - Z / (3 * sqrt(count)), 0) ** 3 if count else 0.0
    high = (count + 1) * (1 - 1 / (9 * (count + 1)) + Z / (3 * sqrt(count + 1))) ** 3
    return low, high


def wilson_interval(proportion: float, trials: float) -> tuple[float, float]:
    centre = (proportion + Z**2 / (2 * trials)) / (1 + Z**2 / trials)
    margin = Z * sqrt(proportion * (1 - proportion) / trials + Z**2 / (4 * trials**2)) / (1 + Z**2 / trials)
    return centre - margin if proportion > 0 else 0.0, centre + margin if proportion < 1 else 1.0


def per_million(hits: Sequence[Occurrence], subcorpus: Subcorpus) -> tuple[float, float, float]:
    """Return the rate per million words and its lower and upper bounds, widened by the largest design effect."""
    effect, millions = 1.0, subcorpus.words / 1e6
    if hits:
        by_document = _clustering_effect(hits, {hit.document: hit.document for hit in hits}, subcorpus)
        by_linked_documents = _clustering_effect(hits, _link_documents(hits), subcorpus)
        effect = max(repetition_effect(hit.original for hit in hits), by_document, by_linked_documents)
    low, high = poisson_interval(len(hits) / effect)
    return len(hits) / millions, low * effect / millions, high * effect / millions


def repetition_effect(originals: Iterable[Hashable]) -> float:
    """Return the design effect of repeats, given the original of each sluice."""
    counts = Counter(originals).values()
    return sum(count**2 for count in counts) / sum(counts) if counts else 1.0


def _link_documents(hits: Sequence[Occurrence]) -> dict[Hashable, Hashable]:
    """Map each document to a cluster, by union-find, so that documents which share a sluice are in the same one."""
    parents, first_documents = {hit.document: hit.document for hit in hits}, dict[Hashable, Hashable]()

    def root(document: Hashable) -> Hashable:
        while parents[document] != document:
            parents[document] = parents[parents[document]]
            document = parents[document]
        return document

    for document, original in hits:
        parents[root(document)] = root(first_documents.setdefault(original, document))
    return {document: root(document) for document in parents}


def _clustering_effect(hits: Sequence[Occurrence], clusters: Mapping[Hashable, Hashable], corpus: Subcorpus) -> float:
    """Return the design effect of `clusters`, which maps the documents with hits. Each other document is a cluster."""
    counts, words = Counter(clusters[hit.document] for hit in hits), Counter[Hashable]()
    for document, cluster in clusters.items():
        words[cluster] += corpus.words_by_document[document]
    cluster_count, rate = corpus.documents - len(clusters) + len(counts), len(hits) / corpus.words
    if cluster_count < 2:
        return 1.0
    squares_without_hits = corpus.sum_of_squares - sum(corpus.words_by_document[document] ** 2 for document in clusters)
    residuals = sum((count - rate * words[cluster]) ** 2 for cluster, count in counts.items())
    residuals += rate**2 * squares_without_hits
    return residuals * cluster_count / (cluster_count - 1) / len(hits)
