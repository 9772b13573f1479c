"""This module parses with spaCy, which gives dependencies but no constituency trees."""

import importlib.util
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from contextlib import nullcontext
from functools import cache, lru_cache
from importlib import metadata
from pathlib import Path
from typing import Any

from miner.errors import MinerError, cause_of
from miner.extras import conda_client, require
from miner.parsing.base import Parser, batches
from miner.syntax.sentences import ParsedToken

MODEL = "en_core_web_sm"
VECTORS = "en_core_web_md"  # only its word vectors are used
BATCH_TOKENS = 1500  # the parser is slower with fewer, and the word encoder with more
_LEMMA_RULES = ["attribute_ruler", "lemmatizer"]
_LEMMA_CLITICS = ("na", "n't")  # "gon na" and "ai n't" get the right lemmas only as pairs


class SpacyParser(Parser):
    def __init__(self, gpu: bool) -> None:
        spacy = require("spacy", "spacy")
        from thinc.api import use_ops

        if gpu and not spacy.prefer_gpu():
            raise MinerError("spaCy finds no GPU: install its CUDA support (cupy), or leave out --gpu.")
        with nullcontext() if gpu else use_ops("numpy", use_blis=False):  # numpy multiplies faster than blis
            try:
                self.pipeline = spacy.load(MODEL, exclude=["ner", "senter"], disable=_LEMMA_RULES)
            except (OSError, ValueError) as error:
                raise MinerError(
                    f"spaCy cannot load {MODEL} ({cause_of(error)}): "
                    f"run `pip uninstall {MODEL}`, and then `sluice-miner models --download spacy`."
                ) from error
        index = self.pipeline.get_pipe("lemmatizer").lookups.get_table("lemma_index")
        index.update({kind: set(lemmas) for kind, lemmas in index.items()})  # as lists, each look-up would be linear
        self._label = cache(lambda number: self.pipeline.vocab.strings[number % 2**64])
        self._lemma = lru_cache(100_000)(self._lemmatize)

    def tokenize(self, sentences: list[str]) -> list[list[tuple[int, int]]]:
        docs = (doc.to_array(["IDX", "LENGTH", "IS_SPACE"]).tolist() for doc in self.pipeline.tokenizer.pipe(sentences))
        return [[(start, start + length) for start, length, is_space in tokens if not is_space] for tokens in docs]

    def annotate(self, sentences: list[list[str]], spaces: list[list[bool]]) -> list[tuple[list[ParsedToken], str]]:
        from spacy.tokens import Doc

        annotated = {}
        for batch in batches(list(map(len, sentences)), BATCH_TOKENS):
            docs = [
                Doc(self.pipeline.vocab, sentences[i], spaces[i], sent_starts=[True, *[False] * len(sentences[i][1:])])
                for i in batch
            ]
            for i, doc in zip(batch, self.pipeline.pipe(docs, batch_size=len(batch)), strict=True):
                annotated[i] = self._words(sentences[i], doc)
        return [(annotated[i], "") for i in range(len(sentences))]

    def _words(self, texts: list[str], doc: Any) -> list[ParsedToken]:
        rows = zip(texts, [*texts[1:], ""], doc.to_array(["TAG", "DEP", "HEAD"]).view("int64").tolist(), strict=True)
        words = []
        for i, (text, next_text, (tag_id, relation_id, to_head)) in enumerate(rows):
            tag, relation = self._label(tag_id), self._label(relation_id)
            lemma = self._lemma(text, tag, next_text if next_text in _LEMMA_CLITICS else "")
            words.append(ParsedToken(text, lemma, tag, i + to_head if to_head else -1, relation))
        return words

    def _lemmatize(self, word: str, tag: str, clitic: str) -> str:
        """Apply spaCy's lemma rules to one word. They take as long as its parser, so `_lemma` caches the results."""
        from spacy.tokens import Doc

        doc = Doc(self.pipeline.vocab, [word, clitic] if clitic else [word])
        for token in doc:
            token.tag_ = tag
        for rules in _LEMMA_RULES:
            doc = self.pipeline.get_pipe(rules)(doc)
        return doc[0].lemma_


def installed(model: str = MODEL) -> bool:
    return all(map(importlib.util.find_spec, ("spacy", model)))


def versions() -> dict[str, str]:
    return {name: metadata.version(name) for name in ("spacy", MODEL)}


def download(model: str = MODEL) -> None:
    """Install a model with `spacy download`, or failing that from conda-forge, if there is a conda client."""
    require("spacy", "spacy")
    direct = subprocess.run([sys.executable, "-m", "spacy", "download", model], capture_output=True, text=True)
    if direct.returncode == 0:
        return
    client = conda_client()
    if not client:
        cause = (direct.stderr or direct.stdout).strip().splitlines()[-1][:200]
        raise MinerError(f"Cannot download {model} ({cause}). Check the network, or install micromamba and try again.")
    with tempfile.TemporaryDirectory() as folder:
        package = ["--no-deps", "--override-channels", "-c", "conda-forge", f"spacy-model-{model}"]
        conda = subprocess.run([client, "create", "-y", "-q", "-p", f"{folder}/env", *package], capture_output=True)
        infos = list(Path(folder).rglob(f"{model}-*.dist-info"))
        if conda.returncode or not infos:
            raise MinerError(f"Cannot download {model}, from spaCy or from conda-forge. Check the network.")
        for part in (infos[0], infos[0].parent / model):
            shutil.copytree(part, Path(sysconfig.get_path("purelib"), part.name), dirs_exist_ok=True)
    importlib.invalidate_caches()
