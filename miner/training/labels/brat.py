"""Corrected brat files as labelled records. In their text, a sentence is a line of tokens."""

import re
from itertools import accumulate

from miner.antecedents.window import Span
from miner.errors import MinerError
from miner.io.locations import Location
from miner.io.streams import InputFile, lines
from miner.training.labels.records import Record, UnplacedError

Stretch = tuple[int, int]  # characters of the text


def token_places(sentences: list[str]) -> list[list[Stretch]]:
    """Each token's characters in the sentences joined by line breaks."""
    tokens = [sentence.split(" ") for sentence in sentences]
    ends = accumulate(len(token) + 1 for own in tokens for token in own)
    return [[(end - 1 - len(token), end - 1) for token, end in zip(own, ends, strict=False)] for own in tokens]


def read_brat(file: InputFile) -> Record:
    """Several Antecedent marks are the pieces of one antecedent. Lines that a mark runs across are one sentence."""
    name, where = file.location.name.removesuffix(".ann"), file.location
    text_file = where.parent / f"{name}.txt"
    if not text_file.exists():
        raise MinerError(f"{where} has no {text_file.name} beside it: keep the two together.")
    text = "\n".join(lines(InputFile(text_file, text_file.name))).rstrip(" \t\n")
    annotations = list(lines(file))
    sluices, antecedents = (_marks(label, annotations, text, where) for label in ("Sluice", "Antecedent"))
    if len(sluices) > 1:
        raise MinerError(f"{where} marks {len(sluices)} sluices: keep one a file, so that its antecedent is clear.")
    if not sluices:
        raise UnplacedError("its Sluice mark was removed")
    remnant, pieces = sluices[0][0], [stretch for mark in antecedents for stretch in mark]
    for start, end in [remnant, *pieces]:
        text = text[:start] + text[start:end].replace("\n", " ") + text[end:]
    places = [[(start, end) for start, end in own if start < end] for own in token_places(text.split("\n"))]
    gold = tuple(sorted(_span(piece, places) for piece in pieces))
    tokens = [[text[start:end] for start, end in own] for own in places]
    return Record(name, tokens, _span(remnant, places), [gold], month=_month(annotations, where), free_spans=True)


def _marks(label: str, annotations: list[str], text: str, where: Location) -> list[list[Stretch]]:
    marks = []
    for number, line in enumerate(annotations, 1):
        if not re.match(rf"T\d+\s+{label}\b", line):
            continue
        entity = re.fullmatch(r"T\d+\t\w+ (\d+ \d+(?:;\d+ \d+)*)\t(.*\S.*)", line)
        fragments = [(int(start), int(end)) for start, end in re.findall(r"(\d+) (\d+)", entity[1])] if entity else []
        if not entity or " ".join(text[start:end] for start, end in fragments).split() != entity[2].split():
            raise MinerError(
                f"{where}, line {number}, does not match its .txt file: undo any edit of the text, or mark it again."
            )
        marks.append(_stretches(fragments, text))
    return marks


def _stretches(fragments: list[Stretch], text: str) -> list[Stretch]:
    """brat cuts a mark into fragments at each line break. Only words between two fragments keep them apart."""
    stretches: list[Stretch] = []
    for first, last in sorted(fragments):
        for word in re.compile(r"\S+").finditer(text, first, last):
            start, end = word.span()
            if stretches and not text[stretches[-1][1] : start].strip():
                start, earlier_end = stretches.pop()
                end = max(end, earlier_end)
            stretches.append((start, end))
    return stretches


def _span(stretch: Stretch, places: list[list[Stretch]]) -> Span:
    """The tokens that a stretch touches."""
    start, end = stretch
    touched = [(n, i) for n, own in enumerate(places) for i, (a, b) in enumerate(own) if a < end and start < b]
    (sentence, first), (_, last) = touched[0], touched[-1]
    return Span(sentence, first, last + 1)


def _month(annotations: list[str], where: Location) -> str | None:
    """From our Month attribute. The first release had none, and wrote the date in the first note on the sluice."""
    content, configuration = "\n".join(annotations), where.parent / "annotation.conf"
    if attribute := re.search(r"(?m)^A\d+\tMonth T\d+ (\w+)", content):
        return attribute[1] if attribute[1].isdecimal() else None
    if configuration.exists() and b"\nMonth\t" in configuration.read():
        return None
    note = re.search(r"(?m)^#1\tAnnotatorNotes T1\t(\d{4})-(\d\d)-\d\d \S", content)
    return note[1] + note[2] if note else None
