"""The report: one HTML file that holds its data, its style and its script."""

import json
from collections import Counter, defaultdict
from importlib import resources
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from miner.antecedents.pmi import with_npmi
from miner.io import tables
from miner.io.locations import Location
from miner.io.run_record import is_complete
from miner.reports.selection import Selection, antecedent_spans, context_of, read_sluices

MOST_HITS = 20_000
MOST_CANDIDATES = 8
_FEWEST_FOR_A_TIE = 3  # occurrences; PMI overrates rarer pairs
_FACETS = ("wh_type", "governor", "kind", "source", "year", "confidence", "doc_id", "question")


def page(folder: Location, most_hits: int, min_probability: float | None = None) -> str:
    """Charts count every sluice; the concordance holds a random sample if there are too many."""
    sluices = Selection(min_probability=min_probability).of(read_sluices(folder))
    shown = Selection(sample=most_hits).of(sluices)
    words = _words(folder)
    candidates = _candidates(folder, shown["sluice_id"])
    embedded = sluices.filter(pc.field("governor").is_valid())
    pairs = embedded.group_by(["wh_type", "governor"]).aggregate([([], "count_all")])
    ties = {"Words that embed sluices": with_npmi(pairs.rename_columns({"count_all": "count"}))}
    if (folder / "pmi" / "pmi-all.parquet").exists():
        ties["Predicates of overt WH-phrases"] = tables.read(folder / "pmi")
    data = {
        "total": len(sluices),
        "tokens": words["source"].total(),
        "finished": is_complete(folder / "resolve.json"),
        "hits": [_hit(row, candidates[row["sluice_id"]]) for row in shown.to_pylist()],
        "rates": {
            name: _rates(sluices[name], words.get(name), words["source"].total())
            for name in ("wh_type", "source", "year")
        },
        "ties": {title: _closest(table) for title, table in ties.items()},
    }
    parts = {
        name: (resources.files("miner.reports") / f"page.{name}").read_text("utf-8") for name in ("html", "css", "js")
    }
    html = parts["html"].replace("/* style */", parts["css"]).replace("/* script */", parts["js"])
    # With no "<" in it, corpus text cannot end the element that holds it.
    return html.replace("/* data */", json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"))


def _words(folder: Location) -> dict[str, Counter[Any]]:
    """The corpus's tokens by source and by year, a part at a time: there may be millions of documents."""
    totals: dict[str, Counter[Any]] = {"source": Counter(), "year": Counter()}
    for part in tables.parts(folder / "documents"):
        documents = tables.read(part, ["source", "date", "tokens"])
        documents = documents.append_column("year", pc.year(documents["date"]))
        for name, total in totals.items():
            for row in documents.group_by(name).aggregate([("tokens", "sum")]).to_pylist():
                total[row[name]] += row["tokens_sum"]
    return totals


def _candidates(folder: Location, ids: pa.ChunkedArray) -> dict[str, list[Any]]:
    found = defaultdict(list)
    wanted = pc.field("sluice_id").isin(ids.combine_chunks()) & (pc.field("rank") <= MOST_CANDIDATES)
    for part in tables.parts(folder / "candidates"):
        rows = tables.read(part, ["sluice_id", "rank", "score", "sentence", "start", "end"]).filter(wanted)
        for row in rows.to_pylist():
            candidate = row["rank"], round(row["score"], 2), row["sentence"], row["start"], row["end"]
            found[row["sluice_id"]].append(candidate)
    return found


def _hit(row: dict[str, Any], candidates: list[Any]) -> dict[str, Any]:
    """Spans are [sentence of the context, start, end]."""
    sentences, first = context_of(row)
    hit = {name: row[name] for name in _FACETS} | {"sentences": sentences}
    for name in ("remnant", "correlate"):
        sentence = row["sentence" if name == "remnant" else "antecedent_sentence"]
        hit[name] = None if row[name] is None else [sentence - first, row[f"{name}_start"], row[f"{name}_end"]]
    hit["antecedent"] = [[n - first, start, end] for n, start, end in antecedent_spans(row)]
    hit["words"], hit["probability"] = row.get("antecedent_text", row["antecedent"]), row.get("probability")
    return hit | {"candidates": [[score, n - first, start, end] for _, score, n, start, end in sorted(candidates)]}


def _rates(values: pa.ChunkedArray, sizes: Counter[Any] | None, whole: int) -> list[tuple[str, float, int]]:
    """Each value's label, sluices per million tokens of its share of the corpus, and count."""
    counts = Counter(values.to_pylist())
    tokens = {value: whole for value, _ in counts.most_common()}
    if sizes:
        tokens = {value: sizes[value] for value in sorted(sizes, key=str)}
    return [(str(value or "unknown"), 1e6 * counts[value] / max(n, 1), counts[value]) for value, n in tokens.items()]


def _closest(pmi: pa.Table) -> dict[str, list[tuple[str, float, int]]]:
    common = pmi.filter(pc.field("count") >= _FEWEST_FOR_A_TIE)
    closest = defaultdict(list)
    attracted = (common or pmi).filter(pc.field("npmi") > 0)
    for row in attracted.sort_by([("npmi", "descending"), ("governor", "ascending")]).to_pylist():
        closest[row["wh_type"]].append((row["governor"], row["npmi"], row["count"]))
    return {wh: own[:5] for wh, own in sorted(closest.items())}
