"""What the reviewers of a sample say of the hits, and how well they agree."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations
from statistics import fmean
from typing import Any

from miner.errors import MinerError
from miner.pipeline.quotation import Quotation, Row
from miner.study.intervals import repetition, wilson
from miner.study.sheets import Sheet, Verdict

_FIELD = re.compile(r"(?:^|, )(\S+): ")  # in a stratum's name


def verdicts_by_hit(sheets: Sequence[Sheet]) -> dict[str, dict[str, Verdict]]:
    """By `sluice_id` and reviewer, without the unsure ones."""
    found: dict[str, dict[str, Verdict]] = defaultdict(dict)
    for sheet in sheets:
        for sluice_id, verdict in sheet.verdicts.items():
            if verdict.is_sluice is not None:
                found[sluice_id][sheet.name] = verdict
    return dict(sorted(found.items()))


def approval(verdicts: Mapping[str, Verdict]) -> float:
    """The share of a hit's reviewers who take it for a sluice."""
    return fmean(bool(verdict.is_sluice) for verdict in verdicts.values())


def review_of(sheets: Sequence[Sheet], sluices: Mapping[str, Row], originals: Mapping[str, str]) -> dict[str, Any]:
    """A hit counts once, however many have judged it. Repeats of one sluice add no certainty."""
    hits = verdicts_by_hit(sheets)
    if not hits:
        raise MinerError("Every verdict is unsure: write yes or no for some of the hits.")
    pairs = [_agreement(first, second, hits) for first, second in combinations([sheet.name for sheet in sheets], 2)]
    kappas = [pair["kappa"] for pair in pairs if pair["kappa"] is not None]
    factor = repetition(originals.get(sluice_id, sluice_id) for sluice_id in hits)
    strata = _strata(list(hits.values()), factor)
    return _precision(list(map(approval, hits.values())), factor) | {
        "kappa": fmean(kappas) if kappas else None,
        "weighted": _weighted(strata, factor) if strata and not _overlap(strata) else None,
        "strata": strata,
        "reviewers": list(map(_tally, sheets)),
        "pairs": pairs,
        "disagreements": [_disagreement(sluices[own], hits[own]) for own in hits if 0 < approval(hits[own]) < 1],
    }


def _precision(approvals: Sequence[float], factor: float) -> dict[str, Any]:
    return {"reviewed": len(approvals)} | _with_bounds(fmean(approvals), len(approvals) / factor)


def _with_bounds(precision: float, trials: float) -> dict[str, Any]:
    low, high = wilson(precision, trials)
    return {"precision": precision, "precision_low": low, "precision_high": high}


def _tally(sheet: Sheet) -> dict[str, Any]:
    answers = [verdict.is_sluice for verdict in sheet.verdicts.values()]
    counts = {"yes": answers.count(True), "no": answers.count(False), "unsure": answers.count(None)}
    return {"file": sheet.name} | counts | {"blank": sheet.blank}


def _agreement(first: str, second: str, hits: Mapping[str, Mapping[str, Verdict]]) -> dict[str, Any]:
    """Cohen's kappa, on the hits that both have judged. There is none if both always give the same answer."""
    both = [(own[first].is_sluice, own[second].is_sluice) for own in hits.values() if first in own and second in own]
    kappa = None
    if len({answer for pair in both for answer in pair}) == 2:
        observed = fmean(a == b for a, b in both)
        p, q = fmean(bool(a) for a, _ in both), fmean(bool(b) for _, b in both)
        by_chance = p * q + (1 - p) * (1 - q)
        kappa = (observed - by_chance) / (1 - by_chance)
    return {"files": [first, second], "shared": len(both), "kappa": kappa}


def _strata(hits: Sequence[Mapping[str, Verdict]], factor: float) -> list[dict[str, Any]]:
    """None, unless every hit comes with its stratum."""
    approvals = defaultdict(list)
    for verdicts in hits:
        placed = [verdict for verdict in verdicts.values() if verdict.stratum_size]
        if not placed:
            return []
        approvals[placed[0].stratum, placed[0].stratum_size].append(approval(verdicts))
    return [
        {"stratum": name, "size": size} | _precision(own, factor) for (name, size), own in sorted(approvals.items())
    ]


def _overlap(strata: Sequence[dict[str, Any]]) -> bool:
    """Whether they are of samples that were drawn by other fields, or with other filters."""
    names = [own["stratum"] for own in strata]
    return len(set(names)) < len(names) or len({tuple(_FIELD.findall(name)) for name in names}) > 1


def _weighted(strata: Sequence[dict[str, Any]], factor: float) -> dict[str, Any]:
    """Each stratum counts as it does in the run. Unequal weights make a sample worth fewer hits, as Kish reckons."""
    whole = sum(own["size"] for own in strata)
    precision = sum(own["size"] * own["precision"] for own in strata) / whole
    return {"size": whole} | _with_bounds(
        precision, whole**2 / sum(own["size"] ** 2 / own["reviewed"] for own in strata) / factor
    )


def _disagreement(row: Row, verdicts: Mapping[str, Verdict]) -> dict[str, Any]:
    quotation = Quotation.of(row)
    answers = {name: "yes" if verdict.is_sluice else "no" for name, verdict in verdicts.items()}
    return {"sluice_id": row["sluice_id"], "passage": quotation.bracketed(quotation.near), "verdicts": answers}
