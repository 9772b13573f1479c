"""This module defines the encoder's loss on one labelled WH-word."""

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from miner.jit import Array
from miner.models.view import EncoderInput
from miner.questions.edits import edits
from miner.training.labels.windows import LabelledWindow
from miner.training.network import Logits

_SPAN_WEIGHT, _INSIDE_WEIGHT, _GAP_WEIGHT, _CORRELATE_WEIGHT = 0.5, 0.03, 0.1, 0.15
_REPRISE_WEIGHT, _KEPT_WEIGHT, _ADDED_WEIGHT = 0.5, 0.05, 0.1


def loss(labelled: LabelledWindow, view: EncoderInput, logits: Logits) -> Tensor:
    """Sum the losses on whatever the label specifies."""
    total = 0 * logits.sluice  # a zero that has a gradient
    if labelled.is_sluice is not None:
        total = total + _log_loss(logits.sluice, 0.99 if labelled.is_sluice else 0.01)  # label smoothing
    if labelled.is_reprise is not None:
        total = total + _REPRISE_WEIGHT * _log_loss(logits.reprise, labelled.is_reprise)
    if labelled.words is None:
        return total
    inside = np.isin(view.tokens, labelled.words)
    gold = np.flatnonzero(inside)
    if len(gold) < len(labelled.words) / 2 or (len(gold) and not view.allowed[gold[0], gold[-1]]):
        return total  # the antecedent is mostly out of view, or is no span that the encoder may choose
    size = len(view.tokens)
    all_logits = torch.cat([logits.none[None], logits.spans[:size, :size][torch.tensor(view.allowed)]])
    gold_logit = logits.spans[gold[0], gold[-1]] if len(gold) else logits.none
    total = total + _SPAN_WEIGHT * (all_logits.logsumexp(0) - gold_logit)
    total = total + _INSIDE_WEIGHT * _log_loss(logits.inside[:size], inside)
    return total + _loss_within(labelled, view, logits, gold) if len(gold) else total


def _loss_within(labelled: LabelledWindow, view: EncoderInput, logits: Logits, gold: Array) -> Tensor:
    """Sum the losses on the antecedent's gaps, its correlate and the question. `gold` indexes `view.tokens`."""
    span = np.arange(gold[0], gold[-1] + 1)
    total = _GAP_WEIGHT * _log_loss(logits.gaps[span], ~np.isin(span, gold))
    if labelled.correlate is not None:
        in_correlate = np.isin(view.tokens[gold], labelled.correlate)
        total = total + _CORRELATE_WEIGHT * _log_loss(logits.correlates[gold], in_correlate)
    if labelled.question and len(gold) == len(labelled.words or ()):
        window = labelled.window
        kept, added = edits(" ".join(window.words([window.remnant])), window.words(labelled.pieces), labelled.question)
        total = total + _KEPT_WEIGHT * _log_loss(logits.kept[gold], kept)
        total = total + _ADDED_WEIGHT * _log_loss(logits.added, added)
    return total


def _log_loss(logits: Tensor, truth: ArrayLike) -> Tensor:
    return binary_cross_entropy_with_logits(logits, torch.tensor(np.asarray(truth, np.float32)), reduction="sum")
