"""How often an embedded question is sluiced rather than spelled out."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from miner.errors import MinerError
from miner.io.locations import Location
from miner.runs import tables
from miner.runs.folder import RunFolder
from miner.study.copies import Copies
from miner.study.fields import Field
from miner.study.intervals import repetition, wilson
from miner.study.rates import Group
from miner.study.selection import Filters, Selection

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
    overt = _overt_questions(run, selection.fields.copies)
    embedded = selection.sluices.filter(pc.field("governor").is_valid())
    for condition in selection.conditions:
        overt = condition.of(overt)
    sluiced, spelled_out = defaultdict(list), Counter[Group]()  # the sluices go by their originals
    rows = embedded.select(list(_COUNTED_BY)).to_pylist()
    for row, original in zip(rows, selection.fields.originals_of(embedded), strict=True):
        sluiced[tuple(row[field.name] for field in by)].append(original)
    for row in overt.to_pylist():
        spelled_out[tuple(row[field.name] for field in by)] += row["count"]
    found, is_once = [], _counts_repeats_once(run)
    for group in {*sluiced, *spelled_out}:
        originals = set(sluiced[group]) if is_once else sluiced[group]
        sluices, questions = len(originals), round(spelled_out[group])
        if total := sluices + questions:
            bounds = wilson(sluices / total, total / repetition(originals))
            found.append(Sluiced(group, sluices, questions, sluices / total, *bounds))
    return sorted(found, key=lambda row: (-row.sluices - row.overt, row.group))


def _counts_repeats_once(run: RunFolder) -> bool:
    record = run.record("pmi")
    return bool(record and record.settings.get("count_repeats_once"))


def _overt_questions(run: RunFolder, copies: Copies) -> pa.Table:
    """Return their counts, and those of the copies with a minus. They must be from the text that has the sluices."""
    records = [run.record(job) for job in ("pmi", "resolve")]
    sizes = {record and (record.counts["documents"], record.counts["tokens"]) for record in records}
    if "overt_questions" not in run or len(sizes) > 1:
        raise MinerError(f"{run.root} has no count of the overt questions in the same corpus: run `mine` on it.")
    if not copies or _counts_repeats_once(run):
        return run["overt_questions"]
    return pa.concat_tables([run["overt_questions"], _of_copies(run.root, copies)], promote_options="permissive")


def _of_copies(root: Location, copies: Copies) -> pa.Table:
    """Return the copies' counts, negated. They are kept by fingerprint, so two copies of three have two thirds."""
    fingerprints = copies.documents["fingerprint"].combine_chunks()
    is_copied = pc.field("fingerprint").isin(fingerprints)
    left_out = Counter(fingerprints.to_pylist())
    alike = Counter(tables.read(root / "documents", ["fingerprint"]).filter(is_copied)["fingerprint"].to_pylist())
    try:
        counts = tables.read(root / tables.STATE / "pmi" / "counts", ["wh_type", "embedder", "count", "fingerprint"])
    except MinerError as error:
        raise MinerError(f"{root} does not say which overt questions are in the copies: run `mine` on it.") from error
    counts = counts.filter(is_copied)
    shares = pa.array([-left_out[value] / alike[value] for value in counts["fingerprint"].to_pylist()], pa.float64())
    return pa.table(
        {"wh_type": counts["wh_type"], "governor": counts["embedder"], "count": pc.multiply(counts["count"], shares)}
    )
