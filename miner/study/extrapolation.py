"""Estimate how many sluices a set of phrases holds, from the verdicts on a sample. docs/review.md has the method."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from miner.jit import Array
from miner.study.intervals import Estimate, count_interval, jeffreys_interval, sum_of
from miner.study.sampling import band_of_rejected

MIN_COVERED = 0.8  # Samples that stand for a smaller fraction of some phrases were drawn from only a part of them.
_SURE = 0.9  # Hits are in two bands of probability, which meet here.
_NONE = -1  # the code of no variant


class Judged(NamedTuple):
    """A Judged is a WH-phrase with what the model and any reviewers say of it.

    A *part* is a value of the fields that every phrase has, such as a genre. A *variant* is a value of those that only
    sluices have and that reviews can change, such as a construction.
    """

    part: Hashable
    probability: float
    mined: Hashable | None  # its variant, or None if it was rejected
    is_reviewed: bool = False
    reviewed: Hashable | None = None  # its variant after review, or None if it is no sluice
    weight: float | None = None  # the unreviewed phrases that it stands for, or None if no sample drew it

    @property
    def band(self) -> str:
        if self.mined is None:
            return band_of_rejected(self.probability)
        return "sure hits" if self.probability >= _SURE else "doubtful hits"


class Extrapolation:
    def __init__(self, phrases: Iterable[Judged]) -> None:
        # By part, and then by mined variant and band: the unreviewed phrases, and the sum of their probabilities.
        self._unreviewed: dict[Hashable, Counter] = defaultdict(Counter)
        self._expected: dict[Hashable, dict[tuple, float]] = defaultdict(lambda: defaultdict(float))
        reviewed = []
        for phrase in phrases:
            if phrase.is_reviewed:
                reviewed.append(phrase)
            else:
                self._unreviewed[phrase.part][phrase.mined, phrase.band] += 1
                self._expected[phrase.part][phrase.mined, phrase.band] += phrase.probability
        self._codes: dict[Hashable, int] = {None: _NONE}
        self._parts = self._coded(("part", phrase.part) for phrase in reviewed)
        self._bands = self._coded(phrase.band for phrase in reviewed)
        self._mined, self._reviewed = self._coded(p.mined for p in reviewed), self._coded(p.reviewed for p in reviewed)
        self._sizes = Counter[Hashable]()  # the unreviewed phrases by mined variant
        for (mined, _), size in (item for sizes in self._unreviewed.values() for item in sizes.items()):
            self._sizes[mined] += size
        self._weights = _weights(reviewed, self._sizes)

    def _coded(self, values: Iterable[Hashable]) -> Array:
        return np.fromiter(map(self._code, values), int)

    def _code(self, value: Hashable) -> int:
        return self._codes.setdefault(value, len(self._codes))

    def count(self, part: Hashable, variant: Hashable, effect: float) -> Estimate:
        """Return the true number of a variant's sluices in a part. `effect` is the design effect of their count."""
        found, missed = self.found(part, variant), self.missed(part, variant)
        return with_chance(sum_of([found, missed]), effect)

    def found(self, part: Hashable, variant: Hashable | None = None) -> Estimate:
        """Return the number of a part's hits that are sluices, of one variant or of any."""
        is_hit, code = self._mined != _NONE, self._code(variant)
        is_wanted = self._reviewed != _NONE if variant is None else self._reviewed == code
        terms, in_others = [self._known(part, is_hit & is_wanted)], 0
        for (mined, band), size in self._unreviewed[part].items():
            if mined is not None and variant in (None, mined):
                is_alike = (self._mined == self._code(mined)) & (self._bands == self._code(band))
                terms.append(self._term(part, size, is_alike, is_wanted, self._expected[part][mined, band]))
            elif mined is not None:
                in_others += size
        return sum_of([*terms, self._moved(part, variant, in_others)] if in_others else terms)

    def _moved(self, part: Hashable, variant: Hashable, size: int) -> Estimate:
        """Return how many of a part's `size` unreviewed hits of other variants belong to this one.

        Hits that no sample stands for, as when only mergers were sampled, are taken to be as they were mined.
        """
        is_alike = (self._mined != _NONE) & (self._mined != self._code(variant))
        value, low, high = self._term(part, size, is_alike, self._reviewed == self._code(variant), 0)
        in_all_parts = self._sizes.total() - self._sizes[None] - self._sizes[variant]
        in_part = self._weights[is_alike & (self._parts == self._code(("part", part)))].sum()
        covered = float(max(self._weights[is_alike].sum() / in_all_parts, in_part / size))
        return Estimate(value, low, high) if covered >= MIN_COVERED else Estimate(value * covered, low * covered, high)

    def missed(self, part: Hashable, variant: Hashable | None = None) -> Estimate:
        """Return the number of a part's rejected phrases that are sluices. Unreviewed ones vary as its hits do."""
        is_sluice, terms = self._reviewed != _NONE, []
        for (mined, band), size in self._unreviewed[part].items():
            if mined is None:
                is_alike = self._bands == self._code(band)
                terms.append(self._term(part, size, is_alike, is_sluice, self._expected[part][mined, band]))
        is_wanted = is_sluice if variant is None else self._reviewed == self._code(variant)
        total = self.found(part).value if variant is not None else 0
        share = min(self.found(part, variant).value / total, 1) if total else 1
        return sum_of([self._known(part, (self._mined == _NONE) & is_wanted), sum_of(terms).times(share)])

    def _known(self, part: Hashable, is_wanted: Array) -> Estimate:
        count = int((is_wanted & (self._parts == self._code(("part", part)))).sum())
        return Estimate(count, count, count)

    def _term(self, part: Hashable, size: int, is_alike: Array, is_wanted: Array, expected: float) -> Estimate:
        """Return how many of `size` unreviewed phrases are wanted, by the reviewed ones that are like them."""
        is_own = self._parts == self._code(("part", part))
        (successes, trials), (other_successes, other_trials) = (
            effective_counts(self._weights[mask], is_wanted[mask]) for mask in (is_alike & is_own, is_alike & ~is_own)
        )
        if not trials + other_trials:
            return Estimate(expected, 0, size)
        borrowed = _trust(successes, trials, other_successes, other_trials)
        return jeffreys_interval(successes + borrowed * other_successes, trials + borrowed * other_trials).times(size)


