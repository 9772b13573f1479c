"""This module counts overt WH-phrases by type and governor and, for embedded questions, by the embedding word."""

import hashlib
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from miner.detection.classify import find_phrases
from miner.detection.detector import are_overt, probabilities
from miner.detection.governors import governor_name
from miner.detection.phrases import WH_TYPES
from miner.forest import Forest
from miner.jit import Array
from miner.parsing.base import Parser
from miner.pipeline.phrases import Phrases, wh_phrases
from miner.syntax.batch import Batch
from miner.syntax.lexicon import EMBEDDER_FORMS
from miner.syntax.sentences import ParsedToken, Sentence, Sentences
from miner.text.batch import TextBatch
from miner.text.texts import Surroundings, are_suggested

# Tokens after the WH-word that are parsed at first. A relative pronoun is mostly the subject, with its verb close by.
_AFTER_RELATIVE, _AFTER_OTHER = 4, 5
_BEFORE, _AFTER = 6, 12  # tokens that are parsed if those show no predicate, or if the phrase may not be overt
_TO_EMBEDDER = 4  # tokens, as in "*told* the grand jury why"
_BEFORE_NAMES = ("the", "a", "an", "-")


class OvertCounts:
    def __init__(self, detector: Forest, keyed: bool = False) -> None:
        """If `keyed`, each phrase gets a key that it shares only with the repeats of its sentence."""
        self._detector, self._keyed = detector, keyed
        self._counts: Counter[tuple[int, ...]] = Counter()
        self._lemmas: dict[int, str] = {}

    def add(self, batch: Batch, prefilter: bool) -> None:
        if isinstance(batch, TextBatch) and prefilter and not self._keyed:
            for numbers, snippets in batch.surroundings():
                self._add_by_clause(snippets, _fingerprints(batch, numbers), batch.parser())
        else:
            for phrases in wh_phrases(batch, prefilter):
                self.add_phrases(phrases)

    def add_phrases(self, phrases: Phrases) -> None:
        is_overt = are_overt(phrases.records, phrases.probabilities(self._detector))
        overt = phrases.records[phrases.kept(is_overt)]
        self._count(phrases.sentences, overt, _fingerprints(phrases.batch, phrases.numbers))

    def _add_by_clause(self, snippets: list[Surroundings], fingerprints: Array, parser: Parser) -> None:
        """Parse only a few words around each WH-word, and a few more where those do not settle its predicate.

        A whole sentence takes five times as long to parse, and seldom shows another predicate.
        """
        clear, doubtful, is_clear = [], [], np.zeros(len(snippets), bool)
        for k, ((before, word, after), is_suggested) in enumerate(zip(snippets, are_suggested(snippets), strict=True)):
            may_be_name = word == "WHO" or (before and before[-1].lower() in _BEFORE_NAMES)
            if is_suggested or may_be_name:
                doubtful.append(Surroundings(before[-_BEFORE:], word, after[:_AFTER]))
            else:
                clear.append(Surroundings(_from_embedder(before), word, after[:_AFTER]))
                is_clear[k] = True
        shortened = [snippet._replace(after=snippet.after[: _first_reach(snippet.word)]) for snippet in clear]
        sentences, overt = self._overt(shortened, parser)
        is_settled = np.array([short == snippet for short, snippet in zip(shortened, clear, strict=True)], bool)
        # Where a snippet was cut off, a predicate in its last word may really be an auxiliary.
        lengths = np.diff(sentences.starts)[overt["sentence"]]
        overt = overt[is_settled[overt["sentence"]] | (overt["predicate"] < lengths - 1)]
        self._count(sentences, overt, fingerprints[is_clear])
        is_settled[overt["sentence"]] = True
        rest = [*doubtful, *(clear[k] for k in np.flatnonzero(~is_settled))]
        self._count(*self._overt(rest, parser), np.r_[fingerprints[~is_clear], fingerprints[is_clear][~is_settled]])

    def _overt(self, snippets: list[Surroundings], parser: Parser) -> tuple[Sentences, Array]:
        """Parse each snippet as a sentence. Return those, and the overt phrases of the snippets' central WH-words."""
        sentences = parser.parse([list(map(ParsedToken, [*before, word, *after])) for before, word, after in snippets])
        phrases = find_phrases(sentences.tokens, sentences.starts)
        is_central = phrases["word"] == np.array([len(before) for before, _, _ in snippets], int)[phrases["sentence"]]
        return sentences, phrases[is_central & are_overt(phrases, probabilities(self._detector, sentences, phrases))]

    def _count(self, sentences: Sentences, overt: Array, fingerprints: Array) -> None:
        """Add some phrases. `fingerprints` holds the fingerprint of each sentence's document."""
        keys = [_key(sentences, phrase) for phrase in overt] if self._keyed else [0] * len(overt)
        governors, embedders = overt["lemma"].tolist(), overt["embedder_code"].tolist()
        self._note_names(sentences, overt, governors, "predicate", Sentence.lemma)
        self._note_names(sentences, overt, embedders, "embedder", governor_name)
        documents = (fingerprints[overt["sentence"]] * (overt["embedder"] >= 0)).tolist()
        self._counts.update(zip(overt["wh"].tolist(), governors, keys, embedders, documents, strict=True))

    def _note_names(
        self, sentences: Sentences, overt: Array, codes: list[int], role: str, name: Callable[[Sentence, int], str]
    ) -> None:
        """Note how the phrases' predicates or embedders are spelled, if their codes are new. The code 0 is for none."""
        for k, code in enumerate(codes):
            if code and code not in self._lemmas:
                self._lemmas[code] = name(sentences[overt["sentence"][k]], int(overt[role][k]))

    def __len__(self) -> int:
        return len(self._counts)

    def take(self) -> list[dict[str, Any]]:
        """Return what has been added since the last call, as rows of the `counts` table."""
        counts, self._counts = self._counts, Counter()
        return [
            {
                "wh_type": WH_TYPES[wh],
                "governor": self._lemmas[governor],
                "count": count,
                "key": key,
                "embedder": self._lemmas.get(embedder),
                "fingerprint": fingerprint,
            }
            for (wh, governor, key, embedder, fingerprint), count in counts.items()
        ]


def _fingerprints(batch: Batch, numbers: Array) -> Array:
    """Return the fingerprint of each sentence's document."""
    return np.array([document.fingerprint for document in batch.documents], np.int64)[batch.document_indices(numbers)]


def _from_embedder(before: list[str]) -> list[str]:
    """Return the words before a WH-word if one of them may embed it, starting two earlier so that it is tagged well."""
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
