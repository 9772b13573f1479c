"""The formats, and which of them a file has."""

from miner.errors import MissingFieldError
from miner.formats import conllu, jsonl, parquet, parsed, plain_text, sgml, strays, trees
from miner.formats.base import Format, Head, ReadOptions
from miner.formats.gigaword import reader as gigaword
from miner.formats.records import missing_field
from miner.io.streams import InputFile

# The first to recognize a file has it. What none of them knows is text, unless `strays` refuses it.
_ALL = (
    parsed.FORMAT,
    parquet.FORMAT,
    jsonl.FORMAT,
    conllu.FORMAT,
    gigaword.FORMAT,
    sgml.FORMAT,
    trees.FORMAT,
    plain_text.TEXT,
    plain_text.LINES,
)
FORMATS = {format.name: format for format in _ALL}


def format_of(file: InputFile, options: ReadOptions) -> Format:
    """Raises NotCorpusError for a file that is something else."""
    strays.refuse_by_path(file)
    head = Head(file)
    format = _recognized(head) if options.format == "auto" else FORMATS[options.format]
    names = format.field_names(head) if format.field_names else None
    if names and (fault := missing_field(names, options)):
        raise MissingFieldError(f"{file.name} is not mined: {fault}.")
    return format


def _recognized(head: Head) -> Format:
    format = next((format for format in FORMATS.values() if format.recognizes(head)), None)
    if not (format and format.binary):
        strays.refuse_other_files(head)
    if not format:
        strays.refuse_other_layouts(head)
    return format or plain_text.TEXT
