"""The Santa Cruz and OpenSubtitles annotations as they were published. Both mark text, which has to be found again."""

import re
import unicodedata
from typing import Any

from miner.antecedents.window import Span
from miner.syntax.spelling import rough_tokens
from miner.training.labels.finding import Context, squeezed
from miner.training.labels.records import Record, UnplacedError


def _context(lines: list[str], at: int) -> Context:
    lines = [unicodedata.normalize("NFC", line) for line in lines]  # else an accent becomes a token
    return Context([line.split() if re.search(r" [.?!]( '')?$", line) else rough_tokens(line) for line in lines], at)


def santa_cruz(fields: dict[str, Any]) -> Record:
    if not fields.get("match"):
        raise UnplacedError("it has no `match`, and so no sluice")
    match, metadata = fields["match"], fields["metadata"]
    before, after = ([line["string"] for line in fields.get(side) or []] for side in ("before", "after"))
    context = _context([*before, match["sentence"]["string"], *after], len(before))
    within = context.own_sentence()
    sluice, verb_phrase = match["sluice"]["string"], (match.get("govVP") or {}).get("string")
    if verb_phrase and squeezed(sluice) in squeezed(verb_phrase):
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


def _marked(context: Context, annotation: dict[str, Any]) -> tuple[Span, ...]:
    """One annotator's antecedent."""
    spans = []
    for mark in annotation.get("tags", {}).get("Antecedent") or []:
        offsets = mark.get("offsets") or []
        for offset in [offsets] if isinstance(offsets, dict) else offsets:
            spans += context.spans(_characters(context, offset))
        if not offsets and mark.get("text"):
            spans += context.spans(context.find(mark["text"]))
    return tuple(sorted(spans))


def _characters(context: Context, offset: dict[str, Any]) -> range:
    line, start, end = offset["lineText"], float(offset["start"]), float(offset["end"])
    if not (0 <= start < len(line) and start <= end):
        raise UnplacedError(f"characters {start:g} to {end:g} are not in {line!r}")
    start, end = int(start), int(min(end, len(line)))
    if squeezed(line) and squeezed(line) in context.text:
        return context.find(line)[len(squeezed(line[:start])) : len(squeezed(line[:end]))]
    return context.find(line[start:end])


def opensubtitles(fields: dict[str, Any], record_id: str) -> Record:
    lines = [line.strip() for line in fields["entire_sluice_utterance"].splitlines() if line.strip()]
    sluice = squeezed(fields["sluice"])
    places = [n for n, line in enumerate(lines) if squeezed(line) == sluice]
    places = places or [n for n, line in enumerate(lines) if sluice in squeezed(line)]
    if not places:
        raise UnplacedError(f"{fields['sluice']!r} is not in its context")
    context = _context(lines, min(places, key=lambda n: abs(len(lines) - 3 - n)))  # two lines follow a sluice
    wh_word = context.find(fields["features"]["type"], context.own_sentence())
    remnant, rest_of_line = context.spans(wh_word)[0], range(wh_word.start, context.own_sentence().stop)
    antecedent = (fields.get("antecedant") or "").strip()
    gold = tuple(context.spans(context.find(antecedent, shunned=rest_of_line))) if antecedent else ()
    return Record(record_id, context.sentences, remnant, [gold], free_spans=True)
