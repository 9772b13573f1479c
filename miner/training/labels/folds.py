"""This module divides records into folds for cross-validation."""

import random
from collections import defaultdict
from collections.abc import Sequence

from miner.errors import MinerError
from miner.training.labels.records import LabelledRecord

_DISTINCTIVE_TOKENS = 6  # shorter sentences recur by chance


def assign_folds(records: Sequence[LabelledRecord], folds: int, seed: int) -> dict[LabelledRecord, int]:
    """Return each record's fold. Overlapping records share one, so that no model is tested on its training text."""
    stories = _story_keys(records)
    distinct = sorted(set(stories.values()))
    if len(distinct) < folds:
        raise MinerError(f"{len(distinct)} distinct records are too few for {folds} folds: give more, or fewer folds.")
    random.Random(seed).shuffle(distinct)
    fold_of = {story: n % folds for n, story in enumerate(distinct)}
    return {record: fold_of[story] for record, story in stories.items()}


def _story_keys(records: Sequence[LabelledRecord]) -> dict[LabelledRecord, str]:
    """Return a key for each record. Two share it if their windows are equal, or one has the other's gold sentence."""
    windows = {record: repr(record.sentences) for record in records}
    windows_with = defaultdict(set)
    for record, window in windows.items():
        for words in record.sentences:
            windows_with[tuple(words)].add(window)
    groups = {window: {window} for window in windows.values()}
    for record in windows:
        for words in (record.sentences[piece.sentence] for piece in record.gold):
            if len(words) >= _DISTINCTIVE_TOKENS:
                merged = set().union(*(groups[window] for window in windows_with[tuple(words)]))
                groups |= dict.fromkeys(merged, merged)
    return {record: min(groups[window]) for record, window in windows.items()}
