"""This module trains all parts of a model but its clause ranker on labelled running text.

The trees and the encoder learn from nine tenths of the documents. The weights that combine them are fitted on the rest.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache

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
from miner.models.readings import ReadingJudge, may_be_reprise, reading_features
from miner.models.words import RIGHT_F1, AntecedentWords, WordSelector, f1, without_interruptions
from miner.training.boosting import dumped, fit_trees
from miner.training.choices import Choices, binary_weights, choice_weights, ranking_trees
from miner.training.labels.windows import LabelledWindow, RunningText
from miner.training.recipe import Recipe
from miner.training.speller import blended, train_speller

MIN_SLUICES = 10  # in the training documents, and again in the held-out ones
_PASSAGE_WEIGHT = 0.25  # for the detector's trees, since passages were picked for looking like sluices
_BINARY = {"objective": "binary", "learning_rate": 0.06, "min_sum_hessian_in_leaf": 0.5, "lambda_l2": 5.0}
_LIKELY_REPRISE = 0.35  # Reprises are rare, so from this probability on about as many are called as there are.
Resolved = Sequence[tuple[LabelledWindow, AntecedentWords]]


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
    remembering = encoder and _RememberingEncoder(encoder.graph, encoder.vocabulary)
    detector = _train_detector(text.windows, remembering, recipe.seed)
    selector, speller = _unweighted_selector(seen, recipe.seed), train_speller(seen)
    model = Model(detector, ranker, selector, speller, _unweighted_judge(seen, recipe.seed), remembering)
    model = replace(model, words=_weighted_selector(model, held_out))
    resolved = [(sluice, model.antecedent(sluice.window)[0]) for sluice in held_out]
    selector, judge = _calibrated_selector(model, resolved), _weighted_judge(model, resolved)
    speller = blended(speller, remembering, held_out) if remembering else speller
    return replace(model, words=selector, speller=speller, readings=judge, encoder=encoder)


class _RememberingEncoder(Encoder):
    """Each part of a model is weighted on the same held-out windows, which this encoder runs on only once."""

    encode = cache(Encoder.encode)


def _train_detector(phrases: Sequence[LabelledWindow], encoder: Encoder | None, seed: int) -> Detector:
    seen = [phrase for phrase in phrases if phrase.cues is not None and not phrase.is_held_out]
    cues, labels = np.array([phrase.cues for phrase in seen]), np.array([phrase.is_sluice for phrase in seen])
    weights = np.where([phrase.is_partial for phrase in seen], _PASSAGE_WEIGHT, 1.0)
    options = _BINARY | {"num_leaves": 48, "min_data_in_leaf": 5, "feature_fraction": 0.3}
    trees = Forest(CUES, dumped(fit_trees(cues, labels, CUES, 700, weight=weights, seed=seed, **options)))
    if not encoder:
        return Detector(trees, [])
    held_out = [phrase for phrase in phrases if phrase.cues is not None and phrase.is_held_out]
    evidence, is_sluice = [], []
    for phrase, by_trees in zip(held_out, sigmoid(trees.sums(np.array([p.cues for p in held_out]))), strict=True):
        if by_trees >= DISMISSED:
            evidence.append(detector_evidence(by_trees, encoder.encode(phrase.window)))
            is_sluice.append(bool(phrase.is_sluice))
    return Detector(trees, binary_weights(np.array(evidence), is_sluice))


def _unweighted_selector(sluices: Sequence[LabelledWindow], seed: int) -> WordSelector:
    # All labelled sluices stand in long documents, so some are shown again without their context.
    alone = [sluice.without_context() for sluice in sluices[::3] if sluice.words]
    span_trees = ranking_trees(map(_span_choices, [*sluices, *alone]), seed, rounds=500, learning_rate=0.06)
    correlates = (_correlate_choices(sluice) for sluice in sluices if sluice.words)
    correlate_trees = ranking_trees(correlates, seed, rounds=150, learning_rate=0.1)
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
    return replace(
        model.words, span_weights=choice_weights(span_choices), correlate_weights=choice_weights(correlate_choices)
    )


def _calibrated_selector(model: Model, resolved: Resolved) -> WordSelector:
    """Fit the confidence with the whole model, since the clause ranker makes the selector more confident."""
    evidence, is_right = [], []
    for sluice, antecedent in resolved:
        evidence.append([logit(antecedent.confidence or 0.0), 1.0])
        is_right.append(_agreements(sluice.window, [antecedent.pieces], sluice.words)[1] >= RIGHT_F1)
    return replace(model.words, calibration=binary_weights(np.array(evidence), is_right))


def _unweighted_judge(sluices: Sequence[LabelledWindow], seed: int) -> ReadingJudge:
    known = [sluice for sluice in sluices if sluice.is_reprise is not None and may_be_reprise(sluice.window)]
    if not known:
        return ReadingJudge(Forest(SPAN_FEATURES, []), [0.0, 1.0])
    features = np.concatenate([reading_features(sluice.window, sluice.correlate_span) for sluice in known])
    labels = np.array([sluice.is_reprise for sluice in known])
    booster = fit_trees(features, labels, SPAN_FEATURES, 200, num_leaves=12, seed=seed, **_BINARY)
    return ReadingJudge(Forest(SPAN_FEATURES, dumped(booster)), [0.0, 1.0])


def _weighted_judge(model: Model, resolved: Resolved) -> ReadingJudge:
    """Weight the evidence, given the correlates that the model itself finds. Too few reprises leave it to the trees."""
    known = [
        (sluice, words) for sluice, words in resolved if sluice.is_reprise is not None and may_be_reprise(sluice.window)
    ]
    if sum(bool(sluice.is_reprise) for sluice, _ in known) < MIN_SLUICES:
        return model.readings
    evidence = [model.readings.evidence(s.window, model.encode(s.window), words.correlate) for s, words in known]
    intercept, *slopes = binary_weights(np.array(evidence), [bool(sluice.is_reprise) for sluice, _ in known])
    return replace(model.readings, weights=[round(intercept - logit(_LIKELY_REPRISE), 4), *slopes])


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
