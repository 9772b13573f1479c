"""Measure `correlate_type`, `multiple`, `mismatch` and `speaker_change` of `best`, for docs/accuracy.md."""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import miner
from benchmarks.data import PASSAGES_DEV, RUNNING_DEV
from benchmarks.pages import markdown, publish, share
from benchmarks.running_text import CONSTRUCTIONS_DEV
from miner.antecedents.variables import CORRELATE_TYPES
from miner.formats.inputs import find_inputs
from miner.io.streams import json_lines
from miner.questions.question import MISMATCHES
from miner.training.labels.running_labels import SUFFIX, Label

# These are model-made labels. `character` is where the remnant starts, and an empty cell is null or false.
LABELS = Path(__file__).with_name("variables.csv")
_VALUES = {"correlate_type": CORRELATE_TYPES, "multiple": ("true",), "mismatch": MISMATCHES}
_TALK = {RUNNING_DEV: ("conversation",), PASSAGES_DEV: ("conversation", "meetings")}
_SPEAKERS = ("ANN: ", "BOB: ")
Row = dict[str, Any]


def _documents(folder: Path, genre: str = "*") -> dict[str, str]:
    files = find_inputs([str(path) for path in folder.glob(f"{genre}.jsonl*")])
    return {document["id"]: document["text"] for file in files for document in json_lines(file, Row)}


def _hits(documents: dict[str, str]) -> dict[tuple[str, int], Row]:
    """Return each hit under every character of its remnant."""
    rows = miner.resolve_many(documents, model="best", parser="spacy", progress=False).to_pylist()
    return {
        (row["doc_id"], character): row
        for row in rows
        for character in range(row["remnant_char_start"], row["remnant_char_end"])
    }


def _figures(pairs: list[tuple[bool, bool]]) -> list[str]:
    """Return the precision and the recall of a value, given for each sluice whether we and the label have it."""
    return [share([theirs for ours, theirs in pairs if ours]), share([ours for ours, theirs in pairs if theirs])]


def _labelled_rows(text: str, folder: Path) -> Iterator[list[str]]:
    hits = _hits(_documents(folder))
    labels = [label for label in csv.DictReader(LABELS.read_text().splitlines()) if label["text"] == text]
    found = [(hit, label) for label in labels if (hit := hits.get((label["doc_id"], int(label["character"]))))]
    for column, values in _VALUES.items():
        for value in values:
            pairs = [(str(hit[column]).lower() == value, label[column] == value) for hit, label in found]
            yield [f"`{column}`", f"`{value}`", text, *_figures(pairs)]


def _speaker_changes(folder: Path, genre: str) -> Iterator[tuple[bool, bool]]:
    """Yield our value and the true one for each labelled sluice that has an antecedent and is found."""
    documents = _documents(folder, genre)
    named = {
        doc_id: "\n".join(_SPEAKERS[n % 2] + turn for n, turn in enumerate(text.split("\n")))
        for doc_id, text in documents.items()
    }
    hits = _hits(named)
    for label in json_lines(find_inputs([f"{folder}{SUFFIX}"])[0], Label):
        if label.antecedent and label.doc_id in documents:
            turn, other = (documents[label.doc_id].count("\n", 0, at) for at in (label.wh[0], label.antecedent[0][0]))
            if hit := hits.get((label.doc_id, label.wh[0] + len(_SPEAKERS[0]) * (turn + 1))):
                yield bool(hit["speaker_change"]), turn % 2 != other % 2


def measure(data: Path) -> None:
    rows = [*_labelled_rows("passages", data / PASSAGES_DEV), *_labelled_rows("constructions", CONSTRUCTIONS_DEV)]
    changes = [
        pair for name, genres in _TALK.items() for genre in genres for pair in _speaker_changes(data / name, genre)
    ]
    rows.append(["`speaker_change`", "`true`", "conversations and meetings", *_figures(changes)])
    publish("accuracy.md", "variables", markdown(["column", "value", "text", "precision", "recall"], rows))