def with_chance(count: Estimate, effect: float) -> Estimate:
    """Widen a count's interval by the chance with which sluices fall in this corpus rather than another of its kind."""
    return sum_of([count_interval(count.value, effect), Estimate(0, count.low - count.value, count.high - count.value)])


def effective_counts(weights: Array, is_success: Array) -> tuple[float, float]:
    """Return the successes and the trials of a simple sample that is as precise as a weighted one (Kish)."""
    if not weights.any():
        return 0.0, 0.0
    trials = weights.sum() ** 2 / (weights**2).sum()
    return float(trials * np.average(is_success, weights=weights)), float(trials)


def _weights(reviewed: Sequence[Judged], unreviewed: Counter[Hashable]) -> Array:
    """Return the reviews' weights. One that no sample drew stands for itself alone, unless there is no sample."""
    weights = np.array([phrase.weight or 0.0 for phrase in reviewed])
    are_hits = np.array([phrase.mined is not None for phrase in reviewed], bool)
    is_error = are_hits != np.array([phrase.reviewed is not None for phrase in reviewed], bool)
    is_sampled = np.array([phrase.weight is not None for phrase in reviewed], bool)
    counts = Counter(phrase.mined for phrase in reviewed)
    as_if_sampled = np.array([unreviewed[phrase.mined] / counts[phrase.mined] for phrase in reviewed])
    for is_in_class in (are_hits, ~are_hits):
        if not is_sampled[is_in_class].any() and not is_error[is_in_class].all():  # Errors alone are no sample.
            weights[is_in_class] = as_if_sampled[is_in_class]
    return weights


@lru_cache(maxsize=4096)
def _trust(successes: float, trials: float, other_successes: float, other_trials: float) -> float:
    """Return the weight of other parts' verdicts beside a part's own. It falls where the two disagree."""
    from scipy.stats import fisher_exact  # It is slow to load, and most tables need no estimate.

    table = [[successes, trials - successes], [other_successes, other_trials - other_successes]]
    pooled = (successes + other_successes) / (trials + other_trials)
    # Parts may differ by a standard deviation of 1 in log odds, which limits what any number of verdicts can say.
    return float(fisher_exact(np.round(table).astype(int)).pvalue) / (1 + other_trials * pooled * (1 - pooled))
