"""Compare each row of a table with the row that has a baseline's value in one field, and the same in the others."""

from collections.abc import Callable, Sequence

from miner.errors import MinerError, did_you_mean
from miner.io.spreadsheets import normalize_name
from miner.study.intervals import Interval
from miner.study.rates import Group
from miner.study.values import Value, matches


def ratios_to(
    baseline: str, names: Sequence[str], groups: Sequence[Group], ratio: Callable[[int, int], Interval]
) -> list[Interval | None]:
    """Return each row's ratio, or None if it has no baseline. `ratio` compares two rows, given their indices."""
    column, value = _find(baseline, names, groups)
    rows = {group: n for n, group in enumerate(groups)}
    bases = [rows.get((*group[:column], value, *group[column + 1 :])) for group in groups]
    return [
        None if base is None else Interval(1.0, 1.0, 1.0) if base == n else ratio(n, base)
        for n, base in enumerate(bases)
    ]


def _find(baseline: str, names: Sequence[str], groups: Sequence[Group]) -> tuple[int, Value]:
    """Return the column and the value that the user means by VALUE or FIELD=VALUE."""
    if not names:
        raise MinerError("--baseline is a value of a field in --by: add --by FIELD.")
    name, _, named_value = baseline.partition("=")
    named = [n for n, typed in enumerate(names) if normalize_name(typed) == normalize_name(name) and named_value]
    wanted = (named_value if named else baseline).strip()
    cells = {(n, group[n]) for group in groups for n in named or range(len(names))}
    found = [cell for cell in cells if cell[1] == wanted] or [cell for cell in cells if matches(cell[1], wanted)]
    if not found:
        known = {value for _, value in cells if value is not None}
        raise MinerError(f"--baseline: no row has the value {wanted!r}. {did_you_mean(wanted, known)}")
    if len(found) > 1:
        options = " or ".join(sorted(f"{names[n]}={value or 'none'}" for n, value in found)[:5])
        raise MinerError(f"--baseline {baseline} could mean several values: write {options}.")
    return found[0]
