"""Reading sources, whatever their formats."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from miner import errors
from miner.errors import MinerError, Problem
from miner.parsing import catalog
from miner.reading import fielded, texts, treebanks
from miner.reading.batch import Batch, Document, source_name
from miner.reading.gigaword import read_gigaword
from miner.reading.parsed import read_parsed
from miner.reading.partitions import fill_in, partition_fields
from miner.reading.sniffing import MissingFieldError, NotCorpusError, check_name, field_names, head, sniff
from miner.reading.streams import Source, opened
from miner.reading.unparsed import Text, TextBatch

_BATCH_CHARACTERS = 2 << 20  # of unparsed text, gathered across documents and files


@dataclass(frozen=True)
class Reading:
    """Every choice that affects what is read."""

    format: str = "auto"
    parser: str = "auto"
    gpu: bool = False
    id_field: str = "id"
    text_field: str = "text"
    prefilter: bool = True
    include_sources: tuple[str, ...] = ()
    exclude_sources: tuple[str, ...] = ()
    include_types: tuple[str, ...] = ()
    exclude_types: tuple[str, ...] = ()

    @property
    def fields(self) -> fielded.Fields:
        return fielded.Fields(self.id_field, self.text_field)

    def format_of(self, source: Source) -> str:
        """Raises NotCorpusError for a file that is something else."""
        check_name(source)
        start = head(source) if self.format in ("auto", "jsonl") else b""
        kind = sniff(source, start) if self.format == "auto" else self.format
        if (names := field_names(source, kind, start)) and (fault := self.fields.lacking(names)):
            raise MissingFieldError(f"{source.name} is not mined: {fault}.")
        return kind

    def wants(self, document: Document) -> bool:
        source, kind = source_name(document.source or ""), (document.type or "").lower()
        return (
            source in (self.include_sources or (source,))
            and kind in (self.include_types or (kind,))
            and source not in self.exclude_sources
            and kind not in self.exclude_types
        )


def read_sources(sources: Iterable[Source], reading: Reading) -> Iterator[Batch]:
    """Whatever cannot be read, up to a whole file, is among some batch's problems."""
    filtered = reading.include_sources or reading.exclude_sources or reading.include_types or reading.exclude_types
    for batch in _gathered((item for source in sources for item in _items(source, reading)), reading):
        for document in batch.documents if filtered else ():
            document.skipped |= not reading.wants(document)
        yield batch


def _gathered(items: Iterable[Batch | Text | Problem], reading: Reading) -> Iterator[Batch]:
    waiting: list[Text] = []
    problems: list[Problem] = []
    size = 0

    def batch() -> Batch:
        gathered = TextBatch(waiting, partial(catalog.load, reading.parser, reading.gpu))
        gathered.problems += problems
        return gathered

    for item in items:
        if isinstance(item, Batch):
            yield item
        elif isinstance(item, Problem):
            problems.append(item)
            size += 200
        else:
            waiting.append(item)
            size += len(item.text) + 200
        if size >= _BATCH_CHARACTERS:
            yield batch()
            waiting, problems, size = [], [], 0
    if size:
        yield batch()


def _items(source: Source, reading: Reading) -> Iterator[Batch | Text | Problem]:
    try:
        kind, empty = reading.format_of(source), True
        fields = partition_fields(source)
        for item in _read(source, kind, reading):
            empty = empty and _is_empty(item)
            for document in _documents(item) if fields else ():
                fill_in(document, fields)
            yield item
        if empty and source.stop is None and not source.start and kind not in ("parsed", "parquet", "jsonl"):
            raise NotCorpusError(f"{source.name} is not mined: read as {kind}, it holds no sentence. Check --format.")
    except MinerError as error:
        if not (source.start and isinstance(error, NotCorpusError)):
            reason = errors.NOT_CORPUS if isinstance(error, NotCorpusError) else errors.UNREADABLE
            yield Problem(source.name, None, reason, str(error))


def _documents(item: Batch | Text | Problem) -> list[Document]:
    if isinstance(item, Batch):
        return item.documents
    return [item.document] if isinstance(item, Text) else []


def _is_empty(item: Batch | Text | Problem) -> bool:
    if isinstance(item, Batch):
        return not (item.firsts[-1] or item.problems)
    return isinstance(item, Text) and not item.spans


def _read(source: Source, kind: str, reading: Reading) -> Iterator[Batch | Text | Problem]:
    with opened(source) as stream:
        match kind:
            case "gigaword":
                yield from read_gigaword(stream)
            case "sgml":
                yield from texts.read_sgml(stream)
            case "text" | "lines":
                yield from texts.read_text(stream, by_line=kind == "lines")
            case "jsonl":
                yield from fielded.read_jsonl(stream, reading.fields)
            case "parquet":
                yield from fielded.read_parquet(source, reading.fields)
            case "conllu":
                yield from treebanks.read_conllu(stream, bool(treebanks.NEWDOC.search(head(source))))
            case "trees":
                yield from treebanks.read_trees(stream)
            case _:
                yield from read_parsed(source)
