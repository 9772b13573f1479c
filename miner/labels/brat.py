"""Corrected brat files as labelled records. In their text, a sentence is a line of tokens."""

import re
from itertools import accumulate

from miner.encoding import decode
from miner.errors import MinerError
from miner.labels.records import Record, UnplacedError
from miner.reading.lines import lines
from miner.reading.streams import Source
from miner.sluices.window import Span


def token_places(sentences: list[str]) -> list[list[tuple[int, int]]]:
    """Each token's characters in the sentences joined by line breaks."""
    tokens = [sentence.split(" ") for sentence in sentences]
    ends = accumulate(len(token) + 1 for own in tokens for token in own)
    return [[(end - 1 - len(token), end - 1) for token, end in zip(own, ends, strict=False)] for own in tokens]


def read_brat(annotations: Source) -> Record:
    """Several Antecedent marks are the pieces of one antecedent."""
    name, where = annotations.location.name.removesuffix(".ann"), annotations.location
    text_file = where.parent / f"{name}.txt"
    if not text_file.exists():
        raise MinerError(f"{where} has no {text_file.name} beside it: keep the two together.")
    text = "\n".join(map(decode, lines(Source(text_file, text_file.name)))).rstrip(" \t\n")
    sentences = text.split("\n")
    places = token_places(sentences)
    marked: dict[str, list[list[Span]]] = {"Sluice": [], "Antecedent": []}
    month = None
    for number, line in enumerate(map(decode, lines(annotations)), 1):
        if date := re.match(r"#\d+\tAnnotatorNotes \S+\t(\d{4})-(\d\d)", line):
            month = date[1] + date[2]
        if not re.match(rf"T\d+\s+({'|'.join(marked)})\b", line):
            continue
        entity = re.fullmatch(r"T\d+\t(\w+) (\d+ \d+(?:;\d+ \d+)*)\t(.*)", line)
        ranges = [tuple(map(int, pair.split())) for pair in entity[2].split(";")] if entity else []
        if (
            not entity
            or " ".join(text[start:end] for start, end in ranges).split() != entity[3].split()
            or not entity[3].strip()
        ):
            raise MinerError(
                f"{where}, line {number}, does not match {text_file.name}: undo any edit of the text, or mark it again."
            )
        touched = (
            [i for i, (a, b) in enumerate(own) if a < end and start < b] for start, end in ranges for own in places
        )
        marked[entity[1]].append([Span(n % len(places), own[0], own[-1] + 1) for n, own in enumerate(touched) if own])
    if len(marked["Sluice"]) > 1:
        raise MinerError(
            f"{where} marks {len(marked['Sluice'])} sluices: keep one a file, so that its antecedent is clear."
        )
    if not marked["Sluice"]:
        raise UnplacedError("its Sluice mark was removed")
    gold = tuple(sorted(span for spans in marked["Antecedent"] for span in spans))
    tokens = [sentence.split(" ") if sentence else [] for sentence in sentences]
    return Record(name, tokens, marked["Sluice"][0][0], [gold], month=month, free_spans=True)
