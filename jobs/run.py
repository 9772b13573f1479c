"""What the corpus jobs share: plan the shards, run them on Spark, and record and report the result."""

import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from importlib import metadata, resources
from typing import TYPE_CHECKING, Any

import click
import pyarrow as pa
from tqdm import tqdm

import miner
from jobs import spark
from jobs.plan import plan
from jobs.survey import survey
from miner import errors, tables
from miner.errors import MinerError
from miner.files import Location
from miner.reading.formats import Reading, read_sources
from miner.reading.inputs import find_sources
from udfs.layout import Folder, Shard, digest
from udfs.work import Work, run_shard

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

# Work that spans shards. Returns counts for the record.
Gather = Callable[["SparkSession", Folder], dict[str, int]]


@dataclass(frozen=True)
class Run:
    """The options that do not affect the rows."""

    inputs: tuple[str, ...]
    output: str
    master: str | None
    force: bool
    strict: bool
    verbose: bool


def execute(job: str, run: Run, work: Work, gather: Gather | None = None) -> int:
    """Returns the exit status."""
    began = time.perf_counter()
    sources = find_sources(run.inputs)
    work = replace(work, reading=survey(sources, work.reading))
    shards = plan(sources)
    folder = Folder(Location.of(run.output), job)
    schemas = work.schemas() | {"problems": tables.SCHEMAS["problems"]}
    _prepare(folder, schemas, run.force)
    with ThreadPoolExecutor(1) as background:
        compiled = background.submit(_compile, work)
        with spark.session(job, run.master, run.verbose) as session:
            if not wait([compiled], timeout=3).done:
                click.echo("Compiling the kernels. This happens once, and takes a minute or two.", err=True)
            compiled.result()
            _run_tasks(session, work, schemas, folder, shards, background)
            gathered = gather(session, folder) if gather else {}
    markers = list(folder.read_markers().values())
    counts = sum((Counter(marker["counts"]) for marker in markers), Counter(gathered))
    faults = [fault for marker in markers for fault in marker[errors.UNREADABLE]]
    strays = [stray for marker in markers for stray in marker[errors.NOT_CORPUS]]
    seconds = time.perf_counter() - began
    folder.record.write_json(
        {
            "format_version": tables.FORMAT_VERSION,
            "settings": work.settings(),
            "versions": {"sluice-miner": miner.__version__} | {n: metadata.version(n) for n in ("pyarrow", "numba")},
            "counts": {"shards": len(shards), **counts},
            "timings": {"seconds": round(seconds, 1), "task_seconds": round(sum(m["seconds"] for m in markers), 1)},
        }
    )
    _summarize(folder, counts, seconds, faults, strays)
    return 1 if faults or (run.strict and counts["problems"]) else 0


def _prepare(folder: Folder, schemas: dict[str, pa.Schema], force: bool) -> None:
    if folder.record.exists() and not force:
        raise MinerError(f"{folder.root} holds the output of an earlier {folder.job}: add --force to replace it.")
    for place in (folder.drafts, folder.markers, *map(folder.table, schemas)):
        place.make_folder()
        for file, _ in place.files():
            if file.name.startswith(f"{folder.job}-") or place == folder.markers:
                file.remove()
    for name, schema in schemas.items():
        tables.write(folder.part(name, "schema"), schema.empty_table(), folder.drafts)


def _compile(work: Work) -> None:
    """Run the kernels on the sample, so that workers on this machine find them compiled."""
    list(work.rows(read_sources(find_sources([str(resources.files("miner") / "bundled" / "sample")]), Reading())))


def _run_tasks(
    session: "SparkSession",
    work: Work,
    schemas: dict[str, pa.Schema],
    folder: Folder,
    shards: Sequence[Shard],
    background: ThreadPoolExecutor,
) -> None:
    shared = session.sparkContext.broadcast((work, shards))
    done = session.sparkContext.accumulator(0)
    settings = digest(work.settings())

    def task(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        work, shards = shared.value
        for batch in batches:
            for shard in (shards[i] for i in batch["id"].to_pylist()):
                marker = {"shard": shard.label, "input": shard.identity, "settings": settings}
                folder.marker(shard.key).write_json(marker | run_shard(work, schemas, folder, shard))
                done.add(shard.size)
            yield batch

    # A range in as many slices gives each task just one shard; repartitioning does not.
    frame = session.range(0, len(shards), 1, len(shards)).mapInArrow(task, "id long")
    running: Future[Any] = background.submit(frame.collect)
    pause = 0.5 if sys.stderr.isatty() else 30  # a log file needs few lines
    total = sum(shard.size for shard in shards)
    with tqdm(desc=folder.job, total=total, unit="B", unit_scale=True, smoothing=0, mininterval=pause) as bar:
        while not wait([running], timeout=0.5).done:
            bar.update(min(done.value, bar.total) - bar.n)
        running.result()
        bar.update(bar.total - bar.n)


def _summarize(folder: Folder, counts: Counter[str], seconds: float, faults: list[str], strays: list[str]) -> None:
    found = [f"{counts[name]:,} {name}" for name in ("overt phrases", "sluices", "lookalikes") if name in counts]
    click.echo(
        f"{folder.job}: {counts['documents']:,} documents, {counts['tokens']:,} tokens in {seconds:.1f} s; "
        f"{', '.join(found) or 'nothing found'}. The tables are in {folder.root}"
    )
    for fault in faults[:10]:
        click.echo(f"Error: {fault}", err=True)
    for stray in strays[:10]:
        click.echo(f"Warning: {stray}", err=True)
    if counts["problems"]:
        click.echo(f"Warning: {counts['problems']:,} skipped; {folder.table('problems')} says what and why.", err=True)
