"""What `train` and `evaluate` share."""

from dataclasses import dataclass

import click

from jobs.options import bundle, parser_option
from miner.errors import MinerError
from miner.files import Location
from miner.labels.examples import Parsed, join_shards, parse_records
from miner.labels.files import SPLITS, read_labels
from miner.labels.records import Record
from miner.models import store
from miner.parsing import catalog
from miner.pmi import PmiTable
from miner.sluices.features import GROUPS
from miner.training.recipe import Recipe


@dataclass(frozen=True)
class Material:
    labelled: tuple[str, ...]
    split: str
    shards: tuple[str, ...]
    parser: str

    def records(self) -> list[Record]:
        labels = read_labels(self.labelled, self.split)
        click.echo(labels.summary(), err=True)
        return labels.records

    def joined(self, records: list[Record]) -> list[Parsed]:
        parsed = join_shards(records, self.shards)
        if len(parsed) < len(records):
            click.echo(f"{len(records) - len(parsed):,} records have no document in the shards.", err=True)
        return parsed

    def parsed(self, records: list[Record]) -> list[Parsed]:
        click.echo(f"Parser: {catalog.choose(self.parser)}", err=True)
        return parse_records(records, catalog.load(self.parser))


@dataclass(frozen=True)
class Tuning:
    without: str
    per_type: bool
    pmi: str | None
    seed: int
    epochs: int | None
    auxiliary: tuple[str, ...]
    vectors: str | None

    def recipe(self, kind: str) -> Recipe:
        without = set(self.without.upper()) - set(", ")
        if not without < set(GROUPS):
            raise MinerError(f"--without takes some, not all, of the feature groups {''.join(GROUPS)}, as in NR.")
        pmi = PmiTable.read(Location.of(self.pmi)) if self.pmi else store.default_pmi()
        if (without or self.per_type) and kind not in ("maxent", "hillclimb"):
            raise MinerError("--without and --per-type are for training maxent and hillclimb: leave them out.")
        groups = "".join(group for group in GROUPS if group not in without)
        return Recipe(kind, groups, self.per_type, self.seed, pmi, self.epochs, self.auxiliary, self.vectors)


material_options = bundle(
    "material",
    Material,
    click.argument("labelled", nargs=-1, required=True, metavar="LABELLED..."),
    click.option("--split", default="all", type=click.Choice(list(SPLITS)), help="dev: before 1996. test: from 1996."),
    click.option("--shards", multiple=True, metavar="INPUT", help="A parsed corpus with the records' ids."),
    parser_option,
)

tuning_options = bundle(
    "tuning",
    Tuning,
    click.option("--without", default="", metavar="GROUPS", help=f"Switch off feature groups, of {''.join(GROUPS)}."),
    click.option("--per-type", is_flag=True, help="Learn weights for each sluice type."),
    click.option("--pmi", metavar="DIR", help="Output of `pmi`, to use instead of the bundled table."),
    click.option("--seed", default=0, type=click.IntRange(0), show_default=True),
    click.option("--epochs", type=click.IntRange(1), help="For neural models: at most this many."),
    click.option("--auxiliary", multiple=True, metavar="DIR", help="For cascade and stack: the auxiliary tasks' data."),
    click.option("--vectors", metavar="FILE", help="For taggers: GloVe vectors. Default: spaCy's medium model's."),
)
