"""This module chooses and loads an installed parser. Loading never downloads anything."""

from functools import cache

from miner.errors import MinerError
from miner.extras import import_without
from miner.parsing import spacy_parser, stanza_parser
from miner.parsing.base import Parser

PARSERS = {"spacy": spacy_parser, "stanza": stanza_parser}  # first, the one that the models are trained and measured on
_keeps_torch_out = False


def check_name(name: str) -> None:
    if name != "auto" and name not in PARSERS:
        raise MinerError(f"There is no parser {name!r}: choose auto, {' or '.join(PARSERS)}.")


def choose(name: str) -> str:
    """Return the name of an installed parser: the one named or, for "auto", the first."""
    check_name(name)
    for option in PARSERS if name == "auto" else [name]:
        if PARSERS[option].installed():
            return option
    lacking = "No parser's English model is" if name == "auto" else f"{name}'s English model is not"
    name = name.replace("auto", "spacy")
    raise MinerError(
        f"{lacking} installed. In the checkout, run: pip install '.[{name}]' && sluice-miner models --download {name}"
    )


def versions(name: str) -> dict[str, str]:
    """Return the versions of a parser's library and model, which shape its parses. There are none for "auto"."""
    return PARSERS[name].versions() if name in PARSERS and PARSERS[name].installed() else {}


@cache
def load(name: str, gpu: bool = False) -> Parser:
    """Load a parser, once in each process."""
    if choose(name) == "stanza":
        return stanza_parser.StanzaParser(gpu)
    if _keeps_torch_out:
        import_without("spacy", "torch")
    return spacy_parser.SpacyParser(gpu)


def keep_torch_out() -> None:
    """Make `load` import spaCy without PyTorch, which saves 480 MB. This lasts, so only our own processes call it."""
    global _keeps_torch_out
    _keeps_torch_out = True
