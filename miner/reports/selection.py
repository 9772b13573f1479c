"""Choosing some of a run's sluices."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from miner.errors import MinerError
from miner.io import tables
from miner.io.locations import Location

STRATA = ("wh_type", "sluice_type", "governor", "kind", "source", "year")


def read_sluices(folder: Location) -> pa.Table:
    """In the corpus's order, with the year."""
    if not (folder / "sluices").exists():
        raise MinerError(
            f"{folder} has no `sluices` table: give the folder that was the --output of `mine` or `resolve`."
        )
    sluices = tables.read(folder / "sluices")
    order = [(name, "ascending") for name in ("shard", "doc_id", "sentence", "remnant_start", "sluice_id")]
    return sluices.append_column("year", pc.year(sluices["date"])).sort_by(order)


@dataclass(frozen=True)
class Selection:
    """An empty filter lets all through."""

    wh_type: tuple[str, ...] = ()
    governor: tuple[str, ...] = ()
    kind: tuple[str, ...] = ()
    source: tuple[str, ...] = ()
    year: tuple[int, ...] = ()
    min_probability: float | None = None
    min_confidence: float | None = None
    max_confidence: float | None = None
    search: str | None = None
    sample: int | None = None
    stratify: tuple[str, ...] = ()
    seed: int = 0

    def of(self, sluices: pa.Table) -> pa.Table:
        if self.stratify and not self.sample:
            raise MinerError("--stratify divides a sample: add --sample N.")
        for name in ("wh_type", "governor", "kind", "source", "year"):
            if wanted := getattr(self, name):
                column = pc.field(name) if name == "year" else pc.utf8_lower(pc.field(name))
                sluices = sluices.filter(column.isin(wanted))
        if self.min_probability is not None:
            if "probability" not in sluices.column_names:
                raise MinerError("These tables have no `probability`: run `resolve --force` again, or leave it out.")
            sluices = sluices.filter(pc.field("probability") >= self.min_probability)
        confidence = pc.coalesce(pc.field("confidence"), 0.0)
        if self.min_confidence is not None:
            sluices = sluices.filter(confidence >= self.min_confidence)
        if self.max_confidence is not None:
            sluices = sluices.filter(confidence <= self.max_confidence)
        if self.search:
            parts = (sluices[name] for name in ("context_before", "sentence_text", "context_after"))
            text = pc.binary_join_element_wise(*parts, " ")
            sluices = sluices.filter(pc.match_substring_regex(text, _pattern(self.search), ignore_case=True))
        return sluices.take(pa.array(self._sampled(sluices), pa.int64())) if self.sample else sluices

    def _sampled(self, sluices: pa.Table) -> list[int]:
        """As many from each stratum as from any other, while it lasts. The ids and the seed decide the draw."""
        strata = defaultdict(list)
        for n, row in enumerate(sluices.select(["sluice_id", *dict.fromkeys(self.stratify)]).to_pylist()):
            lot = hashlib.blake2b(f"{self.seed} {row.pop('sluice_id')}".encode(), digest_size=8).digest()
            strata[tuple(row.values())].append((lot, n))
        turns = sorted((turn, *drawn) for own in strata.values() for turn, drawn in enumerate(sorted(own)))
        return sorted(n for _, _, n in turns[: self.sample])


def _pattern(search: str) -> str:
    """As on the page, "don't know" finds the tokens "do n't know"."""
    characters = ("['’]" if c in "'’" else f"\\x{{{ord(c):x}}}" for c in search if not c.isspace())
    return r"[\s\xa0]*".join(characters)


def context_of(row: dict[str, Any]) -> tuple[list[str], int]:
    """A sluice's sentence among those around it, and the number of the first in its document."""
    before = row["context_before"].split("\n") if row["context_before"] else []
    after = row["context_after"].split("\n") if row["context_after"] else []
    return [*before, row["sentence_text"], *after], row["sentence"] - len(before)


def antecedent_spans(row: dict[str, Any]) -> list[tuple[int, int, int]]:
    """The sentence, start and end of each piece; in a table without pieces, of the clause."""
    clause = {name: row[f"antecedent_{name}"] for name in ("sentence", "start", "end")}
    pieces = row.get("antecedent_pieces", [] if row["antecedent"] is None else [clause])
    return [(piece["sentence"], piece["start"], piece["end"]) for piece in pieces]
