"""How many known sluices are found from unparsed tokens, and how far three formats of one corpus agree."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

from miner.detection.classify import PHRASE_KINDS, is_sluice
from miner.formats.base import ReadOptions
from miner.formats.reading import read_corpus
from miner.io.inputs import find_inputs
from miner.mining import OvertCounts, Phrases


def recall(path: Path, since: str = "") -> None:
    records = {r["id"]: r for r in map(json.loads, path.read_text().splitlines()) if (r.get("month") or "") >= since}
    kinds = dict.fromkeys(records, "not parsed")
    for batch in read_corpus(find_inputs([str(path)]), ReadOptions()):
        phrases = Phrases(batch, batch.with_possible_sluice())
        for document, _, n, phrase in phrases.located(phrases.found["kind"] >= 0):
            remnant = records.get(document.doc_id, {}).get("remnant")
            overlaps = (
                remnant
                and n == remnant["sentence"]
                and phrase["start"] < remnant["end"]
                and remnant["start"] < phrase["end"]
            )
            if overlaps and kinds[document.doc_id] != "found":
                kinds[document.doc_id] = "found" if is_sluice(phrase) else PHRASE_KINDS[phrase["kind"]]
    shares = ", ".join(f"{kind} {n:,} ({n / len(kinds):.1%})" for kind, n in Counter(kinds.values()).most_common())
    print(f"{path.name}{since and ' from ' + since}: {shares}")


def _mined(pattern: Path) -> tuple[Counter[Any], Counter[Any], Counter[Any]]:
    counts = OvertCounts()
    sluices: Counter[Any] = Counter()
    for batch in read_corpus(find_inputs([str(pattern)]), ReadOptions()):
        counts.add(batch, True)
        phrases = Phrases(batch, batch.with_possible_sluice())
        for phrase in phrases.where(is_sluice(phrases.found)):
            sentence = phrases.sentences[phrase["sentence"]]
            sluices[tuple(sentence.tokens["word"][sentence.word_places(0, len(sentence))]), phrase["start"]] += 1
    pairs = Counter({(wh, governor): n for wh, governor, n, _ in counts.take()})
    return sluices, Counter(wh for wh, _ in pairs.elements()), pairs


def agreement(data: Path) -> None:
    gigaword = _mined(data / "gigaword" / "gum_*")
    for ending in ("conllu", "ptb"):
        other = _mined(data / "treebank" / f"gum_*.{ending}.gz")
        for name, a, b in zip(("sluices", "WH types", "type and governor"), gigaword, other, strict=True):
            print(
                f"GUM {name}: {a.total():,} in Gigaword layout, {b.total():,} as {ending}, {(a & b).total():,} in both"
            )


def detection(data: Path) -> None:
    print()
    recall(data / "newswire" / "antecedents.jsonl")
    recall(data / "newswire" / "antecedents.jsonl", since="1996")
    recall(data / "newswire" / "found.jsonl")
    agreement(data)
