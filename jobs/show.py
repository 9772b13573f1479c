"""This module is the command `sluice-miner show`."""

import sys

import click

from jobs.options.command import Command
from jobs.options.resolving import model_option, parser_option, probability_option, radius_option
from miner.api import findings_in
from miner.io.decoding import decode_lines
from miner.models import model_files
from miner.parsing import parsers
from miner.parsing.subprocess_parser import parser_in_subprocess
from miner.pipeline.lookalikes import Lookalike
from miner.pipeline.quotation import Quotation
from miner.pipeline.score import Scorer
from miner.pipeline.sluice import Sluice, build_sluice, columns_of


@click.command(cls=Command)
@click.argument("text")
@model_option
@parser_option
@radius_option
@probability_option
def show(text: str, model: str, parser: str, radius: int | None, min_probability: float) -> None:
    """Print each sluice in TEXT (or, for -, standard input), its ranked candidates and why the winner won.

    The WH-phrases that were considered and rejected follow, each with its reason and its probability.

    \b
    $ sluice-miner show "The pump broke. Nobody knows why."
    [why] in: Nobody knows why.
      reason sluice, embedded under "know", negated; probability 0.99
      1.   1.21  The pump broke
      ...
      Antecedent: The pump broke
      Question: why the pump broke
    """
    text = decode_lines(sys.stdin.buffer.read()) if text == "-" else text
    parser = parsers.choose(parser)
    click.echo(f"Parser: {parser}", err=True)
    with parser_in_subprocess(parser) as remote:
        loaded = model_files.load(model)
        loaded.warm_up()
        has_found, lookalikes = False, []
        for finding in findings_in(text, lambda: remote, Scorer(loaded, radius, min_probability)):
            if isinstance(finding, Lookalike):
                lookalikes.append(finding)
                continue
            has_found, resolution = True, loaded.resolve(finding.window)
            sluice = build_sluice(finding.window, finding.numbers, resolution, finding.probability)
            _print(sluice, loaded.clauses.explain(finding.window, resolution.ranking))
    if not has_found:
        click.echo("No sluice found.")
    for rejected in lookalikes:
        click.echo(f"Rejected [{rejected.phrase}] in: {rejected.context[rejected.sentence].text}")
        click.echo(f"  reason: {rejected.reason}; probability {rejected.probability:.2f}")


def _print(sluice: Sluice, gains: list[tuple[str, float]]) -> None:
    place = f'embedded under "{sluice.governor}"' if sluice.governor else "root"
    negated = ", negated" if sluice.negated else ""
    click.echo(f"[{sluice.remnant.text}] in: {sluice.quote}")
    click.echo(f"  {sluice.sluice_type} sluice, {place}{negated}; probability {sluice.probability:.2f}")
    quotation = Quotation.of(columns_of(sluice))
    for rank, candidate in enumerate(sluice.candidates, 1):
        clause = quotation.text_of((candidate.sentence, candidate.start, candidate.end))
        click.echo(f"{rank:3}. {candidate.score:6.2f}  {clause}")
    if sluice.confidence is None:
        click.echo("  There is no clause nearby.")
    elif not sluice.antecedent:
        click.echo(f"  Antecedent: none in the text.\n  Confidence {sluice.confidence:.2f}.")
    else:
        reasons = ", ".join(f"{name} {gain:+.2f}" for name, gain in gains[:5])
        comparison = f" Against the runner-up: {reasons}." if reasons else ""
        click.echo(f"  Antecedent: {sluice.antecedent_text}\n  Question: {sluice.question}")
        traits = [sluice.construction, sluice.preposition, sluice.mismatch and f"{sluice.mismatch} mismatch"]
        traits += ["multiple" if sluice.multiple else None, "reprise" if sluice.reading == "reprise" else None]
        click.echo(f"  Construction: {', '.join(filter(None, traits))}")
        click.echo(f"  Confidence {sluice.confidence:.2f}.{comparison}")
