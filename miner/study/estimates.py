"""Estimate the true rates of sluices, and the recall, from a study's reviews."""

import warnings
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import chain
from math import inf
from typing import NamedTuple

import pyarrow as pa

from miner.errors import MinerError
from miner.runs.consensus import Consensus
from miner.runs.corrections import STATUS
from miner.study.extrapolation import MIN_COVERED, Extrapolation, Judged, with_chance
from miner.study.fields import Field
from miner.study.intervals import Estimate, ratio_of
from miner.study.rates import Group, Rate, group_keys, row_tuples
from miner.study.sampling import UNSAMPLED
from miner.study.search import filter_by_search
from miner.study.selection import Filters, Selection, filter_rows
from miner.study.study import PhraseKey, Study

_MAX_ROWS = 10_000
_FEW_REVIEWS = 5


class _PartOrVariant(NamedTuple):
    """This is the `part` or a variant of a `Judged`: whether it passes the filters on those fields, and its values."""

    is_selected: bool
    values: tuple


def expansions(reviewed: dict[str, Consensus]) -> dict[str, float]:
    """Return, for each sampled phrase with a verdict, the number of phrases that it stands for, itself included."""
    strata = {}
    for sluice_id, consensus in reviewed.items():
        sampled = [review for review in consensus.reviews if review.stratum_size]
        if consensus.verdict and sampled:
            strata[sluice_id] = sampled[0].stratum, sampled[0].stratum_size or 0
    counts = Counter(strata.values())
    return {
        sluice_id: max(size / counts[name, size], 1)
        for sluice_id, (name, size) in strata.items()
        if name != UNSAMPLED or counts[name, size] >= MIN_COVERED * size  # Only all of a selection is a sample of it.
    }


def corrected_rates(selection: Selection, by: Sequence[Field], rates: Sequence[Rate]) -> list[Estimate]:
    """Return an estimate of the true rate per million words for each of the rates, which are grouped by `by`."""
    study = selection.study
    if not any(run.corrections for run in study.runs):
        raise MinerError(f"--corrected needs reviews, and {study.place} has none: store some with `review --apply`.")
    if selection.filters.has_scores:
        raise MinerError("--corrected estimates all the true sluices: leave out the filters on the model's scores.")
    if Field(STATUS) in (*by, *(condition.field for condition in selection.conditions)):
        raise MinerError(f"--corrected estimates the unreviewed sluices too: leave out {STATUS}.")
    if len(rates) > _MAX_ROWS:
        raise MinerError(f"--corrected gives at most {_MAX_ROWS:,} rows: give fewer fields, or add a filter.")
    by = list(map(study.for_grouping, by))
    phrases = _judged_phrases(selection, by)
    extrapolation, classes = Extrapolation(phrases), [_classes_of_row(by, rate.group) for rate in rates]
    _warn_of_gaps(phrases)
    _warn_of_few_reviews(phrases, classes)
    pairs = zip(rates, classes, strict=True)
    return [extrapolation.count(*row, rate.effect).times(1e6 / rate.words) for rate, row in pairs]


def recall_of(study: Study) -> Estimate:
    """Return the share of the true sluices, among the hits and the rejected phrases, that are hits."""
    phrases = _judged_phrases(Selection(study, Filters()), [])
    _warn_of_gaps(phrases)
    extrapolation, part = Extrapolation(phrases), _PartOrVariant(True, ())
    missed, found = (with_chance(count, 1) for count in (extrapolation.missed(part), extrapolation.found(part)))
    odds, low, high = ratio_of(missed, found)
    return Estimate(*(1 / (1 + ratio) for ratio in (inf if odds is None else odds, high, low)))


def _classes_of_row(by: Sequence[Field], group: Group) -> tuple[_PartOrVariant, _PartOrVariant]:
    """Return a row's part, from the fields that every phrase has, and its variant, from the others."""
    part = tuple(value for field, value in zip(by, group, strict=True) if field.describes_rejected)
    variant = tuple(value for field, value in zip(by, group, strict=True) if not field.describes_rejected)
    return _PartOrVariant(True, part), _PartOrVariant(True, variant)


def _judged_phrases(selection: Selection, by: Sequence[Field]) -> list[Judged]:
    """Describe every hit and rejected phrase."""
    study = selection.study
    used = [*by, *(condition.field for condition in selection.conditions)]
    needs_text = bool(selection.filters.search) or any(field.holds_passage for field in used)
    hits, rejected = study.hits(), study.rejected(needs_text)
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


def _classes(selection: Selection, by: Sequence[Field], phrases: pa.Table, are_parts: bool) -> list[_PartOrVariant]:
    """Return the part of each phrase, or its variant."""
    conditions = [one for one in selection.conditions if one.field.describes_rejected == are_parts]
    passing = filter_by_search(filter_rows(phrases, conditions), selection.filters.search if are_parts else None)
    passing_keys, fields = set(selection.study.keys(passing)), [f for f in by if f.describes_rejected == are_parts]
    rows = zip(selection.study.keys(phrases), row_tuples(group_keys(phrases, fields)), strict=True)
    return [_PartOrVariant(key in passing_keys, tuple(values)) for key, (_, *values) in rows]


def _warn_of_gaps(phrases: Sequence[Judged]) -> None:
    """Say where the selected phrases have no sample to go by."""

    def is_sampled(members: Sequence[Judged]) -> bool:
        return sum(1 + (one.weight or 0) for one in members if one.is_reviewed) >= MIN_COVERED * len(members)

    for name, option, are_hits in [("hits", "", True), ("rejected phrases", " --rejected", False)]:
        members, advice = (
            [one for one in phrases if (one.mined is not None) == are_hits],
            f"`export{option} --sample N`",
        )
        selected = [one for one in members if isinstance(one.part, _PartOrVariant) and one.part.is_selected]
        if selected and not any(one.is_reviewed for one in members):
            warnings.warn(f"None of the {name} is reviewed, so the intervals are wide: see {advice}.", stacklevel=1)
        elif not (is_sampled(members) or is_sampled(selected)):
            warnings.warn(
                f"The reviewed {name} are not known to be a random sample of all {len(selected):,}, so the estimate "
                f"may miss errors among the others. To be sure, also review those of {advice}.",
                stacklevel=1,
            )


def _warn_of_few_reviews(phrases: Sequence[Judged], rows: Sequence[tuple[_PartOrVariant, _PartOrVariant]]) -> None:
    hits = Counter((phrase.part, phrase.mined, phrase.is_reviewed) for phrase in phrases)
    if few := sum(hits[part, variant, True] < min(_FEW_REVIEWS, hits[part, variant, False]) for part, variant in rows):
        message = f"{few:,} of {len(rows):,} rows have under {_FEW_REVIEWS} reviewed hits of their own"
        warnings.warn(f"{message}: go by their intervals, not by their estimates.", stacklevel=1)
