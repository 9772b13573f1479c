"""Draw reproducible samples of sluices, which may be stratified."""

import hashlib
from collections import Counter, defaultdict
from dataclasses import dataclass

import pyarrow as pa

from miner.errors import MinerError
from miner.study.selection import Selection


@dataclass(frozen=True)
class Sampling:
    sample: int | None = None  # the number of sluices to draw, or None for all
    stratify: tuple[str, ...] = ()  # names of fields
    seed: int = 0

    def draw(self, selection: Selection) -> pa.Table:
        """Return the sample. A stratified one gains `stratum` and `stratum_size`, so that a review can weight it."""
        if self.stratify and not self.sample:
            raise MinerError("--stratify divides a sample: add --sample N.")
        sluices = selection.sluices
        if not self.sample:
            return sluices
        strata = self._strata(selection)
        if self.stratify:
            sizes = Counter(strata)
            sluices = sluices.append_column("stratum", pa.array(strata, pa.string()))
            sluices = sluices.append_column("stratum_size", pa.array([sizes[name] for name in strata], pa.int64()))
        return sluices.take(pa.array(self._draw_rows(sluices["sluice_id"].to_pylist(), strata), pa.int64()))

    def _strata(self, selection: Selection) -> list[str]:
        """Return the name of each sluice's stratum, such as "genre: talk, kind: root"."""
        fields = map(selection.study.for_grouping, map(selection.study.field, self.stratify))
        columns = {field.name: field.column(selection.sluices).fill_null("(none)").to_pylist() for field in fields}
        return [", ".join(f"{name}: {columns[name][n]}" for name in columns) for n in range(len(selection.sluices))]

    def _draw_rows(self, ids: list[str], strata: list[str]) -> list[int]:
        """Return row indices, taken from the strata in turn, and within each by a hash of the seed and the id."""
        hashed = defaultdict(list)
        for row, (sluice_id, stratum) in enumerate(zip(ids, strata, strict=True)):
            hashed[stratum].append((hashlib.blake2b(f"{self.seed} {sluice_id}".encode(), digest_size=8).digest(), row))
        ranked = [(rank, key, row) for pairs in hashed.values() for rank, (key, row) in enumerate(sorted(pairs))]
        return sorted(row for _, _, row in sorted(ranked)[: self.sample])
