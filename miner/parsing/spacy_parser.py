"""spaCy: dependencies but no trees."""

import importlib.util
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from miner.errors import MinerError
from miner.extras import conda_client, require
from miner.parsing.base import Parser, batches
from miner.syntax.sentences import Word

MODEL = "en_core_web_sm"
VECTORS = "en_core_web_md"  # only its word vectors are used
BATCH_TOKENS = 2000  # the network's memory grows with them


class SpacyParser(Parser):
    def __init__(self, gpu: bool) -> None:
        spacy = require("spacy", "spacy")
        if gpu and not spacy.prefer_gpu():
            raise MinerError("spaCy finds no GPU: install its CUDA support (cupy), or leave out --gpu.")
        self.pipeline = spacy.load(MODEL, exclude=["ner", "senter"])

    def tokenize(self, sentences: list[str]) -> list[list[tuple[int, int]]]:
        docs = self.pipeline.tokenizer.pipe(sentences)
        return [[(token.idx, token.idx + len(token)) for token in doc if not token.is_space] for doc in docs]

    def annotate(self, sentences: list[list[str]], spaces: list[list[bool]]) -> list[tuple[list[Word], str]]:
        from spacy.tokens import Doc

        docs = [
            Doc(self.pipeline.vocab, words, after, sent_starts=[True, *[False] * (len(words) - 1)])
            for words, after in zip(sentences, spaces, strict=True)
        ]
        for batch in batches(list(map(len, sentences)), BATCH_TOKENS):
            for i, doc in zip(batch, self.pipeline.pipe([docs[i] for i in batch], batch_size=len(batch)), strict=True):
                docs[i] = doc
        return [
            ([Word(t.text, t.lemma_, t.tag_, t.head.i if t.head.i != t.i else -1, t.dep_) for t in doc], "")
            for doc in docs
        ]


def installed(model: str = MODEL) -> bool:
    return all(map(importlib.util.find_spec, ("spacy", model)))


def download(model: str = MODEL) -> None:
    """The usual way, and failing that from conda-forge if a conda client is present."""
    require("spacy", "spacy")
    usual = subprocess.run([sys.executable, "-m", "spacy", "download", model], capture_output=True, text=True)
    if usual.returncode == 0:
        return
    client = conda_client()
    if not client:
        cause = (usual.stderr or usual.stdout).strip().splitlines()[-1][:200]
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
