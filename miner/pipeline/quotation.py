"""Quote a sluice in its context, as the source spells it. Every display of a sluice is made from a Quotation."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate, count, groupby, pairwise
from typing import Any, NamedTuple

from miner.syntax.spelling import detokenize, unescape_token
from miner.text.tokenizer import rough_tokens

SluiceRow = Mapping[str, Any]  # a row of the `sluices` table, or a look-alike under the same column names
_TokenSpan = tuple[int, int, int]  # a sentence's number in its document, and the start and end of tokens in it
_NON_SPACE = re.compile(r"\S")


class Segment(NamedTuple):
    text: str
    role: str | None = None  # "remnant", "antecedent", "correlate" or "speaker"


def context_of(row: SluiceRow) -> dict[int, str]:
    """Return the tokenized sentences of a sluice's context, its own included, by their numbers in the document."""
    before, after = _tokenized_context(row, "before"), _tokenized_context(row, "after")
    numbers = row.get("context_sentences") or count(row["sentence"] - len(before))  # older runs have no threads
    if not before and next(iter(row.get("context_sentences") or ()), row["sentence"]) != row["sentence"]:
        before = [""]  # The one sentence before it was skipped.
    return dict(zip(numbers, [*before, row["sentence_text"], *after], strict=False))


def _tokenized_context(row: SluiceRow, side: str) -> list[str]:
    """Return the sentences on one side. A look-alike's were never parsed, so they are tokenized here."""
    if (tokenized := row.get(f"context_{side}")) is not None:
        return tokenized.split("\n") if tokenized else []
    # A token must be as long as its text, so what looks like one of Penn's escapes is taken apart.
    sentences = map(rough_tokens, filter(None, row[f"quote_{side}"].split("\n")))
    return [" ".join(t if unescape_token(t) == t else " ".join(t) for t in tokens) for tokens in sentences]


def spans_by_role(row: SluiceRow) -> dict[str, list[_TokenSpan]]:
    """Return the spans of the remnant, antecedent and correlate. Without `antecedent_pieces`, the clause stands in."""
    clause = {name: row.get(f"antecedent_{name}") for name in ("sentence", "start", "end")}
    pieces = [] if row.get("antecedent") is None else row.get("antecedent_pieces") or [clause]
    return {
        "remnant": [(row["sentence"], row["remnant_start"], row["remnant_end"])],
        "antecedent": [(piece["sentence"], piece["start"], piece["end"]) for piece in pieces],
        "correlate": [(row["antecedent_sentence"], row["correlate_start"], row["correlate_end"])]
        if row.get("correlate")
        else [],
    }


@dataclass(frozen=True)
class Quotation:
    """A Quotation holds the tokens, text and speaker of each sentence, by its number in the document."""

    tokens: dict[int, list[str]]
    texts: dict[int, str]
    speakers: dict[int, str | None]
    spans: dict[str, list[_TokenSpan]]  # by role

    @classmethod
    def of(cls, row: SluiceRow) -> "Quotation":
        tokens = {n: sentence.split(" ") for n, sentence in context_of(row).items()}
        if row.get("quote") is not None:
            before = row["quote_before"].split("\n") if next(iter(tokens)) != row["sentence"] else []
            texts = dict(zip(tokens, [*before, row["quote"], *row["quote_after"].split("\n")], strict=False))
        else:  # The first release stored only tokens.
            texts = {n: detokenize(sentence) for n, sentence in tokens.items()}
        speakers = dict(zip(tokens, row.get("context_speakers") or [None] * len(tokens), strict=True))
        return cls(tokens, texts, speakers, spans_by_role(row))

    @property
    def sluice_sentence(self) -> list[int]:
        return [sentence for sentence, _, _ in self.spans["remnant"]]

    @property
    def minimal_context(self) -> list[int]:
        """Return the sentences from the antecedent to the sluice. Without an antecedent, start one sentence earlier."""
        (sluice,) = self.sluice_sentence
        antecedent = [n for n, _, _ in self.spans["antecedent"]] or [n for n in self.texts if n < sluice][-1:]
        return [n for n in self.texts if min([sluice, *antecedent]) <= n <= max([sluice, *antecedent])]

    @property
    def full_context(self) -> list[int]:
        return list(self.texts)

    def text_of(self, span: _TokenSpan) -> str:
        start, end = self._character_offsets(span)
        return self.texts[span[0]][start:end]

    def segments(self, sentences: list[int]) -> list[Segment]:
        """Return the sentences' text, split wherever the role changes. Each turn starts with its speaker."""
        segments, previous_speaker = [], None
        for n in sentences:
            speaker = self.speakers[n]
            if n > sentences[0]:
                segments.append(Segment(" "))
            if speaker != previous_speaker:
                segments += [Segment(f"{speaker or '?'}:", "speaker"), Segment(" ")]
            segments += self._sentence_segments(n)
            previous_speaker = speaker
        return segments

    def bracketed(self, sentences: list[int]) -> str:
        """Return the sentences with the remnant in brackets, as in `Nobody knows [why].`"""
        return "".join(f"[{text}]" if role == "remnant" else text for text, role in self.segments(sentences))

    def token_offsets(self, n: int) -> list[tuple[int, int]]:
        """Locate a sentence's tokens in its text, which differs from them only in spaces and in Penn's escapes."""
        non_spaces = [match.start() for match in _NON_SPACE.finditer(self.texts[n])]
        edges = [0, *accumulate(len("".join(unescape_token(token).split())) for token in self.tokens[n])]
        offsets = [(0, 0)]
        for start, end in pairwise(edges):
            characters = non_spaces[start:end]
            offsets.append((characters[0], characters[-1] + 1) if characters else (offsets[-1][1], offsets[-1][1]))
        return offsets[1:]

    def _character_offsets(self, span: _TokenSpan) -> tuple[int, int]:
        n, start, end = span
        offsets = self.token_offsets(n)[start:end]
        return (offsets[0][0], offsets[-1][1]) if offsets else (0, 0)

    def _sentence_segments(self, n: int) -> list[Segment]:
        roles: list[str | None] = [None] * len(self.texts[n])
        for role in ("antecedent", "correlate", "remnant"):  # Where spans overlap, the later role wins.
            for start, end in (self._character_offsets(span) for span in self.spans[role] if span[0] == n):
                roles[start:end] = [role] * (end - start)
        runs = groupby(zip(self.texts[n], roles, strict=True), key=lambda pair: pair[1])
        return [Segment("".join(character for character, _ in run), role) for role, run in runs]
