"""How many known sluices are found from unparsed tokens, and how far three formats of one corpus agree."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

from benchmarks.agreement import pairs_in
from miner.detection.detector import are_sluices
from miner.formats.base import ReadOptions
from miner.formats.inputs import find_inputs
from miner.formats.reading import read_corpus
from miner.models import model_files
from miner.pipeline.counting import OvertCounts
from miner.pipeline.phrases import wh_phrases
from miner.pipeline.scan import excerpts_of
from miner.pipeline.score import Hit, Scorer


def recall(path: Path, model: str) -> None:
    records = map(json.loads, path.read_text().splitlines())
    remnants, found = {record["id"]: record["remnant"] for record in records}, set()
    scorer, reading = Scorer(model_files.bundled(model)), ReadOptions(parser="spacy")
    for batch in read_corpus(find_inputs([str(path)]), reading):
        findings = scorer.findings(excerpts_of(batch, None, prefilter=True).batch(reading.load_parser))
        for document, first, window, _ in (hit for hit in findings if isinstance(hit, Hit)):
            (n, start, end), wanted = window.remnant, remnants[document.doc_id]
            if wanted and first + n == wanted["sentence"] and start < wanted["end"] and wanted["start"] < end:
                found.add(document.doc_id)
    print(f"{path.name}: {model} finds {len(found) / len(remnants):.1%} of {len(remnants):,}")


def _mined(pattern: Path) -> tuple[Counter[Any], Counter[Any], Counter[Any]]:
    detector = model_files.default_detector()
    counts = OvertCounts(detector)
    sluices: Counter[Any] = Counter()
    for batch in read_corpus(find_inputs([str(pattern)]), ReadOptions()):
        counts.add(batch, True)
        for phrases in wh_phrases(batch):
            for phrase in phrases.records[are_sluices(phrases.records, phrases.probabilities(detector))]:
                s = phrases.sentences[phrase["sentence"]]
                sluices[tuple(s.tokens["word"][s.word_indices(0, len(s))]), phrase["start"]] += 1
    pairs = pairs_in(counts)
    return sluices, Counter(wh for wh, _ in pairs.elements()), pairs


def agreement(data: Path) -> None:
    gigaword = _mined(data / "gigaword" / "gum_*")
    for ending in ("conllu", "ptb"):
        other = _mined(data / "treebank" / f"gum_*.{ending}.gz")
        for name, a, b in zip(("sluices", "WH types", "type and governor"), gigaword, other, strict=True):
            print(
                f"GUM {name}: {a.total():,} in Gigaword layout, {b.total():,} as {ending}, {(a & b).total():,} in both"
            )


def detection(data: Path) -> None:
    print()
    for name in ("antecedents", "found"):
        for model in ("best", "fast"):
            recall(data / "newswire" / f"{name}.jsonl", model)
    agreement(data)
