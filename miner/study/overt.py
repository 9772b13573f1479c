"""Measure how often an embedded question is sluiced rather than overt, that is, spelled out."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from miner.errors import MinerError
from miner.runs import tables
from miner.study.fields import Field
from miner.study.intervals import repetition_effect, wilson_interval
from miner.study.rates import Group, group_keys, row_tuples
from miner.study.selection import Selection, filter_rows
from miner.study.view import RunView

_QUESTION_FIELDS = ("wh_type", "governor")


class SluicedShare(NamedTuple):
    group: Group
    sluices: int
    overt: int
    share: float
    low: float
    high: float


def sluiced_shares(selection: Selection, by: Sequence[Field]) -> list[SluicedShare]:
    """Return the share of each group's embedded questions that are sluiced, with the largest groups first."""
    study, filters = selection.study, selection.filters
    used = [*by, *(condition.field for condition in selection.conditions)]
    has_other_filters = filters.search or (filters.min_confidence, filters.max_confidence) != (None, None)
    if has_other_filters or not all(field.divides_corpus or field.name in _QUESTION_FIELDS for field in used):
        raise MinerError(
            "Overt questions are counted only by wh_type, governor and the fields of the corpus: leave out the other "
            "fields and filters."
        )
    if len({_counts_repeats_once(run) for run in study.runs}) > 1:
        raise MinerError("Only some of these runs were mined with --count-repeats-once: compare them one by one.")
    by, repeats_once = list(map(study.for_grouping, by)), _counts_repeats_once(study.runs[0])
    originals_by_group, overt_counts = defaultdict(list), defaultdict[Group, float](float)
    for n in range(len(study.runs)):
        for group, count in _overt_counts(selection, by, n, any(field.divides_corpus for field in used)):
            overt_counts[group] += count
    embedded = selection.sluices.filter(pc.field("governor").is_valid())
    for (_, *values), original in zip(row_tuples(group_keys(embedded, by)), study.originals_of(embedded), strict=True):
        originals_by_group[tuple(values)].append(original)
    shares = []
    for group in {*originals_by_group, *overt_counts}:
        originals = set(originals_by_group[group]) if repeats_once else originals_by_group[group]
        sluices, overt = len(originals), round(overt_counts[group])
        if total := sluices + overt:
            low, high = wilson_interval(sluices / total, total / repetition_effect(originals))
            shares.append(SluicedShare(group, sluices, overt, sluices / total, low, high))
    return sorted(shares, key=lambda row: (-row.sluices - row.overt, [value or "" for value in row.group]))


def _counts_repeats_once(run: RunView) -> bool:
    record = run.tables.record("pmi")
    return bool(record and record.settings.get("count_repeats_once"))


def _overt_counts(selection: Selection, by: Sequence[Field], n: int, by_corpus: bool) -> Iterator[tuple[Group, float]]:
    """Yield groups, each with some of its selected overt questions in the study's run `n`."""
    run, conditions = selection.study.runs[n], [one for one in selection.conditions if not one.field.divides_corpus]
    records = [run.tables.record(job) for job in ("pmi", "resolve")]
    corpus_sizes = {record and (record.counts["documents"], record.counts["tokens"]) for record in records}
    if "overt_questions" not in run.tables or len(corpus_sizes) > 1:
        raise MinerError(f"{run.root} has no count of the overt questions in the same corpus: run `mine` on it.")
    if not (by_corpus or run.copies):
        for row in filter_rows(run.tables["overt_questions"], conditions).to_pylist():
            yield tuple(row[field.name] for field in by), row["count"]
        return
    questions, corpus_fields = (
        filter_rows(_questions_by_fingerprint(run), conditions),
        [f for f in by if f.divides_corpus],
    )
    fractions = _fractions(selection, corpus_fields, n, questions["fingerprint"].unique())
    seen, repeats_once = set(), _counts_repeats_once(run)
    for row in (row for batch in questions.to_batches(10_000) for row in batch.to_pylist()):
        for values, fraction in fractions[row["fingerprint"]].items():
            row |= {field.name: value for field, value in zip(corpus_fields, values, strict=True)}
            group = tuple(row[field.name] for field in by)
            if not repeats_once:
                yield group, row["count"] * fraction
            elif (values, row["key"]) not in seen:
                seen.add((values, row["key"]))
                yield group, 1


def _questions_by_fingerprint(run: RunView) -> pa.Table:
    columns = ["wh_type", "embedder", "count", "key", "fingerprint"]
    try:
        counts = tables.read(run.root / tables.STATE / "pmi" / "counts", columns)
    except MinerError as error:
        raise MinerError(f"{run.root} does not say which documents its overt questions are in: mine again.") from error
    return counts.drop_null().rename_columns({"embedder": "governor"})


def _fractions(
    selection: Selection, by: Sequence[Field], n: int, fingerprints: pa.Array
) -> dict[int, dict[Group, float]]:
    """Return, for each fingerprint, the fraction of its documents that is selected and in each group.

    Questions are counted by fingerprint, so documents with the same text share a count, and turns have none.
    """
    study, is_wanted = selection.study, pc.field("fingerprint").isin(fingerprints)
    conditions = [condition for condition in selection.conditions if condition.field.divides_corpus]
    totals = Counter(tables.read(study.runs[n].root / "documents", ["fingerprint"]).filter(is_wanted)[0].to_pylist())
    fractions: dict[int, dict[Group, float]] = defaultdict(lambda: defaultdict(float))
    for documents in study.runs[n].documents():
        documents = documents.filter(is_wanted)
        shares = study.shares_of(documents.append_column("index", [range(len(documents))]), n)
        shares = shares.filter(pc.field("words") > 0)
        selected = filter_rows(shares, conditions)
        groups = defaultdict(set)
        for index, (_, *values) in zip(
            selected["index"].to_pylist(), row_tuples(group_keys(selected, by)), strict=True
        ):
            groups[index].add(tuple(values))
        left_out = Counter(shares["index"].to_pylist()) - Counter(selected["index"].to_pylist())
        for index, (group, *others) in groups.items():
            if others or left_out[index]:
                raise MinerError(
                    f"Overt questions are counted by document, but these fields differ between the turns of "
                    f"{documents['doc_id'][index]}: use fields of whole documents, or mine each part by itself."
                )
            fingerprint = documents["fingerprint"][index].as_py()
            fractions[fingerprint][group] += 1 / totals[fingerprint]
    return fractions
