"""Draw reproducible samples of sluices or of rejected phrases, which may be stratified."""

import hashlib
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa

from miner.errors import MinerError
from miner.pipeline.lookalikes import UNLIKELY
from miner.study.selection import Filters, Selection

UNSTRATIFIED = "all"  # the stratum of a simple random sample
UNSAMPLED = "selection"  # the stratum of all that passes some filters, of which a reviewer may judge any part
_BAND_EDGES = (UNLIKELY, 0.1)
_BANDS = ("under 0.01", "0.01 to 0.1", "from 0.1")


def band_of_rejected(probability: float) -> str:
    """Return a rejected phrase's band of probability. Nearly all lie in the lowest, and most missed sluices do not."""
    return _BANDS[bisect(_BAND_EDGES, probability)]


@dataclass(frozen=True)
class Sampling:
    sample: int | None = None  # the number of phrases to draw, or None for all
    stratify: tuple[str, ...] = ()  # names of fields
    seed: int = 0

    def draw(self, selection: Selection) -> pa.Table:
        """Return the sample in the corpus's order, with `stratum` and `stratum_size` for a review to weight it by."""
        if self.stratify and not self.sample:
            raise MinerError("--stratify divides a sample: add --sample N.")
        if not self.sample:
            strata = [UNSAMPLED] * len(selection.sluices)
            return selection.sluices if selection.filters == Filters() else _with_strata(selection.sluices, strata)
        phrases, order = self.shuffled(selection)
        return phrases.take(pa.array(sorted(order), pa.int64()))

    def shuffled(self, selection: Selection) -> tuple[pa.Table, list[int]]:
        """Return all the phrases with their strata, and the sample's rows. The first so many are a sample too."""
        strata = self._strata(selection)
        phrases, sizes = _with_strata(selection.sluices, strata), Counter(strata)
        # Equal parts would leave too few for the lowest band of rejected phrases, which has the widest interval.
        weights = {name: size**0.5 if selection.is_of_rejected else 1 for name, size in sizes.items()}
        return phrases, self._draw_rows(phrases["sluice_id"].to_pylist(), strata, weights)

    def _strata(self, selection: Selection) -> list[str]:
        """Return the name of each phrase's stratum, such as "genre: talk, kind: root"."""
        phrases = selection.sluices
        fields = [selection.study.for_grouping(selection.field(name)) for name in self.stratify]
        phrases = (
            selection.study.runs[0].with_text(phrases) if any(field.holds_passage for field in fields) else phrases
        )
        columns = {field.name: field.column(phrases).fill_null("(none)").to_pylist() for field in fields}
        if selection.is_of_rejected:
            columns["probability"] = list(map(band_of_rejected, phrases["probability"].to_pylist()))
        names = (", ".join(f"{name}: {columns[name][n]}" for name in columns) for n in range(len(phrases)))
        return [name or UNSTRATIFIED for name in names]

    def _draw_rows(self, ids: Sequence[str], strata: Sequence[str], weights: dict[str, float]) -> list[int]:
        """Return row indices, taken from the strata by their weights, and within each by a hash of the seed and id."""
        hashed = defaultdict(list)
        for row, (sluice_id, stratum) in enumerate(zip(ids, strata, strict=True)):
            hashed[stratum].append((hashlib.blake2b(f"{self.seed} {sluice_id}".encode(), digest_size=8).digest(), row))
        ranked = [
            (rank / weights[stratum], key, row)
            for stratum, pairs in hashed.items()
            for rank, (key, row) in enumerate(sorted(pairs))
        ]
        return [row for _, _, row in sorted(ranked)[: self.sample]]


def _with_strata(phrases: pa.Table, strata: Sequence[str]) -> pa.Table:
    sizes = Counter(strata)
    phrases = phrases.append_column("stratum", pa.array(strata, pa.string()))
    return phrases.append_column("stratum_size", pa.array([sizes[name] for name in strata], pa.int64()))
