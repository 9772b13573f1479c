"""A `ShallowParser` lets the rules for WH-phrases run on text, at a hundredth of the cost of a full parse."""

import json
from dataclasses import dataclass
from functools import cache
from importlib import resources
from typing import Self

import numpy as np

from miner.detection.classify import find_phrases
from miner.forest import Forest
from miner.io import container
from miner.jit import Array
from miner.shallow.predicates import FEATURES, find_candidates
from miner.shallow.tagger import COLUMNS, add_tags
from miner.syntax import rel
from miner.syntax.columns import TAG, Columns
from miner.syntax.sentences import Sentences

# By the tags' bit numbers. Any adjective may be a comparative, which has another lemma.
_PENN_TAGS = "NN NNS NNP PRP POS DT CD JJR RB IN TO RP CC UH WP X MD VBZ VB VBG VBN".split()


@dataclass(frozen=True, eq=False)
class ShallowParser:
    weights: Array  # the tagger's
    trees: Forest  # these rank each WH-word's possible predicates

    def parse(self, words: Columns) -> Sentences:
        """Return annotated sentences. Only the words that WH-phrases are counted by get their lemmas."""
        tagged, _ = words.encoded()
        self.annotate(tagged)
        phrases = find_phrases(tagged.tokens, tagged.starts)
        roles = np.array([phrases["predicate"], phrases["embedder"]])
        counted = (tagged.starts[phrases["sentence"]] + roles)[roles >= 0]
        # A lemma is stored beside its word, so the sentences are built again, with Penn tags that ask for those lemmas.
        bit_numbers = np.log2(tagged.tokens["tag"][counted]).astype(int)
        sentences, _ = words.with_values(TAG, counted, _PENN_TAGS, bit_numbers).lemmatized().encoded()
        for field in ("tag", "head", "rel"):
            sentences.tokens[field] = tagged.tokens[field]
        return sentences

    def annotate(self, sentences: Sentences) -> None:
        """Tag sentences that have only their words, and attach each WH-word to the predicate of its clause."""
        candidates, features = self.candidates(sentences)
        by_score = np.argsort(-self.trees.sums(features), kind="stable")
        wh_words, best = np.unique(candidates["wh_word"][by_score], return_index=True)
        sentences.tokens["head"][wh_words] = candidates["head"][by_score[best]]
        sentences.tokens["rel"][wh_words] = rel.SUBJECT  # the one relation that makes any word a predicate

    def candidates(self, sentences: Sentences) -> tuple[Array, Array]:
        """Tag the sentences. Return the possible predicates of their WH-words, and the matrix of those' features."""
        evidence = add_tags(sentences.tokens, sentences.text, sentences.bounds, self.weights)
        candidates, rows = find_candidates(sentences.tokens, sentences.starts, evidence)
        return candidates, rows.view(np.float64).reshape(-1, len(FEATURES))

    def dumps(self) -> bytes:
        header = json.dumps({"features": self.trees.names, "trees": self.trees.trees}, separators=(",", ":"))
        return container.compress(container.pack(header, {"weights": self.weights}))

    @classmethod
    def loads(cls, content: bytes) -> Self:
        header, arrays = container.unpack(container.decompress(content))
        return cls(arrays["weights"].reshape(-1, COLUMNS), Forest(FEATURES, header["trees"]))


@cache
def bundled_shallow_parser() -> ShallowParser:
    return ShallowParser.loads((resources.files("miner") / "bundled" / "shallow.safetensors.zst").read_bytes())
