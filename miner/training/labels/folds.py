"""Dividing records into folds."""

import random
from collections import defaultdict
from collections.abc import Sequence

from miner.errors import MinerError
from miner.training.labels.records import Record

_DISTINCTIVE_TOKENS = 6  # shorter sentences recur by chance


def assign_folds(records: Sequence[Record], folds: int, seed: int) -> dict[Record, int]:
    """Overlapping records share a fold, so that a re-sent story or a scene is not tested on itself."""
    stories = _stories(records)
    distinct = sorted(set(stories.values()))
    if len(distinct) < folds:
        raise MinerError(f"{len(distinct)} distinct records are too few for {folds} folds: give more, or fewer folds.")
    random.Random(seed).shuffle(distinct)
    fold = {story: n % folds for n, story in enumerate(distinct)}
    return {record: fold[story] for record, story in stories.items()}


def _stories(records: Sequence[Record]) -> dict[Record, str]:
    """One name for all records that have the same window, or of which one holds another's antecedent."""
    windows = {record: repr(record.sentences) for record in records}
    holders = defaultdict(set)
    for record, window in windows.items():
        for words in record.sentences:
            holders[tuple(words)].add(window)
    groups = {window: {window} for window in windows.values()}
    for record in windows:
        for words in (record.sentences[piece.sentence] for piece in record.gold):
            if len(words) >= _DISTINCTIVE_TOKENS:
                merged = set().union(*(groups[window] for window in holders[tuple(words)]))
                groups |= dict.fromkeys(merged, merged)
    return {record: min(groups[window]) for record, window in windows.items()}
