"""Outcomes as a table to read."""

from collections.abc import Sequence

from miner.antecedents.results import SLUICE_TYPES
from miner.evaluation.metrics import Outcome, accuracy_at, calibration_error, interval, share


def summary(outcomes: Sequence[Outcome], detected: bool) -> str:
    """Percentages, each with the half-width of its 95% confidence interval."""
    lines = [f"{'':10}{'records':>8}{'ConAccuracy':>14}{'TokF':>14}{'bag F1':>14}"]
    for name in ("all", *SLUICE_TYPES):
        if own := [outcome for outcome in outcomes if name in ("all", outcome.example.sluice_type)]:
            figures = (interval([getattr(o, metric) for o in own]) for metric in ("credit", "token_f1", "bag_f1"))
            lines.append(f"{name:10}{len(own):8,}" + "".join(f"{100 * m:7.1f} ±{100 * e:5.1f}" for m, e in figures))
    offered = share([any(outcome.example.correct) for outcome in outcomes])
    lines.append(f"The gold clause is among the candidates for {offered:.1%}.")
    if chosen := [outcome for outcome in outcomes if outcome.span]:
        half, _ = accuracy_at(chosen, 0.5)
        lines.append(f"Calibration error {calibration_error(chosen):.3f}; the surer half is {half:.1%} exact.")
    if detected:
        lines.append(f"The detector finds {share([o.found for o in outcomes]):.1%} of the sluices.")
    return "\n".join(lines)
