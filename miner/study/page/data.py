"""Gather what the report's scripts know as `data`."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import count, pairwise
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from miner.io.locations import Location
from miner.io.names import digest
from miner.pipeline.quotation import Quotation, SluiceRow
from miner.runs import tables
from miner.runs.checksums import FIELD_LETTERS
from miner.runs.matching import has_reviewable_lookalikes
from miner.runs.record import is_complete
from miner.runs.reviews import TEXT_FIELDS, UNNAMED
from miner.study.cells import FORMULA_START, NUMBER_DATE_OR_BOOLEAN, row_checksum
from miner.study.fields import Field
from miner.study.intervals import Z
from miner.study.rates import FEW_DOCUMENTS, compute_rates, group_keys, row_tuples
from miner.study.reviews.sheets import SHEET_COLUMNS, reserved_columns
from miner.study.sampling import Sampling
from miner.study.selection import Selection
from miner.study.values import Value

MAX_HITS = 20_000
_MAX_REJECTED = 500
_MAX_CANDIDATES = 8
_VARIABLES = ("preposition", "correlate_type", "mismatch", "reading")  # A reviewer can correct these in the page.
_MAX_VALUES = 1_000  # A field with more values gets no menu.
_MAX_SHARES = 200_000  # With more, the page holds no document sizes, and cannot recompute rates for its filters.
_MAX_GOVERNORS = 5  # for each WH-type
_MIN_PAIR_COUNT = 3  # PMI overrates rarer pairs.


def page_data(selection: Selection, max_hits: int) -> dict[str, Any]:
    """Return the page's data. Its rates count every sluice, but its hits are a sample if there are too many."""
    study, (run,) = selection.study, selection.study.runs
    fields = list(map(study.for_grouping, study.usual_fields))
    fields = [field for field in fields if _deserves_menu(selection, field)]
    document_numbers: dict[str, int] = defaultdict(count().__next__)  # A new document gets the next number.
    hits = _hits(selection, max_hits, fields, document_numbers)
    return {
        "total": len(selection.sluices),
        "words": sum(rate.words for rate in compute_rates(selection, [])),
        "finished": is_complete(run.root / "resolve.json"),
        "unit": "words" if study.has_word_counts else "tokens",
        "copies": str(run.copies or ""),
        "reviews": run.corrections.describe(len(run.hits), "DIR") if run.corrections else "",
        "filters": str(selection.filters),
        "run": digest(run.root),
        "fields": [_chart(selection, field) for field in fields],
        "hits": hits,
        "rejected": _rejected(selection) if has_reviewable_lookalikes(run.root) else [],
        "shares": _shares(selection, fields, document_numbers) if len(hits) == len(selection.sluices) else None,
        "predicates": _frequent_pairs(run.tables["pmi"]) if "pmi" in run.tables else [],
        "ownColumns": sorted(study.own_columns),
        "reservedColumns": sorted(reserved_columns(study)),
        "unnamed": UNNAMED,
        "applied": {key: one.verdict for key, one in run.corrections.by_id.items() if one.verdict},
        "z": Z,
        "fewDocuments": FEW_DOCUMENTS,
        "maxGovernors": _MAX_GOVERNORS,
        "minPairCount": _MIN_PAIR_COUNT,
        "formulaStart": FORMULA_START.pattern,
        "notKeptAsText": NUMBER_DATE_OR_BOOLEAN.pattern,
        "fieldLetters": FIELD_LETTERS,
        "variables": {f.name: [*f.fixed_values, *[None] * (f.name != "reading")] for f in fields if _is_variable(f)},
    }


def _is_variable(field: Field) -> bool:
    return field.name in _VARIABLES and not field.meta_keys


def _hits(
    selection: Selection, max_hits: int, fields: Sequence[Field], document_numbers: dict[str, int]
) -> list[dict[str, Any]]:
    """Return the hits in the corpus's order. Each has a `rank` in a random order, in which they are reviewed."""
    study, (_, order) = selection.study, Sampling(max_hits).shuffled(selection)
    ranks = sorted(range(len(order)), key=order.__getitem__)
    sample = selection.sluices.take(pa.array(sorted(order), pa.int64()))
    candidates, hits = _read_candidates(study.runs[0].root, sample["sluice_id"]), []
    sheet_columns = [*TEXT_FIELDS, *(field.name for field in fields)]
    columns = ranks, sample.to_pylist(), study.originals_of(sample), row_tuples(group_keys(sample, fields))
    for rank, row, (_, original), (document, *values) in zip(*columns, strict=True):
        particulars = {
            "rank": rank,
            "values": values,
            "own": {name: row[name] for name in study.own_columns if row[name]},
            "checksum": row_checksum(row, sheet_columns, study.own_columns),
            "document": document_numbers[document],
            "original": original,
        }
        hits.append(_phrase(row, candidates[row["sluice_id"]]) | particulars)
    return hits


