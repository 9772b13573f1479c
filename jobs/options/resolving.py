"""These are the options for resolving a text, with Spark or without."""

import click

from jobs.options.command import Probability
from miner.antecedents.window import RADIUS
from miner.detection.detector import LIKELY
from miner.models import model_files
from miner.parsing.parsers import PARSERS

parser_option = click.option(
    "--parser",
    default="auto",
    type=click.Choice(["auto", *PARSERS]),
    help="For text without syntax. auto: spaCy if its model is installed, else stanza.",
)
model_option = click.option(
    "--model",
    default=model_files.DEFAULT,
    show_default=True,
    help=f"A model file, or {', '.join(model_files.BUNDLED)}.",
)
radius_option = click.option(
    "--radius",
    type=click.IntRange(0, 20),
    help=f"Sentences on each side. Default: {RADIUS}, and with fast and best more before where they are short.",
)
probability_option = click.option(
    "--min-probability",
    default=LIKELY,
    type=Probability(),
    show_default=True,
    metavar="P",
    help="Keep the WH-phrases that are at least this likely to be sluices.",
)
