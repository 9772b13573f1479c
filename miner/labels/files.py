"""Reading labelled files of any form."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from miner.encoding import decode
from miner.errors import MinerError
from miner.labels.brat import read_brat
from miner.labels.published import opensubtitles, santa_cruz
from miner.labels.records import Record, UnplacedError, own_form
from miner.reading.inputs import find_sources
from miner.reading.lines import lines
from miner.reading.streams import Source

SPLITS = {
    "all": lambda month: True,
    "dev": lambda month: month is not None and month < "1996",
    "test": lambda month: month is not None and month >= "1996",
}


@dataclass
class Labels:
    records: list[Record] = field(default_factory=list)
    unplaced: list[str] = field(default_factory=list)  # why some published records could not be used

    def summary(self) -> str:
        counts = {
            "without an antecedent (not scored)": sum(not record.gold for record in self.records),
            "with several annotators (the first is gold)": sum(len(r.antecedents) > 1 for r in self.records),
            "with a discontinuous antecedent": sum(len(record.gold) > 1 for record in self.records),
            "more left out": len(self.unplaced),
        }
        heading = f"{len(self.records):,} records" + "".join(f"; {n:,} {what}" for what, n in counts.items() if n)
        return "\n".join([heading, *(f"Warning: {reason}" for reason in self.unplaced)])


def read_labels(inputs: Iterable[str], split: str = "all") -> Labels:
    labels = Labels()
    sources = find_sources(inputs)
    brat_folders = {source.location.parent for source in sources if source.name.endswith(".ann")}
    for source in sources:
        if source.name.endswith(".ann"):
            try:
                labels.records.append(read_brat(source))
            except UnplacedError as error:
                labels.unplaced.append(f"{source.location}: {error}")
        if source.location.parent in brat_folders and source.name.endswith((".ann", ".txt", ".conf")):
            continue
        for number, text in _objects(source):
            try:
                labels.records.append(_record(json.loads(text), f"{source.name}:{number}"))
            except UnplacedError as error:
                labels.unplaced.append(f"{source.location}, record {number}: {error}")
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
                cause = f"it lacks {error}" if isinstance(error, KeyError) else getattr(error, "msg", error)
                raise MinerError(
                    f"{source.location}, line {number}, is not a labelled record: {cause}. "
                    "docs/training.md gives the forms."
                ) from error
    labels.records = [record for record in labels.records if SPLITS[split](record.month)]
    if not any(record.gold for record in labels.records):
        cause = f" {len(labels.unplaced):,} left out, such as {labels.unplaced[0]}." if labels.unplaced else ""
        raise MinerError(f"No record{'' if split == 'all' else f' of the {split} split'} has an antecedent.{cause}")
    return labels


def _objects(source: Source) -> Iterator[tuple[int, str]]:
    """JSON Lines; or one JSON array, whose items count as lines."""
    texts = [decode(line).lstrip("\ufeff") for line in lines(source)]
    if next((text.lstrip() for text in texts if text.strip()), "").startswith("["):
        try:
            texts = [json.dumps(item) for item in json.loads("\n".join(texts))]
        except (ValueError, RecursionError) as error:
            raise MinerError(f"{source.location} is not valid JSON ({error}): mend it.") from error
    return ((number, text) for number, text in enumerate(texts, 1) if text.strip())


def _record(fields: dict[str, Any], place: str) -> Record:
    if "match" in fields or ("sentences" not in fields and {"metadata", "annotations"} & set(fields)):
        return santa_cruz(fields)
    return opensubtitles(fields, place) if "entire_sluice_utterance" in fields else own_form(fields)
