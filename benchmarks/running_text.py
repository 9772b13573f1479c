"""Measure accuracy in whole documents that training has not seen. docs/accuracy.md defines the measures."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import miner
from benchmarks.data import QA_DEV, RUNNING_DEV
from benchmarks.harness import FAST, run_job
from benchmarks.pages import markdown, publish
from miner.formats.base import ReadOptions
from miner.formats.inputs import find_inputs
from miner.formats.reading import read_corpus
from miner.io.locations import Location
from miner.models.words import RIGHT_F1, f1
from miner.runs import tables
from miner.text.batch import TextBatch
from miner.text.prose import Prose
from miner.training.evaluation import calibration_gap, multiset
from miner.training.labels.questions import QaExample, read_qa_examples
from miner.training.labels.running_text import SUFFIX, Label, read_running_labels

MODELS = ("best", "fast")
MEASURES = ("precision", "recall", "words", "resolved", "none", "question")
CONSTRUCTION_MEASURES = tuple(product(("merger", "sprouting"), ("precision", "recall")))
_WORD = re.compile(r"[^\W_]+")
Scores = dict[str, list[float]]  # for each measure, the values whose mean it is


class LabelledDocument(NamedTuple):
    genre: str  # the name of its file
    prose: Prose
    labels: list[Label]


def _documents(folder: Path) -> dict[str, LabelledDocument]:
    labels = read_running_labels(find_inputs([f"{folder}{SUFFIX}"])[0])
    batches = read_corpus(find_inputs([str(folder)]), ReadOptions())
    texts = [(text.document, text.prose) for batch in batches if isinstance(batch, TextBatch) for text in batch.texts]
    return {
        document.doc_id: LabelledDocument(document.file_name.split(".")[0], prose, labels.get(document.doc_id, []))
        for document, prose in texts
    }


def _word_starts(prose: Prose, pieces: Iterable[tuple[int, int]]) -> set[int]:
    """Return where each word starts within some character spans of a document."""
    return {word.start() for piece in pieces for word in _WORD.finditer(prose.text, *map(prose.index_of, piece))}


def _score_document(document: LabelledDocument, hits: list[dict[str, Any]], scores: Scores) -> None:
    """Add a document's hits and misses. A coordinated remnant counts once, however many labels and hits it has."""
    agreements: dict[Any, float] = {}
    for hit in hits:
        start, end = hit["remnant_char_start"], hit["remnant_char_end"]
        labels = [label for label in document.labels if start <= label.wh[0] < end]
        gold = next((label for label in labels if label.label == "sluice"), None)
        if not gold and not any(label.label == "doubtful" for label in labels):
            scores["precision"].append(0)
        elif gold and gold.remnant not in agreements:
            agreements[gold.remnant] = _score_sluice(document.prose, hit, gold, scores)
    for remnant in {label.remnant for label in document.labels if label.label == "sluice"}:
        scores["recall"].append(remnant in agreements)
        scores["resolved"].append(agreements.get(remnant, 0) >= RIGHT_F1)


def _score_sluice(prose: Prose, hit: dict[str, Any], label: Label, scores: Scores) -> float:
    """Add the scores of a hit that is a true sluice, and return the F1 of its antecedent's words."""
    predicted = _word_starts(prose, ((piece["char_start"], piece["char_end"]) for piece in hit["antecedent_pieces"]))
    gold = _word_starts(prose, label.antecedent or [])
    agreement = f1(predicted, gold)
    scores["precision"].append(1)
    scores["words"].append(agreement)
    scores["confidence"].append(hit["confidence"] or 0.0)
    if not gold:
        scores["none"].append(not predicted)
        return agreement
    labelled = "merger" if label.correlate else "sprouting"
    for measure in ("construction", f"{labelled} recall", f"{hit['construction']} precision"):
        scores[measure].append(hit["construction"] == labelled)
    if label.question:
        bags = (multiset(_WORD.findall(question.lower())) for question in (hit["question"] or "", label.question))
        scores["question"].append(f1(*bags))
    return agreement


def _mine(folder: Path, out: Path, *options: str) -> dict[str, list[dict[str, Any]]]:
    run_job("mine", folder, out, "--parser", "spacy", *options)
    hits = defaultdict(list)
    for hit in tables.read(Location.of(out / "sluices")).to_pylist():
        hits[hit["doc_id"]].append(hit)
    return hits


def _score_genre(documents: dict[str, LabelledDocument], hits: dict[str, list[dict[str, Any]]], genre: str) -> Scores:
    scores: Scores = defaultdict(list)
    for doc_id, document in documents.items():
        if genre in ("all", document.genre):
            _score_document(document, hits[doc_id], scores)
    return scores


def _construction_row(model: str, scores: Scores) -> list[str]:
    measures = ["construction", *(f"{name} {measure}" for name, measure in CONSTRUCTION_MEASURES)]
    return [f"`{model}`", *(f"{fmean(scores[measure]):.1%} of {len(scores[measure])}" for measure in measures)]


def _question_f1(example: QaExample, model: str) -> float:
    """Return how well a model spells out the sluice in an example's last line, or 0 if it misses that sluice."""
    sluices = miner.resolve("\n".join(example.lines), model=model, parser="spacy")
    in_last_line = [s.question for s in sluices if s.question and s.context_before and not s.context_after]
    return example.agreement(in_last_line[-1]) if in_last_line else 0


def _qa_summary(path: Path) -> str:
    examples = read_qa_examples(Location.of(path))
    baseline = fmean(example.agreement(f"{example.lines[-1]} {example.lines[0]}") for example in examples)
    means = " and ".join(f"{fmean(_question_f1(e, model) for e in examples):.3f} for `{model}`" for model in MODELS)
    return f"On {len(examples)} sluices, the mean F1 is {means}. The baseline scores {baseline:.3f}.\n"


def measure(data: Path, work: Path) -> None:
    folder = data / RUNNING_DEV
    documents, rows, constructions = _documents(folder), [], []
    for model in MODELS:
        hits = _mine(folder, work / "out", "--model", model)
        constructions.append(_construction_row(model, _score_genre(documents, hits, "all")))
        for genre in ("all", *sorted({document.genre for document in documents.values()})):
            scores = _score_genre(documents, hits, genre)
            error = calibration_gap(scores["confidence"], [words >= RIGHT_F1 for words in scores["words"]])
            means = (f"{fmean(scores[name]):.3f}" if scores[name] else "-" for name in MEASURES)
            calibration = f"{error:.3f}" if genre == "all" else ""
            rows.append([f"`{model}`", genre, str(len(scores["recall"])), *means, calibration])
    suggested = _score_genre(documents, _mine(folder, work / "out", *FAST, "--min-probability", "0"), "all")
    note = f"\nThe suggester proposes {fmean(suggested['recall']):.1%} of these sluices.\n"
    header = ["model", "genre", "sluices", *MEASURES, "calibration error"]
    publish("accuracy.md", "running-text", markdown(header, rows) + note)
    header = ["model", "right", *(f"{name}: {measure}" for name, measure in CONSTRUCTION_MEASURES)]
    publish("accuracy.md", "construction", markdown(header, constructions))
    publish("accuracy.md", "qa-examples", _qa_summary(data / QA_DEV))
