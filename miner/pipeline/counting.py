"""This module counts overt WH-phrases by type and governor and, for embedded questions, by the embedding word."""

import hashlib
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from miner.detection.detector import are_overt
from miner.detection.governors import governor_name
from miner.detection.phrases import WH_TYPES
from miner.forest import Forest
from miner.jit import Array
from miner.pipeline.phrases import Phrases, wh_phrases
from miner.syntax.batch import Batch
from miner.syntax.sentences import Sentence, Sentences


class OvertCounts:
    def __init__(self, detector: Forest, keyed: bool = False) -> None:
        """If `keyed`, each phrase gets a key that it shares only with the repeats of its sentence."""
        self._detector, self._keyed = detector, keyed
        self._counts: Counter[tuple[int, ...]] = Counter()
        self._lemmas: dict[int, str] = {}

    def add(self, batch: Batch, prefilter: bool) -> None:
        for phrases in wh_phrases(batch, prefilter):
            self.add_phrases(phrases)

    def add_phrases(self, phrases: Phrases) -> None:
        is_overt = are_overt(phrases.records, phrases.probabilities(self._detector))
        overt = phrases.records[phrases.kept(is_overt)]
        sentences, fingerprints = phrases.sentences, _fingerprints(phrases.batch, phrases.numbers)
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


def _key(sentences: Sentences, phrase: Array) -> int:
    words = sentences[int(phrase["sentence"])].tokens["word"].tobytes() + phrase["start"].tobytes()
    return int.from_bytes(hashlib.blake2b(words, digest_size=8).digest(), signed=True)
