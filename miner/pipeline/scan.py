"""The scan is the first stage. It keeps the excerpts of a batch: every sentence that any model could ask for."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

import msgspec
import numpy as np

from miner.antecedents.window import Span
from miner.detection.classify import ECHO, SHARED
from miner.errors import Problem
from miner.jit import Array
from miner.parsing.base import Parser
from miner.pipeline.counting import OvertCounts
from miner.pipeline.phrases import wh_phrases, within_reach
from miner.syntax.batch import Batch
from miner.syntax.documents import Document, Share, Turn
from miner.syntax.sentences import NO_QUOTE, Packed, Quote, Sentences
from miner.text.unparsed import UnparsedBatch, UnparsedSentence


class Excerpts(msgspec.Struct, array_like=True):
    """Sentences keep the numbers that they had in the batch. Text stays unparsed, since few windows will be needed."""

    documents: list[Document]
    problems: list[Problem]
    selected: list[int]  # the sentences that may hold a sluice or a look-alike
    numbers: list[int]  # those, and their contexts
    paragraph_starts: list[int]  # those of them that start a paragraph
    unparsed: list[UnparsedSentence]  # those sentences, if the corpus has no syntax
    parsed: Packed | None  # those sentences, if it has

    def batch(self, parser: Callable[[], Parser]) -> Batch:
        """Return the excerpts as a batch, in which all other sentences are empty."""
        batch = _ParsedExcerpts(self, Sentences.unpacked(self.parsed)) if self.parsed else _TextExcerpts(self, parser)
        batch.add_problems(self.problems)
        return batch


def excerpts_of(batch: Batch, radius: int | None, prefilter: bool, counts: OvertCounts | None = None) -> Excerpts:
    """Scan a batch. If `counts` is given, the batch's overt WH-phrases are added to it in the same pass."""
    selected, remnants = [], []
    for phrases in wh_phrases(batch, prefilter):
        if counts is not None:
            counts.add_phrases(phrases)
        records = phrases.records
        is_judged = records["is_suggested"] | (records["kind"] == ECHO)
        selected += np.unique(phrases.numbers[records["sentence"][is_judged | (records["kind"] >= SHARED)]]).tolist()
        remnants += phrases.spans(phrases.kept(is_judged))
    if isinstance(batch, UnparsedBatch):  # A full parse may find other remnants, so each sentence keeps its context.
        numbers = _with_contexts(batch, selected, [Span(number, 0, 0) for number in selected], radius)
        return _excerpts(batch, selected, numbers, list(map(batch.unparsed, numbers)), None)
    numbers = _with_contexts(batch, selected, remnants, radius)
    return _excerpts(batch, selected, numbers, [], batch.read(np.array(numbers)).packed() if numbers else None)


def _excerpts(
    batch: Batch, selected: list[int], numbers: list[int], unparsed: list[UnparsedSentence], parsed: Packed | None
) -> Excerpts:
    paragraph_starts = list(filter(batch.starts_paragraph, numbers))
    return Excerpts(_documents(batch, numbers), batch.problems, selected, numbers, paragraph_starts, unparsed, parsed)


def _documents(batch: Batch, numbers: list[int]) -> list[Document]:
    """Return the documents with each speaker's share of words, and only the turns that hold the given sentences."""
    turns: dict[int, dict[int, Turn]] = defaultdict(dict)
    for number, owner in zip(numbers, batch.document_indices(np.array(numbers, int)).tolist(), strict=True):
        turn = batch.documents[owner].turn_at(number - batch.firsts[owner])
        turns[owner][turn.sentence] = turn
    return [
        replace(document, turns=tuple(turns[n].values()), shares=_shares(batch, n)) if document.turns else document
        for n, document in enumerate(batch.documents)
    ]


def _shares(batch: Batch, owner: int) -> tuple[Share, ...]:
    """Sum the tokens and words of one document's turns, by speaker and metadata."""
    document = batch.documents[owner]
    starts = sorted({0, *(turn.sentence for turn in document.turns if turn.sentence < document.sentences)})
    edges = [*starts, document.sentences]
    counts = batch.tokens_between(owner, edges) if len(starts) > 1 else [document.tokens]
    by_speaker = defaultdict(list)
    for start, tokens, words in zip(starts, counts, batch.words_between(owner, edges), strict=True):
        turn = document.turn_at(start)
        by_speaker[turn.speaker, tuple(turn.fields.items())].append((start, tokens, words))
    shares = []
    for (speaker, fields), turns in by_speaker.items():
        firsts, all_tokens, all_words = zip(*turns, strict=True)
        shares.append(Share(speaker, sum(all_tokens), dict(fields), sum(all_words), document.date_at(firsts[0])))
    return tuple(shares)


def _with_contexts(batch: Batch, selected: list[int], remnants: list[Span], radius: int | None) -> list[int]:
    return sorted(set(selected).union(*within_reach(batch, remnants, radius)))


class _ExcerptBatch(Batch):
    """This base class answers from the excerpts what needs no sentence."""

    excerpts: Excerpts

    def with_wh_word(self) -> Array:
        return np.array(self.excerpts.selected, np.int64)

    def starts_paragraph(self, number: int) -> bool:
        starts = self.excerpts.paragraph_starts
        return bisect_left(starts, number) < bisect_right(starts, number)


class _ParsedExcerpts(_ExcerptBatch):
    def __init__(self, excerpts: Excerpts, sentences: Sentences) -> None:
        super().__init__(excerpts.documents)
        self.excerpts, self.sentences = excerpts, sentences
        self.indices = {number: k for k, number in enumerate(excerpts.numbers)}
        self.lengths = dict(zip(excerpts.numbers, np.diff(sentences.starts).tolist(), strict=True))

    def length(self, number: int) -> int:
        return self.lengths.get(number, 0)

    def read(self, numbers: Array) -> Sentences:
        is_kept = [number in self.indices for number in numbers.tolist()]
        return Sentences.of(
            self.sentences[self.indices[number]] for number in numbers[np.array(is_kept, bool)].tolist()
        ).spread(is_kept)

    def quotes(self, numbers: Array) -> list[Quote]:
        indices = map(self.indices.get, numbers.tolist())
        return [NO_QUOTE if k is None else self.sentences[k].quote for k in indices]


class _TextExcerpts(_ExcerptBatch, UnparsedBatch):
    def __init__(self, excerpts: Excerpts, parser: Callable[[], Parser]) -> None:
        super().__init__(excerpts.documents, parser)
        self.excerpts = excerpts
        self.sentences = dict(zip(excerpts.numbers, excerpts.unparsed, strict=True))

    def unparsed(self, number: int) -> UnparsedSentence:
        return self.sentences.get(number, UnparsedSentence(0, ""))
