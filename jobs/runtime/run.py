"""What the corpus jobs share: plan the shards, run the missing ones on Spark, and record and report the result."""

import json
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from importlib import resources
from typing import TYPE_CHECKING

import click
import msgspec
import pyarrow as pa
from tqdm import tqdm

import miner
from jobs.runtime import resume, shipping, spark
from jobs.runtime.changes import note_changes
from jobs.runtime.interrupt import ending_on_interrupt
from jobs.runtime.lease import leased
from jobs.runtime.names import earlier_names, remembered
from jobs.runtime.plan import Plan
from jobs.runtime.record import record_of, summarize, totals
from jobs.runtime.sharding import divide
from jobs.runtime.survey import survey
from miner.errors import MinerError
from miner.formats.base import ReadOptions
from miner.formats.reading import read_corpus
from miner.io import tables
from miner.io.inputs import find_inputs
from miner.io.locations import Location
from udfs.layout import Folder, Shard
from udfs.marker import Marker
from udfs.task import Task, run_partition
from udfs.work import Work

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

# Work that spans shards: it gives a table's name and rows, and counts for the record.
Gather = Callable[["SparkSession", Folder], tuple[str, pa.Table, dict[str, int]]]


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


def execute(job: str, run: RunOptions, work: Work, gather: Gather | None = None) -> int:
    """Returns the exit status."""
    began, folder, trial = time.perf_counter(), _output_folder(run.output, job), bool(run.limit)
    with _writing_to(folder):
        earlier = earlier_names(folder)
    files = find_inputs(run.inputs, earlier)
    work = replace(work, reading=survey(files, work.reading))
    shards = divide(files, work.reading)
    settings = work.settings() | {"version": miner.__version__, "code": shipping.fingerprint()}
    labels = {shard.key: shard.label for shard in shards}
    plan = Plan(settings=settings, shards=labels, names=remembered(files, earlier))
    spark.check_ready(run.master)
    with ExitStack() as stack:
        with _writing_to(folder):
            lease = stack.enter_context(leased(folder))
            stack.enter_context(ending_on_interrupt(lease))
            todo = resume.reconcile(folder, plan, shards, run.force, trial)
            task = Task(work, folder, lease, plan.settings_key, run.limit)
            task.prepare()
        counts = {"shards": len(shards), "resumed": len(shards) - len(todo)}
        if trial:
            shards = todo = [Shard(tuple(files), sum(file.size for file in files), trial=True)]
        elif counts["resumed"]:
            click.echo(f"Resuming: {counts['resumed']:,} of {len(shards):,} shards are done.", err=True)
        with spark.explained(run.verbose):
            markers, gathered = _on_spark(run, task, todo, gather)
            markers = folder.read_markers() | markers
            counts |= totals(markers.values(), task.schemas()) | gathered
            counts["problems"] += note_changes(task, run.inputs, shards, markers)
            record = record_of(settings, counts, markers.values(), time.perf_counter() - began, trial)
            resume.clear_drafts(folder)
            folder.record.write_json(record)
    summarize(folder, record, markers.values(), trial)
    has_failed = any(marker.unreadable for marker in markers.values()) or (run.strict and counts["problems"] > 0)
    return 1 if has_failed else 0


def _output_folder(output: str, job: str) -> Folder:
    """Leases and repeated tasks need a move that replaces its target in one step, which HDFS's rename does not."""
    if output.lower().startswith(("hdfs://", "viewfs://")):
        raise MinerError(
            "A job cannot write to HDFS, where a file cannot be replaced in one step: "
            "give a shared disk or an object store as --output, and copy the tables from there."
        )
    return Folder(Location.of(output), job)


@contextmanager
def _writing_to(folder: Folder) -> Iterator[None]:
    """Before the run has started."""
    try:
        yield
    except OSError as error:
        raise MinerError(f"Cannot write to {folder.root} ({error}): choose another --output, or make room.") from error


def _on_spark(
    run: RunOptions, task: Task, todo: Sequence[Shard], gather: Gather | None
) -> tuple[dict[str, Marker], dict[str, int]]:
    with ThreadPoolExecutor(1) as background:
        compiled = background.submit(_compile, task.work)
        with spark.session(task.folder.job, run.master, run.verbose) as session:
            if not wait([compiled], timeout=3).done:
                click.echo("Compiling the kernels. This happens once, and takes a minute or two.", err=True)
            compiled.result()
            markers = _run_tasks(session, task, todo, background) if todo else {}
            if not gather:
                return markers, {}
            table, rows, counts = gather(session, task.folder)
    task.folder.table(table).make_folder()
    tables.write(task.folder.part(table, resume.ALL), rows, task.folder.drafts)
    return markers, counts


def _compile(work: Work) -> None:
    """Run the kernels on the sample, so that workers on this machine find them compiled."""
    list(work.rows(read_corpus(find_inputs([str(resources.files("miner") / "bundled" / "sample")]), ReadOptions())))


def _run_tasks(
    session: "SparkSession", task: Task, shards: Sequence[Shard], background: ThreadPoolExecutor
) -> dict[str, Marker]:
    done = session.sparkContext.accumulator(0)
    function = partial(run_partition, session.sparkContext.broadcast((task, shards)), done)
    # A range in as many slices gives each task just one shard; repartitioning does not.
    running = background.submit(
        session.range(0, len(shards), 1, len(shards)).mapInArrow(function, "key string, marker string").collect
    )
    pause = 0.5 if sys.stderr.isatty() else 30  # a log file needs few lines
    total = sum(shard.size for shard in shards)
    with tqdm(desc=task.folder.job, total=total, unit="B", unit_scale=True, smoothing=0, mininterval=pause) as bar:
        while not wait([running], timeout=0.5).done:
            bar.update(min(done.value, total) - bar.n)
        rows = running.result()
        bar.update(total - bar.n)
    return {row.key: msgspec.convert(json.loads(row.marker), Marker) for row in rows}
