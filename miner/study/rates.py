"""Count sluices per million words, grouped by any fields."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from math import prod
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from miner.errors import MinerError
from miner.study.fields import RUN, Field
from miner.study.intervals import Occurrence, Subcorpus, count_interval, design_effect
from miner.study.selection import Selection
from miner.study.values import Value, sort_key

_MAX_GROUPS = 1_000_000
FEW_DOCUMENTS = 20  # With fewer, the variance between documents is poorly estimated.
Group = tuple[Value, ...]  # a value for each of the fields that are grouped by


class Rate(NamedTuple):
    group: Group
    documents: int
    sluices: int
    words: int
    per_million: float
    low: float
    high: float
    tokens: int
    share: float | None  # of the selected sluices in the same part of the corpus; None if that has none
    effect: float  # the design effect


def compute_rates(selection: Selection, by: Sequence[Field]) -> list[Rate]:
    """Return a rate for each subcorpus and each combination of the other fields' values, even where it is zero."""
    by = list(map(selection.study.for_grouping, by))
    corpus_fields = tuple(field for field in by if field.divides_corpus)
    sluice_fields = tuple(field for field in by if not field.divides_corpus)
    subcorpora = _subcorpora(selection, corpus_fields)
    value_sets = [_values(selection, field) for field in sluice_fields]
    _check_group_count(len(subcorpora) * prod(map(len, value_sets)))
    hits_by_group: dict[Group, list[Occurrence]] = defaultdict(list)
    keys, originals = group_keys(selection.sluices, by), selection.study.originals_of(selection.sluices)
    for (document, *values), original in zip(row_tuples(keys), originals, strict=True):
        hits_by_group[tuple(values)].append(Occurrence(document, original))
    rates, totals = [], Counter(row[1:] for row in row_tuples(group_keys(selection.sluices, corpus_fields)))
    for (corpus_values, corpus), sluice_values in product(subcorpora.items(), product(*value_sets)):
        value_of = dict(zip(corpus_fields + sluice_fields, corpus_values + sluice_values, strict=True))
        group = tuple(value_of[field] for field in by)
        rates.append(_rate(group, hits_by_group.pop(group, []), corpus, totals[corpus_values]))
    if hits_by_group:
        place = selection.study.place
        raise MinerError(f"The table `documents` of {place} lacks the text of some sluices: mine again with --force.")
    return sorted(rates, key=lambda rate: (list(map(sort_key, rate.group)), repr(rate.group)))


def _rate(group: Group, hits: Sequence[Occurrence], corpus: Subcorpus, total: int) -> Rate:
    effect, share = design_effect(hits, corpus), len(hits) / total if total else None
    per_million = count_interval(len(hits), effect).times(1e6 / corpus.words)
    return Rate(group, corpus.documents, len(hits), corpus.words, *per_million, corpus.tokens, share, effect)


def _values(selection: Selection, field: Field) -> set[Value]:
    """Return the values that the selected sluices have, and the field's fixed values that pass the filters."""
    conditions = [condition for condition in selection.conditions if condition.field == field]
    fixed = (value for value in field.fixed_values if all(condition.admits(value) for condition in conditions))
    return {*fixed, *field.column(selection.sluices).unique().to_pylist()}


@lru_cache(maxsize=1)  # The report asks for the whole corpus once for each field of the sluices.
def _subcorpora(selection: Selection, by: tuple[Field, ...]) -> dict[Group, Subcorpus]:
    """Measure the selected text of each group that has any words."""
    subcorpora: dict[Group, Subcorpus] = defaultdict(Subcorpus)
    with_sluices = group_keys(selection.sluices, ())["document"].unique()
    for shares in selection.shares():
        keys = group_keys(shares, by)
        _, *field_columns = keys.column_names
        sizes = keys.append_column("words", shares["words"]).append_column("tokens", shares["tokens"])
        documents = sizes.group_by(keys.column_names).aggregate([("words", "sum"), ("tokens", "sum")])
        documents = documents.filter(pc.field("words_sum") > 0)
        with_hits = documents.filter(pc.is_in(documents["document"], with_sluices))
        for document, words, *group in row_tuples(with_hits.select(["document", "words_sum", *field_columns])):
            subcorpora[tuple(group)].words_by_document[document] += words
        for count, words, squares, tokens, *group in _group_totals(documents, field_columns) if documents else ():
            subcorpus = subcorpora[tuple(group)]
            subcorpus.documents += count
            subcorpus.words += words
            subcorpus.sum_of_squares += squares
            subcorpus.tokens += tokens
        _check_group_count(len(subcorpora))
    return dict(subcorpora)


def _group_totals(documents: pa.Table, field_columns: list[str]) -> Iterator[tuple]:
    """Yield each group's number of documents, its words, its sum of squares and its tokens, and then its values."""
    groups = documents.append_column("squares", pc.power(documents["words_sum"], 2.0)).group_by(field_columns)
    totals = groups.aggregate([([], "count_all"), ("words_sum", "sum"), ("squares", "sum"), ("tokens_sum", "sum")])
    return row_tuples(totals.select(["count_all", "words_sum_sum", "squares_sum", "tokens_sum_sum", *field_columns]))


def group_keys(table: pa.Table, by: Sequence[Field]) -> pa.Table:
    """Return each row's `document` and field values. The fields' columns are numbered, as their names may clash."""
    names = [name for name in (RUN, "shard", "doc_id") if name in table.column_names]
    documents = pc.binary_join_element_wise(*(table[name].cast(pa.string()) for name in names), "\0")
    return pa.table({"document": documents} | {str(n): field.column(table) for n, field in enumerate(by)})


def row_tuples(table: pa.Table) -> Iterator[tuple]:
    return zip(*(column.to_pylist() for column in table.columns), strict=True)


def _check_group_count(groups: int) -> None:
    if groups > _MAX_GROUPS:
        raise MinerError(f"That makes over {_MAX_GROUPS:,} groups: give fewer fields, or add a filter.")
