"""Compute 95% confidence intervals. docs/study.md says what they assume, and page/intervals.js repeats a part.

A design effect is the factor by which the variance of a count exceeds that of a count of independent sluices.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import hypot, inf, sqrt
from typing import NamedTuple

from scipy.special import betaincinv

Z = 1.959964  # the 97.5th percentile of the standard normal distribution
_TAILS = (0.025, 0.975)


class Interval(NamedTuple):
    """An Interval is a ratio with its bounds. Unlike an Estimate, it may be infinite or undefined."""

    value: float | None  # None for a ratio of 0 to 0
    low: float
    high: float


class Estimate(NamedTuple):
    """An Estimate is a finite quantity, such as a count, with the bounds of its interval."""

    value: float
    low: float
    high: float

    def times(self, factor: float) -> "Estimate":
        return Estimate(self.value * factor, self.low * factor, self.high * factor)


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


def jeffreys_interval(successes: float, trials: float) -> Estimate:
    """Return a proportion with bounds that hold up better than Wilson's where successes are very rare."""
    low, high = betaincinv(successes + 0.5, trials - successes + 0.5, _TAILS).tolist()
    proportion = successes / trials
    return Estimate(proportion, min(low, proportion), max(high, proportion))


def count_interval(count: float, effect: float) -> Estimate:
    """Return a count with the Poisson interval of a count that is `effect` times smaller."""
    return Estimate(count / effect, *poisson_interval(count / effect)).times(effect)._replace(value=count)


def design_effect(hits: Sequence[Occurrence], subcorpus: Subcorpus) -> float:
    """Return the largest of the design effects of repeats, of documents, and of documents that share sluices."""
    if not hits:
        return 1.0
    by_document = _clustering_effect(hits, {hit.document: hit.document for hit in hits}, subcorpus)
    by_linked_documents = _clustering_effect(hits, _link_documents(hits), subcorpus)
    return max(repetition_effect(hit.original for hit in hits), by_document, by_linked_documents)


def sum_of(terms: Sequence[Estimate]) -> Estimate:
    """Add independent estimates. Their distances to each bound add as squares, so skewed intervals stay skewed."""
    total = sum(term.value for term in terms)
    below, above = hypot(*(term.value - term.low for term in terms)), hypot(*(term.high - term.value for term in terms))
    return Estimate(total, max(total - below, 0.0), total + above)


def ratio_of(top: Estimate, bottom: Estimate) -> Interval:
    """Divide independent estimates. A bound r is where the interval of top - r * bottom, as in `sum_of`, ends at 0."""

    def lower_bound(one: Estimate, other: Estimate) -> float:
        product, constant = one.value * other.value, one.low * (2 * one.value - one.low)
        root = sqrt(max(product**2 - constant * other.high * (2 * other.value - other.high), 0))
        return constant / (product + root) if constant else 0.0

    inverse = lower_bound(bottom, top)
    return Interval(_quotient(top.value, bottom.value), lower_bound(top, bottom), 1 / inverse if inverse else inf)


def poisson_ratio(count: float, size: float, base_count: float, base_size: float) -> Interval:
    """Return the ratio of two rates with the exact interval, that of the first count given the sum of both."""
    low = betaincinv(count, base_count + 1, _TAILS[0]) if count else 0.0
    high = betaincinv(count + 1, base_count, _TAILS[1]) if base_count else 1.0
    low, high = (float(share / (1 - share)) * base_size / size if share < 1 else inf for share in (low, high))
    return Interval(_quotient(count / size, base_count / base_size), low, high)


def _quotient(top: float, bottom: float) -> float | None:
    return top / bottom if bottom else inf if top else None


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
