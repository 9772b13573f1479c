"""This module reads labels on running text, with their documents: NAME.labels.jsonl labels the folder NAME."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib import resources
from typing import Literal

import msgspec

from miner.errors import DOUBTFUL, OVER_LIMIT, UNPUNCTUATED, MinerError
from miner.formats.base import ReadOptions
from miner.formats.inputs import find_inputs
from miner.formats.reading import read_corpus
from miner.io.locations import Location
from miner.io.outputs import files_in
from miner.io.streams import InputFile, json_lines
from miner.syntax.documents import Document
from miner.syntax.lexicon import WH_WORD
from miner.text.batch import TextBatch
from miner.text.texts import Text
from miner.training.labels.records import CharacterSpan

SUFFIX = ".labels.jsonl"
_HARMLESS = (DOUBTFUL, OVER_LIMIT, UNPUNCTUATED)  # problems that mining would have with the same text
_BUNDLED = resources.files("miner") / "bundled" / "constructions"
# These invented passages teach every model the constructions that are rare in running text.
CONSTRUCTIONS = [str(_BUNDLED / f"{name}{SUFFIX}") for name in ("train", "more")]
# The detector's trees need many similar sentences to learn such a construction. The encoder does not see these.
MINIMAL_PAIRS = str(_BUNDLED / f"pairs{SUFFIX}")


class Label(msgspec.Struct):
    doc_id: str
    wh: CharacterSpan
    label: Literal["sluice", "no", "doubtful"]
    remnant: CharacterSpan | None = None
    antecedent: list[CharacterSpan] | None = None
    correlate: CharacterSpan | None = None
    question: str | None = None
    reprise: bool | None = None


Labels = dict[str, list[Label]]  # by document id


def files_of(label_files: Sequence[str]) -> list[Location]:
    """Return the files of labels, and those of their documents."""
    return files_in([*label_files, *(name.removesuffix(SUFFIX) for name in label_files)])


def is_partial(document: Document) -> bool:
    """Return whether the document's unlabelled WH-words are unknown. Otherwise they count as no sluices."""
    return document.meta.get("partial", "").lower() == "true"


def labelled_batches(file: InputFile, parser: str) -> Iterator[tuple[TextBatch, Labels]]:
    """Yield each batch of a label file's documents with its labels, and check that they match."""
    if not file.name.endswith(SUFFIX):
        raise MinerError(f"{file.location} must be named NAME{SUFFIX}, after the folder NAME that holds its documents.")
    labels, folder = defaultdict(list), str(file.location).removesuffix(SUFFIX)
    for label in json_lines(file, Label):
        labels[label.doc_id].append(label)
    seen: set[str] = set()
    for batch in read_corpus(find_inputs([folder]), ReadOptions(parser=parser)):
        if faults := [problem for problem in batch.problems if problem.reason not in _HARMLESS]:
            raise MinerError(f"{faults[0].file_name} cannot be read whole: {faults[0].detail}")
        if not isinstance(batch, TextBatch):
            raise MinerError(f"{folder} is parsed already, and labels count characters: give the documents as text.")
        for document in batch.documents:
            if document.doc_id in seen and document.doc_id in labels:
                raise MinerError(f"{folder} has two documents with the labelled id {document.doc_id!r}: rename one.")
            seen.add(document.doc_id)
        yield batch, {t.document.doc_id: _placed(t, labels.get(t.document.doc_id, [])) for t in batch.texts}
    if missing := labels.keys() - seen:
        raise MinerError(f"{file.location} labels the document {min(missing)!r}, which is not in {folder}: add it.")


def _placed(text: Text, labels: list[Label]) -> list[Label]:
    """Return the labels that stand on a WH-word. One that says "no" may stand in markup, such as a link's address."""
    placed = []
    for label in labels:
        word, remnant = text.prose.between(*label.wh), text.prose.between(*(label.remnant or (0, 0)))
        if WH_WORD.match(word.lower()) or (remnant.startswith(word) and WH_WORD.search(remnant.lower())):
            placed.append(label)
        elif label.label != "no":
            place = f"characters {label.wh[0]} to {label.wh[1]} of the document {label.doc_id!r}"
            raise MinerError(f"A label's `wh`, {place}, is no WH-word: count characters from 0 in its `text`.")
    return placed
