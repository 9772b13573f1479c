"""This module checks that Spark has a suitable Java. The Makefile runs it before spark-submit, which explains less."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from miner.errors import MinerError

# Each Spark supports Java from the first version to the second. An unlisted Spark is assumed to take 17 or later.
_SUPPORTED = {"3.5": (8, 17), "4.0": (17, 21), "4.1": (17, 21), "4.2": (17, 25), "4.3": (17, 25)}
_INSTALL_JAVA = (
    "Install Java 17 (`apt install openjdk-17-jre-headless`, `brew install openjdk@17` or "
    "`conda install -c conda-forge openjdk=17`), and point JAVA_HOME at it if you have several."
)
_OUT_OF_MEMORY = re.compile(
    "OutOfMemoryError|Could not (reserve|allocate)|insufficient memory|Too small .* heap|Failed to (reserve|allocate)"
)
_NOISE = ("Picked up ", "NOTE: Picked up ", "WARNING", "Using Spark's", "\tat ")


def spark_version() -> str:
    import pyspark

    return pyspark.__version__


def check_java() -> None:
    home = os.environ.get("JAVA_HOME")
    java = shutil.which(str(Path(home, "bin", "java")) if home else "java")
    spark = ".".join(spark_version().split(".")[:2])
    oldest, newest = _SUPPORTED.get(spark, (17, None))
    requirement = f"Spark {spark} needs Java {oldest} {f'to {newest}' if newest else 'or later'}. {_INSTALL_JAVA}"
    if not java:
        raise MinerError(f"Java was not found{f' in JAVA_HOME ({home})' if home else ''}. {requirement}")
    process = subprocess.run([java, "-version"], stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    output = process.stdout.decode(errors="replace")
    version = re.search(r'version "(?:1\.)?(\d+)', output)
    if not version:
        raise MinerError(f"{java} would not start. {explanation(output)}")
    if int(version[1]) < oldest or (newest and int(version[1]) > newest):
        raise MinerError(f"{java} is Java {version[1]}, but {requirement}")


def explanation(output: str) -> str:
    """Return the cause of a JVM's failure, taken from its output, and a remedy."""
    lines = [line.strip("# .") for line in output.splitlines() if line.strip("# ") and not line.startswith(_NOISE)]
    if memory_error := next(filter(_OUT_OF_MEMORY.search, lines), None):
        return (
            f"Java ran out of memory ({memory_error}). Free some, raise the limit (ulimit -v, or the container's), or "
            "change what Java asks for with spark-submit's --driver-memory and --executor-memory."
        )
    return f"It said: {'; '.join(lines[:3]) or 'nothing'}. Check its options, such as those in JAVA_TOOL_OPTIONS."


def lacks_memory(output: str) -> bool:
    return bool(_OUT_OF_MEMORY.search(output))


if __name__ == "__main__":
    try:
        check_java()
    except MinerError as error:
        sys.exit(str(error))
