"""The few words round a WH-word, which say whether its sentence is worth parsing."""

from typing import NamedTuple

import numpy as np

from miner.detection.suggest import suggested
from miner.jit import Array
from miner.syntax.columns import untagged


class Surroundings(NamedTuple):
    """In rough tokens."""

    before: list[str]
    word: str
    after: list[str]


def are_suggested(lot: list[Surroundings]) -> Array:
    words: list[str] = []
    places = []
    for before, word, after in lot:
        places.append(len(words) + len(before))
        words += [*before, word, *after, "."]
    return suggested(untagged(words), np.array(places))
