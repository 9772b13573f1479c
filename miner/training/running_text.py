"""This module trains a model's detector, word selector and encoder on labelled running text.

The trees and the encoder learn from nine tenths of the documents. The weights that combine them are fitted on the rest.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from miner.antecedents.features.span_matrix import SPAN_FEATURES, span_matrix
from miner.antecedents.spans import possible_antecedents, possible_correlates
from miner.antecedents.window import Span, Window
from miner.detection.detector import CUES
from miner.errors import MinerError
from miner.extras import require
from miner.forest import Forest, logit, sigmoid
from miner.jit import Array
from miner.models.clauses import ClauseRanker
from miner.models.detector import Detector, detector_evidence
from miner.models.encoder import Encoder
from miner.models.model import DISMISSED, Model
from miner.models.words import RIGHT_F1, WordSelector, f1, without_interruptions
from miner.training.boosting import dumped, fit_booster, fit_trees
from miner.training.labels.windows import LabelledWindow, RunningText
from miner.training.matrix import Matrix
from miner.training.recipe import Recipe

MIN_SLUICES = 10  # in the training documents, and again in the held-out ones
_NEAR_F1 = 0.5  # a sluice is left out of training unless some option agrees this well with its label
Choices = tuple[Array, Array]  # a row of features for each option, and each option's F1 with the label


def train_on_running_text(recipe: Recipe, text: RunningText, ranker: ClauseRanker) -> Model:
    sluices = [phrase for phrase in text.windows if phrase.words is not None and phrase.window.candidates]
    seen = [sluice for sluice in sluices if not sluice.is_held_out]
    held_out = [sluice for sluice in sluices if sluice.is_held_out]
    if min(len(seen), len(held_out)) < MIN_SLUICES:
        raise MinerError(
            f"The running text has {len(seen)} sluices to train on and {len(held_out)} in the tenth of its documents "
            f"that is held out. Each needs {MIN_SLUICES}: label more documents."
        )
    has_encoder = recipe.kind == "best"
    encoder = require("miner.training.fine_tuning", "neural").train_encoder(recipe, text) if has_encoder else None
    detector = _train_detector(text.windows, encoder, recipe.seed)
    model = Model(detector, ranker, _unweighted_selector(seen, recipe.seed), encoder)
    model = replace(model, words=_weighted_selector(model, held_out))
    return replace(model, words=_calibrated_selector(model, held_out))


def _train_detector(phrases: Sequence[LabelledWindow], encoder: Encoder | None, seed: int) -> Detector:
    seen = [phrase for phrase in phrases if phrase.cues is not None and not phrase.is_held_out]
    cues, labels = np.array([phrase.cues for phrase in seen]), np.array([phrase.is_sluice for phrase in seen])
    options = {"learning_rate": 0.06, "min_sum_hessian_in_leaf": 0.5, "lambda_l2": 5.0, "feature_fraction": 0.3}
    trees = Forest(CUES, dumped(fit_trees(cues, labels, CUES, 350, objective="binary", seed=seed, **options)))
    if not encoder:
        return Detector(trees, [])
    held_out = [phrase for phrase in phrases if phrase.cues is not None and phrase.is_held_out]
    evidence, is_sluice = [], []
    for phrase, by_trees in zip(held_out, sigmoid(trees.sums(np.array([p.cues for p in held_out]))), strict=True):
        if by_trees >= DISMISSED:
            evidence.append(detector_evidence(by_trees, encoder.encode(phrase.window)))
            is_sluice.append(bool(phrase.is_sluice))
    return Detector(trees, _binary_weights(np.array(evidence), is_sluice))


def _unweighted_selector(sluices: Sequence[LabelledWindow], seed: int) -> WordSelector:
    # All labelled sluices stand in long documents, so some are shown again without their context.
    alone = [sluice.without_context() for sluice in sluices[::3] if sluice.words]
    span_trees = _ranking_trees(map(_span_choices, [*sluices, *alone]), seed, rounds=500, learning_rate=0.06)
    correlates = (_correlate_choices(sluice) for sluice in sluices if sluice.words)
    correlate_trees = _ranking_trees(correlates, seed, rounds=150, learning_rate=0.1)
    return WordSelector(span_trees, correlate_trees, span_weights=[], correlate_weights=[], calibration=[1.0, 0.0])


def _weighted_selector(model: Model, held_out: Sequence[LabelledWindow]) -> WordSelector:
    span_choices, correlate_choices = [], []
    for sluice in held_out:
        window, encoded = sluice.window, model.encode(sluice.window)
        spans, evidence = model.words.span_evidence(window, encoded)
        options = (without_interruptions(window, encoded, span) for span in spans)
        span_choices.append((evidence, _agreements(window, options, sluice.words)))
        if sluice.words:
            spans, evidence = model.words.correlate_evidence(window, encoded, sluice.pieces)
            correlate_choices.append((evidence, _agreements(window, zip(spans), sluice.correlate)))
    return replace(model.words, span_weights=_weights(span_choices), correlate_weights=_weights(correlate_choices))


def _calibrated_selector(model: Model, held_out: Sequence[LabelledWindow]) -> WordSelector:
    """Fit the confidence with the whole model, since the clause ranker makes the selector more confident."""
    evidence, is_right = [], []
    for sluice in held_out:
        antecedent = model.resolve(sluice.window).antecedent
        evidence.append([logit(antecedent.confidence or 0.0), 1.0])
        is_right.append(_agreements(sluice.window, [antecedent.pieces], sluice.words)[1] >= RIGHT_F1)
    return replace(model.words, calibration=_binary_weights(np.array(evidence), is_right))


def _span_choices(sluice: LabelledWindow) -> Choices:
    window, spans = sluice.window, possible_antecedents(sluice.window)
    options = (without_interruptions(window, None, span) for span in spans)
    return span_matrix(window, [window.remnant, *spans]), _agreements(window, options, sluice.words)


def _correlate_choices(sluice: LabelledWindow) -> Choices:
    window, spans = sluice.window, possible_correlates(sluice.window, sluice.pieces)
    return span_matrix(window, [window.remnant, *spans]), _agreements(window, zip(spans), sluice.correlate)


def _agreements(window: Window, options: Iterable[Sequence[Span]], label: tuple[int, ...] | None) -> Array:
    """Return the F1 with the labelled words of choosing nothing, and then that of each option."""
    all_words = window.word_indices(Span(n, 0, len(sentence)) for n, sentence in enumerate(window.sentences))
    gold = set(label or ()) & set(all_words)
    return np.array([f1(set(window.word_indices(pieces)), gold) for pieces in ((), *options)])


def _matrix(choices: Iterable[Choices]) -> Matrix:
    """Join the choices of many sluices. The options that agree best with a sluice's label count as correct."""
    usable = ((rows.astype(np.float32), scores) for rows, scores in choices if scores.max() >= _NEAR_F1)
    rows, agreements = zip(*usable, strict=True)
    correct = np.concatenate([agreement == agreement.max() for agreement in agreements])
    return Matrix(np.concatenate(rows), np.cumsum([0, *map(len, rows)]), correct)


