"""This module draws the batches of one epoch of the encoder's training: which windows it sees, and how much of each."""

import random
from collections.abc import Sequence, Set
from dataclasses import replace

import numpy as np

from miner.models.view import AFTER, BEFORE, EncoderInput, Splitter
from miner.training.labels.windows import LabelledWindow, RunningText

BATCH_SIZE = 16
_NEGATIVE_SHARE, _QA_SHARE = 0.5, 0.2  # of the non-sluices and the QA examples, sampled for each epoch
_EASY_SHARE = 1 / 3  # of the easier half of the examples, which teach little for their time
_MIN_BEFORE, _MIN_AFTER = 20, 12  # pieces
_START_CUT_RATE, _END_CUT_RATE = 0.1, 0.2  # how often a view stops at a sentence boundary, as a document does
# Treebanks have no paragraph breaks, and a file with a sentence on each line has nothing else.
_NO_BREAKS_RATE, _ALL_BREAKS_RATE = 0.15, 0.05
Sample = tuple[LabelledWindow, EncoderInput]


def epoch_batches(text: RunningText, easy: Set[str], split: Splitter, rng: random.Random) -> list[list[Sample]]:
    """Batch views of about the same length together, so that they need little padding. `easy` holds windows' keys."""
    shares = [(labelled, 1 if labelled.is_sluice else _NEGATIVE_SHARE) for labelled in text.windows]
    shares += [(labelled, _QA_SHARE) for labelled in text.qa_windows]
    shares = [(labelled, share * _EASY_SHARE if labelled.key in easy else share) for labelled, share in shares]
    drawn = [labelled for labelled, share in shares if rng.random() < share]
    samples = [(labelled, _random_view(labelled, split, rng)) for labelled in drawn]
    samples.sort(key=lambda sample: len(sample[1].pieces) + 6 * rng.random())
    batches = [samples[at : at + BATCH_SIZE] for at in range(0, len(samples), BATCH_SIZE)]
    return rng.sample(batches, len(batches))


def easier_half(windows: Sequence[LabelledWindow], losses: dict[str, float]) -> list[str]:
    """Return the keys of the sluices, and of the other windows, whose latest loss is below their median."""
    easy = []
    for is_sluice in (True, False):
        keys = [labelled.key for labelled in windows if labelled.is_sluice == is_sluice and labelled.key in losses]
        easy += sorted(keys, key=losses.__getitem__)[: len(keys) // 2]
    return easy


def _random_view(labelled: LabelledWindow, split: Splitter, rng: random.Random) -> EncoderInput:
    """Return a view of random size that keeps the antecedent if it can. Cropping saves time and varies the data."""
    window, draw = labelled.window, rng.random()
    if draw < _NO_BREAKS_RATE + _ALL_BREAKS_RATE:
        breaks = range(len(window.sentences) if draw < _ALL_BREAKS_RATE else 0)
        window = replace(window, paragraph_starts=frozenset(breaks))
    whole = EncoderInput.of(window, split)
    starts, needed = window.flat.starts, [window.wh_token, *(labelled.words or ())]
    # A token's offset is its distance from the WH-word in pieces, negative on the left.
    offsets = dict(zip(whole.tokens.tolist(), (whole.firsts - whole.mark + 1).tolist(), strict=True))
    first, last = np.searchsorted(starts, [min(needed), max(needed)], side="right")
    to_start, to_end = -offsets.get(starts[first - 1], -BEFORE), offsets.get(starts[last] - 1, AFTER)
    min_before = -offsets.get(min(needed), -BEFORE) + rng.randint(4, 20)
    min_after = offsets.get(max(needed), AFTER) + 2
    before = to_start if rng.random() < _START_CUT_RATE else max(rng.randint(_MIN_BEFORE, BEFORE), min_before)
    after = to_end if rng.random() < _END_CUT_RATE else max(rng.randint(_MIN_AFTER, AFTER), min_after)
    return EncoderInput.of(window, split, min(before, BEFORE), min(after, AFTER))
