"""This module reads labelled records from files in any of the supported forms."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from miner.errors import MinerError
from miner.formats.inputs import find_inputs
from miner.io.streams import InputFile, lines
from miner.training.labels.brat import read_brat
from miner.training.labels.published import opensubtitles, santa_cruz
from miner.training.labels.records import LabelledRecord, UnplacedError, native_record

SPLITS = {
    "all": lambda month: True,
    "dev": lambda month: month is not None and month < "1996",
    "test": lambda month: month is not None and month >= "1996",
}


@dataclass
class RecordSet:
    records: list[LabelledRecord] = field(default_factory=list)
    unplaced: list[str] = field(default_factory=list)  # for each record that was left out, its location and the reason

    def summary(self) -> str:
        groups: dict[str, list[Any]] = {
            "without an antecedent (not scored)": [r for r in self.records if not r.gold and r.is_sluice is not False],
            "rejected by reviewers": [r for r in self.records if r.is_sluice is False],
            "with several annotators (the first is gold)": [r for r in self.records if len(r.antecedents) > 1],
            "with a discontinuous antecedent": [r for r in self.records if len(r.gold) > 1],
            "more left out": self.unplaced,
        }
        counts = (f"{len(records):,} {description}" for description, records in groups.items() if records)
        heading = "; ".join([f"{len(self.records):,} records", *counts])
        return "\n".join([heading, *(f"Warning: {reason}" for reason in self.unplaced)])


def read_labels(inputs: Iterable[str], split: str = "all") -> RecordSet:
    labels = RecordSet()
    files = find_inputs(inputs)
    brat_folders = {file.location.parent for file in files if file.name.endswith(".ann")}
    for file in files:
        if file.name.endswith(".ann"):
            try:
                labels.records.append(read_brat(file))
            except UnplacedError as error:
                labels.unplaced.append(f"{file.location}: {error}")
        if file.location.parent in brat_folders and file.name.endswith((".ann", ".txt", ".conf")):
            continue
        if file.name.lower().endswith(".csv"):
            raise MinerError(
                f"{file.location} is a spreadsheet: `review DIR {file.name} --labels` makes records of it."
            )
        for number, text in _json_objects(file):
            try:
                labels.records.append(_record(json.loads(text), f"{file.name}:{number}"))
            except UnplacedError as error:
                labels.unplaced.append(f"{file.location}, record {number}: {error}")
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
                cause = f"it lacks {error}" if isinstance(error, KeyError) else getattr(error, "msg", error)
                raise MinerError(
                    f"{file.location}, line {number}, is not a labelled record: {cause}. "
                    "docs/training.md gives the forms."
                ) from error
    labels.records = [record for record in labels.records if SPLITS[split](record.month)]
    if not any(record.gold for record in labels.records):
        cause = f" {len(labels.unplaced):,} left out, such as {labels.unplaced[0]}." if labels.unplaced else ""
        subject = "No record" if split == "all" else f"No record of the {split} split"
        raise MinerError(f"{subject} has an antecedent.{cause}")
    return labels


def _json_objects(file: InputFile) -> Iterator[tuple[int, str]]:
    """Return each object's line number and JSON text. The items of a file that is one JSON array count as lines."""
    texts = [line.lstrip("\ufeff") for line in lines(file)]
    if next((text.lstrip() for text in texts if text.strip()), "").startswith("["):
        try:
            texts = [json.dumps(item) for item in json.loads("\n".join(texts))]
        except (ValueError, RecursionError) as error:
            raise MinerError(f"{file.location} is not valid JSON ({error}): mend it.") from error
    return ((number, text) for number, text in enumerate(texts, 1) if text.strip())


def _record(fields: dict[str, Any], default_id: str) -> LabelledRecord:
    if "match" in fields or ("sentences" not in fields and {"metadata", "annotations"} & set(fields)):
        return santa_cruz(fields)
    return opensubtitles(fields, default_id) if "entire_sluice_utterance" in fields else native_record(fields)