def _ranking_trees(choices: Iterable[Choices], seed: int, rounds: int, learning_rate: float) -> Forest:
    matrix = _matrix(choices)
    weights = np.ones(len(matrix.starts) - 1)
    booster = fit_booster(matrix, weights, seed, SPAN_FEATURES, rounds, learning_rate=learning_rate, lambda_l2=10.0)
    return Forest(SPAN_FEATURES, dumped(booster))


def _binary_weights(evidence: Array, answers: Sequence[bool]) -> list[float]:
    """Fit a logistic regression, as a choice between a row of zeros for "no" and the evidence for "yes"."""
    pairs = zip(evidence, answers, strict=True)
    return _weights([(np.array([0 * row, row]), np.array([not answer, answer], float)) for row, answer in pairs])


def _weights(choices: Sequence[Choices]) -> list[float]:
    """Return the weights that make the correct options likeliest. A slight penalty keeps them finite."""
    matrix = _matrix(choices)

    def loss(weights: Array) -> float:
        likelihoods = matrix.totals(matrix.softmax(matrix.features @ weights) * matrix.correct)
        return float(-np.log(likelihoods + 1e-4).sum() + 0.1 * weights @ weights)

    fitted = require("scipy.optimize", "train").minimize(loss, np.zeros(matrix.features.shape[1]))
    return fitted.x.round(4).tolist()
