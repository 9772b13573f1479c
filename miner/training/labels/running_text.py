"""This module reads labels on running text: a NAME.labels.jsonl for the folder NAME, and the bundled cases."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from importlib import resources
from typing import Literal

import msgspec
import numpy as np

from miner.antecedents.window import Span, Window
from miner.detection.classify import COPULAR, find_phrases
from miner.detection.detector import cue_matrix
from miner.errors import OVER_LIMIT, UNPUNCTUATED, MinerError
from miner.formats.base import ReadOptions
from miner.formats.inputs import find_inputs
from miner.formats.reading import read_corpus
from miner.io.streams import InputFile, json_lines
from miner.jit import Array
from miner.parsing.base import Parser
from miner.pipeline.phrases import read_windows
from miner.syntax import tag
from miner.syntax.documents import Document
from miner.syntax.lexicon import WH_WORD
from miner.text.batch import TextBatch
from miner.text.texts import Text
from miner.training.labels.records import CharacterSpan
from miner.training.labels.windows import LabelledWindow, is_held_out

SUFFIX = ".labels.jsonl"
_CASE_MARK = re.compile(r"[\[\]{}<>]")
_CASES_ID = "cases"  # a document id that is never held out
_CASE_COPIES = 2  # so that a few cases weigh enough to get a leaf in a tree


class Label(msgspec.Struct):
    doc_id: str
    wh: CharacterSpan
    label: Literal["sluice", "no", "doubtful"]
    remnant: CharacterSpan | None = None
    antecedent: list[CharacterSpan] | None = None
    correlate: CharacterSpan | None = None
    question: str | None = None


def read_running_labels(file: InputFile) -> dict[str, list[Label]]:
    """Return the labels by document id."""
    labels = defaultdict(list)
    for label in json_lines(file, Label):
        labels[label.doc_id].append(label)
    return dict(labels)


def read_labelled_windows(file: InputFile, parser: str) -> list[LabelledWindow]:
    """Read a file of labels and its documents, check that they match, and return the labelled windows."""
    if not file.name.endswith(SUFFIX):
        raise MinerError(f"{file.location} must be named NAME{SUFFIX}, after the folder NAME that holds its documents.")
    labels, folder = read_running_labels(file), str(file.location).removesuffix(SUFFIX)
    windows, missing = [], set(labels)
    for batch in read_corpus(find_inputs([folder]), ReadOptions(parser=parser)):
        if faults := [problem for problem in batch.problems if problem.reason not in (OVER_LIMIT, UNPUNCTUATED)]:
            raise MinerError(f"{faults[0].file_name} cannot be read whole: {faults[0].detail}")
        if not isinstance(batch, TextBatch):
            raise MinerError(f"{folder} is parsed already, and labels count characters: give the documents as text.")
        for text in batch.texts:
            _check_offsets(text, labels.get(text.document.doc_id, []))
        windows += _labelled_windows(batch, labels)
        missing -= {document.doc_id for document in batch.documents}
    if missing:
        raise MinerError(f"{file.location} labels the document {min(missing)!r}, which is not in {folder}: add it.")
    return windows


def _check_offsets(text: Text, labels: list[Label]) -> None:
    for label in labels:
        if not WH_WORD.match(text.text[slice(*map(text.prose.index_of, label.wh))].lower()):
            place = f"characters {label.wh[0]} to {label.wh[1]} of the document {label.doc_id!r}"
            raise MinerError(f"A label's `wh`, {place}, is no WH-word: count characters from 0 in its `text`.")


def read_cases(parser: Parser) -> list[LabelledWindow]:
    """Read the bundled passages that teach rare constructions. To fix a kind of error, add some to cases.txt."""
    lines = (resources.files("miner") / "bundled" / "cases.txt").read_text().splitlines()
    cases = {line: parse_case(line, line) for line in lines if line and not line.startswith("#")}
    texts = [Text.of(Document(doc_id, "cases.txt", 0), text) for doc_id, (text, _) in cases.items()]
    labels = {doc_id: case_labels for doc_id, (_, case_labels) in cases.items()}
    windows = _labelled_windows(TextBatch(texts, lambda: parser), labels)
    return _CASE_COPIES * [replace(window, doc_id=_CASES_ID) for window in windows]


def parse_case(doc_id: str, case: str) -> tuple[str, list[Label]]:
    """Return the text of a case such as "{<Someone> left}, but [who]?", and a label for each of its WH-words."""
    case = case.replace(" / ", "\n\n")
    text, offsets = _CASE_MARK.sub("", case), defaultdict(list)
    for marks_before, mark in enumerate(_CASE_MARK.finditer(case)):
        offsets[mark[0]].append(mark.start() - marks_before)
    pieces = [(start, end) for start, end in zip(offsets["{"], offsets["}"], strict=True) if start < end]
    antecedent = pieces if offsets["{"] else None
    correlate = next(zip(offsets["<"], offsets[">"], strict=True), None)
    return text, [
        Label(doc_id, word.span(), "sluice" if word.start() in offsets["["] else "no", None, antecedent, correlate)
        for word in WH_WORD.finditer(text.lower())
    ]


def _labelled_windows(batch: TextBatch, labels: dict[str, list[Label]]) -> list[LabelledWindow]:
    """Return a window for every WH-phrase that is labelled or suggested, except the doubtful ones."""
    with_label = [
        first + text.sentence_at(label.wh[0])
        for text, first in zip(batch.texts, batch.firsts.tolist(), strict=False)
        for label in labels.get(text.document.doc_id, [])
    ]
    numbers = np.union1d(batch.with_possible_sluice(), np.array(with_label, int))
    sentences = batch.read(numbers)
    phrases = find_phrases(sentences.tokens, sentences.starts)
    phrases = phrases[phrases["leader"] == np.arange(len(phrases))]
    selected = []
    for phrase, cues in zip(phrases, cue_matrix(sentences, phrases), strict=True):
        number, sentence = int(numbers[phrase["sentence"]]), sentences[phrase["sentence"]]
        doc_id = batch.documents[batch.document_indices(np.array(number))].doc_id
        label = _label_of(labels.get(doc_id, []), sentence.tokens[phrase["word"] : phrase["end"]])
        if label and label.label == "doubtful":
            if phrase["kind"] != COPULAR:
                continue
            label = msgspec.structs.replace(label, label="no")  # "That's why" is listed among the look-alikes
        if label or phrase["is_suggested"]:
            remnant = Span(number, int(phrase["start"]), int(phrase["end"]))
            selected.append((doc_id, sentence, remnant, label, cues if phrase["is_suggested"] else None))
    # Parsing every suggestion's context would take long, and only labelled and held-out ones need it.
    remnants = [remnant for doc_id, _, remnant, label, _ in selected if label or is_held_out(doc_id)]
    contexts = dict(zip(remnants, read_windows(batch, remnants, None), strict=True))
    windows = []
    for doc_id, sentence, remnant, label, cues in selected:
        context = contexts.get(remnant)
        window = context.window if context else Window.of([sentence], remnant._replace(sentence=0), [])
        windows.append(_with_label(label, doc_id, window, cues))
    return windows


def _label_of(labels: list[Label], tokens: Array) -> Label | None:
    """Return the most positive label on these tokens, since "when and where" may have one for each WH-word."""
    inside = [label for label in labels if tokens["begin"][0] <= label.wh[0] < tokens["end"][-1]]
    return min(inside, key=lambda label: ("sluice", "doubtful", "no").index(label.label), default=None)


def _with_label(label: Label | None, doc_id: str, window: Window, cues: Array | None) -> LabelledWindow:
    if not label or label.label == "no":
        return LabelledWindow(doc_id, window, False, cues=cues, has_label=bool(label))
    words = None if label.antecedent is None else _antecedent_tokens(window, label.antecedent)
    correlate = tuple(_tokens_within(window, [label.correlate] if label.correlate else []).tolist())
    return LabelledWindow(doc_id, window, True, words, correlate, cues)


def _antecedent_tokens(window: Window, pieces: Sequence[CharacterSpan]) -> tuple[int, ...] | None:
    """Return the pieces' tokens in their main sentence, without edge punctuation; None if outside the window."""
    tokens = _tokens_within(window, pieces)
    words = tokens[window.flat.tokens["tag"][tokens] & tag.PUNCTUATION == 0]
    if not len(words):
        return None if pieces else ()
    sentences = np.searchsorted(window.flat.starts, words, side="right")
    main = words[sentences == np.bincount(sentences).argmax()]
    return tuple(tokens[(tokens >= main[0]) & (tokens <= main[-1])].tolist())


def _tokens_within(window: Window, pieces: Sequence[CharacterSpan]) -> Array:
    tokens = window.flat.tokens
    inside = np.zeros(len(tokens), bool)
    for start, end in pieces:
        inside |= (tokens["begin"] < end) & (tokens["end"] > start)
    return np.flatnonzero(inside)
