"""This module parses with stanza, which gives Universal Dependencies and constituency trees."""

import importlib.util
import json
import logging
import os
import re
import runpy
from difflib import SequenceMatcher
from importlib import metadata
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

from miner.errors import MinerError, cause_of
from miner.extras import require
from miner.io.names import digest
from miner.limits import TREE_DEPTH
from miner.parsing.base import Parser, batches
from miner.syntax.sentences import ParsedToken

PROCESSORS = ("tokenize", "pos", "lemma", "depparse", "constituency")  # stanza adds "mwt" where it has a model
BATCH_TOKENS = 3000
BATCH_CHARACTERS = 50_000
MAX_WORD_LENGTH = 100  # character models pad every word of a batch to the longest
_BLANK = re.compile(r"[\s\x00-\x1f\x7f-\x9f]")


class StanzaParser(Parser):
    def __init__(self, gpu: bool) -> None:
        self.stanza, torch = require("stanza", "stanza"), require("torch", "stanza")
        if gpu and not torch.cuda.is_available():
            raise MinerError("stanza cannot use a GPU: torch finds none. Install torch for CUDA, or parse on the CPU.")
        torch.set_num_threads(1)  # Spark already runs a process for each core
        logging.getLogger("stanza").setLevel(logging.CRITICAL)  # `verbose=False` would last only while it loads
        options = {"lang": "en", "dir": str(_folder()), "processors": ",".join(PROCESSORS)}
        try:
            self.pipeline = self.stanza.Pipeline(**options, use_gpu=gpu, download_method=None, tokenize_no_ssplit=True)
        except FileNotFoundError as error:
            raise MinerError(
                f"stanza's English models are missing from {options['dir']}: "
                "run `sluice-miner models --download stanza`."
            ) from error
        except Exception as error:  # PyTorch raises many kinds of error for a damaged file
            raise MinerError(
                f"stanza cannot load its English models from {options['dir']} ({cause_of(error)}). "
                "They may be damaged: delete that folder, and run `sluice-miner models --download stanza`."
            ) from error

    def tokenize(self, sentences: list[str]) -> list[list[tuple[int, int]]]:
        # stanza ends a sentence at an empty line, whatever it is told.
        texts = [_BLANK.sub(" ", sentence) for sentence in sentences]
        spans: list[list[tuple[int, int]]] = [[] for _ in texts]
        for batch in batches([len(text) if text.strip() else 0 for text in texts], BATCH_CHARACTERS):
            docs = self.pipeline.bulk_process([texts[i] for i in batch], processors="tokenize")  # implies "mwt"
            for i, doc in zip(batch, docs, strict=True):
                cuts = {0, len(texts[i])}
                for token in doc.iter_tokens():
                    starts = word_starts(token.text, [word.text for word in token.words])
                    cuts.update(token.start_char + start for start in starts)
                # Cutting the text itself loses no character, and leaves no space inside a word.
                pieces = ((a, re.finditer(r"\S+", texts[i][a:b])) for a, b in pairwise(sorted(cuts)))
                spans[i] = [(a + run.start(), a + run.end()) for a, runs in pieces for run in runs]
        return spans

    def annotate(self, sentences: list[list[str]], spaces: list[list[bool]]) -> list[tuple[list[ParsedToken], str]]:
        results: list[tuple[list[ParsedToken], str]] = [([], "") for _ in sentences]
        for batch in batches(list(map(len, sentences)), BATCH_TOKENS):
            rows = [[{"id": n, "text": _model_input(text)} for n, text in enumerate(sentences[i], 1)] for i in batch]
            doc = self.pipeline(self.stanza.Document(rows), processors="pos,lemma,depparse")
            for i, parsed, tree in zip(batch, doc.sentences, self._trees(doc), strict=True):
                words = [_word(text, word) for text, word in zip(sentences[i], parsed.words, strict=True)]
                results[i] = words, tree
        return results

    def _trees(self, doc: Any) -> list[str]:
        try:
            self.pipeline(doc, processors="constituency")
        except AssertionError:  # stanza drops a sentence on which it gets stuck, and then finds the batch short
            rows = doc.to_dict()
            if len(rows) == 1:
                return [""]
            halves = rows[: len(rows) // 2], rows[len(rows) // 2 :]
            return [tree for half in halves for tree in self._trees(self.stanza.Document(half))]
        return [_brackets(sentence.constituency) for sentence in doc.sentences]


def word_starts(token: str, words: list[str]) -> list[int]:
    """Return the offsets at which a token's words start in it. An expansion may respell them: "don't" as "do not"."""
    if len(words) < 2:
        return [0]
    blocks = SequenceMatcher(None, "".join(words), token, autojunk=False).get_opcodes()
    edges = accumulate(map(len, words[:-1]))
    # Each block aligns the characters a:b of the joined words with c:d of the token.
    return [0, *(min(c + edge - a, d) for edge in edges for _, a, b, c, d in blocks if a <= edge < b)]


def _model_input(text: str) -> str:
    """Shorten a word and replace its blanks, since a blank leaf would vanish from the tree."""
    return _BLANK.sub("_", text[:MAX_WORD_LENGTH]) or "_"


def _word(text: str, word: Any) -> ParsedToken:
    lemma = word.lemma if word.text == text else None
    return ParsedToken(text, lemma or text, word.xpos or "", word.head - 1, word.deprel or "")


def _brackets(tree: Any) -> str:
    """Return the bracketed tree, or "" if it is too deep to read. stanza escapes the brackets within words."""
    text = str(tree)
    depth = max(accumulate(1 if bracket == "(" else -1 for bracket in re.findall(r"[()]", text)))
    return text if depth <= TREE_DEPTH else ""


def _folder() -> Path | None:
    """Return stanza's model folder, or None without stanza. This avoids importing it, which takes seconds."""
    spec = importlib.util.find_spec("stanza")
    if not spec or not spec.origin:
        return None
    if "STANZA_RESOURCES_DIR" in os.environ:
        return Path(os.environ["STANZA_RESOURCES_DIR"])
    version = runpy.run_path(str(Path(spec.origin).with_name("_version.py")))["__resources_version__"]
    return Path(require("platformdirs", "stanza").user_cache_dir("stanza", "StanfordNLP", version), "resources")


def installed() -> bool:
    """Return whether stanza is installed, with our processors' English models and the vectors that those need."""
    folder = _folder()
    if folder is None:
        return False
    try:
        english = json.loads((folder / "resources.json").read_bytes())["en"]
        default = english["packages"]["default"]
        models = [(name, default[name]) for name in (*PROCESSORS, *({"mwt"} & set(default)))]
        needs = [need for name, package in models for need in english[name][package].get("dependencies", [])]
        models += [(need["model"], need["package"]) for need in needs]
    except (OSError, ValueError, KeyError, TypeError):
        return False
    return all((folder / "en" / name / f"{package}.pt").is_file() for name, package in models)


def versions() -> dict[str, str]:
    """Return stanza's version, and a hash of its list of English models, which has their checksums."""
    english = json.loads(Path(_folder() or "", "resources.json").read_bytes())["en"]
    return {"stanza": metadata.version("stanza"), "stanza's models": digest(english)}


def download() -> None:
    stanza, folder = require("stanza", "stanza"), _folder()
    try:
        stanza.download("en", model_dir=str(folder), processors=",".join(PROCESSORS))
    except Exception as error:  # from requests, huggingface_hub, the disk or stanza's checksums
        raise MinerError(
            f"Cannot download stanza's English models to {folder} ({cause_of(error)}). "
            "Check the network and the folder, or set STANZA_RESOURCES_DIR to a copy of the models."
        ) from error
