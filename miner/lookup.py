"""A run's tables, from Python."""

import os
import warnings
from collections.abc import Mapping

import pyarrow as pa
import pyarrow.compute as pc

from miner.detection.phrases import WH_TYPES
from miner.errors import MinerError
from miner.io import tables
from miner.io.locations import Location
from miner.io.run_folder import RunFolder
from miner.io.run_record import check_ended
from miner.models import model_files
from miner.slips import hint

Folder = str | os.PathLike[str]


def open_run(folder: Folder) -> Mapping[str, pa.Table]:
    """The tables of a job's output folder by name, as in `open_run("out")["sluices"].to_pandas()`.

    Each is read when it is first asked for. Raises MinerError if the run has not finished, and warns if it is a
    trial or lacks a file that failed.
    """
    run = RunFolder(Location.of(folder))
    for job, table in zip(tables.JOBS, ("parsed", "pmi", "sluices"), strict=True):
        if table in run:
            check_ended(run.root, job)
    return run


def npmi(wh_type: str, governor: str, run: Folder | Mapping[str, pa.Table] | None = None) -> float | None:
    """The normalized PMI of a WH type and the lemma of its overt clause's predicate, or None if they never met.

    >>> npmi("how much", "cost") > npmi("why", "cost")
    True

    `run` is a folder or, for many calls, what `open_run` gave. Without one, the bundled table is used.
    """
    if wh_type.lower() not in WH_TYPES:
        raise MinerError(f"There is no WH type {wh_type!r}. {hint(wh_type, WH_TYPES)}")
    run = open_run(run) if isinstance(run, str | os.PathLike) else run
    table = model_files.default_pmi().rows if run is None else run["pmi"]
    own = table.filter(pc.equal(table["governor"], governor.lower()))
    if not len(own):
        advice = hint(governor, table["governor"].unique().to_pylist())
        warnings.warn(f"The PMI table has no lemma {governor!r}. {advice}", stacklevel=2)
    return next((row["npmi"] for row in own.to_pylist() if row["wh_type"] == wh_type.lower()), None)
