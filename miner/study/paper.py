"""Assemble the tables that `rates` prints, with any estimates and ratios as further columns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from miner.study.estimates import corrected_rates
from miner.study.intervals import Estimate, Interval, poisson_ratio, ratio_of
from miner.study.overt import sluiced_shares
from miner.study.rates import FEW_DOCUMENTS, Group, compute_rates
from miner.study.ratios import ratios_to
from miner.study.selection import Selection


@dataclass
class PaperTable:
    """A PaperTable has a row for each group, and can be printed or drawn as a chart."""

    names: Sequence[str]  # of the fields that it is grouped by
    groups: list[Group]
    columns: dict[str, list[Any]]
    figures: Sequence[Interval | Estimate | None]  # the last that were added, which a chart shows
    title: str  # says what those are
    caveat: str = ""

    @property
    def header(self) -> list[str]:
        return [*self.names, *self.columns]

    @property
    def rows(self) -> list[list[Any]]:
        return [[*group, *cells] for group, *cells in zip(self.groups, *self.columns.values(), strict=True)]

    def add(self, name: str, figures: Sequence[Interval | Estimate | None], title: str) -> None:
        for n, suffix in enumerate(("", "_low", "_high")):
            self.columns[name + suffix] = [figure and figure[n] for figure in figures]
        self.figures, self.title = figures, title

    def add_ratios(self, baseline: str | None, ratio: Callable[[int, int], Interval]) -> None:
        if baseline is not None:
            self.add("ratio", ratios_to(baseline, self.names, self.groups, ratio), f"Ratio to {baseline}")


def rates_table(selection: Selection, names: Sequence[str], baseline: str | None, corrected: bool) -> PaperTable:
    fields = list(map(selection.study.field, names))
    rates = compute_rates(selection, fields)
    columns = _columns(rates, "sluices words per_million low high tokens share")
    figures = [Estimate(rate.per_million, rate.low, rate.high) for rate in rates]
    unit = "words" if selection.study.has_word_counts else "tokens"
    table = PaperTable(names, [rate.group for rate in rates], columns, figures, f"Sluices per million {unit}")
    if corrected:
        estimates = corrected_rates(selection, fields, rates)
        table.add("estimate", estimates, "Estimated true sluices per million words")
        table.add_ratios(baseline, lambda row, base: ratio_of(estimates[row], estimates[base]))
    else:
        effective = [(rate.sluices / rate.effect, rate.words / rate.effect) for rate in rates]
        table.add_ratios(baseline, lambda row, base: poisson_ratio(*effective[row], *effective[base]))
    if unreliable := sum(rate.documents < FEW_DOCUMENTS for rate in rates):
        table.caveat = (
            f"{unreliable:,} of {len(rates):,} rows rest on under {FEW_DOCUMENTS} documents. "
            "Their intervals may be too narrow for other documents of the kind."
        )
    return table


def overt_table(selection: Selection, names: Sequence[str], baseline: str | None) -> PaperTable:
    rows = sluiced_shares(selection, list(map(selection.study.field, names)))
    columns, shares = _columns(rows, "sluices overt share low high"), [Estimate(r.share, r.low, r.high) for r in rows]
    table = PaperTable(
        names, [row.group for row in rows], columns, shares, "Share of embedded questions that are sluiced"
    )
    table.add_ratios(baseline, lambda row, base: ratio_of(shares[row], shares[base]))
    return table


def _columns(rows: Sequence[Any], names: str) -> dict[str, list[Any]]:
    return {name: [getattr(row, name) for row in rows] for name in names.split()}
