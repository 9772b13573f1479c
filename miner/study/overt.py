"""Measure how often an embedded question is sluiced rather than overt, that is, spelled out."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from miner.errors import MinerError
from miner.io.locations import Location
from miner.runs import tables
from miner.runs.folder import RunFolder
from miner.study.copies import Copies
from miner.study.fields import Field
from miner.study.intervals import repetition_effect, wilson_interval
from miner.study.rates import Group
from miner.study.selection import Filters, Selection, filter_rows

_OVERT_FIELDS = {"wh_type", "governor"}


class SluicedShare(NamedTuple):
    group: Group
    sluices: int
    overt: int
    share: float
    low: float
    high: float


def sluiced_shares(selection: Selection, by: Sequence[Field]) -> list[SluicedShare]:
    """Return the share of each group's embedded questions that are sluiced, with the largest groups first."""
    study = selection.study
    used_fields = {field.name for field in [*by, *(condition.field for condition in selection.conditions)]}
    other_filters = replace(selection.filters, wh_type=(), governor=(), where=(), min_probability=None)
    if used_fields - _OVERT_FIELDS or other_filters != Filters():
        raise MinerError(
            "Overt questions are counted only by wh_type and governor: leave out the other fields and filters. "
            "For one part of a corpus, mine that part."
        )
    originals_by_group, overt_counts = defaultdict(list), Counter[Group]()
    for row in filter_rows(_overt_questions(study.run, study.copies), selection.conditions).to_pylist():
        overt_counts[tuple(row[field.name] for field in by)] += row["count"]
    embedded = selection.sluices.filter(pc.field("governor").is_valid())
    rows = embedded.select(list(_OVERT_FIELDS)).to_pylist()
    for row, original in zip(rows, study.originals_of(embedded), strict=True):
        originals_by_group[tuple(row[field.name] for field in by)].append(original)
    shares, repeats_once = [], _counts_repeats_once(study.run)
    for group in {*originals_by_group, *overt_counts}:
        originals = set(originals_by_group[group]) if repeats_once else originals_by_group[group]
        sluices, overt = len(originals), round(overt_counts[group])
        if total := sluices + overt:
            low, high = wilson_interval(sluices / total, total / repetition_effect(originals))
            shares.append(SluicedShare(group, sluices, overt, sluices / total, low, high))
    return sorted(shares, key=lambda row: (-row.sluices - row.overt, row.group))


def _counts_repeats_once(run: RunFolder) -> bool:
    record = run.record("pmi")
    return bool(record and record.settings.get("count_repeats_once"))


def _overt_questions(run: RunFolder, copies: Copies) -> pa.Table:
    """Return the counts of overt questions, with negative rows that cancel those of the copies."""
    records = [run.record(job) for job in ("pmi", "resolve")]
    corpus_sizes = {record and (record.counts["documents"], record.counts["tokens"]) for record in records}
    if "overt_questions" not in run or len(corpus_sizes) > 1:
        raise MinerError(f"{run.root} has no count of the overt questions in the same corpus: run `mine` on it.")
    if not copies or _counts_repeats_once(run):
        return run["overt_questions"]
    return pa.concat_tables([run["overt_questions"], _negated_counts(run.root, copies)], promote_options="permissive")


def _negated_counts(root: Location, copies: Copies) -> pa.Table:
    """Return the copies' counts, negated. Counts are summed by fingerprint, so the copies get their share of a sum."""
    fingerprints = copies.documents["fingerprint"].combine_chunks()
    is_copied = pc.field("fingerprint").isin(fingerprints)
    dropped = Counter(fingerprints.to_pylist())
    totals = Counter(tables.read(root / "documents", ["fingerprint"]).filter(is_copied)["fingerprint"].to_pylist())
    try:
        counts = tables.read(root / tables.STATE / "pmi" / "counts", ["wh_type", "embedder", "count", "fingerprint"])
    except MinerError as error:
        raise MinerError(f"{root} does not say which overt questions are in the copies: run `mine` on it.") from error
    counts = counts.filter(is_copied)
    weights = [-dropped[fingerprint] / totals[fingerprint] for fingerprint in counts["fingerprint"].to_pylist()]
    negated = pc.multiply(counts["count"], pa.array(weights, pa.float64()))
    return pa.table({"wh_type": counts["wh_type"], "governor": counts["embedder"], "count": negated})
