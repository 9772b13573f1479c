"""A look at the input before Spark starts: its formats, and whether it can be mined as asked."""

import math
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import PurePath

import click

from miner.errors import MinerError, MissingFieldError, NotCorpusError, UnreadableError
from miner.formats.base import Format, ReadOptions
from miner.formats.inputs import find_inputs
from miner.formats.registry import ARCHIVES, format_of
from miner.io.streams import InputFile, opened
from miner.parsing import parsers

_LOOKS = 200  # files of each ending; tasks look at every file for themselves
_LOOKED_BYTES = 1 << 20  # of an archive's members


def formats_of(files: Sequence[InputFile], reading: ReadOptions) -> dict[InputFile, Format]:
    """Of a sample of the files, without those that cannot be read."""
    by_ending = defaultdict(list)
    for file in files:
        by_ending[PurePath(file.name).suffix.rstrip("0123456789")].append(file)
    sample = [file for group in by_ending.values() for file in group[:: math.ceil(len(group) / _LOOKS)]]
    formats, refusals = _looked_at(sample, reading)
    if len(refusals) == len(sample) < len(files):  # a few files of the corpus may hide among many others
        formats, refusals = _looked_at(files, reading)
    if len(refusals) == len(files):
        raise MinerError(f"The input holds no corpus. {_most_telling(refusals)}")
    return formats


def _looked_at(
    files: Iterable[InputFile], reading: ReadOptions
) -> tuple[dict[InputFile, Format], list[NotCorpusError]]:
    formats, refusals = {}, []
    for file in files:
        try:
            formats[file] = _inner_format(file, reading)
        except NotCorpusError as error:
            refusals.append(error)
        except UnreadableError:
            continue
    return formats, refusals


def _inner_format(file: InputFile, reading: ReadOptions) -> Format:
    """An archive goes by its first members: one that needs a parser if any does."""
    format = format_of(file, reading)
    if format not in ARCHIVES:
        return format
    with opened(file) as stream:
        members = (item for item in format.read(stream, reading) if isinstance(item, InputFile))
        formats, refusals = _looked_at(islice(_until_enough(members), _LOOKS), reading)
        if refusals and not formats and not next(members, None):
            raise _most_telling(refusals)
    return max(formats.values(), key=lambda own: own.needs_parser, default=format)


def _until_enough(members: Iterable[InputFile]) -> Iterator[InputFile]:
    size = 0
    for member in members:
        yield member
        if (size := size + member.size) > _LOOKED_BYTES:
            return


def _most_telling(refusals: list[NotCorpusError]) -> NotCorpusError:
    return next((error for error in refusals if isinstance(error, MissingFieldError)), refusals[0])


def survey(files: Sequence[InputFile], reading: ReadOptions) -> tuple[ReadOptions, dict[InputFile, Format]]:
    """Say what will be read, and settle on a parser if one is needed. Also returns `formats_of`."""
    formats = formats_of(files, reading)
    examples = {format.name: file.name for file, format in reversed(formats.items())}
    described = [f"{name} (such as {examples[name]})" if len(examples) > 1 else name for name in sorted(examples)]
    summary = ", ".join(described) or "none readable"
    if any(format.needs_parser for format in formats.values()):
        reading = replace(reading, parser=parsers.choose(reading.parser))
        summary += f"; parser: {reading.parser}"
    click.echo(f"Reading {len(files):,} {'files' if len(files) > 1 else 'file'}: {summary}", err=True)
    return reading, formats


if __name__ == "__main__":  # for the Makefile: prints "yes" if a corpus needs a parser that is not there
    try:
        found = formats_of(find_inputs(sys.argv[1:]), ReadOptions()).values()
    except MinerError as error:
        sys.exit(f"Error: {error}")
    has_parser = any(parser.installed() for parser in parsers.PARSERS.values())
    if not has_parser and any(format.needs_parser for format in found):
        print("yes")
