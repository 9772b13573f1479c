"""How often an embedded question is sluiced rather than spelled out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from miner.errors import MinerError
from miner.io.run_folder import RunFolder
from miner.reports.fields import Field
from miner.reports.intervals import wilson
from miner.reports.rates import Group
from miner.reports.selection import Filters, Selection

_COUNTED_BY = {"wh_type", "governor"}


class Sluiced(NamedTuple):
    group: Group
    sluices: int
    overt: int
    share: float
    low: float
    high: float


def sluiced_shares(selection: Selection, by: Sequence[Field]) -> list[Sluiced]:
    """The commonest questions first."""
    run, filters = selection.fields.run, selection.filters
    used = {field.name for field in [*by, *(condition.field for condition in selection.conditions)]}
    others = replace(filters, wh_type=(), governor=(), where=(), min_probability=None)
    if used - _COUNTED_BY or others != Filters():
        raise MinerError(
            "Overt questions are counted only by wh_type and governor: leave out the other fields and filters. "
            "For one part of a corpus, mine that part."
        )
    overt, embedded = _overt_questions(run), selection.sluices.filter(pc.field("governor").is_valid())
    for condition in selection.conditions:
        overt = condition.of(overt)
    if (record := run.record("pmi")) and record.settings.get("count_repeats_once"):
        embedded = embedded.filter(~pc.field("sluice_id").isin(run["repeats"]["sluice_id"].combine_chunks()))
    sluiced, spelled_out = Counter[Group](), Counter[Group]()
    for row in embedded.select(list(_COUNTED_BY)).to_pylist():
        sluiced[tuple(row[field.name] for field in by)] += 1
    for row in overt.to_pylist():
        spelled_out[tuple(row[field.name] for field in by)] += row["count"]
    found = []
    for group, total in sorted((sluiced + spelled_out).items(), key=lambda pair: (-pair[1], pair[0])):
        share = sluiced[group] / total
        found.append(Sluiced(group, sluiced[group], spelled_out[group], share, *wilson(share, total)))
    return found


def _overt_questions(run: RunFolder) -> pa.Table:
    """They must have been counted in the text in which the sluices were found."""
    records = [run.record(job) for job in ("pmi", "resolve")]
    sizes = {record and (record.counts["documents"], record.counts["tokens"]) for record in records}
    if "overt_questions" not in run or len(sizes) > 1:
        raise MinerError(f"{run.root} has no count of the overt questions in the same corpus: run `mine` on it.")
    return run["overt_questions"]