def _rejected(selection: Selection) -> list[dict[str, Any]]:
    """Return a sample of the rejected phrases, in a random order. Only the filters that fit them apply."""
    with warnings.catch_warnings(action="ignore"):  # The hits' filters have given theirs.
        rejected = Selection(selection.study, selection.filters.of_rejected(selection.study), rejected=True)
    phrases, order = Sampling(_MAX_REJECTED).shuffled(rejected)
    rows = selection.study.runs[0].with_text(phrases.take(pa.array(order, pa.int64()))).to_pylist()
    return [
        _phrase(row, ())
        | {name: row[name] for name in ("stratum", "stratum_size")}
        | {"checksum": row_checksum(row, ())}
        for row in rows
    ]


def _phrase(row: SluiceRow, candidates: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """Describe a hit or a rejected phrase. Its spans count sentences from the first of its context."""
    quotation = Quotation.of(row)
    index, near = quotation.full_context.index, quotation.minimal_context
    sentences = [[n, quotation.speakers[n], _spaced_tokens(quotation, n)] for n in quotation.full_context]
    names = "sluice_id", "doc_id", "wh_type", "governor", "probability", "confidence", *TEXT_FIELDS
    # After a review, the context may be that of an earlier scoring.
    clauses = [(one["score"], (one["sentence"], one["start"], one["end"])) for one in candidates]
    return {name: row.get(name) for name in names} | {
        "key": digest(row["sluice_id"], sentences),  # Work on a phrase is kept under it, and so goes with its text.
        "sentences": sentences,
        "spans": {role: [[index(n), *tokens] for n, *tokens in spans] for role, spans in quotation.spans.items()},
        "near": [index(near[0]), index(near[-1])],
        "candidates": [[round(s, 2), quotation.text_of(span)] for s, span in clauses if span[0] in quotation.texts],
    }


def _spaced_tokens(quotation: Quotation, n: int) -> list[str]:
    """Return a sentence's tokens as the source spells them, each with the space after it."""
    starts = [0, *(start for start, _ in quotation.token_offsets(n)[1:]), None]
    return [quotation.texts[n][start:end] for start, end in pairwise(starts)]


def _deserves_menu(selection: Selection, field: Field) -> bool:
    values = set[Value](field.fixed_values)
    for table in selection.shares() if field.divides_corpus else [selection.sluices]:
        values.update(field.column(table).unique().to_pylist())
        if len(values) > _MAX_VALUES:
            return False
    return len(values) > 1


def _chart(selection: Selection, field: Field) -> dict[str, Any]:
    rates = [rate._asdict() | {"group": rate.group[0]} for rate in compute_rates(selection, [field])]
    is_text = bool(field.meta_keys) or pa.types.is_string(selection.sluices.schema.field(field.name).type)
    column = f"meta.{field.name}" if field.meta_keys and field.name in SHEET_COLUMNS else field.name
    return {"name": field.name, "column": column, "ofCorpus": field.divides_corpus, "isText": is_text, "rates": rates}


def _shares(selection: Selection, fields: Sequence[Field], document_numbers: dict[str, int]) -> list[list[Any]] | None:
    """Return rows of [document, words, *values of the fields that divide the corpus], or None if there are too many."""
    sizes = Counter[tuple[Any, ...]]()
    for shares in selection.shares():
        keys = group_keys(shares, [field for field in fields if field.divides_corpus])
        for (document, *values), words in zip(row_tuples(keys), shares["words"].to_pylist(), strict=True):
            sizes[document_numbers[document], *values] += words
        if len(sizes) > _MAX_SHARES:
            return None
    return [[document, words, *values] for (document, *values), words in sizes.items() if words]


def _read_candidates(folder: Location, ids: pa.ChunkedArray) -> dict[str, list[dict[str, Any]]]:
    candidates = defaultdict(list)
    is_shown = pc.field("sluice_id").isin(ids.combine_chunks()) & (pc.field("rank") <= _MAX_CANDIDATES)
    for part in tables.parts(folder / "candidates"):
        rows = tables.read(part, ["sluice_id", "rank", "score", "sentence", "start", "end"]).filter(is_shown)
        for row in rows.sort_by("rank").to_pylist():
            candidates[row["sluice_id"]].append(row)
    return candidates


def _frequent_pairs(pmi: pa.Table) -> list[tuple]:
    """Return (WH type, predicate, NPMI, count) for the predicates that are most associated with each WH type."""
    frequent = pmi.filter(pc.field("count") >= _MIN_PAIR_COUNT) or pmi
    ranked = frequent.filter(pc.field("npmi") > 0).sort_by([("npmi", "descending"), ("governor", "ascending")])
    by_type = defaultdict(list)
    for pair in row_tuples(ranked.select(["wh_type", "governor", "npmi", "count"])):
        by_type[pair[0]].append(pair)
    return [pair for pairs in by_type.values() for pair in pairs[:_MAX_GOVERNORS]]
