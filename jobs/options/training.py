"""This module defines the options that `train` and `evaluate` share, and loads the data that they name."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import click

from jobs.options.command import bundle
from jobs.options.resolving import parser_option
from miner.antecedents.features.matrix import GROUPS
from miner.antecedents.pmi import PmiTable
from miner.errors import MinerError
from miner.formats.inputs import find_inputs
from miner.io.locations import Location
from miner.io.names import digest
from miner.io.outputs import files_in
from miner.models import model_files
from miner.models.kinds import KINDS
from miner.parsing import parsers
from miner.runs import tables
from miner.training.labels.analyses import Analysis, analyses_by_parser, analyses_in_corpus
from miner.training.labels.files import SPLITS, read_labels
from miner.training.labels.questions import qa_windows, read_qa_examples
from miner.training.labels.records import LabelledRecord
from miner.training.labels.running_labels import CONSTRUCTIONS, files_of
from miner.training.labels.running_text import read_constructions, read_labelled_windows
from miner.training.labels.windows import RunningText
from miner.training.recipe import Recipe


@dataclass(frozen=True)
class LabelledData:
    labelled: tuple[str, ...]
    split: str
    corpus: tuple[str, ...]
    parser: str

    @property
    def files(self) -> list[Location]:
        return files_in([*self.labelled, *self.corpus])

    def records(self) -> list[LabelledRecord]:
        if not self.labelled:
            raise click.MissingParameter(param_type="argument", param_hint="'LABELLED...'")
        labels = read_labels(self.labelled, self.split)
        click.echo(labels.summary(), err=True)
        return labels.records

    def from_corpus(self, records: list[LabelledRecord]) -> list[Analysis]:
        analyses = analyses_in_corpus(records, self.corpus)
        if len(analyses) < len(records):
            click.echo(f"{len(records) - len(analyses):,} records have no document in the shards.", err=True)
        return analyses

    def from_parser(self, records: list[LabelledRecord]) -> list[Analysis]:
        click.echo(f"Parser: {parsers.choose(self.parser)}", err=True)
        return analyses_by_parser(records, parsers.load(self.parser))

    def running_text(self, labels: Sequence[str], questions: str | None) -> RunningText:
        qa_examples = read_qa_examples(Location.of(questions)) if questions else []
        windows = [window for file in find_inputs(labels) for window in read_labelled_windows(file, self.parser)]
        click.echo(f"{sum(window.is_sluice is True for window in windows):,} sluices in running text", err=True)
        matched = qa_windows(qa_examples, parsers.load(self.parser))
        if total := len(qa_examples):
            click.echo(f"{len(matched):,} of {total:,} sluices with questions are matched to a line", err=True)
        files = [*files_of([*labels, *CONSTRUCTIONS]), *files_in([questions])]
        identity = digest(self.parser, *sorted(hashlib.sha256(file.read()).hexdigest() for file in files))
        return RunningText([*windows, *read_constructions(self.parser)], matched, identity)


@dataclass(frozen=True)
class TrainingOptions:
    without: str
    per_type: bool
    pmi: str | None
    seed: int
    epochs: int | None
    auxiliary: tuple[str, ...]
    vectors: str | None

    @property
    def files(self) -> list[Location]:
        pmi = tables.parts(PmiTable.table_location(Location.of(self.pmi))) if self.pmi else []
        return [*pmi, *files_in([*self.auxiliary, self.vectors])]

    def recipe(self, kind: str) -> Recipe:
        without = set(self.without.upper()) - set(", ")
        if not without < set(GROUPS):
            raise MinerError(f"--without takes some, not all, of the feature groups {''.join(GROUPS)}, as in NR.")
        pmi = PmiTable.read(Location.of(self.pmi)) if self.pmi else model_files.default_pmi()
        grouped = [name for name in KINDS if KINDS[name].has_groups]
        if (without or self.per_type) and kind not in grouped:
            raise MinerError(f"--without and --per-type are for training {' and '.join(grouped)}: leave them out.")
        groups = "".join(group for group in GROUPS if group not in without)
        return Recipe(kind, groups, self.per_type, self.seed, pmi, self.epochs, self.auxiliary, self.vectors)


data_options = bundle(
    "data",
    LabelledData,
    click.argument("labelled", nargs=-1, metavar="LABELLED..."),
    click.option("--split", default="all", type=click.Choice(list(SPLITS)), help="dev: before 1996. test: from 1996."),
    click.option("--shards", "corpus", multiple=True, metavar="INPUT", help="A parsed corpus with the records' ids."),
    parser_option,
)

training_options = bundle(
    "training",
    TrainingOptions,
    click.option("--without", default="", metavar="GROUPS", help=f"Switch off feature groups, of {''.join(GROUPS)}."),
    click.option("--per-type", is_flag=True, help="Learn weights for each sluice type."),
    click.option("--pmi", metavar="DIR", help="Output of `pmi`, to use instead of the bundled table."),
    click.option("--seed", default=0, type=click.IntRange(0), show_default=True),
    click.option("--epochs", type=click.IntRange(1), help="For neural models: at most this many."),
    click.option("--auxiliary", multiple=True, metavar="DIR", help="For cascade and stack: the auxiliary tasks' data."),
    click.option("--vectors", metavar="FILE", help="For taggers: GloVe vectors. Default: spaCy's medium model's."),
)
