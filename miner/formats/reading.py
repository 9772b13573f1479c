"""Read a corpus into batches of documents, whatever the formats of its files."""

from collections.abc import Iterable, Iterator

from miner import errors
from miner.errors import ArchiveLimitError, MinerError, NotCorpusError, Problem
from miner.formats.base import Format, Item, ReadOptions
from miner.formats.metadata import MetadataFiller
from miner.formats.refusals import refuse
from miner.formats.registry import ARCHIVES, format_of
from miner.formats.talk.convokit import is_side_file
from miner.io.streams import InputFile, opened
from miner.syntax.batch import Batch
from miner.syntax.documents import Document
from miner.text.batch import TextBatch
from miner.text.texts import Text

_BATCH_CHARACTERS = 2 << 20  # the size of a batch of unparsed text, which may span documents and files
_ITEM_CHARACTERS = 200  # what each document, turn or problem adds to that size, however short it is


def read_corpus(files: Iterable[InputFile], options: ReadOptions) -> Iterator[Batch]:
    """Yield the files' documents in batches. Whatever cannot be read, even a whole file, is in a batch's `problems`."""
    for batch in in_batches((item for file in files for item in _read_or_report(file, options)), options):
        if options.has_filters:
            for document in batch.documents:
                document.skipped = document.skipped or not options.passes_filters(document)
        yield batch


def in_batches(items: Iterable[Item], options: ReadOptions, characters: int = _BATCH_CHARACTERS) -> Iterator[Batch]:
    """Collect unparsed texts and problems into batches of about `characters`. Pass parsed batches through."""
    texts: list[Text] = []
    problems: list[Problem] = []
    size = 0

    def make_batch() -> Batch:
        batch = TextBatch(texts, options.load_parser)
        batch.problems += problems
        return batch

    for item in items:
        if isinstance(item, Batch):
            yield item
        elif isinstance(item, Problem):
            problems.append(item)
            size += _ITEM_CHARACTERS
        elif isinstance(item, Text):
            texts.append(item)
            size += _size_of(item)
        if size >= characters:
            yield make_batch()
            texts, problems, size = [], [], 0
    if size:
        yield make_batch()


def _size_of(text: Text) -> int:
    all_fields = [text.document.meta, *(turn.fields for turn in text.document.turns)]
    return len(text.text) + sum(_ITEM_CHARACTERS + sum(map(len, fields.values())) for fields in all_fields)


def _read_or_report(file: InputFile, options: ReadOptions) -> Iterator[Item]:
    """Yield a file's items. If the file is refused or unreadable, yield a Problem instead of raising."""
    if is_side_file(file):
        return
    try:
        yield from _read(file, format_of(file, options), options)
    except NotCorpusError as error:
        if file.start == 0:  # of the tasks that share a file, only the first reports it
            yield Problem(file.name, None, errors.NOT_CORPUS, str(error))
    except MinerError as error:
        if isinstance(error, ArchiveLimitError) and file.allowance:
            raise  # the outermost archive is refused as a whole
        yield Problem(file.name, None, errors.UNREADABLE, str(error))


def _read(file: InputFile, format: Format, options: ReadOptions) -> Iterator[Item]:
    is_empty, metadata = True, MetadataFiller(file, options)
    with opened(file) as stream:
        for item in format.read(stream, options):
            is_empty = is_empty and _is_empty(item)
            yield from metadata.fill(_documents(item))
            yield from _read_or_report(item, options) if isinstance(item, InputFile) else [item]
    is_whole = file.start == 0 and file.stop is None
    if is_empty and is_whole and format in ARCHIVES:
        refuse(file, "an archive without a file")
    if is_empty and is_whole and not (format.binary or format.field_names):  # records need not hold a sentence
        raise NotCorpusError(f"{file.name} is not mined: read as {format.name}, it holds no sentence. Check --format.")


def _documents(item: Item) -> list[Document]:
    if isinstance(item, Batch):
        return item.documents
    return [item.document] if isinstance(item, Text) else []


def _is_empty(item: Item) -> bool:
    if isinstance(item, Batch):
        return not (item.firsts[-1] or item.problems)
    return isinstance(item, Text) and not item.spans
