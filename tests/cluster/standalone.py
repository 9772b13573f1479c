"""A standalone Spark master and two workers on loopback."""

import json
import sys
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import pyspark

from tests.cluster.processes import free_ports, gated_python, started

HERE = Path(__file__).parent
SPARK_HOME = Path(pyspark.__file__).parent
QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"


@dataclass
class Cluster:
    url: str
    python: Path  # the executors'
    workers: list

    def submit(self, folder, script, *arguments, conf=None):
        settings = {
            "spark.pyspark.driver.python": sys.executable,
            "spark.pyspark.python": self.python,
            "spark.driver.host": "127.0.0.1",
            "spark.driver.extraJavaOptions": QUICK_JVM,
            "spark.executor.extraJavaOptions": QUICK_JVM,
            "spark.executor.memory": "512m",
        } | (conf or {})
        options = [word for key, value in settings.items() for word in ("--conf", f"{key}={value}")]
        command = [SPARK_HOME / "bin" / "spark-submit", "--master", self.url, *options, script, *arguments]
        return started(command, folder / "driver.log", SPARK_HOME=str(SPARK_HOME))

    def submit_calls(self, folder, calls, conf=None):
        """Several calls of the command in one application, since starting one takes longer than they do."""
        return self.submit(folder, HERE / "driver.py", json.dumps(calls, default=str), conf=conf)


@contextmanager
def standalone(folder):
    python = gated_python(folder / "python")
    (port,) = free_ports(1)
    url = f"spark://127.0.0.1:{port}"
    variables = {
        "SPARK_HOME": str(SPARK_HOME),
        "SPARK_LOCAL_DIRS": str(folder),
        "SPARK_DAEMON_JAVA_OPTS": f"{QUICK_JVM} -Dspark.master.rest.enabled=false -Dspark.worker.timeout=600",
    }
    with ExitStack() as stack:

        def daemon(kind, host, *options):
            command = [SPARK_HOME / "bin" / "spark-class", f"org.apache.spark.deploy.{kind.lower()}.{kind}"]
            command += ["--host", host, "--webui-port", 0, *options]
            return stack.enter_context(started(command, folder / f"{kind}-{host}.log", **variables))

        master = daemon("Master", "127.0.0.1", "--port", port)
        master.until(lambda: "ALIVE" in master.output())
        # Two names for loopback, because Spark never speculates on the host that has the first attempt.
        workers = [
            daemon("Worker", host, "--cores", 1, "--memory", "1g", "--work-dir", folder / host, url)
            for host in ("127.0.0.1", "localhost")
        ]
        for worker in workers:
            worker.until(lambda worker=worker: "Successfully registered" in worker.output())
        assert all(process.addresses() <= {"127.0.0.1", "::1"} for process in (master, *workers))
        yield Cluster(url, python, workers)
