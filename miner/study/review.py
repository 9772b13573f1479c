"""Estimate precision, and the reviewers' agreement, from their verdicts on a sample of hits."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations
from statistics import fmean
from typing import Any

from miner.errors import MinerError
from miner.pipeline.quotation import Quotation, SluiceRow
from miner.study.intervals import repetition_effect, wilson_interval
from miner.study.sheets import Sheet, Verdict

Votes = dict[str, Verdict]  # the verdicts on one hit, by the name of the sheet
_STRATUM_FIELD = re.compile(r"(?:^|, )(\S+): ")  # It finds "genre" and "kind" in "genre: talk, kind: root".


def votes_by_hit(sheets: Sequence[Sheet]) -> dict[str, Votes]:
    """Return the verdicts by `sluice_id`, without the unsure ones."""
    hits: dict[str, Votes] = defaultdict(dict)
    for sheet in sheets:
        for sluice_id, verdict in sheet.verdicts.items():
            if verdict.is_sluice is not None:
                hits[sluice_id][sheet.name] = verdict
    return dict(sorted(hits.items()))


def approval(votes: Votes) -> float:
    """Return the fraction of a hit's reviewers who take it for a sluice."""
    return fmean(bool(verdict.is_sluice) for verdict in votes.values())


def summarize_review(
    sheets: Sequence[Sheet], sluices: Mapping[str, SluiceRow], originals: Mapping[str, str]
) -> dict[str, Any]:
    """Return what `review --to json` prints. A hit counts once, however many judged it, and repeats widen intervals."""
    hits = votes_by_hit(sheets)
    if not hits:
        raise MinerError("Every verdict is unsure: write yes or no for some of the hits.")
    pairs = [_agreement(first, second, hits) for first, second in combinations([sheet.name for sheet in sheets], 2)]
    kappas = [pair["kappa"] for pair in pairs if pair["kappa"] is not None]
    design_effect = repetition_effect(originals.get(sluice_id, sluice_id) for sluice_id in hits)
    strata = _precision_by_stratum(list(hits.values()), design_effect)
    return _precision(list(map(approval, hits.values())), design_effect) | {
        "kappa": fmean(kappas) if kappas else None,
        "weighted": _weighted_precision(strata, design_effect) if strata and not _may_overlap(strata) else None,
        "strata": strata,
        "reviewers": list(map(_answer_counts, sheets)),
        "pairs": pairs,
        "disagreements": [_disagreement(sluices[hit], votes) for hit, votes in hits.items() if 0 < approval(votes) < 1],
    }


def _precision(approvals: Sequence[float], design_effect: float) -> dict[str, Any]:
    return {"reviewed": len(approvals)} | _with_bounds(fmean(approvals), len(approvals) / design_effect)


def _with_bounds(precision: float, trials: float) -> dict[str, Any]:
    low, high = wilson_interval(precision, trials)
    return {"precision": precision, "precision_low": low, "precision_high": high}


def _answer_counts(sheet: Sheet) -> dict[str, Any]:
    answers = [verdict.is_sluice for verdict in sheet.verdicts.values()]
    counts = {"yes": answers.count(True), "no": answers.count(False), "unsure": answers.count(None)}
    return {"file": sheet.name} | counts | {"blank": sheet.blank_rows}


def _agreement(first: str, second: str, hits: Mapping[str, Votes]) -> dict[str, Any]:
    """Return Cohen's kappa on the hits that both sheets judge. It is None unless both yes and no occur there."""
    shared = [votes for votes in hits.values() if first in votes and second in votes]
    answers = [(bool(votes[first].is_sluice), bool(votes[second].is_sluice)) for votes in shared]
    kappa = None
    if {answer for pair in answers for answer in pair} == {True, False}:
        observed = fmean(a == b for a, b in answers)
        first_yes, second_yes = map(fmean, zip(*answers, strict=True))
        expected = first_yes * second_yes + (1 - first_yes) * (1 - second_yes)
        kappa = (observed - expected) / (1 - expected)
    return {"files": [first, second], "shared": len(shared), "kappa": kappa}


def _precision_by_stratum(hits: Sequence[Votes], design_effect: float) -> list[dict[str, Any]]:
    """Return a row for each stratum, or no rows if some hit has no stratum."""
    approvals = defaultdict(list)
    for votes in hits:
        stratified = [verdict for verdict in votes.values() if verdict.stratum_size]
        if not stratified:
            return []
        approvals[stratified[0].stratum, stratified[0].stratum_size].append(approval(votes))
    strata = sorted(approvals.items())
    return [{"stratum": name, "size": size} | _precision(values, design_effect) for (name, size), values in strata]


def _may_overlap(strata: Sequence[dict[str, Any]]) -> bool:
    """Return whether the strata come from samples that were drawn by different fields, or with different filters."""
    names = [stratum["stratum"] for stratum in strata]
    return len(set(names)) < len(names) or len({tuple(_STRATUM_FIELD.findall(name)) for name in names}) > 1


def _weighted_precision(strata: Sequence[dict[str, Any]], design_effect: float) -> dict[str, Any]:
    """Weight each stratum by its size in the run. The interval uses Kish's effective sample size."""
    total = sum(stratum["size"] for stratum in strata)
    precision = sum(stratum["size"] * stratum["precision"] for stratum in strata) / total
    effective_size = total**2 / sum(stratum["size"] ** 2 / stratum["reviewed"] for stratum in strata)
    return {"size": total} | _with_bounds(precision, effective_size / design_effect)


def _disagreement(row: SluiceRow, votes: Votes) -> dict[str, Any]:
    quotation = Quotation.of(row)
    passage = quotation.bracketed(quotation.minimal_context)
    answers = {name: "yes" if verdict.is_sluice else "no" for name, verdict in votes.items()}
    return {"sluice_id": row["sluice_id"], "passage": passage, "verdicts": answers}
