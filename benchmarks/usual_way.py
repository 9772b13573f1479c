"""Read Annotated Gigaword with lxml, as a baseline for speed and as the tests' oracle for the byte scanner.

This module applies the same WH rules as the jobs, so any difference in the counts is a difference in reading.
"""

import gzip
from collections import Counter
from collections.abc import Iterator
from typing import IO, Any

from lxml import etree

from miner.detection.classify import find_phrases
from miner.detection.detector import are_overt, are_sluices, probabilities
from miner.detection.phrases import WH_TYPES
from miner.models.model_files import default_detector
from miner.syntax.lexicon import WH_FORMS
from miner.syntax.sentences import ParsedToken, Sentence, Sentences

_WH_WORDS = frozenset(WH_FORMS.split())


def documents(file: IO[bytes] | gzip.GzipFile) -> Iterator[tuple[str, list[Any]]]:
    """Yield each document's id and its <sentence> elements."""
    for _, document in etree.iterparse(file, tag="DOC", huge_tree=True):
        yield document.get("id"), document.findall("sentences/sentence")
        document.clear()
        while document.getprevious() is not None:
            del document.getparent()[0]


def sentence(element: Any) -> Sentence:
    edges: dict[int, tuple[int, str]] = {}
    for dep in element.iterfind("basic-dependencies/dep"):
        dependent = int(dep.findtext("dependent"))
        if edges.get(dependent, (-1,))[0] < 0:
            edges[dependent] = int(dep.findtext("governor")) - 1, dep.get("type")
    words = [
        ParsedToken(
            token.findtext("word").strip(),
            token.findtext("lemma", "").strip(),
            token.findtext("POS", "").strip(),
            *edges.get(number, (-1, "")),
            int(token.findtext("CharacterOffsetBegin") or -1),
            int(token.findtext("CharacterOffsetEnd") or -1),
        )
        for number, token in enumerate(element.iterfind("tokens/token"), 1)
    ]
    return Sentence.of(words, element.findtext("parse", ""))


def count(path: str) -> tuple[Counter[tuple[str, str]], int]:
    """Return the counts of a shard's overt WH-phrases by type and governor, and its number of sluices under `fast`."""
    overt: Counter[tuple[str, str]] = Counter()
    sluices = 0
    with gzip.open(path) as file:
        for _, elements in documents(file):
            for element in elements:
                if any((word.text or "").strip().lower() in _WH_WORDS for word in element.iter("word")):
                    s = sentence(element)
                    sentences = Sentences.of([s])
                    phrases = find_phrases(sentences.tokens, sentences.starts)
                    scores = probabilities(default_detector(), sentences, phrases)
                    counted = phrases[are_overt(phrases, scores)]
                    overt.update((WH_TYPES[p["wh"]], s.lemma(p["predicate"])) for p in counted)
                    sluices += int(are_sluices(phrases, scores).sum())
    return overt, sluices
