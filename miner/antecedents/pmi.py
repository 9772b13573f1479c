"""This module computes and reads tables of normalized pointwise mutual information between WH types and governors."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from miner.detection.phrases import WH_TYPES
from miner.errors import MinerError
from miner.io.locations import Location
from miner.jit import Array, kernel
from miner.runs import tables
from miner.runs.record import check_ended
from miner.syntax.codes import code

FEW_PHRASES = 100_000  # some eight million words of news; with fewer, most pairs have been seen once or never


@kernel
def _key(wh: int, lemma: int) -> int:
    return lemma ^ wh


@kernel
def association(keys: Array, npmi: Array, wh: int, lemma: int) -> float:
    """Look up the normalized PMI of a WH type and a lemma in `PmiTable.arrays`. An unseen pair has 0."""
    i = np.searchsorted(keys, _key(wh, lemma))
    return npmi[i] if i < len(keys) and keys[i] == _key(wh, lemma) else 0.0


def with_npmi(counts: pa.Table, min_count: int = 1) -> pa.Table:
    """Return the `pmi` table for summed counts. Rare pairs are dropped first, so `npmi` follows from the rows kept."""
    counts = counts.filter(pc.field("count") >= min_count)
    counts = counts.sort_by([("wh_type", "ascending"), ("count", "descending"), ("governor", "ascending")])
    joint = counts["count"].to_numpy() / max(pc.sum(counts["count"]).as_py() or 0, 1)
    independent = np.ones(len(joint))
    for column in ("wh_type", "governor"):
        group = counts[column].combine_chunks().dictionary_encode().indices.to_numpy()
        independent *= np.bincount(group, joint)[group]
    # The formula gives 0/0 for a table of one pair, whose members always occur together.
    npmi = np.divide(np.log(joint / independent), -np.log(joint), out=np.ones(len(joint)), where=joint < 1)
    return pa.table([counts["wh_type"], counts["governor"], counts["count"], npmi], schema=tables.SCHEMAS["pmi"])


@dataclass(frozen=True, eq=False)
class PmiTable:
    rows: pa.Table

    @classmethod
    def read(cls, location: Location) -> "PmiTable":
        """Read the output folder of `pmi` or `mine`, its `pmi` folder, or one Parquet file."""
        if (location / tables.STATE / "pmi").exists() or (location / "pmi.json").exists():
            check_ended(location, "pmi")
        location = cls.table_location(location)
        try:
            rows = tables.read(location, ["wh_type", "governor", "count", "npmi"])
        except MinerError as error:
            raise MinerError(f"{error} A PMI table is written by `sluice-miner pmi`.") from error
        if unknown := set(rows["wh_type"].unique().to_pylist()) - set(WH_TYPES):
            raise MinerError(f"{location} has the unknown WH type {unknown.pop()!r}: count it with `sluice-miner pmi`.")
        return cls(rows)

    @staticmethod
    def table_location(location: Location) -> Location:
        return location / "pmi" if (location / "pmi").exists() else location

    @classmethod
    def from_counts(cls, counts: dict[str, dict[str, int]]) -> "PmiTable":
        rows = [{"wh_type": wh, "governor": word, "count": n} for wh in counts for word, n in counts[wh].items()]
        return cls(with_npmi(pa.Table.from_pylist(rows, tables.SCHEMAS["counts"])))

    @property
    def phrases(self) -> int:
        """Return the number of WH-phrases that were counted."""
        return pc.sum(self.rows["count"]).as_py() or 0

    def __add__(self, other: "PmiTable") -> "PmiTable":
        both = pa.concat_tables([table.rows.cast(tables.SCHEMAS["pmi"]) for table in (self, other)])
        summed = both.group_by(["wh_type", "governor"]).aggregate([("count", "sum")])
        return PmiTable(with_npmi(summed.rename_columns({"count_sum": "count"})))

    def counts(self) -> dict[str, dict[str, int]]:
        """Return the counts, keyed by WH type and then by governor."""
        counts: dict[str, dict[str, int]] = {}
        for row in self.rows.to_pylist():
            counts.setdefault(row["wh_type"], {})[row["governor"]] = row["count"]
        return counts

    @cached_property
    def arrays(self) -> tuple[Array, Array]:
        """Return the pairs' sorted keys and their normalized PMI, for `association`."""
        pairs = zip(self.rows["wh_type"].to_pylist(), self.rows["governor"].to_pylist(), strict=True)
        keys = np.array([_key(WH_TYPES.index(wh), code(governor)) for wh, governor in pairs], np.int64)
        order = np.argsort(keys)
        return keys[order], self.rows["npmi"].to_numpy()[order]
