"""These are the public Python calls. They resolve texts in this process, without Spark, and read a run's tables."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from contextlib import contextmanager
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from miner.detection.detector import LIKELY
from miner.detection.phrases import WH_TYPES
from miner.errors import MinerError, did_you_mean
from miner.formats.fields import valid_unicode
from miner.io.locations import Location
from miner.models import model_files
from miner.parsing import parsers
from miner.parsing.base import Parser
from miner.pipeline.lookalikes import Lookalike
from miner.pipeline.rows import sluice_row
from miner.pipeline.scan import excerpts_of
from miner.pipeline.score import Hit, Scorer
from miner.pipeline.sluice import Sluice, as_html
from miner.runs import tables
from miner.runs.folder import RunFolder
from miner.runs.record import check_ended
from miner.runs.tables import SCHEMAS
from miner.syntax.batch import Batch
from miner.syntax.documents import Document
from miner.text.batch import TextBatch
from miner.text.talk import text_of_record
from miner.text.texts import Text

Content = str | Sequence[Sequence[str]]
PathName = str | os.PathLike[str]
_BATCH_CHARACTERS = 200_000  # few enough for the progress bar to move


class _Sluices(list[Sluice]):
    def _repr_html_(self) -> str:
        return "".join(map(as_html, self)) or "[]"


def resolve(
    text: Content,
    *,
    model: PathName = model_files.DEFAULT,
    parser: str = "auto",
    radius: int | None = None,
    min_probability: float = LIKELY,
) -> list[Sluice]:
    """Return the sluices in a text, or in sentences given as lists of tokens, in order.

    >>> [sluice.antecedent_text for sluice in resolve("The pump broke. Nobody knows why.")]
    ['The pump broke']

    `model` is a bundled name or a file; `parser` is "auto", "stanza" or "spacy". Raises MinerError if one of them is
    missing, and warns of any sentence that is too long to parse. `radius` and `min_probability` are as in the jobs.
    """
    scorer = scorer_for(model, radius, min_probability)
    return _Sluices(map(scorer.sluice, hits_in(text, partial(parsers.load, parsers.choose(parser)), scorer)))


def hits_in(text: Content, parser: Callable[[], Parser], scorer: Scorer) -> Iterator[Hit]:
    with _excerpts(_batch_of(text, parser), parser, scorer) as batch:
        yield from scorer.hits(batch)


def findings_in(text: Content, parser: Callable[[], Parser], scorer: Scorer) -> Iterator[Hit | Lookalike]:
    """Yield a text's hits, and the WH-phrases that were considered and rejected."""
    with _excerpts(_batch_of(text, parser), parser, scorer) as batch:
        yield from scorer.findings(batch)


def _batch_of(text: Content, parser: Callable[[], Parser]) -> Batch:
    return TextBatch([text_of(text, Document("text", "text", 0))], parser)


def scorer_for(model: PathName, radius: int | None, min_probability: float) -> Scorer:
    """Load a model, and return its Scorer. Raise MinerError if an argument is wrong."""
    if radius is not None and radius < 0:
        raise MinerError("The radius cannot be negative.")
    if not 0 <= min_probability <= 1:
        raise MinerError("min_probability must be from 0 to 1.")
    name = os.fspath(model)
    chosen = model_files.bundled(name) if name in model_files.BUNDLED else model_files.load(name)
    return Scorer(chosen, radius, min_probability)


def text_of(content: Content, document: Document) -> Text:
    """Build a Text from a caller's string or lists of tokens. Raise MinerError for anything else."""
    if isinstance(content, str):
        return text_of_record(document, valid_unicode(content))
    if isinstance(content, Iterable) and all(map(_is_sentence, content)):
        return Text.of_tokens(document, [list(words) for words in content])
    remedy = "Give one string, or a list of sentences that are lists of tokens."
    raise MinerError(f"The text {document.doc_id!r} is {content!r:.40}. {remedy}")


def _is_sentence(words: object) -> bool:
    return isinstance(words, list | tuple) and all(isinstance(word, str) for word in words)


