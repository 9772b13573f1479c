"""Starting Spark quietly, sending it our code, and putting its failures in plain words."""

import os
import re
import socket
import sys
import tempfile
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from jobs.java import check_java
from miner import tables
from miner.errors import MinerError, StoppedError
from udfs.layout import Folder
from udfs.task import read_partition

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")  # we pass it only Arrow

_DEFAULTS = {
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.sql.adaptive.enabled": "false",
    "spark.executorEnv.OMP_NUM_THREADS": "1",
    "spark.executorEnv.OPENBLAS_NUM_THREADS": "1",
    "spark.executorEnv.MKL_NUM_THREADS": "1",
}
_LOCAL_DEFAULTS = {"spark.driver.host": "127.0.0.1", "spark.driver.bindAddress": "127.0.0.1"}


def _submitted() -> bool:
    return "PYSPARK_GATEWAY_PORT" in os.environ


def check_ready(master: str | None) -> None:
    """What can be found wrong before anything is written."""
    if master and not re.fullmatch(r"local(\[(\*|[1-9]\d*)(, *\d+)?\])?|local-cluster\[.+\]|yarn|\w+://.+", master):
        raise MinerError(f"{master!r} is no Spark master: give local[4], spark://host:7077, yarn or k8s://address.")
    if not _submitted():
        check_java()
    master = master or _submitted_master()
    if master.startswith("spark://"):
        _check_reachable(master)


def _submitted_master() -> str:
    if not _submitted():
        return ""
    from pyspark import SparkConf, SparkContext

    SparkContext._ensure_initialized()
    return SparkConf().get("spark.master", "")


def _check_reachable(master: str) -> None:
    """Spark itself would try for a minute, and then fail with an unrelated error."""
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


def version() -> str:
    import pyspark

    return pyspark.__version__


@contextmanager
def session(job: str, master: str | None, verbose: bool) -> Iterator["SparkSession"]:
    """The running session if there is one, else a new one for the block. What spark-submit was given wins."""
    from pyspark import SparkConf, SparkContext
    from pyspark.sql import SparkSession

    if running := SparkSession.getActiveSession():
        yield running
        return
    launch = SparkConf()
    if not _submitted():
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
    conf.setIfMissing("spark.master", "local[*,3]").setIfMissing("spark.app.name", f"sluice-miner {job}")
    os.environ.setdefault("PYSPARK_PYTHON", conf.get("spark.pyspark.python") or sys.executable)
    defaults = _DEFAULTS | (_LOCAL_DEFAULTS if str(conf.get("spark.master")).startswith("local") else {})
    if verbose:
        defaults["spark.log.level"] = "INFO"
    for key, value in defaults.items():
        conf.setIfMissing(key, value)
    spark = SparkSession.builder.config(conf=conf).getOrCreate()
    with tempfile.TemporaryDirectory() as folder, spark:
        spark.sparkContext.addPyFile(_packed_code(Path(folder)))
        yield spark


def _packed_code(folder: Path) -> str:
    """Executors need our dependencies, but not us. Models travel with the tasks."""
    root = Path(__file__).resolve().parent.parent
    with zipfile.ZipFile(folder / "sluice_miner.zip", "w") as archive:
        for file in (file for package in ("miner", "udfs") for file in (root / package).rglob("*.py")):
            archive.writestr(file.relative_to(root).as_posix(), file.read_bytes())
    return str(archive.filename)


def read_parts(spark: "SparkSession", folder: Folder, table: str, columns: list[str]) -> "DataFrame":
    """One of a job's tables. Executors read it through pyarrow, so no Hadoop connector is needed."""
    from pyspark.sql.pandas.types import from_arrow_schema

    parts = list(folder.parts(table))
    schema = from_arrow_schema(pa.schema(map(tables.SCHEMAS[table].field, columns)))
    slices = min(len(parts), spark.sparkContext.defaultParallelism)
    if not spark.sparkContext.getConf().contains("spark.sql.shuffle.partitions"):
        spark.conf.set("spark.sql.shuffle.partitions", str(slices))
    return spark.range(0, len(parts), 1, slices).mapInArrow(partial(read_partition, parts, columns), schema)


@contextmanager
def explained(verbose: bool) -> Iterator[None]:
    """Turn a failure of Spark, of a task or of the output into a line or two."""
    from py4j.protocol import Py4JError
    from pyspark.errors import PySparkException

    try:
        yield
    except (Py4JError, PySparkException, OSError) as error:
        if verbose:
            raise
        causes = re.findall(
            r"(?m)^(?:: )?(?:miner\.errors\.MinerError: )?(.*(?:Error|Exception): .*|(?<=MinerError: ).*)", str(error)
        )
        cause = (causes[-1] if causes else str(error).strip().partition("\n")[0])[:400].rstrip(".")
        if "ModuleNotFoundError" in cause:
            cause += ". Executors need sluice-miner's dependencies: see docs/clusters.md"
        raise StoppedError(
            f"The run stopped: {cause}.\nFinished shards are kept, and the same command resumes. --verbose shows more."
        ) from error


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
