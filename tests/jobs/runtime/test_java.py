import shutil

import pytest

from jobs.runtime import java, spark
from miner.errors import MinerError, StoppedError


@pytest.fixture
def check(tmp_path, monkeypatch):
    """With a Java that says this of itself, under this Spark."""
    shell = shutil.which("sh")

    def check(answer, spark_version="4.0.1"):
        if answer:
            (tmp_path / "java").write_text(f"#!{shell}\necho '{answer}' >&2\n")
            (tmp_path / "java").chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path))
        monkeypatch.delenv("JAVA_HOME", raising=False)
        monkeypatch.setattr(java, "spark_version", lambda: spark_version)
        try:
            java.check_java()
        except MinerError as error:
            return str(error)

    return check


def test_missing_java(check):
    assert check(None).startswith("Java was not found. Spark 4.0 needs Java 17 to 21. Install Java 17 (`apt install")


@pytest.mark.parametrize(
    ("version", "spark_version", "message"),
    [
        ("1.8.0_402", "4.0.1", "is Java 8, but Spark 4.0 needs Java 17 to 21"),
        ("25.0.2", "4.1.4", "is Java 25, but Spark 4.1 needs Java 17 to 21"),
        ("21.0.1", "3.5.6", "is Java 21, but Spark 3.5 needs Java 8 to 17"),
    ],
)
def test_a_java_outside_the_installed_sparks_range(check, version, spark_version, message):
    refusal = check(f'openjdk version "{version}"', spark_version)
    assert message in refusal and "openjdk-17" in refusal


@pytest.mark.parametrize(("version", "spark_version"), [("1.8.0", "3.5.6"), ("25", "4.2.0"), ("29", "4.9.0")])
def test_a_java_inside_it(check, version, spark_version):
    assert check(f'Picked up JAVA_TOOL_OPTIONS: -Xss1m\nopenjdk version "{version}"', spark_version) is None


def test_a_java_that_lacks_memory_is_not_missing(check):
    refusal = check("Error occurred during initialization of VM\nCould not reserve enough space for object heap")
    assert "Java ran out of memory (Could not reserve enough space for object heap)" in refusal
    assert "not found" not in refusal and "Install" not in refusal


def test_memory_that_runs_out_during_a_job():
    from py4j.protocol import Py4JError

    with (
        pytest.raises(StoppedError, match="ran out of memory.*--driver-memory"),
        spark.explaining_failures(verbose=False),
    ):
        raise Py4JError("An error occurred.\n: java.lang.OutOfMemoryError: Java heap space\n\tat org.apache.spark")
