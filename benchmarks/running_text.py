"""Accuracy in whole documents that no model or rule has seen, for docs/accuracy.md."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import miner
from benchmarks.data import QUIZZES, RUNNING_DEV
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
from miner.training.labels.questions import read_qa_examples
from miner.training.labels.running_text import SUFFIX, Label, read_running_labels

MODELS = ("best", "fast")
MEASURES = ("precision", "recall", "words", "resolved", "none", "question")
CONSTRUCTIONS = ("merger", "sprouting")
_WORD = re.compile(r"[^\W_]+")
Tally = dict[str, list[float]]


class Document(NamedTuple):
    genre: str  # its file's name
    prose: Prose
    labels: list[Label]


def _documents(folder: Path) -> dict[str, Document]:
    labels = read_running_labels(find_inputs([f"{folder}{SUFFIX}"])[0])
    batches = read_corpus(find_inputs([str(folder)]), ReadOptions())
    texts = [(text.document, text.prose) for batch in batches if isinstance(batch, TextBatch) for text in batch.texts]
    return {d.doc_id: Document(d.file_name.split(".")[0], text, labels.get(d.doc_id, [])) for d, text in texts}


def _places(prose: Prose, pieces: Iterable[tuple[int, int]]) -> set[int]:
    return {word.start() for piece in pieces for word in _WORD.finditer(prose.text, *map(prose.index_of, piece))}


def score(document: Document, hits: list[dict[str, Any]], tally: Tally) -> None:
    """docs/accuracy.md defines the measures. A joined remnant counts once, however many labels and hits it has."""
    agreements: dict[Any, float] = {}
    for hit in hits:
        own = [each for each in document.labels if hit["remnant_char_start"] <= each.wh[0] < hit["remnant_char_end"]]
        label = next((each for each in own if each.label == "sluice"), None)
        if not label:
            tally["precision"] += [] if any(each.label == "doubtful" for each in own) else [0]
        elif label.remnant not in agreements:
            agreements[label.remnant] = _score_sluice(document.prose, hit, label, tally)
    for remnant in {label.remnant for label in document.labels if label.label == "sluice"}:
        tally["recall"].append(remnant in agreements)
        tally["resolved"].append(agreements.get(remnant, 0) >= RIGHT_F1)


def _score_sluice(text: Prose, hit: dict[str, Any], label: Label, tally: Tally) -> float:
    ours = _places(text, ((piece["char_start"], piece["char_end"]) for piece in hit["antecedent_pieces"]))
    theirs = _places(text, label.antecedent or [])
    agreement = f1(ours, theirs)
    tally["precision"].append(1)
    tally["words"].append(agreement)
    tally["confidence"].append(hit["confidence"] or 0.0)
    if not theirs:
        tally["none"].append(not ours)
        return agreement
    labelled = "merger" if label.correlate else "sprouting"
    for measure in ("construction", f"{labelled} recall", f"{hit['construction']} precision"):
        tally[measure].append(hit["construction"] == labelled)
    if label.question:
        tally["question"].append(
            f1(*(multiset(_WORD.findall((q or "").lower())) for q in (hit["question"], label.question)))
        )
    return agreement


def _hits(folder: Path, out: Path, *options: str) -> dict[str, list[dict[str, Any]]]:
    run_job("mine", folder, out, "--parser", "spacy", *options)
    hits = defaultdict(list)
    for hit in tables.read(Location.of(out / "sluices")).to_pylist():
        hits[hit["doc_id"]].append(hit)
    return hits


def _tally(documents: dict[str, Document], hits: dict[str, list[dict[str, Any]]], genre: str) -> Tally:
    tally: Tally = defaultdict(list)
    for doc_id, document in documents.items():
        if genre in ("all", document.genre):
            score(document, hits[doc_id], tally)
    return tally


def _constructions(model: str, tally: Tally) -> list[str]:
    cells = [f"`{model}`", f"{fmean(tally['construction']):.1%} of {len(tally['construction'])}"]
    for name in CONSTRUCTIONS:
        cells += (f"{fmean(own):.1%} of {len(own)}" for own in (tally[f"{name} precision"], tally[f"{name} recall"]))
    return cells


def _quizzes(path: Path) -> str:
    quizzes = read_qa_examples(Location.of(path))
    glued = fmean(quiz.agreement(f"{quiz.lines[-1]} {quiz.lines[0]}") for quiz in quizzes)
    figures = dict.fromkeys(MODELS, 0.0)
    for model in MODELS:
        for quiz in quizzes:
            found = miner.resolve("\n".join(quiz.lines), model=model, parser="spacy")
            in_last_line = [s.question for s in found if s.question and s.context_before and not s.context_after]
            figures[model] += quiz.agreement(in_last_line[-1]) if in_last_line else 0
    ours = " and ".join(f"{figures[model] / len(quizzes):.3f} for `{model}`" for model in MODELS)
    return f"On {len(quizzes)} sluices it is {ours}, against {glued:.3f} for the sluice glued to the first line.\n"


def running_text(data: Path, work: Path) -> None:
    folder = data / RUNNING_DEV
    documents, rows, constructions = _documents(folder), [], []
    for model in MODELS:
        hits = _hits(folder, work / "out", "--model", model)
        constructions.append(_constructions(model, _tally(documents, hits, "all")))
        for genre in ("all", *sorted({document.genre for document in documents.values()})):
            tally = _tally(documents, hits, genre)
            error = calibration_gap(tally["confidence"], [words >= RIGHT_F1 for words in tally["words"]])
            means = (f"{fmean(tally[name]):.3f}" if tally[name] else "-" for name in MEASURES)
            rows.append(
                [f"`{model}`", genre, str(len(tally["recall"])), *means, f"{error:.3f}" if genre == "all" else ""]
            )
    suggested = _tally(documents, _hits(folder, work / "out", *FAST, "--min-probability", "0"), "all")
    note = f"\nThe suggester proposes {fmean(suggested['recall']):.1%} of these sluices.\n"
    header = ["model", "genre", "sluices", *MEASURES, "calibration error"]
    publish("accuracy.md", "running-text", markdown(header, rows) + note)
    header = ["model", "right", *(f"{name}: {measure}" for name in CONSTRUCTIONS for measure in MEASURES[:2])]
    publish("accuracy.md", "construction", markdown(header, constructions))
    publish("accuracy.md", "quizzes", _quizzes(data / QUIZZES))
