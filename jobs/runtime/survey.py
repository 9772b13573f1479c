"""This module samples the input before Spark starts, to detect its formats and check that it can be mined."""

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

_SAMPLE_FILES = 200  # files with each suffix, or members of an archive; tasks detect every file's format anyway
_SAMPLE_BYTES = 1 << 20  # of an archive's members


def _sample_formats(files: Sequence[InputFile], reading: ReadOptions) -> dict[InputFile, Format]:
    """Return the formats of a sample of the files, leaving out those that cannot be read."""
    by_suffix = defaultdict(list)
    for file in files:
        by_suffix[PurePath(file.name).suffix.rstrip("0123456789")].append(file)
    sample = [file for group in by_suffix.values() for file in group[:: math.ceil(len(group) / _SAMPLE_FILES)]]
    formats, refusals = _detect(sample, reading)
    if len(refusals) == len(sample) < len(files):  # a few files of the corpus may hide among many others
        formats, refusals = _detect(files, reading)
    if len(refusals) == len(files):
        raise MinerError(f"The input holds no corpus. {_most_specific(refusals)}")
    return formats


def _detect(files: Iterable[InputFile], reading: ReadOptions) -> tuple[dict[InputFile, Format], list[NotCorpusError]]:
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
    """Return a file's format or, for an archive, that of one of its first members, preferring one to be parsed."""
    format = format_of(file, reading)
    if format not in ARCHIVES:
        return format
    with opened(file) as stream:
        members = (item for item in format.read(stream, reading) if isinstance(item, InputFile))
        formats, refusals = _detect(islice(_up_to_sample_bytes(members), _SAMPLE_FILES), reading)
        if refusals and not formats and not next(members, None):
            raise _most_specific(refusals)
    return max(formats.values(), key=lambda inner: inner.needs_parser, default=format)


def _up_to_sample_bytes(members: Iterable[InputFile]) -> Iterator[InputFile]:
    size = 0
    for member in members:
        yield member
        if (size := size + member.size) > _SAMPLE_BYTES:
            return


def _most_specific(refusals: list[NotCorpusError]) -> NotCorpusError:
    return next((error for error in refusals if isinstance(error, MissingFieldError)), refusals[0])


def survey(
    files: Sequence[InputFile], reading: ReadOptions, parses_text: bool
) -> tuple[ReadOptions, dict[InputFile, Format]]:
    """Print what will be read. Return the options, with a parser chosen if one is needed, and the sampled formats."""
    formats = _sample_formats(files, reading)
    examples = {format.name: file.name for file, format in reversed(formats.items())}
    described = [f"{name} (such as {examples[name]})" if len(examples) > 1 else name for name in sorted(examples)]
    summary = ", ".join(described) or "none readable"
    if parses_text and any(format.needs_parser for format in formats.values()):
        reading = replace(reading, parser=parsers.choose(reading.parser))
        summary += f"; parser: {reading.parser}"
    click.echo(f"Reading {len(files):,} {'files' if len(files) > 1 else 'file'}: {summary}", err=True)
    return reading, formats


if __name__ == "__main__":  # for the Makefile: prints "yes" if a corpus needs a parser that is not there
    try:
        sampled = _sample_formats(find_inputs(sys.argv[1:]), ReadOptions()).values()
    except MinerError as error:
        sys.exit(f"Error: {error}")
    has_parser = any(parser.installed() for parser in parsers.PARSERS.values())
    if not has_parser and any(format.needs_parser for format in sampled):
        print("yes")
