"""This module runs shards as Spark tasks, with a progress bar."""

import json
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from typing import TYPE_CHECKING

import msgspec
from tqdm import tqdm

from udfs.layout import Receipt, Shard
from udfs.task import Task, run_partition

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

_TASK_BYTES = 8 << 20  # a task takes up to a tenth of a second to start, so small shards share one
_TASKS_PER_CORE = 4  # but not so many of them that a core is left idle


def run_tasks(session: "SparkSession", task: Task, shards: Sequence[Shard]) -> dict[str, Receipt]:
    context, total = session.sparkContext, sum(map(task.stage.input_bytes, shards))
    count = min(len(shards), max(_TASKS_PER_CORE * context.defaultParallelism, total // _TASK_BYTES))
    done, shared = context.accumulator(0), context.broadcast((task, [shards[n::count] for n in range(count)]))
    # A range in as many slices gives each task just one number; repartitioning does not.
    rows = session.range(0, count, 1, count).mapInArrow(
        partial(run_partition, shared, done), "key string, receipt string"
    )
    pause = 0.5 if sys.stderr.isatty() else 30  # a log file needs few lines
    with (
        ThreadPoolExecutor(1) as background,
        tqdm(desc=task.folder.job, total=total, unit="B", unit_scale=True, smoothing=0, mininterval=pause) as bar,
    ):
        running = background.submit(rows.collect)
        while not wait([running], timeout=0.5).done:
            bar.update(min(done.value, total) - bar.n)
        receipts = {row.key: msgspec.convert(json.loads(row.receipt), Receipt) for row in running.result()}
        bar.update(total - bar.n)
    return receipts
