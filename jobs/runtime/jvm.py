"""This module reads spark-submit's settings and starts Spark's JVM quietly, before there is a SparkContext.

PySpark has no public way to do either, so this is the one module that uses its private names. pyproject.toml bounds
Spark's version for them, and the tests run them on Spark 3.5 and 4.
"""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import IO, Any

from jobs.runtime import java
from miner.errors import StoppedError


def submitted_master() -> str:
    """Return the master that spark-submit was given, or "" without spark-submit."""
    if "PYSPARK_GATEWAY_PORT" not in os.environ:
        return ""
    from pyspark import SparkConf, SparkContext

    SparkContext._ensure_initialized()
    return SparkConf().get("spark.master", "")


def start_jvm(verbose: bool) -> None:
    from pyspark import SparkContext
    from pyspark.errors import PySparkRuntimeError

    # The JVM only schedules tasks, so favour a fast start. Of two such flags, the user's comes later and wins.
    os.environ["SPARK_SUBMIT_OPTS"] = f"-XX:TieredStopAtLevel=1 {os.environ.get('SPARK_SUBMIT_OPTS', '')}"
    with tempfile.TemporaryFile("a+", errors="replace") as log:
        try:
            with nullcontext() if verbose else _redirect_output(log):
                SparkContext._ensure_initialized()
        except PySparkRuntimeError as error:
            log.seek(0)
            raise StoppedError(f"Spark would not start. {java.explanation(log.read())}") from error
    if not verbose:  # spark.log.level would come too late for a context's first lines
        jvm: Any = SparkContext._jvm
        getattr(getattr(jvm.org.apache.spark, "SparkContext$"), "MODULE$").initializeLogIfNecessary(False, True)
        jvm.org.apache.spark.util.Utils.setLogLevel(jvm.org.apache.logging.log4j.Level.OFF)


@contextmanager
def _redirect_output(log: IO[str]) -> Iterator[None]:
    """Redirect stdout and stderr to the log, since a JVM prints warnings before its logging can be configured."""
    saved = {stream: os.dup(stream) for stream in (1, 2)}
    for stream in saved:
        os.dup2(log.fileno(), stream)
    try:
        yield
    finally:
        for stream, original in saved.items():
            os.dup2(original, stream)
            os.close(original)
