"""Estimate the true rates of sluices, and the recall, from a study's reviews."""

import warnings
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import chain
from math import inf

import pyarrow as pa

from miner.errors import MinerError
from miner.runs.consensus import Consensus
from miner.runs.tables import SCHEMAS
from miner.study.extrapolation import Extrapolation, Judged, with_chance
from miner.study.fields import TEXT_COLUMNS, Field, PhraseKey, Study
from miner.study.intervals import Estimate, ratio_of
from miner.study.rates import Rate, group_keys, row_tuples
from miner.study.selection import Filters, Selection, filter_by_search, filter_rows

_MAX_ROWS = 10_000
_MIN_COVERED = 0.8  # Samples that stand for a smaller fraction of the phrases were drawn from a part of them.
_WORDY_COLUMNS = {"sentence_text", *TEXT_COLUMNS[0]}


def expansions(reviewed: dict[str, Consensus]) -> dict[str, float]:
    """Return, for each sampled phrase with a verdict, the number of phrases that it stands for, itself included."""
    strata = {}
    for sluice_id, consensus in reviewed.items():
        sampled = [review for review in consensus.reviews if review.stratum_size]
        if consensus.verdict and sampled:
            strata[sluice_id] = sampled[0].stratum, sampled[0].stratum_size or 0
    counts = Counter(strata.values())
    return {sluice_id: max(size / counts[name, size], 1) for sluice_id, (name, size) in strata.items()}


def corrected_rates(selection: Selection, by: Sequence[Field], rates: Sequence[Rate]) -> list[Estimate]:
    """Return an estimate of the true rate per million words for each of the rates, which are grouped by `by`."""
    study = selection.study
    if not any(run.corrections for run in study.runs):
        raise MinerError(f"--corrected needs reviews, and {study.place} has none: store some with `review --apply`.")
    if selection.filters.has_scores:
        raise MinerError("--corrected estimates all the true sluices: leave out the filters on the model's scores.")
    if len(rates) > _MAX_ROWS:
        raise MinerError(f"--corrected gives at most {_MAX_ROWS:,} rows: give fewer fields, or add a filter.")
    by = list(map(study.for_grouping, by))
    phrases = _judged_phrases(selection, by)
    _warn_of_gaps(phrases, {(True, *_split(by, rate.group)[0]) for rate in rates if rate.sluices})
    extrapolation, estimates = Extrapolation(phrases), []
    for rate in rates:
        part, variant = _split(by, rate.group)
        count = extrapolation.count((True, *part), (True, *variant), rate.effect)
        estimates.append(count.times(1e6 / rate.words))
    return estimates


def recall_of(study: Study) -> Estimate:
    """Return the share of the true sluices, among the hits and the rejected phrases, that are hits."""
    phrases = _judged_phrases(Selection(study, Filters()), [])
    _warn_of_gaps(phrases, set())
    extrapolation, part = Extrapolation(phrases), (True,)
    missed, found = (with_chance(count, 1) for count in (extrapolation.missed(part), extrapolation.found(part)))
    odds, low, high = ratio_of(missed, found)
    return Estimate(*(1 / (1 + ratio) for ratio in (inf if odds is None else odds, high, low)))


def _split(by: Sequence[Field], values: Sequence[Hashable]) -> tuple[tuple, tuple]:
    """Return the values of the fields that every phrase has, and those of the others."""
    pairs = list(zip(by, values, strict=True))
    return tuple(v for f, v in pairs if f.describes_rejected), tuple(v for f, v in pairs if not f.describes_rejected)


def _judged_phrases(selection: Selection, by: Sequence[Field]) -> list[Judged]:
    """Describe every hit and rejected phrase. A part and a variant each start with whether they pass the filters."""
    study = selection.study
    used = {field.name for field in (*by, *(condition.field for condition in selection.conditions))}
    needs_words = selection.filters.search or used & _WORDY_COLUMNS
    unused = {"context_speakers", "context_sentences", "context_offsets", *(() if needs_words else _WORDY_COLUMNS)}
    hits, rejected = study.hits(), study.rejected([name for name in SCHEMAS["lookalikes"].names if name not in unused])
    final = dict(zip(study.keys(study.sluices), _classes(selection, by, study.sluices, False), strict=True))
    verdicts = {
        (n, key) for n, run in enumerate(study.runs) for key, one in run.corrections.by_id.items() if one.verdict
    }
    weights: dict[PhraseKey, float] = {}
    for n, run in enumerate(study.runs):
        weights |= {(n, sluice_id): size - 1 for sluice_id, size in expansions(run.corrections.by_id).items()}

    def judged(table: pa.Table, variants: Sequence[Hashable]) -> Iterator[Judged]:
        columns = study.keys(table), _classes(selection, by, table, True), table["probability"].to_pylist(), variants
        for key, part, probability, mined in zip(*columns, strict=True):
            if key in verdicts:
                yield Judged(part, probability, mined, True, final.get(key), weights.get(key))
            else:  # A field may have been corrected or coded without a verdict.
                yield Judged(part, probability, final.get(key))

    return [*chain(judged(hits, _classes(selection, by, hits, False)), judged(rejected, [None] * len(rejected)))]


def _classes(selection: Selection, by: Sequence[Field], phrases: pa.Table, are_parts: bool) -> list[tuple]:
    """Return the part of each phrase, or its variant."""
    conditions = [one for one in selection.conditions if one.field.describes_rejected == are_parts]
    passing = filter_by_search(filter_rows(phrases, conditions), selection.filters.search if are_parts else None)
    passing_keys, fields = set(selection.study.keys(passing)), [f for f in by if f.describes_rejected == are_parts]
    rows = zip(selection.study.keys(phrases), row_tuples(group_keys(phrases, fields)), strict=True)
    return [(key in passing_keys, *values) for key, (_, *values) in rows]


def _warn_of_gaps(phrases: Sequence[Judged], parts: set[tuple]) -> None:
    """Say where the selected phrases have no sample to go by. `parts` are those of the rows that have sluices."""
    selected = [phrase for phrase in phrases if isinstance(phrase.part, tuple) and phrase.part[0]]
    for name, option, are_hits in [("hits", "", True), ("rejected phrases", " --rejected", False)]:
        members = [phrase for phrase in selected if (phrase.mined is not None) == are_hits]
        reviewed, advice = [phrase for phrase in members if phrase.is_reviewed], f"`export{option} --sample N`"
        covered = sum(1 + (phrase.weight or 0) for phrase in reviewed)
        if members and not reviewed:
            warnings.warn(f"None of these {name} is reviewed, so the intervals are wide: see {advice}.", stacklevel=1)
        elif covered < _MIN_COVERED * len(members):
            warnings.warn(
                f"The reviewed {name} are not known to be a random sample of all {len(members):,}. The estimate is "
                f"right only if the others are like them: to be sure, review those of {advice}.",
                stacklevel=1,
            )
    if borrowing := parts - {phrase.part for phrase in selected if phrase.is_reviewed}:
        message = f"{len(borrowing):,} of {len(parts):,} parts of the corpus have no review, and go by the others'."
        warnings.warn(message, stacklevel=1)
