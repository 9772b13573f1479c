"""A sluice in its context, as the source spells it. Every display is made from this."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate, groupby
from typing import Any, NamedTuple

from miner.syntax.spelling import plain, written

Row = Mapping[str, Any]  # of the `sluices` table
Place = tuple[int, int, int]  # a sentence's number in its document, and some of its tokens
_VISIBLE = re.compile(r"\S")


class Segment(NamedTuple):
    text: str
    role: str | None = None  # "remnant", "antecedent", "correlate" or "speaker"


def context_of(row: Row) -> tuple[list[str], int]:
    """The tokens of a sluice's sentence among those around it, and the number of the first in its document."""
    before = row["context_before"].split("\n") if row["context_before"] else []
    after = row["context_after"].split("\n") if row["context_after"] else []
    return [*before, row["sentence_text"], *after], row["sentence"] - len(before)


def marks_of(row: Row) -> dict[str, list[Place]]:
    """In a table without pieces, the antecedent is the clause."""
    clause = {name: row[f"antecedent_{name}"] for name in ("sentence", "start", "end")}
    pieces = row.get("antecedent_pieces", [] if row["antecedent"] is None else [clause])
    correlate = row["antecedent_sentence"], row["correlate_start"], row["correlate_end"]
    return {
        "remnant": [(row["sentence"], row["remnant_start"], row["remnant_end"])],
        "antecedent": [(piece["sentence"], piece["start"], piece["end"]) for piece in pieces],
        "correlate": [] if row["correlate"] is None else [correlate],
    }


@dataclass(frozen=True)
class Quotation:
    """Its sentences go by their numbers in the document."""

    tokens: dict[int, list[str]]
    lines: dict[int, str]
    speakers: dict[int, str | None]
    marks: dict[str, list[Place]]

    @classmethod
    def of(cls, row: Row) -> "Quotation":
        """The first release stored only tokens, which are joined as a writer would join them."""
        sentences, first = context_of(row)
        tokens = {n: sentence.split(" ") for n, sentence in enumerate(sentences, first)}
        if "quote" in row:
            before = row["quote_before"].split("\n") if row["context_before"] else []
            lines = dict(zip(tokens, [*before, row["quote"], *row["quote_after"].split("\n")], strict=False))
        else:
            lines = {n: written(own) for n, own in tokens.items()}
        speakers = dict(zip(tokens, row.get("context_speakers") or [None] * len(tokens), strict=True))
        return cls(tokens, lines, speakers, marks_of(row))

    @property
    def home(self) -> range:
        """The sluice's own sentence."""
        ((n, _, _),) = self.marks["remnant"]
        return range(n, n + 1)

    @property
    def near(self) -> range:
        """The sentences from the antecedent to the sluice. Without an antecedent, the one before stands in."""
        numbers = [n for n, _, _ in self.marks["antecedent"]] or [max(self.home.start - 1, self.whole.start)]
        numbers.append(self.home.start)
        return range(min(numbers), max(numbers) + 1)

    @property
    def whole(self) -> range:
        return range(min(self.lines), max(self.lines) + 1)

    def characters(self, place: Place) -> tuple[int, int]:
        """In the sentence's line, which differs from its tokens only in spaces and in Penn's escapes."""
        n, start, end = place
        visible = [mark.start() for mark in _VISIBLE.finditer(self.lines[n])]
        edges = [0, *accumulate(len("".join(plain(token).split())) for token in self.tokens[n])]
        own = visible[edges[start] : edges[end]]
        return (own[0], own[-1] + 1) if own else (0, 0)

    def spelled(self, place: Place) -> str:
        start, end = self.characters(place)
        return self.lines[place[0]][start:end]

    def segments(self, sentences: range) -> list[Segment]:
        """Each turn has its speaker in front."""
        runs = []
        for n in sentences:
            speaker = self.speakers[n]
            if n > sentences.start:
                runs.append(Segment(" "))
            if speaker != (self.speakers[n - 1] if n > sentences.start else None):
                runs += [Segment(f"{speaker or '?'}:", "speaker"), Segment(" ")]
            runs += self._marked(n)
        return runs

    def bracketed(self, sentences: range) -> str:
        """ "The pump broke. Nobody knows [why]." """
        return "".join(f"[{text}]" if role == "remnant" else text for text, role in self.segments(sentences))

    def _marked(self, n: int) -> list[Segment]:
        roles: list[str | None] = [None] * len(self.lines[n])
        for role in ("antecedent", "correlate", "remnant"):
            for start, end in (self.characters(place) for place in self.marks[role] if place[0] == n):
                roles[start:end] = [role] * (end - start)
        runs = groupby(zip(self.lines[n], roles, strict=True), key=lambda pair: pair[1])
        return [Segment("".join(character for character, _ in own), role) for role, own in runs]
