"""Seeded, stratified samples."""

import hashlib
from collections import Counter, defaultdict
from dataclasses import dataclass

import pyarrow as pa

from miner.errors import MinerError
from miner.study.selection import Selection


@dataclass(frozen=True)
class Sampling:
    sample: int | None = None
    stratify: tuple[str, ...] = ()
    seed: int = 0

    def of(self, selection: Selection) -> pa.Table:
        """A stratified sample says how large each row's stratum is, so that a review can weight it."""
        if self.stratify and not self.sample:
            raise MinerError("--stratify divides a sample: add --sample N.")
        sluices = selection.sluices
        if not self.sample:
            return sluices
        strata = self._strata(selection)
        if self.stratify:
            sizes = Counter(strata)
            sluices = sluices.append_column("stratum", pa.array(strata, pa.string()))
            sluices = sluices.append_column("stratum_size", pa.array([sizes[own] for own in strata], pa.int64()))
        return sluices.take(pa.array(self._drawn(sluices["sluice_id"].to_pylist(), strata), pa.int64()))

    def _strata(self, selection: Selection) -> list[str]:
        """Each sluice's, such as "genre: talk, kind: root"."""
        fields = map(selection.fields.for_grouping, map(selection.fields.named, self.stratify))
        columns = {field.name: field.of(selection.sluices).fill_null("(none)").to_pylist() for field in fields}
        return [", ".join(f"{name}: {own[n]}" for name, own in columns.items()) for n in range(len(selection.sluices))]

    def _drawn(self, ids: list[str], strata: list[str]) -> list[int]:
        """As many from each stratum as from any other, while it lasts. The ids and the seed decide the draw."""
        lots = defaultdict(list)
        for n, (sluice_id, stratum) in enumerate(zip(ids, strata, strict=True)):
            lots[stratum].append((hashlib.blake2b(f"{self.seed} {sluice_id}".encode(), digest_size=8).digest(), n))
        turns = sorted((turn, *drawn) for own in lots.values() for turn, drawn in enumerate(sorted(own)))
        return sorted(n for _, _, n in turns[: self.sample])
