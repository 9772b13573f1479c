"""Train the shallow parser on a full parser's output: `python -m miner.training.shallow OUTPUT CORPUS...`."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from miner.detection.classify import find_phrases
from miner.forest import Forest
from miner.formats.base import ReadOptions
from miner.formats.inputs import find_inputs
from miner.formats.reading import read_corpus
from miner.jit import Array, allocating_kernel, kernel
from miner.pipeline.phrases import in_groups
from miner.shallow.parser import ShallowParser
from miner.shallow.predicates import FEATURES
from miner.shallow.tagger import (
    COLUMNS,
    FEATURE_COUNT,
    PREDICATE_COLUMN,
    ROW_BITS,
    TAG_COUNT,
    best_column,
    feature_rows,
    sum_rows,
)
from miner.syntax import tag
from miner.syntax.categories import bit_number
from miner.syntax.sentences import Sentences
from miner.syntax.tokens import is_predicate
from miner.training.boosting import dumped, fit_booster
from miner.training.matrix import Matrix

_EPOCHS, _LEARNING_RATE = 4, 0.06
_UNIT = 1 / 8  # in log odds: what a stored weight of 1 stands for
_ROUNDS = 70  # twice as many get another 0.2% of the predicates right, and slow counting down
_TREE_PARAMETERS = {"learning_rate": 0.25, "num_leaves": 40, "min_data_in_leaf": 30, "feature_fraction": 0.5}
_HELD_OUT = 3  # one group of sentences in so many trains the trees


def train_shallow_parser(parsed: Sequence[Sentences], seed: int = 0) -> ShallowParser:
    """Train the trees on sentences that a trial tagger has not seen, so that they learn how far to trust a tagger."""
    seen = [sentences for n, sentences in enumerate(parsed) if n % _HELD_OUT]
    trial = ShallowParser(train_tagger(seen, seed), Forest(FEATURES, []))
    matrix = _candidate_matrix(trial, parsed[::_HELD_OUT])
    booster = fit_booster(matrix, np.ones(len(matrix.starts) - 1), seed, FEATURES, _ROUNDS, **_TREE_PARAMETERS)
    return ShallowParser(train_tagger(parsed, seed), Forest(FEATURES, dumped(booster)))


def without_syntax(parsed: Sentences) -> Sentences:
    """Return a copy of some sentences that has only what their words show."""
    tokens = parsed.tokens.copy()
    tokens["tag"][tokens["tag"] & (tag.PUNCTUATION | tag.CONJUNCTION) == 0] = tag.OTHER
    tokens["head"], tokens["rel"] = -1, 0
    return replace(parsed, tokens=tokens)


def train_tagger(parsed: Sequence[Sentences], seed: int) -> Array:
    """Fit the tagger by stochastic gradient descent, at a falling rate, and round its weights."""
    weights, rng = np.zeros((1 << ROW_BITS, COLUMNS), np.float32), np.random.default_rng(seed)
    order = np.concatenate([rng.permutation(len(parsed)) for _ in range(_EPOCHS)])
    for n, rate in zip(order, np.linspace(_LEARNING_RATE, 0, len(order), endpoint=False), strict=True):
        sentences = without_syntax(parsed[n])
        _descend(weights, rate, sentences.tokens, sentences.text, sentences.bounds, parsed[n].tokens)
    return (weights / _UNIT).round().clip(-127, 127).astype(np.int8)


@allocating_kernel
def _descend(weights: Array, rate: float, tokens: Array, text: Array, bounds: Array, parsed: Array) -> None:
    """Take a step for each word. Later words see the tagger's own tags, as they will when it is used."""
    rows, scores = np.empty(FEATURE_COUNT, np.int64), np.empty(COLUMNS, np.float32)
    for n in range(len(bounds) - 1):
        start, end = bounds[n].token, bounds[n + 1].token
        s, right = tokens[start:end], parsed[start:end]
        for i in range(len(s)):
            if s[i].tag & tag.PUNCTUATION:
                continue
            feature_rows(rows, s, text[bounds[n].byte :], i)
            sum_rows(scores, weights, rows)
            if s[i].tag != tag.CONJUNCTION:
                s[i].tag = 1 << best_column(scores, 0, TAG_COUNT)
            _to_gradient(scores, bit_number(right[i].tag), is_predicate(right, i))
            for row in rows:
                for column in range(len(scores)):
                    weights[row, column] -= rate * scores[column]


@kernel
def _to_gradient(scores: Array, right_tag: int, is_right_predicate: bool) -> None:
    """Replace a word's scores by the gradient of the cross-entropy: of a softmax over tags, and of one sigmoid."""
    highest, total = scores[best_column(scores, 0, TAG_COUNT)], 0.0
    for column in range(TAG_COUNT):
        scores[column] = np.exp(scores[column] - highest)
        total += scores[column]
    for column in range(TAG_COUNT):
        scores[column] = scores[column] / total - (column == right_tag)
    scores[PREDICATE_COLUMN] = 1 / (1 + np.exp(-scores[PREDICATE_COLUMN])) - is_right_predicate


def _candidate_matrix(parser: ShallowParser, parsed: Sequence[Sentences]) -> Matrix:
    """Return the candidates of each WH-word whose right predicate, or lack of one, is among them."""
    features, correct, sizes = [], [], []
    for sentences in parsed:
        phrases = find_phrases(sentences.tokens, sentences.starts)
        predicates = np.full(len(sentences.tokens), -1)
        predicates[sentences.starts[phrases["sentence"]] + phrases["word"]] = phrases["predicate"]
        candidates, rows = parser.candidates(without_syntax(sentences))
        is_correct = candidates["head"] == predicates[candidates["wh_word"]]
        is_solvable = np.isin(candidates["wh_word"], candidates["wh_word"][is_correct])
        features.append(rows[is_solvable].astype(np.float32))
        correct.append(is_correct[is_solvable])
        sizes.append(np.unique_counts(candidates["wh_word"][is_solvable]).counts)
    return Matrix(np.concatenate(features), np.r_[0, np.concatenate(sizes).cumsum()], np.concatenate(correct))


def _parsed(corpora: Sequence[str]) -> Iterator[Sentences]:
    for batch in read_corpus(find_inputs(corpora), ReadOptions(parser="spacy")):
        yield from map(batch.read, in_groups(batch, batch.with_wh_word()))


if __name__ == "__main__":
    Path(sys.argv[1]).write_bytes(train_shallow_parser(list(_parsed(sys.argv[2:]))).dumps())
