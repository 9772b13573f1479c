"""sluice-miner show"""

import sys

import click

from jobs.options.command import Command
from jobs.options.corpus import model_option, parser_option, radius_option
from miner.antecedents.results import describe
from miner.api import windows
from miner.io.decoding import decode
from miner.models import model_files
from miner.parsing import parsers


@click.command(cls=Command)
@click.argument("text")
@model_option
@parser_option
@radius_option
def show(text: str, model: str, parser: str, radius: int) -> None:
    """Print each sluice in TEXT (or, for -, standard input), its ranked candidates and why the winner won.

    \b
    $ sluice-miner show "The pump broke. Nobody knows why."
    [why] in: Nobody knows why .
      reason sluice, embedded under "know", negated
      1.   1.21  The pump broke
      ...
      Question: why the pump broke
    """
    chosen = model_files.load(model)
    click.echo(f"Parser: {parsers.choose(parser)}", err=True)
    found = windows(decode(sys.stdin.buffer.read()) if text == "-" else text, parser, radius)
    for first, window in found:
        sluice = describe(window, first, chosen.rank(window))
        place = f'embedded under "{sluice.governor}"' if sluice.governor else "root"
        click.echo(f"[{sluice.remnant.text}] in: {sluice.sentence_text}")
        click.echo(f"  {sluice.sluice_type} sluice, {place}{', negated' if sluice.negated else ''}")
        for rank, candidate in enumerate(sluice.candidates, 1):
            click.echo(f"{rank:3}. {candidate.score:6.2f}  {candidate.text}")
        if sluice.confidence is None:
            click.echo("  There is no clause nearby.")
            continue
        click.echo(f"  Question: {sluice.question}")
        reasons = ", ".join(f"{name} {gain:+.2f}" for name, gain in chosen.explain(window)[:5])
        comparison = f" Against the runner-up: {reasons}." if reasons else ""
        click.echo(f"  Confidence {sluice.confidence:.2f}.{comparison}")
    if not found:
        click.echo("No sluice found.")
