"""This module reads the published Santa Cruz and OpenSubtitles annotations, which mark strings and not tokens."""

import re
import unicodedata
from typing import Any

from miner.antecedents.window import Span
from miner.text.tokenizer import rough_tokens
from miner.training.labels.finding import TokenFinder, search_key
from miner.training.labels.records import LabelledRecord, UnplacedError

_TOKENIZED_END = re.compile(r" [.?!]( '')?$")
_LINES_AFTER_SLUICE = 2  # in an OpenSubtitles record


def _context(lines: list[str], sluice_line: int) -> TokenFinder:
    lines = [unicodedata.normalize("NFC", line) for line in lines]  # else an accent becomes a token
    sentences = [line.split() if _TOKENIZED_END.search(line) else rough_tokens(line) for line in lines]
    return TokenFinder(sentences, sluice_line)


def santa_cruz(fields: dict[str, Any]) -> LabelledRecord:
    if not fields.get("match"):
        raise UnplacedError("it has no `match`, and so no sluice")
    match, metadata = fields["match"], fields["metadata"]
    before, after = ([line["string"] for line in fields.get(side) or []] for side in ("before", "after"))
    context = _context([*before, match["sentence"]["string"], *after], len(before))
    within = context.sluice_sentence_range()
    sluice, verb_phrase = match["sluice"]["string"], (match.get("govVP") or {}).get("string")
    if verb_phrase and search_key(sluice) in search_key(verb_phrase):
        within = context.find(verb_phrase, within)
    remnant = context.spans(context.find(sluice, within))[0]
    record_id = "_".join(str(metadata[key]) for key in ("file", "line", "treeNode"))
    antecedents = [_antecedent(context, annotation) for annotation in fields.get("annotations") or []]
    date = re.search(r"(?:19|20)\d\d[01]\d", str(metadata["file"]))
    month = date[0] if date else None
    return LabelledRecord(record_id, context.sentences, remnant, antecedents, month=month, free_spans=True)


def _antecedent(context: TokenFinder, annotation: dict[str, Any]) -> tuple[Span, ...]:
    spans = []
    for mark in annotation.get("tags", {}).get("Antecedent") or []:
        offsets = mark.get("offsets") or []
        for offset in [offsets] if isinstance(offsets, dict) else offsets:
            spans += context.spans(_characters(context, offset))
        if not offsets and mark.get("text"):
            spans += context.spans(context.find(mark["text"]))
    return tuple(sorted(spans))


def _characters(context: TokenFinder, offset: dict[str, Any]) -> range:
    line, start, end = offset["lineText"], float(offset["start"]), float(offset["end"])
    if not (0 <= start < len(line) and start <= end):
        raise UnplacedError(f"characters {start:g} to {end:g} are not in {line!r}")
    start, end = int(start), int(min(end, len(line)))
    if search_key(line) and search_key(line) in context.text:
        return context.find(line)[len(search_key(line[:start])) : len(search_key(line[:end]))]
    return context.find(line[start:end])


def opensubtitles(fields: dict[str, Any], record_id: str) -> LabelledRecord:
    lines = [line.strip() for line in fields["entire_sluice_utterance"].splitlines() if line.strip()]
    sluice = search_key(fields["sluice"])
    matching_lines = [n for n, line in enumerate(lines) if search_key(line) == sluice]
    matching_lines = matching_lines or [n for n, line in enumerate(lines) if sluice in search_key(line)]
    if not matching_lines:
        raise UnplacedError(f"{fields['sluice']!r} is not in its context")
    expected_line = len(lines) - 1 - _LINES_AFTER_SLUICE
    context = _context(lines, min(matching_lines, key=lambda n: abs(n - expected_line)))
    wh_word = context.find(fields["features"]["type"], context.sluice_sentence_range())
    remnant, rest_of_line = context.spans(wh_word)[0], range(wh_word.start, context.sluice_sentence_range().stop)
    antecedent = (fields.get("antecedant") or "").strip()
    gold = tuple(context.spans(context.find(antecedent, avoid=rest_of_line))) if antecedent else ()
    return LabelledRecord(record_id, context.sentences, remnant, [gold], free_spans=True)
