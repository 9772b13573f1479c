"""This module reads the bundled passages with rare constructions. To fix a kind of error, add some to cases.txt."""

import re
from collections import defaultdict
from dataclasses import replace
from importlib import resources

from miner.parsing.base import Parser
from miner.syntax.documents import Document
from miner.syntax.lexicon import WH_WORD
from miner.text.batch import TextBatch
from miner.text.texts import Text
from miner.training.labels.running_text import Label, labelled_windows
from miner.training.labels.windows import LabelledWindow

_MARK = re.compile(r"[\[\]{}<>]")
_NEVER_HELD_OUT = "cases"  # a document id for which `is_held_out` is false
_COPIES = 2  # so that a few cases weigh enough to get a leaf in a tree


def labelled(doc_id: str, case: str) -> tuple[str, list[Label]]:
    """Return the text of a case such as "{<Someone> left}, but [who]?", and a label for each of its WH-words."""
    case = case.replace(" / ", "\n\n")
    text, offsets = _MARK.sub("", case), defaultdict(list)
    for marks_before, mark in enumerate(_MARK.finditer(case)):
        offsets[mark[0]].append(mark.start() - marks_before)
    pieces = [(start, end) for start, end in zip(offsets["{"], offsets["}"], strict=True) if start < end]
    antecedent = pieces if offsets["{"] else None
    correlate = next(zip(offsets["<"], offsets[">"], strict=True), None)
    return text, [
        Label(doc_id, word.span(), "sluice" if word.start() in offsets["["] else "no", None, antecedent, correlate)
        for word in WH_WORD.finditer(text.lower())
    ]


def marked_cases(parser: Parser) -> list[LabelledWindow]:
    lines = (resources.files("miner") / "bundled" / "cases.txt").read_text().splitlines()
    cases = {line: labelled(line, line) for line in lines if line and not line.startswith("#")}
    texts = [Text.of(Document(doc_id, "cases.txt", 0), text) for doc_id, (text, _) in cases.items()]
    windows = labelled_windows(
        TextBatch(texts, lambda: parser), {doc_id: labels for doc_id, (_, labels) in cases.items()}
    )
    return _COPIES * [replace(window, doc_id=_NEVER_HELD_OUT) for window in windows]
