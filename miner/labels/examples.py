"""Records with parses and candidates: what models are trained and tested on."""

import random
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from miner.errors import UNREADABLE, MinerError
from miner.jit import Array
from miner.labels.records import Record
from miner.parsing.base import Parser
from miner.reading.formats import Reading, read_sources
from miner.reading.inputs import find_sources
from miner.sluices.detection import find_phrases, is_sluice
from miner.sluices.results import sluice_type
from miner.sluices.window import RADIUS, Span, Window
from miner.syntax.sentences import Sentence, Word

Parsed = tuple[Record, list[Sentence]]


@dataclass(frozen=True, eq=False)
class Example:
    record: Record
    window: Window
    shift: int  # a sentence's place in the window, less its place in the record
    gold: frozenset[tuple[int, int]]  # the antecedent's words, as (sentence of the window, token)
    found: bool = True  # False if the detector was asked, and missed the sluice

    @cached_property
    def _candidate_words(self) -> list[set[tuple[int, int]]]:
        return [self.window.words(self.window.span(k)) for k in range(len(self.window.candidates))]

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

    def word(self, sentence: int, token: int) -> str:
        """By its place in the window, beyond whose radius the gold may lie."""
        inside = 0 <= sentence - self.shift < len(self.record.sentences)
        return (
            self.record.sentences[sentence - self.shift][token]
            if inside
            else self.window.sentences[sentence].words()[token]
        )


@dataclass(frozen=True)
class Framing:
    """How a record becomes a window."""

    given: bool = False  # rank the record's own candidates
    radius: int = RADIUS
    pad: bool = False  # fill the window to its radius with other records' sentences
    vary: bool = False  # then cut each side at random, as the edges of documents do
    detect: bool = False  # take the remnant from the detector
    seed: int = 0


def make_examples(parsed: Sequence[Parsed], framing: Framing) -> list[Example]:
    """Labelled windows have a tell-tale shape, which padding hides."""
    chance = random.Random(framing.seed)
    spare = [[s for n, s in enumerate(sentences) if n != record.remnant.sentence] for record, sentences in parsed]
    examples = []
    for i, pair in enumerate(parsed):
        # Records that are near in their file are of the same genre.
        near = [*spare[max(i - 30, 0) : i], *spare[i + 1 : i + 31]] if framing.pad else []
        examples.append(_example(*pair, framing, [s for own in near for s in own], chance))
    return examples


def training_examples(analyses: Sequence[Sequence[Parsed]], candidates: str | None, seed: int) -> list[Example]:
    """From each analysis of the records, windows of varied shape; and from the first, those with given candidates."""
    examples = []
    if candidates != "parsed":
        having = [pair for pair in analyses[0] if candidates == "given" or pair[0].candidates is not None]
        examples += make_examples(having, Framing(given=True))
    for parsed in analyses if candidates != "given" else ():
        examples += make_examples(parsed, Framing(pad=True, vary=True, seed=seed))
    return examples


def _example(
    record: Record, sentences: list[Sentence], framing: Framing, fillers: list[Sentence], chance: random.Random
) -> Example:
    at, start, end = record.remnant
    low, high = (0, len(sentences)) if framing.given else (at - framing.radius, at + framing.radius + 1)
    if framing.vary:
        needed = [at, *(piece.sentence for piece in record.gold)]
        low = min(at - chance.choice([0, 1, 2, 2, 2, 3, 4]), *needed)
        high = max(at + chance.choice([0, 1, 2, 2, 2, 3, 4]), *needed) + 1
    if not (framing.pad and fillers):
        low, high = max(low, 0), min(high, len(sentences))
    framed = [sentences[n] if 0 <= n < len(sentences) else chance.choice(fillers) for n in range(low, high)]
    found = True
    if framing.detect:
        phrases = find_phrases(sentences[at].tokens, np.array([0, len(sentences[at])]))
        hits = phrases[is_sluice(phrases) & (phrases["start"] < end) & (phrases["end"] > start)]
        found = len(hits) > 0
        start, end = (int(hits[0]["start"]), int(hits[0]["end"])) if found else (start, end)
    if framing.given and record.candidates is None:
        raise MinerError(f"The record {record.id} has no candidates of its own: use `--candidates parsed`.")
    window = Window.of(framed, Span(at - low, start, end), record.candidates if framing.given else None)
    gold = {(n - low, i) for n, first, last in record.gold for i in sentences[n].word_places(first, last)}
    return Example(record, window, -low, frozenset(gold), found)


def parse_records(records: Sequence[Record], parser: Parser) -> list[Parsed]:
    sentences = iter(parser.parse([list(map(Word, words)) for record in records for words in record.sentences]))
    return [(record, [next(sentences) for _ in record.sentences]) for record in records]


def join_shards(records: Iterable[Record], inputs: Sequence[str]) -> list[Parsed]:
    """Each record that has a document of the same id in a parsed corpus, with that document's sentences."""
    wanted = {record.id: record for record in records}
    parsed = {}
    for batch in read_sources(find_sources(inputs), Reading()):
        for document, first in zip(batch.documents, batch.firsts, strict=False):
            if record := wanted.get(document.doc_id):
                sentences = list(batch.read(first + np.arange(document.sentences)))
                if list(map(len, sentences)) != list(map(len, record.sentences)):
                    raise MinerError(
                        f"{document.shard}: the document {record.id} is damaged, or its tokens are not those of the "
                        "record with that id. Mend it or leave the record out."
                    )
                parsed[record.id] = sentences
        for problem in batch.problems:
            if problem.reason == UNREADABLE:
                raise MinerError(problem.detail)
    if not parsed:
        raise MinerError(f"No document in {', '.join(inputs)} has the id of a labelled record.")
    return [(record, parsed[record.id]) for record in wanted.values() if record.id in parsed]
