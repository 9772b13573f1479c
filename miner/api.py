"""Resolving a text in this process, without Spark."""

import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from miner.antecedents.results import Sluice
from miner.detection.detector import LIKELY
from miner.errors import MinerError
from miner.excerpts import excerpts_of
from miner.mining import Hit
from miner.models import model_files
from miner.parsing import parsers
from miner.parsing.base import Parser
from miner.resolving import Resolver
from miner.syntax.documents import Document
from miner.text.batch import TextBatch
from miner.text.texts import Text


def resolve(
    text: str | Sequence[Sequence[str]],
    *,
    model: str | os.PathLike[str] = model_files.DEFAULT,
    parser: str = "auto",
    radius: int | None = None,
    min_probability: float = LIKELY,
) -> list[Sluice]:
    """The sluices in a text, or in sentences given as lists of tokens, in order.

    >>> [sluice.antecedent_text for sluice in resolve("The pump broke. Nobody knows why.")]
    ['The pump broke']

    `model` is a bundled name or a file; `parser` is "auto", "stanza" or "spacy". Raises MinerError if one of them is
    missing, and warns of any sentence that is too long to parse. `radius` and `min_probability` are as in the jobs.
    """
    if radius is not None and radius < 0:
        raise MinerError("The radius cannot be negative.")
    if not 0 <= min_probability <= 1:
        raise MinerError("min_probability must be from 0 to 1.")
    name = os.fspath(model)
    chosen = model_files.bundled(name) if name in model_files.BUNDLED else model_files.load(name)
    resolver = Resolver(chosen, radius, min_probability)
    return list(map(resolver.sluice, hits_in(text, partial(parsers.load, parsers.choose(parser)), resolver)))


def hits_in(text: str | Sequence[Sequence[str]], parser: Callable[[], Parser], resolver: Resolver) -> Iterator[Hit]:
    document = Document("text", "text", 0)
    if isinstance(text, str):
        content = Text.of(document, text)
    elif all(isinstance(words, list | tuple) and all(isinstance(word, str) for word in words) for words in text):
        content = Text.of_tokens(document, [list(words) for words in text])
    else:
        raise MinerError("Give one string, or a list of sentences that are lists of tokens.")
    batch = excerpts_of(TextBatch([content], parser), resolver.radius, prefilter=True).batch(parser)
    yield from (found for found in resolver.findings(batch) if isinstance(found, Hit))
    for problem in batch.problems:
        warnings.warn(problem.detail, stacklevel=3)
