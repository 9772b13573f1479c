"""What the corpus jobs share: plan the shards, run the missing ones on Spark, and record and report the result."""

import json
import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from importlib import metadata, resources
from typing import TYPE_CHECKING, Any

import click
import pyarrow as pa
from tqdm import tqdm

import miner
from jobs import resume, spark
from jobs.lease import leased
from jobs.plan import plan
from jobs.survey import survey
from miner import errors, tables
from miner.errors import MinerError
from miner.files import Location
from miner.reading.formats import Reading, read_sources
from miner.reading.inputs import find_sources
from udfs.layout import Folder, Shard
from udfs.task import Task, run_partition
from udfs.work import Work

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

# Work that spans shards: it gives a table's name and rows, and counts for the record.
Gather = Callable[["SparkSession", Folder], tuple[str, pa.Table, dict[str, int]]]


@dataclass(frozen=True)
class Run:
    """The options that do not affect a shard's rows."""

    inputs: tuple[str, ...]
    output: str
    master: str | None
    limit: int | None
    force: bool
    strict: bool
    verbose: bool


def execute(job: str, run: Run, work: Work, gather: Gather | None = None) -> int:
    """Returns the exit status."""
    began = time.perf_counter()
    sources = find_sources(run.inputs)
    work = replace(work, reading=survey(sources, work.reading))
    shards = plan(sources, work.reading)
    folder, settings = Folder(Location.of(run.output), job), work.settings() | {"version": miner.__version__}
    spark.check_ready(run.master)
    with ExitStack() as stack:
        try:
            lease = stack.enter_context(leased(folder))
            todo = resume.reconcile(folder, shards, settings, run.force, trial=bool(run.limit))
            task = Task(work, folder, lease, resume.settings_key(settings), run.limit)
            task.prepare()
        except OSError as error:
            raise MinerError(
                f"Cannot write to {folder.root} ({error}): choose another --output, or make room."
            ) from error
        if run.limit:
            todo = [Shard(tuple(sources), sum(source.size for source in sources), trial=True)]
        elif len(todo) < len(shards):
            click.echo(f"Resuming: {len(shards) - len(todo):,} of {len(shards):,} shards are done.", err=True)
        with spark.explained(run.verbose):
            results, gathered = _on_spark(run, task, todo, gather)
            markers = results if run.limit else list(folder.read_markers().values())
            counts = sum((Counter(marker["counts"]) for marker in markers), Counter[str]())
            seconds = time.perf_counter() - began
            record = {
                "format_version": tables.FORMAT_VERSION,
                "complete": not run.limit and not any(marker[errors.UNREADABLE] for marker in markers),
                "settings": settings,
                "versions": {name: metadata.version(name) for name in ("pyarrow", "numba")}
                | {"sluice-miner": miner.__version__, "spark": spark.version()},
                "counts": {"shards": len(shards), "resumed": 0 if run.limit else len(shards) - len(todo)}
                | {name: counts[name] for name in ("documents", "tokens", *task.schemas(), *counts)}
                | gathered,
                "timings": {"seconds": round(seconds, 1), "task_seconds": round(sum(m["seconds"] for m in markers), 1)},
            }
            resume.clear_drafts(folder)
            folder.record.write_json(record)
    return _summarize(run, folder, record, markers)


def _on_spark(run: Run, task: Task, todo: Sequence[Shard], gather: Gather | None) -> tuple[list[Any], dict[str, int]]:
    with ThreadPoolExecutor(1) as background:
        compiled = background.submit(_compile, task.work)
        with spark.session(task.folder.job, run.master, run.verbose) as session:
            if not wait([compiled], timeout=3).done:
                click.echo("Compiling the kernels. This happens once, and takes a minute or two.", err=True)
            compiled.result()
            results = _run_tasks(session, task, todo, background) if todo else []
            if not gather:
                return results, {}
            table, rows, counts = gather(session, task.folder)
    task.folder.table(table).make_folder()
    tables.write(task.folder.part(table, resume.ALL), rows, task.folder.drafts)
    return results, counts


def _compile(work: Work) -> None:
    """Run the kernels on the sample, so that workers on this machine find them compiled."""
    list(work.rows(read_sources(find_sources([str(resources.files("miner") / "bundled" / "sample")]), Reading())))


def _run_tasks(
    session: "SparkSession", task: Task, shards: Sequence[Shard], background: ThreadPoolExecutor
) -> list[Any]:
    """Returns what the markers say."""
    done = session.sparkContext.accumulator(0)
    function = partial(run_partition, session.sparkContext.broadcast((task, shards)), done)
    # A range in as many slices gives each task just one shard; repartitioning does not.
    running = background.submit(
        session.range(0, len(shards), 1, len(shards)).mapInArrow(function, "marker string").collect
    )
    pause = 0.5 if sys.stderr.isatty() else 30  # a log file needs few lines
    total = sum(shard.size for shard in shards)
    with tqdm(desc=task.folder.job, total=total, unit="B", unit_scale=True, smoothing=0, mininterval=pause) as bar:
        while not wait([running], timeout=0.5).done:
            bar.update(min(done.value, total) - bar.n)
        rows = running.result()
        bar.update(total - bar.n)
    return [json.loads(row.marker) for row in rows]


def _summarize(run: Run, folder: Folder, record: dict[str, Any], markers: list[Any]) -> int:
    counts = record["counts"]
    found = [f"; {counts[name]:,} {name}" for name in ("overt phrases", "sluices", "lookalikes") if name in counts]
    click.echo(
        f"{folder.job}{' trial' * bool(run.limit)}: {counts['documents']:,} documents, {counts['tokens']:,} tokens in "
        f"{record['timings']['seconds']} s{''.join(found)}. The tables are in {folder.root}"
    )
    for label, reason in (("Error", errors.UNREADABLE), ("Warning", errors.NOT_CORPUS)):
        for note in [note for marker in markers for note in marker[reason]][:10]:
            click.echo(f"{label}: {note}", err=True)
    if counts["problems"]:
        click.echo(f"Warning: {counts['problems']:,} skipped; {folder.table('problems')} says what and why.", err=True)
    return int(any(marker[errors.UNREADABLE] for marker in markers) or (run.strict and counts["problems"] > 0))
