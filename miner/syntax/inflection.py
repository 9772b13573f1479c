"""This module looks up lemmas and the forms of verbs in lemminflect."""

from functools import cache, lru_cache
from types import ModuleType

from miner.extras import import_without

INFLECTED = dict.fromkeys("VBD VBG VBN VBP VBZ VERB".split(), "VERB") | {"NNS": "NOUN", "JJR": "ADJ", "JJS": "ADJ"}
_FIRST_HALVES = {"gon": "go", "ai": "be"}  # of "gonna" and "ain't"


@cache
def _lemminflect() -> ModuleType:
    """Import lemminflect without spaCy, which would bring PyTorch: 550 MB that a worker does not need."""
    return import_without("lemminflect", "spacy")


def _is_ordinary_word(word: str) -> bool:
    return word.isascii() and word.isalpha() and len(word) < 40


@lru_cache(maxsize=100_000)
def lemma_of(word: str, tag: str) -> str:
    prefix, hyphen, stem = word.rpartition("-")
    if prefix.isalpha() and INFLECTED.get(tag) == "VERB":
        return prefix + hyphen + lemma_of(stem, tag)  # "co-wrote"
    kind, lower = INFLECTED.get(tag), word.lower()
    if not (kind and _is_ordinary_word(word)) or (kind == "ADJ" and not lower.endswith(("er", "st", "worse"))):
        return word  # lemminflect would take any adjective for a comparative: "troubling" for that of "troubly"
    if kind == "VERB" and lower in _FIRST_HALVES:
        return _FIRST_HALVES[lower]
    return next(iter(_lemminflect().getLemma(lower, kind)), word)


def form_of(verb: str, tag: str) -> str:
    """Inflect a lemma for a Penn tag: "leave" and VBD give "left"."""
    return next(iter(_lemminflect().getInflection(verb, tag)), verb) if _is_ordinary_word(verb) else verb


@lru_cache(maxsize=10_000)
def is_verb(word: str) -> bool:
    """Return whether a word in lower case can be the base form of a verb."""
    return word in _lemminflect().getAllLemmas(word).get("VERB", ())


def is_lemma(word: str) -> bool:
    """Return whether a word is a lemma in lemminflect's dictionary."""
    return any(word.lower() in lemmas for lemmas in _lemminflect().getAllLemmas(word.lower()).values())
