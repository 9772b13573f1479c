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
from miner.reading.sniffing import UNPARSED, NotCorpusError, field_names
from miner.reading.streams import Source

_LOOKS = 200  # files of each ending; tasks look at every file for themselves


def formats_of(sources: Sequence[Source], reading: Reading) -> dict[Source, str]:
    """Of a sample of the sources, without those that cannot be read."""
    by_ending = defaultdict(list)
    for source in sources:
        by_ending[PurePath(source.name).suffix.rstrip("0123456789")].append(source)
    sample = [source for group in by_ending.values() for source in group[:: -(-len(group) // _LOOKS)]]
    formats, refusals = {}, []
    for source in sample:
        try:
            formats[source] = reading.format_of(source)
        except NotCorpusError as error:
            refusals.append(error)
        except UnreadableError:
            continue
    if len(refusals) == len(sources):
        raise MinerError(f"The input holds no corpus. {refusals[0]}")
    return formats


def survey(sources: Sequence[Source], reading: Reading) -> Reading:
    """Say what will be read, and settle on a parser if one is needed."""
    formats = formats_of(sources, reading)
    for source, kind in formats.items():
        try:
            names = field_names(source, kind)
        except UnreadableError:
            continue
        if names and (fault := reading.fields.lacking(names)):
            raise MinerError(f"{source.name} cannot be mined: {fault}.")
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
