"""The bundled passages that teach a marker rare constructions. To mend a kind of error, add some to cases.txt."""

import re
from collections import defaultdict
from dataclasses import replace
from importlib import resources

from miner.parsing.base import Parser
from miner.syntax.documents import Document
from miner.syntax.lexicon import WH_WORD
from miner.text.batch import TextBatch
from miner.text.texts import Text
from miner.training.labels.running_text import Label, marked_in
from miner.training.labels.windows import LabelledWindow

_MARK = re.compile(r"[\[\]{}<>]")
_NEVER_HELD_OUT = "cases"  # as a document id
_COPIES = 2  # so that a few cases weigh enough for a leaf of their own


def labelled(doc_id: str, case: str) -> tuple[str, list[Label]]:
    """A passage without its marks, and a label for each of its WH-words."""
    case = case.replace(" / ", "\n\n")
    text, places = _MARK.sub("", case), defaultdict(list)
    for earlier, mark in enumerate(_MARK.finditer(case)):
        places[mark[0]].append(mark.start() - earlier)
    pieces = [(start, end) for start, end in zip(places["{"], places["}"], strict=True) if start < end]
    antecedent = pieces if places["{"] else None
    correlate = next(zip(places["<"], places[">"], strict=True), None)
    return text, [
        Label(doc_id, word.span(), "sluice" if word.start() in places["["] else "no", None, antecedent, correlate)
        for word in WH_WORD.finditer(text.lower())
    ]


def marked_cases(parser: Parser) -> list[LabelledWindow]:
    lines = (resources.files("miner") / "bundled" / "cases.txt").read_text().splitlines()
    cases = {line: labelled(line, line) for line in lines if line and not line.startswith("#")}
    texts = [Text.of(Document(doc_id, "cases.txt", 0), text) for doc_id, (text, _) in cases.items()]
    marked = marked_in(TextBatch(texts, lambda: parser), {doc_id: labels for doc_id, (_, labels) in cases.items()})
    return _COPIES * [replace(each, doc_id=_NEVER_HELD_OUT) for each in marked]
