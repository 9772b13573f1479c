"""spaCy: dependencies but no trees."""

from miner.extras import require
from miner.parsing.base import Parser
from miner.syntax.sentences import Word


class SpacyParser(Parser):
    def __init__(self, model: str, gpu: bool) -> None:
        spacy = require("spacy", "spacy")
        if gpu:
            spacy.require_gpu()
        self.pipeline = spacy.load(model, exclude=["ner", "senter"])

    def tokenize(self, sentences: list[str]) -> list[list[tuple[int, int]]]:
        docs = self.pipeline.tokenizer.pipe(sentences)
        return [[(token.idx, token.idx + len(token)) for token in doc if not token.is_space] for doc in docs]

    def annotate(self, sentences: list[list[str]], spaces: list[list[bool]]) -> list[tuple[list[Word], str]]:
        from spacy.tokens import Doc

        docs = (
            Doc(self.pipeline.vocab, words, after, sent_starts=[True, *[False] * (len(words) - 1)])
            for words, after in zip(sentences, spaces, strict=True)
        )
        return [
            ([Word(t.text, t.lemma_, t.tag_, t.head.i if t.head.i != t.i else -1, t.dep_) for t in doc], "")
            for doc in self.pipeline.pipe(docs, batch_size=64)
        ]