@contextmanager
def _excerpts(texts: Batch, parser: Callable[[], Parser], scorer: Scorer) -> Iterator[Batch]:
    """Yield the sentences that the scorer needs, and afterwards warn of any that were skipped."""
    batch = excerpts_of(texts, scorer.radius, prefilter=True).batch(parser)
    yield batch
    for problem in batch.problems:
        warnings.warn(problem.detail, stacklevel=4)


def resolve_many(
    texts: Iterable[Content] | Mapping[Any, Content],
    *,
    model: PathName = model_files.DEFAULT,
    parser: str = "auto",
    radius: int | None = None,
    min_probability: float = LIKELY,
    as_frame: bool = False,
    progress: bool = True,
) -> Any:
    """Return the sluices of many texts, as an Arrow table like `sluices` or, with `as_frame`, as a DataFrame.

    >>> resolve_many({"a": "It rained.", "b": "The pump broke. Why?"}, progress=False)["doc_id"].to_pylist()
    ['b']

    A text's `doc_id` is its key in a dict, its label in a Series, or else its position, counted from 0.
    The other arguments are those of `resolve`.
    """
    # These are imported here so that `resolve` starts without loading the readers.
    from tqdm import tqdm

    from miner.formats.base import ReadOptions
    from miner.formats.reading import in_batches

    if isinstance(texts, str | bytes | os.PathLike) or hasattr(texts, "columns"):
        raise MinerError('Give a list, dict or Series of texts, such as frame["text"]. For one text, use `resolve`.')
    scorer, options = scorer_for(model, radius, min_probability), ReadOptions(parser=parsers.choose(parser))
    texts = texts.to_pylist() if hasattr(texts, "to_pylist") else texts
    named = enumerate(texts.items() if hasattr(texts, "items") else enumerate(texts))
    documents = (text_of(content, Document(str(name), "texts", place)) for place, (name, content) in named)
    parts = [SCHEMAS["sluices"].empty_table()]
    with tqdm(total=len(texts) if isinstance(texts, Sized) else None, unit=" texts", disable=not progress) as bar:
        for batch in in_batches(documents, options, _BATCH_CHARACTERS):
            with _excerpts(batch, options.load_parser, scorer) as excerpts:
                rows = [sluice_row(hit.document, scorer.sluice(hit)) for hit in scorer.hits(excerpts)]
            parts.append(pa.Table.from_pylist(rows, SCHEMAS["sluices"]))
            bar.update(len(batch.documents))
    table = pa.concat_tables(parts)
    return table.to_pandas() if as_frame else table


def open_run(folder: PathName, *, as_mined: bool = False) -> Mapping[str, pa.Table]:
    """Return the tables of a job's output folder by name, as in `open_run("out")["sluices"].to_pandas()`.

    Each is read when it is first asked for. Raises MinerError if the run has not finished, and warns if it is a
    trial or lacks a file that failed. Unless `as_mined` is set, the reviews that were applied to the run correct its
    `sluices`, and a warning says how many they cover.
    """
    run = RunFolder(Location.of(folder), as_mined)
    for job, table in zip(tables.JOBS, ("parsed", "pmi", "sluices"), strict=True):
        if table in run:
            check_ended(run.root, job)
    return run


def npmi(wh_type: str, governor: str, run: PathName | Mapping[str, pa.Table] | None = None) -> float | None:
    """Return the normalized PMI of a WH type and its clause's predicate, or None if the pair never occurred.

    >>> npmi("how much", "cost") > npmi("why", "cost")
    True

    `run` is a folder or, for many calls, what `open_run` gave. Without one, the bundled table is used.
    """
    if wh_type.lower() not in WH_TYPES:
        raise MinerError(f"There is no WH type {wh_type!r}. {did_you_mean(wh_type, WH_TYPES)}")
    run = open_run(run) if isinstance(run, str | os.PathLike) else run
    table = model_files.default_pmi().rows if run is None else run["pmi"]
    rows = table.filter(pc.equal(table["governor"], governor.lower()))
    if not len(rows):
        advice = did_you_mean(governor, table["governor"].unique().to_pylist())
        warnings.warn(f"The PMI table has no lemma {governor!r}. {advice}", stacklevel=2)
    return next((row["npmi"] for row in rows.to_pylist() if row["wh_type"] == wh_type.lower()), None)
