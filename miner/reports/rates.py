"""Sluices per million tokens, by any fields."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from math import prod
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from miner.errors import MinerError
from miner.reports.fields import Field, Value, document_keys, sort_key
from miner.reports.intervals import Size, per_million
from miner.reports.selection import Selection

MOST_GROUPS = 1_000_000
FEW_DOCUMENTS = 20  # with fewer, how much they differ is itself a guess
Group = tuple[Value, ...]


class Rate(NamedTuple):
    group: Group
    documents: int
    sluices: int
    tokens: int
    per_million: float
    low: float
    high: float


class Part(NamedTuple):
    """Of the corpus."""

    size: Size
    tokens_of: Counter[str]  # each of its documents that may hold a sluice


def rates(selection: Selection, by: Sequence[Field]) -> list[Rate]:
    """Each part of the corpus, with each value that a sluice could have there."""
    of_corpus, of_sluices = ([field for field in by if field.is_of_corpus == side] for side in (True, False))
    parts, options = _parts(selection, tuple(of_corpus)), [_values(selection, field) for field in of_sluices]
    _check_number(len(parts) * prod(map(len, options)))
    counts: dict[Group, Counter[str]] = defaultdict(Counter)
    for document, *values in tuples_of(keyed_by(selection.sluices, by)):
        counts[tuple(values)][document] += 1
    found = []
    for (shared, part), own in product(parts.items(), product(*options)):
        value_of = dict(zip([*of_corpus, *of_sluices], shared + own, strict=True))
        group = tuple(map(value_of.__getitem__, by))
        hits = [(count, part.tokens_of[document]) for document, count in counts.pop(group, Counter()).items()]
        sluices = sum(count for count, _ in hits)
        found.append(Rate(group, part.size.documents, sluices, part.size.tokens, *per_million(hits, part.size)))
    if counts:
        root = selection.fields.run.root
        raise MinerError(f"{root / 'documents'} lacks the text of some sluices: mine again with --force.")
    return sorted(found, key=lambda rate: (list(map(sort_key, rate.group)), repr(rate.group)))


def _values(selection: Selection, field: Field) -> set[Value]:
    conditions = [condition for condition in selection.conditions if condition.field == field]
    possible = (value for value in field.possible if all(condition.admits(value) for condition in conditions))
    return {*possible, *field.of(selection.sluices).unique().to_pylist()}


@lru_cache(maxsize=1)  # the report asks for the whole corpus once for each field of the sluices
def _parts(selection: Selection, by: tuple[Field, ...]) -> dict[Group, Part]:
    """Those that have any words."""
    sizes: dict[Group, Size] = defaultdict(lambda: Size(0, 0, 0))
    tokens_of: dict[Group, Counter[str]] = defaultdict(Counter)
    with_sluices = document_keys(selection.sluices).unique()
    for shares in selection.shares():
        documents = _documents(shares, by)
        for document, *group, tokens in tuples_of(documents.filter(pc.is_in(documents["document"], with_sluices))):
            tokens_of[tuple(group)][document] += tokens
        for *group, number, tokens, squares in tuples_of(_totals(documents)) if documents else ():
            so_far = sizes[tuple(group)]
            sizes[tuple(group)] = Size(so_far.documents + number, so_far.tokens + tokens, so_far.squares + squares)
        _check_number(len(sizes))
    return {group: Part(size, tokens_of[group]) for group, size in sizes.items()}


def _documents(shares: pa.Table, by: Sequence[Field]) -> pa.Table:
    """A document, its values, and the tokens in it that have those."""
    keyed = keyed_by(shares, by)
    with_words = keyed.append_column("tokens", shares["tokens"]).filter(pc.field("tokens") > 0)
    return with_words.group_by(keyed.column_names).aggregate([("tokens", "sum")])


def _totals(documents: pa.Table) -> pa.Table:
    """Each group's values, and its size."""
    _, *values, tokens = documents.column_names
    squared = documents.append_column("squares", pc.power(documents[tokens], 2.0))
    return squared.group_by(values).aggregate([([], "count_all"), (tokens, "sum"), ("squares", "sum")])


def spelled_in_two_ways(found: Sequence[Rate]) -> Iterator[tuple[Value, Value]]:
    """Values that filters take for one, and that have rows of their own."""
    for values in zip(*(rate.group for rate in found), strict=True):
        first: dict[object, Value] = {}
        for value in dict.fromkeys(values):
            if first.setdefault(sort_key(value), value) != value:
                yield first[sort_key(value)], value


def keyed_by(table: pa.Table, by: Sequence[Field]) -> pa.Table:
    """The fields go by their numbers, since their names may be anything."""
    return pa.table({"document": document_keys(table)} | {str(n): field.of(table) for n, field in enumerate(by)})


def tuples_of(table: pa.Table) -> Iterator[tuple]:
    return zip(*(column.to_pylist() for column in table.columns), strict=True)


def _check_number(groups: int) -> None:
    if groups > MOST_GROUPS:
        raise MinerError(f"That makes over {MOST_GROUPS:,} groups: give fewer fields, or add a filter.")
