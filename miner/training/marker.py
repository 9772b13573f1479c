"""Training a marker on labelled running text."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from miner.antecedents.features.span_matrix import SPAN_FEATURES, span_matrix
from miner.antecedents.spans import correlate_spans, pieces_of, speech_tags, word_spans
from miner.antecedents.window import Span, Window
from miner.detection.detector import CUES
from miner.errors import MinerError
from miner.extras import require
from miner.forest import Forest, logit, sigmoid
from miner.jit import Array
from miner.models.marker import DISMISSED, RIGHT, Blend, Marker, word_f1
from miner.models.marking import Marking
from miner.training.boosting import boosted, dumped, fit_booster
from miner.training.labels.windows import LabelledWindow, RunningText
from miner.training.matrix import Matrix
from miner.training.recipe import Recipe

FEWEST_HELD_OUT = 10  # sluices
_UNCALIBRATED = [1.0, 0.0]
Choices = tuple[Array, Array]  # a row for each option, and its agreement with the label


def train_marker(recipe: Recipe, text: RunningText) -> Marker:
    seen, held_out = ([each for each in _sluices(text) if each.is_held_out == side] for side in (False, True))
    if min(len(seen), len(held_out)) < FEWEST_HELD_OUT:
        raise MinerError(
            f"The running text has {len(seen)} sluices to train on and {len(held_out)} in the tenth of its documents "
            f"that is held out. Each needs {FEWEST_HELD_OUT}: label more documents."
        )
    short = [each.alone() for each in seen[::3] if each.words]  # the labelled ones all stand in long documents
    marker = Marker(
        _detector([each for each in text.marked if not each.is_held_out], recipe.seed),
        _forest(map(_word_choices, [*seen, *short]), recipe.seed, rounds=500, learning_rate=0.06),
        _forest((_correlate_choices(each) for each in seen if each.words), recipe.seed, rounds=150, learning_rate=0.1),
        Blend([], [], [], []),
        require("miner.training.fine_tuning", "neural").train_encoder(recipe, text) if recipe.kind == "best" else None,
    )
    return blended(marker, [each for each in text.marked if each.is_held_out], held_out)


def _detector(marked: Sequence[LabelledWindow], seed: int) -> Forest:
    judged = [each for each in marked if each.cues is not None]
    cues, wanted = np.array([each.cues for each in judged]), np.array([each.is_sluice for each in judged])
    options = {"learning_rate": 0.06, "min_sum_hessian_in_leaf": 0.5, "lambda_l2": 5.0, "feature_fraction": 0.3}
    return Forest(CUES, dumped(boosted(cues, wanted, CUES, 350, objective="binary", seed=seed, **options)))


def _forest(choices: Iterable[Choices], seed: int, rounds: int, learning_rate: float) -> Forest:
    matrix = _matrix(choices)
    weights = np.ones(len(matrix.starts) - 1)
    booster = fit_booster(matrix, weights, seed, SPAN_FEATURES, rounds, learning_rate=learning_rate, lambda_l2=10.0)
    return Forest(SPAN_FEATURES, dumped(booster))


def _matrix(choices: Iterable[Choices]) -> Matrix:
    """The options that agree best count as correct, if they come near."""
    rows, agreements = zip(*((r.astype(np.float32), a) for r, a in choices if a.max() >= 0.5), strict=True)
    correct = np.concatenate([agreement == agreement.max() for agreement in agreements])
    return Matrix(np.concatenate(rows), np.cumsum([0, *map(len, rows)]), correct)


def _agreements(window: Window, options: Iterable[Sequence[Span]], label: tuple[int, ...] | None) -> Array:
    """Of nothing, and then of each option."""
    wanted = set(label or ()) & set(window.places(Span(n, 0, len(own)) for n, own in enumerate(window.sentences)))
    return np.array([word_f1(set(window.places(pieces)), wanted) for pieces in ((), *options)])


def _word_choices(marked: LabelledWindow) -> Choices:
    window, spans = marked.window, word_spans(marked.window)
    gaps = list(map(speech_tags, window.sentences))
    options = (pieces_of(window, span, gaps[span.sentence]) for span in spans)
    return span_matrix(window, [window.remnant, *spans]), _agreements(window, options, marked.words)


def _correlate_choices(marked: LabelledWindow) -> Choices:
    window, spans = marked.window, correlate_spans(marked.window, marked.pieces)
    return span_matrix(window, [window.remnant, *spans]), _agreements(window, zip(spans), marked.correlate)


def blended(marker: Marker, judged: Sequence[LabelledWindow], sluices: Sequence[LabelledWindow]) -> Marker:
    """With the weights that suit some held-out WH-words, and the sluices among them."""
    words, correlates = [], []
    for each in sluices:
        spans, evidence = marker.words_evidence(each.window)
        options = (marker.pieces(each.window, span) for span in spans)
        words.append((evidence, _agreements(each.window, options, each.words)))
        if each.words:
            spans, evidence = marker.correlate_evidence(each.window, each.pieces)
            correlates.append((evidence, _agreements(each.window, zip(spans), each.correlate)))
    blend = Blend(_probability_weights(marker, judged), _weights(words), _weights(correlates), _UNCALIBRATED)
    return replace(marker, blend=blend)


def calibrated(model: Marking, text: RunningText) -> Marking:
    """Its new marker's confidence is fitted last, since the clause trees make the marker surer."""
    evidence, right = [], []
    for each in _sluices(text):
        if each.is_held_out and (marks := model.rank(each.window).marks):
            evidence.append([logit(marks.confidence or 0.0), 1.0])
            right.append(_agreements(each.window, [marks.pieces], each.words)[1] >= RIGHT)
    blend = model.marker.blend._replace(confidence=_yes_or_no_weights(np.array(evidence), right))
    return replace(model, marker=replace(model.marker, blend=blend))


def _sluices(text: RunningText) -> list[LabelledWindow]:
    return [each for each in text.marked if each.words is not None and each.window.candidates]


def _probability_weights(marker: Marker, judged: Sequence[LabelledWindow]) -> list[float]:
    if not marker.encoder:
        return []
    suggested = [each for each in judged if each.cues is not None]
    firsts = sigmoid(marker.detector.sums(np.array([each.cues for each in suggested])))
    asked = [(each, first) for each, first in zip(suggested, firsts, strict=True) if first >= DISMISSED]
    evidence = np.array([marker.probability_evidence(each.window, first) for each, first in asked])
    return _yes_or_no_weights(evidence, [bool(each.is_sluice) for each, _ in asked])


def _yes_or_no_weights(evidence: Array, answers: Sequence[bool]) -> list[float]:
    pairs = zip(evidence, answers, strict=True)
    return _weights([(np.array([0 * row, row]), np.array([not answer, answer], float)) for row, answer in pairs])


def _weights(choices: Sequence[Choices]) -> list[float]:
    """Those that make the correct options likeliest. A slight penalty keeps them finite."""
    matrix = _matrix(choices)

    def loss(weights: Array) -> float:
        chances = matrix.totals(matrix.softmax(matrix.features @ weights) * matrix.correct)
        return float(-np.log(chances + 1e-4).sum() + 0.1 * weights @ weights)

    fitted = require("scipy.optimize", "train").minimize(loss, np.zeros(matrix.features.shape[1]))
    return fitted.x.round(4).tolist()
