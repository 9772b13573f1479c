"""This module turns parsed records into examples: the windows on which models are trained and tested."""

import random
from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from miner.antecedents.window import RADIUS, Span, Window
from miner.detection.classify import find_phrases
from miner.errors import MinerError
from miner.jit import Array
from miner.syntax.sentences import Sentence
from miner.training.labels.analyses import Analysis
from miner.training.labels.records import LabelledRecord

_REACHES = (0, 1, 2, 2, 2, 3, 4)  # A varied window draws from these its number of sentences on each side.
_NEIGHBOURS = 30  # records on either side that supply padding; those near in a file are of the same genre


@dataclass(frozen=True, eq=False)
class Example:
    record: LabelledRecord
    window: Window
    shift: int  # a sentence's index in the window, minus its index in the record
    gold: frozenset[tuple[int, int]]  # the antecedent's words, as (sentence of the window, token)
    must_detect: bool = False  # whether a model has to find the sluice, as well as resolve it

    @cached_property
    def _candidate_words(self) -> list[set[tuple[int, int]]]:
        return list(map(self.window.word_positions, self.window.candidates))

    @cached_property
    def clause(self) -> Set[tuple[int, int]]:
        """Return the gold words or, if they were marked freely, those of the smallest candidate that contains them."""
        containing = [words for words in self._candidate_words if self.record.free_spans and words >= self.gold]
        return min(containing, key=len) if containing and self.gold else self.gold

    @cached_property
    def correct(self) -> Array:
        """Return bool[candidates]: whether each has exactly the words of `clause`."""
        return np.array([bool(words) and words == self.clause for words in self._candidate_words], bool)

    def is_record_sentence(self, sentence: int) -> bool:
        """Return whether a sentence of the window comes from the record, and is not padding."""
        return 0 <= sentence - self.shift < len(self.record.sentences)

    def word(self, sentence: int, token: int) -> str:
        """Return the word at a position of the window. A gold word may lie outside the window's sentences."""
        if self.is_record_sentence(sentence):
            return self.record.sentences[sentence - self.shift][token]
        return self.window.sentences[sentence].words()[token]


@dataclass(frozen=True)
class WindowOptions:
    given: bool = False  # rank the candidates that the record lists
    radius: int = RADIUS
    pad: bool = False  # fill the window to its radius with other records' sentences
    vary: bool = False  # then cut each side at random, as the edges of documents do
    detect: bool = False  # take the remnant from the suggester
    seed: int = 0


def make_examples(analyses: Sequence[Analysis], options: WindowOptions) -> list[Example]:
    """Make an example of each record. Padding keeps a model from learning where records tend to start and end."""
    rng = random.Random(options.seed)
    contexts = [[s for n, s in enumerate(sentences) if n != record.remnant.sentence] for record, sentences in analyses]
    examples = []
    for i, analysis in enumerate(analyses):
        nearby = contexts[max(i - _NEIGHBOURS, 0) : i] + contexts[i + 1 : i + 1 + _NEIGHBOURS] if options.pad else []
        padding = [sentence for context in nearby for sentence in context]
        examples.append(_example(*analysis, options, padding, rng))
    return examples


def training_examples(by_parser: Sequence[Sequence[Analysis]], candidates: str | None, seed: int) -> list[Example]:
    """Make examples with "given" candidates (from the first parser), "parsed" ones (from all), or both if None."""
    examples = []
    if candidates != "parsed":
        usable = [a for a in by_parser[0] if candidates == "given" or a.record.candidates is not None]
        examples += make_examples(usable, WindowOptions(given=True))
    if candidates != "given":
        for analyses in by_parser:
            examples += make_examples(analyses, WindowOptions(pad=True, vary=True, seed=seed))
    return examples


def find_suggestion(sentence: Sentence, start: int, end: int) -> Array:
    """Return an array of the first suggested WH-phrase that overlaps these tokens, or an empty one."""
    phrases = find_phrases(sentence.tokens, np.array([0, len(sentence)]))
    return phrases[phrases["is_suggested"] & (phrases["start"] < end) & (phrases["end"] > start)][:1]


def _example(
    record: LabelledRecord,
    sentences: list[Sentence],
    options: WindowOptions,
    padding: list[Sentence],
    rng: random.Random,
) -> Example:
    at, start, end = record.remnant
    low, high = (0, len(sentences)) if options.given else (at - options.radius, at + options.radius + 1)
    if options.vary:
        needed = [at, *(piece.sentence for piece in record.gold)]
        low = min(at - rng.choice(_REACHES), *needed)
        high = max(at + rng.choice(_REACHES), *needed) + 1
    if not padding:
        low, high = max(low, 0), min(high, len(sentences))
    in_window = [sentences[n] if 0 <= n < len(sentences) else rng.choice(padding) for n in range(low, high)]
    if options.detect and len(suggestion := find_suggestion(sentences[at], start, end)):
        start, end = int(suggestion[0]["start"]), int(suggestion[0]["end"])
    if options.given and record.candidates is None:
        raise MinerError(f"The record {record.id} has no candidates of its own: use `--candidates parsed`.")
    window = Window.of(in_window, Span(at - low, start, end), record.candidates if options.given else None)
    gold = {(n - low, i) for n, first, last in record.gold for i in sentences[n].word_indices(first, last)}
    return Example(record, window, -low, frozenset(gold), options.detect)
