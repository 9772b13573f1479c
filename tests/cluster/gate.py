"""Loaded by the executors' Python. If GATE names a folder, one task of each job stops there with a part half written.

It goes on once a second attempt has come as far, so the tests disturb a run at a known point and depend on no timing.
"""

import os
import time
from pathlib import Path

PARTITION = 3


def _held(write):
    def write_table(*arguments):
        from pyspark import TaskContext

        write(*arguments)
        task = TaskContext.get()
        if task.partitionId() == PARTITION:
            stage = Path(os.environ["GATE"], str(task.stageId()))
            stage.mkdir(parents=True, exist_ok=True)
            (stage / f"{task.attemptNumber()}-{os.getpid()}").touch()
            deadline = time.monotonic() + 900
            while len(os.listdir(stage)) < 2 and time.monotonic() < deadline:
                time.sleep(0.01)

    return write_table


if "GATE" in os.environ:
    from pyarrow.parquet import ParquetWriter

    ParquetWriter.write_table = _held(ParquetWriter.write_table)
