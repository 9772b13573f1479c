"""A `Run` plans a corpus's shards, runs each stage's missing ones on Spark, and records the result."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import click

from jobs.runtime import resume, spark
from jobs.runtime.changes import note_changes
from jobs.runtime.compiling import start_compiling
from jobs.runtime.corpus import Corpus
from jobs.runtime.gather import Gathered
from jobs.runtime.interrupt import ending_on_interrupt
from jobs.runtime.lease import leased
from jobs.runtime.record import Outcome, StageResult, record_of, totals
from jobs.runtime.tasks import run_tasks
from miner.errors import MinerError
from miner.io.locations import Location
from miner.io.outputs import Guard, preserving_permissions
from miner.parsing import parsers
from miner.runs import tables
from miner.runs.record import RunRecord, is_record
from udfs.layout import Folder, Receipt, Shard
from udfs.stages import Parse, Stage
from udfs.task import Task

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

Gather = Callable[["SparkSession", Folder], Gathered]  # work that spans shards


@dataclass(frozen=True)
class RunOptions:
    """These options do not affect a shard's rows."""

    inputs: tuple[str, ...]
    output: str
    master: str | None
    limit: int | None
    force: bool
    strict: bool
    verbose: bool

    @property
    def root(self) -> Location:
        """Return the output folder. Leases and repeated tasks need an atomic replace, so HDFS is refused."""
        if self.output.lower().startswith(("hdfs://", "viewfs://")):
            raise MinerError(
                "A job cannot write to HDFS, where a file cannot be replaced in one step: "
                "give a shared disk or an object store as --output, and copy the tables from there."
            )
        return Location.of(self.output)


class Run(ExitStack):
    """A Run holds a command's corpus, its leases on the output folder and its Spark session, while its stages run."""

    def __init__(
        self, command: str, options: RunOptions, stages: Sequence[Stage], models: Sequence[Location] = ()
    ) -> None:
        super().__init__()
        self.command, self.options, self.began = command, options, time.perf_counter()
        self.root = options.root
        self.folders = {stage.job: Folder(self.root, stage.job) for stage in stages}
        self._stages, self._results = stages, list[StageResult]()
        with self._writing():
            self.corpus = Corpus.of(options.inputs, stages, list(self.folders.values()), options.force, models)
            replaced = self._checked_outputs()
        spark.check_ready(options.master)
        with self._writing(), ExitStack() as stack:
            self._leases = {job: stack.enter_context(leased(folder)) for job, folder in self.folders.items()}
            stack.enter_context(preserving_permissions(replaced))
            stack.enter_context(ending_on_interrupt(list(self._leases.values())))
            self.push(stack.pop_all())

    def _checked_outputs(self) -> list[Location]:
        """Return the records and parts that the run may replace. Only jobs write files that are named like parts.

        A power cut may have left a record empty.
        """
        guard = Guard([*(file.location for file in self.corpus.files), *self.corpus.other_inputs], self.options.force)
        records = self._outdated_records()
        parts = [part for folder in self.folders.values() for part in folder.parts()]
        for file in [*records, *parts]:
            guard.check(file, lambda file: file not in records or is_record(file) or not file.info().size)
        return [*records, *parts]

    def _outdated_records(self) -> list[Location]:
        """Return the records that stop being true when the next stage starts: its own, a later one's and `mine`'s."""
        remaining = list(self.folders.values())[len(self._results) :]
        of_mine = self.root / f"{tables.MINE}.json"
        affects_mine = self.command == tables.MINE or (self.command != Parse.job and is_record(of_mine))
        return [*([of_mine] if affects_mine else []), *(folder.record for folder in remaining)]

    def perform(self, stage: Stage, gather: Gather | None = None) -> dict[str, Receipt]:
        """Run the next stage on its missing shards, and then `gather` across all shards. Return the receipts."""
        stage, folder, options = self._settled(stage), self.folders[stage.job], self.options
        plan, shards = self.corpus.plan(self.command, stage), self._shards()
        with self._writing():
            self._prepare_later_stages()
            todo = resume.reconcile(folder, plan, shards, self._outdated_records(), options.force, self._is_trial)
            versions = parsers.versions(stage.reading.parser)
            task = Task(stage, folder, self._leases[stage.job], plan.settings_key, versions, options.limit)
            task.prepare()
        counts = {"shards": len(plan.shards), "resumed": len(shards) - len(todo)}
        if counts["resumed"]:
            click.echo(f"Resuming {stage.job}: {counts['resumed']:,} of {len(shards):,} shards are done.", err=True)
        with spark.explaining_failures(options.verbose):
            receipts = folder.read_receipts()
            receipts |= self._run_tasks(task, todo) if todo else {}
            counts |= totals(receipts.values(), task.schemas()) | (self._gathered(folder, gather) if gather else {})
            counts["problems"] += note_changes(task, options.inputs, shards, receipts)
            self._results.append(StageResult(plan.settings | stage.notes(), counts, list(receipts.values())))
            resume.clear_drafts(folder)
            folder.record.write_json(self._record(self._results[-1:]))
        return receipts

    def finish(self) -> Outcome:
        """Return how the run ended. A run of several stages also writes a record for them together."""
        record = self._record(self._results)
        if len(self._results) > 1:
            (self.root / f"{self.command}.json").write_json(record)
        receipts = [receipt for result in self._results for receipt in result.receipts]
        return Outcome(self.command, self.root, record, receipts, self._is_trial)

    def _prepare_later_stages(self) -> None:
        """Refuse now what a later stage would refuse. With --force, delete its rows now, in case the run is resumed."""
        for stage in self._stages[len(self._results) + 1 :]:
            folder = self.folders[stage.job]
            if self.options.force:
                for record in self._outdated_records():
                    record.remove()
                resume.delete_all_but(folder, set())
            else:
                resume.checked(folder, self.corpus.plan(self.command, self._settled(stage)), self._is_trial)

    def _settled(self, stage: Stage) -> Stage:
        """Return a stage with the parser that the corpus has turned out to need."""
        return replace(stage, reading=self.corpus.reading)

    def _shards(self) -> list[Shard]:
        files = self.corpus.files
        return [Shard(files, sum(file.size for file in files), trial=True)] if self._is_trial else self.corpus.shards

    @property
    def _is_trial(self) -> bool:
        return bool(self.options.limit)

    def _record(self, results: Sequence[StageResult]) -> RunRecord:
        return record_of(results, self.options.inputs, time.perf_counter() - self.began, self._is_trial)

    def _gathered(self, folder: Folder, gather: Gather) -> dict[str, int]:
        gathered = gather(self._session, folder)
        for table, rows in gathered.tables.items():
            folder.table(table).make_folder()
            tables.write(folder.part(table, resume.ALL), rows, folder.drafts)
        return gathered.counts

    def _run_tasks(self, task: Task, todo: Sequence[Shard]) -> dict[str, Receipt]:
        compiling, session = self._compiling[task.folder.job], self._session  # Spark starts in the meantime
        wait(compiling)
        return run_tasks(session, task, todo)

    @cached_property
    def _compiling(self) -> dict[str, list[Future[None]]]:
        return start_compiling(self.folders, self.corpus)

    @cached_property
    def _session(self) -> "SparkSession":
        return self.enter_context(spark.session(self.command, self.options.master, self.options.verbose))

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """Explain a failure to write that comes before any task has started."""
        try:
            yield
        except OSError as error:
            raise MinerError(
                f"Cannot write to {self.root} ({error}): choose another --output, or make room."
            ) from error
