"""Starting Spark, quietly, and with a Python that can run our code."""

import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from jobs.java import check_java
from miner import tables
from miner.files import Location

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

_DEFAULTS = {
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.sql.adaptive.enabled": "false",
    "spark.executorEnv.OMP_NUM_THREADS": "1",
    "spark.executorEnv.OPENBLAS_NUM_THREADS": "1",
    "spark.executorEnv.MKL_NUM_THREADS": "1",
}
_LOCAL_DEFAULTS = {"spark.driver.host": "127.0.0.1", "spark.driver.bindAddress": "127.0.0.1"}


@contextmanager
def session(job: str, master: str | None, verbose: bool) -> Iterator["SparkSession"]:
    """The running session if there is one, else a new one for the block. What spark-submit was given wins."""
    from pyspark import SparkConf, SparkContext
    from pyspark.sql import SparkSession

    if running := SparkSession.getActiveSession():
        yield running
        return
    warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")  # we pass it only Arrow
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    launch = SparkConf()
    if "PYSPARK_GATEWAY_PORT" not in os.environ:  # not under spark-submit
        check_java()
        # The JVM only hands out tasks, so it should start fast and leave the cores to the workers.
        launch.set("spark.driver.defaultJavaOptions", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
    with _silenced(not verbose):
        SparkContext._ensure_initialized(conf=launch)
    jvm: Any = SparkContext._jvm
    if not verbose:  # spark.log.level would come too late for a context's first lines
        getattr(getattr(jvm.org.apache.spark, "SparkContext$"), "MODULE$").initializeLogIfNecessary(False, True)
        jvm.org.apache.spark.util.Utils.setLogLevel(jvm.org.apache.logging.log4j.Level.OFF)
    conf = SparkConf()
    if master:
        conf.setMaster(master)
    conf.setIfMissing("spark.master", "local[*]").setAppName(f"sluice-miner {job}")
    defaults = _DEFAULTS | (_LOCAL_DEFAULTS if str(conf.get("spark.master")).startswith("local") else {})
    defaults["spark.executorEnv.PYTHONPATH"] = str(Path(__file__).parent.parent)
    if verbose:
        defaults["spark.log.level"] = "INFO"
    for key, value in defaults.items():
        conf.setIfMissing(key, value)
    spark = SparkSession.builder.config(conf=conf).getOrCreate()
    try:
        yield spark
    finally:
        spark.stop()


def read_parts(spark: "SparkSession", table: Location, columns: list[str]) -> "DataFrame":
    """One of our tables. Executors read it through pyarrow, so no Hadoop connector is needed."""
    from pyspark.sql.pandas.types import from_arrow_schema

    parts = tables.parts(table)
    schema = tables.open_part(parts[0]).schema_arrow

    def read(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            for i in batch["id"].to_pylist():
                yield from tables.open_part(parts[i]).iter_batches(columns=columns)

    slices = min(len(parts), spark.sparkContext.defaultParallelism)
    spark.conf.set("spark.sql.shuffle.partitions", str(slices))
    return spark.range(0, len(parts), 1, slices).mapInArrow(
        read, from_arrow_schema(pa.schema(map(schema.field, columns)))
    )


@contextmanager
def _silenced(quiet: bool) -> Iterator[None]:
    """A JVM started in this block inherits no standard error: it prints warnings before logging can be set up."""
    saved = os.dup(2)
    with open(os.devnull, "w") as nowhere:
        if quiet:
            os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(saved, 2)
            os.close(saved)
