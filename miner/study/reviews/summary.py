"""Estimate precision, how much the reviewers left unchanged, and their agreement, from their reviews."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from statistics import fmean
from typing import Any

import numpy as np

from miner.pipeline.quotation import Quotation, SluiceRow
from miner.runs.consensus import Consensus
from miner.runs.corrections import Corrections
from miner.runs.matching import is_hit
from miner.runs.reviews import NO, UNSURE, YES
from miner.study.cells import cell_text
from miner.study.estimates import expansions
from miner.study.extrapolation import MIN_COVERED, effective_counts
from miner.study.intervals import Estimate, repetition_effect, wilson_interval
from miner.study.reviews.edits import is_same
from miner.study.sampling import UNSAMPLED, UNSTRATIFIED

_STRATUM_FIELD = re.compile(r"(?:^|, )(\S+): ")  # It finds "genre" and "kind" in "genre: talk, kind: root".
_UNCHANGED = {"antecedents": ["antecedent_text"], "questions": ["question"], "both": ["antecedent_text", "question"]}


def summarize_review(
    corrections: Corrections,
    originals: Mapping[str, str],
    total: int,
    recall: Estimate | None,
    blank_rows: Mapping[str, int] | None,
) -> dict[str, Any]:
    """Return what `review --to json` prints. A hit counts once, however many judged it, and repeats widen intervals."""
    judged = [one for one in corrections.by_id.values() if one.verdicts]
    hits, rejected = [one for one in judged if is_hit(one.phrase)], [one for one in judged if not is_hit(one.phrase)]
    reviewers = list(_answer_counts(corrections, blank_rows))
    pairs = [_agreement(first["file"], second["file"], judged) for first, second in combinations(reviewers, 2)]
    kappas = [pair["kappa"] for pair in pairs if pair["kappa"] is not None]
    design_effect = repetition_effect(originals.get(hit.phrase["sluice_id"], hit.phrase["sluice_id"]) for hit in hits)
    strata, weights = _precision_by_stratum(hits, design_effect), expansions(corrections.by_id)
    weighted = _weighted_precision(strata, design_effect) if strata and not _may_overlap(strata) else None
    weighted = weighted if strata else _precision_of_selections(hits, weights, total, design_effect)
    return _precision(list(map(_approval, hits)), design_effect) | {
        "kappa": fmean(kappas) if kappas else None,
        "weighted": weighted,
        "strata": strata,
        **dict(zip(("recall", "recall_low", "recall_high"), recall or [None] * 3, strict=True)),
        "rejected": {"reviewed": len(rejected), "sluices": sum(one.verdict == YES for one in rejected)},
        "unchanged": {name: _unchanged(hits, fields, weights, design_effect) for name, fields in _UNCHANGED.items()},
        "reviewers": reviewers,
        "pairs": pairs,
        "disagreements": [_cited(one.phrase) | {"verdicts": one.verdicts} for one in judged if 0 < _approval(one) < 1],
        "field_disagreements": [
            _cited(one.phrase) | disagreement._asdict()
            for one in corrections.by_id.values()
            for disagreement in one.disagreements
            if disagreement.field != "is_sluice"
        ],
        "unmatched": [_cited(review.row) | {"sheet": review.sheet} for review in corrections.unmatched.values()],
    }


def _approval(consensus: Consensus) -> float:
    """Return the fraction of a phrase's reviewers who take it for a sluice."""
    return fmean(verdict == YES for verdict in consensus.verdicts.values())


def _cells_of(hit: Consensus, reviewer: str) -> dict[str, str]:
    """Return a reviewer's cells as they were first seen, with all their edits."""
    reviews = [review for review in hit.reviews if review.reviewer == reviewer]
    edits = {field: review.cells[field] for review in reviews for field in review.edited}
    return {field: text for review in reversed(reviews) for field, text in review.cells.items()} | edits


