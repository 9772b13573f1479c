"""How sluices are judged and resolved, and which PMI table is used for that."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import click

from jobs.options.command import bundle
from jobs.options.resolving import model_option, probability_option, radius_option
from miner.antecedents.pmi import FEW_PHRASES, PmiTable
from miner.io.locations import Location
from miner.models import model_files
from miner.models.base import Model


@dataclass(frozen=True)
class Scoring:
    model: str
    pmi: str | None
    radius: int | None
    min_probability: float
    show: int


class ChosenPmi(NamedTuple):
    table: PmiTable
    description: str  # for the run's record

    def in_model(self, model: Model) -> bytes:
        return model_files.dumps(replace(model, pmi=self.table))


def chosen_pmi(place: Location, table: PmiTable | None = None) -> ChosenPmi:
    """The one that is there, unless it is given. A job's table is backed if it is small; a single file never is."""
    table = table or PmiTable.read(place)
    description = f"the {table.phrases:,} phrases of {place}"
    if table.phrases >= FEW_PHRASES or place.info().is_file:
        return ChosenPmi(table, description)
    return ChosenPmi(table + model_files.default_pmi(), f"{description}, backed by the bundled counts")


scoring_options = bundle(
    "scoring",
    Scoring,
    model_option,
    click.option("--pmi", metavar="DIR", help="Output of `pmi` or `mine`, whose PMI table to score with."),
    radius_option,
    probability_option,
    click.option("--show", default=0, type=click.IntRange(0), metavar="N", help="Print N of the sluices at the end."),
)
