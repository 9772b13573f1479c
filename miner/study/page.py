"""The report: one HTML file that holds its data, its style and its script."""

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
from miner.pipeline.quotation import Quotation
from miner.runs import tables
from miner.runs.record import is_complete
from miner.study.export import cell, for_review, harmless
from miner.study.fields import Field
from miner.study.intervals import Z
from miner.study.rates import FEW_DOCUMENTS, keyed_by, rates, tuples_of
from miner.study.sampling import Sampling
from miner.study.selection import Selection
from miner.study.values import Value

MOST_HITS = 20_000
MOST_CANDIDATES = 8
MOST_VALUES = 1_000  # of a field that the reader can pick
MOST_SHARES = 200_000  # up to which the page holds the documents' sizes, and counts for itself
_FEWEST_FOR_A_TIE = 3  # occurrences; PMI overrates rarer pairs
_PARTS = {"style": "page.css", "rates": "page.rates.js", "script": "page.js"}


def page(selection: Selection, most_hits: int) -> str:
    files = resources.files("miner.study")
    text = (files / "page.html").read_text("utf-8")
    for place, name in _PARTS.items():
        text = text.replace(f"/* {place} */", (files / name).read_text("utf-8"))
    # With no "<" in it, corpus text cannot end the element that holds it.
    data = json.dumps(_data(selection, most_hits), separators=(",", ":")).replace("<", "\\u003c")
    return text.replace("/* data */", data)


def _data(selection: Selection, most_hits: int) -> dict[str, Any]:
    """Charts count every sluice; the concordance holds a random sample if there are too many."""
    root, shown = selection.fields.run.root, Sampling(most_hits).of(selection)
    fields = [
        selection.fields.for_grouping(field) for field in selection.fields.usual if _is_worth_offering(selection, field)
    ]
    charts = [
        {"name": field.name, "ofCorpus": field.is_of_corpus, "rates": _rates(selection, field)} for field in fields
    ]
    numbers: dict[str, int] = defaultdict(count().__next__)  # of the documents
    candidates, rows = _candidates(root, shown["sluice_id"]), list(map(for_review, shown.to_pylist()))
    originals = selection.fields.originals_of(shown)
    hits = [
        _hit(row, candidates[row["sluice_id"]])
        | {"document": numbers[document], "original": original, "values": values}
        for row, original, (document, *values) in zip(rows, originals, tuples_of(keyed_by(shown, fields)), strict=True)
    ]
    return {
        "total": len(selection.sluices),
        "words": sum(rate.words for rate in rates(selection, [])),
        "finished": is_complete(root / "resolve.json"),
        "unit": "words" if selection.fields.has_words else "tokens",
        "copies": str(selection.fields.copies or ""),
        "filters": str(selection.filters),
        "z": Z,
        "fewDocuments": FEW_DOCUMENTS,
        "fields": charts,
        "hits": hits,
        "shares": _shares(selection, fields, numbers) if len(shown) == len(selection.sluices) else None,
        "ties": _ties(selection),
        "needApostrophes": _needing_apostrophes(rows, hits, fields),
    }


def _is_worth_offering(selection: Selection, field: Field) -> bool:
    values = set[Value](field.possible)
    for table in selection.shares() if field.is_of_corpus else [selection.sluices]:
        values.update(field.of(table).unique().to_pylist())
        if len(values) > MOST_VALUES:
            return False
    return len(values) > 1


def _rates(selection: Selection, field: Field) -> list[dict[str, Any]]:
    return [rate._asdict() | {"group": rate.group[0]} for rate in rates(selection, [field])]


def _shares(selection: Selection, fields: Sequence[Field], numbers: dict[str, int]) -> list[list[Any]] | None:
    """Each is a document's number, some of its words, and their values for the fields of the corpus."""
    sizes = Counter[tuple[Any, ...]]()
    for shares in selection.shares():
        keyed = keyed_by(shares, [field for field in fields if field.is_of_corpus])
        for (document, *values), words in zip(tuples_of(keyed), shares["words"].to_pylist(), strict=True):
            sizes[numbers[document], *values] += words
        if len(sizes) > MOST_SHARES:
            return None
    return [[document, words, *values] for (document, *values), words in sizes.items() if words]


def _candidates(folder: Location, ids: pa.ChunkedArray) -> dict[str, list[dict[str, Any]]]:
    found = defaultdict(list)
    wanted = pc.field("sluice_id").isin(ids.combine_chunks()) & (pc.field("rank") <= MOST_CANDIDATES)
    for part in tables.parts(folder / "candidates"):
        rows = tables.read(part, ["sluice_id", "rank", "score", "sentence", "start", "end"]).filter(wanted)
        for row in rows.sort_by("rank").to_pylist():
            found[row["sluice_id"]].append(row)
    return found


def _hit(row: dict[str, Any], candidates: list[dict[str, Any]]) -> dict[str, Any]:
    quotation = Quotation.of(row)
    names = "sluice_id", "doc_id", "antecedent_text", "question", "probability", "confidence"
    return {name: row.get(name) for name in names} | {
        "near": quotation.segments(quotation.near),
        "whole": quotation.segments(quotation.whole),
        "candidates": [
            [round(own["score"], 2), quotation.spelled((own["sentence"], own["start"], own["end"]))]
            for own in candidates
        ],
    }


def _needing_apostrophes(rows: list[dict[str, Any]], hits: list[dict[str, Any]], fields: Sequence[Field]) -> list[Any]:
    """The texts that a spreadsheet would misread in the page's download."""
    texts: set[Any] = {row.get(name) for row in rows for name in ("passage", "antecedent_text", "question", "doc_id")}
    values = {*(value for hit in hits for value in hit["values"]), *(field.name for field in fields)}
    return sorted({text for text in texts if cell(text) != text} | {own for own in values if harmless(own) != own})


def _ties(selection: Selection) -> dict[str, Any]:
    embedded, run = selection.sluices.filter(pc.field("governor").is_valid()), selection.fields.run
    pairs = embedded.group_by(["wh_type", "governor"]).aggregate([([], "count_all")])
    ties = {"Words that embed sluices": _closest(with_npmi(pairs.rename_columns({"count_all": "count"})))}
    return ties | ({"Predicates of overt WH-phrases": _closest(run["pmi"])} if "pmi" in run else {})


def _closest(pmi: pa.Table) -> dict[str, list[tuple[str, float, int]]]:
    common = pmi.filter(pc.field("count") >= _FEWEST_FOR_A_TIE)
    closest = defaultdict(list)
    attracted = (common or pmi).filter(pc.field("npmi") > 0)
    for row in attracted.sort_by([("npmi", "descending"), ("governor", "ascending")]).to_pylist():
        closest[row["wh_type"]].append((row["governor"], row["npmi"], row["count"]))
    return {wh: own[:5] for wh, own in sorted(closest.items())}
