"""The seven types into which Anand and Hardt divide sluices."""

from miner.antecedents.window import Window
from miner.detection import phrases

_SLUICE_TYPES = {
    "reason": "why reason reasons purpose",
    "manner": "how",
    "extent": "extent degree amount",
    "entity": "what who whose",
    "temporal": "when time date day year",
    "locative": "where",
    "which": "which",
}
SLUICE_TYPES = tuple(_SLUICE_TYPES)
_TYPE_OF_WORD = {word: name for name, words in _SLUICE_TYPES.items() for word in words.split()}


def sluice_type(window: Window) -> str:
    """The paper's type: from the WH type, or from the noun in "to what *extent*"."""
    site = window.site
    by_wh = _TYPE_OF_WORD.get(phrases.WH_TYPES[site.wh], "extent")
    return _TYPE_OF_WORD.get(window.home.lemma(site.end - 1), by_wh) if site.wh == phrases.WHAT else by_wh
