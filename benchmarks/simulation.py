"""Simulate corpora, models and reviews, to see how often the interval of `rates --corrected` holds the true rate."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from miner.study.extrapolation import Extrapolation, Judged
from miner.study.sampling import band_of_rejected

_GENRE_SIZES = (0.5, 0.3, 0.2)  # their shares of the text
# For a whole corpus: a probability, and the mean number of phrases that have it. They follow `wild/dev`.
_HITS, _REJECTED = ((0.99, 340), (0.7, 60)), ((0.2, 40), (0.03, 170), (0.002, 1600))
_MERGERS = 0.25  # of the hits


class Scenario(NamedTuple):
    """A Scenario gives the chance that a phrase is a sluice, for each probability in `_HITS` and `_REJECTED`."""

    hits: tuple[tuple[float, float], ...]  # for each genre
    rejected: tuple[float, float, float]
    misclassified: float = 0.05  # the chance that a true hit has the wrong construction


SCENARIOS = {
    "a good model": Scenario(((0.98, 0.6),) * 3, (0.2, 0.03, 0.001)),
    "precision differs by genre": Scenario(((0.98, 0.7), (0.8, 0.5), (0.5, 0.2)), (0.2, 0.03, 0.001)),
    "misses at any probability": Scenario(((0.9, 0.9),) * 3, (0.05, 0.05, 0.05)),
    "a fifth of constructions wrong": Scenario(((0.98, 0.6),) * 3, (0.2, 0.03, 0.001), 0.2),
}
ROWS = ("corpus", "genre", "construction")


def coverage(scenario: Scenario, sample: int, trials: int, seed: int = 0) -> dict[str, float]:
    """Return, for each of `ROWS`, the share of intervals that hold the mean number of true sluices."""
    rng, covered = np.random.default_rng(seed), {name: list[bool]() for name in ROWS}
    means = [
        size * (np.dot(hits, [n for _, n in _HITS]) + np.dot(scenario.rejected, [n for _, n in _REJECTED]))
        for size, hits in zip(_GENRE_SIZES, scenario.hits, strict=True)
    ]
    mergers = sum(means) * _true_mergers(scenario)
    for _ in range(trials):
        phrases = _reviewed(_corpus(scenario, rng), sample, rng)
        by_genre = Extrapolation(_of_any_construction(phrase) for phrase in phrases)
        whole = [phrase._replace(part=0) for phrase in phrases]
        checks = [("genre", by_genre.count(genre, "any", 1), mean) for genre, mean in enumerate(means)]
        checks.append(("corpus", Extrapolation(map(_of_any_construction, whole)).count(0, "any", 1), sum(means)))
        checks.append(("construction", Extrapolation(whole).count(0, "merger", 1), mergers))
        for name, estimate, mean in checks:
            covered[name].append(estimate.low <= mean <= estimate.high)
    return {name: float(np.mean(values)) for name, values in covered.items()}


def _true_mergers(scenario: Scenario) -> float:
    return _MERGERS * (1 - scenario.misclassified) + (1 - _MERGERS) * scenario.misclassified


def _of_any_construction(phrase: Judged) -> Judged:
    return phrase._replace(mined=phrase.mined and "any", reviewed=phrase.reviewed and "any")


def _corpus(scenario: Scenario, rng: np.random.Generator) -> list[Judged]:
    """Return phrases whose `reviewed` holds the truth."""
    phrases = []
    for genre, size in enumerate(_GENRE_SIZES):
        chances = (*scenario.hits[genre], *scenario.rejected)
        for (probability, mean), chance in zip((*_HITS, *_REJECTED), chances, strict=True):
            for sluice, merger, wrong in rng.random((rng.poisson(mean * size), 3)).tolist():
                is_merger = merger < _MERGERS
                mined = ("merger" if is_merger else "sprouting") if probability > 0.5 else None
                truth = "merger" if is_merger != (wrong < scenario.misclassified) else "sprouting"
                phrases.append(Judged(genre, probability, mined, reviewed=truth if sluice < chance else None))
    return phrases


def _reviewed(phrases: list[Judged], sample: int, rng: np.random.Generator) -> list[Judged]:
    """Review a sample of the hits and one of the rejected phrases, divided as `export` divides them."""
    strata = ["hits" if phrase.mined else band_of_rejected(phrase.probability) for phrase in phrases]
    sizes, result = Counter(strata), []
    roots = sum(size**0.5 for name, size in sizes.items() if name != "hits")
    wanted = {name: min(sample if name == "hits" else round(sample * n**0.5 / roots), n) for name, n in sizes.items()}
    left = Counter(wanted)
    for n in rng.permutation(len(phrases)).tolist():
        phrase, name = phrases[n], strata[n]
        left[name] -= 1
        drawn = phrase._replace(is_reviewed=True, weight=sizes[name] / wanted[name] - 1)
        result.append(drawn if left[name] >= 0 else phrase._replace(reviewed=None))
    return result
