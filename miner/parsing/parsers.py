"""Which parsers are installed, and getting their models. Nothing is ever downloaded on loading."""

from functools import cache

from miner.errors import MinerError
from miner.parsing import spacy_parser, stanza_parser
from miner.parsing.base import Parser

PARSERS = {"stanza": stanza_parser, "spacy": spacy_parser}  # the preferred one first


def choose(name: str) -> str:
    """An installed parser: the one named or, for "auto", the best."""
    if name != "auto" and name not in PARSERS:
        raise MinerError(f"There is no parser {name!r}: choose auto, {' or '.join(PARSERS)}.")
    for option in PARSERS if name == "auto" else [name]:
        if PARSERS[option].installed():
            return option
    lacking = "No parser's English model is" if name == "auto" else f"{name}'s English model is not"
    name = name.replace("auto", "spacy")
    raise MinerError(
        f"{lacking} installed. In the checkout, run: pip install '.[{name}]' && sluice-miner models --download {name}"
    )


@cache
def load(name: str, gpu: bool = False) -> Parser:
    """Once for each process."""
    return stanza_parser.StanzaParser(gpu) if choose(name) == "stanza" else spacy_parser.SpacyParser(gpu)


def needless(parser: str) -> tuple[str, ...]:
    """spaCy imports PyTorch, at a cost of 480 MB, and numba SciPy. Only stanza and the taggers have a use for them.

    A tagger must have been loaded by now.
    """
    return () if parser != "spacy" and stanza_parser.installed() else ("torch", "scipy")
