"""This module reads corrected brat files as labelled records. Each line of their text is a tokenized sentence."""

import re
from itertools import accumulate

from miner.antecedents.window import Span
from miner.errors import MinerError
from miner.io.locations import Location
from miner.io.streams import InputFile, lines
from miner.training.labels.records import CharacterSpan, LabelledRecord, UnplacedError


def token_offsets(sentences: list[str]) -> list[list[CharacterSpan]]:
    """Return, for each sentence, its tokens' character spans in the text that joins the sentences with line breaks."""
    tokenized = [sentence.split(" ") for sentence in sentences]
    starts = accumulate((len(token) + 1 for tokens in tokenized for token in tokens), initial=0)
    return [[(at, at + len(token)) for token, at in zip(tokens, starts, strict=False)] for tokens in tokenized]


def read_brat(file: InputFile) -> LabelledRecord:
    """Read one .ann file. Its Antecedent marks form one antecedent, and lines that a mark crosses form one sentence."""
    name, location = file.location.name.removesuffix(".ann"), file.location
    text_file = location.parent / f"{name}.txt"
    if not text_file.exists():
        raise MinerError(f"{location} has no {text_file.name} beside it: keep the two together.")
    text = "\n".join(lines(InputFile(text_file, text_file.name))).rstrip(" \t\n")
    annotations = list(lines(file))
    sluices, antecedents = (_marks(label, annotations, text, location) for label in ("Sluice", "Antecedent"))
    if len(sluices) > 1:
        raise MinerError(f"{location} marks {len(sluices)} sluices: keep one a file, so that its antecedent is clear.")
    if not sluices:
        raise UnplacedError("its Sluice mark was removed")
    remnant, pieces = sluices[0][0], [piece for mark in antecedents for piece in mark]
    for start, end in [remnant, *pieces]:
        text = text[:start] + text[start:end].replace("\n", " ") + text[end:]
    offsets = [[(start, end) for start, end in line if start < end] for line in token_offsets(text.split("\n"))]
    gold = tuple(sorted(_token_span(piece, offsets) for piece in pieces))
    sentences = [[text[start:end] for start, end in line] for line in offsets]
    month = _month(annotations, location)
    return LabelledRecord(name, sentences, _token_span(remnant, offsets), [gold], month=month, free_spans=True)


def _marks(label: str, annotations: list[str], text: str, location: Location) -> list[list[CharacterSpan]]:
    """Return the pieces of each mark that has this label."""
    marks = []
    for number, line in enumerate(annotations, 1):
        if not re.match(rf"T\d+\s+{label}\b", line):
            continue
        entity = re.fullmatch(r"T\d+\t\w+ (\d+ \d+(?:;\d+ \d+)*)\t(.*\S.*)", line)
        fragments = [(int(start), int(end)) for start, end in re.findall(r"(\d+) (\d+)", entity[1])] if entity else []
        if not entity or " ".join(text[start:end] for start, end in fragments).split() != entity[2].split():
            raise MinerError(
                f"{location}, line {number}, does not match its .txt file: undo any edit of the text, or mark it again."
            )
        marks.append(_join_fragments(fragments, text))
    return marks


def _join_fragments(fragments: list[CharacterSpan], text: str) -> list[CharacterSpan]:
    """Join the fragments that only white space separates, since brat cuts a mark at each line break."""
    pieces: list[CharacterSpan] = []
    for fragment in sorted(fragments):
        for word in re.compile(r"\S+").finditer(text, *fragment):
            start, end = word.span()
            if pieces and not text[pieces[-1][1] : start].strip():
                start, earlier_end = pieces.pop()
                end = max(end, earlier_end)
            pieces.append((start, end))
    return pieces


def _token_span(characters: CharacterSpan, offsets: list[list[CharacterSpan]]) -> Span:
    """Return the span of the tokens that overlap these characters."""
    start, end = characters
    overlapping = [(n, i) for n, line in enumerate(offsets) for i, (a, b) in enumerate(line) if a < end and start < b]
    (sentence, first), (_, last) = overlapping[0], overlapping[-1]
    return Span(sentence, first, last + 1)


def _month(annotations: list[str], location: Location) -> str | None:
    """Read the Month attribute, or else the date that the first release wrote in its first note on the sluice."""
    content, configuration = "\n".join(annotations), location.parent / "annotation.conf"
    if attribute := re.search(r"(?m)^A\d+\tMonth T\d+ (\w+)", content):
        return attribute[1] if attribute[1].isdecimal() else None
    if configuration.exists() and b"\nMonth\t" in configuration.read():
        return None
    note = re.search(r"(?m)^#1\tAnnotatorNotes T1\t(\d{4})-(\d\d)-\d\d \S", content)
    return note[1] + note[2] if note else None
