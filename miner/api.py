"""Resolving a text in this process, without Spark."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from miner.antecedents.results import Sluice, as_html
from miner.detection.detector import LIKELY
from miner.errors import MinerError
from miner.excerpts import excerpts_of
from miner.formats.fields import storable
from miner.mining import Hit
from miner.models import model_files
from miner.parsing import parsers
from miner.parsing.base import Parser
from miner.resolving import Resolver
from miner.syntax.batch import Batch
from miner.syntax.documents import Document
from miner.text.batch import TextBatch
from miner.text.texts import Text

Content = str | Sequence[Sequence[str]]


class _Sluices(list[Sluice]):
    def _repr_html_(self) -> str:
        return "".join(map(as_html, self)) or "[]"


def resolve(
    text: Content,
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
    resolver = resolver_for(model, radius, min_probability)
    return _Sluices(map(resolver.sluice, hits_in(text, partial(parsers.load, parsers.choose(parser)), resolver)))


def hits_in(text: Content, parser: Callable[[], Parser], resolver: Resolver) -> Iterator[Hit]:
    return hits_among(TextBatch([text_of(text, Document("text", "text", 0))], parser), parser, resolver)


def resolver_for(model: str | os.PathLike[str], radius: int | None, min_probability: float) -> Resolver:
    if radius is not None and radius < 0:
        raise MinerError("The radius cannot be negative.")
    if not 0 <= min_probability <= 1:
        raise MinerError("min_probability must be from 0 to 1.")
    name = os.fspath(model)
    chosen = model_files.bundled(name) if name in model_files.BUNDLED else model_files.load(name)
    return Resolver(chosen, radius, min_probability)


def text_of(content: Content, document: Document) -> Text:
    if isinstance(content, str):
        return Text.of(document, storable(content))
    if isinstance(content, Iterable) and all(map(_is_sentence, content)):
        return Text.of_tokens(document, [list(words) for words in content])
    remedy = "Give one string, or a list of sentences that are lists of tokens."
    raise MinerError(f"The text {document.doc_id!r} is {content!r:.40}. {remedy}")


def _is_sentence(words: object) -> bool:
    return isinstance(words, list | tuple) and all(isinstance(word, str) for word in words)


def hits_among(texts: Batch, parser: Callable[[], Parser], resolver: Resolver) -> Iterator[Hit]:
    batch = excerpts_of(texts, resolver.radius, prefilter=True).batch(parser)
    yield from (found for found in resolver.findings(batch) if isinstance(found, Hit))
    for problem in batch.problems:
        warnings.warn(problem.detail, stacklevel=3)
