"""Resolving many texts into a table. It stands apart from `resolve`, which starts sooner without the readers."""

import os
from collections.abc import Iterable, Mapping, Sized
from typing import Any

import pyarrow as pa
from tqdm import tqdm

from miner.api import Content, hits_among, resolver_for, text_of
from miner.detection.detector import LIKELY
from miner.errors import MinerError
from miner.formats.base import ReadOptions
from miner.formats.reading import gathered
from miner.io.tables import SCHEMAS
from miner.models import model_files
from miner.parsing import parsers
from miner.rows import sluice_row
from miner.syntax.documents import Document

_AT_ONCE = 200_000  # characters: few enough for the progress bar to move


def resolve_many(
    texts: Iterable[Content] | Mapping[Any, Content],
    *,
    model: str | os.PathLike[str] = model_files.DEFAULT,
    parser: str = "auto",
    radius: int | None = None,
    min_probability: float = LIKELY,
    as_frame: bool = False,
    progress: bool = True,
) -> Any:
    """The sluices of many texts, as an Arrow table with the columns of `sluices` or, with `as_frame`, a DataFrame.

    >>> resolve_many({"a": "It rained.", "b": "The pump broke. Why?"}, progress=False)["doc_id"].to_pylist()
    ['b']

    A text's `doc_id` is its key in a dict, its label in a Series, or else its place, counted from 0.
    The other arguments are those of `resolve`.
    """
    if isinstance(texts, str | bytes | os.PathLike) or hasattr(texts, "columns"):
        raise MinerError('Give a list, dict or Series of texts, such as frame["text"]. For one text, use `resolve`.')
    resolver, options = resolver_for(model, radius, min_probability), ReadOptions(parser=parsers.choose(parser))
    texts = texts.to_pylist() if hasattr(texts, "to_pylist") else texts
    named = enumerate(texts.items() if hasattr(texts, "items") else enumerate(texts))
    documents = (text_of(content, Document(str(name), "texts", place)) for place, (name, content) in named)
    found = [SCHEMAS["sluices"].empty_table()]
    with tqdm(total=len(texts) if isinstance(texts, Sized) else None, unit=" texts", disable=not progress) as bar:
        for batch in gathered(documents, options, _AT_ONCE):
            hits = hits_among(batch, options.load_parser, resolver)
            rows = [sluice_row(hit.document, resolver.sluice(hit)) for hit in hits]
            found.append(pa.Table.from_pylist(rows, SCHEMAS["sluices"]))
            bar.update(len(batch.documents))
    table = pa.concat_tables(found)
    return table.to_pandas() if as_frame else table
