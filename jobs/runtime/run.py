"""What the corpus jobs share: plan the shards, run the missing ones on Spark, and record the result."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import click

from jobs.runtime import resume, spark
from jobs.runtime.changes import note_changes
from jobs.runtime.command_line import command_line
from jobs.runtime.compiling import start_compiling
from jobs.runtime.corpus import Corpus
from jobs.runtime.gather import Gathered
from jobs.runtime.interrupt import ending_on_interrupt
from jobs.runtime.lease import leased
from jobs.runtime.record import Outcome, record_of, totals
from jobs.runtime.tasks import run_tasks
from miner.errors import MinerError
from miner.formats.base import ReadOptions
from miner.io.locations import Location
from miner.io.outputs import Guard, keeping_modes
from miner.parsing import parsers
from miner.runs import tables
from miner.runs.record import is_record
from udfs.layout import Folder, Receipt, Shard
from udfs.task import Task
from udfs.work import Work

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

Gather = Callable[["SparkSession", Folder], Gathered]  # work that spans shards


@dataclass(frozen=True)
class RunOptions:
    """The options that do not affect a shard's rows."""

    inputs: tuple[str, ...]
    output: str
    master: str | None
    limit: int | None
    force: bool
    strict: bool
    verbose: bool


class Run(ExitStack):
    """A command's corpus, its hold on the output folder and its Spark session, for one job or several in turn."""

    def __init__(
        self, command: str, options: RunOptions, reading: ReadOptions, models: Sequence[Location] = ()
    ) -> None:
        super().__init__()
        self.command, self.options, self.began = command, options, time.perf_counter()
        self.root = _output_root(options.output)
        self.folders = {job: Folder(self.root, job) for job in tables.jobs_of(command)}
        with self._writing():
            self.corpus = Corpus.of(options.inputs, reading, list(self.folders.values()), options.force, models)
            replaced = self._checked_outputs()
        spark.check_ready(options.master)
        with self._writing(), ExitStack() as held:
            self._leases = {job: held.enter_context(leased(folder)) for job, folder in self.folders.items()}
            held.enter_context(keeping_modes(replaced))
            held.enter_context(ending_on_interrupt(list(self._leases.values())))
            self.push(held.pop_all())

    def _checked_outputs(self) -> list[Location]:
        """Return the records and parts that the run may replace. Only jobs write files that are named like parts.

        A power cut may have left a record empty.
        """
        guard = Guard([*(file.location for file in self.corpus.files), *self.corpus.other_inputs], self.options.force)
        records = self._records_from(next(iter(self.folders)))
        parts = [part for folder in self.folders.values() for part in folder.parts()]
        for file in [*records, *parts]:
            guard.check(file, lambda file: file not in records or is_record(file) or not file.info().size)
        return [*records, *parts]

    def _records_from(self, job: str) -> list[Location]:
        """Return the records that stop being true when a job starts: that of `mine`, its own, and any later job's."""
        jobs, of_mine = list(self.folders), self.folders[job].mine_record
        records = [self.folders[name].record for name in jobs[jobs.index(job) :]]
        speaks_for_it = self.command == tables.MINE or (job in tables.jobs_of(tables.MINE) and is_record(of_mine))
        return [of_mine, *records] if speaks_for_it else records

    @property
    def shards(self) -> list[Shard]:
        """A trial has only one."""
        files = self.corpus.files
        return (
            [Shard(files, sum(file.size for file in files), trial=True)] if self.options.limit else self.corpus.shards
        )

    def announce(self, job: str, settings: dict[str, Any]) -> None:
        """For a later job: refuse now what it would refuse, or delete now what it would, in case the run is resumed."""
        folder = self.folders[job]
        with self._writing():
            if self.options.force:
                for record in self._records_from(job):
                    record.remove()
                resume.delete_all_but(folder, set())
            else:
                resume.agreed(folder, self.corpus.plan(self.command, settings), bool(self.options.limit))

    def perform(
        self,
        job: str,
        work: Work,
        gather: Gather | None = None,
        notes: dict[str, Any] | None = None,
        shards: Sequence[Shard] | None = None,
    ) -> Outcome:
        """`notes` join the settings in the job's record. `shards` are the run's own, weighed otherwise."""
        folder, options, shards = self.folders[job], self.options, shards or self.shards
        plan, trial = self.corpus.plan(self.command, work.settings()), bool(options.limit)
        with self._writing():
            todo = resume.reconcile(folder, plan, shards, self._records_from(job), options.force, trial)
            versions = parsers.versions(work.reading.parser)
            task = Task(work, folder, self._leases[job], plan.settings_key, versions, options.limit)
            task.prepare()
        counts = {"shards": len(plan.shards), "resumed": len(shards) - len(todo)}
        if counts["resumed"]:
            click.echo(f"Resuming {job}: {counts['resumed']:,} of {len(shards):,} shards are done.", err=True)
        with spark.explained(options.verbose):
            receipts = folder.read_receipts()
            receipts |= self._run_tasks(task, todo) if todo else {}
            counts |= totals(receipts.values(), task.schemas()) | (self._gathered(folder, gather) if gather else {})
            counts["problems"] += note_changes(task, options.inputs, shards, receipts)
            record = record_of(plan.settings | (notes or {}), counts, receipts.values(), self.seconds, trial)
            record.command, record.inputs = command_line(), [str(Location.of(name)) for name in options.inputs]
            resume.clear_drafts(folder)
            folder.record.write_json(record)
        return Outcome(record, receipts, trial)

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self.began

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
        """Before a job has started."""
        try:
            yield
        except OSError as error:
            raise MinerError(
                f"Cannot write to {self.root} ({error}): choose another --output, or make room."
            ) from error


def _output_root(output: str) -> Location:
    """Leases and repeated tasks need a move that replaces its target in one step, which HDFS's rename does not."""
    if output.lower().startswith(("hdfs://", "viewfs://")):
        raise MinerError(
            "A job cannot write to HDFS, where a file cannot be replaced in one step: "
            "give a shared disk or an object store as --output, and copy the tables from there."
        )
    return Location.of(output)
