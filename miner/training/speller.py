"""This module trains the speller. A label gives only the finished question, so the right choices are searched for."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np

from miner.extras import require
from miner.jit import Array
from miner.models.encoder import Encoder
from miner.models.speller import ALONE, Speller, Weights, traits_of
from miner.questions.draft import Decision, Draft
from miner.questions.edits import in_full
from miner.questions.question import spell_out
from miner.questions.source import Source
from miner.training.choices import choice_weights
from miner.training.labels.windows import LabelledWindow
from miner.training.matrix import Matrix

_FIRST_ROUND_STEP = 5  # The first round takes one example in so many.
_MIN_LESSONS = 100
_BEAM = 8  # partial scripts that the search keeps
_PENALTY = 2.0  # on the squares of the weights
_MIN_WEIGHT = 0.05  # smaller ones are not stored
Script = dict[tuple[str, int], tuple[str, ...]]  # the traits to choose, by a decision's name and how many had it before


class Lesson(NamedTuple):
    decision: Decision
    correct: list[bool]  # for each option


class _Attempt(NamedTuple):
    similarity: float
    script: Script
    decisions: dict[tuple[str, int], Decision]


def train_speller(sluices: Sequence[LabelledWindow]) -> Speller:
    """Train a rough speller on some labelled questions, and let it guide the search through all of them."""
    speller, examples = Speller({}, []), _examples(sluices)
    for part in (examples[::_FIRST_ROUND_STEP], examples):
        speller = Speller(_fit_weights(lesson for example in part for lesson in lessons(speller, *example)), [])
    return speller


def blended(speller: Speller, encoder: Encoder, held_out: Sequence[LabelledWindow]) -> Speller:
    """Weight the linear model against the encoder. Without enough held-out questions, the linear model decides."""
    choices = [
        (speller.evidence(source, encoder.encode(source.window), decision), np.array(correct, float))
        for source, question in _examples(held_out)
        for decision, correct in lessons(speller, source, question)
    ]
    return replace(speller, blend=choice_weights(choices) if len(choices) >= _MIN_LESSONS else [1.0, 0.0, 0.0])


def _examples(sluices: Sequence[LabelledWindow]) -> list[tuple[Source, str]]:
    return [(Source(s.window, s.pieces, s.correlate_span), s.question) for s in sluices if s.question and s.words]


def lessons(guide: Speller, source: Source, question: str) -> list[Lesson]:
    """Return the decisions on the way to the labelled question, or none if no way leads there."""
    search = _Search(guide, source, question)
    best = search.improved(search.attempt({}))
    if best.similarity < 1:
        return []
    found = []
    for key, decision in best.decisions.items():
        attempts = (search.attempt(best.script | {key: option.traits}) for option in decision.options)
        correct = [attempt.similarity == 1 for attempt in attempts]
        found += [] if all(correct) else [Lesson(decision, correct)]
    return found


class _Search:
    def __init__(self, guide: Speller, source: Source, question: str) -> None:
        self.guide, self.source = guide, source
        self.matcher = SequenceMatcher(None, b=in_full(question), autojunk=False)

    def attempt(self, script: Script) -> _Attempt:
        """Spell the question out by a script. Where that is silent, the guide chooses."""
        decisions: dict[tuple[str, int], Decision] = {}
        taken: Script = {}

        def choose(decision: Decision) -> Draft:
            key = decision.name, sum(name == decision.name for name, _ in decisions)
            chosen = next((option for option in decision.options if option.traits == script.get(key)), None)
            chosen = chosen or decision.options[np.argmax(self.guide.scores(decision))]
            decisions[key], taken[key] = decision, chosen.traits
            return chosen.draft

        self.matcher.set_seq1(in_full(spell_out(self.source, choose).text))
        return _Attempt(self.matcher.ratio(), taken, decisions)

    def improved(self, start: _Attempt) -> _Attempt:
        """Try every option of each decision in turn, by beam search."""
        beam, step = [start], 0
        while beam[0].similarity < 1 and any(step < len(attempt.decisions) for attempt in beam):
            candidates = [variant for attempt in beam for variant in self._variants(attempt, step)]
            beam, step = sorted(candidates, key=lambda attempt: -attempt.similarity)[:_BEAM], step + 1
        return beam[0]

    def _variants(self, attempt: _Attempt, step: int) -> list[_Attempt]:
        """Return the attempt, and those that differ from it in one decision and whatever follows from that."""
        if step >= len(attempt.decisions):
            return [attempt]
        key, decision = list(attempt.decisions.items())[step]
        earlier = dict(list(attempt.script.items())[:step])
        others = (option.traits for option in decision.options if option.traits != attempt.script[key])
        return [attempt, *(self.attempt(earlier | {key: traits}) for traits in others)]


def _fit_weights(examples: Iterable[Lesson]) -> Weights:
    """Fit a log-linear model that makes the correct options likeliest."""
    columns: dict[tuple[str, str], int] = {}
    rows: list[list[int]] = []
    starts, correct = [0], []
    for decision, is_correct in examples:
        for option in decision.options:
            features = ((trait, cue) for trait in traits_of(decision, option) for cue in (ALONE, *decision.cues))
            rows.append([columns.setdefault(feature, len(columns)) for feature in features])
        starts.append(len(rows))
        correct += is_correct
    weights: Weights = {}
    if rows:
        fitted = _minimized(Matrix(_sparse(rows, len(columns)), np.array(starts), np.array(correct)))
        for (trait, cue), weight in zip(columns, fitted.round(2).tolist(), strict=True):
            if abs(weight) >= _MIN_WEIGHT:
                weights.setdefault(trait, {})[cue] = weight
    return weights


def _sparse(rows: Sequence[list[int]], width: int) -> Array:
    indices, edges = np.concatenate(rows), np.cumsum([0, *map(len, rows)])
    return require("scipy.sparse", "train").csr_array((np.ones(len(indices)), indices, edges), (len(rows), width))


def _minimized(matrix: Matrix) -> Array:
    def loss_and_gradient(weights: Array) -> tuple[float, Array]:
        probabilities = matrix.softmax(matrix.features @ weights)
        likelihoods = matrix.totals(probabilities * matrix.correct) + 1e-12
        errors = probabilities - probabilities * matrix.correct / matrix.spread(likelihoods)
        loss = -np.log(likelihoods).sum() + _PENALTY * weights @ weights / 2
        return float(loss), errors @ matrix.features + _PENALTY * weights

    start, optimize = np.zeros(matrix.features.shape[1]), require("scipy.optimize", "train")
    return optimize.minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options={"maxiter": 150}).x
