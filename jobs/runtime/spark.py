"""This module starts Spark quietly, and turns its failures into short messages."""

import os
import re
import signal
import socket
import sys
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from jobs.runtime import java
from jobs.runtime.interrupt import handling_interrupt
from jobs.runtime.jvm import start_jvm, submitted_master
from miner.errors import MinerError, StoppedError
from miner.spark import shipping

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")  # we pass it only Arrow

_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}  # Each task has one core.
_DEFAULTS = {
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.sql.adaptive.enabled": "false",
    **{f"spark.executorEnv.{name}": value for name, value in _ONE_THREAD.items()},
}
SHUFFLE_PARTITIONS = "spark.sql.shuffle.partitions"
_LONGEST_SOCKET_FOLDER = 60  # bytes; a socket's whole path may have only 103
_EXCEPTION_LINE = r"(?m)^(?:: )?(?:miner\.errors\.MinerError: )?(.*(?:Error|Exception): .*|(?<=MinerError: ).*)"


def check_ready(master: str | None) -> None:
    """Check the master and Java, so that a run fails before it writes anything."""
    if master and not re.fullmatch(r"local(\[(\*|[1-9]\d*)(, *\d+)?\])?|local-cluster\[.+\]|yarn|\w+://.+", master):
        raise MinerError(f"{master!r} is no Spark master: give local[4], spark://host:7077, yarn or k8s://address.")
    java.check_java()
    master = master or submitted_master()
    if master.startswith("spark://"):
        _check_reachable(master)


def _check_reachable(master: str) -> None:
    """Fail early if no master answers. Spark itself would try for a minute, and then give an unrelated error."""
    for address in master.removeprefix("spark://").split(","):  # standby masters may be down
        host, _, port = address.rstrip("/").rpartition(":")
        if not (host and port.isdecimal() and int(port) < 1 << 16):
            raise MinerError(f"{master!r} is no Spark master: give its host and port, as in spark://host:7077.")
        try:
            socket.create_connection((host.strip("[]"), int(port)), timeout=20).close()
            return
        except (OSError, UnicodeError) as error:
            cause = error
    raise MinerError(f"No Spark master answers at {master} ({cause}): start it, or check the address.")


@contextmanager
def session(job: str, master: str | None, verbose: bool) -> Iterator["SparkSession"]:
    """Yield the active session, or else a new one for the block. spark-submit's settings override our defaults."""
    from pyspark import SparkConf, SparkContext
    from pyspark.sql import SparkSession

    if active := SparkSession.getActiveSession():
        with _borrowed(active):
            yield active
        return
    start_jvm(verbose)
    conf = SparkConf()
    # The launcher has filled in a master and a name by now, whether or not it was given any.
    master = _with_retries(master or conf.get("spark.master") or "local[*]", conf.get("spark.task.maxFailures") or "3")
    conf.setMaster(master)
    if conf.get("spark.app.name") in (None, "pyspark-shell"):
        conf.setAppName(f"sluice-miner {job}")
    os.environ.setdefault("PYSPARK_PYTHON", conf.get("spark.pyspark.python") or sys.executable)
    with tempfile.TemporaryDirectory() as folder:
        defaults = _DEFAULTS | (_local_defaults(folder) if master.startswith("local") else {})
        if verbose:
            defaults["spark.log.level"] = "INFO"
        for key, value in defaults.items():
            conf.setIfMissing(key, value)
        with handling_interrupt(signal.getsignal(signal.SIGINT)):  # a new context would leave a handler of its own
            SparkContext.getOrCreate(conf)
        with SparkSession.builder.config(conf=conf).getOrCreate() as spark:
            shipping.ship(spark)
            yield spark


@contextmanager
def _borrowed(spark: "SparkSession") -> Iterator[None]:
    """Prepare the caller's session for a job, and afterwards give it back with the settings that it had."""
    if shipping.is_connect(spark):
        raise MinerError("The jobs need a classic Spark session. With Spark Connect, use `miner.resolve_spark`.")
    shipping.ship(spark)
    context, partitions = spark.sparkContext, spark.conf.get(SHUFFLE_PARTITIONS)
    environment = context.environment  # Executors are running already, but start Python workers with this.
    context.environment = _ONE_THREAD | environment
    try:
        yield
    finally:
        context.environment = environment
        spark.conf.set(SHUFFLE_PARTITIONS, str(partitions))


def _local_defaults(private_folder: str) -> dict[str, str]:
    """Bind to loopback, and use Unix sockets (from Spark 4.1): over TCP, each task waits 40 ms for an ACK."""
    defaults = {"spark.driver.host": "127.0.0.1", "spark.driver.bindAddress": "127.0.0.1"}
    if os.name == "posix" and len(os.fsencode(private_folder)) <= _LONGEST_SOCKET_FOLDER:
        defaults["spark.python.unix.domain.socket.enabled"] = "true"
        defaults["spark.python.unix.domain.socket.dir"] = private_folder
    return defaults


def _with_retries(master: str, attempts: str) -> str:
    """Put the number of attempts in a local master's name, since it ignores spark.task.maxFailures."""
    local = re.fullmatch(r"local(?:\[(\*|\d+)\])?", master)
    return f"local[{local[1] or 1},{attempts}]" if local else master


@contextmanager
def explaining_failures(verbose: bool) -> Iterator[None]:
    """Turn a failure of Spark, of a task or of the output into a line or two, unless `verbose` is set."""
    from py4j.protocol import Py4JError
    from pyspark.errors import PySparkException

    try:
        yield
    except (Py4JError, PySparkException, OSError) as error:
        if verbose:
            raise
        raise StoppedError(
            f"The run stopped: {_cause(str(error)).rstrip('.')}.\n"
            "Finished shards are kept, and the same command resumes. --verbose shows more."
        ) from error


def _cause(message: str) -> str:
    if java.lacks_memory(message):
        return java.explanation(message)
    causes = re.findall(_EXCEPTION_LINE, message)
    cause = (causes[-1] if causes else message.strip().partition("\n")[0])[:400].rstrip(".")
    if "ModuleNotFoundError" in cause:
        return f"{cause}. Executors need sluice-miner's dependencies: see docs/clusters.md"
    return cause
