"""Put the summary of a review into words."""

from collections.abc import Iterator
from typing import Any

from miner.study.printing import as_text

_UNCHANGED = {"antecedents": "Antecedents", "questions": "Questions", "both": "Both"}


def summary_lines(summary: dict[str, Any], total: int) -> Iterator[str]:
    """Yield what `review` prints for a run with `total` hits."""
    yield from _estimates(summary, total)
    if summary["kappa"] is not None:
        yield f"Kappa: {summary['kappa']:.2f}"
    elif any(pair["shared"] for pair in summary["pairs"]) or (summary["pairs"] and not summary["rejected"]["reviewed"]):
        yield "Kappa: none, since the files share no hit, or give one answer to all that they share."
    if summary["strata"]:
        yield _table(summary["strata"])
    if summary["reviewers"]:
        yield _table(summary["reviewers"])
    yield from _disagreements(summary)
    if summary["unmatched"]:
        yield f"\nKept but not applied, since the run no longer has this text: {len(summary['unmatched']):,}"
    for review in summary["unmatched"]:
        yield f"{review['sluice_id']}: {review['sheet']}\n    {review['passage']}"


def _estimates(summary: dict[str, Any], total: int) -> Iterator[str]:
    def interval(figures: dict[str, Any], prefix: str) -> str:
        return f"(95% interval {figures[prefix + 'low']:.1%} to {figures[prefix + 'high']:.1%})"

    if summary["reviewed"]:
        yield f"Precision: {summary['precision']:.1%} of {summary['reviewed']:,} hits {interval(summary, 'precision_')}"
    else:
        yield "Precision: none, since no hit has a yes or a no."
    if weighted := summary["weighted"]:
        covered = f"the strata that have verdicts hold {weighted['size']:,} of the run's {total:,} hits"
        yield f"Weighted: {weighted['precision']:.1%} {interval(weighted, 'precision_')}; {covered}"
    elif summary["strata"]:
        yield "Weighted: none, since the files are of samples that were drawn in different ways."
    if summary["recall"] is not None:
        found = (
            f"{summary['rejected']['sluices']:,} of {summary['rejected']['reviewed']:,} rejected phrases are sluices"
        )
        yield f"Recall: {summary['recall']:.1%} {interval(summary, 'recall_')}; {found}"
    for name, figures in summary["unchanged"].items():
        if figures:
            share = f"{figures['share']:.1%} of {figures['reviewed']:,}"
            yield f"{_UNCHANGED[name]} left unchanged: {share} {interval(figures, '')}"


def _disagreements(summary: dict[str, Any]) -> Iterator[str]:
    if count := len(summary["disagreements"]) + len(summary["field_disagreements"]):
        yield f"\nDisagreements: {count:,}"
    for hit in summary["disagreements"]:
        answers = ", ".join(f"{name} {answer}" for name, answer in hit["verdicts"].items())
        yield f"{hit['sluice_id']}: {answers}\n    {hit['passage']}"
    for hit in summary["field_disagreements"]:
        values = ", ".join(f'{name} "{value}"' for name, value in hit["values"].items())
        outcome = "a tie, so none of them counts" if hit["chosen"] is None else f'"{hit["chosen"]}" counts'
        yield f"{hit['sluice_id']}, {hit['field']}: {values}; {outcome}\n    {hit['passage']}"
    if count:
        yield "If two sheets are one person's, withdraw the later, and apply it with --reviewer and the first's name."


def _table(rows: list[dict[str, Any]]) -> str:
    header = [name.removeprefix("precision_") for name in rows[0]]
    return "\n" + as_text(header, [list(row.values()) for row in rows])
