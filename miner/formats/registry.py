"""The formats, and which of them a file has."""

import pkgutil

from miner.errors import MissingFieldError
from miner.formats import strays
from miner.formats.base import Format, Head, ReadOptions
from miner.formats.records import missing_field
from miner.io.streams import InputFile

# The first to recognize a file has it. What none of them knows is text, unless `strays` refuses it.
_ALL = (
    "miner.formats.parsed:FORMAT",
    "miner.formats.parquet:FORMAT",
    "miner.formats.jsonl:FORMAT",
    "miner.formats.conllu:FORMAT",
    "miner.formats.gigaword.reader:FORMAT",
    "miner.formats.sgml:FORMAT",
    "miner.formats.trees:FORMAT",
    "miner.formats.plain_text:TEXT",
    "miner.formats.plain_text:LINES",
)
FORMATS: dict[str, Format] = {format.name: format for format in map(pkgutil.resolve_name, _ALL)}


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
    return format or FORMATS["text"]
