"""Reading a corpus, whatever the formats of its files."""

from collections.abc import Iterable, Iterator

from miner import errors
from miner.errors import ArchiveLimitError, MinerError, NotCorpusError, Problem
from miner.formats.base import Format, Item, ReadOptions
from miner.formats.describing import Describing
from miner.formats.other_files import refuse
from miner.formats.registry import ARCHIVES, format_of
from miner.formats.talk.convokit import is_side_file
from miner.io.streams import InputFile, opened
from miner.syntax.batch import Batch
from miner.syntax.documents import Document
from miner.text.batch import TextBatch
from miner.text.texts import Text

_BATCH_CHARACTERS = 2 << 20  # of unparsed text, gathered across documents and files
_ITEM_CHARACTERS = 200  # what even an empty document or turn weighs


def read_corpus(files: Iterable[InputFile], options: ReadOptions) -> Iterator[Batch]:
    """Whatever cannot be read, up to a whole file, is among some batch's problems."""
    for batch in gathered((item for file in files for item in _items(file, options)), options):
        if options.has_filters:
            for document in batch.documents:
                document.skipped = document.skipped or not options.wants(document)
        yield batch


def gathered(items: Iterable[Item], options: ReadOptions, characters: int = _BATCH_CHARACTERS) -> Iterator[Batch]:
    waiting: list[Text] = []
    problems: list[Problem] = []
    size = 0

    def batch() -> Batch:
        made = TextBatch(waiting, options.load_parser)
        made.problems += problems
        return made

    for item in items:
        if isinstance(item, Batch):
            yield item
        elif isinstance(item, Problem):
            problems.append(item)
            size += _ITEM_CHARACTERS
        elif isinstance(item, Text):
            waiting.append(item)
            size += _weight(item)
        if size >= characters:
            yield batch()
            waiting, problems, size = [], [], 0
    if size:
        yield batch()


def _weight(text: Text) -> int:
    fields = [text.document.meta, *(turn.fields for turn in text.document.turns)]
    return len(text.text) + sum(_ITEM_CHARACTERS + sum(map(len, own.values())) for own in fields)


def _items(file: InputFile, options: ReadOptions) -> Iterator[Item]:
    if is_side_file(file):
        return
    try:
        yield from _read(file, format_of(file, options), options)
    except NotCorpusError as error:
        if file.start == 0:  # of the tasks that share a file, the first says so
            yield Problem(file.name, None, errors.NOT_CORPUS, str(error))
    except MinerError as error:
        if isinstance(error, ArchiveLimitError) and file.allowance:
            raise  # it ends the whole archive
        yield Problem(file.name, None, errors.UNREADABLE, str(error))


def _read(file: InputFile, format: Format, options: ReadOptions) -> Iterator[Item]:
    is_empty, describing = True, Describing(file, options)
    with opened(file) as stream:
        for item in format.read(stream, options):
            is_empty = is_empty and _is_empty(item)
            yield from describing.doubts(_documents(item))
            yield from _items(item, options) if isinstance(item, InputFile) else [item]
    is_whole = file.start == 0 and file.stop is None
    if is_empty and is_whole and format in ARCHIVES:
        refuse(file, "an archive without a file")
    if is_empty and is_whole and not (format.binary or format.field_names):
        raise NotCorpusError(f"{file.name} is not mined: read as {format.name}, it holds no sentence. Check --format.")


def _documents(item: Item) -> list[Document]:
    if isinstance(item, Batch):
        return item.documents
    return [item.document] if isinstance(item, Text) else []


def _is_empty(item: Item) -> bool:
    if isinstance(item, Batch):
        return not (item.firsts[-1] or item.problems)
    return isinstance(item, Text) and not item.spans
