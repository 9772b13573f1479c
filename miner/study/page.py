"""Build the report: one HTML file that holds its data, its style and its scripts."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from importlib import resources
from itertools import count
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from miner.antecedents.pmi import with_npmi
from miner.io.locations import Location
from miner.pipeline.quotation import Quotation, SluiceRow
from miner.runs import tables
from miner.runs.record import is_complete
from miner.study.export import csv_cell, escape_formula, passage_of
from miner.study.fields import Field
from miner.study.intervals import Z
from miner.study.rates import FEW_DOCUMENTS, compute_rates, group_keys, row_tuples
from miner.study.sampling import Sampling
from miner.study.selection import Selection
from miner.study.values import Value

MAX_HITS = 20_000
_MAX_CANDIDATES = 8
_MAX_VALUES = 1_000  # A field with more values gets no menu.
_MAX_SHARES = 200_000  # With more, the page holds no document sizes, and cannot recompute rates for its filters.
_MAX_GOVERNORS = 5  # for each WH-type
_MIN_PAIR_COUNT = 3  # PMI overrates rarer pairs.
_ASSETS = {"style": "page.css", "rates": "page.rates.js", "script": "page.js"}


def render_page(selection: Selection, max_hits: int) -> str:
    files = resources.files("miner.study")
    html = (files / "page.html").read_text("utf-8")
    for placeholder, name in _ASSETS.items():
        html = html.replace(f"/* {placeholder} */", (files / name).read_text("utf-8"))
    # With no "<" in it, corpus text cannot end the element that holds it.
    data = json.dumps(_page_data(selection, max_hits), separators=(",", ":")).replace("<", "\\u003c")
    return html.replace("/* data */", data)


def _page_data(selection: Selection, max_hits: int) -> dict[str, Any]:
    """Return the `data` of page.js. Its rates count every sluice, but its hits are a sample if there are too many."""
    study, sample = selection.study, Sampling(max_hits).draw(selection)
    fields = [study.for_grouping(field) for field in study.usual_fields if _deserves_menu(selection, field)]
    charts = [_chart(selection, field) for field in fields]
    document_numbers: dict[str, int] = defaultdict(count().__next__)  # A new document gets the next number.
    candidates, rows = _read_candidates(study.run.root, sample["sluice_id"]), sample.to_pylist()
    keys = row_tuples(group_keys(sample, fields))
    hits = [
        _concordance_entry(row, candidates[row["sluice_id"]])
        | {"document": document_numbers[document], "original": original, "values": values}
        for row, original, (document, *values) in zip(rows, study.originals_of(sample), keys, strict=True)
    ]
    return {
        "total": len(selection.sluices),
        "words": sum(rate.words for rate in compute_rates(selection, [])),
        "finished": is_complete(study.run.root / "resolve.json"),
        "unit": "words" if study.has_word_counts else "tokens",
        "copies": str(study.copies or ""),
        "filters": str(selection.filters),
        "z": Z,
        "fewDocuments": FEW_DOCUMENTS,
        "fields": charts,
        "hits": hits,
        "shares": _shares(selection, fields, document_numbers) if len(sample) == len(selection.sluices) else None,
        "ties": _governor_charts(selection),
        "needApostrophes": _texts_to_escape(rows, hits, fields),
    }


def _deserves_menu(selection: Selection, field: Field) -> bool:
    values = set[Value](field.fixed_values)
    for table in selection.shares() if field.divides_corpus else [selection.sluices]:
        values.update(field.column(table).unique().to_pylist())
        if len(values) > _MAX_VALUES:
            return False
    return len(values) > 1


def _chart(selection: Selection, field: Field) -> dict[str, Any]:
    rates = [rate._asdict() | {"group": rate.group[0]} for rate in compute_rates(selection, [field])]
    return {"name": field.name, "ofCorpus": field.divides_corpus, "rates": rates}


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


def _concordance_entry(row: SluiceRow, candidates: list[dict[str, Any]]) -> dict[str, Any]:
    quotation = Quotation.of(row)
    names = "sluice_id", "doc_id", "antecedent_text", "question", "probability", "confidence"
    return {name: row.get(name) for name in names} | {
        "near": quotation.segments(quotation.minimal_context),
        "whole": quotation.segments(quotation.full_context),
        "candidates": [
            [round(clause["score"], 2), quotation.text_of((clause["sentence"], clause["start"], clause["end"]))]
            for clause in candidates
        ],
    }


def _texts_to_escape(rows: list[SluiceRow], hits: list[dict[str, Any]], fields: Sequence[Field]) -> list[Any]:
    """Return the texts that need an apostrophe in the page's CSV download, or a spreadsheet would misread them."""
    texts: set[Any] = {row.get(name) for row in rows for name in ("antecedent_text", "question", "doc_id")}
    texts.update(map(passage_of, rows))
    values = {*(value for hit in hits for value in hit["values"]), *(field.name for field in fields)}
    formulas = {value for value in values if escape_formula(value) != value}
    return sorted(formulas | {text for text in texts if csv_cell(text) != text})


def _governor_charts(selection: Selection) -> dict[str, Any]:
    embedded, run = selection.sluices.filter(pc.field("governor").is_valid()), selection.study.run
    pairs = embedded.group_by(["wh_type", "governor"]).aggregate([([], "count_all")])
    charts = {"Words that embed sluices": _top_governors(with_npmi(pairs.rename_columns({"count_all": "count"})))}
    return charts | ({"Predicates of overt WH-phrases": _top_governors(run["pmi"])} if "pmi" in run else {})


def _top_governors(pmi: pa.Table) -> dict[str, list[tuple[str, float, int]]]:
    """Return (governor, NPMI, count) for the governors that are most associated with each WH-type."""
    frequent = pmi.filter(pc.field("count") >= _MIN_PAIR_COUNT)
    associated = (frequent or pmi).filter(pc.field("npmi") > 0)
    governors = defaultdict(list)
    for row in associated.sort_by([("npmi", "descending"), ("governor", "ascending")]).to_pylist():
        governors[row["wh_type"]].append((row["governor"], row["npmi"], row["count"]))
    return {wh_type: ranked[:_MAX_GOVERNORS] for wh_type, ranked in sorted(governors.items())}
