"""Lemmas and the forms of verbs, from lemminflect."""

import importlib
from functools import cache, lru_cache
from types import ModuleType

from miner.extras import block_imports

INFLECTED = dict.fromkeys("VBD VBG VBN VBP VBZ VERB".split(), "VERB") | {"NNS": "NOUN", "JJR": "ADJ", "JJS": "ADJ"}


@cache
def _lemminflect() -> ModuleType:
    """It imports spaCy if it can, and with that PyTorch: 550 MB that a worker does not need."""
    with block_imports("spacy"):
        return importlib.import_module("lemminflect")


def _is_plain(word: str) -> bool:
    return word.isascii() and word.isalpha() and len(word) < 40


@lru_cache(maxsize=100_000)
def lemma_of(word: str, tag: str) -> str:
    is_inflected = tag in INFLECTED and _is_plain(word)
    return next(iter(_lemminflect().getLemma(word.lower(), INFLECTED[tag])), word) if is_inflected else word


def form_of(verb: str, tag: str) -> str:
    """From a lemma and a Penn tag: "leave" and VBD give "left"."""
    return next(iter(_lemminflect().getInflection(verb, tag)), verb) if _is_plain(verb) else verb


def is_lemma(word: str) -> bool:
    """Of any word in lemminflect's dictionary."""
    return any(word.lower() in lemmas for lemmas in _lemminflect().getAllLemmas(word.lower()).values())
