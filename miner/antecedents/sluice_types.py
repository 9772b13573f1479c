"""This module assigns sluices to Anand and Hardt's seven types."""

from miner.antecedents.window import Window
from miner.detection import phrases

_WORDS_OF_TYPE = {
    "reason": "why reason reasons purpose",
    "manner": "how",
    "extent": "extent degree amount",
    "entity": "what who whose",
    "temporal": "when time date day year",
    "locative": "where",
    "which": "which",
}
SLUICE_TYPES = tuple(_WORDS_OF_TYPE)
_TYPE_OF_WORD = {word: name for name, words in _WORDS_OF_TYPE.items() for word in words.split()}


def sluice_type(window: Window) -> str:
    """Return the type that follows from the WH type, or from the noun in a remnant such as "to what *extent*"."""
    site, sentence = window.site, window.sluice_sentence
    by_wh = _TYPE_OF_WORD.get(phrases.WH_TYPES[site.wh], "extent")
    return _TYPE_OF_WORD.get(sentence.lemma(site.end - 1), by_wh) if site.wh == phrases.WHAT else by_wh
