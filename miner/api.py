"""Resolving a text in this process, without Spark."""

import os
import warnings
from collections.abc import Sequence
from functools import lru_cache, partial

from miner.antecedents.results import Sluice, describe
from miner.antecedents.window import RADIUS, Window
from miner.errors import MinerError
from miner.mining import possible_sluices, sluice_windows
from miner.models import model_files
from miner.models.base import Model
from miner.parsing import parsers
from miner.syntax.documents import Document
from miner.text.batch import TextBatch
from miner.text.texts import Text


def resolve(
    text: str | Sequence[Sequence[str]],
    *,
    model: str | os.PathLike[str] = model_files.DEFAULT,
    parser: str = "auto",
    radius: int = RADIUS,
) -> list[Sluice]:
    """The sluices in a text, or in sentences given as lists of tokens, in order.

    >>> [sluice.antecedent.text for sluice in resolve("The pump broke. Nobody knows why.")]
    ['The pump broke']

    `model` is a bundled name or a file; `parser` is "auto", "stanza" or "spacy". Raises MinerError if one of them is
    missing, and warns of any sentence that is too long to parse.
    """
    chosen = _model(os.fspath(model))
    return [describe(window, first, chosen.rank(window)) for first, window in windows(text, parser, radius)]


def _model(name: str) -> Model:
    return _bundled(name) if name in model_files.BUNDLED else model_files.load(name)


_bundled = lru_cache(model_files.load)


def windows(text: str | Sequence[Sequence[str]], parser: str, radius: int) -> list[tuple[int, Window]]:
    document = Document("text", "text", 0)
    if radius < 0:
        raise MinerError("The radius cannot be negative.")
    if isinstance(text, str):
        content = Text.of(document, text)
    elif all(isinstance(words, list | tuple) and all(isinstance(word, str) for word in words) for words in text):
        content = Text.of_tokens(document, [list(words) for words in text])
    else:
        raise MinerError("Give one string, or a list of sentences that are lists of tokens.")
    batch = TextBatch([content], partial(parsers.load, parsers.choose(parser)))
    found = [hit for phrases in possible_sluices(batch) for hit in sluice_windows(phrases, radius)]
    for problem in batch.problems:
        warnings.warn(problem.detail, stacklevel=3)
    return [(first, window) for _, first, window in found]
