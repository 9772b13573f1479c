"""Dividing records into folds."""

import random
from collections.abc import Sequence

from miner.errors import MinerError
from miner.labels.records import Record


def assign_folds(records: Sequence[Record], folds: int, seed: int) -> dict[Record, int]:
    """Records whose sluice has the same context share a fold, so that a re-sent story is not tested on itself."""
    texts = {record: repr(record.sentences) for record in records}
    distinct = sorted(set(texts.values()))
    if len(distinct) < folds:
        raise MinerError(f"{len(distinct)} distinct records are too few for {folds} folds: give more, or fewer folds.")
    random.Random(seed).shuffle(distinct)
    fold = {text: n % folds for n, text in enumerate(distinct)}
    return {record: fold[text] for record, text in texts.items()}
