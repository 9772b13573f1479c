"""This module turns labels on running text into the windows that a model learns from."""

import zlib
from collections.abc import Sequence
from dataclasses import replace

import msgspec
import numpy as np

from miner.antecedents.window import Span, Window
from miner.detection.classify import COPULAR, find_phrases
from miner.detection.detector import cue_matrix
from miner.formats.inputs import find_inputs
from miner.io.streams import InputFile
from miner.jit import Array
from miner.pipeline.phrases import read_windows
from miner.pipeline.scan import excerpts_of
from miner.syntax import tag
from miner.syntax.documents import Document
from miner.text.batch import TextBatch
from miner.training.labels.records import CharacterSpan
from miner.training.labels.running_labels import (
    CONSTRUCTIONS,
    MINIMAL_PAIRS,
    Label,
    Labels,
    is_partial,
    labelled_batches,
)
from miner.training.labels.windows import LabelledWindow


def read_labelled_windows(file: InputFile, parser: str) -> list[LabelledWindow]:
    return [window for batch, labels in labelled_batches(file, parser) for window in _labelled_windows(batch, labels)]


def read_constructions(parser: str) -> list[LabelledWindow]:
    """Read the bundled passages. None is held out, since a model is calibrated on real text."""
    windows = [window for file in find_inputs(CONSTRUCTIONS) for window in read_labelled_windows(file, parser)]
    pairs = read_labelled_windows(find_inputs([MINIMAL_PAIRS])[0], parser)
    windows += [replace(window, teaches_encoder=False) for window in pairs]
    return [replace(window, is_held_out=False) for window in windows]


def _is_held_out(document: Document) -> bool:
    """Hold out a tenth of the documents. Those of one `group`, such as the passages of a book, stay together."""
    return zlib.crc32(document.meta.get("group", document.doc_id).encode()) % 10 == 0


def _labelled_windows(batch: TextBatch, labels: Labels) -> list[LabelledWindow]:
    """Return a window for every WH-phrase that is labelled or suggested, except those that are doubtful or unknown."""
    with_label = [
        first + text.sentence_at(label.wh[0])
        for text, first in zip(batch.texts, batch.firsts.tolist(), strict=False)
        for label in labels[text.document.doc_id]
    ]
    suggested = np.array(excerpts_of(batch, None, prefilter=True).selected, int)
    is_known = np.array([not is_partial(document) for document in batch.documents], bool)
    numbers = np.union1d(suggested[is_known[batch.document_indices(suggested)]], np.array(with_label, int))
    sentences = batch.read(numbers)
    phrases = find_phrases(sentences.tokens, sentences.starts)
    phrases = phrases[phrases["leader"] == np.arange(len(phrases))]
    selected = []
    for phrase, cues in zip(phrases, cue_matrix(sentences, phrases), strict=True):
        number, sentence = int(numbers[phrase["sentence"]]), sentences[phrase["sentence"]]
        document = batch.documents[batch.document_indices(np.array(number))]
        label = _label_of(labels[document.doc_id], sentence.tokens[phrase["start"] : phrase["end"]])
        if label and label.label == "doubtful":
            if phrase["kind"] != COPULAR:
                continue
            label = msgspec.structs.replace(label, label="no")  # "That's why" is listed among the look-alikes
        if label or (phrase["is_suggested"] and not is_partial(document)):
            remnant = Span(number, int(phrase["start"]), int(phrase["end"]))
            selected.append((document, sentence, remnant, label, cues if phrase["is_suggested"] else None))
    # Parsing every suggestion's context would take long, and only labelled and held-out ones need it.
    remnants = [remnant for document, _, remnant, label, _ in selected if label or _is_held_out(document)]
    contexts = dict(zip(remnants, read_windows(batch, remnants, None), strict=True))
    windows = []
    for document, sentence, remnant, label, cues in selected:
        context = contexts.get(remnant)
        window = context.window if context else Window.of([sentence], remnant._replace(sentence=0), [])
        no_sluice = LabelledWindow(document.doc_id, window, False, cues=cues, teaches_encoder=bool(label))
        no_sluice = replace(no_sluice, is_partial=is_partial(document), is_held_out=_is_held_out(document))
        windows.append(_as_sluice(no_sluice, label) if label and label.label == "sluice" else no_sluice)
    return windows


def _label_of(labels: list[Label], tokens: Array) -> Label | None:
    """Return the most positive label on these tokens, since "when and where" may have one for each WH-word."""
    inside = [label for label in labels if tokens["begin"][0] <= label.wh[0] < tokens["end"][-1]]
    return min(inside, key=lambda label: ("sluice", "doubtful", "no").index(label.label), default=None)


def _as_sluice(labelled: LabelledWindow, label: Label) -> LabelledWindow:
    window = labelled.window
    words = None if label.antecedent is None else _antecedent_tokens(window, label.antecedent)
    correlate = tuple(_tokens_within(window, [label.correlate] if label.correlate else []).tolist())
    return replace(
        labelled, is_sluice=True, words=words, correlate=correlate, is_reprise=label.reprise, question=label.question
    )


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
