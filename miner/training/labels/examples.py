"""Records with parses and candidates: what models are trained and tested on."""

import random
from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from miner.antecedents.sluice_types import sluice_type
from miner.antecedents.window import RADIUS, Span, Window
from miner.detection.classify import find_phrases
from miner.errors import MinerError
from miner.jit import Array
from miner.syntax.sentences import Sentence
from miner.training.labels.analyses import Analysis
from miner.training.labels.records import Record

_REACHES = (0, 1, 2, 2, 2, 3, 4)  # sentences on one side of a varied window, all equally likely


@dataclass(frozen=True, eq=False)
class Example:
    record: Record
    window: Window
    shift: int  # a sentence's place in the window, less its place in the record
    gold: frozenset[tuple[int, int]]  # the antecedent's words, as (sentence of the window, token)
    suggestion: Array | None = None  # if the sluice is to be found too: the suggested phrase, or no phrase

    @cached_property
    def _candidate_words(self) -> list[set[tuple[int, int]]]:
        return list(map(self.window.words, self.window.candidates))

    @cached_property
    def clause(self) -> Set[tuple[int, int]]:
        """The words of an exact choice: the gold ones or, if they were marked freely, their smallest candidate's."""
        holders = [words for words in self._candidate_words if self.record.free_spans and words >= self.gold]
        return min(holders, key=len) if holders and self.gold else self.gold

    @cached_property
    def correct(self) -> Array:
        """Which candidates are exact."""
        return np.array([bool(words) and words == self.clause for words in self._candidate_words], bool)

    @cached_property
    def sluice_type(self) -> str:
        return sluice_type(self.window)

    def is_own_sentence(self, sentence: int) -> bool:
        """Whether a sentence of the window is the record's, and not padding."""
        return 0 <= sentence - self.shift < len(self.record.sentences)

    def word(self, sentence: int, token: int) -> str:
        """By its place in the window, beyond whose radius the gold may lie."""
        if self.is_own_sentence(sentence):
            return self.record.sentences[sentence - self.shift][token]
        return self.window.sentences[sentence].words()[token]


@dataclass(frozen=True)
class WindowOptions:
    """How a record becomes a window."""

    given: bool = False  # rank the record's own candidates
    radius: int = RADIUS
    pad: bool = False  # fill the window to its radius with other records' sentences
    vary: bool = False  # then cut each side at random, as the edges of documents do
    detect: bool = False  # take the remnant from the suggester
    seed: int = 0


def make_examples(analyses: Sequence[Analysis], options: WindowOptions) -> list[Example]:
    """Labelled windows have a tell-tale shape, which padding hides."""
    chance = random.Random(options.seed)
    spare = [[s for n, s in enumerate(sentences) if n != record.remnant.sentence] for record, sentences in analyses]
    examples = []
    for i, analysis in enumerate(analyses):
        # Records that are near in their file are of the same genre.
        near = [*spare[max(i - 30, 0) : i], *spare[i + 1 : i + 31]] if options.pad else []
        examples.append(_example(*analysis, options, [s for own in near for s in own], chance))
    return examples


def training_examples(by_parser: Sequence[Sequence[Analysis]], candidates: str | None, seed: int) -> list[Example]:
    """From each parser's analyses, windows of varied shape; and from the first's, those with given candidates."""
    examples = []
    if candidates != "parsed":
        having = [each for each in by_parser[0] if candidates == "given" or each.record.candidates is not None]
        examples += make_examples(having, WindowOptions(given=True))
    if candidates != "given":
        for analyses in by_parser:
            examples += make_examples(analyses, WindowOptions(pad=True, vary=True, seed=seed))
    return examples


def suggested_at(sentence: Sentence, start: int, end: int) -> Array:
    """The suggested phrase among some tokens, or no phrase."""
    phrases = find_phrases(sentence.tokens, np.array([0, len(sentence)]))
    return phrases[phrases["is_suggested"] & (phrases["start"] < end) & (phrases["end"] > start)][:1]


def _example(
    record: Record, sentences: list[Sentence], options: WindowOptions, fillers: list[Sentence], chance: random.Random
) -> Example:
    at, start, end = record.remnant
    low, high = (0, len(sentences)) if options.given else (at - options.radius, at + options.radius + 1)
    if options.vary:
        needed = [at, *(piece.sentence for piece in record.gold)]
        low = min(at - chance.choice(_REACHES), *needed)
        high = max(at + chance.choice(_REACHES), *needed) + 1
    if not (options.pad and fillers):
        low, high = max(low, 0), min(high, len(sentences))
    chosen = [sentences[n] if 0 <= n < len(sentences) else chance.choice(fillers) for n in range(low, high)]
    hits = None
    if options.detect:
        hits = suggested_at(sentences[at], start, end)
        start, end = (int(hits[0]["start"]), int(hits[0]["end"])) if len(hits) else (start, end)
    if options.given and record.candidates is None:
        raise MinerError(f"The record {record.id} has no candidates of its own: use `--candidates parsed`.")
    window = Window.of(chosen, Span(at - low, start, end), record.candidates if options.given else None)
    gold = {(n - low, i) for n, first, last in record.gold for i in sentences[n].word_places(first, last)}
    return Example(record, window, -low, frozenset(gold), hits)
