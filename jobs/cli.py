"""The `sluice-miner` command."""

import click

import miner
from jobs.evaluate import evaluate
from jobs.export import export
from jobs.models import models
from jobs.parse import parse
from jobs.pmi import pmi
from jobs.report import report
from jobs.resolve import resolve
from jobs.show import show
from jobs.status import status
from jobs.train import train


@click.group(
    commands=[pmi, resolve, parse, status, show, report, export, train, evaluate, models],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(miner.__version__, prog_name="sluice-miner")
def main() -> None:
    """Find sluices in large corpora and resolve them.

    \b
    $ sluice-miner resolve corpus/ --output out
    """
