"""A look at the input before Spark starts: its formats, and whether it can be mined as asked."""

import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

import click

from miner.errors import MinerError, UnreadableError
from miner.parsing import catalog
from miner.reading.formats import Reading
from miner.reading.inputs import find_sources
from miner.reading.sniffing import UNPARSED, MissingFieldError, NotCorpusError
from miner.reading.streams import Source

_LOOKS = 200  # files of each ending; tasks look at every file for themselves


def formats_of(sources: Sequence[Source], reading: Reading) -> dict[Source, str]:
    """Of a sample of the sources, without those that cannot be read."""
    by_ending = defaultdict(list)
    for source in sources:
        by_ending[PurePath(source.name).suffix.rstrip("0123456789")].append(source)
    sample = [source for group in by_ending.values() for source in group[:: -(-len(group) // _LOOKS)]]
    formats, refusals = _looked_at(sample, reading)
    if len(refusals) == len(sample) < len(sources):  # a few files of the corpus may hide among many others
        formats, refusals = _looked_at(sources, reading)
    if len(refusals) == len(sources):
        telling = next((error for error in refusals if isinstance(error, MissingFieldError)), refusals[0])
        raise MinerError(f"The input holds no corpus. {telling}")
    return formats


def _looked_at(sources: Sequence[Source], reading: Reading) -> tuple[dict[Source, str], list[NotCorpusError]]:
    formats, refusals = {}, []
    for source in sources:
        try:
            formats[source] = reading.format_of(source)
        except NotCorpusError as error:
            refusals.append(error)
        except UnreadableError:
            continue
    return formats, refusals


def survey(sources: Sequence[Source], reading: Reading) -> Reading:
    """Say what will be read, and settle on a parser if one is needed."""
    formats = formats_of(sources, reading)
    examples = {kind: source.name for source, kind in reversed(formats.items())}
    kinds = ", ".join(kind + f" (such as {name})" * (len(examples) > 1) for kind, name in sorted(examples.items()))
    if set(examples) & set(UNPARSED):
        reading = replace(reading, parser=catalog.choose(reading.parser))
        kinds += f"; parser: {reading.parser}"
    click.echo(f"Reading {len(sources):,} file{'s' * (len(sources) > 1)}: {kinds or 'none readable'}", err=True)
    return reading


if __name__ == "__main__":  # for the Makefile: prints "yes" if a corpus needs a parser that is not there
    try:
        needed = set(formats_of(find_sources(sys.argv[1:]), Reading()).values()) & set(UNPARSED)
    except MinerError as error:
        sys.exit(f"Error: {error}")
    print("yes" * bool(needed and not any(parser.installed() for parser in catalog.PARSERS.values())))
