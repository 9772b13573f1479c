"""The Santa Cruz and OpenSubtitles annotations as they were published. Both mark text, which has to be found again."""

import re
import unicodedata
from typing import Any

from miner.antecedents.window import Span
from miner.labels.records import Record, UnplacedError
from miner.parsing.base import straighten
from miner.syntax.spelling import plain, rough_tokens


def _squeezed(text: str) -> str:
    """Without the differences that tokenizing makes."""
    text = straighten(unicodedata.normalize("NFC", text))
    return "".join(re.sub(r"-[LR][RSC]B-|``?|''|\\[/*]", lambda match: plain(match[0]), text).split()).lower()


class _Context:
    def __init__(self, lines: list[str], at: int) -> None:
        lines = [unicodedata.normalize("NFC", line) for line in lines]  # else an accent becomes a token
        self.sentences = [line.split() if re.search(r" [.?!]( '')?$", line) else rough_tokens(line) for line in lines]
        self.at = at
        tokens = [(n, i, _squeezed(word)) for n, words in enumerate(self.sentences) for i, word in enumerate(words)]
        self.text = "".join(word for _, _, word in tokens)
        self.places = [(n, i) for n, i, word in tokens for _ in word]  # of each character

    def find(self, text: str, within: range | None = None, shunned: range = range(0)) -> range:
        """The characters of whole tokens that spell a text: the last in `within`, or the nearest to the sluice.

        A whole line comes before part of one: "Gate?" is not the end of "What gate?" if a line says just that.
        Of the rest, those that start in `shunned` come last.
        """
        wanted = _squeezed(text)
        found = [range(m.start(), m.start() + len(wanted)) for m in re.finditer(f"(?={re.escape(wanted)})", self.text)]
        found = [r for r in found if r and self._is_edge(r.start) and self._is_edge(r.stop)]
        if within is not None:
            found = [r for r in found if r.start in within][-1:]
        if not found:
            raise UnplacedError(f"{text!r} is not in its context")
        found = [r for r in found if self._fills_lines(r)] or [r for r in found if r.start not in shunned] or found
        return min(found, key=self._remoteness)

    def _remoteness(self, characters: range) -> tuple[float, int]:
        """From the sluice. The line before it is nearer than the line after; within a line, the later the nearer."""
        line, _ = self.places[characters.start]
        return abs(line - self.at + 0.4), -characters.start

    def _fills_lines(self, characters: range) -> bool:
        """Whether only punctuation, such as a speaker's dash, is left of the lines that they touch."""
        (first_line, first), (last_line, last) = self.places[characters[0]], self.places[characters[-1]]
        rest = self.sentences[first_line][:first] + self.sentences[last_line][last + 1 :]
        return not any(character.isalnum() for word in rest for character in plain(word))

    def _is_edge(self, c: int) -> bool:
        return c in (0, len(self.places)) or self.places[c] != self.places[c - 1]

    def own_sentence(self) -> range:
        own = [c for c, (n, _) in enumerate(self.places) if n == self.at]
        return range(own[0], own[-1] + 1) if own else range(0)

    def spans(self, characters: range) -> list[Span]:
        """One for each sentence that the characters touch."""
        places = [self.places[c] for c in characters]
        numbers = sorted({n for n, _ in places})
        return [Span(n, min(i for m, i in places if m == n), max(i for m, i in places if m == n) + 1) for n in numbers]


def santa_cruz(fields: dict[str, Any]) -> Record:
    if not fields.get("match"):
        raise UnplacedError("it has no `match`, and so no sluice")
    match, metadata = fields["match"], fields["metadata"]
    before, after = ([line["string"] for line in fields.get(side) or []] for side in ("before", "after"))
    context = _Context([*before, match["sentence"]["string"], *after], len(before))
    within = context.own_sentence()
    sluice, verb_phrase = match["sluice"]["string"], (match.get("govVP") or {}).get("string")
    if verb_phrase and _squeezed(sluice) in _squeezed(verb_phrase):
        within = context.find(verb_phrase, within)
    remnant = context.spans(context.find(sluice, within))[0]
    month = re.search(r"(?:19|20)\d\d[01]\d", str(metadata["file"]))
    return Record(
        "_".join(str(metadata[key]) for key in ("file", "line", "treeNode")),
        context.sentences,
        remnant,
        [_marked(context, annotation) for annotation in fields.get("annotations") or []],
        month=month[0] if month else None,
        free_spans=True,
    )


def _marked(context: _Context, annotation: dict[str, Any]) -> tuple[Span, ...]:
    """One annotator's antecedent."""
    spans = []
    for mark in annotation.get("tags", {}).get("Antecedent") or []:
        offsets = mark.get("offsets") or []
        for offset in [offsets] if isinstance(offsets, dict) else offsets:
            spans += context.spans(_characters(context, offset))
        if not offsets and mark.get("text"):
            spans += context.spans(context.find(mark["text"]))
    return tuple(sorted(spans))


def _characters(context: _Context, offset: dict[str, Any]) -> range:
    line, start, end = offset["lineText"], float(offset["start"]), float(offset["end"])
    if not (0 <= start < len(line) and start <= end):
        raise UnplacedError(f"characters {start:g} to {end:g} are not in {line!r}")
    start, end = int(start), int(min(end, len(line)))
    if _squeezed(line) and _squeezed(line) in context.text:
        return context.find(line)[len(_squeezed(line[:start])) : len(_squeezed(line[:end]))]
    return context.find(line[start:end])


def opensubtitles(fields: dict[str, Any], record_id: str) -> Record:
    lines = [line.strip() for line in fields["entire_sluice_utterance"].splitlines() if line.strip()]
    sluice = _squeezed(fields["sluice"])
    places = [n for n, line in enumerate(lines) if _squeezed(line) == sluice]
    places = places or [n for n, line in enumerate(lines) if sluice in _squeezed(line)]
    if not places:
        raise UnplacedError(f"{fields['sluice']!r} is not in its context")
    context = _Context(lines, min(places, key=lambda n: abs(len(lines) - 3 - n)))  # two lines follow a sluice
    wh_word = context.find(fields["features"]["type"], context.own_sentence())
    remnant, rest_of_line = context.spans(wh_word)[0], range(wh_word.start, context.own_sentence().stop)
    antecedent = (fields.get("antecedant") or "").strip()
    gold = tuple(context.spans(context.find(antecedent, shunned=rest_of_line))) if antecedent else ()
    return Record(record_id, context.sentences, remnant, [gold], free_spans=True)