def _unchanged(
    hits: Sequence[Consensus], fields: Sequence[str], weights: Mapping[str, float], design_effect: float
) -> dict[str, Any] | None:
    """Return the share of the confirmed hits in whose sheets some fields are as the run has them."""
    shares, sizes = [], []
    for hit in (hit for hit in hits if hit.verdict == YES):
        cells = [_cells_of(hit, reviewer) for reviewer, verdict in hit.verdicts.items() if verdict == YES]
        if seen := [one for one in cells if one.keys() >= {*fields}]:
            shares.append(fmean(all(is_same(f, one[f], cell_text(hit.phrase.get(f))) for f in fields) for one in seen))
            sizes.append(weights.get(hit.phrase["sluice_id"], 1))
    if not shares:
        return None
    successes, trials = effective_counts(np.array(sizes, float), np.array(shares))
    share = min(successes / trials, 1.0)
    low, high = wilson_interval(share, trials / design_effect)
    return {"reviewed": len(shares), "share": share, "low": low, "high": high}


def _precision(approvals: Sequence[float], design_effect: float) -> dict[str, Any]:
    if not approvals:
        return {"reviewed": 0} | dict.fromkeys(("precision", "precision_low", "precision_high"))
    return {"reviewed": len(approvals)} | _with_bounds(fmean(approvals), len(approvals) / design_effect)


def _with_bounds(precision: float, trials: float) -> dict[str, Any]:
    low, high = wilson_interval(precision, trials)
    return {"precision": precision, "precision_low": low, "precision_high": high}


def _answer_counts(corrections: Corrections, blank_rows: Mapping[str, int] | None) -> Iterator[dict[str, Any]]:
    answers = Counter(pair for one in corrections.by_id.values() for pair in one.answers.items())
    standing = {review.reviewer for one in corrections.by_id.values() for review in one.reviews}
    for reviewer in dict.fromkeys(review.reviewer for review in corrections.reviews if review.reviewer in standing):
        counts = {answer: answers[reviewer, answer] for answer in (YES, NO, UNSURE)}
        yield {"file": reviewer} | counts | ({} if blank_rows is None else {"blank": blank_rows.get(reviewer, 0)})


def _agreement(first: str, second: str, judged: Sequence[Consensus]) -> dict[str, Any]:
    """Return Cohen's kappa on the phrases that both reviewers judge. It is None unless both yes and no occur there."""
    shared = [one.verdicts for one in judged if first in one.verdicts and second in one.verdicts]
    answers = [(votes[first] == YES, votes[second] == YES) for votes in shared]
    kappa = None
    if {answer for pair in answers for answer in pair} == {True, False}:
        observed = fmean(a == b for a, b in answers)
        first_yes, second_yes = map(fmean, zip(*answers, strict=True))
        expected = first_yes * second_yes + (1 - first_yes) * (1 - second_yes)
        kappa = (observed - expected) / (1 - expected)
    return {"files": [first, second], "shared": len(shared), "kappa": kappa}


def _precision_by_stratum(hits: Sequence[Consensus], design_effect: float) -> list[dict[str, Any]]:
    """Return a row for each stratum, or no rows if some hit has no stratum."""
    approvals = defaultdict(list)
    for hit in hits:
        stratified = [
            review for review in hit.reviews if review.stratum_size and review.stratum not in (UNSTRATIFIED, UNSAMPLED)
        ]
        if not stratified:
            return []
        approvals[stratified[0].stratum, stratified[0].stratum_size].append(_approval(hit))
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


def _precision_of_selections(
    hits: Sequence[Consensus], weights: Mapping[str, float], total: int, design_effect: float
) -> dict[str, Any] | None:
    """Weight samples that were drawn with filters, or that are mixed with other hits. One plain sample needs none."""
    sizes = np.array([weights.get(hit.phrase["sluice_id"], 1.0) for hit in hits])
    if (sizes == 1).all() or (len(set(sizes)) == 1 and sizes.sum() >= MIN_COVERED * total):
        return None
    successes, trials = effective_counts(sizes, np.array(list(map(_approval, hits))))
    return {"size": min(round(sizes.sum()), total)} | _with_bounds(min(successes / trials, 1), trials / design_effect)


def _cited(row: SluiceRow) -> dict[str, Any]:
    quotation = Quotation.of(row)
    return {"sluice_id": row["sluice_id"], "passage": quotation.bracketed(quotation.minimal_context)}
