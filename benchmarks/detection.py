"""Measure how many known sluices are found in unparsed tokens, and how well three formats of one corpus agree."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

from benchmarks.data import LABELS, SEARCH_HITS
from miner.detection.detector import are_sluices
from miner.formats.base import ReadOptions
from miner.formats.inputs import find_inputs
from miner.formats.reading import read_corpus
from miner.models import model_files
from miner.pipeline.counting import OvertCounts
from miner.pipeline.phrases import wh_phrases
from miner.pipeline.scan import excerpts_of
from miner.pipeline.score import Scorer


def _print_recall(path: Path, model: str) -> None:
    """Print the share of a file's records in which a hit overlaps the labelled remnant."""
    records = map(json.loads, path.read_text().splitlines())
    remnants, detected = {record["id"]: record["remnant"] for record in records}, set()
    scorer, reading = Scorer(model_files.bundled(model)), ReadOptions(parser="spacy")
    for batch in read_corpus(find_inputs([str(path)]), reading):
        excerpts = excerpts_of(batch, None, prefilter=True)
        for document, numbers, window, _ in scorer.hits(excerpts.batch(reading.load_parser)):
            (n, start, end), gold = window.remnant, remnants[document.doc_id]
            if gold and numbers[n] == gold["sentence"] and start < gold["end"] and gold["start"] < end:
                detected.add(document.doc_id)
    print(f"{path.name}: {model} finds {len(detected) / len(remnants):.1%} of {len(remnants):,}")


def _count_phrases(pattern: Path) -> dict[str, Counter[Any]]:
    """Count a corpus's sluices by sentence and position, and its overt phrases in two ways."""
    detector = model_files.default_detector()
    counts = OvertCounts(detector)
    sluices: Counter[Any] = Counter()
    for batch in read_corpus(find_inputs([str(pattern)]), ReadOptions()):
        counts.add(batch, prefilter=True)
        for phrases in wh_phrases(batch):
            for phrase in phrases.records[are_sluices(phrases.records, phrases.probabilities(detector))]:
                s = phrases.sentences[phrase["sentence"]]
                sluices[tuple(s.tokens["word"][s.word_indices(0, len(s))]), phrase["start"]] += 1
    pairs = Counter((row["wh_type"], row["governor"]) for row in counts.take() for _ in range(row["count"]))
    return {"sluices": sluices, "WH types": Counter(wh for wh, _ in pairs.elements()), "type and governor": pairs}


def _print_agreement(data: Path) -> None:
    gigaword = _count_phrases(data / "gigaword" / "gum_*")
    for suffix in ("conllu", "ptb"):
        for name, treebank in _count_phrases(data / "treebank" / f"gum_*.{suffix}.gz").items():
            in_xml, in_treebank, in_both = gigaword[name].total(), treebank.total(), (gigaword[name] & treebank).total()
            print(f"GUM {name}: {in_xml:,} in Gigaword layout, {in_treebank:,} as {suffix}, {in_both:,} in both")


def measure(data: Path) -> None:
    print()
    for file in (LABELS, SEARCH_HITS):
        for model in ("best", "fast"):
            _print_recall(data / file, model)
    _print_agreement(data)
