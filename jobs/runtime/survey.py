"""A look at the input before Spark starts: its formats, and whether it can be mined as asked."""

import math
import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

import click

from miner.errors import MinerError, MissingFieldError, NotCorpusError, UnreadableError
from miner.formats.base import Format, ReadOptions
from miner.formats.registry import format_of
from miner.io.inputs import find_inputs
from miner.io.streams import InputFile
from miner.parsing import parsers

_LOOKS = 200  # files of each ending; tasks look at every file for themselves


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
        telling = next((error for error in refusals if isinstance(error, MissingFieldError)), refusals[0])
        raise MinerError(f"The input holds no corpus. {telling}")
    return formats


def _looked_at(
    files: Sequence[InputFile], reading: ReadOptions
) -> tuple[dict[InputFile, Format], list[NotCorpusError]]:
    formats, refusals = {}, []
    for file in files:
        try:
            formats[file] = format_of(file, reading)
        except NotCorpusError as error:
            refusals.append(error)
        except UnreadableError:
            continue
    return formats, refusals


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
