"""Sluices per million words, by any fields."""

import dataclasses
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from math import prod
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from miner.errors import MinerError
from miner.study.fields import Field, document_keys
from miner.study.intervals import Hit, Size, per_million
from miner.study.selection import Selection
from miner.study.values import Value, sort_key

MOST_GROUPS = 1_000_000
FEW_DOCUMENTS = 20  # with fewer, how much they differ is itself a guess
Group = tuple[Value, ...]


class Rate(NamedTuple):
    group: Group
    documents: int
    sluices: int
    words: int
    per_million: float
    low: float
    high: float
    tokens: int


@dataclass
class Part:
    """A part of the corpus."""

    size: Size = Size(0, 0, 0)
    tokens: int = 0
    words_of: Counter[Hashable] = dataclasses.field(default_factory=Counter)  # each of its documents with a sluice


def rates(selection: Selection, by: Sequence[Field]) -> list[Rate]:
    """Each part of the corpus, with each value that a sluice could have there."""
    by = list(map(selection.fields.for_grouping, by))
    of_corpus, of_sluices = ([field for field in by if field.is_of_corpus == side] for side in (True, False))
    parts, options = _parts(selection, tuple(of_corpus)), [_values(selection, field) for field in of_sluices]
    _check_number(len(parts) * prod(map(len, options)))
    hits_of: dict[Group, list[Hit]] = defaultdict(list)
    keyed, originals = keyed_by(selection.sluices, by), selection.fields.originals_of(selection.sluices)
    for (document, *values), original in zip(tuples_of(keyed), originals, strict=True):
        hits_of[tuple(values)].append(Hit(document, original))
    found = []
    for (shared, part), own in product(parts.items(), product(*options)):
        value_of = dict(zip([*of_corpus, *of_sluices], shared + own, strict=True))
        group, size = tuple(map(value_of.__getitem__, by)), part.size
        hits = hits_of.pop(group, [])
        found.append(
            Rate(group, size.documents, len(hits), size.words, *per_million(hits, part.words_of, size), part.tokens)
        )
    if hits_of:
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
    parts: dict[Group, Part] = defaultdict(Part)
    with_sluices = document_keys(selection.sluices).unique()
    for shares in selection.shares():
        documents = _documents(shares, by)
        for document, *group, words, _ in tuples_of(documents.filter(pc.is_in(documents["document"], with_sluices))):
            parts[tuple(group)].words_of[document] += words
        for *group, number, words, squares, tokens in tuples_of(_totals(documents)) if documents else ():
            part = parts[tuple(group)]
            part.size = Size(part.size.documents + number, part.size.words + words, part.size.squares + squares)
            part.tokens += tokens
        _check_number(len(parts))
    return dict(parts)


def _documents(shares: pa.Table, by: Sequence[Field]) -> pa.Table:
    """A document, its values, and the words and tokens in it that have those."""
    keyed = keyed_by(shares, by)
    sized = keyed.append_column("words", shares["words"]).append_column("tokens", shares["tokens"])
    summed = sized.group_by(keyed.column_names).aggregate([("words", "sum"), ("tokens", "sum")])
    return summed.filter(pc.field("words_sum") > 0)


def _totals(documents: pa.Table) -> pa.Table:
    """Each group's values, its size and its tokens."""
    _, *values, words, tokens = documents.column_names
    squared = documents.append_column("squares", pc.power(documents[words], 2.0))
    return squared.group_by(values).aggregate([([], "count_all"), (words, "sum"), ("squares", "sum"), (tokens, "sum")])


def keyed_by(table: pa.Table, by: Sequence[Field]) -> pa.Table:
    """The fields go by their numbers, since their names may be anything."""
    return pa.table({"document": document_keys(table)} | {str(n): field.of(table) for n, field in enumerate(by)})


def tuples_of(table: pa.Table) -> Iterator[tuple]:
    return zip(*(column.to_pylist() for column in table.columns), strict=True)


def _check_number(groups: int) -> None:
    if groups > MOST_GROUPS:
        raise MinerError(f"That makes over {MOST_GROUPS:,} groups: give fewer fields, or add a filter.")
