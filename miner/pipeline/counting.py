"""Counting overt WH-phrases by type and governor and, if they are embedded questions, by the embedding word."""

import hashlib
from collections import Counter
from typing import NamedTuple

import numpy as np

from miner.detection.classify import find_phrases
from miner.detection.detector import are_overt, probabilities
from miner.detection.phrases import WH_TYPES
from miner.forest import Forest
from miner.jit import Array
from miner.parsing.base import Parser
from miner.pipeline.phrases import Phrases, wh_phrases
from miner.syntax.batch import Batch
from miner.syntax.lexicon import EMBEDDER_FORMS
from miner.syntax.sentences import Sentences, Word
from miner.text.batch import TextBatch
from miner.text.texts import Surroundings, are_suggested

# Tokens after the WH-word that are parsed at first. A relative pronoun is mostly the subject, with its verb close by.
_AFTER_RELATIVE, _AFTER_OTHER = 4, 5
_BEFORE, _AFTER = 6, 12  # those parsed where that shows no predicate, or where the word may be no overt one
_TO_EMBEDDER = 4  # as in "*told* the grand jury why"
_BEFORE_NAMES = ("the", "a", "an", "-")


class Count(NamedTuple):
    """A row of the `counts` table."""

    wh_type: str
    governor: str
    times: int
    key: int
    embedder: str | None
    fingerprint: int  # of the document, for an embedded question; else 0


class OvertCounts:
    def __init__(self, detector: Forest, keyed: bool = False) -> None:
        """If `keyed`, phrases are told apart by a key that is the same only in repeats of a sentence."""
        self._detector, self._keyed = detector, keyed
        self._counts: Counter[tuple[int, ...]] = Counter()
        self._lemmas: dict[int, str] = {}

    def add(self, batch: Batch, prefilter: bool) -> None:
        if isinstance(batch, TextBatch) and prefilter and not self._keyed:
            for numbers, lot in batch.surroundings():
                self._add_by_clause(lot, _fingerprints(batch, numbers), batch.parser())
        else:
            for phrases in wh_phrases(batch, prefilter):
                self.add_phrases(phrases)

    def add_phrases(self, phrases: Phrases) -> None:
        is_overt = are_overt(phrases.found, phrases.judged(self._detector))
        overt = phrases.found[phrases.kept(is_overt)]
        self._count(phrases.sentences, overt, _fingerprints(phrases.batch, phrases.numbers))

    def _add_by_clause(self, lot: list[Surroundings], fingerprints: Array, parser: Parser) -> None:
        """A whole sentence takes five times as long to parse, and seldom shows another predicate."""
        plain, others, is_plain = [], [], np.zeros(len(lot), bool)
        for k, (own, is_suggested) in enumerate(zip(lot, are_suggested(lot), strict=True)):
            may_be_name = own.word == "WHO" or (own.before and own.before[-1].lower() in _BEFORE_NAMES)
            if is_suggested or may_be_name:
                others.append(Surroundings(own.before[-_BEFORE:], own.word, own.after[:_AFTER]))
            else:
                plain.append(Surroundings(_from_embedder(own.before), own.word, own.after[:_AFTER]))
                is_plain[k] = True
        clauses = [own._replace(after=own.after[: _first_reach(own.word)]) for own in plain]
        sentences, overt = self._overt(clauses, parser)
        is_whole = np.array([clause == own for clause, own in zip(clauses, plain, strict=True)], bool)
        lengths = np.diff(sentences.starts)[overt["sentence"]]
        overt = overt[is_whole[overt["sentence"]] | (overt["predicate"] < lengths - 1)]  # the last may be an auxiliary
        self._count(sentences, overt, fingerprints[is_plain])
        is_whole[overt["sentence"]] = True
        longer = [*others, *(plain[k] for k in np.flatnonzero(~is_whole))]
        self._count(*self._overt(longer, parser), np.r_[fingerprints[~is_plain], fingerprints[is_plain][~is_whole]])

    def _overt(self, lot: list[Surroundings], parser: Parser) -> tuple[Sentences, Array]:
        """Each as a sentence, and the phrases of those whose own WH-word is overt."""
        sentences = parser.parse([list(map(Word, [*before, word, *after])) for before, word, after in lot])
        found = find_phrases(sentences.tokens, sentences.starts)
        is_own = found["word"] == np.array([len(own.before) for own in lot], int)[found["sentence"]]
        return sentences, found[is_own & are_overt(found, probabilities(self._detector, sentences, found))]

    def _count(self, sentences: Sentences, overt: Array, fingerprints: Array) -> None:
        """Add some phrases. `fingerprints` has that of each sentence's document."""
        keys = [_key(sentences, phrase) for phrase in overt] if self._keyed else [0] * len(overt)
        governors, embedders = (self._lemma_codes(sentences, overt, role) for role in ("predicate", "embedder"))
        documents = (fingerprints[overt["sentence"]] * (overt["embedder"] >= 0)).tolist()
        self._counts.update(zip(overt["wh"].tolist(), governors, keys, embedders, documents, strict=True))

    def _lemma_codes(self, sentences: Sentences, overt: Array, role: str) -> list[int]:
        """Return the code of each phrase's predicate or embedder, or 0 for none, and note how new ones are spelled."""
        codes = (
            sentences.tokens["lemma"][sentences.starts[overt["sentence"]] + overt[role]] * (overt[role] >= 0)
        ).tolist()
        for k, code in enumerate(codes):
            if code and code not in self._lemmas:
                self._lemmas[code] = sentences[overt["sentence"][k]].lemma(overt[role][k])
        return codes

    def __len__(self) -> int:
        return len(self._counts)

    def take(self) -> list[Count]:
        """What has been added since the last call."""
        counts, self._counts = self._counts, Counter()
        return [
            Count(WH_TYPES[wh], self._lemmas[lemma], count, key, self._lemmas.get(embedder), fingerprint)
            for (wh, lemma, key, embedder, fingerprint), count in counts.items()
        ]


def _fingerprints(batch: Batch, numbers: Array) -> Array:
    """Return the fingerprint of each sentence's document."""
    return np.array([document.fingerprint for document in batch.documents], np.int64)[batch.owners(numbers)]


def _from_embedder(before: list[str]) -> list[str]:
    """The words before a WH-word, if one of them may embed it, from the two that show that one's part of speech."""
    for i in reversed(range(max(len(before) - _TO_EMBEDDER, 0), len(before))):
        if not before[i][-1].isalnum():
            break
        if before[i].lower() in EMBEDDER_FORMS:
            return before[max(i - 2, 0) :]
    return []


def _first_reach(word: str) -> int:
    return _AFTER_RELATIVE if word.lower() in ("who", "which") else _AFTER_OTHER


def _key(sentences: Sentences, phrase: Array) -> int:
    words = sentences[int(phrase["sentence"])].tokens["word"].tobytes() + phrase["start"].tobytes()
    return int.from_bytes(hashlib.blake2b(words, digest_size=8).digest(), signed=True)
